//! The default method: propose, widen, shortlist, validate, rank. `docs/methods.md` says why.

mod complement;
mod context;
mod evidence;
mod features;
mod forest;
mod pool;
mod screen;
mod tagger;
mod trained;
mod validation;
mod word_set;

use anyhow::Result;
use evidence::Evidence;
pub use features::Features;
#[cfg(feature = "lab")]
pub use forest::Calibration;
pub use forest::Forest;
use itertools::Itertools;
pub use pool::Candidate;
use rayon::prelude::*;
use screen::Screen;
pub use tagger::{Odds, Tagger};
pub use trained::Trained;
pub use validation::validate;

use super::{Method, Origin, Question, Ranking, Reason, Scope, Slot, Substitute, Word, interpret};
use crate::english::Form;

/// Words further off than this tell little about the target, and cost time.
pub const MAX_TOKENS: usize = 128;
/// How many candidates are validated.
pub const SHORTLIST: usize = 26;
/// In `s_v`, the other tokens' states move about this much as far as the candidate's own.
const SPILL: f32 = 0.15;
/// Rows with a lower score are not checked against the preposition that follows.
const WORTH_CHECKING: f32 = 0.18;
/// What a clash with it costs, in log-odds: enough to put almost any row below the divider.
const CLASH: Reason = Reason { feature: "doesn't take the preposition that follows", effect: -2.0 };

/// Candidates with their first features.
pub struct Gathered {
    pub word: Word,
    /// The method's own choice.
    pub own: Vec<Candidate>,
    /// Those that the question asks for.
    pub asked: Vec<Candidate>,
}

pub fn gather(slot: &Slot, question: &Question, tagger: &Tagger) -> Result<Gathered> {
    // This comes first, so that a new sentence shares its pass.
    let proposals = evidence::propose(slot, &question.options)?;
    let word = interpret(slot, &question.passage, Some(tagger))?;
    let evidence = Evidence::new(slot, &word, proposals);
    let finder = pool::Finder {
        slot,
        word: &word,
        evidence: &evidence,
        question,
        screen: Screen::new(&word, &question.passage, &evidence),
    };
    let mut own = if word.form == Form::Name { Vec::new() } else { finder.find(None)? };
    let mut asked: Vec<Candidate> = question.scope.given().into_iter().map(|text| finder.given(text)).try_collect()?;
    if let Scope::Search(pattern) = &question.scope {
        let mut found = finder.find(Some(pattern))?;
        found.retain(|found| asked.iter().all(|typed| typed.word != found.word));
        asked.extend(found);
    }
    features::describe(slot, &word, &question.passage, &evidence, &mut own, &mut asked)?;
    Ok(Gathered { word, own, asked })
}

/// The best `count` by the first ranker, after any that the writer gave.
pub fn shortlist(candidates: Vec<Candidate>, ranker: &Forest, count: usize) -> Vec<Candidate> {
    let (mut kept, found): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|candidate| candidate.origins == [Origin::Given]);
    let scores = ranker.probabilities(&found.iter().map(|candidate| &candidate.features).collect_vec());
    let ranked = found.into_iter().zip(scores).sorted_by(|a, b| b.1.total_cmp(&a.1));
    kept.extend(ranked.take(count).map(|(candidate, _)| candidate));
    kept
}

pub(super) fn rank(slot: &Slot, question: &Question, trained: &Trained) -> Result<Ranking> {
    let count = question.options.candidates.unwrap_or(SHORTLIST);
    let Gathered { word, own, asked } = gather(slot, question, &trained.tagger)?;
    // Features are relative to the usual shortlist, so a word's score doesn't depend on what else was asked.
    let is_own_list = question.scope == Scope::Best;
    let mut candidates =
        shortlist(own, &trained.shortlister, if is_own_list { count.max(SHORTLIST) } else { SHORTLIST });
    let own_count = candidates.len();
    candidates.extend(shortlist(asked, &trained.shortlister, count));
    let (validated, attention) =
        rayon::join(|| validate(slot, &word, &mut candidates, own_count.min(SHORTLIST)), || slot.attention());
    let attention = validated.and(attention)?;
    let mut listed = candidates.split_off(if is_own_list { 0 } else { own_count });
    if is_own_list {
        listed.truncate(count);
    }
    listed.retain(|candidate| !candidate.leans_opposite || candidate.origins == [Origin::Given]);

    let (full_validation, own_attention) = (attention.iter().sum::<f32>(), attention[slot.span.start]);
    let features = listed.iter().map(|candidate| &candidate.features).collect_vec();
    let (scores, reasons) =
        rayon::join(|| trained.ranker.probabilities(&features), || trained.ranker.reasons(&features));
    let rows = (&listed, scores, reasons).into_par_iter().map(|(candidate, score, reasons)| {
        let spell = |text: &str| {
            if candidate.origins == [Origin::Given] { text.to_owned() } else { question.dialect.spell(text) }
        };
        Substitute {
            word: spell(&candidate.word),
            lemma: spell(&candidate.lemma),
            score,
            proposal: candidate.proposal,
            is_estimate: candidate.pieces.len() > 1,
            validation: full_validation
                - (1.0 - candidate.similarity) * (own_attention + SPILL * (full_validation - own_attention)),
            full_validation,
            origins: candidate.origins.clone(),
            sense: word.neighbours.shared_sense(&candidate.lemma),
            reasons,
        }
    });
    let mut rows: Vec<Substitute> = rows.collect();
    let likely = rows.iter_mut().zip(&listed).filter(|(row, _)| row.score >= WORTH_CHECKING && !row.is_estimate);
    let (likely, tokens): (Vec<_>, Vec<_>) = likely.map(|(row, candidate)| (row, candidate.pieces[0])).unzip();
    let clashes = complement::clashes(slot, &word, &question.passage, &tokens)?;
    likely.into_iter().zip(clashes).filter(|(_, clashes)| *clashes).for_each(|(row, _)| row.weigh(CLASH));
    Ok(Ranking::new(Method::Writer, word.form, rows))
}
