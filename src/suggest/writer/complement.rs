//! Finds the candidates that don't take the preposition that follows: "hear to them", for "listen to them".

use anyhow::Result;
use itertools::Itertools;

use super::validation::PROBES_PER_PASS;
use crate::bert::{Input, Reading, TokenId};
use crate::english::{Pos, is_object_pronoun, is_preposition};
use crate::suggest::{Slot, Word};
use crate::text::Passage;

/// How many tokens on each side are read.
const REACH: usize = 6;
/// The target calls for its preposition if it gives it this log-probability.
const CALLED_FOR: f32 = -1.0;
/// A candidate clashes if it gives it this much less.
const CLASH: f32 = 2.5;

/// Whether each candidate clashes. They are single tokens, since the model misjudges what follows a word in pieces.
pub fn clashes(slot: &Slot, word: &Word, passage: &Passage, candidates: &[TokenId]) -> Result<Vec<bool>> {
    let Some(following) = following(word, passage).filter(|_| !candidates.is_empty()) else {
        return Ok(vec![false; candidates.len()]);
    };
    let following = slot.bert.vocabulary.pieces(&following)?;
    let fits = fits(slot, &following, &std::iter::once(slot.pieces()).chain(candidates.chunks(1)).collect_vec())?;
    Ok(fits[1..].iter().map(|&fit| fits[0] > CALLED_FOR && fit < fits[0] - CLASH).collect())
}

/// The words after the target, up to a preposition that may depend on it: "to", or "them to".
fn following(word: &Word, passage: &Passage) -> Option<String> {
    let next = passage.next_word();
    match word.form.pos()? {
        Pos::Verb if is_object_pronoun(&next) => {
            let second = passage.next_words().nth(1)?;
            is_preposition(&second).then(|| format!("{next} {second}"))
        }
        // These follow almost any noun.
        Pos::Noun if matches!(next.as_str(), "of" | "in") => None,
        Pos::Adverb => None,
        _ => is_preposition(&next).then_some(next),
    }
}

/// The log-probability of the last of `following` after each word. The sentence is read again with both places masked,
/// since every token of its first reading has seen the answer.
fn fits(slot: &Slot, following: &[TokenId], words: &[&[TokenId]]) -> Result<Vec<f32>> {
    let (vocabulary, (left, right)) = (&slot.bert.vocabulary, slot.around(REACH + following.len()));
    let (preposition, between) = (following[following.len() - 1], &following[..following.len() - 1]);
    let (gap, right) = ([between, &[vocabulary.mask]].concat(), right.get(following.len()..).unwrap_or_default());
    let tokens = [&[vocabulary.start], left, &[vocabulary.mask], &gap, right, &[vocabulary.end]].concat();
    let masked = Slot { reading: &Reading::of(tokens), span: 1 + left.len()..2 + left.len() + gap.len(), ..*slot };

    let mut fits = Vec::new();
    for batch in words.chunks(PROBES_PER_PASS) {
        let probe = |word: &&[TokenId]| masked.probe(Input::tokens(&[word, gap.as_slice()].concat()));
        let states = masked.run(&batch.iter().map(probe).collect_vec())?;
        let proposals = slot.proposals_at(&states, &states.spans.iter().map(|rows| rows.end - 1).collect_vec())?;
        fits.extend(proposals.iter().map(|proposal| proposal.scores[preposition as usize]));
    }
    Ok(fits)
}
