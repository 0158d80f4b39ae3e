//! The window. It draws, and never waits for the model or the network.

mod assistant;
mod command;
mod downloads;
mod editor;
mod files;
mod find;
mod inspector;
mod launch;
mod menu;
mod pages;
mod panel;
mod perform;
mod selection;
mod settings;
mod status;
#[cfg(test)]
mod tests;
mod theme;

use assistant::Assistant;
use command::Command;
use editor::{Editor, Gesture};
use eframe::egui::{self, CentralPanel, Frame, Margin, Ui, ViewportCommand};
use files::Files;
use find::Find;
use inspector::Inspector;
pub use launch::{Launch, run};
use pages::Page;
use selection::Selection;
use settings::SettingsFile;
use theme::Palette;
pub use theme::install as install_theme;

use crate::document::Document;
use crate::suggest::{Options, Question};
use crate::text::Target;

const PANEL_WIDTH: f32 = 372.0;

pub struct App {
    files: Files,
    settings: SettingsFile,
    assistant: Assistant,
    editor: Editor,
    find: Find,
    panel: panel::Panel,
    inspector: Inspector,
    page: Option<Page>,
    selection: Option<Selection>,
    /// Input that waits for the next frame.
    held_events: Vec<egui::Event>,
    title: String,
}

impl App {
    pub fn new(ctx: &egui::Context, launch: Launch) -> Self {
        theme::install(ctx);
        let (settings, trouble) = SettingsFile::open(&launch.folders.settings);
        let mut files = Files::new(ctx, &launch);
        files.notices.extend(trouble);
        let (model, device) =
            (launch.model.as_ref().unwrap_or(&settings.model), launch.device.unwrap_or(settings.device));
        let mut assistant = Assistant::new(ctx, launch.store, launch.precision);
        assistant.use_model(model, device);
        Self {
            files,
            settings,
            assistant,
            editor: Editor::default(),
            find: Find::default(),
            panel: panel::Panel::default(),
            inspector: Inspector::default(),
            page: None,
            selection: None,
            held_events: Vec::new(),
            title: String::new(),
        }
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        ctx.set_theme(self.settings.theme);
        let palette = Palette::of(ui);
        let is_blocked = self.files.is_asking() || self.page.is_some();
        let mut commands = if is_blocked { Vec::new() } else { command::from_input(ctx, self.find.has_focus(ctx)) };
        self.assistant.receive();
        self.refresh_selection();

        let bar = |x, y| Frame::new().fill(palette.panel).inner_margin(Margin::symmetric(x, y));
        egui::Panel::top("menu")
            .frame(bar(8, 4))
            .show(ui, |ui| commands.extend(menu::bar(ui, &self.settings, self.inspector.is_open)));
        self.files.show_notices(ui);
        egui::Panel::bottom("status")
            .frame(bar(14, 5))
            .show(ui, |ui| status::show(ui, &self.files.document, self.editor.word_count(), &self.assistant));
        egui::Panel::right("substitutes").exact_size(PANEL_WIDTH).resizable(false).frame(bar(14, 12)).show(ui, |ui| {
            commands.extend(self.panel.show(ui, self.selection.as_mut(), &self.assistant));
        });
        if self.inspector.is_open {
            let height = ui.available_height();
            egui::Panel::bottom("inspector")
                .exact_size((0.6 * height).clamp(360.0, 520.0).min(height - 60.0))
                .frame(bar(14, 10))
                .show(ui, |ui| {
                    commands.extend(self.inspector.show(
                        ui,
                        self.selection.as_mut(),
                        &mut self.assistant,
                        &mut self.panel.order,
                        self.settings.method,
                    ));
                });
        }
        if self.find.is_open {
            egui::Panel::top("find").frame(bar(14, 8)).show(ui, |ui| {
                commands.extend(self.find.show(ui, &self.files.document, &self.editor.selected(&self.files.document)))
            });
        }
        CentralPanel::default()
            .frame(Frame::new().fill(palette.paper))
            .show(ui, |ui| self.show_editor(ui, &mut commands));
        commands.extend(pages::show(ctx, &mut self.page, &self.settings, &mut self.assistant));

        // Commands come last, so that a save holds what was typed in the same frame.
        for command in commands {
            self.perform(ctx, command);
            ctx.request_repaint();
        }
        for event in self.files.update(ctx) {
            self.follow(event);
            ctx.request_repaint();
        }
        self.keep_title(ctx);
        let is_free = !self.files.is_asking() && self.page.is_none() && !egui::Popup::is_any_open(ctx);
        if is_free && ctx.memory(|memory| memory.focused().is_none()) {
            editor::focus(ctx);
        }
    }

    /// The time from the last click to its list.
    pub fn last_click(&self) -> Option<std::time::Duration> {
        self.assistant.last_click
    }

    fn document(&self) -> &Document {
        &self.files.document
    }

    fn question(&mut self, target: &Target) -> Question {
        let dialect = self.settings.spelling.unwrap_or_else(|| self.editor.study(&self.files.document).dialect);
        Question::about(target, dialect, Options { method: self.settings.method, ..self.inspector.options })
    }

    /// Brings the list up to date, and drops it if its text has changed.
    fn refresh_selection(&mut self) {
        let revision = self.document().revision();
        self.selection =
            self.selection.take().filter(|selection| selection.revision == revision).map(|mut selection| {
                selection.question = self.question(&selection.target);
                selection.refresh(&mut self.assistant, &self.settings, self.panel.order, self.inspector.alpha);
                selection
            });
    }

    fn show_editor(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let marks = editor::Marks {
            target: self.selection.as_ref().map(|selection| selection.target.span.clone()),
            finder: self.find.pattern(),
            has_echoes: self.settings.echoes,
        };
        let menu = |ui: &mut Ui| commands.extend(menu::context(ui, self.selection.as_ref()));
        match self.editor.show(ui, &mut self.files.document, self.settings.text_size, marks, menu) {
            Some(Gesture::Chose(span)) => commands.push(Command::Select(span)),
            Some(Gesture::Rests(span)) => {
                if let Some(target) = self.editor.study(&self.files.document).prose.target(&span) {
                    let question = self.question(&target);
                    self.assistant.prefetch(Some(question));
                }
            }
            Some(Gesture::Typed) => {
                self.assistant.prefetch(None);
                self.panel.last_change = None;
            }
            Some(Gesture::Overflowed) => commands.push(Command::RefuseGrowth),
            None => {}
        }
    }

    fn keep_title(&mut self, ctx: &egui::Context) {
        let title =
            format!("{}{} — Motjuste", if self.document().is_modified() { "• " } else { "" }, self.document().name());
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        command::one_at_a_time(&mut input.events, &mut self.held_events);
        if !self.held_events.is_empty() {
            ctx.request_repaint();
        }
    }

    /// This also runs while the window is hidden.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.files.guard_closing(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }
}
