//! What the tests share.

use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};

use crate::Folders;
use crate::bert::{Backend, Bert};
use crate::models::{DEFAULT_MODEL, Store};
use crate::suggest::{Engine, Method, Options, Question};
use crate::text::{Format, Prose};

/// The real model. The first run downloads it to where the program keeps it.
pub fn model_folder() -> PathBuf {
    Store::of_user(&Folders::of_user().unwrap().data).fetch(DEFAULT_MODEL, drop).unwrap()
}

pub fn engine(backend: Backend) -> Engine {
    Engine::new(Bert::load(&model_folder(), backend).unwrap()).unwrap()
}

/// About the words in braces.
pub fn question(marked: &str, method: Method) -> Question {
    let span = marked.find('{').unwrap()..marked.find('}').unwrap() - 1;
    let target = Prose::new(marked.replace(['{', '}'], ""), Format::Plain).target(&span).unwrap();
    Question::about(&target, Default::default(), Options { method, ..Options::default() })
}

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
