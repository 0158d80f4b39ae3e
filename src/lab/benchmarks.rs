//! Reads Swords, LS07 and CoInCo from their published files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::read_text;
use super::wordnet::{WordNet, pos_of};
use crate::english::{Dialect, Pos};
use crate::suggest::{Options, Question, Scope};
use crate::text::{Format, Prose, Span};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, strum::Display)]
pub enum Benchmark {
    Swords,
    #[strum(to_string = "LS07")]
    Ls07,
    #[strum(to_string = "CoInCo")]
    Coinco,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Split {
    /// Swords dev, LS07 trial and CoInCo dev
    Training,
    Test,
}

pub struct Item {
    pub id: String,
    pub text: String,
    pub span: Span,
    /// For the scorer only. The methods never see it.
    pub pos: Pos,
    /// By lemma: the share who accepted it in Swords, and the number who thought of it in the others.
    pub gold: HashMap<String, f32>,
    /// The single words that anyone gave for this lemma in any sentence.
    pub pooled: Vec<String>,
}

impl Item {
    /// As the command line would ask it.
    pub fn question(&self, options: Options, scope: Scope) -> Option<Question> {
        let target = Prose::new(self.text.as_str(), Format::Plain).target(&self.span)?;
        Some(Question { scope, ..Question::about(&target, Dialect::of(&self.text), options) })
    }

    pub fn target(&self) -> &str {
        &self.text[self.span.clone()]
    }
}

impl Benchmark {
    pub fn read(self, data: &Path, split: Split, wordnet: &WordNet) -> Result<Vec<Item>> {
        let path = |name: &str| data.join(name);
        match (self, split) {
            (Self::Swords, _) => Swords::read(data, split)?.items(wordnet),
            (Self::Ls07, _) => {
                let name = if split == Split::Test { "ls07/lst_test" } else { "ls07/lst_trial" };
                let files = [format!("{name}.preprocessed"), format!("{name}.gold"), "ls07/lst.gold.candidates".into()];
                read_semeval(files.map(|name| path(&name)), &HashSet::new(), wordnet)
            }
            (Self::Coinco, _) => {
                // Swords' test targets are in CoInCo dev, and its dev targets in CoInCo test.
                let (name, crossed) =
                    if split == Split::Test { ("test", Split::Training) } else { ("dev", Split::Test) };
                let targets = Swords::read(data, crossed)?.targets.into_values();
                let crossed = targets
                    .flat_map(|target| target.extra.coinco_ids)
                    .map(|id| id.to_string().replace('"', ""))
                    .collect();
                let files = [
                    &format!("_{name}.no_problematic.preprocessed"),
                    "_all.no_problematic.gold",
                    ".no_problematic.candidates",
                ];
                read_semeval(files.map(|name| path(&format!("coinco/coinco{name}"))), &crossed, wordnet)
            }
        }
    }

    /// How an answer is matched with the gold list.
    pub fn normalise(self, word: &str, pos: Pos, wordnet: &WordNet) -> String {
        let lemma = wordnet.lemmatise(word, pos);
        if self == Self::Swords { lemma } else { lemma.replace('-', " ") }
    }
}

pub fn read_gzipped_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let file = File::open(path).with_context(|| format!("can't open {}", path.display()))?;
    Ok(serde_json::from_str(&std::io::read_to_string(flate2::read::GzDecoder::new(file))?)?)
}

#[derive(Deserialize)]
struct Swords {
    contexts: HashMap<String, SwordsContext>,
    targets: BTreeMap<String, SwordsTarget>,
    substitutes: HashMap<String, SwordsSubstitute>,
    substitute_labels: HashMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct SwordsContext {
    context: String,
}

#[derive(Deserialize)]
struct SwordsTarget {
    context_id: String,
    target: String,
    /// In characters.
    offset: usize,
    pos: String,
    extra: SwordsExtra,
}

#[derive(Deserialize)]
struct SwordsExtra {
    coinco_ids: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
struct SwordsSubstitute {
    target_id: String,
    substitute: String,
}

impl Swords {
    fn read(data: &Path, split: Split) -> Result<Self> {
        read_gzipped_json(
            &data.join(format!("swords/swords-v1.1_{}.json.gz", if split == Split::Test { "test" } else { "dev" })),
        )
    }

