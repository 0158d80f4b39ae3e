//! An answer as a table with bars.

use crate::suggest::{Answer, Ranking};

const BAR_WIDTH: usize = 10;

pub fn draw(answer: &Answer, ranking: Option<&Ranking>) -> String {
    let Some(ranking) = ranking else { return "There is no word to replace there.".into() };
    let width = answer.substitutes.iter().map(|row| row.word.chars().count()).fold(4, usize::max);
    let mut lines = vec![format!("{:width$}  {:>6}  {:18}  keeps the meaning", "word", "score", "fits here")];
    let weak = answer.substitutes.iter().position(|row| row.confident == Some(false));
    for (index, (row, substitute)) in answer.substitutes.iter().zip(&ranking.substitutes).enumerate() {
        if weak == Some(index) {
            lines.push(if index == 0 { "-- no good substitute; the nearest are --" } else { "-- weaker --" }.into());
        }
        let (fit, meaning) = (bar(substitute.proposal_bar()), bar(substitute.validation_bar()));
        let proposal = format!("{}{:.2}", if row.proposal_is_estimate { "~" } else { "" }, row.proposal);
        lines.push(format!(
            "{:width$}  {:6.3}  {fit} {proposal:>7}  {meaning} {:.3}",
            row.word, row.score, row.validation
        ));
    }
    if answer.substitutes.is_empty() { "There is no substitute for that.".into() } else { lines.join("\n") }
}

fn bar(share: f32) -> String {
    format!("{:░<BAR_WIDTH$}", "█".repeat((share * BAR_WIDTH as f32).round() as usize))
}
