//! Runs a method over a benchmark and prints its figures.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use indicatif::ProgressIterator;
use itertools::Itertools;
use serde::Deserialize;

use super::benchmarks::{Benchmark, Item, read_gzipped_json};
use super::metrics::{self, Answered, Bar};
use super::progress_bar;
use super::wordnet::WordNet;
use crate::suggest::{Engine, Method, Options, Scope, Substitute};

pub struct Scorer<'a> {
    pub benchmark: Benchmark,
    pub items: &'a [Item],
    pub wordnet: &'a WordNet,
}

impl Scorer<'_> {
    pub fn score_method(&self, engine: &mut Engine, options: Options) -> Result<()> {
        let lists = self.lists(engine, options, |_| Scope::Best)?;
        let answers = |select: &dyn Fn(&[Substitute]) -> Vec<&Substitute>| {
            let word =
                |row: &Substitute| if options.method == Method::Writer { row.lemma.clone() } else { row.word.clone() };
            lists.iter().map(|list| select(list).into_iter().map(word).collect()).collect_vec()
        };
        self.print(&options.method.to_string(), answers(&|list| list.iter().collect()));
        if options.method == Method::Paper {
            self.print(
                "no validation",
                answers(&|list| list.iter().sorted_by(|a, b| b.proposal.total_cmp(&a.proposal)).collect()),
            );
        } else if self.benchmark == Benchmark::Swords {
            self.print("confident rows", answers(&|list| list.iter().filter(|row| row.is_confident()).collect()));
            self.print_calibration(&lists);
        }
        Ok(())
    }

    pub fn score_gap(&self, engine: &mut Engine, options: Options) -> Result<()> {
        let lists = self.lists(engine, options, |item| Scope::Given(item.pooled.clone()))?;
        let answers = lists.iter().map(|list| list.iter().map(|row| row.lemma.clone()).collect()).collect();
        println!(
            "{} ({} items), {}: GAP {:.1}",
            self.benchmark,
            self.items.len(),
            options.method,
            metrics::gap(&self.answered(answers))
        );
        Ok(())
    }

    /// Scores answers in the format of Swords' own evaluator.
    pub fn score_file(&self, path: &Path) -> Result<()> {
        #[derive(Deserialize)]
        struct Stored {
            substitutes: HashMap<String, Vec<(String, f64)>>,
        }
        let mut stored: Stored = read_gzipped_json(path)?;
        let lists = self.items.iter().map(|item| stored.substitutes.remove(&item.id).unwrap_or_default());
        self.print(
            "stored answers",
            lists
                .map(|list| list.into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|row| row.0).collect())
                .collect(),
        );
        Ok(())
    }

    fn lists(
        &self,
        engine: &mut Engine,
        options: Options,
        scope: impl Fn(&Item) -> Scope,
    ) -> Result<Vec<Vec<Substitute>>> {
        let list = |item: &Item| match item.question(options, scope(item)) {
            Some(question) => Ok(engine.rank(&question, &|| false)?.substitutes),
            None => Ok(Vec::new()),
        };
        self.items.iter().progress_with(progress_bar(self.items.len(), &self.benchmark.to_string())).map(list).collect()
    }

    fn answered(&self, answers: Vec<Vec<String>>) -> Vec<Answered<'_>> {
        let answered = self.items.iter().zip(answers).map(|(item, words)| {
            let normalise = |word: &str| self.benchmark.normalise(word, item.pos, self.wordnet);
            let target = normalise(item.target());
            (&item.gold, words.iter().map(|word| normalise(word)).filter(|lemma| *lemma != target).unique().collect())
        });
        answered.collect()
    }

    fn print(&self, label: &str, answers: Vec<Vec<String>>) {
        let items = self.answered(answers);
        let figures = if self.benchmark == Benchmark::Swords {
            let pair = |is_lenient| {
                [Bar::Acceptable, Bar::Conceivable]
                    .map(|bar| format!("{:.2}", metrics::f_at_ten(&items, bar, is_lenient)))
                    .join(" / ")
            };
            format!("F@10 acceptable / conceivable: strict {}, lenient {}", pair(false), pair(true))
        } else {
            let [best, oot] = [1, 10].map(|count| {
                format!("{:.1} (mode {:.1})", metrics::vote_share(&items, count), metrics::mode_share(&items, count))
            });
            format!("best {best}, oot {oot}, P@1 {:.1}", metrics::precision_at_one(&items))
        };
        println!("{} ({} items), {label}: {figures}", self.benchmark, items.len());
    }

    /// A word that nobody judged counts as accepted by nobody.
    fn print_calibration(&self, lists: &[Vec<Substitute>]) {
        let accepted = |item: &Item, row: &Substitute| {
            item.gold.get(&self.wordnet.lemmatise(&row.lemma, item.pos)).copied().unwrap_or(0.0)
        };
        let rows = self
            .items
            .iter()
            .zip(lists)
            .flat_map(|(item, list)| list.iter().map(move |row| (row.score, accepted(item, row))));
        for (_, bin) in
            rows.into_group_map_by(|row| ((row.0 * 10.0) as u8).min(6)).into_iter().sorted_by_key(|bin| bin.0)
        {
            let mean = |value: fn(&(f32, f32)) -> f32| bin.iter().map(value).sum::<f32>() / bin.len() as f32;
            println!(
                "  {:5} rows scored {:.2} were accepted by {:.2}",
                bin.len(),
                mean(|row| row.0),
                mean(|row| row.1)
            );
        }
    }
}
