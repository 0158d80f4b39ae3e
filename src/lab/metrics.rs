//! The benchmarks' measures, in per cent. Answers are normalised, distinct and best first.

use std::collections::HashMap;

use itertools::Itertools;

/// An item's gold scores and a system's answers.
pub type Answered<'a> = (&'a HashMap<String, f32>, Vec<String>);

const ANSWERS: usize = 10;

#[derive(Clone, Copy)]
pub enum Bar {
    Acceptable,
    Conceivable,
}

/// Swords' F@10. The lenient variant first drops the answers that nobody judged.
pub fn f_at_ten(items: &[Answered], bar: Bar, is_lenient: bool) -> f32 {
    let is_good = |score: f32| match bar {
        Bar::Acceptable => score > 0.5,
        Bar::Conceivable => score >= 0.1,
    };
    let (mut hits, mut given, mut wanted) = (0, 0, 0);
    for (gold, answers) in items {
        let scores = answers
            .iter()
            .map(|answer| gold.get(answer))
            .filter(|score| score.is_some() || !is_lenient)
            .take(ANSWERS)
            .collect_vec();
        given += scores.len();
        hits += scores.into_iter().flatten().filter(|&&score| is_good(score)).count();
        wanted += gold.values().filter(|&&score| is_good(score)).count().min(ANSWERS);
    }
    200.0 * hits as f32 / (given + wanted).max(1) as f32
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    100.0 * sum / f32::max(count, 1.0)
}

/// The share of the votes that the first answers have: *best* for one, and *oot* for ten.
pub fn vote_share(items: &[Answered], count: usize) -> f32 {
    mean(items.iter().map(|(gold, answers)| {
        answers.iter().take(count).filter_map(|answer| gold.get(answer)).sum::<f32>() / gold.values().sum::<f32>()
    }))
}

/// Where one word has the most votes, how often it is among the first answers.
pub fn mode_share(items: &[Answered], count: usize) -> f32 {
    mean(items.iter().filter_map(|(gold, answers)| {
        let (mode, _) = gold.iter().max_set_by(|a, b| a.1.total_cmp(b.1)).into_iter().exactly_one().ok()?;
        Some(f32::from(answers.iter().take(count).contains(mode)))
    }))
}

pub fn precision_at_one(items: &[Answered]) -> f32 {
    mean(items.iter().map(|(gold, answers)| f32::from(answers.first().is_some_and(|answer| gold.contains_key(answer)))))
}

/// Generalised average precision, over the items that have a single-word answer.
pub fn gap(items: &[Answered]) -> f32 {
    let area = |votes: Vec<f32>| {
        let totals = votes.iter().scan(0.0, |total, vote| {
            *total += vote;
            Some(*total)
        });
        itertools::izip!(&votes, totals, 1u16..)
            .filter(|(vote, ..)| **vote > 0.0)
            .map(|(_, total, rank)| total / f32::from(rank))
            .sum::<f32>()
    };
    mean(items.iter().filter_map(|(gold, answers)| {
        let ideal = area(
            gold.iter()
                .filter(|(word, _)| !word.contains(' '))
                .map(|(_, &votes)| votes)
                .sorted_by(|a, b| b.total_cmp(a))
                .collect(),
        );
        (ideal > 0.0)
            .then(|| area(answers.iter().map(|answer| gold.get(answer).copied().unwrap_or(0.0)).collect()) / ideal)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn close(found: f32, expected: f32) {
        assert!((found - expected).abs() < 0.01, "{found} is not {expected}");
    }

    #[test]
    fn measures_match_sums_done_by_hand() {
        let words = |text: &str| text.split(' ').map(str::to_owned).collect_vec();
        let votes: HashMap<_, _> = words("big huge vast").into_iter().zip([3.0, 2.0, 1.0]).collect();
        let items = [(&votes, words("huge tall big"))];
        close(vote_share(&items, 1), 100.0 * 2.0 / 6.0);
        close(vote_share(&items, 10), 100.0 * 5.0 / 6.0);
        close(mode_share(&items, 1), 0.0);
        close(mode_share(&items, 10), 100.0);
        close(precision_at_one(&items), 100.0);
        close(gap(&items), 100.0 * (2.0 + 5.0 / 3.0) / (3.0 + 5.0 / 2.0 + 6.0 / 3.0));

        let shares: HashMap<_, _> = words("big huge vast").into_iter().zip([0.9, 0.5, 0.0]).collect();
        let items = [(&shares, words("huge tall big"))];
        close(f_at_ten(&items, Bar::Acceptable, false), 50.0);
        close(f_at_ten(&items, Bar::Conceivable, false), 80.0);
        close(f_at_ten(&items, Bar::Conceivable, true), 100.0);
    }
}
