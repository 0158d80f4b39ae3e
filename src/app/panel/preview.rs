//! The sentence with the chosen word in place, and that word's definition.

use std::cell::LazyCell;

use eframe::egui::text::{CCursor, LayoutJob};
use eframe::egui::{ScrollArea, TextFormat, Ui};

use crate::app::command::Command;
use crate::app::selection::Selection;
use crate::app::theme::{self, Palette, note};
use crate::english::{Dictionary, Pos};
use crate::suggest::Substitute;

pub const HEIGHT: f32 = 160.0;

pub struct Preview {
    /// The last one shown.
    sentence: String,
    dictionary: LazyCell<Option<Dictionary>>,
    /// The last one looked up, by lemma and sense.
    definition: Option<((String, Pos, usize), Option<String>)>,
}

impl Default for Preview {
    fn default() -> Self {
        Self { sentence: String::new(), dictionary: LazyCell::new(Dictionary::find), definition: None }
    }
}

impl Preview {
    pub fn show(&mut self, ui: &mut Ui, selection: &Selection) -> Option<Command> {
        let row = selection.chosen_row()?;
        let ((sentence, new), palette) = (selection.preview(row), Palette::of(ui));
        let mut job = LayoutJob::default();
        let format = |colour| TextFormat { line_height: Some(21.0), ..TextFormat::simple(theme::serif(15.0), colour) };
        for (part, colour) in [
            (&sentence[..new.start], palette.ink),
            (&sentence[new.clone()], palette.proposal),
            (&sentence[new.end..], palette.ink),
        ] {
            job.append(part, 0.0, format(colour));
        }
        ScrollArea::vertical()
            .id_salt(("preview", selection.target.span.start))
            .max_height(ui.available_height() - 30.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                job.wrap.max_width = ui.available_width();
                let galley = ui.painter().layout_job(job);
                let word = galley.pos_from_cursor(CCursor::new(sentence[..new.start].chars().count()));
                let corner = ui.label(galley).rect.min;
                // A long sentence opens at the word.
                if self.sentence != sentence {
                    ui.scroll_to_rect(word.translate(corner.to_vec2()).expand(21.0), None);
                    self.sentence = sentence;
                }
                self.define(row).map(|definition| ui.label(note(format!("{}: {definition}", row.lemma))));
            });
        ui.horizontal(|ui| {
            ui.style_mut().override_text_style = Some(eframe::egui::TextStyle::Small);
            super::row_actions(ui, selection, row)
        })
        .inner
    }

    fn define(&mut self, row: &Substitute) -> Option<&String> {
        let (pos, sense) = row.sense.number?;
        let key = (row.lemma.clone(), pos, sense);
        self.definition.take_if(|known| known.0 != key);
        let look_up =
            || self.dictionary.as_ref()?.define(&crate::english::Dialect::American.spell(&row.lemma), pos, sense);
        self.definition.get_or_insert_with(|| (key, look_up())).1.as_ref()
    }
}
