//! Where the bytes of the text are on the screen. Only the visible rows are measured.

use eframe::egui::epaint::text::PlacedRow;
use eframe::egui::text::CharIndex;
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{Pos2, Rect, Ui, Vec2};

use super::buffer::byte_offset;
use crate::text::{Span, overlap};

pub struct Lines<'a> {
    text: &'a str,
    origin: Vec2,
    rows: Vec<(Span, &'a PlacedRow)>,
}

impl<'a> Lines<'a> {
    pub fn on_screen(ui: &Ui, output: &'a TextEditOutput) -> Self {
        let (text, rows, origin) = (output.galley.text(), &output.galley.rows, output.galley_pos.to_vec2());
        let screen = ui.clip_rect().translate(-origin);
        let (above, rest) = rows.split_at(rows.partition_point(|row| row.max_y() < screen.top()));
        let mut start =
            byte_offset(text, CharIndex(above.iter().map(|row| row.char_count_including_newline().0).sum()));
        let rows = rest.iter().take_while(|row| row.min_y() <= screen.bottom()).map(|row| {
            let span = start..start + byte_offset(&text[start..], row.char_count_including_newline());
            start = span.end;
            (span, row)
        });
        Self { rows: rows.collect(), text, origin }
    }

    pub fn span(&self) -> Span {
        self.rows.first().zip(self.rows.last()).map_or(0..0, |(first, last)| first.0.start..last.0.end)
    }

    /// One for each visible row that the span is on.
    pub fn rects(&self, span: &Span) -> impl Iterator<Item = Rect> {
        self.rows.iter().filter(|(bytes, _)| overlap(bytes, span)).map(|(bytes, row)| {
            let column = |offset| {
                self.text[bytes.clone()].char_indices().take_while(|(at, _)| bytes.start + at < offset).count()
            };
            let x = |offset| row.pos.x + row.x_offset(CharIndex(column(offset)));
            Rect::from_x_y_ranges(x(span.start)..=x(span.end), row.rect().y_range()).translate(self.origin)
        })
    }

    pub fn offset_at(&self, position: Pos2) -> Option<usize> {
        let position = position - self.origin;
        let (bytes, row) = self.rows.iter().find(|(_, row)| row.rect().contains(position))?;
        Some(bytes.start + byte_offset(&self.text[bytes.clone()], row.char_at(position.x - row.pos.x)))
    }
}
