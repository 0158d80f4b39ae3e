//! The pages that open over the window: settings, shortcuts and credits.

use std::path::Path;

use eframe::egui::{Button, Context, Frame, Grid, Id, Key, Modal, ScrollArea, Sides, Slider, TextEdit, Ui};
use indicatif::DecimalBytes;
use itertools::Itertools;
use strum::VariantArray;

use super::assistant::Assistant;
use super::command::{Action, Command};
use super::downloads;
use super::files::sentence;
use super::settings::{Change, Settings, TEXT_SIZES, Theme};
use super::theme::{note, title};
use crate::bert::DeviceChoice;
use crate::english::Dialect;
use crate::models::PINNED;
use crate::suggest::Method;

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Settings { other_model: String },
    Shortcuts,
    About,
}

/// Returns what `contents` does, and whether Escape or a click outside asked to close it.
pub fn modal<T>(ctx: &Context, heading: &str, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(20).corner_radius(12);
    let response = Modal::new(Id::unique(("modal", width as u32))).frame(frame).show(ctx, |ui| {
        ui.set_width(width);
        ui.heading(heading);
        ui.add_space(4.0);
        contents(ui)
    });
    let is_dismissed = response.should_close();
    (response.inner, is_dismissed)
}

pub fn show(
    ctx: &Context,
    open_page: &mut Option<Page>,
    settings: &Settings,
    assistant: &mut Assistant,
) -> Vec<Command> {
    let Some(page) = open_page else { return Vec::new() };
    let heading = match page {
        Page::Settings { .. } => "Settings",
        Page::Shortcuts => "Keyboard shortcuts",
        Page::About => concat!("Motjuste ", env!("CARGO_PKG_VERSION")),
    };
    let mut changes = Vec::new();
    let (is_done, is_dismissed) = modal(ctx, heading, 560.0, |ui| {
        let height = ctx.content_rect().height() - 170.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(
            ui,
            |ui| match page {
                Page::Settings { other_model } => {
                    preferences(ui, settings, assistant, &mut changes);
                    models(ui, assistant, other_model, &mut changes);
                    banned_words(ui, settings, &mut changes);
                }
                Page::Shortcuts => shortcuts(ui),
                Page::About => drop(ui.label(include_str!("../../assets/about.txt"))),
            },
        );
        ui.add_space(6.0);
        Sides::new().show(ui, |_| (), |ui| ui.button("Done").clicked()).1
    });
    open_page.take_if(|_| is_done || is_dismissed);
    changes.into_iter().map(Command::Set).collect()
}

fn choose<T: PartialEq + Copy>(ui: &mut Ui, name: &str, current: T, choices: &[(T, &str)]) -> Option<T> {
    ui.label(name);
    let buttons =
        |ui: &mut Ui| choices.iter().filter(|(value, label)| ui.radio(*value == current, *label).clicked()).last();
    let chosen = ui.horizontal(buttons).inner;
    ui.end_row();
    chosen.map(|choice| choice.0)
}

fn preferences(ui: &mut Ui, settings: &Settings, assistant: &Assistant, changes: &mut Vec<Change>) {
    ui.spacing_mut().item_spacing.x = 16.0;
    Grid::new("preferences").num_columns(2).spacing([24.0, 6.0]).show(ui, |ui| {
        let themes = [(Theme::System, "As the system"), (Theme::Light, "Light"), (Theme::Dark, "Dark")];
        changes.extend(choose(ui, "Theme", settings.theme, &themes).map(Change::Theme));
        let (label, mut size) = (ui.label("Text size"), settings.text_size);
        changes.extend(
            ui.add(Slider::new(&mut size, TEXT_SIZES).integer())
                .labelled_by(label.id)
                .changed()
                .then_some(Change::TextSize(size)),
        );
        ui.end_row();
        let spellings =
            [(None, "As the document"), (Some(Dialect::American), "American"), (Some(Dialect::British), "British")];
        changes.extend(choose(ui, "Spelling", settings.spelling, &spellings).map(Change::Spelling));
        let methods = [(Method::Writer, "Writer"), (Method::Paper, "Paper (unfiltered, for study)")];
        changes.extend(choose(ui, "Method", settings.method, &methods).map(Change::Method));
        let devices = [(DeviceChoice::Auto, "A GPU if there is one"), (DeviceChoice::Cpu, "Always the CPU")];
        if cfg!(any(feature = "cuda", feature = "metal")) || assistant.device != DeviceChoice::Auto {
            changes.extend(choose(ui, "Device", assistant.device, &devices).map(Change::Device));
        }
    });
}

