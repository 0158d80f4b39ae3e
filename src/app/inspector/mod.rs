//! Why a word ranks where it does.

mod details;
mod export;
mod layers;
mod scatter;

use std::sync::Arc;

use eframe::egui::{Align, DragValue, Layout, Rect, ScrollArea, Slider, Ui, UiBuilder};
use export::Export;
use strum::VariantArray;

use super::assistant::{Assistant, Inspection};
use super::command::Command;
use super::selection::{Order, Selection};
use super::settings::Change;
use crate::suggest::{DEFAULT_ALPHA, Dropout, Method, Options};

/// From this width, the scatter plot stands beside the other views.
const WIDE: f32 = 740.0;

#[derive(Clone, Copy, PartialEq, strum::Display, strum::VariantArray)]
enum Tab {
    Scores,
    Masking,
    Tokens,
    Layers,
    Ranker,
}

pub struct Inspector {
    pub is_open: bool,
    pub options: Options,
    pub alpha: f32,
    tab: Tab,
    /// An export that waits for every row's numbers.
    export: Option<Export>,
    /// The last numbers that came, with their target's place and their substitute. They stay on show
    /// until the next come, so that nothing flickers.
    shown: Option<(crate::text::Passage, String, Arc<Inspection>)>,
}

impl Default for Inspector {
    fn default() -> Self {
        Self {
            is_open: false,
            options: Options::default(),
            alpha: DEFAULT_ALPHA,
            tab: Tab::Scores,
            export: None,
            shown: None,
        }
    }
}

impl Inspector {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        selection: Option<&mut Selection>,
        assistant: &mut Assistant,
        order: &mut Order,
        method: Method,
    ) -> Vec<Command> {
        let mut commands = Vec::from_iter(self.controls(ui, method));
        ui.separator();
        let Some(selection) = selection.filter(|selection| !selection.rows.is_empty()) else {
            self.export = None;
            ui.weak("Click a word to see how its substitutes are scored.");
            return commands;
        };
        commands.extend(self.ask(selection, assistant));

        let mut area = ui.available_rect_before_wrap();
        let is_wide = area.width() >= WIDE;
        if is_wide {
            let (left, right) = area.split_left_right_at_fraction(0.46);
            ui.scope_builder(UiBuilder::new().max_rect(left), |ui| scatter::show(ui, selection, order));
            area = Rect::from_min_max(right.min + eframe::egui::vec2(18.0, 0.0), right.max);
        }
        let tab = if is_wide && self.tab == Tab::Scores { Tab::Masking } else { self.tab };
        ui.scope_builder(UiBuilder::new().max_rect(area), |ui| {
            self.tabs(ui, tab, &Tab::VARIANTS[usize::from(is_wide)..]);
            if tab == Tab::Scores {
                return scatter::show(ui, selection, order);
            }
            let Some((_, word, inspection)) = &self.shown else { return };
            let row = selection.rows.iter().find(|row| row.word == *word);
            let ((overview, explanations), method) =
                (&**inspection, selection.ranking.as_ref().map_or(method, |ranking| ranking.method));
            ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match (tab, row) {
                (Tab::Masking, _) => details::masking(ui, overview, &selection.target.passage.word),
                (Tab::Tokens, Some(row)) => details::tokens(ui, row, &explanations[0], method),
                (Tab::Layers, _) => layers::show(ui, word, &explanations[0], overview),
                (Tab::Ranker, Some(row)) => details::reasons(ui, row, method),
                _ => {}
            });
        });
        commands
    }

    /// Asks for the chosen row's numbers, or for every row's while an export waits.
    fn ask(&mut self, selection: &Selection, assistant: &mut Assistant) -> Option<Command> {
        let question = &selection.question;
        self.shown.take_if(|shown| shown.0 != question.passage);
        if let Some(export) = self.export {
            let inspection =
                assistant.inspection(question, selection.rows.iter().map(|row| row.word.clone()).collect())?;
            self.export = None;
            return export.command(selection, &*inspection.ok()?);
        }
        let word = selection.chosen_row()?.word.clone();
        let inspection = assistant.inspection(question, vec![word.clone()])?.ok()?;
        self.shown = Some((question.passage.clone(), word, inspection));
        None
    }

    fn controls(&mut self, ui: &mut Ui, method: Method) -> Option<Command> {
        let before = (self.options, self.alpha);
        let mut chosen = method;
        ui.spacing_mut().slider_width = 84.0;
        let group = |ui: &mut Ui, width: f32, contents: &mut dyn FnMut(&mut Ui)| {
            ui.allocate_ui_with_layout([width, 24.0].into(), Layout::left_to_right(Align::Center), |ui| {
                contents(ui);
                ui.add_space(6.0);
            });
        };
        ui.horizontal_wrapped(|ui| {
            group(ui, 130.0, &mut |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.selectable_value(&mut chosen, Method::Writer, "Writer");
                ui.selectable_value(&mut chosen, Method::Paper, "Paper");
            });
            group(ui, 280.0, &mut |ui| {
                let (mut is_masked, mut rate) = match self.options.dropout {
                    Dropout::Thousandths(rate) => (false, f32::from(rate) / 1000.0),
                    Dropout::Mask => (true, 0.3),
                };
                let label = ui.label("Dropout");
                ui.add_enabled(!is_masked, Slider::new(&mut rate, 0.0..=1.0).step_by(0.05).fixed_decimals(2))
                    .labelled_by(label.id);
                ui.checkbox(&mut is_masked, "Mask");
                self.options.dropout =
                    if is_masked { Dropout::Mask } else { Dropout::Thousandths((rate * 1000.0).round() as u16) };
            });
            group(ui, 90.0, &mut |ui| {
                let label = ui.label("Seed");
                ui.add(DragValue::new(&mut self.options.seed).range(0..=9999).speed(0.1)).labelled_by(label.id);
            });
            group(ui, 130.0, &mut |ui| {
                let (label, mut count) =
                    (ui.label("Candidates"), self.options.candidates.unwrap_or(method.usual_candidates()));
                if ui.add(DragValue::new(&mut count).range(1..=200).speed(0.2)).labelled_by(label.id).changed() {
                    self.options.candidates = Some(count);
                }
            });
            if method == Method::Paper {
                group(ui, 170.0, &mut |ui| {
                    let label = ui.label("α").on_hover_text("The proposal's weight: score = validation + α × proposal");
                    ui.add(Slider::new(&mut self.alpha, 0.0..=0.1).fixed_decimals(3)).labelled_by(label.id);
                });
            }
            if before != (Options::default(), DEFAULT_ALPHA) && ui.button("Reset").clicked() {
                (self.options, self.alpha) = (Options::default(), DEFAULT_ALPHA);
            }
        });
        if before != (self.options, self.alpha) {
            ui.ctx().request_repaint();
        }
        (chosen != method).then_some(Command::Set(Change::Method(chosen)))
    }

    fn tabs(&mut self, ui: &mut Ui, current: Tab, tabs: &[Tab]) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for &tab in tabs {
                if ui.selectable_label(tab == current, tab.to_string()).clicked() {
                    self.tab = tab;
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.menu_button(if self.export.is_some() { "Exporting…" } else { "Export" }, |ui| {
                    let chosen = Export::VARIANTS
                        .iter()
                        .filter(|export| ui.button(format!("Export as {export}…")).clicked())
                        .last();
                    self.export = chosen.copied().or(self.export);
                });
            });
        });
    }
}
