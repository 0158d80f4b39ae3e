//! A ranking placed in its text: what the command line prints and the inspector exports.

use serde::Serialize;

use super::{Explanation, Method, Origin, Overview, Ranking, Reason};
use crate::english::Form;
use crate::text::{Edit, Span, Target};

/// The substitutes for a place in a text. It serialises as the command line's JSON.
#[derive(Default, Serialize)]
pub struct Answer {
    /// The bytes of the word, or none if there is no word to replace there.
    pub target: Option<Span>,
    /// Best first.
    pub substitutes: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) method: Option<Method>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) form: Option<Form>,
    #[serde(flatten)]
    pub(crate) overview: Option<Overview>,
}

/// One substitute.
#[derive(Serialize)]
pub struct Row {
    /// Inflected, and with the target's capitals.
    pub word: String,
    /// Its dictionary form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lemma: Option<String>,
    /// The expected share of readers who would accept it. Under the paper method, that method's score.
    pub score: f32,
    /// How well it fits here, as a log-probability.
    pub proposal: f32,
    /// Whether that is only its first word piece's.
    pub proposal_is_estimate: bool,
    /// How well it keeps the meaning.
    pub validation: f32,
    /// Whether it stands above the divider. The paper method has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confident: Option<bool>,
    /// The whole replacement, with any change of article.
    pub edit: Edit,
    pub(crate) origins: Vec<Origin>,
    #[serde(flatten)]
    pub(crate) detail: Option<Detail>,
}

#[derive(Serialize)]
pub struct Detail {
    pub reasons: Vec<Reason>,
    #[serde(flatten)]
    pub explanation: Explanation,
}

impl Answer {
    /// `inspection` has an explanation for each of the ranking's rows.
    pub(crate) fn new(target: &Target, ranking: &Ranking, inspection: Option<(Overview, Vec<Explanation>)>) -> Self {
        let (overview, explanations) = inspection.unzip();
        let mut explanations = explanations.into_iter().flatten();
        let rows = ranking.substitutes.iter().map(|substitute| Row {
            word: target.casing.apply(&substitute.word),
            lemma: (ranking.method == Method::Writer).then(|| substitute.lemma.clone()),
            score: substitute.score,
            proposal: substitute.proposal,
            proposal_is_estimate: substitute.is_estimate,
            validation: substitute.validation,
            confident: ranking.is_confident(substitute),
            edit: ranking.edit(target, substitute),
            origins: substitute.origins.clone(),
            detail: explanations.next().map(|explanation| Detail { reasons: substitute.reasons.clone(), explanation }),
        });
        Self {
            target: Some(target.span.clone()),
            substitutes: rows.collect(),
            method: Some(ranking.method),
            form: Some(ranking.form),
            overview,
        }
    }
}
