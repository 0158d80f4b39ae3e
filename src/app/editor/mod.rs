//! The page: egui's own text editor, on our document, with marks painted under it.

mod buffer;
mod lines;

use std::time::Duration;

use buffer::{Buffer, byte_offset};
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{Align, Context, Frame, Id, Margin, Popup, Rect, ScrollArea, Shape, Stroke, TextEdit, Ui, vec2};
use lines::Lines;
use regex::Regex;

use super::theme::{self, Palette};
use crate::document::{Document, Revision};
use crate::english::{Dialect, echoes};
use crate::text::{Prose, Span, count_words, widen};

/// The column's width in ems: about 70 characters.
const MEASURE: f32 = 34.0;
/// Work that reads the whole text waits for a pause in typing of this many seconds.
const PAUSE: f64 = 0.3;
/// Echoes are found this many bytes beyond the screen, so that scrolling seldom needs more.
const ECHO_MARGIN: usize = 2_000;

/// What takes a pass over the whole text to know.
pub struct Study {
    revision: Revision,
    pub prose: Prose,
    pub dialect: Dialect,
    words: usize,
}

pub struct Marks<'a> {
    pub target: Option<Span>,
    pub finder: Option<&'a Regex>,
    pub has_echoes: bool,
}

pub enum Gesture {
    Chose(Span),
    /// The pointer or the caret has come to a place.
    Rests(Span),
    Typed,
    /// A paste was too large.
    Overflowed,
}

#[derive(Default)]
pub struct Editor {
    study: Option<Study>,
    cursor: CCursorRange,
    /// Whether we moved the cursor, so that the widget must be told and must scroll to it.
    is_cursor_ours: bool,
    typed_at: Option<f64>,
    /// The text and the part of it that was searched, and the echoes there.
    echoes: Option<(Revision, Span, Vec<Span>)>,
    last_caret: Span,
    last_pointer: Option<usize>,
}

fn id() -> Id {
    Id::unique("document")
}

pub fn focus(ctx: &Context) {
    if !ctx.memory(|memory| memory.has_focus(id())) {
        ctx.memory_mut(|memory| memory.request_focus(id()));
        ctx.request_repaint();
    }
}

impl Editor {
    pub fn study(&mut self, document: &Document) -> &Study {
        self.study.take_if(|study| study.revision != document.revision());
        self.study.get_or_insert_with(|| {
            let prose = Prose::new(document.text(), document.format());
            Study {
                revision: document.revision(),
                dialect: Dialect::of(prose.visible()),
                words: count_words(prose.visible()),
                prose,
            }
        })
    }

    /// As of the last pause in typing.
    pub fn word_count(&self) -> usize {
        self.study.as_ref().map_or(0, |study| study.words)
    }

    pub fn selected(&self, document: &Document) -> Span {
        let chars = self.cursor.as_sorted_char_range();
        byte_offset(document.text(), chars.start)..byte_offset(document.text(), chars.end)
    }

