//! The open document's life: opening, saving, recovery, and changes made by other programs.

mod prompts;
mod watcher;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::{Context, ViewportCommand};
use prompts::Prompt;
use watcher::Watcher;

use super::Launch;
use crate::document::{self, DiskState, Document, Orphan, Recovery, Revision, SaveError};
use crate::text::Format;

/// No person dismisses a file dialog this fast, so the system has none.
const NO_DIALOG: Duration = Duration::from_millis(400);

/// Something that puts the document away, and so must wait for its unsaved changes.
pub enum Intent {
    New,
    Open(Option<PathBuf>),
    Restore(Box<Orphan>),
    Quit,
}

/// What a path is wanted for.
enum Purpose {
    Open,
    Save,
    Export(Vec<u8>),
}

pub enum FileEvent {
    /// Another document has come.
    Replaced,
    Used(PathBuf),
}

pub struct Files {
    pub document: Document,
    /// Each stays on screen until it is dismissed.
    pub notices: Vec<String>,
    save_failure: Option<String>,
    recovery: Recovery,
    /// The state that the recovery copy has, and whether that was modified.
    followed: (Revision, bool),
    orphans: Vec<Orphan>,
    watcher: Watcher,
    prompt: Option<Prompt>,
    /// What to do once the save that is under way has succeeded.
    after_saving: Option<Intent>,
    events: Vec<FileEvent>,
    has_system_dialogs: bool,
    may_close: bool,
}

impl Files {
    pub fn new(ctx: &Context, launch: &Launch) -> Self {
        let (painter, document) = (
            ctx.clone(),
            Document::untitled(if launch.file.is_some() { "" } else { include_str!("../../../assets/sample.txt") }),
        );
        let mut files = Self {
            followed: (document.revision(), false),
            document,
            notices: Vec::new(),
            save_failure: None,
            recovery: Recovery::start(launch.folders.data.join("recovery"), move || painter.request_repaint()),
            orphans: Vec::new(),
            watcher: Watcher::default(),
            prompt: None,
            after_saving: None,
            events: vec![FileEvent::Replaced],
            has_system_dialogs: launch.has_system_dialogs,
            may_close: false,
        };
        match &launch.file {
            Some(path) if !path.exists() => files.adopt(Document::to_create(path)),
            Some(path) => files.adopt(Document::open(path)),
            None => {}
        }
        files.offer_orphans(false);
        files
    }

    pub fn is_asking(&self) -> bool {
        self.prompt.is_some()
    }

    pub fn notify(&mut self, notice: String) {
        self.notices.retain(|other| *other != notice);
        self.notices.push(notice);
    }

    pub fn pursue(&mut self, intent: Intent) {
        if self.document.is_modified() { self.prompt = Some(Prompt::Unsaved(intent)) } else { self.fulfil(intent) }
    }

    fn fulfil(&mut self, intent: Intent) {
        match intent {
            Intent::New => self.adopt(Ok(Document::default())),
            Intent::Open(Some(path)) => self.adopt(Document::open(&path)),
            Intent::Open(None) => self.ask_path(Purpose::Open, String::new()),
            Intent::Restore(orphan) => {
                // Its old copy goes only once our own is on the disk.
                let restored = self.recovery.keep_now(&orphan.document).map(|()| orphan.discard());
                self.adopt(
                    restored
                        .and_then(|restored| restored)
                        .map_err(|error| anyhow::Error::from(error).context("can't restore the text")),
                );
            }
            Intent::Quit => self.may_close = true,
        }
    }

    fn adopt(&mut self, document: anyhow::Result<Document>) {
        match document {
            Ok(document) => {
                self.events.push(FileEvent::Replaced);
                self.events
                    .extend(document.path().filter(|path| path.exists()).map(|path| FileEvent::Used(path.into())));
                (self.document, self.save_failure) = (document, None);
            }
            Err(error) => self.notify(sentence(&format!("{error:#}"))),
        }
    }

    pub fn save(&mut self) {
        match self.document.path().map(Path::to_owned) {
            Some(path) => self.save_to(path),
            None => self.save_as(),
        }
    }

    pub fn save_as(&mut self) {
        self.ask_path(
            Purpose::Save,
            if self.document.path().is_some() { self.document.name() } else { "Untitled.txt".into() },
        );
    }

    pub fn export(&mut self, name: String, bytes: Vec<u8>) {
        self.ask_path(Purpose::Export(bytes), name);
    }

