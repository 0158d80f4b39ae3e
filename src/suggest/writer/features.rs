//! What the rankers know of a candidate before it is validated. Any change here needs them retrained.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::context::{Context, static_cosines};
use super::evidence::MASKED;
use super::{Candidate, Evidence};
use crate::english::{Form, has_plural, is_function_word, is_preposition, lexicon};
use crate::suggest::{Slot, Word};
use crate::text::Passage;

/// Numbers, each with the plain name under which the inspector reports it.
#[derive(Clone, Default)]
pub struct Features(pub Vec<(&'static str, f32)>);

impl Features {
    /// Appends `measures`, and then each one's distance from the best among the first `peers` rows.
    pub(super) fn append_relative(rows: Vec<&mut Self>, measures: Vec<Vec<(&'static str, f32)>>, peers: usize) {
        let best = |column: usize| measures[..peers].iter().map(|row| row[column].1).reduce(f32::max).unwrap_or(0.0);
        let bests = (0..measures.first().map_or(0, Vec::len)).map(best).collect_vec();
        for (features, row) in rows.into_iter().zip(&measures) {
            features.0.extend(row);
            features.0.extend(row.iter().zip(&bests).map(|(&(name, value), best)| (name, value - best)));
        }
    }
}

pub fn describe(
    slot: &Slot,
    word: &Word,
    passage: &Passage,
    evidence: &Evidence,
    own: &mut [Candidate],
    asked: &mut [Candidate],
) -> Result<()> {
    let candidates = own.iter().chain(&*asked).collect_vec();
    if candidates.is_empty() {
        return Ok(());
    }
    let context = Context::new(word, evidence, own);
    let statics = static_cosines(slot, &context, &candidates)?;
    let described = candidates.par_iter().zip(statics).map(|(candidate, statics)| {
        let measures = [context.by_model(slot, candidate), statics, context.by_lexicon(candidate)].concat();
        (measures, traits(word, passage, candidate))
    });
    let (measures, traits): (Vec<_>, Vec<_>) = described.unzip();
    let setting = setting(slot, word, passage, evidence);
    let peers = own.len();
    let mut rows = own.iter_mut().chain(asked).map(|candidate| &mut candidate.features).collect_vec();
    rows.iter_mut().zip(traits).for_each(|(row, traits)| row.0 = [setting.as_slice(), &traits].concat());
    Features::append_relative(rows, measures, peers);
    Ok(())
}

/// The same for every candidate.
fn setting(slot: &Slot, word: &Word, passage: &Passage, evidence: &Evidence) -> Vec<(&'static str, f32)> {
    let (name, neighbours) = ("the word being replaced", &word.neighbours);
    vec![
        (name, word.form.pos().map_or(4.0, |pos| f32::from(pos as u8))),
        (name, neighbours.senses.len() as f32),
        (name, neighbours.moby.len() as f32),
        (name, neighbours.entry.usage(neighbours.pos) as f32),
        (name, slot.span.len() as f32),
        (name, evidence.views[MASKED].target_probability),
        (name, f32::from(is_preposition(&passage.next_word()))),
    ]
}

fn traits(word: &Word, passage: &Passage, candidate: &Candidate) -> Vec<(&'static str, f32)> {
    let (entry, lemma, pos) = (&candidate.entry, candidate.lemma.as_str(), word.form.pos());
    let needs_count_noun = word.form == Form::Singular && matches!(passage.previous_word().as_str(), "a" | "an");

    let shared_start = lemma.bytes().zip(word.lemma.bytes()).take_while(|(a, b)| a == b).count();
    let topic = entry.senses_as(pos).next().map(|sense| lexicon::synset(sense.synset).topic);
    vec![
        ("length", candidate.pieces.len() as f32),
        ("length", lemma.split([' ', '-']).count() as f32),
        ("length", lemma.len() as f32),
        ("how common it is", f32::from(lexicon::rarity(lemma))),
        ("how common it is", if candidate.pieces.len() == 1 { candidate.pieces[0] as f32 } else { 40_000.0 }),
        ("how common it is", entry.usage(pos) as f32),
        ("number of senses", entry.senses_as(pos).count() as f32),
        ("part of speech", entry.usage(pos) as f32 / entry.usage(None).max(1) as f32),
        ("part of speech", f32::from(is_function_word(lemma))),
        ("grammar", f32::from(needs_count_noun && !has_plural(lemma))),
        ("grammar", word.has_object.and_then(|has_object| entry.frame_share(has_object)).unwrap_or(0.8)),
        ("grammar", f32::from(lemma.rsplit_once(' ').is_some_and(|(_, last)| is_preposition(last)))),
        ("shares the word's stem", shared_start as f32 / lemma.len().min(word.lemma.len()).max(1) as f32),
        (
            "same kind of thing",
            word.neighbours
                .senses
                .iter()
                .zip(1u16..)
                .find(|(sense, _)| Some(sense.topic) == topic)
                .map_or(0.0, |(_, rank)| f32::from(rank).recip()),
        ),
    ]
}
