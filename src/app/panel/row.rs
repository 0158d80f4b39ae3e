//! One substitute: its word, its sense, two bars and its score.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Pos2, Rangef, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2,
};

use crate::app::selection::Selection;
use crate::app::theme::{self, Palette};
use crate::suggest::{Method, Origin, Substitute};

/// A row's highlight reaches this far beyond its text.
pub const INSET: f32 = 8.0;
const HEIGHT: f32 = 44.0;
const BAR: f32 = 56.0;
const GAP: f32 = 10.0;
const SCORE: f32 = 36.0;

/// Where the proposal and validation bars stand, in a row that ends at `right`.
fn columns(right: f32) -> [Rangef; 2] {
    [2.0, 1.0].map(|place| right - SCORE - place * (BAR + GAP)).map(|left| Rangef::new(left, left + BAR))
}

fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn headings(ui: &mut Ui, method: Method) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 30.0), Sense::hover());
    let (palette, painter) = (Palette::of(ui), ui.painter());
    for (column, name) in columns(rect.right()).into_iter().zip(["fits here", "keeps the\nmeaning"]) {
        painter.text(pos2(column.min, rect.bottom()), Align2::LEFT_BOTTOM, name, small(), palette.faint_ink);
    }
    painter.text(
        rect.right_bottom(),
        Align2::RIGHT_BOTTOM,
        if method == Method::Writer { "match" } else { "score" },
        small(),
        palette.faint_ink,
    );
}

pub fn divider(ui: &mut Ui) {
    let rect = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover()).0.shrink2(vec2(INSET, 0.0));
    let label =
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, "Less likely", small(), Palette::of(ui).faint_ink);
    ui.painter().hline(label.right() + GAP..=rect.right(), rect.center().y, ui.visuals().window_stroke);
}

pub fn show(ui: &mut Ui, selection: &Selection, row: &Substitute, is_chosen: bool) -> Response {
    let (outer, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
    let is_probability = selection.ranking.as_ref().is_some_and(|ranking| ranking.method == Method::Writer);
    let percent = |share: f32| format!("{:.0}%", 100.0 * share);
    let (word, score) = (
        selection.target.casing.apply(&row.word),
        if is_probability { percent(row.score) } else { format!("{:.3}", row.score) },
    );
    let tag = if row.origins == [Origin::Given] {
        Some("your word")
    } else {
        (selection.is_nearby)(&row.word).then_some("used nearby")
    };
    response.widget_info(|| {
        let bars = format!(
            "{score}, fits here {}, keeps the meaning {}",
            percent(row.proposal_bar()),
            percent(row.validation_bar())
        );
        let value = tag.map_or(bars.clone(), |tag| format!("{bars}, {tag}"));
        WidgetInfo {
            current_text_value: Some(value),
            ..WidgetInfo::selected(Role::ListBoxOption, true, is_chosen, &word)
        }
    });
    if !ui.is_rect_visible(outer) {
        return response;
    }

    let (palette, painter, rect) = (Palette::of(ui), ui.painter(), outer.shrink2(vec2(INSET, 0.0)));
    if is_chosen {
        painter.rect_filled(outer, 6, palette.highlight);
    }
    let has_second_line = tag.is_some() || !row.sense.synonyms.is_empty();
    let (y, columns) = (if has_second_line { rect.top() + 15.0 } else { rect.center().y }, columns(rect.right()));
    line(ui, pos2(rect.left(), y), columns[0].min - GAP, word, theme::serif(17.0), palette.ink);
    let mut start = pos2(rect.left(), rect.top() + 33.0);
    if let Some(tag) = tag {
        let behind = painter.add(eframe::egui::Shape::Noop);
        let label =
            line(ui, start + vec2(5.0, 0.0), rect.right(), tag.into(), small(), palette.ink).expand2(vec2(5.0, 1.0));
        painter.set(behind, eframe::egui::Shape::rect_filled(label, 4, palette.found));
        start.x = label.right() + 6.0;
    }
    line(ui, start, rect.right(), row.sense.synonyms.join(", "), small(), palette.faint_ink);

    let proposal = if row.is_estimate { palette.proposal.gamma_multiply(0.45) } else { palette.proposal };
    for (column, share, colour) in
        [(columns[0], row.proposal_bar(), proposal), (columns[1], row.validation_bar(), palette.validation)]
    {
        let track = Rect::from_x_y_ranges(column, y - 3.0..=y + 3.0);
        painter.rect_filled(track, 3, palette.ink.gamma_multiply(0.1));
        painter.rect_filled(track.split_left_right_at_fraction(share).0, 3, colour);
    }
    painter.text(pos2(rect.right(), y), Align2::RIGHT_CENTER, score, FontId::proportional(12.0), palette.ink);

    let response = response.on_hover_cursor(CursorIcon::PointingHand);
    let is_on_bars = response.hover_pos().is_some_and(|pointer| pointer.x >= columns[0].min);
    if is_on_bars { response.on_hover_text_at_pointer(numbers(row, is_probability)) } else { response }
}

/// Text on one line, centred on `start`'s height and cut short before `right`.
fn line(ui: &Ui, start: Pos2, right: f32, text: String, font: FontId, colour: Color32) -> Rect {
    let job = LayoutJob {
        wrap: TextWrapping::truncate_at_width(right - start.x),
        ..LayoutJob::simple_singleline(text, font, colour)
    };
    let galley = ui.painter().layout_job(job);
    let rect = Align2::LEFT_CENTER.anchor_size(start, galley.size());
    ui.painter().galley(rect.min, galley, colour);
    rect
}

fn numbers(row: &Substitute, is_probability: bool) -> String {
    let estimate = if row.is_estimate { ", estimated from its first piece" } else { "" };
    let score = if is_probability {
        format!("Match: about {:.0}% of readers would accept it", 100.0 * row.score)
    } else {
        format!("Score: {:.4}", row.score)
    };
    format!(
        "Fits here: proposal {:.2}{estimate}\nKeeps the meaning: validation {:.3} of {:.3}\n{score}",
        row.proposal, row.validation, row.full_validation
    )
}
