//! A text with all that is needed to give back its file's exact bytes.

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use itertools::Itertools;

use super::SaveError;
use super::history::Change;
use crate::text::{Edit, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ending {
    Cr,
    CrLf,
    Lf,
}

#[derive(Clone)]
pub struct Contents {
    pub text: String,
    /// What each `\n` stands for.
    pub endings: Vec<Ending>,
    pub encoding: &'static Encoding,
    pub has_bom: bool,
}

impl Default for Contents {
    fn default() -> Self {
        Self::new("")
    }
}

impl Contents {
    /// From text with any line endings.
    pub fn new(raw: &str) -> Self {
        let endings = raw.match_indices(['\r', '\n']).filter_map(|(at, found)| match found {
            "\r" if raw[at..].starts_with("\r\n") => Some(Ending::CrLf),
            "\r" => Some(Ending::Cr),
            _ => (!raw[..at].ends_with('\r')).then_some(Ending::Lf),
        });
        Self {
            endings: endings.collect(),
            text: raw.replace("\r\n", "\n").replace('\r', "\n"),
            encoding: UTF_8,
            has_bom: false,
        }
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let (raw, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
        ensure!(!raw.contains('\0'), "it is a binary file. Save it as plain text in the program that made it");
        let contents = Self { encoding, has_bom: Encoding::for_bom(bytes).is_some(), ..Self::new(&raw) };
        let is_exact = contents.encode().is_ok_and(|encoded| encoded == bytes);
        ensure!(is_exact, "it has bytes that are not valid {}, which saving would damage", encoding.name());
        Ok(contents)
    }

    /// The text with its own line endings.
    pub fn raw(&self) -> String {
        let mut raw = String::with_capacity(self.text.len() + self.endings.len());
        for (line, ending) in self.text.split('\n').zip(self.endings.iter().map(Some).chain([None])) {
            raw.push_str(line);
            raw.push_str(match ending {
                // After a CR, a bare LF would read as the rest of that ending.
                Some(Ending::Lf) if !raw.ends_with('\r') => "\n",
                Some(Ending::Lf | Ending::CrLf) => "\r\n",
                Some(Ending::Cr) => "\r",
                None => "",
            });
        }
        raw
    }

    pub fn encode(&self) -> Result<Vec<u8>, SaveError> {
        let raw = if self.has_bom { format!("\u{feff}{}", self.raw()) } else { self.raw() };
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let to_bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(raw.encode_utf16().flat_map(to_bytes).collect());
        }
        // encoding_rs writes something else for a character that the encoding lacks.
        let survives = |text: &str| self.encoding.decode_without_bom_handling(&self.encoding.encode(text).0).0 == text;
        if let Some(character) = raw.chars().filter(|c| !c.is_ascii()).unique().find(|c| !survives(&c.to_string())) {
            return Err(SaveError::Unencodable { character, encoding: self.encoding.name() });
        }
        Ok(self.encoding.encode(&raw).0.into_owned())
    }

    /// An edit's new lines take the endings of those that it removes, and then the commonest.
    pub fn endings_for(&self, edit: &Edit) -> Vec<Ending> {
        let native = if cfg!(windows) { Ending::CrLf } else { Ending::Lf };
        let commonest = std::iter::once_with(|| {
            self.endings.iter().copied().counts().into_iter().max_by_key(|&(ending, count)| (count, ending))
        });
        let later = commonest.flat_map(|found| std::iter::repeat(found.map_or(native, |(ending, _)| ending)));
        self.endings[self.endings_in(edit.span())].iter().copied().chain(later).take(line_breaks(&edit.text)).collect()
    }

    /// Makes a change, and returns the one that undoes it.
    pub fn apply(&mut self, change: Change) -> Change {
        let endings = self.endings.splice(self.endings_in(change.edit.span()), change.endings).collect();
        Change { edit: change.edit.apply(&mut self.text), endings }
    }

    fn endings_in(&self, span: Span) -> std::ops::Range<usize> {
        let first = line_breaks(&self.text[..span.start]);
        first..first + line_breaks(&self.text[span])
    }
}

fn line_breaks(text: &str) -> usize {
    text.matches('\n').count()
}
