//! The questions and notices that files give rise to.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Align, Button, Context, Frame, Key, Label, Layout, Margin, RichText, Sides, TextEdit, Ui};
use indicatif::HumanDuration;

use super::{Files, Intent, Purpose, sentence};
use crate::app::pages::modal;
use crate::app::theme::{self, Palette};
use crate::text::count_words;

pub enum Prompt {
    Unsaved(Intent),
    ReadOnly(PathBuf),
    Changed {
        is_saving: bool,
    },
    Unencodable(PathBuf, String),
    /// In place of the system's file dialog.
    Path(Purpose, String),
    /// About the first of the orphans.
    Recovered,
}

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Main,
    Other,
    Cancel,
}

impl Files {
    pub fn show_notices(&mut self, ui: &mut Ui) {
        let unprotected =
            self.recovery.failure().map(|cause| format!("Can't keep a recovery copy of your changes: {cause}."));
        if self.notices.is_empty() && self.save_failure.is_none() && unprotected.is_none() {
            return;
        }
        egui::Panel::top("notices")
            .frame(Frame::new().fill(Palette::of(ui).trouble).inner_margin(Margin::symmetric(14, 7)))
            .show(ui, |ui| {
                let mut is_dismissed = |notice: &String| {
                    Sides::new()
                        .shrink_left()
                        .wrap()
                        .show(ui, |ui| ui.add(Label::new(notice).wrap()), |ui| ui.button("Dismiss").clicked())
                        .1
                };
                self.save_failure.take_if(|failure| is_dismissed(failure));
                self.notices.retain(|notice| !is_dismissed(notice));
                unprotected.map(|notice| ui.label(notice));
            });
    }

    pub(super) fn show_prompt(&mut self, ctx: &Context) {
        let Some(mut prompt) = self.prompt.take() else { return };
        let (title, body, labels) = self.wording(&prompt);
        let (choice, is_dismissed) = modal(ctx, &title, 460.0, |ui| {
            ui.label(body);
            let mut is_entered = false;
            match &mut prompt {
                Prompt::Path(_, path) => {
                    let field = ui
                        .add(TextEdit::singleline(path).desired_width(f32::INFINITY).margin(6).return_key(None))
                        .accessible_name("Path");
                    is_entered = field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                    take_focus(&field);
                }
                Prompt::Recovered => {
                    let start: String = self.orphans[0].document.text().trim_start().chars().take(200).collect();
                    ui.label(RichText::new(start.replace('\n', " ")).font(theme::serif(15.0)).weak());
                }
                _ => {}
            }
            ui.add_space(8.0);
            buttons(ui, labels).or(is_entered.then_some(Choice::Main))
        });
        match choice.or(is_dismissed.then_some(Choice::Cancel)) {
            Some(choice) => {
                self.resolve(prompt, choice);
                ctx.request_repaint();
            }
            None => self.prompt = Some(prompt),
        }
    }

