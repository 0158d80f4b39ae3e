//! Substitutes for a word that fit its sentence, from a BERT model on this machine.
//!
//! ```
//! use motjuste::{DEFAULT_MODEL, Format, Suggester};
//!
//! let mut text = String::from("Nora purchased two lamps.");
//! let mut suggester = Suggester::load(DEFAULT_MODEL)?;
//! let answer = suggester.suggest(&text, 5..14, Format::Plain)?;
//! answer.substitutes[0].edit.apply(&mut text);
//! assert_eq!(text, "Nora bought two lamps.");
//! # anyhow::Ok(())
//! ```

// The programs and the benchmark need these four. They are no part of the library's interface.
#[doc(hidden)]
pub mod app;
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod lab;
#[doc(hidden)]
pub mod process;

mod bert;
mod document;
mod english;
mod folders;
mod models;
mod suggest;
mod suggester;
#[cfg(test)]
mod testing;
mod text;
mod worker;

use folders::Folders;
pub use models::DEFAULT_MODEL;
pub use suggest::{Answer, Row};
pub use suggester::Suggester;
pub use text::{Edit, Format};
