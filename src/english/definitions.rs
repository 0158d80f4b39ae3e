//! Definitions, from WordNet's own files where they are installed. They are too large to build in.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::OnceLock;

use super::Pos;

pub struct Dictionary {
    folder: PathBuf,
    indexes: [OnceLock<String>; 4],
}

impl Dictionary {
    /// Looks beside the program, in a macOS bundle's resources, and where Debian installs WordNet.
    pub fn find() -> Option<Self> {
        let program = std::env::current_exe().unwrap_or_default();
        let places = [
            program.with_file_name("wordnet"),
            program.with_file_name("../Resources/wordnet"),
            "/usr/share/wordnet".into(),
        ];
        let folder = places.into_iter().find(|folder| folder.join("data.noun").exists())?;
        Some(Self { folder, indexes: Default::default() })
    }

    /// The definition of a word's sense, counted from 0 in WordNet's order.
    pub fn define(&self, lemma: &str, pos: Pos, sense: usize) -> Option<String> {
        let path = |kind: &str| self.folder.join(kind).with_extension(pos.file_name());
        let index = self.indexes[pos as usize].get_or_init(|| fs::read_to_string(path("index")).unwrap_or_default());
        let key = format!("\n{} ", lemma.replace(' ', "_"));
        let line = index[index.find(&key)? + key.len()..].lines().next()?;
        let offsets = line.split(' ').filter(|field| field.len() == 8).filter_map(|field| field.parse().ok());
        let mut data = BufReader::new(File::open(path("data")).ok()?);
        // The lexicon leaves out the senses in which the word has a capital, so they don't count here.
        let mut records = offsets.filter_map(|offset| {
            data.seek(SeekFrom::Start(offset)).ok()?;
            let mut record = String::new();
            data.read_line(&mut record).ok()?;
            let (fields, gloss) = record.split_once(" | ")?;
            let has_word = fields.split([' ', '(']).any(|field| field == key.trim());
            has_word.then(|| gloss.split("; \"").next().unwrap_or(gloss).trim().trim_end_matches(';').to_owned())
        });
        records.nth(sense)
    }
}