    /// A title, a text, and the labels of the main, other and cancelling buttons.
    fn wording(&self, prompt: &Prompt) -> (String, String, [&'static str; 3]) {
        let name = self.document.name();
        match prompt {
            Prompt::Unsaved(_) => (
                format!("Save the changes to {name}?"),
                "They will be lost if you don't.".into(),
                ["Save", "Don't save", "Cancel"],
            ),
            Prompt::ReadOnly(path) => (
                "The file is read-only".into(),
                format!("{} can't be changed. You can save your text under another name.", path.display()),
                ["Save As…", "", "Cancel"],
            ),
            Prompt::Changed { is_saving } => (
                format!("Another program changed {name}"),
                "You have changes of your own. If you load the other version, Undo brings yours back.".into(),
                if *is_saving {
                    ["Load the other version", "Overwrite it", "Cancel"]
                } else {
                    ["Keep mine", "Load the other version", ""]
                },
            ),
            Prompt::Unencodable(_, cause) => (
                "Switch to UTF-8?".into(),
                format!("The file's encoding can't hold all of the text: {cause}. UTF-8 can."),
                ["Save as UTF-8", "", "Cancel"],
            ),
            Prompt::Path(Purpose::Open, _) => ("Open a file".into(), "Type its path.".into(), ["Open", "", "Cancel"]),
            Prompt::Path(_, path) if Path::new(path).is_file() => {
                ("Save as".into(), "There is already a file with this name.".into(), ["Replace it", "", "Cancel"])
            }
            Prompt::Path(..) => ("Save as".into(), "Type the new file's path.".into(), ["Save", "", "Cancel"]),
            Prompt::Recovered => {
                let (orphan, more) = (&self.orphans[0], self.orphans.len() - 1);
                let (words, age) =
                    (count_words(orphan.document.text()), HumanDuration(orphan.written.elapsed().unwrap_or_default()));
                let others =
                    if more > 0 { format!(" File ▸ Recover unsaved text has {more} more.") } else { String::new() };
                let body = format!(
                    "Motjuste closed without saving {} ({words} words, {age} ago).{others}",
                    orphan.document.name()
                );
                ("Restore unsaved text?".into(), body, ["Restore", "Discard", "Not now"])
            }
        }
    }

    fn resolve(&mut self, prompt: Prompt, choice: Choice) {
        match (prompt, choice) {
            (Prompt::Unsaved(intent), Choice::Main) => {
                self.after_saving = Some(intent);
                self.save();
            }
            (Prompt::Unsaved(intent), Choice::Other) => self.fulfil(intent),
            (Prompt::ReadOnly(_), Choice::Main) => self.save_as(),
            (Prompt::Changed { is_saving: true }, Choice::Main)
            | (Prompt::Changed { is_saving: false }, Choice::Other) => {
                self.after_saving = None;
                self.reload();
            }
            (Prompt::Changed { is_saving: true }, Choice::Other) => {
                self.document.overrule_disk();
                self.save();
            }
            (Prompt::Changed { is_saving: false }, Choice::Main) => self.document.overrule_disk(),
            (Prompt::Unencodable(path, _), Choice::Main) => {
                self.document.use_utf8();
                self.save_to(path);
            }
            (Prompt::Path(purpose, path), Choice::Main) => self.use_path(purpose, path.trim().into()),
            (Prompt::Recovered, Choice::Main) => {
                let orphan = std::mem::take(&mut self.orphans).swap_remove(0);
                self.pursue(Intent::Restore(Box::new(orphan)));
            }
            (Prompt::Recovered, Choice::Other) => {
                if let Err(error) = self.orphans.remove(0).discard() {
                    self.notify(sentence(&format!("can't discard the copy: {error}")));
                }
                self.prompt = (!self.orphans.is_empty()).then_some(Prompt::Recovered);
            }
            _ => {
                self.orphans.clear();
                self.after_saving = None;
            }
        }
    }
}

/// Unless something else in the dialog has it.
fn take_focus(response: &egui::Response) {
    if response.ctx.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
}

fn buttons(ui: &mut Ui, labels: [&str; 3]) -> Option<Choice> {
    let palette = Palette::of(ui);
    let row = |ui: &mut Ui| {
        let mut chosen = None;
        for (label, choice) in
            labels.into_iter().zip([Choice::Main, Choice::Other, Choice::Cancel]).filter(|(label, _)| !label.is_empty())
        {
            let response = match choice {
                Choice::Main => ui.add(Button::new(RichText::new(label).color(palette.paper)).fill(palette.proposal)),
                _ => ui.button(label),
            };
            take_focus(&response);
            // A prompt can come in the middle of a sentence, so the space bar must not answer it.
            chosen =
                chosen.or((response.clicked() && !ui.input(|input| input.key_pressed(Key::Space))).then_some(choice));
        }
        chosen
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}
