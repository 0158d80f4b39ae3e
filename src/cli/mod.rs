//! The command line. It reads requests and prints answers.

mod model;
mod request;
mod suggest;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand};

use crate::bert::{DeviceChoice, Precision};
use crate::models::DEFAULT_MODEL;
use crate::suggest::{Dropout, Method, Options};
use crate::worker::Setup;

/// The most candidates that one request may validate.
const MAX_CANDIDATES: usize = 1000;

/// An offline writing assistant: click a word, and choose from substitutes that fit the sentence.
#[derive(Parser)]
#[command(name = "motjuste", version)]
pub struct Arguments {
    /// The text or Markdown file to open in the window
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub model: ModelArguments,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print ranked substitutes for a word
    Suggest(suggest::Suggest),
    /// Fetch, list or remove models
    #[command(subcommand)]
    Model(model::Manage),
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArguments {
    /// A hub name or a folder [default: google-bert/bert-base-uncased, or in the window its setting]
    #[arg(long, global = true, value_name = "ID|DIR")]
    pub model: Option<String>,
    /// Where the model runs [default: auto, or in the window its setting]
    #[arg(long, global = true)]
    pub device: Option<DeviceChoice>,
    /// The model's arithmetic
    #[arg(long, global = true, default_value = "auto")]
    pub precision: Precision,
}

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct MethodArguments {
    /// How substitutes are found and ranked
    #[arg(long, default_value = "writer")]
    method: Method,
    /// The share of the word that is hidden from the model
    #[arg(long, default_value = "0.3", value_name = "P|mask")]
    dropout: Dropout,
    /// Chooses what dropout hides
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// How many candidates to validate [default: 26 for writer, 50 for paper]
    #[arg(long, value_name = "N", value_parser = count())]
    candidates: Option<usize>,
}

fn count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_CANDIDATES as u64)
}

impl ModelArguments {
    pub fn name(&self) -> &str {
        self.model.as_deref().unwrap_or(DEFAULT_MODEL)
    }

    /// Downloads the model first if it is not on disk.
    pub fn setup(&self) -> Result<Setup> {
        let folder = model::fetch(self.name())?;
        Ok(Setup { folder, device: self.device.unwrap_or_default(), precision: self.precision })
    }
}

impl MethodArguments {
    pub fn options(&self) -> Options {
        Options { method: self.method, dropout: self.dropout, seed: self.seed, candidates: self.candidates }
    }
}

impl Command {
    pub fn run(self, model: &ModelArguments) -> Result<ExitCode> {
        match self {
            Self::Suggest(suggest) => suggest.run(model),
            Self::Model(manage) => manage.run(model).map(|()| ExitCode::SUCCESS),
        }
    }
}
