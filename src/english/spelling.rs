use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::lexicon;

/// How much of a document is read to tell its dialect.
const SAMPLE_BYTES: usize = 60_000;
/// A lead of this many words settles it.
const CLEAR_LEAD: i32 = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    #[default]
    American,
    British,
}

impl Dialect {
    /// The dialect that most of a text's telling words have.
    pub fn of(text: &str) -> Self {
        let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        let mut british_lead = 0;
        for word in sample.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3).unique() {
            // A capital may mark a name, as in Pearl Harbor, so such a word only breaks ties.
            let weight = if word.starts_with(char::is_uppercase) { 1 } else { 2 };
            let word = word.to_lowercase();
            british_lead += match lexicon::lookup(&word).and_then(|entry| entry.variant) {
                Some((Self::British, _)) => weight,
                // Oxford spelling has -ize too.
                Some((Self::American, other)) if word.replace("iz", "is") != lexicon::spelling(other) => -weight,
                _ => 0,
            };
            if i32::abs(british_lead) >= 2 * CLEAR_LEAD {
                break;
            }
        }
        if british_lead > 0 { Self::British } else { Self::American }
    }

    /// A lower-case word or phrase as this dialect writes it.
    pub fn spell(self, text: &str) -> String {
        let respell = |part: &str| {
            let word = part.trim_end_matches([' ', '-']);
            match lexicon::lookup(word).and_then(|entry| entry.variant) {
                Some((dialect, other)) if dialect != self => [lexicon::spelling(other), &part[word.len()..]].concat(),
                _ => part.to_owned(),
            }
        };
        text.split_inclusive([' ', '-']).map(respell).collect()
    }
}
