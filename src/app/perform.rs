//! Carries out commands.

use eframe::egui::{Context, ViewportCommand};

use super::command::{Action, Command};
use super::files::{FileEvent, Intent};
use super::settings::{Change, Settings};
use super::{App, Page, Selection, editor, menu, panel};
use crate::document::{Grouping, MAX_BYTES};
use crate::english::echoes;
use crate::text::Span;

/// The search for the next echo reads this many bytes at a time.
const ECHO_STRIDE: usize = 8_000;

impl App {
    pub(super) fn perform(&mut self, ctx: &Context, command: Command) {
        match command {
            Command::Do(action) => self.act(ctx, action),
            Command::OpenPath(path) => self.files.pursue(Intent::Open(Some(path))),
            Command::Select(span) => self.select(&span),
            Command::Use(word) => self.use_substitute(ctx, &word),
            Command::Edit(revision, edit) if revision == self.document().revision() => {
                let inserted = self.files.document.edit(edit, Grouping::Alone);
                self.editor.select(&self.files.document, inserted.end..inserted.end);
            }
            Command::Edit(..) => {}
            Command::RefuseGrowth => {
                self.files.notify(format!("That would make the text larger than {} MB.", MAX_BYTES / 1_000_000))
            }
            Command::RetryModel => self.assistant.use_model(&self.assistant.model.clone(), self.assistant.device),
            Command::Show(page) => self.page = Some(page),
            Command::Set(change) => self.set(change),
            Command::Export { name, bytes } => self.files.export(name, bytes),
        }
    }

    pub(super) fn follow(&mut self, event: FileEvent) {
        match event {
            FileEvent::Replaced => {
                self.panel.last_change = None;
                self.editor.select(&self.files.document, 0..0);
            }
            FileEvent::Used(path) if self.settings.recent.first() != Some(&path) => self.set(Change::Opened(path)),
            FileEvent::Used(_) => {}
        }
    }

    fn act(&mut self, ctx: &Context, action: Action) {
        let selected = self.editor.selected(&self.files.document);
        match action {
            Action::Suggest => self.enter_list(ctx, &selected),
            Action::NextEcho => self.next_echo(ctx, selected.end),
            Action::Echoes => self.set(Change::Echoes(!self.settings.echoes)),
            Action::Inspector => {
                self.inspector.is_open ^= true;
                // This scrolls the caret back into what is left of the page.
                self.editor.select(&self.files.document, selected);
            }
            Action::New => self.files.pursue(Intent::New),
            Action::Open => self.files.pursue(Intent::Open(None)),
            Action::Save => self.files.save(),
            Action::SaveAs => self.files.save_as(),
            Action::Recover => self.files.offer_orphans(true),
            Action::Quit => self.files.pursue(Intent::Quit),
            Action::Undo | Action::Redo => {
                let document = &mut self.files.document;
                if let Some(restored) = if action == Action::Undo { document.undo() } else { document.redo() } {
                    self.panel.last_change = None;
                    self.editor.select(document, restored.end..restored.end);
                    editor::focus(ctx);
                }
            }
            Action::Cut => clipboard(ctx, ViewportCommand::RequestCut),
            Action::Copy => clipboard(ctx, ViewportCommand::RequestCopy),
            Action::Paste => clipboard(ctx, ViewportCommand::RequestPaste),
            Action::SelectAll => self.editor.select(&self.files.document, 0..self.files.document.text().len()),
            Action::Find => self.find.open(ctx, &self.files.document.text()[selected]),
            Action::FindNext | Action::FindPrevious => {
                if let Some(found) = self.find.next(&self.files.document, &selected, action == Action::FindNext) {
                    self.editor.select(&self.files.document, found);
                }
            }
            Action::Larger => self.set(Change::TextSize(self.settings.text_size + 1.0)),
            Action::Smaller => self.set(Change::TextSize(self.settings.text_size - 1.0)),
            Action::UsualSize => self.set(Change::TextSize(Settings::default().text_size)),
            Action::Settings => self.page = Some(Page::Settings { other_model: String::new() }),
            Action::Shortcuts => self.page = Some(Page::Shortcuts),
            Action::Menus => menu::focus(ctx),
        }
    }

    fn set(&mut self, change: Change) {
        match &change {
            Change::Model(model) => self.assistant.use_model(model, self.assistant.device),
            Change::Device(device) => self.assistant.use_model(&self.assistant.model.clone(), *device),
            _ => {}
        }
        if let Some(trouble) = self.settings.change(change) {
            self.files.notify(trouble);
        }
    }

    fn select(&mut self, span: &Span) {
        let target = self.editor.study(&self.files.document).prose.target(span);
        self.panel.last_change = None;
        self.selection = target.map(|target| {
            let question = self.question(&target);
            self.assistant.start_clock();
            Selection::new(
                self.files.document.revision(),
                &self.editor.study(&self.files.document).prose,
                target,
                question,
            )
        });
    }

    fn enter_list(&mut self, ctx: &Context, span: &Span) {
        self.select(span);
        if self.selection.is_some() {
            panel::focus(ctx);
        }
    }

    fn use_substitute(&mut self, ctx: &Context, word: &str) {
        let Some((selection, edit)) =
            self.selection.as_ref().and_then(|selection| Some((selection, selection.edit_for(word)?)))
        else {
            return;
        };
        let change = (selection.target.passage.word.clone(), selection.target.casing.apply(word));
        self.perform(ctx, Command::Edit(selection.revision, edit));
        (self.selection, self.panel.last_change) = (None, Some(change));
        editor::focus(ctx);
    }

    fn next_echo(&mut self, ctx: &Context, from: usize) {
        if !self.settings.echoes {
            self.set(Change::Echoes(true));
        }
        let prose = &self.editor.study(&self.files.document).prose;
        let text = prose.source();
        let first_in = |span: Span| {
            let strides = span.clone().step_by(ECHO_STRIDE).map(|start| {
                text.floor_char_boundary(start)..text.ceil_char_boundary(span.end.min(start + ECHO_STRIDE))
            });
            strides.flat_map(|stride| echoes(prose, &stride)).find(|echo| echo.start >= span.start)
        };
        if let Some(echo) = first_in(from..text.len()).or_else(|| first_in(0..from)) {
            self.editor.select(&self.files.document, echo.end..echo.end);
            self.enter_list(ctx, &echo);
        }
    }
}

fn clipboard(ctx: &Context, request: ViewportCommand) {
    editor::focus(ctx);
    ctx.send_viewport_cmd(request);
}
