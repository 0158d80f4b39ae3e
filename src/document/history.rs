//! Undo and redo. Each step stores the edits that reverse it, never a copy of the text.

use super::contents::{Contents, Ending};
use crate::text::{Edit, Span};

pub struct Change {
    pub edit: Edit,
    /// For the new text's line breaks.
    pub endings: Vec<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grouping {
    /// A step of its own.
    Alone,
    /// It joins the last step if it goes on typing or deleting the same word.
    Typing,
}

pub struct History {
    undo: Vec<Vec<Change>>,
    redo: Vec<Vec<Change>>,
    /// How many steps there were to undo when the text was saved, if it can get back there.
    saved_at: Option<usize>,
    is_typing: bool,
}

impl Default for History {
    fn default() -> Self {
        Self { undo: Vec::new(), redo: Vec::new(), saved_at: Some(0), is_typing: false }
    }
}

impl History {
    pub fn record(&mut self, contents: &mut Contents, change: Change, grouping: Grouping) {
        self.saved_at.take_if(|saved_at| *saved_at > self.undo.len());
        self.redo.clear();
        let is_typing = grouping == Grouping::Typing;
        let run = self.undo.last_mut().filter(|step| {
            self.is_typing
                && is_typing
                && step.last().is_some_and(|last| continues(&last.edit, &change.edit, &contents.text))
        });
        let inverse = contents.apply(change);
        match run {
            Some(step) => step.push(inverse),
            None => self.undo.push(vec![inverse]),
        }
        self.is_typing = is_typing;
    }

    pub fn undo(&mut self, contents: &mut Contents) -> Option<Span> {
        self.is_typing = false;
        reverse(&mut self.undo, &mut self.redo, contents)
    }

    pub fn redo(&mut self, contents: &mut Contents) -> Option<Span> {
        reverse(&mut self.redo, &mut self.undo, contents)
    }

    pub fn mark_saved(&mut self) {
        (self.saved_at, self.is_typing) = (Some(self.undo.len()), false);
    }

    pub fn mark_unsaved(&mut self) {
        self.saved_at = None;
    }

    pub fn is_modified(&self) -> bool {
        self.saved_at != Some(self.undo.len())
    }
}

fn reverse(from: &mut Vec<Vec<Change>>, to: &mut Vec<Vec<Change>>, contents: &mut Contents) -> Option<Span> {
    let step: Vec<Change> = from.pop()?.into_iter().rev().map(|change| contents.apply(change)).collect();
    let restored = step.last().map(|inverse| inverse.edit.span());
    to.push(step);
    restored
}

/// Whether `next` belongs with the edit that `undo` reverses. A word takes the spaces that follow it.
fn continues(undo: &Edit, next: &Edit, text: &str) -> bool {
    let is_one = |text: &str| text.chars().count() == 1;
    let starts_word =
        |before: &str, after: &str| before.ends_with(char::is_whitespace) && !after.starts_with(char::is_whitespace);
    let (typed, deleted, deleting) = (&text[undo.span()], undo.text.as_str(), &text[next.span()]);
    if deleting.is_empty() {
        // Typing or pasting over a selection is a deletion and then an insertion.
        let replaces = typed.is_empty();
        next.start == undo.end && (replaces || is_one(typed) && is_one(&next.text) && !starts_word(typed, &next.text))
    } else {
        let goes_back = next.end == undo.start && !starts_word(deleting, deleted);
        let goes_on = next.start == undo.start && !starts_word(deleted, deleting);
        typed.is_empty() && is_one(deleted) && is_one(deleting) && (goes_back || goes_on)
    }
}
