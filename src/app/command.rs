//! Everything that the user can ask for, and the keys that ask.

use std::path::PathBuf;

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};
use itertools::Itertools;

use super::Page;
use super::settings::Change;
use crate::document::Revision;
use crate::text::{Edit, Span};

/// What a menu item or a shortcut does.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
pub enum Action {
    #[strum(to_string = "Substitutes for this word")]
    Suggest,
    #[strum(to_string = "Next echo")]
    NextEcho,
    #[strum(to_string = "Underline echoes")]
    Echoes,
    Inspector,
    New,
    #[strum(to_string = "Open…")]
    Open,
    Save,
    #[strum(to_string = "Save As…")]
    SaveAs,
    #[strum(to_string = "Recover unsaved text…")]
    Recover,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    #[strum(to_string = "Select all")]
    SelectAll,
    #[strum(to_string = "Find and replace…")]
    Find,
    #[strum(to_string = "Find next")]
    FindNext,
    #[strum(to_string = "Find previous")]
    FindPrevious,
    #[strum(to_string = "Larger text")]
    Larger,
    #[strum(to_string = "Smaller text")]
    Smaller,
    #[strum(to_string = "Usual text size")]
    UsualSize,
    #[strum(to_string = "Settings…")]
    Settings,
    #[strum(to_string = "Keyboard shortcuts")]
    Shortcuts,
    #[strum(to_string = "Go to the menus")]
    Menus,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Do(Action),
    OpenPath(PathBuf),
    /// List substitutes for what is at this span.
    Select(Span),
    /// Put the listed word with this spelling in the text.
    Use(String),
    /// It is dropped unless the text is still at that revision.
    Edit(Revision, Edit),
    /// Say that an edit was refused for its size.
    RefuseGrowth,
    RetryModel,
    Show(Page),
    Set(Change),
    Export {
        name: String,
        bytes: Vec<u8>,
    },
}

impl Action {
    /// The first is the one that menus show.
    pub fn shortcuts(self) -> Vec<KeyboardShortcut> {
        let with = |modifiers| move |key| KeyboardShortcut::new(modifiers, key);
        let (plain, shift) = (with(Modifiers::NONE), with(Modifiers::SHIFT));
        let (command, both) = (with(Modifiers::COMMAND), with(Modifiers::COMMAND | Modifiers::SHIFT));
        match self {
            Self::Suggest => vec![command(Key::J), shift(Key::F7)],
            Self::NextEcho => vec![plain(Key::F8)],
            Self::Echoes => vec![command(Key::E)],
            Self::Inspector => vec![plain(Key::F9)],
            Self::New => vec![command(Key::N)],
            Self::Open => vec![command(Key::O)],
            Self::Save => vec![command(Key::S)],
            Self::SaveAs => vec![both(Key::S)],
            Self::Recover => vec![],
            Self::Quit => vec![command(Key::Q), command(Key::W)],
            Self::Undo => vec![command(Key::Z)],
            Self::Redo => vec![both(Key::Z), command(Key::Y)],
            Self::Cut => vec![command(Key::X)],
            Self::Copy => vec![command(Key::C)],
            Self::Paste => vec![command(Key::V)],
            Self::SelectAll => vec![command(Key::A)],
            Self::Find => vec![command(Key::F), command(Key::H)],
            Self::FindNext => vec![command(Key::G), plain(Key::F3)],
            Self::FindPrevious => vec![both(Key::G), shift(Key::F3)],
            Self::Larger => vec![command(Key::Plus), command(Key::Equals)],
            Self::Smaller => vec![command(Key::Minus)],
            Self::UsualSize => vec![command(Key::Num0)],
            Self::Settings => vec![command(Key::Comma)],
            Self::Shortcuts => vec![plain(Key::F1)],
            Self::Menus => vec![plain(Key::F10)],
        }
    }
}

/// Takes the shortcuts and dropped files out of this frame's input.
pub fn from_input(ctx: &egui::Context, is_in_find: bool) -> Vec<Command> {
    let is_left_to_widgets = |action: &Action| {
        matches!(action, Action::Cut | Action::Copy | Action::Paste | Action::SelectAll)
            || is_in_find && matches!(action, Action::Undo | Action::Redo)
    };
    ctx.input_mut(|input| {
        let actions =
            <Action as strum::VariantArray>::VARIANTS.iter().copied().filter(|action| !is_left_to_widgets(action));
        // A shortcut without Shift also matches with it, so those that have it go first.
        let keys = actions
            .flat_map(|action| action.shortcuts().into_iter().map(move |keys| (action, keys)))
            .sorted_by_key(|(_, keys)| !keys.modifiers.shift);
        let mut commands = keys
            .flat_map(|(action, keys)| {
                vec![Command::Do(action); input.count_and_consume_key(keys.modifiers, keys.logical_key)]
            })
            .collect_vec();
        // egui would delete text on these, which a writer presses to underline or to add a link.
        for key in [Key::U, Key::K] {
            input.consume_key(Modifiers::COMMAND, key);
        }
        commands.extend(input.raw.dropped_files.first().map(|file| Command::OpenPath(file.path().to_owned())));
        commands
    })
}

/// Holds back whatever follows a shortcut or a click. On a slow frame, it would act on the state before them.
pub fn one_at_a_time(events: &mut Vec<Event>, held: &mut Vec<Event>) {
    let is_turning_point = |event: &Event| match event {
        Event::Key { key, pressed: true, modifiers, .. } => {
            modifiers.command || matches!(key, Key::Enter | Key::Escape) || (Key::F1..=Key::F12).contains(key)
        }
        Event::PointerButton { .. } => true,
        _ => false,
    };
    events.splice(..0, held.drain(..));
    if let Some(index) = events.iter().position(is_turning_point) {
        *held = events.split_off(index + 1);
    }
}
