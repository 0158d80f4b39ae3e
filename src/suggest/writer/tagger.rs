//! A linear map from a word's states to its form. It needs no pass of its own.

use std::ops::Range;

use anyhow::Result;
use candle_core::{Device, Tensor};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::bert::{States, log_softmax};
use crate::english::Form;

#[derive(Serialize, Deserialize)]
pub struct Tagger {
    /// One row for each form.
    pub weights: Vec<Vec<f32>>,
    pub biases: Vec<f32>,
}

/// The probability of each form.
pub struct Odds(Vec<f32>);

impl Odds {
    pub fn without_context(is_function_word: bool) -> Self {
        Self(Form::VARIANTS.iter().map(|&form| f32::from((form == Form::Other) == is_function_word)).collect())
    }

    pub fn of(&self, form: Form) -> f32 {
        self.0[form as usize]
    }
}

impl Tagger {
    /// Each span's states at a low, a middle and a high layer, side by side on the CPU.
    pub fn inputs(states: &States, spans: &[Range<usize>]) -> Result<Tensor> {
        let layers = states.depths.len() - 1;
        let pooled = states.pooled([layers / 4, layers / 2, layers * 5 / 6], spans)?;
        Ok(pooled.transpose(0, 1)?.flatten_from(1)?.to_device(&Device::Cpu)?)
    }

    pub fn tag(&self, states: &States, spans: &[Range<usize>]) -> Result<Vec<Odds>> {
        let odds = |input: Vec<f32>| {
            let dot =
                |weights: &Vec<f32>| weights.iter().zip(&input).map(|(weight, value)| weight * value).sum::<f32>();
            let mut logits: Vec<f32> =
                self.weights.iter().zip(&self.biases).map(|(weights, bias)| dot(weights) + bias).collect();
            log_softmax(&mut logits);
            Odds(logits.into_iter().map(f32::exp).collect())
        };
        Ok(Self::inputs(states, spans)?.to_vec2()?.into_iter().map(odds).collect())
    }
}
