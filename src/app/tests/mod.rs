//! The window's flows, through its accessibility tree and with the real model.

mod editing;
mod files;
mod substitutes;

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tempfile::TempDir;

use super::{App, Launch};

use crate::models::Store;

const WINE: &str = "The wine he sent me is too strong to drink.";

struct Window {
    harness: Harness<'static, App>,
    home: TempDir,
}

impl Window {
    /// With no model, and no way to get one.
    fn editing(bytes: impl AsRef<[u8]>) -> Self {
        Self::in_home(Self::home(bytes), None)
    }

    fn suggesting(text: &str) -> Self {
        let mut window = Self::in_home(Self::home(text), Some(crate::testing::model_folder()));
        window.wait_until(|window| window.app().assistant.running.is_some());
        window
    }

    fn home(bytes: impl AsRef<[u8]>) -> TempDir {
        let home = TempDir::new().unwrap();
        fs::write(home.path().join("draft.txt"), bytes).unwrap();
        home
    }

    fn in_home(home: TempDir, model: Option<PathBuf>) -> Self {
        let path = |name| home.path().join(name);
        let launch = Launch {
            model: model.map(|folder| folder.display().to_string()),

            store: Store { folder: path("models"), shared_cache: path("cache"), is_offline: true },
            ..Launch::apart(path("draft.txt")).unwrap()
        };
        let harness = Harness::builder()
            .with_size([900.0, 600.0])
            .with_step_dt(0.05)
            .allow_missing_glyphs()
            .build_eframe(|context| App::new(&context.egui_ctx, launch));
        let mut window = Self { harness, home };
        window.settle();
        window
    }

    /// Ends the program without a word, and starts it again.
    fn restart(self) -> Self {
        drop(self.harness);
        Self::in_home(self.home, None)
    }

    fn app(&self) -> &App {
        self.harness.state()
    }

    fn text(&self) -> &str {
        self.app().files.document.text()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn on_disk(&self) -> String {
        fs::read_to_string(self.path("draft.txt")).unwrap()
    }

    fn settle(&mut self) {
        self.harness.run_steps(4);
    }

    /// The deadline only ends a test that would hang.
    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    fn command(&mut self, key: Key) {
        self.press_with(Modifiers::COMMAND, key);
    }

    fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn write(&mut self, text: &str) {
        text.chars().for_each(|letter| self.harness.event(Event::Text(letter.into())));
        self.settle();
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    /// A place in a word on the first line.
    fn place_of(&self, word: &str) -> Pos2 {
        let before = &self.text()[..self.text().find(word).unwrap() + 2];
        let font = super::theme::serif(self.app().settings.text_size);
        let width =
            self.harness.ctx.fonts_mut(|fonts| fonts.layout_no_wrap(before.into(), font, Default::default()).size().x);
        self.harness.get_by_label("Document").rect().min + vec2(20.0 + width, 50.0)
    }

    fn click_word(&mut self, word: &str, button: PointerButton) {
        let pos = self.place_of(word);
        self.harness.hover_at(pos);
        for pressed in [true, false] {
            self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.settle();
    }

    fn list(&mut self, word: &str) -> Vec<String> {
        self.click_word(word, PointerButton::Primary);
        self.rows()
    }

    fn rows(&mut self) -> Vec<String> {
        self.wait_until(|window| window.app().selection.as_ref().is_some_and(|selection| !selection.is_waiting));
        self.harness.query_all_by_role(Role::ListBoxOption).map(|row| row.accesskit_node().label().unwrap()).collect()
    }

    fn give_path(&mut self, name: &str) {
        self.command(Key::A);
        self.harness.event(Event::Paste(self.path(name).display().to_string()));
        self.press(Key::Enter);
    }
}
