//! Maintainers' jobs, run by `motjuste-lab`: building the lexicon, training, scoring and packaging aids.

mod benchmarks;
mod fit;
mod lexicon;
mod metrics;
mod opposites;
mod score;
mod scowl;
mod taboo;
mod train_ranker;
mod train_tagger;
mod wordnet;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use benchmarks::{Benchmark, Item, Split};
use clap::{Args, CommandFactory, Parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use wordnet::WordNet;

use crate::bert::{Backend, Bert};
use crate::cli::{self, MethodArguments, ModelArguments};
use crate::suggest::Method;
use crate::worker::Resident;

/// Motjuste's maintenance jobs. Run them from the top of the checkout.
#[derive(Parser)]
enum Job {
    /// Build the lexicon from WordNet, Moby and SCOWL
    Lexicon {
        #[command(flatten)]
        wordnet: WordNetFolder,
        #[arg(long, default_value = "/usr/share/dict/scowl")]
        scowl: PathBuf,
        #[arg(long, default_value = "assets/lexicon.bin")]
        out: PathBuf,
    },
    /// Train a model's tagger and rankers on the training splits
    Train {
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        model: ModelArguments,
        /// Use every Nth target of CoInCo
        #[arg(long, default_value_t = 1, value_name = "N")]
        every: usize,
        /// Write the feature tables to this folder
        #[arg(long)]
        dump: Option<PathBuf>,
        /// The asset to write [default: assets/trained/MODEL.json.gz]
        #[arg(long)]
        out: Option<PathBuf>,
    },
    /// Score a method on benchmarks
    Score {
        #[arg(required = true)]
        benchmarks: Vec<Benchmark>,
        #[command(flatten)]
        data: Data,
        #[command(flatten)]
        model: ModelArguments,
        #[command(flatten)]
        method: MethodArguments,
        #[arg(long, default_value = "test")]
        split: Split,
        /// Use every Nth target
        #[arg(long, default_value_t = 1, value_name = "N")]
        every: usize,
        /// Rank the pooled candidates of LS07 or CoInCo, and report GAP
        #[arg(long)]
        gap: bool,
        /// Score a file of answers to Swords, and run no model
        #[arg(long)]
        answers: Option<PathBuf>,
    },
    /// Write the man pages and shell completions to a folder
    Manual { folder: PathBuf },
}

#[derive(Args)]
struct WordNetFolder {
    #[arg(long, default_value = "/usr/share/wordnet")]
    wordnet: PathBuf,
}

#[derive(Args)]
struct Data {
    /// The folder that holds swords/, ls07/, coinco/ and ud-ewt/
    #[arg(long)]
    data: PathBuf,
    #[command(flatten)]
    folder: WordNetFolder,
}

impl Data {
    fn items(&self, benchmark: Benchmark, split: Split, every: usize, wordnet: &WordNet) -> Result<Vec<Item>> {
        Ok(benchmark.read(&self.data, split, wordnet)?.into_iter().step_by(every.max(1)).collect())
    }
}

pub fn run() -> Result<()> {
    match Job::parse() {
        Job::Lexicon { wordnet, scowl, out } => {
            Ok(fs::write(out, lexicon::build(&WordNet::read(&wordnet.wordnet)?, &scowl::Scowl::read(&scowl)?)?)?)
        }
        Job::Train { data, model, every, dump, out } => {
            let wordnet = WordNet::read(&data.folder.wordnet)?;
            let set =
                |(benchmark, every)| anyhow::Ok((benchmark, data.items(benchmark, Split::Training, every, &wordnet)?));
            let sets = [(Benchmark::Swords, 1), (Benchmark::Ls07, 1), (Benchmark::Coinco, every)]
                .map(set)
                .into_iter()
                .collect::<Result<Vec<_>>>()?;
            let setup = model.setup()?;
            let bert = Bert::load(&setup.folder, Backend::choose(setup.device, setup.precision)?)?;
            let trainer = train_ranker::Trainer { bert: &bert, wordnet: &wordnet, dump: dump.as_deref() };
            let trained = trainer.train(train_tagger::train(&bert, &data.data)?, &sets)?;
            let name = model.name().rsplit('/').next().unwrap_or_default();
            let file = fs::File::create(out.unwrap_or_else(|| format!("assets/trained/{name}.json.gz").into()))?;
            let mut asset =
                flate2::GzBuilder::new().comment(bert.fingerprint.as_str()).write(file, flate2::Compression::best());
            serde_json::to_writer(&mut asset, &trained)?;
            Ok(asset.try_finish()?)
        }
        Job::Score { benchmarks, data, model, method, split, every, gap, answers } => {
            let (wordnet, options) = (WordNet::read(&data.folder.wordnet)?, method.options());
            for benchmark in benchmarks {
                let scorer = score::Scorer {
                    benchmark,
                    items: &data.items(benchmark, split, every, &wordnet)?,
                    wordnet: &wordnet,
                };
                if let Some(path) = &answers {
                    scorer.score_file(path)?;
                    continue;
                }
                let mut engine = Resident::load(model.setup()?)?.engine;
                ensure!(engine.has_ranker() || options.method == Method::Paper, "{} has no ranker", model.name());
                if gap { scorer.score_gap(&mut engine, options)? } else { scorer.score_method(&mut engine, options)? }
            }
            Ok(())
        }
        Job::Manual { folder } => {
            fs::create_dir_all(&folder)?;
            for shell in [clap_complete::Shell::Bash, clap_complete::Shell::Fish, clap_complete::Shell::Zsh] {
                clap_complete::generate_to(shell, &mut cli::Arguments::command(), "motjuste", &folder)?;
            }
            Ok(clap_mangen::generate_to(cli::Arguments::command(), &folder)?)
        }
    }
}

/// Some of the sources mix UTF-8 with Latin-1. No word that we use depends on those bytes.
fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("can't read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn progress_bar(length: usize, label: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:12} {wide_bar} {pos}/{len}, {eta} left").expect("the template is valid");
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
