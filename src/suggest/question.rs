//! Everything that a list depends on, besides the model. Equal questions have equal answers.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::english::Dialect;
use crate::text::{Passage, Target};

/// The weight of the proposal in the paper's score.
pub const DEFAULT_ALPHA: f32 = 0.01;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    pub passage: Passage,
    pub dialect: Dialect,
    pub scope: Scope,
    pub options: Options,
}

impl Question {
    pub fn about(target: &Target, dialect: Dialect, options: Options) -> Self {
        Self { passage: target.passage.clone(), dialect, scope: Scope::Best, options }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The method's own choice of candidates.
    #[default]
    Best,
    /// Exactly these words.
    Given(Vec<String>),
    /// Any candidates that [`matches`] this, and the text itself unless it has a `*`.
    Search(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub method: Method,
    pub dropout: Dropout,
    pub seed: u64,
    /// How many candidates to validate, if not the method's usual number.
    pub candidates: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// Filtered, inflected and ranked by a trained model
    #[default]
    Writer,
    /// Zhou et al. (2019), as published
    Paper,
}

impl Method {
    pub fn usual_candidates(self) -> usize {
        match self {
            Self::Writer => super::writer::SHORTLIST,
            Self::Paper => 50,
        }
    }
}

/// How much of the target the model is kept from seeing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dropout {
    /// The share of its embedding's dimensions that are zeroed.
    Thousandths(u16),
    Mask,
}

impl Default for Dropout {
    fn default() -> Self {
        Self::Thousandths(300)
    }
}

impl FromStr for Dropout {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<f32>() {
            Ok(rate @ 0.0..=1.0) => Ok(Self::Thousandths((rate * 1000.0).round() as u16)),
            _ if text == "mask" => Ok(Self::Mask),
            _ => Err("expected a number from 0 to 1, or `mask`"),
        }
    }
}

impl Scope {
    /// The words that the writer supplied.
    pub(super) fn given(&self) -> Vec<&str> {
        match self {
            Self::Given(words) => words.iter().map(|word| word.trim()).collect(),
            Self::Search(text) if !text.contains('*') => vec![text.trim()],
            _ => Vec::new(),
        }
    }
}

/// Whether `word` starts with `pattern` or, if that has a `*` for any letters, is all of it.
pub fn matches(pattern: &str, word: &str) -> bool {
    let (pattern, word) = (pattern.trim().to_lowercase(), word.to_lowercase());
    let mut parts = pattern.split('*');
    let (first, last) = (parts.next().unwrap_or_default(), parts.next_back().unwrap_or_default());
    let middle = word.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
