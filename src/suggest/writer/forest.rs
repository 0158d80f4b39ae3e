//! Gradient-boosted trees over [`Features`].

use forust_ml::gradientbooster::ContributionsMethod;
use forust_ml::{GradientBooster, Matrix};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Features;
use crate::suggest::Reason;

const REASONS_SHOWN: usize = 5;

#[derive(Serialize, Deserialize)]
pub struct Forest(pub GradientBooster);

impl Forest {
    /// The rows' features, column by column.
    pub fn columns(rows: &[&Features]) -> Vec<f64> {
        let width = rows.first().map_or(0, |row| row.0.len());
        (0..width).flat_map(|column| rows.iter().map(move |row| f64::from(row.0[column].1))).collect()
    }

    pub fn probabilities(&self, rows: &[&Features]) -> Vec<f32> {
        let log_odds = with_matrix(rows, |matrix| self.0.predict(matrix, false));
        log_odds.into_iter().map(|log_odds| (1.0 / (1.0 + (-log_odds).exp())) as f32).collect()
    }

    /// For each row, the named groups of features that moved its score most.
    pub fn reasons(&self, rows: &[&Features]) -> Vec<Vec<Reason>> {
        let effects =
            with_matrix(rows, |matrix| self.0.predict_contributions(matrix, ContributionsMethod::Average, false));
        let of_row = |(row, effects): (&&Features, &[f64])| {
            let by_name =
                row.0.iter().zip(effects).map(|(&(name, _), &effect)| (name, effect as f32)).into_grouping_map().sum();
            let reasons = by_name.into_iter().map(|(feature, effect)| Reason { feature, effect });
            reasons
                .sorted_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()).then(a.feature.cmp(b.feature)))
                .take(REASONS_SHOWN)
                .collect()
        };
        rows.iter().zip(effects.chunks((effects.len() / rows.len().max(1)).max(1))).map(of_row).collect()
    }
}

fn with_matrix(rows: &[&Features], predict: impl FnOnce(&Matrix<f64>) -> Vec<f64>) -> Vec<f64> {
    let values = Forest::columns(rows);
    rows.first().map(|row| predict(&Matrix::new(&values, rows.len(), row.0.len()))).unwrap_or_default()
}
