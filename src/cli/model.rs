//! `motjuste model`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::{DecimalBytes, ProgressBar, ProgressFinish, ProgressStyle};

use super::ModelArguments;
use crate::Folders;
use crate::models::{PINNED, Store};

#[derive(clap::Subcommand)]
pub enum Manage {
    /// Download a model, unless it is on disk, and print its folder
    Fetch {
        /// Its hub name [default: google-bert/bert-base-uncased]
        id: Option<String>,
    },
    /// Show the models on disk, and the others that Motjuste has a ranker for
    List,
    /// Delete a model that Motjuste downloaded
    Remove {
        /// Its hub name
        id: String,
    },
}

fn store() -> Result<Store> {
    Ok(Store::of_user(&Folders::of_user()?.data))
}

impl Manage {
    pub fn run(self, model: &ModelArguments) -> Result<()> {
        let mut out = std::io::stdout().lock();
        match self {
            Self::Fetch { id } => writeln!(out, "{}", fetch(id.as_deref().unwrap_or(model.name()))?.display())?,
            Self::Remove { id } => store()?.remove(&id)?,
            Self::List => {
                let installed = store()?.list();
                for model in &installed {
                    writeln!(
                        out,
                        "{:34} {:>10}  {}",
                        model.id,
                        DecimalBytes(model.bytes).to_string(),
                        model.folder.display()
                    )?;
                }
                for missing in PINNED.iter().filter(|pinned| installed.iter().all(|model| model.id != pinned.id)) {
                    writeln!(out, "{:34} not downloaded ({})", missing.id, missing.summary)?;
                }
            }
        }
        Ok(())
    }
}

pub fn fetch(model: &str) -> Result<PathBuf> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}")?;
    let bar = ProgressBar::no_length()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
        .with_message(format!("Downloading {model}"));
    store()?.fetch(model, move |progress| {
        bar.set_length(progress.total);
        bar.set_position(progress.done);
    })
}
