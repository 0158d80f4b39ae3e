//! Trains the shortlister and the ranker on the benchmarks' training splits.

use std::path::Path;

use anyhow::Result;

use itertools::Itertools;
use rayon::prelude::*;

use super::benchmarks::{Benchmark, Item};
use super::fit::{self, Row};
use super::progress_bar;
use super::wordnet::WordNet;
use crate::bert::{Bert, Reading};
use crate::suggest::writer::{self, Candidate, SHORTLIST, Tagger, Trained};
use crate::suggest::{Method, Options, Question, Scope, Slot, interpret, tokenise};

/// The ranker also learns from some candidates past the shortlist, since writers may ask for any word.
const VALIDATED: usize = 36;

struct Example<'a> {
    benchmark: Benchmark,
    item: &'a Item,
    question: Question,
    candidates: Vec<Candidate>,
}

pub struct Trainer<'a> {
    pub bert: &'a Bert,
    pub wordnet: &'a WordNet,
    /// Where to write the feature tables as CSV, for experiments.
    pub dump: Option<&'a Path>,
}

impl Trainer<'_> {
    pub fn train(&self, tagger: Tagger, sets: &[(Benchmark, Vec<Item>)]) -> Result<Trained> {
        let items = sets.iter().flat_map(|(benchmark, items)| items.iter().map(|item| (*benchmark, item)));
        let examples = items.filter_map(|(benchmark, item)| {
            Some(Example {
                benchmark,
                item,
                question: item.question(Options::default(), Scope::Best)?,
                candidates: Vec::new(),
            })
        });
        let mut examples = examples.collect_vec();

        self.for_each(&mut examples, "Candidates", |slot, example| {
            example.candidates = writer::gather(slot, &example.question, &tagger)?.own;
            Ok(())
        })?;
        let shortlister = fit::SHORTLISTER.fit(&self.rows(&examples, "shortlister")?)?;

        self.for_each(&mut examples, "Validation", |slot, example| {
            example.candidates = writer::shortlist(std::mem::take(&mut example.candidates), &shortlister, VALIDATED);
            let peers = example.candidates.len().min(SHORTLIST);
            let word = interpret(slot, &example.question.passage, Some(&tagger))?;
            writer::validate(slot, &word, &mut example.candidates, peers)
        })?;
        Ok(Trained { ranker: fit::RANKER.fit_calibrated(&self.rows(&examples, "ranker")?)?, shortlister, tagger })
    }

    fn for_each(
        &self,
        examples: &mut [Example],
        label: &str,
        work: impl Fn(&Slot, &mut Example) -> Result<()> + Sync,
    ) -> Result<()> {
        let bar = progress_bar(examples.len(), label);
        examples.par_chunk_by_mut(|a, b| a.item.text == b.item.text).try_for_each(|same_text| {
            let mut reading = Reading::of(Vec::new());
            for example in same_text {
                let (tokens, span) = tokenise(self.bert, &example.question.passage, Method::Writer)?;
                if reading.tokens != tokens {
                    reading = Reading::of(tokens);
                }
                work(&Slot { bert: self.bert, reading: &reading, span, stop: &|| false }, example)?;
                bar.inc(1);
            }
            Ok(())
        })
    }

    /// The share of people who accepted a word, or who thought of it.
    fn label(&self, example: &Example, candidate: &Candidate) -> f64 {
        let spellings = [candidate.lemma.clone(), crate::english::Dialect::British.spell(&candidate.lemma)];
        let gold = spellings.iter().filter_map(|lemma| {
            example.item.gold.get(&example.benchmark.normalise(lemma, example.item.pos, self.wordnet))
        });
        let people = match example.benchmark {
            Benchmark::Swords => 1.0,
            Benchmark::Ls07 => 5.0,
            Benchmark::Coinco => 6.0,
        };
        f64::from(gold.copied().fold(0.0, f32::max) / people).min(1.0)
    }

    fn rows<'a>(&self, examples: &'a [Example], name: &str) -> Result<Vec<Row<'a>>> {
        let pairs = examples
            .iter()
            .enumerate()
            .flat_map(|(index, example)| example.candidates.iter().map(move |candidate| (index, example, candidate)));
        let pairs = pairs.collect_vec();
        let row = |&(target, example, candidate): &(usize, &Example, &'a Candidate)| Row {
            target,
            features: &candidate.features,
            label: self.label(example, candidate),
            is_recall: example.benchmark != Benchmark::Swords,
        };
        let rows: Vec<Row> = pairs.par_iter().map(row).collect();
        if let Some(folder) = self.dump {
            let mut table = csv::Writer::from_path(folder.join(name).with_extension("csv"))?;
            table.write_record(
                ["target", "benchmark", "id", "lemma", "label"]
                    .into_iter()
                    .chain(rows[0].features.0.iter().map(|feature| feature.0)),
            )?;
            for ((target, example, candidate), row) in pairs.iter().zip(&rows) {
                let start = [
                    target.to_string(),
                    example.benchmark.to_string(),
                    example.item.id.clone(),
                    candidate.lemma.clone(),
                    row.label.to_string(),
                ];
                table.write_record(
                    start.into_iter().chain(row.features.0.iter().map(|feature| feature.1.to_string())),
                )?;
            }
        }
        println!("Training the {name} on {} candidates of {} targets", rows.len(), examples.len());
        Ok(rows)
    }
}
