//! One probe for each candidate, compared with the target depth by depth.

use std::ops::Range;

use anyhow::Result;
use candle_core::Tensor;
use itertools::Itertools;

use super::{Candidate, Features};
use crate::bert::{Comparison, Input, TokenId};
use crate::english::{inflect, lexicon};
use crate::suggest::{Slot, Word};

const ANTONYM_PROBES: usize = 3;
/// This many of the shortlist's best stand for the rest.
const LEADERS: usize = 5;
/// Bounds memory where a request gives many candidates.
pub const PROBES_PER_PASS: usize = 128;
/// States are read at this many evenly spaced depths, and then at each of the top layers.
const STEPS: usize = 6;

/// The places of the vectors that each probe is compared with. The antonyms and the leaders follow.
const TARGET: usize = 0;
const GAP: usize = 1;

/// Adds each candidate's last features. The first `peers` are the usual shortlist, best first.
pub fn validate(slot: &Slot, word: &Word, candidates: &mut [Candidate], peers: usize) -> Result<()> {
    if candidates.is_empty() {
        return Ok(());
    }
    let vocabulary = &slot.bert.vocabulary;
    let antonyms =
        word.neighbours.antonyms.iter().map(|&id| vocabulary.pieces(&inflect(lexicon::spelling(id), word.form)));
    let antonyms = antonyms.filter_ok(|pieces| pieces.len() <= 2).take(ANTONYM_PROBES);
    let extras: Vec<_> = std::iter::once(Ok(vec![vocabulary.mask])).chain(antonyms).try_collect()?;
    let words =
        extras.iter().chain(candidates.iter().map(|candidate| &candidate.pieces)).map(Vec::as_slice).collect_vec();
    let (vectors, affinities) = probe(slot, &words)?;

    let first = 1 + extras.len();
    let (antonyms, leaders) = (GAP + 1..first, first..first + peers.min(LEADERS));
    let (middle, top) = (1..4, STEPS..vectors.len());
    let plain = Comparison::new(&vectors, leaders.end, |vectors| Ok(vectors.clone()))?;
    // All the probes share the sentence. Without that common part, what is left is the words' own.
    let shortlist = if peers > 1 { first..first + peers } else { TARGET..TARGET + 2 };
    let shares = (0..1 + words.len()).map(|row| f32::from(shortlist.contains(&row)) / shortlist.len() as f32);
    let shares = Tensor::from_iter(shares, vectors[0].device())?.unsqueeze(0)?;
    let centred = Comparison::new(&vectors, leaders.end, |vectors| {
        let centred = vectors.broadcast_sub(&shares.matmul(vectors)?)?;
        centred.broadcast_div(&(shares.matmul(&centred.sqr()?)? + 0.02)?.sqrt()?)
    })?;
    let beyond_gap = Comparison::new(&vectors, 1, |vectors| vectors.broadcast_sub(&vectors.narrow(0, GAP, 1)?))?;

    let mut measures = Vec::new();
    for ((candidate, own), [to_itself, to_target]) in
        candidates.iter_mut().zip(first..).zip(&affinities[extras.len()..])
    {
        let cosine =
            |comparison: &Comparison, depths: &Range<usize>, other| comparison.cosine(depths.clone(), own, other);
        let margin = |depths| {
            antonyms
                .clone()
                .map(|antonym| cosine(&plain, depths, TARGET) - cosine(&plain, depths, antonym))
                .fold(0.3, f32::min)
        };
        let others = leaders.clone().filter(|&leader| leader != own).collect_vec();
        let agreement = |comparison, depths| {
            others.iter().map(|&leader| cosine(comparison, depths, leader)).sum::<f32>() / others.len().max(1) as f32
        };
        let name = |step| if step < STEPS / 2 { "alike in the lower layers" } else { "alike in the upper layers" };
        let mut row = (0..STEPS).map(|step| (name(step), cosine(&plain, &(step..step + 1), TARGET))).collect_vec();
        row.push((name(STEPS), cosine(&plain, &top, TARGET)));
        for depths in [&middle, &top] {
            row.extend([
                (name(depths.start), cosine(&centred, depths, TARGET)),
                (name(depths.start), cosine(&beyond_gap, depths, TARGET)),
                ("looks natural in place", cosine(&plain, depths, GAP)),
                ("distance from opposites", margin(depths)),
                ("agrees with the best proposals", agreement(&plain, depths)),
            ]);
        }
        row.extend([
            ("looks natural in place", *to_itself),
            ("proposes the word in return", *to_target),
            ("proposes the word in return", to_target - to_itself),
        ]);
        candidate.similarity = cosine(&plain, &top, TARGET);
        candidate.leans_opposite = margin(&middle) < 0.0 && !word.neighbours.is_close(&candidate.entry);
        measures.push(row);
    }
    Features::append_relative(
        candidates.iter_mut().map(|candidate| &mut candidate.features).collect(),
        measures,
        peers,
    );
    Ok(())
}

/// The target's states and then each word's, `[1 + words, width]` for each depth, and each word's logits for
/// itself and for the target.
fn probe(slot: &Slot, words: &[&[TokenId]]) -> Result<(Vec<Tensor>, Vec<[f32; 2]>)> {
    let layers = slot.bert.config.num_hidden_layers;
    let depths = (1..=STEPS).map(|step| (step * layers).div_ceil(STEPS)).chain(slot.top_depths()).collect_vec();
    let mut vectors = vec![slot.states()?.pooled(depths.clone(), std::slice::from_ref(&slot.span))?];
    let mut affinities = Vec::new();
    for batch in words.chunks(PROBES_PER_PASS) {
        let states = slot.run(&batch.iter().map(|pieces| slot.probe(Input::tokens(pieces))).collect_vec())?;
        let embeddings = slot.bert.encoder.embeddings.of_words(&[batch, &[slot.pieces()]].concat())?;
        let (pooled, logits) = rayon::join(
            || states.pooled(depths.clone(), &states.spans),
            || slot.bert.head.affinities(states.top(), &embeddings),
        );
        vectors.push(pooled?);
        let logits = logits?;
        let mean = |rows: &Range<usize>, word: usize| {
            logits[rows.clone()].iter().map(|row| row[word]).sum::<f32>() / rows.len() as f32
        };
        affinities
            .extend(states.spans.iter().enumerate().map(|(own, rows)| [mean(rows, own), mean(rows, batch.len())]));
    }
    let vectors = Tensor::cat(&vectors, 1)?;
    Ok(((0..depths.len()).map(|depth| vectors.get(depth)).try_collect()?, affinities))
}
