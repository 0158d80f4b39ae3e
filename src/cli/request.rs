//! The three ways to point at a word: braces, a place in a file, and a line of JSON.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::MAX_CANDIDATES;
use crate::document::Document;
use crate::suggest::Scope;
use crate::text::{Format, Prose, Target, check_span, offset_at};

const MAX_CANDIDATE_BYTES: usize = 100;

#[derive(Deserialize)]
pub struct Request {
    pub text: String,
    start: usize,
    end: usize,
    pub format: Option<Format>,
    candidates: Option<Vec<String>>,
}

impl Request {
    pub fn from_braces(marked: &str) -> Result<Self> {
        let (before, rest) = marked
            .split_once('}')
            .and_then(|(start, after)| Some((start.rsplit_once('{')?, after)))
            .context("put braces around the word: 'The wine is too {strong}.'")?;
        let (before, word) = before;
        Ok(Self {
            text: [before, word, rest].concat(),
            start: before.len(),
            end: before.len() + word.len(),
            format: None,
            candidates: None,
        })
    }

    pub fn from_file(path: &Path, place: &str) -> Result<Self> {
        let numbers = place.split_once(':').and_then(|(line, column)| Some((line.parse().ok()?, column.parse().ok()?)));
        let (line, column) = numbers.context("--at takes LINE:COLUMN, such as 12:5")?;
        let document = Document::open(path)?;
        let caret = offset_at(document.text(), line, column)?;
        Ok(Self {
            text: document.text().to_owned(),
            start: caret,
            end: caret,
            format: Some(document.format()),
            candidates: None,
        })
    }

    pub fn from_json(line: &[u8]) -> Result<Self> {
        let request: Self = serde_json::from_slice(line).context("not a valid request")?;
        check_span(&request.text, &(request.start..request.end))?;
        let candidates = request.candidates.as_deref().unwrap_or_default();
        ensure!(candidates.len() <= MAX_CANDIDATES, "a request may have at most {MAX_CANDIDATES} candidates");
        ensure!(candidates.iter().all(|word| !word.trim().is_empty()), "a candidate is empty");
        ensure!(
            candidates.iter().all(|word| word.len() <= MAX_CANDIDATE_BYTES),
            "a candidate is longer than {MAX_CANDIDATE_BYTES} bytes"
        );
        Ok(request)
    }

    pub fn target(&self, default_format: Format) -> Option<Target> {
        Prose::new(self.text.as_str(), self.format.unwrap_or(default_format)).target(&(self.start..self.end))
    }

    pub fn scope(&self) -> Scope {
        self.candidates.clone().map_or(Scope::Best, Scope::Given)
    }
}
