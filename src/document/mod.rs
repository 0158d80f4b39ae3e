//! A text being edited: its bytes on disk, its undo history and its recovery copy.

mod contents;
mod file;
mod history;
mod recovery;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};
use contents::Contents;
use file::{Checksum, checksum};
pub use file::{MAX_BYTES, SaveError, write, write_private};
pub use history::Grouping;
use history::{Change, History};
pub use recovery::{Orphan, Recovery};

use crate::text::{Edit, Format, Span};

#[derive(Default)]
pub struct Document {
    contents: Contents,
    history: History,
    path: Option<PathBuf>,
    /// Of the file, when we last read or wrote it.
    on_disk: Option<Checksum>,
    revision: Revision,
}

/// Names one state of one document's text. No two are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(u64);

impl Default for Revision {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Debug, PartialEq)]
pub enum DiskState {
    Same,
    Changed,
    Missing,
}

impl Document {
    pub fn untitled(text: &str) -> Self {
        Self { contents: Contents::new(text), ..Self::default() }
    }

    /// An empty document that is to be saved at `path`.
    pub fn to_create(path: &Path) -> Result<Self> {
        Ok(Self { path: Some(std::path::absolute(path)?), ..Self::default() })
    }

    pub fn open(path: &Path) -> Result<Self> {
        let (contents, on_disk) = file::read(path).with_context(|| format!("can't open {}", path.display()))?;
        Ok(Self { contents, on_disk: Some(on_disk), ..Self::to_create(path)? })
    }

    /// With `\n` for every line ending, and no byte-order mark.
    pub fn text(&self) -> &str {
        &self.contents.text
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn name(&self) -> String {
        file::display_name(self.path())
    }

    pub fn format(&self) -> Format {
        self.path().map(Format::of_path).unwrap_or_default()
    }

    pub fn encoding(&self) -> &'static str {
        self.contents.encoding.name()
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn is_modified(&self) -> bool {
        self.history.is_modified()
    }

    /// Returns where the new text lies, once its line endings are `\n`.
    pub fn edit(&mut self, edit: Edit, grouping: Grouping) -> Span {
        let edit = Edit { text: Contents::new(&edit.text).text, ..edit };
        let inserted = edit.inserted();
        if self.text()[edit.span()] != edit.text {
            let endings = self.contents.endings_for(&edit);
            self.history.record(&mut self.contents, Change { edit, endings }, grouping);
            self.revision = Revision::default();
        }
        inserted
    }

    /// Returns where the restored text lies.
    pub fn undo(&mut self) -> Option<Span> {
        self.history.undo(&mut self.contents).inspect(|_| self.revision = Revision::default())
    }

    pub fn redo(&mut self) -> Option<Span> {
        self.history.redo(&mut self.contents).inspect(|_| self.revision = Revision::default())
    }

    pub fn use_utf8(&mut self) {
        self.contents.encoding = encoding_rs::UTF_8;
    }

    pub fn disk_state(&self) -> DiskState {
        match self.path().map(file::read_bytes) {
            Some(Ok(bytes)) if Some(checksum(&bytes)) == self.on_disk => DiskState::Same,
            Some(_) if self.path().is_some_and(Path::exists) => DiskState::Changed,
            _ if self.on_disk.is_some() => DiskState::Missing,
            _ => DiskState::Same,
        }
    }

    /// Takes the file's text, as a step that can be undone.
    pub fn reload(&mut self) -> Result<()> {
        let Self { contents, on_disk, .. } = Self::open(self.path().context("the document has no file")?)?;
        let change =
            Change { edit: Edit::new(0..self.text().len(), contents.text.as_str()), endings: contents.endings.clone() };
        self.history.record(&mut self.contents, change, Grouping::Alone);
        self.history.mark_saved();
        (self.contents, self.on_disk, self.revision) = (contents, on_disk, Revision::default());
        Ok(())
    }

    /// Keeps our text in spite of what happened to the file, so that the next save replaces it.
    pub fn overrule_disk(&mut self) {
        self.on_disk = self.path().and_then(|path| file::read_bytes(path).ok()).map(|bytes| checksum(&bytes));
        self.history.mark_unsaved();
    }

    pub fn save(&mut self, path: &Path, recovery: &Recovery) -> Result<(), SaveError> {
        let path = std::path::absolute(path)?;
        if self.path.as_ref() == Some(&path) && self.disk_state() == DiskState::Changed {
            return Err(SaveError::ChangedOnDisk);
        }
        let bytes = self.contents.encode()?;
        file::write(&path, &bytes, || recovery.keep_now(self))?;
        if Format::of_path(&path) != self.format() {
            self.revision = Revision::default();
        }
        (self.path, self.on_disk) = (Some(path), Some(checksum(&bytes)));
        self.history.mark_saved();
        Ok(())
    }
}
