//! Attention for many sequences in one matrix. Each sees itself and, perhaps, parts of a kept sentence.
//!
//! Queries, keys and values come side by side in one row: `[rows, 3 × width]`.

use std::ops::Range;

use candle_core::{D, DType, Device, Result, Tensor};
use itertools::chain;
use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Exp, MaxNum};

use super::vectors::{Lanes, lane_products, total, vectorised, with_values};
use super::{Arithmetic, Backend};

/// This many rows go through each head together, while its keys and values are in the cache.
const BLOCK_ROWS: usize = 8;
/// That of all Google's BERT models.
const HEAD_SIZE: usize = 64;

/// One head's query, key or value.
type Head = [f32; HEAD_SIZE];

/// What one row attends to.
#[derive(Clone)]
pub struct View {
    pub kept: [Range<usize>; 2],
    pub own: Range<usize>,
}

/// The heads of one shard.
#[derive(Clone, Copy)]
pub struct Heads {
    pub count: usize,
    pub size: usize,
}

pub enum Attention {
    /// Visits only the keys that a row sees: the fastest way on a CPU.
    Sparse(Vec<View>),
    /// Scores every pair of rows and masks most of them: the fastest way on a GPU.
    Dense { mask: Tensor, heads: usize },
}

impl Attention {
    pub fn new(views: Vec<View>, kept_rows: usize, heads: Heads, backend: &Backend) -> Result<Self> {
        if backend.arithmetic == Arithmetic::Int8 && heads.size == HEAD_SIZE {
            return Ok(Self::Sparse(views));
        }
        let keys = kept_rows + views.len();
        let mut mask = vec![f32::NEG_INFINITY; views.len() * keys];
        for (row, view) in mask.chunks_mut(keys).zip(&views) {
            view.kept.iter().for_each(|seen| row[seen.clone()].fill(0.0));
            row[kept_rows..][view.own.clone()].fill(0.0);
        }
        let mask = Tensor::from_vec(mask, (views.len(), keys), &backend.device)?.to_dtype(backend.dtype())?;
        Ok(Self::Dense { mask, heads: heads.count })
    }

    pub fn forward(&self, own: &Tensor, kept: Option<&Tensor>) -> Result<Tensor> {
        let (rows, width) = (own.dim(0)?, own.dim(1)? / 3);
        match self {
            Self::Dense { mask, heads } => {
                let all = kept.map_or(Ok(own.clone()), |kept| Tensor::cat(&[kept, own], 0))?;
                let weights = candle_nn::ops::softmax_last_dim(&scores(own, &all, *heads)?.broadcast_add(mask)?)?;
                weights.matmul(&by_head(&all, 2, *heads)?)?.transpose(0, 1)?.reshape((rows, width))
            }
            Self::Sparse(views) => {
                let attend = |own: &[f32], kept: &[f32]| attend_all(views, own.as_chunks().0, kept.as_chunks().0);
                let output = with_values(own, |asking| with_values(kept.unwrap_or(own), |kept| attend(asking, kept)))??;
                Tensor::from_vec(output.into_flattened(), (rows, width), &Device::Cpu)
            }
        }
    }
}

/// A whole sentence's attention weights: `[heads, from, to]`.
pub fn weights(sentence: &Tensor, heads: usize) -> Result<Tensor> {
    candle_nn::ops::softmax_last_dim(&scores(sentence, sentence, heads)?.to_dtype(DType::F32)?)
}

fn scores(asking: &Tensor, asked: &Tensor, heads: usize) -> Result<Tensor> {
    let queries = by_head(asking, 0, heads)?;
    let scale = (queries.dim(D::Minus1)? as f64).sqrt().recip();
    (queries * scale)?.matmul(&by_head(asked, 1, heads)?.t()?)
}

/// The queries (0), keys (1) or values (2) as `[heads, rows, size]`.
fn by_head(rows: &Tensor, part: usize, heads: usize) -> Result<Tensor> {
    rows.reshape((rows.dim(0)?, 3 * heads, ()))?.narrow(1, part * heads, heads)?.transpose(0, 1)?.contiguous()
}

fn attend_all(views: &[View], own: &[Head], kept: &[Head]) -> Vec<Head> {
    let heads = own.len() / views.len() / 3;
    let rows = |all, rows: &Range<usize>| <[Head]>::chunks_exact(all, 3 * heads).skip(rows.start).take(rows.len());
    let seen =
        |view: &View| chain!(rows(kept, &view.kept[0]), rows(kept, &view.kept[1]), rows(own, &view.own)).collect();
    let mut output = vec![[0.0; HEAD_SIZE]; own.len() / 3];
    let blocks = (
        output.par_chunks_mut(BLOCK_ROWS * heads),
        own.par_chunks(BLOCK_ROWS * 3 * heads),
        views.par_chunks(BLOCK_ROWS),
    );
    blocks.into_par_iter().for_each(|(output, asking, views)| {
        let seen: Vec<_> = views.iter().map(seen).collect();
        vectorised!(attend_block(asking, &seen, output));
    });
    output
}

/// `seen` has, for each row of `asking`, the rows that it attends to.
#[inline(always)]
fn attend_block(asking: &[Head], seen: &[Vec<&[Head]>], output: &mut [Head]) {
    let heads = output.len() / seen.len();
    let count = seen.iter().map(Vec::len).sum();
    let (mut products, mut weights) = (vec![Lanes::default(); count], vec![0.0; count]);
    for head in 0..heads {
        let mut places = products.iter_mut();
        for (row, seen) in seen.iter().enumerate() {
            let query = asking[3 * heads * row + head];
            for (other, place) in seen.iter().zip(&mut places) {
                *place = lane_products(&query, &other[heads + head]);
            }
        }
        let scale = (HEAD_SIZE as f32).sqrt().recip();
        weights.iter_mut().zip(&products).for_each(|(weight, lanes)| *weight = scale * total(lanes));

        let mut start = 0;
        for seen in seen {
            let scores = &mut weights[start..][..seen.len()];
            let largest = MaxNum::new(scores).dispatch();
            scores.iter_mut().for_each(|score| *score -= largest);
            start += seen.len();
        }
        Exp {}.map_mut(&mut weights);

        let mut weights = weights.iter();
        for (row, seen) in seen.iter().enumerate() {
            let (mut sum, mut whole) = ([0.0; HEAD_SIZE], 0.0);
            for (other, weight) in seen.iter().zip(&mut weights) {
                sum.iter_mut().zip(&other[2 * heads + head]).for_each(|(sum, value)| *sum += weight * value);
                whole += weight;
            }
            let share = f32::recip(whole);
            output[heads * row + head].iter_mut().zip(sum).for_each(|(output, sum)| *output = share * sum);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bert::Precision;
    use crate::bert::linear::tests::{largest_difference, noise};

    #[test]
    fn sparse_and_dense_agree() -> Result<()> {
        let probe = View { kept: [0..2, 3..5], own: 0..2 };
        let alone = View { kept: [0..0, 0..0], own: 2..4 };
        let views = vec![probe.clone(), probe, alone.clone(), alone];
        for size in [26, HEAD_SIZE, 70] {
            let (own, kept, heads) = (noise(1, 4, 6 * size), noise(2, 5, 6 * size), Heads { count: 2, size });
            let run = |precision| {
                Attention::new(views.clone(), 5, heads, &Backend::cpu(precision))?.forward(&own, Some(&kept))
            };
            assert!(largest_difference(&run(Precision::Int8)?, &run(Precision::F32)?) < 1e-5);
        }
        Ok(())
    }
}
