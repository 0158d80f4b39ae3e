//! Turns the widget's insertions and deletions into the document's edits.

use std::ops::Range;

use eframe::egui::TextBuffer;
use eframe::egui::text::CharIndex;

use crate::document::{Document, Grouping, MAX_BYTES};
use crate::text::Edit;

pub struct Buffer<'a> {
    document: &'a mut Document,
    /// Those of this frame.
    pub edits: Vec<Edit>,
    pub has_overflowed: bool,
}

/// Past the end of the text, it is the text's length.
pub fn byte_offset(text: &str, index: CharIndex) -> usize {
    let mut chars = text.chars();
    index.0.checked_sub(1).map(|last| chars.nth(last));
    text.len() - chars.as_str().len()
}

impl<'a> Buffer<'a> {
    pub fn new(document: &'a mut Document) -> Self {
        Self { document, edits: Vec::new(), has_overflowed: false }
    }

    /// Returns how many characters went in.
    fn edit(&mut self, edit: Edit) -> usize {
        let removed = edit.span();
        let inserted = self.document.edit(edit, Grouping::Typing);
        let text = &self.document.text()[inserted];
        self.edits.push(Edit::new(removed, text));
        text.chars().count()
    }
}

impl TextBuffer for Buffer<'_> {
    fn is_mutable(&self) -> bool {
        true
    }

    fn as_str(&self) -> &str {
        self.document.text()
    }

    fn insert_text(&mut self, text: &str, index: CharIndex) -> usize {
        self.has_overflowed |= self.as_str().len() + text.len() > MAX_BYTES;
        let at = byte_offset(self.as_str(), index);
        // A NUL would make the saved file count as binary.
        if self.has_overflowed { 0 } else { self.edit(Edit::new(at..at, text.replace('\0', ""))) }
    }

    fn delete_char_range(&mut self, chars: Range<CharIndex>) {
        if chars.start < chars.end {
            self.edit(Edit::new(byte_offset(self.as_str(), chars.start)..byte_offset(self.as_str(), chars.end), ""));
        }
    }

    fn type_id(&self) -> std::any::TypeId {
        std::any::TypeId::of::<Buffer<'static>>()
    }
}
