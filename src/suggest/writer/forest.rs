//! Gradient-boosted trees over [`Features`].
//!
//! They learn from two kinds of judgement, which a last column tells apart: the share of people who accept a
//! word when shown it, and the share who think of it. The mean of both predictions ranks better than either.

use forust_ml::gradientbooster::ContributionsMethod;
use forust_ml::{GradientBooster, Matrix};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Features;
use crate::suggest::Reason;

const REASONS_SHOWN: usize = 5;

#[derive(Serialize, Deserialize)]
pub struct Forest {
    pub trees: GradientBooster,
    pub calibration: Calibration,
}

/// The line from the trees' mean log-odds to those of acceptance.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Calibration {
    pub slope: f64,
    pub offset: f64,
}

impl Calibration {
    pub fn probability(self, log_odds: f64) -> f64 {
        1.0 / (1.0 + (-self.slope * log_odds - self.offset).exp())
    }
}

impl Forest {
    /// The rows' features column by column, and then whether each row's judgement is one of recall.
    pub fn columns(rows: &[&Features], is_recall: impl Iterator<Item = bool>) -> Vec<f64> {
        let width = rows.first().map_or(0, |row| row.0.len());
        let features = (0..width).flat_map(|column| rows.iter().map(move |row| f64::from(row.0[column].1)));
        features.chain(is_recall.map(f64::from)).collect()
    }

    pub fn log_odds(&self, rows: &[&Features]) -> Vec<f64> {
        mean_of_both(rows, |matrix| self.trees.predict(matrix, false))
    }

    pub fn probabilities(&self, rows: &[&Features]) -> Vec<f32> {
        self.log_odds(rows).into_iter().map(|log_odds| self.calibration.probability(log_odds) as f32).collect()
    }

    /// For each row, the named groups of features that moved its score most.
    pub fn reasons(&self, rows: &[&Features]) -> Vec<Vec<Reason>> {
        let effects =
            mean_of_both(rows, |matrix| self.trees.predict_contributions(matrix, ContributionsMethod::Average, false));
        let of_row = |(row, effects): (&&Features, &[f64])| {
            let by_name = row
                .0
                .iter()
                .zip(effects)
                .map(|(&(name, _), &effect)| (name, (self.calibration.slope * effect) as f32))
                .into_grouping_map()
                .sum();
            let reasons = by_name
                .into_iter()
                .sorted_by_key(|reason| reason.0)
                .map(|(feature, effect)| Reason { feature, effect });
            reasons.sorted_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs())).take(REASONS_SHOWN).collect()
        };
        rows.iter().zip(effects.chunks((effects.len() / rows.len().max(1)).max(1))).map(of_row).collect()
    }
}

fn mean_of_both(rows: &[&Features], predict: impl Fn(&Matrix<f64>) -> Vec<f64> + Sync) -> Vec<f64> {
    let Some(first) = rows.first() else { return Vec::new() };
    let as_kind = |is_recall| {
        let values = Forest::columns(rows, std::iter::repeat_n(is_recall, rows.len()));
        predict(&Matrix::new(&values, rows.len(), first.0.len() + 1))
    };
    let (accepted, recalled) = rayon::join(|| as_kind(false), || as_kind(true));
    accepted.into_iter().zip(recalled).map(|(a, b)| (a + b) / 2.0).collect()
}
