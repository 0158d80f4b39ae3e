//! The features that measure a candidate against the target, its likely sense and the model's best proposals.

use anyhow::Result;
use candle_core::Tensor;
use itertools::Itertools;
use rayon::prelude::*;
use strum::VariantArray;

use super::evidence::{MASKED, VIEWS};
use super::word_set::WordSet;
use super::{Candidate, Evidence};
use crate::english::Tie;
use crate::english::lexicon::{self, WordId};
use crate::suggest::{Slot, Word};

/// This many of the model's best candidates stand for the sense that the sentence calls for.
const WITNESSES: usize = 12;

/// Few enough that their embeddings stay in the cache.
const WORDS_PER_JOB: usize = 32;

/// From about here, BERT's vocabulary is in order of frequency.
const FIRST_WORD_TOKEN: f32 = 1990.0;

pub struct Context<'a> {
    word: &'a Word,
    evidence: &'a Evidence,
    /// Each with its weight and its Moby list.
    witnesses: Vec<(&'a Candidate, f32, WordSet)>,
    /// How likely each of the target's senses is here.
    sense_odds: Vec<f32>,
    moby: WordSet,
    wordnet_words: WordSet,
    antonym_lists: WordSet,
}

fn has(sorted: &[WordId], word: Option<WordId>) -> f32 {
    f32::from(word.is_some_and(|word| sorted.binary_search(&word).is_ok()))
}

impl<'a> Context<'a> {
    pub fn new(word: &'a Word, evidence: &'a Evidence, own: &'a [Candidate]) -> Self {
        let neighbours = &word.neighbours;
        let single = own.iter().filter(|candidate| candidate.pieces.len() == 1);
        let ranked = single
            .map(|candidate| (candidate, evidence.blend(candidate.pieces[0] as usize)))
            .sorted_by(|a, b| b.1.total_cmp(&a.1))
            .collect_vec();
        let weight = |blend: f32| (0.4 * (blend - ranked[0].1)).exp();
        let total: f32 = ranked.iter().take(WITNESSES).map(|&(_, blend)| weight(blend)).sum();
        let witnesses = ranked
            .iter()
            .take(WITNESSES)
            .map(|&(candidate, blend)| (candidate, weight(blend) / total, WordSet::of(candidate.entry.moby())));

        let mut sense_odds = (0..neighbours.senses.len()).map(|sense| 0.3 / (1.0 + sense as f32)).collect_vec();
        for &(candidate, blend) in &ranked {
            let masked = evidence.views[MASKED].scores[candidate.pieces[0] as usize];
            let ties = neighbours.ties(&candidate.entry);
            for &(tie, ours, theirs) in &ties {
                let strength =
                    if tie == Tie::Sibling { 0.3 } else { 1.0 } / ((1 + theirs) as f32 * ties.len() as f32).sqrt();
                sense_odds[ours] += strength * (weight(blend) + (0.4 * masked).exp());
            }
        }
        let total: f32 = sense_odds.iter().sum();
        let antonym_lists = neighbours.antonyms.iter().take(3).flat_map(|&antonym| lexicon::entry(antonym).moby());
        Self {
            witnesses: witnesses.collect(),
            sense_odds: sense_odds.into_iter().map(|odds| odds / total).collect(),
            moby: WordSet::of(neighbours.moby.iter().copied()),
            wordnet_words: WordSet::of(neighbours.words().into_iter().map(|(id, ..)| id)),
            antonym_lists: WordSet::of(antonym_lists),
            word,
            evidence,
        }
    }

    pub fn by_model(&self, slot: &Slot, candidate: &Candidate) -> Vec<(&'static str, f32)> {
        let token = candidate.pieces[0] as usize;
        // A first piece such as "un" says little of the whole word.
        let is_whole = candidate.pieces.len() == 1
            || slot.bert.vocabulary.id(candidate.word.split(' ').next().unwrap_or_default()).is_some();
        let penalty = if is_whole { 3.0 * (candidate.pieces.len() > 1) as u8 as f32 } else { 6.0 };
        let views = self.evidence.views.iter().zip(VIEWS).map(|(view, (name, _))| (name, view.scores[token] - penalty));
        let lemma_token = slot.bert.vocabulary.id(&candidate.lemma).map_or(token, |token| token as usize);
        let blend = self.evidence.blend(token) - penalty;
        let frequency_rank = (token as f32 - FIRST_WORD_TOKEN).max(1.0);
        views
            .chain([
                ("all proposals together", blend),
                (
                    "fits better than its frequency",
                    self.evidence.views[MASKED].scores[token] - penalty + frequency_rank.ln(),
                ),
                ("all proposals together", blend.max(self.evidence.blend(lemma_token) - penalty)),
            ])
            .collect()
    }

