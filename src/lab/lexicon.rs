//! Builds `assets/lexicon.bin`. The same sources give the same bytes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use strum::VariantArray;

use super::opposites;
use super::scowl::Scowl;
use super::taboo::Taboos;
use super::wordnet::{Key, WordNet};
use crate::english::lexicon::{Entry, Link, Sense, Synset, SynsetId, Table, Tables, Taboo, UNLISTED, WordId};
use crate::english::{Pos, is_function_word, is_preposition};

/// WordNet's sentence patterns in which the verb has a direct object.
const FRAMES_WITH_OBJECT: [u8; 17] = [5, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31];

struct Builder<'a> {
    plurals: HashMap<&'a str, WordId>,
    wordnet: &'a WordNet,
    scowl: &'a Scowl,
    taboos: Taboos,
    words: BTreeMap<String, WordId>,
    synsets: BTreeMap<Key, SynsetId>,
}

pub fn build(wordnet: &WordNet, scowl: &Scowl) -> Result<Vec<u8>> {
    let words: BTreeMap<String, WordId> = vocabulary(wordnet, scowl).into_iter().zip(0..).collect();
    let has_word =
        |key: &&Key| wordnet.synsets[key].words.iter().any(|word| words.contains_key(&word.replace('_', " ")));
    let synsets = wordnet.synsets.keys().filter(has_word).copied().sorted().zip(0..).collect();
    let irregular = wordnet
        .exceptions
        .iter()
        .filter(|((pos, _), _)| *pos == Pos::Noun)
        .filter_map(|((_, plural), lemmas)| Some((scowl.rarity.get(plural)?, *words.get(plural)?, lemmas)));
    // The commonest comes last, and so stays.
    let plurals = irregular
        .sorted()
        .rev()
        .flat_map(|(_, plural, lemmas)| lemmas.iter().map(move |lemma| (lemma.as_str(), plural)))
        .collect();
    let builder = Builder { plurals, wordnet, scowl, taboos: Taboos::find(wordnet)?, words, synsets };

    let moby: Vec<Vec<u8>> = builder.words.keys().map(|word| builder.moby_gaps(word)).try_collect()?;
    let entries = pack(builder.words.keys().zip(&moby).map(|(word, moby)| builder.entry(word, moby)))?;
    let synsets = pack(builder.synsets.keys().map(|&key| builder.synset(key)))?;
    let (entries, synsets) =
        (Table { offsets: &entries.0, records: &entries.1 }, Table { offsets: &synsets.0, records: &synsets.1 });
    Ok(postcard::to_stdvec(&Tables { entries, synsets })?)
}

fn pack(records: impl Iterator<Item = impl Serialize>) -> Result<(Vec<u8>, Vec<u8>)> {
    let (mut offsets, mut bytes) = (Vec::new(), Vec::new());
    for record in records {
        offsets.extend(u32::try_from(bytes.len())?.to_le_bytes());
        bytes = postcard::to_extend(&record, bytes)?;
    }
    Ok((offsets, bytes))
}

fn moby(word: &str) -> Vec<&'static str> {
    harper_thesaurus::thesaurus().get_synonyms(word).unwrap_or_default()
}

/// Common words in all their forms, WordNet's words and phrases less names and jargon, and Moby's phrases
/// that end in a preposition.
fn vocabulary(wordnet: &WordNet, scowl: &Scowl) -> BTreeSet<String> {
    let is_within = |text: &str, rarity| {
        text.split([' ', '-']).all(|part| scowl.rarity.get(part).is_some_and(|&known| known <= rarity))
    };
    let mut words: BTreeSet<String> =
        scowl.rarity.keys().filter(|word| is_within(word, 60) || scowl.variants.contains_key(*word)).cloned().collect();
    words.extend(scowl.variants.values().map(|variant| variant.1.clone()));
    let in_moby: BTreeSet<&str> = words.iter().flat_map(|word| moby(word)).collect();
    for (&(pos, _), synset) in &wordnet.synsets {
        let is_wanted = |text: &String| {
            let is_plain_phrase = is_within(text, if pos == Pos::Noun { 10 } else { 50 });
            let is_lower_case = text.bytes().all(|byte| byte.is_ascii_lowercase() || b" -".contains(&byte));
            is_lower_case
                && (in_moby.contains(text.as_str())
                    || is_plain_phrase
                    || !text.contains(' ') && (pos != Pos::Noun || is_within(text, 70)))
        };
        words.extend(synset.words.iter().map(|word| word.replace('_', " ")).filter(is_wanted));
    }
    let is_phrasal = |text: &&&str| {
        text.split(' ').count() <= 3 && is_within(text, 35) && text.rsplit(' ').next().is_some_and(is_preposition)
    };
    words.extend(in_moby.iter().filter(is_phrasal).map(|&text| text.to_owned()));
    words
}

