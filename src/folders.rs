use std::path::PathBuf;

use anyhow::{Context, Result};

/// Where Motjuste keeps things for a user.
#[derive(Clone, Debug)]
pub struct Folders {
    /// Models and recovery copies.
    pub data: PathBuf,
    pub settings: PathBuf,
}

impl Folders {
    pub fn of_user() -> Result<Self> {
        let folders = directories::ProjectDirs::from("", "", "Motjuste").context("can't find the home folder")?;
        Ok(Self { data: folders.data_local_dir().to_owned(), settings: folders.config_dir().to_owned() })
    }
}
