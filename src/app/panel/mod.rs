//! The list of substitutes, beside the page.

mod preview;
mod row;

use eframe::egui::{
    self, Align, ComboBox, Context, EventFilter, Frame, Id, Key, Label, Layout, Margin, Modifiers, RichText,
    ScrollArea, Sides, TextEdit, Ui,
};
use preview::Preview;
use strum::VariantArray;

use super::assistant::Assistant;
use super::command::{Action, Command};
use super::files::sentence;
use super::selection::{Order, Selection};
use super::settings::Change;
use super::theme::{self, Palette, note};
use super::{downloads, editor};
use crate::suggest::{Method, Substitute};

const MAX_SEARCH_CHARS: usize = 60;

#[derive(Default)]
pub struct Panel {
    pub order: Order,
    /// The word that was just replaced, and its substitute.
    pub last_change: Option<(String, String)>,
    preview: Preview,
}

fn search_id() -> Id {
    Id::unique("search")
}

/// The keyboard works the list from its search box.
pub fn focus(ctx: &Context) {
    ctx.memory_mut(|memory| memory.request_focus(search_id()));
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, selection: Option<&mut Selection>, assistant: &Assistant) -> Vec<Command> {
        let mut commands = Vec::from_iter(model_notice(ui, assistant));
        let Some(selection) = selection else {
            self.invitation(ui);
            return commands;
        };
        keys(ui, selection, &mut commands);
        self.header(ui, selection);
        if let Some(remark) = remark(selection, assistant) {
            ui.label(RichText::new(remark).weak());
        }
        let Some(ranking) = selection.ranking.clone().filter(|_| !selection.rows.is_empty()) else { return commands };
        row::headings(ui, ranking.method);

        let foot = Frame::new().inner_margin(Margin { top: 10, ..Margin::ZERO });
        let mut list = ui.available_rect_before_wrap();
        let preview = list.split_top_bottom_at_y(list.bottom() - preview::HEIGHT).1;
        list.set_bottom(preview.top());
        let mut list = ui.new_child(egui::UiBuilder::new().max_rect(list.expand2(egui::vec2(row::INSET, 0.0))));
        let area = ScrollArea::vertical().id_salt((selection.target.span.start, &selection.search)).auto_shrink(false);
        area.show(&mut list, |ui| rows(ui, selection, &mut commands));
        ui.painter().hline(preview.x_range(), preview.top(), ui.visuals().window_stroke);
        ui.scope_builder(egui::UiBuilder::new().max_rect(preview), |ui| {
            foot.show(ui, |ui| commands.extend(self.preview.show(ui, selection)))
        });
        commands
    }

    fn invitation(&self, ui: &mut Ui) {
        ui.add_space(22.0);
        let keys = |action: Action| ui.ctx().format_shortcut(&action.shortcuts()[0]);
        let (headline, hint) = match &self.last_change {
            Some((old, new)) => (format!("“{old}” is now “{new}”"), format!("{} undoes it.", keys(Action::Undo))),
            None => (
                "Click a word".into(),
                format!(
                    "Its substitutes will be listed here. You can also select a phrase, or press {} at the caret.",
                    keys(Action::Suggest)
                ),
            ),
        };
        ui.label(RichText::new(headline).font(theme::serif(20.0)));
        ui.weak(hint);
    }

    fn header(&mut self, ui: &mut Ui, selection: &mut Selection) {
        let form = selection
            .ranking
            .as_ref()
            .filter(|ranking| ranking.method == Method::Writer)
            .map(|ranking| ranking.form.to_string());
        let word = RichText::new(&selection.target.passage.word).font(theme::serif(23.0));
        Sides::new().height(36.0).shrink_left().truncate().show(
            ui,
            |ui| ui.label(word),
            |ui| ui.label(note(form.unwrap_or_default())),
        );
        let before = (selection.search.clone(), self.order);
        ui.horizontal(|ui| {
            let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, escape: true, tab: false };
            let search = TextEdit::singleline(&mut selection.search)
                .id(search_id())
                .event_filter(filter)
                .char_limit(MAX_SEARCH_CHARS);
            let search = search
                .hint_text("pre, *ing, or your own word")
                .margin(Margin::symmetric(7, 5))
                .desired_width(ui.available_width() - 104.0);
            ui.add(search).accessible_name("Narrow the list, or try your own word");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let orders = ComboBox::from_id_salt("order").width(96.0).selected_text(self.order.to_string());
                let choices = |ui: &mut Ui| {
                    Order::VARIANTS
                        .iter()
                        .for_each(|&order| drop(ui.selectable_value(&mut self.order, order, order.to_string())))
                };
                orders.show_ui(ui, choices).response.accessible_name("Order");
            });
        });
        if before != (selection.search.clone(), self.order) {
            selection.chosen = None;
            ui.ctx().request_repaint();
        }
    }
}

