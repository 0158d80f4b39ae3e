//! Turns a top-layer state into a score for every token.

use std::ops::Range;

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Exp, Sum, SumSquare};

use super::linear::{Activation, Linear};
use super::norm::Norm;
use super::states::pool;
use super::vectors::with_values;
use super::{Backend, Checkpoint};

pub struct WordHead {
    transform: Linear,
    norm: Norm,
    /// Without its bias, so that it also compares a vector with every word's embedding.
    decoder: Linear,
    bias: Vec<f32>,
    lengths: Vec<f32>,
    dtype: DType,
}

impl WordHead {
    pub(super) fn load(checkpoint: &Checkpoint, word_table: &Tensor, backend: &Backend) -> Result<Self> {
        let (tokens, width) = word_table.dims2()?;
        let untied = checkpoint.optional("cls.predictions.decoder.weight", &[tokens, width])?;
        let decoder = untied.as_ref().unwrap_or(word_table);
        let (weight, bias) = checkpoint.dense("cls.predictions.transform.dense", width, width)?;
        Ok(Self {
            transform: Linear::new(&weight, &bias, backend)?,
            norm: Norm::load(checkpoint, "cls.predictions.transform", backend)?,
            decoder: Linear::new(decoder, &Tensor::zeros(tokens, DType::F32, &Device::Cpu)?, backend)?,
            bias: checkpoint.tensor("cls.predictions.bias", &[tokens])?.to_vec1()?,
            lengths: with_values(decoder, |rows| {
                rows.par_chunks(width).map(|row| SumSquare::new(row).dispatch().sqrt()).collect()
            })?,
            dtype: backend.dtype(),
        })
    }

    /// Every token's logit, averaged over the rows of each group, and its embedding's cosine with
    /// `embedding`, which is `[1, width]`.
    pub fn scores(
        &self,
        top: &Tensor,
        groups: &[Range<usize>],
        embedding: &Tensor,
    ) -> Result<(Vec<Vec<f32>>, Vec<f32>)> {
        let direction = embedding.broadcast_div(&embedding.sqr()?.sum_all()?.sqrt()?)?;
        let queries = Tensor::cat(&[&direction, &pool(&self.transformed(top)?, groups)?], 0)?.to_dtype(self.dtype)?;
        let mut logits: Vec<Vec<f32>> =
            self.decoder.forward(&queries, Activation::None)?.to_dtype(DType::F32)?.to_vec2()?;
        let cosines = logits.remove(0).iter().zip(&self.lengths).map(|(dot, length)| dot / length).collect();
        for row in &mut logits {
            row.iter_mut().zip(&self.bias).for_each(|(logit, bias)| *logit += bias);
        }
        Ok((logits, cosines))
    }

    /// Each row's logit for a few words, given by their embeddings, without the bias: `[rows, words]`.
    pub fn affinities(&self, top: &Tensor, embeddings: &Tensor) -> Result<Vec<Vec<f32>>> {
        Ok(self.transformed(top)?.to_dtype(DType::F32)?.matmul(&embeddings.t()?)?.to_vec2()?)
    }

    fn transformed(&self, top: &Tensor) -> Result<Tensor> {
        self.norm.forward(&self.transform.forward(&top.to_dtype(self.dtype)?, Activation::Gelu)?, &[])
    }
}

/// Turns logits into log-probabilities, and returns the logarithm of what they were divided by.
pub fn log_softmax(logits: &mut [f32]) -> f32 {
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    let mut shares: Vec<f32> = logits.iter().map(|logit| (logit - largest).max(-80.0)).collect();
    Exp {}.map_mut(&mut shares);
    let total = largest + Sum::new(&shares).dispatch().ln();
    logits.iter_mut().for_each(|logit| *logit -= total);
    total
}
