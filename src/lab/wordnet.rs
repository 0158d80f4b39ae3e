//! Reads WordNet 3.0's database files.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use strum::VariantArray;

use crate::english::Pos;

/// A synset's file and its offset there.
pub type Key = (Pos, u32);

#[derive(Default)]
pub struct WordNet {
    pub synsets: HashMap<Key, Record>,
    /// Each lower-case word's senses, commonest first. Phrases have underscores.
    pub index: HashMap<(Pos, String), Vec<Key>>,
    /// Irregular forms, with their lemmas.
    pub exceptions: HashMap<(Pos, String), Vec<String>>,
    /// By word and sense number, from 1.
    pub counts: HashMap<(Pos, String, usize), u16>,
}

pub struct Record {
    pub topic: u8,
    pub words: Vec<String>,
    pub pointers: Vec<Pointer>,
    /// A verb's sentence patterns, by number.
    pub frames: Vec<u8>,
    /// Without its examples.
    pub gloss: String,
}

pub struct Pointer {
    pub symbol: String,
    pub to: Key,
    /// The indices of the two words that it joins, unless it joins the whole synsets.
    pub words: Option<(usize, usize)>,
}

pub fn pos_of(letter: &str) -> Result<Pos> {
    Ok(match letter {
        "n" | "N" | "1" | "NOUN" => Pos::Noun,
        "v" | "V" | "2" | "VERB" => Pos::Verb,
        "a" | "s" | "J" | "3" | "5" | "ADJ" => Pos::Adjective,
        "r" | "R" | "4" | "ADV" => Pos::Adverb,
        other => anyhow::bail!("unknown part of speech {other}"),
    })
}

impl WordNet {
    pub fn read(folder: &Path) -> Result<Self> {
        let read = |name: &str| {
            fs::read_to_string(folder.join(name))
                .with_context(|| format!("can't read WordNet's {name} in {}", folder.display()))
        };
        let mut wordnet = Self::default();
        for &pos in Pos::VARIANTS {
            let name = pos.file_name();
            let is_record = |line: &&str| !line.starts_with(' ');
            for line in read(&format!("data.{name}"))?.lines().filter(is_record) {
                wordnet.synsets.insert(
                    (pos, line[..8].parse()?),
                    record(line).with_context(|| format!("bad synset {}", &line[..8]))?,
                );
            }
            for fields in read(&format!("index.{name}"))?
                .lines()
                .filter(is_record)
                .map(|line| line.split_whitespace().collect_vec())
            {
                let senses = fields[fields.len() - fields[2].parse::<usize>()?..]
                    .iter()
                    .map(|offset| offset.parse().map(|offset| (pos, offset)));
                wordnet.index.insert((pos, fields[0].to_owned()), senses.try_collect()?);
            }
            for mut words in read(&format!("{name}.exc"))?.lines().map(|line| line.split(' ').map(str::to_owned)) {
                wordnet.exceptions.entry((pos, words.next().unwrap_or_default())).or_default().extend(words);
            }
        }
        for line in read("cntlist.rev")?.lines() {
            let (word, key, sense, count) =
                line.split(['%', ' ']).collect_tuple().context("bad line in cntlist.rev")?;
            wordnet.counts.insert((pos_of(&key[..1])?, word.to_owned(), sense.parse()?), count.parse()?);
        }
        Ok(wordnet)
    }

    /// WordNet's own way to find lemmas, which the benchmarks' scorers use.
    pub fn lemmas(&self, word: &str, pos: Pos) -> Vec<String> {
        let rules = match pos {
            Pos::Noun => "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
            Pos::Verb => "s: ies:y es:e es: ed:e ed: ing:e ing:",
            Pos::Adjective => "er: est: er:e est:e",
            Pos::Adverb => "",
        };
        let detach = |forms: &[String]| {
            let pairs = forms.iter().cartesian_product(rules.split(' ').filter_map(|rule| rule.split_once(':')));
            pairs.filter_map(|(form, (ending, tail))| Some([form.strip_suffix(ending)?, tail].concat())).collect_vec()
        };
        let known = |forms: &[String]| {
            forms.iter().filter(|&form| self.index.contains_key(&(pos, form.clone()))).cloned().collect_vec()
        };
        let word = [word.to_owned()];
        if let Some(lemmas) = self.exceptions.get(&(pos, word[0].clone())) {
            return known(&[&word, lemmas.as_slice()].concat());
        }
        let mut forms = detach(&word);
        let mut found = known(&[&word, forms.as_slice()].concat());
        while found.is_empty() && !forms.is_empty() {
            forms = detach(&forms);
            found = known(&forms);
        }
        found
    }

    /// The shortest lemma, or the word itself, in lower case.
    pub fn lemmatise(&self, word: &str, pos: Pos) -> String {
        self.lemmas(word, pos).into_iter().min_by_key(String::len).unwrap_or_else(|| word.to_owned()).to_lowercase()
    }
}

fn record(line: &str) -> Option<Record> {
    let (fields, gloss) = line.split_once(" | ")?;
    let fields = fields.split(' ').collect_vec();
    let hex = |digits: &str| usize::from_str_radix(digits, 16).ok();
    let (words, rest) = fields[4..].split_at(2 * hex(fields[3])?);
    let pointer = |fields: &[&str]| {
        let words = hex(&fields[3][..2])?.checked_sub(1).zip(hex(&fields[3][2..])?.checked_sub(1));
        Some(Pointer { symbol: fields[0].to_owned(), to: (pos_of(fields[2]).ok()?, fields[1].parse().ok()?), words })
    };
    let pointers = rest[0].parse().ok()?;
    Some(Record {
        topic: fields[1].parse().ok()?,
        // An adjective may have its position in brackets.
        words: words.iter().step_by(2).filter_map(|word| word.split('(').next()).map(str::to_owned).collect(),
        pointers: rest[1..].chunks(4).take(pointers).map(pointer).collect::<Option<_>>()?,
        frames: rest
            .get(2 + 4 * pointers..)
            .unwrap_or_default()
            .chunks_exact(3)
            .filter_map(|frame| frame[1].parse().ok())
            .collect(),
        gloss: gloss.split('"').next()?.to_owned(),
    })
}
