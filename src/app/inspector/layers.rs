//! What happens at each depth of the model.

use eframe::egui::{Align2, FontId, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use egui_plot::{Line, Plot, Points, uniform_grid_spacer};
use itertools::Itertools;

use crate::app::theme::{Palette, note};
use crate::suggest::{Explanation, Overview};

/// Attention at which a cell has its full colour.
const FULL_ATTENTION: f32 = 0.15;

/// A plot to read, not to move.
pub fn fixed<'a>(plot: Plot<'a>, palette: &Palette) -> Plot<'a> {
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    plot.show_x(false)
        .show_y(false)
        .show_crosshair(false)
        .sense(Sense::CLICK)
        .grid_color(palette.line)
        .grid_spacing(24.0..=80.0)
}

pub fn show(ui: &mut Ui, word: &str, explanation: &Explanation, overview: &Overview) {
    let height = (ui.clip_rect().height() - 48.0).max(120.0);
    ui.columns(2, |columns| {
        let caption = |ui: &mut Ui, text| ui.vertical(|ui| ui.label(note(text)));
        caption(&mut columns[0], format!("Cosine of “{word}” with the word, from the static embedding (0) up"));
        similarity(&mut columns[0], &explanation.similarity_by_depth, height);
        caption(
            &mut columns[1],
            format!("Mean attention to the word, by layer and head. Full colour is {FULL_ATTENTION}"),
        );
        attention_map(&mut columns[1], &overview.attention, height);
    });
}

fn similarity(ui: &mut Ui, cosines: &[f32], height: f32) {
    let palette = Palette::of(ui);
    let points = cosines.iter().zip(0..).map(|(&cosine, depth)| [f64::from(depth), f64::from(cosine)]).collect_vec();
    let plot =
        fixed(Plot::new("depths"), palette).height(height).include_y(0.0).include_y(1.0).x_axis_label(note("layer"));
    let plot = plot
        .x_grid_spacer(uniform_grid_spacer(|_| [2.0, 6.0, 12.0]))
        .y_grid_spacer(uniform_grid_spacer(|_| [0.25, 0.5, 1.0]));
    let plot = plot.y_axis_formatter(|mark, _| mark.value.to_string());
    let shown = plot.show(ui, |plot| {
        plot.line(Line::new("", points.clone()).color(palette.validation).width(2.0));
        plot.points(Points::new("", points).color(palette.validation).radius(3.0));
    });
    let values = cosines.iter().map(|cosine| format!("{cosine:.2}")).join(", ");
    shown.response.widget_info(|| WidgetInfo {
        current_text_value: Some(values.clone()),
        ..WidgetInfo::labeled(Role::Image, true, "Similarity at each depth")
    });
    shown.response.on_hover_text(values);
}

fn attention_map(ui: &mut Ui, attention: &[Vec<f32>], height: f32) {
    let (palette, layers, heads) = (Palette::of(ui), attention.len(), attention[0].len());
    let (outer, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let map = Rect::from_min_max(outer.min + vec2(20.0, 0.0), outer.max - vec2(0.0, 30.0));
    let size = map.size() / vec2(heads as f32, layers as f32);
    let cell = |layer: usize, head: usize| {
        Rect::from_min_size(map.min + size * vec2(head as f32, (layers - 1 - layer) as f32), size)
    };
    let label = |place, anchor, text: String| {
        ui.painter().text(place, anchor, text, FontId::proportional(11.0), palette.faint_ink)
    };
    let cells = (0..layers).cartesian_product(0..heads).collect_vec();
    for &(layer, head) in &cells {
        let share = (attention[layer][head] / FULL_ATTENTION).min(1.0);
        ui.painter().rect_filled(
            cell(layer, head).shrink(0.5),
            1,
            palette.paper.lerp_to_gamma(palette.proposal, share),
        );
    }
    for layer in (0..layers).filter(|layer| layer % 4 == 3 || *layer == 0) {
        label(pos2(map.left() - 4.0, cell(layer, 0).center().y), Align2::RIGHT_CENTER, (layer + 1).to_string());
    }
    for head in (0..heads).filter(|head| head % 4 == 3 || *head == 0) {
        label(pos2(cell(0, head).center().x, map.bottom() + 2.0), Align2::CENTER_TOP, (head + 1).to_string());
    }
    label(pos2(map.center().x, outer.bottom()), Align2::CENTER_BOTTOM, "head".into());

    let describe = |&(layer, head): &(usize, usize)| {
        format!("layer {}, head {}: {:.3}", layer + 1, head + 1, attention[layer][head])
    };
    let strongest = cells
        .iter()
        .max_by(|a, b| attention[a.0][a.1].total_cmp(&attention[b.0][b.1]))
        .map(|cell| format!("strongest at {}", describe(cell)));
    response.widget_info(|| WidgetInfo {
        current_text_value: strongest.clone(),
        ..WidgetInfo::labeled(Role::Image, true, "Attention by layer and head")
    });
    if let Some(hovered) = response
        .hover_pos()
        .and_then(|pointer| cells.iter().find(|&&(layer, head)| cell(layer, head).contains(pointer)))
    {
        response.on_hover_text_at_pointer(describe(hovered));
    }
}
