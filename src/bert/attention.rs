//! Attention for many sequences in one matrix. Each sees itself and, perhaps, parts of a kept sentence.
//!
//! Queries, keys and values come side by side in one row: `[rows, 3 × width]`.

use std::ops::Range;

use candle_core::{D, DType, Device, Result, Tensor};
use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Exp;

use super::vectors::{dot, vectorised, with_values};
use super::{Arithmetic, Backend};

/// This many rows go through each head together, while its keys and values are in the cache.
const BLOCK_ROWS: usize = 8;

/// What one row attends to.
#[derive(Clone)]
pub struct View {
    pub kept: [Range<usize>; 2],
    pub own: Range<usize>,
}

pub enum Attention {
    /// Visits only the keys that a row sees: the fastest way on a CPU.
    Sparse { views: Vec<View>, heads: usize },
    /// Scores every pair of rows and masks most of them: the fastest way on a GPU.
    Dense { mask: Tensor, heads: usize },
}

impl Attention {
    pub fn new(views: Vec<View>, kept_rows: usize, heads: usize, backend: &Backend) -> Result<Self> {
        if backend.arithmetic == Arithmetic::Int8 {
            return Ok(Self::Sparse { views, heads });
        }
        let keys = kept_rows + views.len();
        let mut mask = vec![f32::NEG_INFINITY; views.len() * keys];
        for (row, view) in mask.chunks_mut(keys).zip(&views) {
            view.kept.iter().for_each(|seen| row[seen.clone()].fill(0.0));
            row[kept_rows..][view.own.clone()].fill(0.0);
        }
        let mask = Tensor::from_vec(mask, (views.len(), keys), &backend.device)?.to_dtype(backend.dtype())?;
        Ok(Self::Dense { mask, heads })
    }

    pub fn forward(&self, own: &Tensor, kept: Option<&Tensor>) -> Result<Tensor> {
        let (rows, width) = (own.dim(0)?, own.dim(1)? / 3);
        match self {
            Self::Dense { mask, heads } => {
                let all = kept.map_or(Ok(own.clone()), |kept| Tensor::cat(&[kept, own], 0))?;
                let weights = candle_nn::ops::softmax_last_dim(&scores(own, &all, *heads)?.broadcast_add(mask)?)?;
                weights.matmul(&by_head(&all, 2, *heads)?)?.transpose(0, 1)?.reshape((rows, width))
            }
            Self::Sparse { views, heads } => {
                let mut output = vec![0.0; rows * width];
                let mut attend = |own: &[f32], kept: &[f32]| {
                    let part = |values, rows: &Range<usize>| {
                        <[f32]>::chunks_exact(values, 3 * width).skip(rows.start).take(rows.len())
                    };
                    let seen = |view: &View| {
                        part(kept, &view.kept[0]).chain(part(kept, &view.kept[1])).chain(part(own, &view.own)).collect()
                    };
                    let blocks = output
                        .par_chunks_mut(BLOCK_ROWS * width)
                        .zip(views.par_chunks(BLOCK_ROWS))
                        .zip(own.par_chunks(BLOCK_ROWS * 3 * width));
                    blocks.for_each(|((output, views), asking)| {
                        let seen: Vec<Vec<&[f32]>> = views.iter().map(seen).collect();
                        vectorised(
                            #[inline(always)]
                            || attend_block(asking, &seen, *heads, output),
                        );
                    });
                };
                with_values(own, |own_values| with_values(kept.unwrap_or(own), |kept| attend(own_values, kept)))??;
                Tensor::from_vec(output, (rows, width), &Device::Cpu)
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

#[inline(always)]
fn attend_block(asking: &[f32], seen: &[Vec<&[f32]>], heads: usize, output: &mut [f32]) {
    let width = output.len() / seen.len();
    let size = width / heads;
    let mut weights = Vec::new();
    for start in (0..width).step_by(size) {
        for (row, seen) in seen.iter().enumerate() {
            weights.resize(seen.len(), 0.0);
            weigh(&asking[3 * width * row + start..][..size], seen, width + start, &mut weights);
            let values = 2 * width + start;
            // Blocks of this size stay in registers for the whole sum.
            let (blocks, rest) = output[width * row + start..][..size].as_chunks_mut::<64>();
            for (index, block) in blocks.iter_mut().enumerate() {
                let mut sum = [0.0; 64];
                add_weighted(&mut sum, &weights, seen, values + 64 * index);
                *block = sum;
            }
            if !rest.is_empty() {
                add_weighted(rest, &weights, seen, values + size - rest.len());
            }
        }
    }
}

/// One head's attention weights, for the keys that start at `start` in each row.
#[inline(always)]
fn weigh(query: &[f32], seen: &[&[f32]], start: usize, weights: &mut [f32]) {
    let scale = (query.len() as f32).sqrt().recip();
    let mut largest = f32::MIN;
    for (weight, row) in weights.iter_mut().zip(seen) {
        // The usual size is spelt out so that its loop is unrolled.
        *weight = scale
            * if query.len() == 64 {
                dot(&query[..64], &row[start..start + 64])
            } else {
                dot(query, &row[start..start + query.len()])
            };
        largest = if *weight > largest { *weight } else { largest };
    }
    weights.iter_mut().for_each(|weight| *weight -= largest);
    Exp {}.map_mut(weights);
    let share = weights.iter().sum::<f32>().recip();
    weights.iter_mut().for_each(|weight| *weight *= share);
}

#[inline(always)]
fn add_weighted(sum: &mut [f32], weights: &[f32], rows: &[&[f32]], start: usize) {
    for (weight, row) in weights.iter().zip(rows) {
        let values = &row[start..start + sum.len()];
        sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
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
        for size in [26, 64, 70] {
            let (own, kept) = (noise(1, 4, 6 * size), noise(2, 5, 6 * size));
            let run =
                |precision| Attention::new(views.clone(), 5, 2, &Backend::cpu(precision))?.forward(&own, Some(&kept));
            assert!(largest_difference(&run(Precision::Int8)?, &run(Precision::F32)?) < 1e-5);
        }
        Ok(())
    }
}
