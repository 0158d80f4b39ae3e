//! Trains the shortlister and the ranker on the benchmarks' training splits.

use std::path::Path;

use anyhow::Result;
use forust_ml::gradientbooster::GrowPolicy;
use forust_ml::sampler::SampleMethod;
use forust_ml::{GradientBooster, Matrix};
use itertools::Itertools;
use rayon::prelude::*;

use super::benchmarks::{Benchmark, Item};
use super::progress_bar;
use super::wordnet::WordNet;
use crate::bert::Bert;
use crate::suggest::writer::{self, Candidate, Features, Forest, SHORTLIST, Tagger, Trained};
use crate::suggest::{Method, Options, Question, Scope, Slot, Word, interpret, tokenise};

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

        self.for_each(&mut examples, &tagger, "Candidates", |slot, word, example| {
            example.candidates = writer::gather(slot, word, &example.question)?.0;
            Ok(())
        })?;
        let shortlister = self.fit(&examples, "shortlister", 120, 0.12)?;

        self.for_each(&mut examples, &tagger, "Validation", |slot, word, example| {
            example.candidates = writer::shortlist(std::mem::take(&mut example.candidates), &shortlister, VALIDATED);
            let peers = example.candidates.len().min(SHORTLIST);
            writer::validate(slot, word, &mut example.candidates, peers)
        })?;
        Ok(Trained { ranker: self.fit(&examples, "ranker", 350, 0.04)?, shortlister, tagger })
    }

    fn for_each(
        &self,
        examples: &mut [Example],
        tagger: &Tagger,
        label: &str,
        work: impl Fn(&Slot, &Word, &mut Example) -> Result<()> + Sync,
    ) -> Result<()> {
        let bar = progress_bar(examples.len(), label);
        examples.par_chunk_by_mut(|a, b| a.item.text == b.item.text).try_for_each(|same_text| {
            let mut reading: Option<crate::bert::Reading> = None;
            for example in same_text {
                let (tokens, span) = tokenise(self.bert, &example.question.passage, Method::Writer)?;
                let current = match reading.take().filter(|reading| reading.tokens == tokens) {
                    Some(current) => current,
                    None => self.bert.encoder.read(&tokens, &|| false)?,
                };
                let slot = Slot { bert: self.bert, reading: reading.insert(current), span, stop: &|| false };
                work(&slot, &interpret(&slot, &example.question.passage, Some(tagger))?, example)?;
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

    fn fit(&self, examples: &[Example], name: &str, trees: usize, learning_rate: f32) -> Result<Forest> {
        let rows = examples
            .iter()
            .enumerate()
            .flat_map(|(index, example)| example.candidates.iter().map(move |candidate| (index, example, candidate)))
            .collect_vec();
        let labels: Vec<f64> = rows.par_iter().map(|(_, example, candidate)| self.label(example, candidate)).collect();
        let features = rows.iter().map(|row| &row.2.features).collect_vec();
        if let Some(folder) = self.dump {
            let mut table = csv::Writer::from_path(folder.join(name).with_extension("csv"))?;
            table.write_record(
                ["item", "benchmark", "target", "lemma", "label"]
                    .into_iter()
                    .chain(features[0].0.iter().map(|feature| feature.0)),
            )?;
            for ((index, example, candidate), label) in rows.iter().zip(&labels) {
                let start = [
                    index.to_string(),
                    example.benchmark.to_string(),
                    example.item.id.clone(),
                    candidate.lemma.clone(),
                    label.to_string(),
                ];
                table.write_record(
                    start.into_iter().chain(candidate.features.0.iter().map(|feature| feature.1.to_string())),
                )?;
            }
        }
        let mut booster = GradientBooster::default()
            .set_iterations(trees)
            .set_learning_rate(learning_rate)
            .set_max_depth(7)
            .set_max_leaves(15)
            .set_nbins(64)
            .set_l2(10.0)
            .set_min_leaf_weight(3.0)
            .set_sample_method(SampleMethod::Random)
            .set_subsample(0.7)
            .set_colsample_bytree(0.35);
        booster.grow_policy = GrowPolicy::LossGuide;
        let is_recall = || rows.iter().map(|row| row.1.benchmark != Benchmark::Swords);
        let values = Forest::columns(&features, is_recall());
        booster.fit_unweighted(&Matrix::new(&values, rows.len(), values.len() / rows.len()), &labels, None)?;
        println!("Trained the {name} on {} candidates of {} targets", rows.len(), examples.len());
        let judged = features.into_iter().zip(labels).zip(is_recall()).filter(|(_, is_recall)| !is_recall);
        let (features, labels): (Vec<_>, Vec<_>) = judged.map(|(row, _)| row).unzip();
        Ok(calibrated(Forest { trees: booster, offset: 0.0 }, &features, labels.iter().sum()))
    }
}

/// Finds, by Newton's method, the offset at which the rows' probabilities add up to their labels.
fn calibrated(mut forest: Forest, rows: &[&Features], accepted: f64) -> Forest {
    for _ in 0..6 {
        let odds = forest.probabilities(rows).into_iter().map(f64::from).collect_vec();
        forest.offset += (accepted - odds.iter().sum::<f64>()) / odds.iter().map(|p| p * (1.0 - p)).sum::<f64>();
    }
    forest
}