    pub fn by_lexicon(&self, candidate: &Candidate) -> Vec<(&'static str, f32)> {
        let (neighbours, entry) = (&self.word.neighbours, &candidate.entry);
        let (ties, moby) = (neighbours.ties(entry), entry.moby());
        let synsets = entry.senses_as(neighbours.pos).take(8).map(|sense| lexicon::synset(sense.synset)).collect_vec();
        let synonyms = synsets
            .iter()
            .flat_map(|synset| synset.words.iter().copied())
            .filter(|&id| Some(id) != candidate.id)
            .sorted()
            .dedup()
            .collect_vec();
        let by_rank = |rank: usize| (1.0 + rank as f32).recip();
        let names = [
            "WordNet synonym",
            "similar in WordNet",
            "broader in WordNet",
            "narrower in WordNet",
            "sibling in WordNet",
        ];
        let mut measures = Vec::new();
        for (&wanted, name) in Tie::VARIANTS.iter().zip(names) {
            let of_kind = || ties.iter().filter(move |tie| tie.0 == wanted);
            measures.push((name, of_kind().map(|&(_, ours, _)| self.sense_odds[ours]).sum()));
            measures.push((name, of_kind().map(|&(_, ours, theirs)| by_rank(ours) * by_rank(theirs)).sum()));
        }
        let closeness = |tie| match tie {
            Tie::Synonym => 1.0,
            Tie::Sibling => 0.15,
            _ => 0.5,
        };
        let in_our_gloss = neighbours
            .senses
            .iter()
            .zip(&self.sense_odds)
            .filter(|(sense, _)| candidate.id.is_some_and(|id| sense.gloss.contains(&id)));
        let in_their_gloss =
            synsets.iter().position(|synset| neighbours.id.is_some_and(|id| synset.gloss.contains(&id)));
        let others = || self.witnesses.iter().filter(|(witness, ..)| witness.lemma != candidate.lemma);

        measures.extend([
            (
                "tied to the likely sense",
                ties.iter()
                    .map(|&(tie, ours, theirs)| closeness(tie) * self.sense_odds[ours] * by_rank(theirs).sqrt())
                    .sum(),
            ),
            (
                "the kind of word that the gap expects",
                entry
                    .topics(neighbours.pos)
                    .map(|(topic, share)| share * self.evidence.topics.get(&topic).unwrap_or(&0.0))
                    .sum(),
            ),
            ("in the word's definition", in_our_gloss.map(|(_, odds)| odds).sum()),
            ("defined by the word", in_their_gloss.map_or(0.0, by_rank)),
            ("WordNet synonyms in common", self.wordnet_words.shared(&synonyms) / (2.0 + synonyms.len() as f32)),
            ("WordNet synonyms in common", self.moby.shared(&synonyms) / (2.0 + synonyms.len() as f32)),
            ("Moby synonym", self.moby.has(candidate.id) + has(&moby, neighbours.id)),
            ("Moby synonyms in common", self.moby.overlap(&moby)),
            ("Moby synonyms in common", self.moby.shared(&moby) / (10.0 + moby.len() as f32)),
            ("Moby synonyms in common", self.wordnet_words.overlap(&moby)),
            ("agrees with the best proposals", others().map(|(_, weight, list)| weight * list.has(candidate.id)).sum()),
            (
                "agrees with the best proposals",
                others().map(|(witness, weight, _)| weight * has(&synonyms, witness.id)).sum(),
            ),
            (
                "agrees with the best proposals",
                others().take(5).map(|(_, weight, list)| weight * list.overlap(&moby)).sum(),
            ),
            ("distance from opposites", self.moby.overlap(&moby) - self.antonym_lists.overlap(&moby)),
            ("distance from opposites", -neighbours.opposition(entry)),
        ]);
        measures
    }
}

/// Cosines between word embeddings, out of context.
pub fn static_cosines(
    slot: &Slot,
    context: &Context,
    candidates: &[&Candidate],
) -> Result<Vec<Vec<(&'static str, f32)>>> {
    let (vocabulary, embeddings) = (&slot.bert.vocabulary, &slot.bert.encoder.embeddings);
    let units = |words: &[&[u32]]| {
        let vectors = embeddings.of_words(words)?;
        anyhow::Ok(vectors.broadcast_div(&vectors.sqr()?.sum_keepdim(1)?.sqrt()?)?)
    };
    let lemma = vocabulary.pieces(&context.word.lemma)?;
    let anchors = [slot.pieces(), &lemma]
        .into_iter()
        .chain(context.witnesses.iter().map(|(witness, ..)| witness.pieces.as_slice()));
    let expected = &context.evidence.expected;
    let anchors =
        units(&anchors.chain(expected.iter().map(|(token, _)| std::slice::from_ref(token))).collect_vec())?.t()?;
    let lemmas = candidates
        .iter()
        .map(|candidate| vocabulary.id(&candidate.lemma).map_or(candidate.pieces.clone(), |token| vec![token]))
        .collect_vec();
    let words = candidates
        .iter()
        .map(|candidate| candidate.pieces.as_slice())
        .chain(lemmas.iter().map(Vec::as_slice))
        .collect_vec();
    let parts: Vec<_> =
        words.par_chunks(WORDS_PER_JOB).map(|words| Ok(units(words)?.matmul(&anchors)?)).collect::<Result<_>>()?;
    let cosines: Vec<Vec<f32>> = Tensor::cat(&parts, 0)?.to_vec2()?;
    let rows =
        candidates.iter().zip(&cosines).zip(&cosines[candidates.len()..]).map(|((candidate, as_word), as_lemma)| {
            let others = context
                .witnesses
                .iter()
                .zip(&as_word[2..])
                .filter(|((witness, ..), _)| witness.lemma != candidate.lemma);
            let (sum, weights) = others.fold((0.0, 1e-6), |(sum, weights), ((_, weight, _), cosine)| {
                (sum + weight * cosine, weights + weight)
            });
            vec![
                ("alike out of context", as_word[0]),
                ("alike out of context", as_lemma[1]),
                ("agrees with the best proposals", sum / weights),
                (
                    "the kind of word that the gap expects",
                    expected
                        .iter()
                        .zip(&as_word[2 + context.witnesses.len()..])
                        .map(|((_, share), cosine)| share * cosine.min(0.6))
                        .sum(),
                ),
            ]
        });
    Ok(rows.collect())
}