    pub fn select(&mut self, document: &Document, span: Span) {
        let cursor = |offset| CCursor::new(document.text()[..offset].chars().count());
        (self.cursor, self.is_cursor_ours) = (CCursorRange::two(cursor(span.start), cursor(span.end)), true);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        size: f32,
        marks: Marks,
        menu: impl FnOnce(&mut Ui),
    ) -> Option<Gesture> {
        let area = ui.available_size();
        let side = ((area.x - MEASURE * size) / 2.0).max(28.0).round();
        let page = |ui: &mut Ui| {
            let under_text = ui.painter().add(Shape::Noop);
            let (is_cursor_ours, cursor_before) = (std::mem::take(&mut self.is_cursor_ours), self.cursor);
            let mut state = TextEdit::load_state(ui.ctx(), id()).unwrap_or_default();
            // Its own undo would keep a hundred copies of the text.
            state.clear_undoer();
            if is_cursor_ours {
                state.cursor.set_char_range(Some(self.cursor));
            }
            state.store(ui.ctx(), id());

            let mut buffer = Buffer::new(document);
            let widget = TextEdit::multiline(&mut buffer).id(id()).font(theme::serif(size)).lock_focus(true);
            let widget = widget.frame(Frame::new().inner_margin(Margin { left: 20, right: 20, top: 36, bottom: 96 }));
            let width = area.x - 2.0 * side + 40.0;
            let output = ui.horizontal_top(|ui| {
                ui.add_space(side - 20.0);
                widget.desired_width(width).min_size(vec2(width, area.y)).show(ui)
            });
            let (output, Buffer { edits, has_overflowed, .. }) = (output.inner, buffer);
            let response = output.response.response.clone().accessible_name("Document");
            self.cursor = output.state.cursor.char_range().unwrap_or(self.cursor);
            if is_cursor_ours {
                let caret = output.galley.pos_from_cursor(self.cursor.primary).translate(output.galley_pos.to_vec2());
                ui.scroll_to_rect(caret, (!ui.clip_rect().contains_rect(caret)).then_some(Align::Center));
            }
            // A right click in a selection keeps it, for the menu.
            if ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released())
                && cursor_before.contains(self.cursor)
                && cursor_before != self.cursor
            {
                (self.cursor, self.is_cursor_ours) = (cursor_before, true);
            }
            Popup::context_menu(&response).show(menu);

            if !edits.is_empty() {
                self.typed_at = Some(ui.input(|input| input.time));
                for (_, _, spans) in &mut self.echoes.iter_mut() {
                    *spans = spans
                        .iter()
                        .filter_map(|span| edits.iter().try_fold(span.clone(), |span, edit| edit.moved(&span)))
                        .collect();
                }
            }
            let is_typing = self.is_typing(ui);
            let lines = Lines::on_screen(ui, &output);
            let marks = Marks { target: marks.target.filter(|_| edits.is_empty()), ..marks };
            let shapes = self.paint(ui, document, &lines, marks, is_typing);
            ui.painter().set(under_text, shapes);
            match () {
                () if has_overflowed => Some(Gesture::Overflowed),
                () if !edits.is_empty() => Some(Gesture::Typed),
                () => self.gesture(ui, document, &output, &lines, is_typing),
            }
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, page).inner
    }

    fn is_typing(&mut self, ui: &Ui) -> bool {
        let now = ui.input(|input| input.time);
        self.typed_at.take_if(|typed_at| now - *typed_at >= PAUSE);
        self.typed_at
            .inspect(|typed_at| ui.ctx().request_repaint_after(Duration::from_secs_f64(typed_at + PAUSE - now)))
            .is_some()
    }

    fn gesture(
        &mut self,
        ui: &Ui,
        document: &Document,
        output: &TextEditOutput,
        lines: &Lines,
        is_typing: bool,
    ) -> Option<Gesture> {
        let response = &output.response.response;
        if response.clicked() || response.secondary_clicked() || response.drag_stopped() {
            self.last_caret = self.selected(document);
            return Some(Gesture::Chose(self.last_caret.clone()));
        }
        if is_typing {
            return None;
        }
        let pointer = response
            .hover_pos()
            .filter(|_| ui.input(|input| input.pointer.is_moving() || input.is_scrolling()))
            .and_then(|position| lines.offset_at(position));
        if let Some(offset) = pointer.filter(|_| std::mem::replace(&mut self.last_pointer, pointer) != pointer) {
            let offset = document.text().floor_char_boundary(offset);
            return Some(Gesture::Rests(offset..offset));
        }
        let caret = self.selected(document);
        (std::mem::replace(&mut self.last_caret, caret.clone()) != caret).then_some(Gesture::Rests(caret))
    }

    fn paint(&mut self, ui: &Ui, document: &Document, lines: &Lines, marks: Marks, is_typing: bool) -> Vec<Shape> {
        let (palette, screen) = (Palette::of(ui), widen(document.text(), &lines.span(), 0));
        if !is_typing && self.study.as_ref().is_none_or(|study| study.revision != document.revision()) {
            self.study(document);
            // The word count was drawn before this.
            ui.ctx().request_repaint();
        }
        let is_current = |(revision, searched, _): &mut (Revision, Span, _)| {
            *revision == document.revision() && searched.start <= screen.start && screen.end <= searched.end
        };
        self.echoes.take_if(|echoes| !marks.has_echoes || !is_typing && !is_current(echoes));
        if marks.has_echoes && !is_typing && self.echoes.is_none() {
            let searched = widen(document.text(), &screen, ECHO_MARGIN);
            self.echoes = Some((document.revision(), searched.clone(), echoes(&self.study(document).prose, &searched)));
        }

        let mut shapes = Vec::new();
        let mut fill = |span: &Span, colour| {
            shapes.extend(lines.rects(span).map(|rect| Shape::rect_filled(rect.expand2(vec2(2.0, -2.0)), 4, colour)))
        };
        if let Some(finder) = marks.finder {
            let selected = self.selected(document);
            for found in finder
                .find_iter(&document.text()[screen.clone()])
                .map(|found| screen.start + found.start()..screen.start + found.end())
            {
                fill(
                    &found,
                    if found == selected {
                        palette.found.lerp_to_gamma(palette.validation, 0.5)
                    } else {
                        palette.found
                    },
                );
            }
        }
        marks.target.iter().for_each(|target| fill(target, palette.highlight));
        let underline = |rect: Rect| {
            Shape::hline(rect.x_range(), rect.bottom() - 0.16 * rect.height(), Stroke::new(1.5, palette.validation))
        };
        shapes
            .extend(self.echoes.iter().flat_map(|echoes| &echoes.2).flat_map(|echo| lines.rects(echo)).map(underline));
        shapes
    }
}