    fn save_to(&mut self, path: PathBuf) {
        match self.document.save(&path, &self.recovery) {
            Ok(()) => {
                self.save_failure = None;
                self.recovery.follow(&self.document);
                self.events.extend(self.document.path().map(|path| FileEvent::Used(path.into())));
                self.after_saving.take().into_iter().for_each(|intent| self.fulfil(intent));
            }
            Err(SaveError::ReadOnly) => self.prompt = Some(Prompt::ReadOnly(path)),
            Err(SaveError::ChangedOnDisk) => self.prompt = Some(Prompt::Changed { is_saving: true }),
            Err(error @ SaveError::Unencodable { .. }) => {
                self.prompt = Some(Prompt::Unencodable(path, error.to_string()))
            }
            Err(error) => {
                (self.save_failure, self.after_saving) =
                    (Some(format!("Not saved to {}: {error}.", path.display())), None)
            }
        }
    }

    fn ask_path(&mut self, purpose: Purpose, name: String) {
        let folder = self
            .document
            .path()
            .and_then(Path::parent)
            .map(Path::to_owned)
            .or_else(std::env::home_dir)
            .unwrap_or_default();
        let (dialog, opened_at) = (rfd::FileDialog::new().set_directory(&folder), Instant::now());
        // The dialog holds up the window, and with it the next recovery copy.
        self.follow_document();
        let chosen = match purpose {
            _ if !self.has_system_dialogs => None,
            Purpose::Open => dialog
                .add_filter(
                    "Text and Markdown",
                    &[["txt", "text", "tex"].as_slice(), &Format::MARKDOWN_EXTENSIONS].concat(),
                )
                .add_filter("All files", &["*"])
                .pick_file(),
            _ => dialog.set_file_name(&name).save_file(),
        };
        match chosen {
            Some(path) => self.use_path(purpose, path),
            None if opened_at.elapsed() < NO_DIALOG || !self.has_system_dialogs => {
                self.prompt = Some(Prompt::Path(purpose, folder.join(name).display().to_string()))
            }
            None => self.after_saving = None,
        }
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.adopt(Document::open(&path)),
            Purpose::Save => self.save_to(path),
            Purpose::Export(bytes) => {
                if let Err(error) = document::write(&path, &bytes, || Ok(())) {
                    self.notify(format!("Not exported to {}: {error}.", path.display()));
                }
            }
        }
    }

    pub fn offer_orphans(&mut self, was_asked_for: bool) {
        self.orphans.clear();
        for orphan in self.recovery.orphans() {
            match orphan {
                Ok(orphan) => self.orphans.push(orphan),
                Err(error) => self.notify(sentence(&format!("{error:#}"))),
            }
        }
        if self.orphans.is_empty() && was_asked_for {
            self.notify("There is no unsaved text to recover.".into());
        }
        self.prompt = (!self.orphans.is_empty()).then_some(Prompt::Recovered);
    }

    fn reload(&mut self) {
        if let Err(error) = self.document.reload() {
            self.document.overrule_disk();
            self.notify(sentence(&format!("{error:#}")));
        }
    }

    fn check_disk(&mut self) {
        match self.document.disk_state() {
            DiskState::Same => {}
            DiskState::Changed if self.document.is_modified() => {
                self.prompt = Some(Prompt::Changed { is_saving: false })
            }
            DiskState::Changed => self.reload(),
            DiskState::Missing => {
                self.document.overrule_disk();
                self.notify(format!("{} was moved or deleted. Save to make it again.", self.document.name()));
            }
        }
    }

    fn follow_document(&mut self) {
        let state = (self.document.revision(), self.document.is_modified());
        if std::mem::replace(&mut self.followed, state) != state {
            self.recovery.follow(&self.document);
        }
    }

    pub fn guard_closing(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) && self.document.is_modified() && !self.may_close {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.pursue(Intent::Quit);
        }
    }

    /// Runs at the end of each frame.
    pub fn update(&mut self, ctx: &Context) -> Vec<FileEvent> {
        self.show_prompt(ctx);
        if !self.is_asking() && self.watcher.has_settled(ctx, self.document.path()) {
            let revision = self.document.revision();
            self.check_disk();
            if self.is_asking() || !self.notices.is_empty() || revision != self.document.revision() {
                ctx.request_repaint();
            }
        }
        if self.may_close {
            self.recovery.follow(&Document::default());
            ctx.send_viewport_cmd(ViewportCommand::Close);
        } else {
            self.follow_document();
        }
        std::mem::take(&mut self.events)
    }
}

/// An error's message as a sentence.
pub fn sentence(message: &str) -> String {
    crate::text::Casing::Capital.apply(message) + "."
}
