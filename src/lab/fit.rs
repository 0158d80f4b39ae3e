//! Grows a forest from labelled rows. The settings were chosen by cross-validation on the training splits.

use anyhow::Result;
use forust_ml::gradientbooster::GrowPolicy;
use forust_ml::sampler::SampleMethod;
use forust_ml::{GradientBooster, Matrix};
use itertools::Itertools;

use crate::suggest::writer::{Calibration, Features, Forest};

const FOLDS: usize = 4;
/// Neighbouring targets share a sentence or a lemma, so they go into one fold.
const TARGETS_TOGETHER: usize = 10;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub target: usize,
    pub features: &'a Features,
    pub label: f64,
    pub is_recall: bool,
}

pub struct Recipe {
    trees: usize,
    learning_rate: f32,
}

pub const SHORTLISTER: Recipe = Recipe { trees: 120, learning_rate: 0.12 };
pub const RANKER: Recipe = Recipe { trees: 350, learning_rate: 0.04 };

fn features<'a>(rows: &[Row<'a>]) -> Vec<&'a Features> {
    rows.iter().map(|row| row.features).collect()
}

impl Recipe {
    /// Its order is good, but its scores are not yet probabilities of acceptance.
    pub fn fit(&self, rows: &[Row]) -> Result<Forest> {
        let mut trees = GradientBooster::default()
            .set_iterations(self.trees)
            .set_learning_rate(self.learning_rate)
            .set_max_depth(7)
            .set_max_leaves(15)
            .set_nbins(64)
            .set_l2(10.0)
            .set_min_leaf_weight(3.0)
            .set_sample_method(SampleMethod::Random)
            .set_subsample(0.7)
            .set_colsample_bytree(0.35);
        trees.grow_policy = GrowPolicy::LossGuide;
        let values = Forest::columns(&features(rows), rows.iter().map(|row| row.is_recall));
        let labels = rows.iter().map(|row| row.label).collect_vec();
        trees.fit_unweighted(&Matrix::new(&values, rows.len(), values.len() / rows.len()), &labels, None)?;
        Ok(Forest { trees, calibration: Calibration { slope: 1.0, offset: 0.0 } })
    }

    /// Trees are too sure of the rows that they have seen, so each fold is scored by trees that have not.
    pub fn fit_calibrated(&self, rows: &[Row]) -> Result<Forest> {
        let mut scored = Vec::new();
        for fold in 0..FOLDS {
            let (mut unseen, seen): (Vec<Row>, Vec<Row>) =
                rows.iter().partition(|row| row.target / TARGETS_TOGETHER % FOLDS == fold);
            unseen.retain(|row| !row.is_recall);
            scored.extend(
                self.fit(&seen)?.log_odds(&features(&unseen)).into_iter().zip(unseen.iter().map(|row| row.label)),
            );
        }
        Ok(Forest { calibration: logistic_regression(&scored), ..self.fit(rows)? })
    }
}

/// By Newton's method, on pairs of log-odds and label.
fn logistic_regression(pairs: &[(f64, f64)]) -> Calibration {
    (0..10).fold(Calibration { slope: 1.0, offset: 0.0 }, |line, _| {
        let sum =
            |term: fn(f64, f64, f64) -> f64| pairs.iter().map(|&(x, y)| term(x, y, line.probability(x))).sum::<f64>();
        let (by_slope, by_offset) = (sum(|x, y, p| x * (y - p)), sum(|_, y, p| y - p));
        let (a, b, c) =
            (sum(|x, _, p| x * x * p * (1.0 - p)), sum(|x, _, p| x * p * (1.0 - p)), sum(|_, _, p| p * (1.0 - p)));
        let determinant = a * c - b * b;
        Calibration {
            slope: line.slope + (c * by_slope - b * by_offset) / determinant,
            offset: line.offset + (a * by_offset - b * by_slope) / determinant,
        }
    })
}
