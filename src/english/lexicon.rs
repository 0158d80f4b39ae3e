//! Word relations from WordNet, Moby and SCOWL, built into the binary by `motjuste-lab lexicon`.
//!
//! The asset is two tables of postcard records. A record is decoded when it is asked for, so nothing is
//! parsed at start.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Dialect, Pos};

/// A word's place in alphabetical order.
pub type WordId = u32;
pub type SynsetId = u32;

/// The rarity of a word that SCOWL doesn't list.
pub const UNLISTED: u8 = 99;

#[derive(Serialize, Deserialize)]
pub struct Tables<'a> {
    #[serde(borrow)]
    pub entries: Table<'a>,
    pub synsets: Table<'a>,
}

#[derive(Serialize, Deserialize)]
pub struct Table<'a> {
    /// Where each record starts, as little-endian `u32`.
    pub offsets: &'a [u8],
    pub records: &'a [u8],
}

/// A word, an inflected form or a phrase, in lower case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry<'a> {
    pub spelling: &'a str,
    /// The smallest SCOWL list that has it: 10 is everyday English, and 70 a large dictionary.
    pub rarity: u8,
    /// The only dialect that spells it so, and the other dialect's word.
    pub variant: Option<(Dialect, WordId)>,
    pub taboo: Taboo,
    /// Commonest first, within each part of speech.
    pub senses: Vec<Sense>,
    /// The words that this is an irregular form of.
    pub bases: Vec<(Pos, WordId)>,
    /// A noun's commonest irregular plural.
    pub plural: Option<WordId>,
    pub antonyms: Vec<(Pos, WordId)>,
    /// Opposites that WordNet lacks. They are too near the word's own synonyms to measure other words against.
    pub contrasts: Vec<WordId>,
    /// Moby's synonyms, as the postcard list of the gaps between their ids.
    pub moby_gaps: &'a [u8],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Taboo {
    #[default]
    None,
    /// It has a taboo sense, and no common innocent one.
    Ambiguous,
    /// Sexual or obscene.
    Explicit,
    Slur,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sense {
    pub pos: Pos,
    pub synset: SynsetId,
    /// How often WordNet's tagged corpus uses the word in this sense.
    pub count: u16,
    /// Whether a verb can have an object in this sense, and whether it can go without.
    pub frames: [bool; 2],
}

/// Words that share a meaning.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Synset {
    /// WordNet's broad class, such as people or motion.
    pub topic: u8,
    pub is_taboo: bool,
    pub words: Vec<WordId>,
    pub links: Vec<(Link, SynsetId)>,
    /// The content words of its definition.
    pub gloss: Vec<WordId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Link {
    Similar,
    SeeAlso,
    Broader,
    Narrower,
    Opposite,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| decode(include_bytes!("../../assets/lexicon.bin")));

fn decode<T: Deserialize<'static>>(bytes: &'static [u8]) -> T {
    postcard::from_bytes(bytes).expect("the lexicon asset matches its types")
}

impl Table<'static> {
    fn offsets(&self) -> &'static [[u8; 4]] {
        self.offsets.as_chunks().0
    }

    fn record<T: Deserialize<'static>>(&self, offset: [u8; 4]) -> T {
        decode(&self.records[u32::from_le_bytes(offset) as usize..])
    }

    /// A record, or as many of its first fields as `T` has.
    fn get<T: Deserialize<'static>>(&self, index: u32) -> T {
        self.record(self.offsets()[index as usize])
    }
}

pub fn find(word: &str) -> Option<WordId> {
    let table = &TABLES.entries;
    let index = table.offsets().binary_search_by(|&offset| table.record::<&[u8]>(offset).cmp(word.as_bytes())).ok()?;
    Some(index as WordId)
}

pub fn entry(id: WordId) -> Entry<'static> {
    TABLES.entries.get(id)
}

pub fn lookup(word: &str) -> Option<Entry<'static>> {
    find(word).map(entry)
}

pub fn spelling(id: WordId) -> &'static str {
    TABLES.entries.get(id)
}

pub fn synset(id: SynsetId) -> Synset {
    TABLES.synsets.get(id)
}

/// The rarity of a word, or of a phrase's rarest word.
pub fn rarity(text: &str) -> u8 {
    let of_word = |word| find(word).map_or(UNLISTED, |id| TABLES.entries.get::<(&str, u8)>(id).1);
    text.split([' ', '-']).map(of_word).max().unwrap_or(UNLISTED)
}

impl Entry<'static> {
    /// In order of id.
    pub fn moby(&self) -> Vec<WordId> {
        let mut ids: Vec<WordId> = if self.moby_gaps.is_empty() { Vec::new() } else { decode(self.moby_gaps) };
        (1..ids.len()).for_each(|index| ids[index] += ids[index - 1]);
        ids
    }
}

impl Entry<'_> {
    /// Its senses as one part of speech, or all of them.
    pub fn senses_as(&self, pos: Option<Pos>) -> impl Iterator<Item = &Sense> {
        self.senses.iter().filter(move |sense| pos.is_none_or(|pos| sense.pos == pos))
    }

    /// The share of a verb's uses that allow an object or, if not `has_object`, the lack of one.
    pub fn frame_share(&self, has_object: bool) -> Option<f32> {
        let fitting = self.senses_as(Some(Pos::Verb)).filter(|sense| sense.frames[usize::from(!has_object)]);
        let total = self.usage(Some(Pos::Verb));
        (total > 0).then(|| fitting.map(|sense| 1.0 + f32::from(sense.count)).sum::<f32>() / total as f32)
    }

    /// Its senses' topics, each with that sense's share of its uses.
    pub fn topics(&self, pos: Option<Pos>) -> impl Iterator<Item = (u8, f32)> {
        let total = self.usage(pos) as f32;
        self.senses_as(pos).map(move |sense| (TABLES.synsets.get(sense.synset), (1.0 + f32::from(sense.count)) / total))
    }

    /// How much it is used as a part of speech. Zero means never.
    pub fn usage(&self, pos: Option<Pos>) -> u32 {
        self.senses_as(pos).map(|sense| 1 + u32::from(sense.count)).sum()
    }
}