fn section(ui: &mut Ui, name: &str) {
    ui.add_space(10.0);
    ui.label(title(name));
}

fn models(ui: &mut Ui, assistant: &mut Assistant, other_model: &mut String, changes: &mut Vec<Change>) {
    ui.spacing_mut().item_spacing.x = 8.0;
    section(ui, "Model");
    let known = PINNED
        .iter()
        .map(|pinned| pinned.id.to_owned())
        .chain(assistant.installed.iter().map(|model| model.id.clone()));
    for id in known.chain([assistant.model.clone()]).unique().collect_vec() {
        let installed = assistant.installed.iter().find(|model| model.id == id).cloned();
        let (is_current, progress) = (assistant.model == id, assistant.downloads.progress(&id));
        let summary = PINNED.iter().find(|pinned| pinned.id == id).map(|pinned| pinned.summary.to_owned());
        let summary = summary.or(installed.as_ref().map(|model| DecimalBytes(model.bytes).to_string()));
        let choice =
            |ui: &mut Ui| changes.extend(ui.radio(is_current, &id).clicked().then(|| Change::Model(id.clone())));
        Sides::new().shrink_left().truncate().show(ui, choice, |ui| {
            match &installed {
                _ if progress.is_some() || Path::new(&id).is_dir() => {}
                Some(model) if !model.is_ours => {
                    drop(ui.label(note("on this computer")).on_hover_text(model.folder.display().to_string()))
                }
                Some(_)
                    if ui
                        .add_enabled(!is_current, Button::new("Remove"))
                        .accessible_name(format!("Remove {id}"))
                        .clicked() =>
                {
                    assistant.remove_model(&id)
                }
                None if ui.button("Download").accessible_name(format!("Download {id}")).clicked() => {
                    assistant.downloads.start(&id)
                }
                _ => {}
            }
            summary.map(|summary| ui.label(note(summary)))
        });
        progress.into_iter().for_each(|progress| downloads::progress_bar(ui, progress));
    }
    ui.horizontal(|ui| {
        let field = TextEdit::singleline(other_model)
            .hint_text("Another BERT model: a hub name, or a folder's path")
            .margin(5)
            .desired_width(ui.available_width() - 60.0);
        let is_entered = ui.add(field).accessible_name("Another model").lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter));
        if (ui.button("Use").clicked() || is_entered) && !other_model.trim().is_empty() {
            let typed = std::mem::take(other_model).trim().to_owned();
            let folder = std::path::absolute(&typed).ok().filter(|folder| folder.is_dir());
            changes.push(Change::Model(folder.map_or(typed, |folder| folder.display().to_string())));
        }
    });
    for trouble in assistant.trouble.iter().chain(&assistant.store_trouble) {
        ui.colored_label(ui.visuals().error_fg_color, sentence(trouble));
    }
}

fn banned_words(ui: &mut Ui, settings: &Settings, changes: &mut Vec<Change>) {
    section(ui, "Never suggested");
    if settings.never_suggest.is_empty() {
        ui.weak("No words yet. Right-click a substitute to add it.");
    }
    ui.horizontal_wrapped(|ui| {
        for lemma in &settings.never_suggest {
            let name = format!("Allow {lemma} again");
            changes.extend(
                ui.button(format!("{lemma}  ×"))
                    .accessible_name(&name)
                    .on_hover_text(name)
                    .clicked()
                    .then(|| Change::Allow(lemma.clone())),
            );
        }
    });
}

fn shortcuts(ui: &mut Ui) {
    let in_list = [("In the list: choose", "↑ ↓"), ("In the list: replace", "Enter"), ("Back to the text", "Esc")];
    let keys = |action: &Action| action.shortcuts().iter().map(|keys| ui.ctx().format_shortcut(keys)).join(" or ");
    let mut rows = Action::VARIANTS
        .iter()
        .map(|action| (action.to_string().replace('…', ""), keys(action)))
        .filter(|row| !row.1.is_empty())
        .collect_vec();
    rows.splice(1..1, in_list.map(|(name, keys)| (name.to_owned(), keys.to_owned())));
    Grid::new("shortcuts")
        .num_columns(2)
        .min_col_width(270.0)
        .min_row_height(19.0)
        .spacing([8.0, 2.0])
        .striped(true)
        .show(ui, |ui| {
            for (name, keys) in rows {
                ui.label(name);
                ui.weak(keys);
                ui.end_row();
            }
        });
}
