//! Zhou, Ge, Xu, Wei and Zhou, "BERT-based Lexical Substitution", ACL 2019.

use anyhow::Result;
use candle_core::Tensor;
use itertools::Itertools;
use rayon::prelude::*;

use super::slot::Proposal;
use super::{DEFAULT_ALPHA, Method, Origin, Question, Ranking, Scope, Slot, Substitute, Word, matches};
use crate::bert::{Input, States, TokenId, cosines};
use crate::english::{inflect_any, lemma_as};

/// Sentences are validated this many rows at a time, which bounds memory and stays in the CPU's cache.
const ROWS_PER_PASS: usize = 128;

pub fn rank(slot: &Slot, word: &Word, question: &Question) -> Result<Ranking> {
    let blurred = slot.blurred(question.options.dropout, question.options.seed, 0)?;
    Ok(Ranking::new(Method::Paper, word.form, rank_from(slot, word, question, blurred)?))
}

fn rank_from(slot: &Slot, word: &Word, question: &Question, blurred: Input) -> Result<Vec<Substitute>> {
    let proposal = propose(slot, vec![blurred])?.remove(0);
    let given = question.scope.given().into_iter().map(|text| (inflect_any(text, word.form).1, Origin::Given));
    let mut candidates = given.collect_vec();
    let (pattern, count) = match &question.scope {
        Scope::Given(_) => ("", 0),
        scope => (
            if let Scope::Search(pattern) = scope { pattern.as_str() } else { "" },
            question.options.candidates.unwrap_or(Method::Paper.usual_candidates()),
        ),
    };
    let proposed = proposed_words(slot, word, &proposal).map(|(_, text)| (text, Origin::Bert));
    let wanted = proposed.filter(|(text, _)| matches(pattern, text) && candidates.iter().all(|given| given.0 != *text));
    candidates.extend(wanted.take(count).collect_vec());

    let pieces: Vec<_> = candidates.iter().map(|(text, _)| slot.bert.vocabulary.pieces(text)).try_collect()?;
    let attention = slot.attention()?;
    let batches = pieces.par_chunks((ROWS_PER_PASS / slot.reading.tokens.len()).max(1));
    // Two passes at a time fill the pauses between each other's steps. Long sentences have few, and need the memory.
    let lanes = if slot.reading.tokens.len() <= ROWS_PER_PASS { 2 } else { 1 };
    let lane_length = (batches.len() / lanes).max(1);
    let similarities =
        batches.with_min_len(lane_length).map(|batch| position_cosines(slot, batch, &rerun(slot, batch)?));
    let similarities: Vec<Tensor> = similarities.collect::<Result<_>>()?;
    let similarities: Vec<Vec<f32>> =
        if pieces.is_empty() { Vec::new() } else { Tensor::cat(&similarities, 0)?.to_vec2()? };
    let rows = candidates.into_iter().zip(pieces).zip(similarities).map(|(((text, origin), pieces), cosines)| {
        let validation: f32 = attention.iter().zip(cosines).map(|(weight, cosine)| weight * cosine).sum();
        let proposal = proposal.scores[pieces[0] as usize];
        let lemma = lemma_as(&text.to_lowercase(), word.form).unwrap_or_else(|| text.to_lowercase());
        Substitute {
            sense: word.neighbours.shared_sense(&lemma),
            lemma,
            word: text,
            score: validation + DEFAULT_ALPHA * proposal,
            proposal,
            is_estimate: pieces.len() > 1,
            validation,
            full_validation: attention.iter().sum(),
            origins: vec![origin],
            reasons: Vec::new(),
        }
    });
    Ok(rows.collect())
}

/// Runs the sentence once with each input in the slot.
pub(super) fn propose(slot: &Slot, inputs: Vec<Input>) -> Result<Vec<Proposal>> {
    let states = slot.run(&inputs.into_iter().map(|input| slot.filled(vec![input])).collect_vec())?;
    let rows = states.spans.iter().map(|rows| rows.start + slot.span.start).collect_vec();
    slot.proposals_at(&states, &rows)
}

/// Best first, and unfiltered but for what would offend.
pub(super) fn proposed_words(slot: &Slot, word: &Word, proposal: &Proposal) -> impl Iterator<Item = (TokenId, String)> {
    slot.best_words(|token| proposal.scores[token])
        .filter(|(_, text)| !word.neighbours.is_offensive(&text.to_lowercase()))
}

/// Runs the sentence once with each candidate in the slot.
pub(super) fn rerun(slot: &Slot, candidates: &[Vec<TokenId>]) -> Result<States> {
    slot.run(&candidates.iter().map(|pieces| slot.filled(Input::tokens(pieces))).collect_vec())
}

/// How alike each position's top states are before and after: `[candidates, positions]`.
pub(super) fn position_cosines(slot: &Slot, candidates: &[Vec<TokenId>], rerun: &States) -> Result<Tensor> {
    let original = slot.positions(0, slot.span.len());
    let before = std::iter::repeat_n(original, candidates.len()).flatten().collect_vec();
    let after = rerun.spans.iter().zip(candidates).flat_map(|(rows, pieces)| slot.positions(rows.start, pieces.len()));
    let before = slot.states()?.pooled(slot.top_depths(), &before)?;
    Ok(cosines(&before, &rerun.pooled(slot.top_depths(), &after.collect_vec())?)?.reshape((candidates.len(), ()))?)
}

#[cfg(test)]
mod tests;
