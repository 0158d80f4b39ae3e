//! The line at the foot of the window.

use eframe::egui::{Label, Sides, Ui};
use indicatif::HumanCount;

use super::assistant::Assistant;
use super::theme::note;
use crate::document::Document;
use crate::text::Format;

pub fn show(ui: &mut Ui, document: &Document, words: usize, assistant: &Assistant) {
    ui.spacing_mut().interact_size.y = 16.0;
    let format = if document.format() == Format::Markdown { "Markdown" } else { "Plain text" };
    let text = format!(
        "{} word{}  ·  {format}  ·  {}",
        HumanCount(words as u64),
        if words == 1 { "" } else { "s" },
        document.encoding()
    );
    let mut model =
        vec![assistant.model.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default().to_owned()];
    match &assistant.running {
        _ if assistant.downloads.progress(&assistant.model).is_some() => model.push("downloading".into()),
        _ if assistant.trouble.is_some() => model.push("not available".into()),
        None => model.push("loading".into()),
        Some(running) => {
            model.push(running.backend.clone());
            model.extend(running.fallback.clone());
            model.extend(assistant.last_click.map(|time| format!("{} ms", time.as_millis())));
        }
    }
    Sides::new().shrink_right().truncate().show(
        ui,
        |ui| ui.label(note(text)),
        |ui| ui.add(Label::new(note(model.join("  ·  "))).truncate()),
    );
}
