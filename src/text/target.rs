//! What a caret or selection points at, and the parts of the text that must agree with it.

use super::markdown::HIDDEN;
use super::passage::crosses_blocks;
use super::{Casing, Passage, Prose, Span, is_apostrophe, overlap, widen};

/// A longer selection is an act of editing, not a phrase.
const MAX_WORDS: usize = 6;
const MAX_BYTES: usize = 400;
const NOT_POSSESSORS: [&str; 13] =
    ["it", "he", "she", "that", "there", "here", "what", "who", "where", "how", "let", "when", "why"];

/// A word or phrase to replace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// Its bytes in the source, with any possessive ending.
    pub span: Span,
    /// Its sentence. The word there has no possessive ending.
    pub passage: Passage,
    pub casing: Casing,
    pub possessive: Option<Possessive>,
    pub article: Option<Article>,
    /// The same words with the "more" or "most" that stands before them.
    pub graded: Option<Box<Target>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Possessive {
    pub apostrophe: char,
    /// False for the bare apostrophe of "kids'".
    pub has_s: bool,
}

/// An "a" or "an" just before a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Article {
    pub start: usize,
    pub word: String,
    /// The source between it and the target: spaces, quotes and marks.
    pub gap: String,
}

impl Prose {
    /// The word at a caret, or the whole words that a selection touches.
    pub fn target(&self, selection: &Span) -> Option<Target> {
        let mut target = self.plain_target(selection)?;
        if matches!(target.passage.previous_word().as_str(), "more" | "most") {
            let degree_end = self.source[..target.span.start].trim_end().len();
            let phrase = self.plain_target(&(self.source.floor_char_boundary(degree_end - 1)..target.span.end));
            target.graded = phrase.filter(|phrase| phrase.span.start < target.span.start).map(Box::new);
        }
        Some(target)
    }

    fn plain_target(&self, selection: &Span) -> Option<Target> {
        let span = self.selected_words(selection)?;
        let text = self.visible();
        let (stem, end, possessive) = split_possessive(text, span);
        let passage = Passage::around(text, &stem);
        Some(Target {
            span: stem.start..end,
            casing: Casing::of(&passage.word),
            article: self.article_before(stem.start, &passage),
            graded: None,
            possessive,
            passage,
        })
    }

    fn selected_words(&self, selection: &Span) -> Option<Span> {
        if selection.len() > MAX_BYTES {
            return None;
        }
        let mut words = self.words(selection);
        words.retain(|word| selection.is_empty() || overlap(word, selection));
        let span = words.first()?.start..words.last()?.end;
        // Anything else between the words is a mark or notation that a replacement would destroy.
        let is_phrase = words.windows(2).all(|pair| {
            let gap = &self.source[pair[0].end..pair[1].start];
            gap.chars().all(|c| c.is_whitespace() || is_apostrophe(c) || matches!(c, ',' | '>'))
        });
        (is_phrase && words.len() <= MAX_WORDS && !crosses_blocks(&self.visible()[span.clone()])).then_some(span)
    }

    fn article_before(&self, start: usize, passage: &Passage) -> Option<Article> {
        let text = self.visible();
        let is_opener = |c: char| c == HIDDEN || "\"'“‘«„([*_".contains(c);
        let before = text[..start].trim_end_matches(|c: char| c.is_whitespace() || is_opener(c));
        let earlier = before.trim_end_matches(char::is_alphanumeric);
        let (word, gap) = (&before[earlier.len()..], &text[before.len()..start]);
        let stands_alone = earlier
            .chars()
            .next_back()
            .is_none_or(|c| c.is_whitespace() || is_opener(c) || !(c.is_ascii() || c == '’') || c.is_control());
        let is_article = match word {
            "a" | "an" | "An" | "AN" => true,
            "A" => capital_a_is_article(passage),
            _ => false,
        };
        (is_article && stands_alone && gap.contains(char::is_whitespace) && !crosses_blocks(gap)).then(|| Article {
            start: earlier.len(),
            word: word.to_owned(),
            gap: self.source[before.len()..start].to_owned(),
        })
    }
}

/// "A" after another word is a letter (Plan A), unless the words around it have capitals too.
fn capital_a_is_article(passage: &Passage) -> bool {
    let before = passage.before.trim_end_matches(|c: char| !c.is_alphanumeric());
    let earlier = before.strip_suffix('A').unwrap_or(before).trim_end();
    !earlier.ends_with(|c: char| c.is_alphanumeric() || c == ',') || Casing::of(&passage.word) != Casing::Lower
}

/// The word without its possessive ending, where that ending stops, and what it is.
fn split_possessive(text: &str, span: Span) -> (Span, usize, Option<Possessive>) {
    let word = &text[span.clone()];
    if let Some(rest) = word.strip_suffix(['s', 'S']) {
        if let Some(apostrophe) = rest.chars().next_back().filter(|&c| is_apostrophe(c)) {
            let stem = &rest[..rest.len() - apostrophe.len_utf8()];
            if !NOT_POSSESSORS.contains(&stem.to_lowercase().as_str()) {
                let possessive = Possessive { apostrophe, has_s: true };
                return (span.start..span.start + stem.len(), span.end, Some(possessive));
            }
        } else if let Some(apostrophe) = text[span.end..].chars().next().filter(|&c| is_apostrophe(c))
            && !closes_quotation(text, &span)
        {
            let end = span.end + apostrophe.len_utf8();
            return (span, end, Some(Possessive { apostrophe, has_s: false }));
        }
    }
    (span.clone(), span.end, None)
}

/// Whether the apostrophe after `word` is the only mark that could close an open single quotation.
fn closes_quotation(text: &str, word: &Span) -> bool {
    let window = widen(text, word, 600);
    // Each quotation mark, as true where it opens and false where it closes.
    let marks = |span: Span| -> Vec<bool> {
        let found = text[span.clone()].match_indices(['\'', '‘', '’']).filter_map(|(at, mark)| {
            let (before, after) = (&text[..span.start + at], &text[span.start + at + mark.len()..]);
            let follows_word = before.ends_with(|c: char| c.is_alphanumeric() || ".,!?…".contains(c));
            match (follows_word, after.starts_with(char::is_alphanumeric)) {
                (false, true) if mark != "’" => Some(true),
                (true, false) if before.ends_with('s') && span.start < word.start => None,
                (true, false) => Some(false),
                _ => None,
            }
        });
        found.collect()
    };
    let is_open = marks(window.start..word.start).last() == Some(&true);
    is_open && marks(word.end..window.end).get(1) != Some(&false)
}
