//! A ranking placed in its text: what the command line prints and the inspector exports.

use serde::Serialize;

use super::{Explanation, Method, Origin, Overview, Ranking, Reason};
use crate::english::Form;
use crate::text::{Edit, Span, Target};

#[derive(Default, Serialize)]
pub struct Answer {
    pub target: Option<Span>,
    pub substitutes: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<Form>,
    #[serde(flatten)]
    pub overview: Option<Overview>,
}

#[derive(Serialize)]
pub struct Row {
    pub word: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lemma: Option<String>,
    pub score: f32,
    pub proposal: f32,
    pub proposal_is_estimate: bool,
    pub validation: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confident: Option<bool>,
    pub edit: Edit,
    pub origins: Vec<Origin>,
    #[serde(flatten)]
    pub detail: Option<Detail>,
}

#[derive(Serialize)]
pub struct Detail {
    pub reasons: Vec<Reason>,
    #[serde(flatten)]
    pub explanation: Explanation,
}

impl Answer {
    /// `inspection` has an explanation for each of the ranking's rows.
    pub fn new(target: &Target, ranking: &Ranking, inspection: Option<(Overview, Vec<Explanation>)>) -> Self {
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
