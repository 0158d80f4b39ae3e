//! Words that many lists are compared with. Its answers are floats, ready to be features.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use crate::english::lexicon::WordId;

pub struct WordSet {
    members: FixedBitSet,
    count: usize,
}

impl WordSet {
    pub fn of(words: impl IntoIterator<Item = WordId>) -> Self {
        let words = words.into_iter().map(|word| word as usize).collect_vec();
        let mut members = FixedBitSet::with_capacity(words.iter().max().map_or(0, |last| last + 1));
        members.extend(words);
        Self { count: members.count_ones(..), members }
    }

    pub fn has(&self, word: Option<WordId>) -> f32 {
        self.shared(word.as_slice())
    }

    pub fn shared(&self, others: &[WordId]) -> f32 {
        others.iter().filter(|&&word| self.members.contains(word as usize)).count() as f32
    }

    pub fn overlap(&self, others: &[WordId]) -> f32 {
        self.shared(others) / ((self.count * others.len()) as f32).sqrt().max(1.0)
    }
}
