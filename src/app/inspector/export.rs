//! The table as a file.

use anyhow::Result;
use itertools::Itertools;

use crate::app::assistant::Inspection;
use crate::app::command::Command;
use crate::app::selection::Selection;
use crate::suggest::{Answer, Ranking};

#[derive(Clone, Copy, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Export {
    Csv,
    Json,
}

impl Export {
    pub fn command(self, selection: &Selection, inspection: &Inspection) -> Option<Command> {
        let ranking = Ranking { substitutes: selection.rows.clone(), ..Ranking::clone(selection.ranking.as_ref()?) };
        let answer = Answer::new(&selection.target, &ranking, Some(inspection.clone()));
        let bytes = match self {
            Self::Csv => to_csv(&answer).expect("writing to memory can't fail"),
            Self::Json => serde_json::to_vec_pretty(&answer).expect("an answer is plain data"),
        };
        Some(Command::Export { name: format!("substitutes.{self}").to_lowercase(), bytes })
    }
}

fn to_csv(answer: &Answer) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record([
        "word",
        "lemma",
        "score",
        "proposal",
        "validation",
        "exact_validation",
        "confident",
        "origins",
    ])?;
    for row in &answer.substitutes {
        let exact = row.detail.as_ref().map(|detail| detail.explanation.exact_validation);
        let (word, lemma) = (as_text(&row.word), row.lemma.as_deref().map(as_text));
        table.serialize((
            word,
            lemma,
            row.score,
            row.proposal,
            row.validation,
            exact,
            row.confident,
            row.origins.iter().join(" "),
        ))?;
    }
    Ok(table.into_inner()?)
}

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(cell: &str) -> String {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{cell}") } else { cell.to_owned() }
}
