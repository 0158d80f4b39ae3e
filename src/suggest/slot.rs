//! The target's place in its sentence, and the ways to put something else there.

use std::collections::BinaryHeap;
use std::ops::Range;

use anyhow::Result;
use candle_core::Tensor;
use ordered_float::OrderedFloat;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Dropout;
use crate::bert::{Bert, Input, Reading, Sequence, States, Stop, TokenId, log_softmax};

/// Validation reads this many of the top layers.
const TOP_LAYERS: usize = 4;

pub struct Slot<'a> {
    pub bert: &'a Bert,
    pub reading: &'a Reading,
    /// The target's tokens.
    pub span: Range<usize>,
    pub stop: Stop<'a>,
}

/// What the model would put in the slot.
pub struct Proposal {
    /// Each token's `s_p`: its log-probability, given that the word is not the target.
    pub scores: Vec<f32>,
    /// Zero for a target of several pieces.
    pub target_probability: f32,
}

impl Slot<'_> {
    pub fn pieces(&self) -> &[TokenId] {
        &self.reading.tokens[self.span.clone()]
    }

    /// Up to `reach` tokens on each side of the target, without the marks at the sentence's ends.
    pub fn around(&self, reach: usize) -> (&[TokenId], &[TokenId]) {
        let (tokens, span) = (&self.reading.tokens, &self.span);
        (
            &tokens[span.start.saturating_sub(reach).max(1)..span.start],
            &tokens[span.end..(span.end + reach).min(tokens.len() - 1)],
        )
    }

    /// The depths of the top layers' states.
    pub fn top_depths(&self) -> Range<usize> {
        let end = self.bert.config.num_hidden_layers + 1;
        end.saturating_sub(TOP_LAYERS).max(1)..end
    }

    /// The target, partly hidden. Each `draw` of a seed hides other dimensions.
    pub fn blurred(&self, dropout: Dropout, seed: u64, draw: u64) -> Result<Input> {
        let Dropout::Thousandths(rate) = dropout else { return Ok(Input::Token(self.bert.vocabulary.mask)) };
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(draw);
        let zeroed: Vec<usize> =
            (0..self.bert.config.hidden_size).filter(|_| random.random_range(0..1000) < rate).collect();
        self.bert.encoder.embeddings.blurred(self.pieces(), &zeroed)
    }

    /// The whole sentence with `inputs` in the slot.
    pub fn filled(&self, inputs: Vec<Input>) -> Sequence {
        let mut sequence = Sequence::of(&self.reading.tokens);
        sequence.inputs.splice(self.span.clone(), inputs);
        sequence
    }

    /// Only `inputs`, which see the rest of the sentence as it was read.
    pub fn probe(&self, inputs: Vec<Input>) -> Sequence {
        let sees = [0..self.span.start, self.span.end..self.reading.tokens.len()];
        Sequence { inputs, first_position: self.span.start, second_segment: false, sees }
    }

    pub fn run(&self, sequences: &[Sequence]) -> Result<States> {
        self.bert.encoder.run_beside(self.reading, sequences, self.stop)
    }

    /// The sentence's own.
    pub fn states(&self) -> Result<&States> {
        self.bert.encoder.states_of(self.reading, self.stop)
    }

    /// From each token to the target: `[layers, heads, tokens]`.
    pub fn attention_in(&self, layers: Range<usize>) -> Result<Tensor> {
        self.bert.encoder.attention_to(self.reading, &self.span, layers, self.stop)
    }

    /// One proposal for each group of `top`'s rows, and every token's static cosine with the target.
    pub fn proposals(&self, top: &Tensor, groups: &[Range<usize>]) -> Result<(Vec<Proposal>, Vec<f32>)> {
        let embedding = self.bert.encoder.embeddings.of_words(&[self.pieces()])?;
        let (logits, cosines) = self.bert.head.scores(top, groups, &embedding)?;
        let proposal = |mut scores: Vec<f32>| {
            // Removing the target before the softmax is the paper's division by 1 - P(target).
            let own = match *self.pieces() {
                [token] => std::mem::replace(&mut scores[token as usize], f32::NEG_INFINITY),
                _ => f32::NEG_INFINITY,
            };
            let others = log_softmax(&mut scores);
            if let [token] = *self.pieces() {
                // No list holds the target, but a phrase may start with it, and a writer may type it.
                scores[token as usize] = (own - others).min(0.0);
            }
            Proposal { scores, target_probability: 1.0 / (1.0 + (others - own).exp()) }
        };
        Ok((logits.into_par_iter().map(proposal).collect(), cosines))
    }

    /// One proposal for each of the given rows.
    pub fn proposals_at(&self, states: &States, rows: &[usize]) -> Result<Vec<Proposal>> {
        let groups: Vec<_> = (0..rows.len()).map(|row| row..row + 1).collect();
        Ok(self.proposals(&states.top_rows(rows)?, &groups)?.0)
    }

    /// The whole words other than the target, best `score` first.
    pub fn best_words(&self, score: impl Fn(usize) -> f32) -> impl Iterator<Item = (TokenId, String)> {
        let words = self.bert.vocabulary.words.iter().filter(|&&token| self.pieces() != [token]);
        let mut heap: BinaryHeap<_> = words.map(|&token| (OrderedFloat(score(token as usize)), token)).collect();
        std::iter::from_fn(move || heap.pop()).map(|(_, token)| (token, self.bert.vocabulary.token(token)))
    }

    /// The sentence's positions in a sequence that starts at `first_row` and has `pieces` in the slot,
    /// which counts as one position.
    pub fn positions(&self, first_row: usize, pieces: usize) -> Vec<Range<usize>> {
        let (start, end) = (first_row + self.span.start, first_row + self.span.start + pieces);
        let after = self.reading.tokens.len() - self.span.end;
        let single = |row| row..row + 1;
        (first_row..start)
            .map(single)
            .chain(std::iter::once(start..end))
            .chain((end..end + after).map(single))
            .collect()
    }

    /// `w(i, k)` for each position.
    pub fn attention(&self) -> Result<Vec<f32>> {
        let layers = self.top_depths().start - 1..self.top_depths().end - 1;
        let by_token: Vec<f32> = self.attention_in(layers)?.mean((0, 1))?.to_vec1()?;
        let mean = |rows: Range<usize>| by_token[rows.clone()].iter().sum::<f32>() / rows.len() as f32;
        Ok(self.positions(0, self.span.len()).into_iter().map(mean).collect())
    }
}