fn keys(ui: &mut Ui, selection: &mut Selection, commands: &mut Vec<Command>) {
    if !ui.memory(|memory| memory.has_focus(search_id()) || memory.had_focus_last_frame(search_id())) {
        return;
    }
    let count = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
    let steps = count(Key::ArrowDown) - count(Key::ArrowUp) + 8 * (count(Key::PageDown) - count(Key::PageUp));
    if steps != 0 && !selection.rows.is_empty() {
        let index = selection.chosen_index().saturating_add_signed(steps).min(selection.rows.len() - 1);
        (selection.chosen, selection.reveals_chosen) = (Some(selection.rows[index].word.clone()), true);
    }
    if count(Key::Enter) > 0 {
        commands.extend(selection.chosen_row().map(|row| Command::Use(row.word.clone())));
    }
    if count(Key::Escape) > 0 {
        editor::focus(ui.ctx());
    }
}

fn remark(selection: &Selection, assistant: &Assistant) -> Option<String> {
    let lacks_ranker = assistant.running.as_ref().is_some_and(|running| !running.has_ranker)
        && selection.question.options.method == Method::Writer;
    Some(match () {
        () if selection.trouble.is_some() => sentence(selection.trouble.as_ref()?),
        () if assistant.running.is_none() && assistant.trouble.is_none() => {
            "The list will come when the model is ready.".into()
        }
        () if selection.is_waiting && selection.rows.is_empty() => return None,
        () if selection.rows.is_empty() && !selection.search.is_empty() => "No candidate matches that.".into(),
        () if selection.rows.is_empty() => "No substitute fits here.".into(),
        () if selection.first_weak == Some(0) => "No good substitute here. These come nearest.".into(),
        () if lacks_ranker => "This model has no ranker, so this is the paper method's list.".into(),
        () => return None,
    })
}

fn rows(ui: &mut Ui, selection: &mut Selection, commands: &mut Vec<Command>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (chosen, mut hovered) = (selection.chosen_index(), None);
    for (index, substitute) in selection.rows.iter().enumerate() {
        if selection.first_weak == Some(index) && index > 0 {
            row::divider(ui);
        }
        let response = row::show(ui, selection, substitute, index == chosen);
        if index == chosen {
            ui.ctx().accesskit_node_builder(search_id(), |node| node.set_active_descendant(response.id.accesskit_id()));
            if selection.reveals_chosen {
                response.scroll_to_me(None);
            }
        }
        // A pointer at rest must not take the choice back from the arrow keys.
        if index != chosen
            && response.hovered()
            && ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::PointerMoved(_))))
        {
            hovered = Some(substitute.word.clone());
            ui.ctx().request_repaint();
        }
        commands.extend(response.clicked().then(|| Command::Use(substitute.word.clone())));
        response.context_menu(|ui| commands.extend(row_actions(ui, selection, substitute)));
    }
    (selection.chosen, selection.reveals_chosen) = (hovered.or(selection.chosen.take()), false);
}

fn row_actions(ui: &mut Ui, selection: &Selection, row: &Substitute) -> Option<Command> {
    if ui.button("Copy word").clicked() {
        ui.copy_text(selection.target.casing.apply(&row.word));
    }
    if ui.button("Copy sentence").clicked() {
        ui.copy_text(selection.preview(row).0);
    }
    ui.button("Never suggest this")
        .clicked()
        .then(|| Command::Set(Change::Ban(crate::english::Dialect::American.spell(&row.lemma))))
}

/// The download's progress, or why there is no model.
fn model_notice(ui: &mut Ui, assistant: &Assistant) -> Option<Command> {
    let progress = assistant.downloads.progress(&assistant.model);
    if progress.is_none() && assistant.trouble.is_none() {
        return None;
    }
    let card =
        Frame::new().fill(Palette::of(ui).paper).stroke(ui.visuals().window_stroke).corner_radius(8).inner_margin(12);
    let contents = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        let Some(trouble) = &assistant.trouble else {
            ui.label(theme::title("Downloading the language model"));
            ui.weak("This happens once. You can write in the meantime.");
            downloads::progress_bar(ui, progress?);
            return None;
        };
        ui.label(theme::title("The language model is not available"));
        ui.add(Label::new(sentence(trouble)).selectable(true));
        ui.weak("You can still write and save. With no network, copy a model's folder from another computer and choose it in Settings.");
        let retry = |ui: &mut Ui| {
            let (retry, settings) = (ui.button("Try again").clicked(), ui.button("Settings…").clicked());
            retry.then_some(Command::RetryModel).or(settings.then_some(Command::Do(Action::Settings)))
        };
        ui.horizontal(retry).inner
    };
    card.show(ui, contents).inner
}
