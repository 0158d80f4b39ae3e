use serde::{Deserialize, Serialize};

use super::Span;

/// A replacement as data: the bytes `start..end` become `text`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { start: span.start, end: span.end, text: text.into() }
    }

    /// The bytes that the edit removes.
    pub fn span(&self) -> Span {
        self.start..self.end
    }

    /// Where the new text lies once the edit is made.
    pub fn inserted(&self) -> Span {
        self.start..self.start + self.text.len()
    }

    /// Where a span lies once the edit is made, unless the edit touches it.
    pub fn moved(&self, span: &Span) -> Option<Span> {
        let shift = |offset| offset - self.span().len() + self.text.len();
        if span.start > self.end {
            Some(shift(span.start)..shift(span.end))
        } else {
            (span.end < self.start).then(|| span.clone())
        }
    }

    /// Makes the edit, and returns the one that undoes it.
    pub fn apply(&self, text: &mut String) -> Edit {
        let inverse = Edit::new(self.inserted(), &text[self.span()]);
        text.replace_range(self.span(), &self.text);
        inverse
    }
}
