//! The user's settings, in a JSON file that several windows may share.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::ops::{Deref, RangeInclusive};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use eframe::egui::ThemePreference;
use serde::{Deserialize, Serialize};

use crate::bert::DeviceChoice;
use crate::document::write_private;
use crate::english::Dialect;
use crate::models::DEFAULT_MODEL;
use crate::suggest::Method;

pub const TEXT_SIZES: RangeInclusive<f32> = 12.0..=36.0;
const RECENT_FILES: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub model: String,
    pub device: DeviceChoice,
    pub method: Method,
    /// None follows the document.
    pub spelling: Option<Dialect>,
    pub theme: Theme,
    pub text_size: f32,
    pub echoes: bool,
    pub never_suggest: BTreeSet<String>,
    pub recent: Vec<PathBuf>,
    /// What a later release has added stays in the file.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Model(String),
    Device(DeviceChoice),
    Method(Method),
    Spelling(Option<Dialect>),
    Theme(Theme),
    TextSize(f32),
    Echoes(bool),
    Ban(String),
    Allow(String),
    Opened(PathBuf),
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            model: DEFAULT_MODEL.into(),
            device: DeviceChoice::default(),
            method: Method::default(),
            spelling: None,
            theme: Theme::default(),
            text_size: 19.0,
            echoes: false,
            never_suggest: BTreeSet::new(),
            recent: Vec::new(),
            unknown: Default::default(),
        }
    }
}

impl From<Theme> for ThemePreference {
    fn from(theme: Theme) -> Self {
        [Self::System, Self::Light, Self::Dark][theme as usize]
    }
}

impl Settings {
    fn apply(&mut self, change: Change) {
        match change {
            Change::Model(model) => self.model = model,
            Change::Device(device) => self.device = device,
            Change::Method(method) => self.method = method,
            Change::Spelling(spelling) => self.spelling = spelling,
            Change::Theme(theme) => self.theme = theme,
            Change::TextSize(size) => self.text_size = size.clamp(*TEXT_SIZES.start(), *TEXT_SIZES.end()),
            Change::Echoes(echoes) => self.echoes = echoes,
            Change::Ban(lemma) => drop(self.never_suggest.insert(lemma)),
            Change::Allow(lemma) => drop(self.never_suggest.remove(&lemma)),
            Change::Opened(path) => {
                self.recent.retain(|other| *other != path);
                // JSON can't hold a name that isn't Unicode.
                self.recent.splice(..0, path.to_str().map(PathBuf::from));
                self.recent.truncate(RECENT_FILES);
            }
        }
    }
}

pub struct SettingsFile {
    settings: Settings,
    path: PathBuf,
}

impl Deref for SettingsFile {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl SettingsFile {
    /// With a notice for the user if the file couldn't be used.
    pub fn open(folder: &Path) -> (Self, Option<String>) {
        let mut file = Self { settings: Settings::default(), path: folder.join("settings.json") };
        let trouble = file.read().unwrap_or_else(|error| Some(format!("Can't read the settings: {error:#}")));
        (file, trouble)
    }

    /// Reads the file again first, so that what another window stored stays.
    pub fn change(&mut self, change: Change) -> Option<String> {
        let reading = self.read();
        self.settings.apply(change);
        let outcome = reading.and_then(|notice| {
            fs::create_dir_all(self.path.with_file_name(""))?;
            write_private(&self.path, &serde_json::to_vec_pretty(&self.settings)?)?;
            Ok(notice)
        });
        outcome.unwrap_or_else(|error| Some(format!("Can't save the settings: {error:#}")))
    }

    /// A damaged file is set aside, with a notice.
    fn read(&mut self) -> Result<Option<String>> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            outcome => outcome?,
        };
        match serde_json::from_str::<Settings>(&encoding_rs::UTF_8.decode(&bytes).0) {
            Ok(settings) => {
                self.settings = settings;
                self.settings.apply(Change::TextSize(self.text_size));
                Ok(None)
            }
            Err(error) => {
                let mut names = (1..).map(|number| self.path.with_file_name(format!("settings.damaged-{number}.json")));
                let aside = names.find(|name| !name.exists()).context("no name is free")?;
                fs::rename(&self.path, &aside)?;
                Ok(Some(format!(
                    "The settings file was damaged ({error}), so it was set aside as {}.",
                    aside.display()
                )))
            }
        }
    }
}
