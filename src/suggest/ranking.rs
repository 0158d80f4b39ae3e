//! A method's answer, as plain data.

use serde::Serialize;

use super::Method;
use crate::english::{self, Form, SharedSense};
use crate::text::{Edit, Target};

/// A `writer` row with this probability or more stands above the divider.
const CONFIDENT: f32 = 0.25;
/// The proposal and the relative validation at which the bars are empty.
const EMPTY_BARS: (f32, f32) = (-16.0, 0.8);

#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// The method that ran.
    pub method: Method,
    pub form: Form,
    /// Best first.
    pub substitutes: Vec<Substitute>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Substitute {
    /// Inflected, without the target's capitals.
    pub word: String,
    pub lemma: String,
    /// Under `writer`, the expected share of people who would accept it. Under `paper`, `s_v + α s_p`.
    pub score: f32,
    /// `s_p`.
    pub proposal: f32,
    /// Whether the proposal is only that of its first word piece.
    pub is_estimate: bool,
    /// `s_v`, which `writer` estimates.
    pub validation: f32,
    /// The validation that the target itself would get: the sum of the attention to it.
    pub full_validation: f32,
    pub origins: Vec<Origin>,
    pub sense: SharedSense,
    /// What moved its score most, under `writer`.
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    #[strum(to_string = "BERT")]
    Bert,
    WordNet,
    Moby,
    #[strum(to_string = "you")]
    Given,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason {
    pub feature: &'static str,
    /// In log-odds.
    pub effect: f32,
}

impl Ranking {
    pub(super) fn new(method: Method, form: Form, mut substitutes: Vec<Substitute>) -> Self {
        substitutes.sort_by(|a, b| b.score.total_cmp(&a.score));
        Self { method, form, substitutes }
    }

    /// The paper's list with another weight on the proposal. It changes nothing under `writer`.
    pub fn with_alpha(mut self, alpha: f32) -> Self {
        if self.method == Method::Paper {
            self.substitutes.iter_mut().for_each(|row| row.score = row.validation + alpha * row.proposal);
        }
        Self::new(self.method, self.form, self.substitutes)
    }

    /// None under `paper`, whose score is no probability.
    pub fn is_confident(&self, substitute: &Substitute) -> Option<bool> {
        (self.method == Method::Writer).then_some(substitute.is_confident())
    }

    /// The edit that puts a substitute in the text.
    pub fn edit(&self, target: &Target, substitute: &Substitute) -> Edit {
        english::replacement(target, &substitute.word, self.form)
    }
}

impl Substitute {
    /// Under `writer`.
    pub fn is_confident(&self) -> bool {
        self.score >= CONFIDENT
    }

    /// Moves a `writer` score for a reason that the ranker doesn't know.
    pub(super) fn weigh(&mut self, reason: Reason) {
        let odds = self.score / (1.0 - self.score) * reason.effect.exp();
        self.score = odds / (1.0 + odds);
        self.reasons.insert(0, reason);
    }

    /// "Fits here", from 0 to 1 on a fixed scale.
    pub fn proposal_bar(&self) -> f32 {
        (1.0 - self.proposal / EMPTY_BARS.0).clamp(0.0, 1.0)
    }

    /// "Keeps the meaning", from 0 to 1 on a fixed scale.
    pub fn validation_bar(&self) -> f32 {
        ((self.validation / self.full_validation - EMPTY_BARS.1) / (1.0 - EMPTY_BARS.1)).clamp(0.0, 1.0)
    }
}
