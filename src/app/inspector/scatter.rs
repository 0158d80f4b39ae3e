//! Proposal against validation, linked with the list.

use eframe::egui::{Align2, CursorIcon, FontId, Pos2, Rect, RichText, Role, Ui, WidgetInfo, vec2};
use egui_plot::{Plot, PlotPoint, Points, uniform_grid_spacer};
use itertools::Itertools;

use crate::app::selection::{Order, Selection};
use crate::app::theme::{Palette, note};

/// How near the pointer must be to a point, on the screen.
const REACH: f32 = 14.0;

pub fn show(ui: &mut Ui, selection: &mut Selection, order: &mut Order) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.label(note("Sort the list by  "));
        for (choice, name) in [(Order::Best, "score"), (Order::Proposal, "proposal"), (Order::Validation, "validation")]
        {
            ui.selectable_value(order, choice, RichText::new(name).small());
        }
    });
    let (palette, rows, chosen) = (Palette::of(ui), &selection.rows, selection.chosen_index());
    let points = rows.iter().map(|row| [f64::from(row.proposal), f64::from(row.validation)]).collect_vec();
    let plot = Plot::new("scores")
        .x_axis_label(note("proposal: fits here"))
        .y_axis_label(note("validation: keeps the meaning"));
    // About four whole numbers along the axis.
    let plot = plot.x_grid_spacer(uniform_grid_spacer(|axis| {
        [1.0, 2.0, 4.0].map(|times| times * ((axis.bounds.1 - axis.bounds.0) / 4.0).ceil())
    }));
    let shown = super::layers::fixed(plot, palette).set_margin_fraction(vec2(0.1, 0.1)).show(ui, |plot| {
        for (index, (row, &point)) in rows.iter().zip(&points).enumerate() {
            let is_weak = selection.ranking.as_ref().and_then(|ranking| ranking.is_confident(row)) == Some(false);
            let (colour, radius) = if index == chosen { (palette.validation, 6.0) } else { (palette.proposal, 3.5) };
            plot.points(
                Points::new("", point)
                    .color(colour)
                    .radius(radius)
                    .filled(!is_weak || index == chosen)
                    .allow_hover(false),
            );
        }
    });
    shown
        .response
        .widget_info(|| WidgetInfo::labeled(Role::Image, true, "Scatter plot of proposal against validation"));

    let places = points.iter().map(|&point| shown.transform.position_from_point(&PlotPoint::from(point))).collect_vec();
    let mut taken = places.iter().map(|&place| Rect::from_center_size(place, vec2(7.0, 7.0))).collect_vec();
    // The best rows are labelled first. A label that finds no room is left for the pointer to bring up.
    for index in std::iter::once(chosen).chain((0..rows.len()).filter(|&index| index != chosen)) {
        let colour = if index == chosen { palette.ink } else { palette.faint_ink };
        let label = ui.painter().layout_no_wrap(
            rows[index].word.clone(),
            FontId::proportional(if index == chosen { 13.0 } else { 11.0 }),
            colour,
        );
        let sides = [
            (Align2::LEFT_CENTER, vec2(8.0, 0.0)),
            (Align2::RIGHT_CENTER, vec2(-8.0, 0.0)),
            (Align2::CENTER_BOTTOM, vec2(0.0, -6.0)),
            (Align2::CENTER_TOP, vec2(0.0, 6.0)),
        ];
        let inside = sides
            .iter()
            .map(|&(anchor, offset)| anchor.anchor_size(places[index] + offset, label.size()))
            .filter(|rect| shown.transform.frame().contains_rect(*rect));
        let free = inside.clone().find(|rect| taken.iter().all(|other| !other.intersects(*rect)));
        if let Some(rect) = free.or(inside.clone().next().filter(|_| index == chosen)) {
            ui.painter().galley(rect.min, label, colour);
            taken.push(rect);
        }
    }

    let nearest = |pointer: Pos2| {
        places
            .iter()
            .map(|place| place.distance(pointer))
            .enumerate()
            .filter(|(_, distance)| *distance <= REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
    };
    if let Some((index, _)) = shown.response.hover_pos().and_then(nearest) {
        ui.set_cursor_icon(CursorIcon::PointingHand);
        if index != chosen && (shown.response.clicked() || ui.input(|input| input.pointer.is_moving())) {
            (selection.chosen, selection.reveals_chosen) = (Some(selection.rows[index].word.clone()), true);
            ui.ctx().request_repaint();
        }
    }
}
