//! The context that the model reads for a word.

use super::markdown::{BLOCK_START, HIDDEN};
use super::prose::REACH;
use super::{Span, count_words, widen};

/// A shorter sentence says too little, so its neighbours come with it.
const MIN_WORDS: usize = 5;

/// A word's sentence without marks, with single spaces.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Passage {
    pub before: String,
    pub word: String,
    pub after: String,
}

impl Passage {
    /// In lower case. It is empty where punctuation comes first.
    pub fn previous_word(&self) -> String {
        self.before.trim_end().rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase()
    }

    /// In lower case. It is empty where punctuation comes first.
    pub fn next_word(&self) -> String {
        self.next_words().next().unwrap_or_default()
    }

    pub fn next_words(&self) -> impl Iterator<Item = String> {
        self.after.trim_start().split(|c: char| !c.is_alphabetic()).map(str::to_lowercase)
    }

    pub(super) fn around(visible: &str, word: &Span) -> Self {
        let window = widen(visible, word, REACH);
        let mut text = String::new();
        append_readable(&mut text, &visible[window.start..word.start]);
        let start = text.len();
        append_readable(&mut text, &visible[word.clone()]);
        let end = text.len();
        append_readable(&mut text, &visible[word.end..window.end]);

        let sentences = sentencex::get_sentence_boundaries("en", &text);
        let starts = sentences.iter().filter(|found| !found.text.trim().is_empty()).map(|found| found.start_byte);
        let cuts: Vec<usize> = [0].into_iter().chain(starts.skip(1)).chain([text.len()]).collect();
        let mut first = cuts.partition_point(|&cut| cut <= start) - 1;
        let mut last = cuts.partition_point(|&cut| cut < end);
        if count_words(&text[cuts[first]..cuts[last]]) < MIN_WORDS {
            (first, last) = (first.saturating_sub(1), (last + 1).min(cuts.len() - 1));
        }
        let one_line = |part: &str| part.replace("\n\n", " ");
        Self {
            before: one_line(text[cuts[first]..start].trim_start()),
            word: one_line(&text[start..end]),
            after: one_line(text[end..cuts[last]].trim_end()),
        }
    }
}

/// Whether a stretch of text runs from one paragraph into another.
pub(super) fn crosses_blocks(visible: &str) -> bool {
    let mut readable = String::new();
    append_readable(&mut readable, visible);
    readable.contains('\n')
}

/// Drops what is unseen, and turns each gap into a space or, between paragraphs, a blank line.
fn append_readable(text: &mut String, visible: &str) {
    let mut line_breaks = 0;
    let mut chars = visible.chars().filter(|c| !matches!(*c, HIDDEN | '\u{AD}' | '\u{FEFF}' | '\u{200B}')).peekable();
    let is_gap = |c: &char| c.is_whitespace() || *c == BLOCK_START;
    while let Some(c) = chars.next() {
        line_breaks += match c {
            '\r' if chars.peek() == Some(&'\n') => 0,
            '\n' | '\r' => 1,
            BLOCK_START | '\u{2029}' | '\u{C}' => 2,
            _ => 0,
        };
        if !is_gap(&c) {
            text.push(c);
        } else if !chars.peek().is_some_and(is_gap) {
            text.push_str(if std::mem::take(&mut line_breaks) > 1 { "\n\n" } else { " " });
        }
    }
}
