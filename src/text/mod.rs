//! Spans, words, sentences, Markdown and edits. Pure: no model, no English, no files.
//!
//! Every offset counts UTF-8 bytes.

mod casing;
mod edit;
mod markdown;
mod passage;
mod prose;
mod target;
#[cfg(test)]
pub mod tests;
mod words;

pub use casing::Casing;
pub use edit::Edit;
pub use passage::Passage;
pub use prose::{Format, Prose};
pub use target::{Possessive, Target};
pub use words::{count_words, is_apostrophe};

use anyhow::{Context, Result, ensure};

/// A range of bytes in a text.
pub type Span = std::ops::Range<usize>;

/// Checks a span that came from outside.
pub fn check_span(text: &str, span: &Span) -> Result<()> {
    let (start, end, length) = (span.start, span.end, text.len());
    ensure!(start <= end, "start {start} is after end {end}");
    ensure!(end <= length, "offset {end} is out of range: the text has {length} bytes");
    for offset in [start, end] {
        ensure!(text.is_char_boundary(offset), "offset {offset} is inside a character");
    }
    Ok(())
}

/// The offset of a line and column. Both count from 1, and columns count characters.
pub fn offset_at(text: &str, line: usize, column: usize) -> Result<usize> {
    ensure!(line > 0 && column > 0, "lines and columns count from 1");
    let mut lines = text.split('\n');
    let start: usize = lines.by_ref().take(line - 1).map(|line| line.len() + 1).sum();
    let found = lines.next().with_context(|| format!("the text has no line {line}"))?;
    let mut columns = found.char_indices().map(|(at, _)| at).chain([found.len()]);
    let at = columns.nth(column - 1);
    Ok(start + at.with_context(|| format!("line {line} has no column {column}"))?)
}

/// `span` with up to `reach` bytes more on each side.
pub fn widen(text: &str, span: &Span, reach: usize) -> Span {
    text.floor_char_boundary(span.start.saturating_sub(reach))..text.ceil_char_boundary(span.end + reach)
}

pub fn overlap(a: &Span, b: &Span) -> bool {
    a.start < b.end && b.start < a.end
}
