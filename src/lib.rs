pub mod app;
pub mod bert;
pub mod cli;
pub mod document;
pub mod english;
mod folders;
#[cfg(feature = "lab")]
pub mod lab;
pub mod models;
pub mod suggest;
pub mod text;
pub mod worker;

pub use folders::Folders;
