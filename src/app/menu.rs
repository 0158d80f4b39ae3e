//! The menu bar, and the menu of a right click.

use eframe::egui::{Button, Context, Id, MenuBar, Response, RichText, Ui};

use super::command::{Action, Command};
use super::settings::Settings;
use super::{Page, Selection, theme};

const TOP_SUBSTITUTES: usize = 5;

fn focus_flag() -> Id {
    Id::unique("menus want focus")
}

pub fn focus(ctx: &Context) {
    ctx.data_mut(|data| data.insert_temp(focus_flag(), true));
}

fn button(ui: &mut Ui, action: Action, is_on: bool) -> Response {
    let keys = action.shortcuts().first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default();
    ui.add(Button::new(action.to_string()).shortcut_text(keys).selected(is_on)).accessible_name(action.to_string())
}

/// Groups of items, with a line between them.
fn items(ui: &mut Ui, groups: &[&[Action]], is_on: impl Fn(Action) -> bool) -> Vec<Command> {
    ui.set_min_width(240.0);
    ui.spacing_mut().button_padding.x = 8.0;
    let mut chosen = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        chosen.extend(
            group
                .iter()
                .filter(|&&action| button(ui, action, is_on(action)).clicked())
                .map(|&action| Command::Do(action)),
        );
    }
    chosen
}

pub fn bar(ui: &mut Ui, settings: &Settings, has_inspector: bool) -> Vec<Command> {
    use Action::*;
    let is_on = |action| action == Echoes && settings.echoes || action == Inspector && has_inspector;
    let mut chosen = Vec::new();
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        let file = ui.menu_button("File", |ui| {
            chosen.extend(items(ui, &[&[New, Open]], is_on));
            ui.add_enabled_ui(!settings.recent.is_empty(), |ui| {
                ui.menu_button("Open recent", |ui| {
                    for path in &settings.recent {
                        let name = path.file_name().unwrap_or_default().to_string_lossy();
                        chosen.extend(
                            ui.button(name)
                                .on_hover_text(path.display().to_string())
                                .clicked()
                                .then(|| Command::OpenPath(path.clone())),
                        );
                    }
                })
            });
            chosen.extend(items(ui, &[&[Recover], &[Save, SaveAs], &[Settings], &[Quit]], is_on));
        });
        if ui.data_mut(|data| data.remove_temp::<bool>(focus_flag())).is_some() {
            file.response.request_focus();
        }
        let menus: [(&str, &[&[Action]]); 3] = [
            ("Edit", &[&[Undo, Redo], &[Cut, Copy, Paste, SelectAll], &[Find, FindNext, FindPrevious]]),
            ("Words", &[&[Suggest], &[Echoes, NextEcho]]),
            ("View", &[&[Inspector], &[Larger, Smaller, UsualSize]]),
        ];
        for (name, groups) in menus {
            ui.menu_button(name, |ui| chosen.extend(items(ui, groups, is_on)));
        }
        ui.menu_button("Help", |ui| {
            chosen.extend(items(ui, &[&[Shortcuts]], is_on));
            chosen.extend(ui.button("About Motjuste").clicked().then_some(Command::Show(Page::About)));
        });
    });
    chosen
}

pub fn context(ui: &mut Ui, selection: Option<&Selection>) -> Vec<Command> {
    ui.spacing_mut().button_padding.x = 8.0;
    let mut chosen = Vec::new();
    if let Some(selection) = selection {
        for row in selection.rows.iter().take(TOP_SUBSTITUTES) {
            let word = RichText::new(selection.target.casing.apply(&row.word)).font(theme::serif(16.0));
            chosen.extend(ui.button(word).clicked().then(|| Command::Use(row.word.clone())));
        }
        if selection.rows.is_empty() {
            ui.weak(if selection.ranking.is_some() { "No substitutes" } else { "Looking…" });
        }
        ui.separator();
    }
    chosen.extend(items(ui, &[&[Action::Cut, Action::Copy, Action::Paste]], |_| false));
    chosen
}
