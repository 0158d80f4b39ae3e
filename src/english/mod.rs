//! The lexicon, inflection, articles and spelling. It knows words, not tensors.

mod analysis;
mod definitions;
mod echoes;
mod fitting;
mod grammar;
mod inflection;
mod irregular;
pub mod lexicon;
mod relations;
mod sense;
mod spelling;
#[cfg(test)]
mod tests;

pub use analysis::{Analysis, analyses, lemma_as};
pub use definitions::Dictionary;
pub use echoes::{echoes, lemmas_near};
pub use fitting::replacement;
pub use grammar::{Form, Pos, is_function_word, is_listed, is_object_pronoun, is_preposition, opens_object};
pub use inflection::{has_plural, inflect, inflect_any, second_past};
pub use relations::{Neighbourhood, Tie};
pub use sense::SharedSense;
pub use spelling::Dialect;
