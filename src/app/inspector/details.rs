//! The inspector's tables.

use eframe::egui::{Color32, Grid, Label, RichText, Sense, Sides, Ui, vec2};
use itertools::Itertools;

use crate::app::theme::{self, Palette, note, title};
use crate::suggest::{Explanation, Method, Overview, Substitute};
use crate::text::Casing;

/// A bar on a fixed scale. Its number stands beside it.
fn bar(ui: &mut Ui, share: f32, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(70.0, 6.0), Sense::hover());
    ui.painter().rect_filled(rect, 3, Palette::of(ui).ink.gamma_multiply(0.1));
    ui.painter().rect_filled(rect.split_left_right_at_fraction(share.clamp(0.0, 1.0)).0, 3, colour);
}

fn table(name: &str) -> Grid {
    Grid::new(name).min_row_height(18.0).spacing([14.0, 2.0]).striped(true)
}

pub fn masking(ui: &mut Ui, overview: &Overview, word: &str) {
    ui.label(note("Seeing the word, BERT gives it back. Seeing none of it, BERT fits the gap but loses the meaning. Dropout lies between."));
    ui.columns(overview.baselines.len(), |columns| {
        for (ui, baseline) in columns.iter_mut().zip(&overview.baselines) {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(title(Casing::Capital.apply(baseline.name)));
            ui.add(Label::new(note(format!("{:.1}% “{word}”", 100.0 * baseline.target_probability))).truncate());
            ui.add_space(3.0);
            for (word, proposal) in &baseline.words {
                let number = |ui: &mut Ui| {
                    ui.add_space(12.0);
                    ui.label(note(format!("{proposal:.1}")))
                };
                Sides::new().height(18.0).shrink_left().truncate().show(ui, |ui| ui.label(word), number);
            }
        }
    });
}

pub fn tokens(ui: &mut Ui, row: &Substitute, explanation: &Explanation, method: Method) {
    let estimate =
        if method == Method::Writer { format!(", estimated as {:.4}", row.validation) } else { String::new() };
    ui.label(format!("“{}”: exact validation {:.4}{estimate}", row.word, explanation.exact_validation));
    ui.label(note("The sum of each token's attention to the word, times the cosine of its states before and after."));
    let palette = Palette::of(ui);
    table("tokens").show(ui, |ui| {
        for heading in ["token", "attention", "cosine", "product", ""] {
            ui.label(note(heading));
        }
        ui.end_row();
        for share in &explanation.tokens {
            ui.label(RichText::new(&share.token).font(theme::serif(14.0)).color(if share.is_target {
                palette.proposal
            } else {
                palette.ink
            }));
            for number in [share.attention, share.cosine, share.product] {
                ui.label(format!("{number:.4}"));
            }
            bar(ui, share.product / 0.15, palette.validation);
            ui.end_row();
        }
    });
}

pub fn reasons(ui: &mut Ui, row: &Substitute, method: Method) {
    ui.label(format!("“{}” came from {}.", row.word, row.origins.iter().join(" and ")));
    if method == Method::Paper {
        ui.label(note("The paper method has no learned ranker. Its score is validation + α × proposal."));
        return;
    }
    ui.label(note(format!("What moved its match to {:.0}%, in log-odds:", 100.0 * row.score)));
    let palette = Palette::of(ui);
    table("reasons").show(ui, |ui| {
        for reason in &row.reasons {
            ui.label(Casing::Capital.apply(reason.feature));
            ui.label(format!("{:+.2}", reason.effect));
            bar(ui, reason.effect.abs(), if reason.effect > 0.0 { palette.proposal } else { palette.validation });
            ui.end_row();
        }
    });
}
