use std::path::Path;

use serde::Deserialize;

use super::markdown::{self, HIDDEN, Veiled};
use super::{Span, overlap, widen, words};

/// How far around a word we look for its sentence and for notation that holds it. It makes a click
/// cost the same in a text of any length.
pub(super) const REACH: usize = 3_000;
/// BERT's tokenizer gives up on longer words.
const MAX_WORD_CHARS: usize = 100;

/// In Markdown, marks are hidden from the model, and code and link targets are not words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Plain,
    Markdown,
}

impl Format {
    pub(crate) const MARKDOWN_EXTENSIONS: [&str; 7] = ["md", "markdown", "mdown", "mkd", "mdx", "qmd", "rmd"];

    pub(crate) fn of_path(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        let is_markdown = Self::MARKDOWN_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        if is_markdown { Self::Markdown } else { Self::Plain }
    }
}

/// A text as its reader sees it, at the offsets of its source.
pub struct Prose {
    pub(super) source: String,
    veiled: Option<Veiled>,
}

impl Prose {
    pub fn new(source: impl Into<String>, format: Format) -> Self {
        let source = source.into();
        Self { veiled: (format == Format::Markdown).then(|| markdown::veil(&source)), source }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The source, with control characters in place of Markdown's marks, code blocks and front matter.
    pub fn visible(&self) -> &str {
        self.veiled.as_ref().map_or(&self.source, |veiled| &veiled.text)
    }

    /// The words that touch `span` and could be replaced: no numbers, code or other notation.
    pub fn words(&self, span: &Span) -> Vec<Span> {
        let text = self.visible();
        let window = widen(text, span, REACH);
        let placed = |found: Span| found.start + window.start..found.end + window.start;
        let notation: Vec<Span> = words::notation_spans(&text[window.clone()]).into_iter().map(placed).collect();
        words::word_spans(&text[window.clone()])
            .map(placed)
            .skip_while(|word| word.end < span.start)
            .take_while(|word| word.start <= span.end)
            .filter(|word| self.is_plain_word(word) && !notation.iter().any(|other| overlap(other, word)))
            .collect()
    }

    fn is_plain_word(&self, word: &Span) -> bool {
        let text = self.visible();
        let spelling = &text[word.clone()];
        // Replacing part of un**believ**able would leave a wreck.
        let is_part = text[..word.start].trim_end_matches(HIDDEN).ends_with(char::is_alphabetic)
            || text[word.end..].trim_start_matches(HIDDEN).starts_with(char::is_alphabetic);
        let literals = self.veiled.as_ref().map_or(&[][..], |veiled| &veiled.literals);
        let next_literal = literals.get(literals.partition_point(|literal| literal.end <= word.start));
        !is_part
            && !spelling.contains(char::is_numeric)
            && spelling.chars().count() <= MAX_WORD_CHARS
            && self.source.get(word.clone()) == Some(spelling)
            && !next_literal.is_some_and(|literal| overlap(literal, word))
    }
}
