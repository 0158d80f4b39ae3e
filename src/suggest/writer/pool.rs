//! Finds candidates in the model and the lexicon, and inflects them.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use ordered_float::OrderedFloat;
use rayon::prelude::*;

use super::{Evidence, Features, Screen};
use crate::bert::TokenId;
use crate::english::lexicon::{self, Entry, WordId};
use crate::english::{Dialect, Tie, inflect, inflect_any, lemma_as, second_past};
use crate::suggest::{Origin, Question, Slot, Word, matches};

/// How many words each source may bring.
const FROM_BERT: usize = 70;
const FROM_WORDNET: usize = 70;
const FROM_MOBY: usize = 90;
/// A search looks this far down the model's proposals.
const SEARCH_DEPTH: usize = 1500;

pub struct Candidate {
    pub lemma: String,
    pub word: String,
    pub pieces: Vec<TokenId>,
    pub id: Option<WordId>,
    pub entry: Entry<'static>,
    pub origins: Vec<Origin>,
    pub features: Features,
    pub proposal: f32,
    /// Its probe's cosine with the target in the top layers, once validated.
    pub similarity: f32,
    /// Whether validation found it closer to an antonym, with nothing in the lexicon to say otherwise.
    pub leans_opposite: bool,
}

pub struct Finder<'a> {
    pub slot: &'a Slot<'a>,
    pub word: &'a Word,
    pub evidence: &'a Evidence,
    pub question: &'a Question,
    pub screen: Screen<'a>,
}

impl Finder<'_> {
    pub fn given(&self, text: &str) -> Result<Candidate> {
        let (lemma, word) = inflect_any(text, self.word.form);
        self.candidate(lemma, word, vec![Origin::Given])
    }

    /// The model's candidates, best first, then the lexicon's. A search lifts the limits on each source.
    pub fn find(&self, pattern: Option<&str>) -> Result<Vec<Candidate>> {
        let limit = |usual| if pattern.is_some() { SEARCH_DEPTH } else { usual };
        let by_model = || {
            let tokens = self.slot.best_words(|token| self.evidence.blend(token)).take(limit(FROM_BERT));
            tokens.filter_map(|(_, token)| Some((self.lemma_of_token(&token)?, Origin::Bert))).collect_vec()
        };
        let (proposed, (wordnet, moby)) = rayon::join(by_model, || (self.wordnet_words(), self.moby_words()));
        let listed = |words: Vec<WordId>, count, origin| {
            words.into_iter().take(limit(count)).map(move |id| (lexicon::spelling(id).to_owned(), origin))
        };
        let sources = itertools::chain!(
            proposed,
            listed(wordnet, FROM_WORDNET, Origin::WordNet),
            listed(moby, FROM_MOBY, Origin::Moby)
        );

        let (mut lemmas, mut origins) = (Vec::new(), HashMap::<String, Vec<Origin>>::new());
        for (lemma, origin) in sources {
            let lemma = Dialect::American.spell(&lemma);
            let known = origins.entry(lemma.clone()).or_default();
            lemmas.extend(known.is_empty().then_some(lemma));
            known.extend((!known.contains(&origin)).then_some(origin));
        }

        let candidates = lemmas.into_par_iter().filter(|lemma| self.screen.allows(lemma)).filter_map(|lemma| {
            let word = self.inflected(&lemma);
            let is_wanted = pattern.is_none_or(|pattern| matches(pattern, &self.question.dialect.spell(&word)));
            let is_own_form = squeezed(&word) == squeezed(&self.word.text);
            let origins = origins[&lemma].clone();
            (is_wanted && !is_own_form).then(|| self.candidate(lemma, word, origins))
        });
        let candidates: Vec<Candidate> = candidates.collect::<Result<_>>()?;
        Ok(candidates.into_iter().unique_by(|candidate| squeezed(&candidate.word)).collect())
    }

    fn candidate(&self, lemma: String, word: String, origins: Vec<Origin>) -> Result<Candidate> {
        let (pieces, id) = (self.slot.bert.vocabulary.pieces(&word)?, lexicon::find(&lemma));
        Ok(Candidate {
            proposal: self.evidence.views[super::evidence::LIGHT].scores[pieces[0] as usize],
            entry: id.map(lexicon::entry).unwrap_or_default(),
            features: Features::default(),
            similarity: 0.0,
            leans_opposite: false,
            lemma,
            word,
            pieces,
            id,
            origins,
        })
    }

    fn lemma_of_token(&self, token: &str) -> Option<String> {
        let as_it_stands = || self.word.form.pos().is_none() || self.screen.is_participle_here(token);
        lemma_as(token, self.word.form).or_else(|| as_it_stands().then(|| token.to_owned()))
    }

    /// The closest ties to the commonest senses first.
    fn wordnet_words(&self) -> Vec<WordId> {
        let distance = |tie| {
            if tie == Tie::Synonym {
                1
            } else if tie == Tie::Narrower {
                6
            } else {
                3
            }
        };
        let words = self.word.neighbours.words().into_iter().map(|(id, tie, sense)| (id, distance(tie) * (sense + 2)));
        let by_worth = words.sorted_by_cached_key(|&(id, distance)| {
            distance * (10 + usize::from(lexicon::rarity(lexicon::spelling(id))))
        });
        by_worth.map(|(id, _)| id).unique().collect()
    }

    /// Moby's lists are long and mix senses, so the model and the words' commonness put them in order.
    fn moby_words(&self) -> Vec<WordId> {
        let neighbours = &self.word.neighbours;
        let worth = neighbours.moby.par_iter().filter_map(|&id| {
            let entry = lexicon::entry(id);
            if !self.screen.has_pos(&entry) {
                return None;
            }
            let token = self.slot.bert.vocabulary.id(entry.spelling);
            let by_model = token.map_or(-7.0 - 0.06 * f32::from(lexicon::rarity(entry.spelling)), |token| {
                self.evidence.blend(token as usize)
            });
            let is_mutual = neighbours.id.is_some_and(|own| entry.moby().binary_search(&own).is_ok());
            Some((id, by_model + f32::from(is_mutual)))
        });
        worth.collect::<Vec<_>>().into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(id, _)| id).collect()
    }

    /// Where a verb has two pasts, the model says which belongs here.
    fn inflected(&self, lemma: &str) -> String {
        let fit = |word: &String| {
            OrderedFloat(
                self.slot.bert.vocabulary.id(word).map_or(f32::MIN, |token| self.evidence.blend(token as usize)),
            )
        };
        let forms = second_past(lemma, self.word.form).into_iter().chain([inflect(lemma, self.word.form)]);
        Dialect::American.spell(&forms.max_by_key(fit).unwrap_or_default())
    }
}

/// The same for "e-mail" and "email".
fn squeezed(word: &str) -> String {
    word.replace([' ', '-'], "")
}
