//! `motjuste suggest`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::{ArgGroup, Args};
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;

use super::request::Request;
use super::{MethodArguments, ModelArguments, count, table};
use crate::english::Dialect;
use crate::suggest::{Answer, DEFAULT_ALPHA, Method, Question, Ranking, Scope};
use crate::text::Format;
use crate::worker::Resident;

const USUAL_TOP: usize = 10;
const MAX_LINE_MEGABYTES: usize = 32;

#[derive(Args)]
#[command(group(ArgGroup::new("input").required(true).args(["text", "batch", "file"])))]
pub struct Suggest {
    /// A sentence with the word in braces: 'The wine is too {strong}.'
    text: Option<String>,
    /// Answer each line of a JSON Lines file, or of standard input, with a line of JSON
    #[arg(long, value_name = "FILE|-")]
    batch: Option<PathBuf>,
    /// Read the text from a file, as the window does
    #[arg(long, requires = "at")]
    file: Option<PathBuf>,
    /// The word's place in that file. Both count from 1, and columns count characters
    #[arg(long, requires = "file", value_name = "LINE:COLUMN")]
    at: Option<String>,
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
    /// Add the inspector's numbers to the JSON
    #[arg(long)]
    explain: bool,
    /// How many substitutes to print [default: 10, or all the candidates that a request gives]
    #[arg(long, value_name = "N", value_parser = count())]
    top: Option<usize>,
    /// The format of a sentence, or of requests that name none
    #[arg(long, default_value = "plain")]
    format: Format,
    /// The substitutes' spelling [default: that of the text]
    #[arg(long)]
    spelling: Option<Dialect>,
    #[command(flatten)]
    method: MethodArguments,
    /// The proposal's weight in the paper's score
    #[arg(long, default_value_t = DEFAULT_ALPHA, value_name = "A", value_parser = weight)]
    alpha: f32,
}

fn weight(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|alpha| (0.0..=1e6).contains(alpha)).ok_or("expected a number from 0 to 1000000")
}

impl Suggest {
    pub fn run(&self, model: &ModelArguments) -> Result<ExitCode> {
        let request = match (&self.batch, self.file.as_ref().zip(self.at.as_ref())) {
            (Some(path), _) => return self.run_batch(path, model),
            (_, Some((path, place))) => Request::from_file(path, place)?,
            _ => Request::from_braces(self.text.as_deref().unwrap_or_default())?,
        };
        let (answer, ranking) = self.answer(&request, &mut self.load(model)?)?;
        let printed = if self.json || self.explain {
            serde_json::to_string(&answer)?
        } else {
            table::draw(&answer, ranking.as_ref())
        };
        writeln!(io::stdout(), "{printed}")?;
        Ok(ExitCode::SUCCESS)
    }

    fn run_batch(&self, path: &Path, model: &ModelArguments) -> Result<ExitCode> {
        let unreadable = || format!("can't read {}", path.display());
        let source: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).with_context(unreadable)?)
        };
        let mut lines =
            BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source));
        let (mut resident, mut status) = (self.load(model)?, ExitCode::SUCCESS);
        let (mut line, limit) = (Vec::new(), MAX_LINE_MEGABYTES * 1_000_000);
        while lines.by_ref().take(limit as u64).read_until(b'\n', &mut line).with_context(unreadable)? > 0 {
            if line.trim_ascii().is_empty() {
                line.clear();
                continue;
            }
            let request = if line.len() == limit && !line.ends_with(b"\n") {
                lines.skip_until(b'\n')?;
                Err(anyhow!("the line is longer than {MAX_LINE_MEGABYTES} MB"))
            } else {
                Request::from_json(&line)
            };
            let reply = match request.and_then(|request| self.answer(&request, &mut resident)) {
                Ok((answer, _)) => serde_json::to_string(&answer)?,
                Err(error) => {
                    status = ExitCode::FAILURE;
                    serde_json::json!({ "error": format!("{error:#}") }).to_string()
                }
            };
            // Standard output is flushed at each line's end.
            writeln!(io::stdout(), "{reply}")?;
            line.clear();
        }
        Ok(status)
    }

    fn load(&self, model: &ModelArguments) -> Result<Resident> {
        let resident = Resident::load(model.setup()?)?;
        resident.backend().fallback.iter().for_each(|note| eprintln!("{note}"));
        if !resident.engine.has_ranker() && self.method.options().method == Method::Writer {
            eprintln!("Motjuste has no ranker for {}, so it uses the paper method.", model.name());
        }
        Ok(resident)
    }

    fn answer(&self, request: &Request, resident: &mut Resident) -> Result<(Answer, Option<Ranking>)> {
        let Some(target) = request.target(self.format) else { return Ok((Answer::default(), None)) };
        let (scope, mut options) = (request.scope(), self.method.options());
        let top = self.top.unwrap_or(if scope == Scope::Best { USUAL_TOP } else { usize::MAX });
        options.candidates = options.candidates.or(self.top.filter(|&top| top > options.method.usual_candidates()));
        let dialect = self.spelling.unwrap_or_else(|| Dialect::of(&request.text));
        let question = Question { scope, ..Question::about(&target, dialect, options) };

        let mut ranking = resident.run(|engine| engine.rank(&question, &|| false))?.with_alpha(self.alpha);
        ranking.substitutes.truncate(top);
        let words = ranking.substitutes.iter().map(|substitute| substitute.word.clone()).collect_vec();
        let inspection =
            self.explain.then(|| resident.run(|engine| engine.inspect(&question, &words, &|| false))).transpose()?;
        Ok((Answer::new(&target, &ranking, inspection), Some(ranking)))
    }
}
