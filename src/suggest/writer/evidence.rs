//! Several views of what could stand in the slot, from one pass of the model.

use std::collections::HashMap;

use anyhow::Result;
use candle_core::Tensor;
use itertools::Itertools;

use crate::bert::{Input, Sequence, TokenId};
use crate::english::{lemma_as, lexicon};
use crate::suggest::slot::Proposal;
use crate::suggest::{Dropout, Options, Slot, Word};

/// How many tokens on each side the masked sentence and its echo keep.
const MASKED_REACH: usize = 18;
const ECHO_REACH: usize = 7;
const LIGHT_PROBES: usize = 3;
const HEAVY_PROBES: usize = 4;
const EXPECTED_WORDS: usize = 25;

/// What each of [`Evidence::views`] is, and its weight in [`Evidence::blend`].
pub const VIEWS: [(&str, f32); 6] = [
    ("proposed with light dropout", 0.2),
    ("proposed with heavy dropout", 0.25),
    ("proposed by a masked probe", 0.1),
    ("fits the gap, word unseen", 0.1),
    ("fits when the sentence is repeated", 0.3),
    ("proposed with the word in view", 0.05),
];
pub const LIGHT: usize = 0;
pub const MASKED: usize = 3;
const STATIC_WEIGHT: f32 = 12.0;

pub struct Evidence {
    pub views: Vec<Proposal>,
    /// The cosine of each token's embedding with the target's.
    pub cosines: Vec<f32>,
    /// The likeliest words for the gap when the target is unseen, with their shares.
    pub expected: Vec<(TokenId, f32)>,
    /// Those shares, summed by WordNet's topic.
    pub topics: HashMap<u8, f32>,
}

/// The views and the cosines of [`Evidence`].
pub fn propose(slot: &Slot, options: &Options) -> Result<(Vec<Proposal>, Vec<f32>)> {
    let (vocabulary, tokens, span) = (&slot.bert.vocabulary, &slot.reading.tokens, &slot.span);
    let heavy = match options.dropout {
        Dropout::Thousandths(rate) => Dropout::Thousandths((2 * rate).min(1000)),
        Dropout::Mask => Dropout::Mask,
    };
    let dropouts = [vec![options.dropout; LIGHT_PROBES], vec![heavy; HEAVY_PROBES], vec![Dropout::Mask]].concat();
    let probe = |(dropout, draw)| anyhow::Ok((slot.probe(vec![slot.blurred(dropout, options.seed, draw)?]), 0));
    // Each sequence, with the place in it of the row to read.
    let mut sequences: Vec<(Sequence, usize)> = dropouts.into_iter().zip(0..).map(probe).try_collect()?;

    // Probes attend to states that have seen the target. This pass has not, so it tells the sense best.
    let (left, right) = slot.around(MASKED_REACH);
    sequences.push((
        Sequence::of(&[&[vocabulary.start], left, &[vocabulary.mask], right, &[vocabulary.end]].concat()),
        1 + left.len(),
    ));

    let (left, right) = slot.around(ECHO_REACH);
    let inputs = Input::tokens(&[left, &[vocabulary.mask], right, &[vocabulary.end]].concat());
    let echo = Sequence { inputs, first_position: tokens.len(), second_segment: true, sees: [0..tokens.len(), 0..0] };
    sequences.push((echo, left.len()));

    let (sequences, places): (Vec<_>, Vec<_>) = sequences.into_iter().unzip();
    let states = slot.run(&sequences)?;
    let rows = states.spans.iter().zip(places).map(|(rows, place)| rows.start + place).collect_vec();
    // The last view is the target's own row, which is there already.
    let top = Tensor::cat(&[states.top_rows(&rows)?, slot.states()?.top_rows(&[span.start])?], 0)?;
    let probes = LIGHT_PROBES + HEAVY_PROBES;
    let groups =
        [0..LIGHT_PROBES, LIGHT_PROBES..probes].into_iter().chain((probes..=rows.len()).map(|row| row..row + 1));
    slot.proposals(&top, &groups.collect_vec())
}

impl Evidence {
    pub fn new(slot: &Slot, word: &Word, (views, cosines): (Vec<Proposal>, Vec<f32>)) -> Self {
        let masked = &views[MASKED].scores;
        let likeliest = slot.best_words(|token| masked[token]).take(EXPECTED_WORDS);
        let known = likeliest
            .filter_map(|(token, text)| {
                Some((token, masked[token as usize].exp(), lexicon::lookup(&lemma_as(&text, word.form)?)?))
            })
            .collect_vec();
        // The constant keeps a few stray words from counting as the whole expectation.
        let total = 0.05 + known.iter().map(|(_, odds, _)| odds).sum::<f32>();
        let topics = known.iter().flat_map(|(_, odds, entry)| {
            entry.topics(word.form.pos()).map(move |(topic, share)| (topic, share * odds / total))
        });
        let (topics, expected) =
            (topics.into_grouping_map().sum(), known.iter().map(|&(token, odds, _)| (token, odds / total)).collect());
        Self { views, cosines, expected, topics }
    }

    /// One rough score for a token, before anything is learned.
    pub fn blend(&self, token: usize) -> f32 {
        let proposal: f32 = self.views.iter().zip(VIEWS).map(|(view, (_, weight))| weight * view.scores[token]).sum();
        proposal + STATIC_WEIGHT * self.cosines[token]
    }
}