    fn items(&self, wordnet: &WordNet) -> Result<Vec<Item>> {
        let by_target = self.substitutes.iter().into_group_map_by(|(_, substitute)| &substitute.target_id);
        let item = |(id, target): (&String, &SwordsTarget)| {
            let (text, pos) = (self.contexts[&target.context_id].context.clone(), pos_of(&target.pos)?);
            let start = text.char_indices().nth(target.offset).context("a target is outside its context")?.0;
            let mut labels = HashMap::<String, Vec<&String>>::new();
            for (id, substitute) in by_target.get(id).into_iter().flatten() {
                let judged = self.substitute_labels[*id].iter().filter(|label| *label != "UNSURE");
                labels.entry(wordnet.lemmatise(&substitute.substitute, pos)).or_default().extend(judged);
            }
            labels.remove(&wordnet.lemmatise(&target.target, pos));
            let share = |labels: &[&String]| {
                labels.iter().filter(|label| label.starts_with("TRUE")).count() as f32 / labels.len() as f32
            };
            let gold = labels
                .into_iter()
                .filter(|(_, labels)| !labels.is_empty())
                .map(|(lemma, labels)| (lemma, share(&labels)))
                .collect();
            Ok(Item { id: id.clone(), span: start..start + target.target.len(), text, pos, gold, pooled: Vec::new() })
        };
        self.targets.iter().map(item).collect()
    }
}

/// Every sentence that holds one of the `crossed` items is left out.
fn read_semeval(
    [sentences, gold, pooled]: [std::path::PathBuf; 3],
    crossed: &HashSet<String>,
    wordnet: &WordNet,
) -> Result<Vec<Item>> {
    let (sentences, gold, pooled) = (read_text(&sentences)?, read_text(&gold)?, read_text(&pooled)?);
    let gold: HashMap<&str, &str> = gold.lines().filter_map(|line| line.split_once(" :: ")).collect();
    let pooled: HashMap<&str, &str> = pooled.lines().filter_map(|line| line.split_once("::")).collect();
    let rows: Vec<(&str, &str, &str, &str)> =
        sentences.lines().filter_map(|line| line.split('\t').collect_tuple()).collect();
    let dropped: HashSet<&str> = rows.iter().filter(|row| crossed.contains(row.1)).map(|row| row.3).collect();
    let mut items = Vec::new();
    for (key, id, index, sentence) in rows.into_iter().filter(|row| !dropped.contains(row.3)) {
        let pos = pos_of(key.rsplit('.').next().unwrap_or_default())?;
        let answers = gold.get(format!("{key} {id}").as_str()).into_iter().flat_map(|answers| answers.split(';'));
        let votes = answers
            .filter_map(|answer| answer.trim().rsplit_once(' '))
            .filter_map(|(word, votes)| Some((word, votes.parse().ok()?)));
        let gold = votes
            .map(|(word, votes): (_, f32)| (Benchmark::Ls07.normalise(word, pos, wordnet), votes))
            .into_grouping_map()
            .sum();
        let (words, index) = (sentence.split(' ').collect_vec(), index.parse::<usize>()?);
        let untokenised = |words: &[&str]| words.join(" ").replace(" n't", "n't");
        let before = untokenised(&words[..index]) + " ";
        let lemma_key = key.split('.').take(2).join(".");
        let pooled = pooled.get(key).or(pooled.get(lemma_key.as_str())).into_iter().flat_map(|words| words.split(';'));
        items.extend((!gold.is_empty()).then(|| Item {
            id: id.to_owned(),
            span: before.len()..before.len() + words[index].len(),
            text: [&before, words[index], " ", &untokenised(&words[index + 1..])].concat(),
            pos,
            gold,
            pooled: pooled.filter(|word| !word.is_empty() && !word.contains([' ', '-'])).map(str::to_owned).collect(),
        }));
    }
    Ok(items)
}