impl Builder<'_> {
    fn id(&self, word: &str) -> Option<WordId> {
        self.words.get(&word.replace('_', " ")).copied()
    }

    fn moby_gaps(&self, word: &str) -> Result<Vec<u8>> {
        let ids =
            moby(word).into_iter().filter(|&other| other != word).filter_map(|other| self.id(other)).sorted().dedup();
        let gaps = [0].into_iter().chain(ids).tuple_windows().map(|(previous, id)| id - previous).collect_vec();
        Ok(if gaps.is_empty() { Vec::new() } else { postcard::to_stdvec(&gaps)? })
    }

    /// A word's senses in which it has no capital: the synset, its place there, and its count.
    fn senses(&self, word: &str) -> Vec<(Key, usize, u16)> {
        let name = word.replace(' ', "_");
        let listed = Pos::VARIANTS
            .iter()
            .filter_map(|&pos| self.wordnet.index.get(&(pos, name.clone())))
            .flat_map(|keys| keys.iter().zip(1..));
        let senses = listed.filter_map(|(&key, number)| {
            let place = self.wordnet.synsets[&key].words.iter().position(|other| *other == name)?;
            Some((key, place, self.wordnet.counts.get(&(key.0, name.clone(), number)).copied().unwrap_or(0)))
        });
        senses.collect()
    }

    /// An inflected form is as taboo as its lemma.
    fn taboo(&self, word: &str) -> Taboo {
        let of_word = |word: &str| {
            let senses = self
                .senses(word)
                .into_iter()
                .map(|(key, place, count)| (self.taboos.of_sense(key, Some(place)), count));
            Taboos::of_word(word, &senses.collect_vec())
        };
        let lemmas = [Pos::Noun, Pos::Verb, Pos::Adjective].into_iter().flat_map(|pos| self.wordnet.lemmas(word, pos));
        let inherited = lemmas
            .chain(word.strip_suffix('s').map(str::to_owned))
            .filter(|_| self.senses(word).is_empty())
            .map(|lemma| of_word(&lemma));
        inherited.fold(of_word(word), Taboo::max)
    }

    fn entry<'a>(&self, word: &'a str, moby_gaps: &'a [u8]) -> Entry<'a> {
        let senses = self.senses(word);
        let bases = Pos::VARIANTS.iter().flat_map(|&pos| {
            let lemmas = self.wordnet.exceptions.get(&(pos, word.replace(' ', "_"))).into_iter().flatten();
            lemmas.filter_map(move |lemma| Some((pos, self.id(lemma)?)))
        });
        let antonyms = senses.iter().flat_map(|&(key, place, _)| {
            let pointers = self.wordnet.synsets[&key].pointers.iter().filter(|pointer| pointer.symbol == "!");
            pointers.filter_map(move |pointer| {
                let (_, theirs) = pointer.words.filter(|words| words.0 == place)?;
                Some((key.0, self.id(&self.wordnet.synsets[&pointer.to].words[theirs])?))
            })
        });

        Entry {
            spelling: word,
            rarity: self.scowl.rarity.get(word).copied().unwrap_or(UNLISTED),
            variant: self.scowl.variants.get(word).and_then(|(dialect, other)| Some((*dialect, self.id(other)?))),
            taboo: self.taboo(word),
            bases: bases.collect(),
            plural: self.plurals.get(word).copied(),
            antonyms: antonyms.unique().collect(),
            contrasts: opposites::of(word).filter_map(|other| self.id(other)).unique().collect(),
            senses: senses.iter().map(|&(key, _, count)| self.sense(key, count)).collect(),
            moby_gaps,
        }
    }

    fn sense(&self, key: Key, count: u16) -> Sense {
        let frames = &self.wordnet.synsets[&key].frames;
        let frames =
            [true, false].map(|has_object| frames.iter().any(|frame| FRAMES_WITH_OBJECT.contains(frame) == has_object));
        Sense { pos: key.0, synset: self.synsets[&key], count, frames }
    }

    fn synset(&self, key: Key) -> Synset {
        let kinds = HashMap::from([
            ("&", Link::Similar),
            ("$", Link::Similar),
            ("^", Link::SeeAlso),
            ("@", Link::Broader),
            ("~", Link::Narrower),
            ("!", Link::Opposite),
        ]);
        let record = &self.wordnet.synsets[&key];
        let links = record
            .pointers
            .iter()
            .filter_map(|pointer| Some((*kinds.get(pointer.symbol.as_str())?, *self.synsets.get(&pointer.to)?)));
        let gloss = record
            .gloss
            .split(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| word.len() > 2 && !is_function_word(word));
        Synset {
            is_taboo: self.taboos.of_sense(key, None) != Taboo::None,
            topic: record.topic,
            words: record.words.iter().filter_map(|word| self.id(word)).collect(),
            links: links.dedup().collect(),
            gloss: gloss.filter_map(|word| self.id(word)).unique().take(8).collect(),
        }
    }
}
