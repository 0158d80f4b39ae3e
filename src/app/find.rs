//! Find and replace.

use eframe::egui::{Button, Context, EventFilter, Id, Key, Modifiers, TextEdit, Ui};
use regex::{NoExpand, Regex, RegexBuilder};

use super::command::{Action, Command};
use super::theme::note;
use crate::document::{Document, MAX_BYTES, Revision};
use crate::text::{Edit, Span};

const MAX_QUERY_CHARS: usize = 200;

#[derive(Default)]
pub struct Find {
    pub is_open: bool,
    query: String,
    replacement: String,
    matches_case: bool,
    whole_words: bool,
    pattern: Option<Regex>,
    found: Option<(Revision, Vec<Span>)>,
}

fn ids() -> [Id; 2] {
    [Id::unique("find"), Id::unique("replace with")]
}

impl Find {
    pub fn open(&mut self, ctx: &Context, selected: &str) {
        if !selected.is_empty() && selected.len() <= MAX_QUERY_CHARS && !selected.contains('\n') {
            self.query = selected.to_owned();
            self.compile();
        }
        self.is_open = true;
        let mut state = TextEdit::load_state(ctx, ids()[0]).unwrap_or_default();
        state.cursor.set_char_range(Some(eframe::egui::text::CCursorRange::select_all_str(&self.query)));
        state.store(ctx, ids()[0]);
        ctx.memory_mut(|memory| memory.request_focus(ids()[0]));
    }

    pub fn has_focus(&self, ctx: &Context) -> bool {
        ctx.memory(|memory| memory.focused()).is_some_and(|id| ids().contains(&id))
    }

    pub fn pattern(&self) -> Option<&Regex> {
        self.pattern.as_ref().filter(|_| self.is_open)
    }

    /// A typed apostrophe or quotation mark also finds the curly ones.
    fn compile(&mut self) {
        let literal = regex::escape(&self.query).replace('\'', "['‘’]").replace('"', "[\"“”]");
        let source = if self.whole_words { format!(r"\b{{start-half}}{literal}\b{{end-half}}") } else { literal };
        self.pattern = RegexBuilder::new(&source)
            .case_insensitive(!self.matches_case)
            .build()
            .ok()
            .filter(|_| !self.query.is_empty());
        self.found = None;
    }

    fn found(&mut self, document: &Document) -> &[Span] {
        self.found.take_if(|found| found.0 != document.revision());
        let search = || {
            self.pattern
                .iter()
                .flat_map(|pattern| pattern.find_iter(document.text()))
                .map(|found| found.range())
                .collect()
        };
        &self.found.get_or_insert_with(|| (document.revision(), search())).1
    }

    /// It goes round at either end.
    pub fn next(&mut self, document: &Document, from: &Span, is_forward: bool) -> Option<Span> {
        let found = self.found(document);
        let next = match is_forward {
            true => found.iter().find(|span| span.start >= from.end).or(found.first()),
            false => found.iter().rfind(|span| span.end <= from.start).or(found.last()),
        };
        next.cloned()
    }

    fn replace_all(&mut self, document: &Document) -> Option<Command> {
        let (count, removed) = (self.found(document).len(), self.found(document).iter().map(Span::len).sum::<usize>());
        let whole = self.found(document).first()?.start..self.found(document).last()?.end;
        let text = document.text();
        if text.len() - removed + count * self.replacement.len() > MAX_BYTES {
            return Some(Command::RefuseGrowth);
        }
        let replaced = self.pattern.as_ref()?.replace_all(text, NoExpand(&self.replacement));
        let edit = Edit::new(whole.clone(), &replaced[whole.start..replaced.len() - (text.len() - whole.end)]);
        Some(Command::Edit(document.revision(), edit))
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, selected: &Span) -> Vec<Command> {
        let mut commands = Vec::new();
        let has_focus = self.has_focus(ui.ctx());
        let pressed =
            |ui: &mut Ui, modifiers, key| has_focus && ui.input_mut(|input| input.consume_key(modifiers, key));
        let (goes_back, goes_on) =
            (pressed(ui, Modifiers::SHIFT, Key::Enter), pressed(ui, Modifiers::NONE, Key::Enter));
        self.is_open = !ui.input(|input| input.key_pressed(Key::Escape));
        let width = (ui.available_width() - 330.0).clamp(120.0, 320.0);
        let field = |ui: &mut Ui, text: &mut String, id, name: &'static str| {
            let filter = EventFilter { horizontal_arrows: true, ..Default::default() };
            ui.add(
                TextEdit::singleline(text)
                    .id(id)
                    .hint_text(name)
                    .char_limit(MAX_QUERY_CHARS)
                    .desired_width(width)
                    .event_filter(filter)
                    .margin(5),
            )
            .accessible_name(name)
        };
        let mut has_changed = false;
        ui.horizontal(|ui| {
            has_changed |= field(ui, &mut self.query, ids()[0], "Find").changed();
            commands
                .extend((ui.button("Previous").clicked() || goes_back).then_some(Command::Do(Action::FindPrevious)));
            commands.extend((ui.button("Next").clicked() || goes_on).then_some(Command::Do(Action::FindNext)));
            self.is_open &= !ui.button("Close").clicked();
            let found = self.found(document);
            let place = found.binary_search_by_key(&(selected.start, selected.end), |span| (span.start, span.end));
            let count =
                place.map_or(format!("{} found", found.len()), |index| format!("{} of {}", index + 1, found.len()));
            ui.label(note(if self.query.is_empty() { String::new() } else { count }));
        });
        ui.horizontal(|ui| {
            field(ui, &mut self.replacement, ids()[1], "Replace with");
            let (has_any, is_on_one) = (!self.found(document).is_empty(), self.found(document).contains(selected));
            if ui.add_enabled(has_any, Button::new("Replace")).clicked() {
                commands.extend(is_on_one.then(|| {
                    Command::Edit(document.revision(), Edit::new(selected.clone(), self.replacement.as_str()))
                }));
                commands.push(Command::Do(Action::FindNext));
            }
            if ui.add_enabled(has_any, Button::new("All")).accessible_name("Replace all").clicked() {
                commands.extend(self.replace_all(document));
            }
            has_changed |= ui
                .checkbox(&mut self.matches_case, "Case")
                .accessible_name("Match case")
                .on_hover_text("Match case")
                .changed();
            has_changed |= ui
                .checkbox(&mut self.whole_words, "Words")
                .accessible_name("Whole words")
                .on_hover_text("Whole words")
                .changed();
        });
        if has_changed {
            self.compile();
            ui.ctx().request_repaint();
        }
        commands
    }
}
