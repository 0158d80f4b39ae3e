//! Layer normalisation, with the sum that comes before it.

use anyhow::Result;
use candle_core::{Device, Tensor};
use itertools::izip;
use rayon::prelude::*;

use super::vectors::{LANES, ROWS_PER_JOB, lane_products, total, vectorised, with_values};
use super::{Arithmetic, Backend, Checkpoint};

pub enum Norm {
    /// Beside int8 layers. Its sums round alike on every CPU.
    Slices {
        weight: Vec<f32>,
        bias: Vec<f32>,
        epsilon: f32,
    },
    Tensors {
        weight: Tensor,
        bias: Tensor,
        epsilon: f32,
    },
}

impl Norm {
    pub fn load(checkpoint: &Checkpoint, parent: &str, backend: &Backend) -> Result<Self> {
        let part = |part| checkpoint.tensor(&format!("{parent}.LayerNorm.{part}"), &[checkpoint.config.hidden_size]);
        Self::new(&part("weight")?, &part("bias")?, checkpoint.config.layer_norm_eps, backend)
    }

    fn new(weight: &Tensor, bias: &Tensor, epsilon: f32, backend: &Backend) -> Result<Self> {
        Ok(match backend.arithmetic {
            Arithmetic::Int8 if weight.elem_count().is_multiple_of(LANES) => {
                Self::Slices { weight: weight.to_vec1()?, bias: bias.to_vec1()?, epsilon }
            }
            _ => Self::Tensors { weight: backend.place(weight)?, bias: backend.place(bias)?, epsilon },
        })
    }

    /// Normalises each row of `input` plus `addends`.
    pub fn forward(&self, input: &Tensor, addends: &[Tensor]) -> Result<Tensor> {
        Ok(match self {
            Self::Tensors { weight, bias, epsilon } => {
                let total = addends.iter().try_fold(input.clone(), |total, addend| total + addend)?;
                candle_nn::ops::layer_norm(&total, weight, bias, *epsilon)?
            }
            Self::Slices { weight, bias, epsilon } => {
                let (mut values, ones) = (vec![0.0; input.elem_count()], vec![1.0; weight.len()]);
                let size = ROWS_PER_JOB * weight.len();
                values.par_chunks_mut(size).enumerate().try_for_each(|(index, rows)| {
                    for addend in std::iter::once(input).chain(addends) {
                        with_values(addend, |addend| vectorised!(add(rows, &addend[index * size..])))?;
                    }
                    rows.chunks_mut(weight.len())
                        .for_each(|row| vectorised!(normalise(row, &ones, weight, bias, *epsilon)));
                    anyhow::Ok(())
                })?;
                Tensor::from_vec(values, input.shape(), &Device::Cpu)?
            }
        })
    }
}

#[inline(always)]
fn add(row: &mut [f32], addend: &[f32]) {
    row.iter_mut().zip(addend).for_each(|(value, addend)| *value += addend);
}

#[inline(always)]
fn normalise(row: &mut [f32], ones: &[f32], weight: &[f32], bias: &[f32], epsilon: f32) {
    let mean = total(&lane_products(row, ones)) / row.len() as f32;
    row.iter_mut().for_each(|value| *value -= mean);
    let scale = (total(&lane_products(row, row)) / row.len() as f32 + epsilon).sqrt().recip();
    izip!(row, weight, bias).for_each(|(value, weight, bias)| *value = *value * scale * weight + bias);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bert::Precision;
    use crate::bert::linear::tests::{largest_difference, noise};

    #[test]
    fn slices_agree_with_candle() -> Result<()> {
        for width in [48, 50] {
            let (weight, bias) = (noise(1, 1, width).squeeze(0)?, noise(2, 1, width).squeeze(0)?);
            let run = |precision| {
                let norm = Norm::new(&weight, &bias, 1e-12, &Backend::cpu(precision))?;
                norm.forward(&noise(3, 40, width), &[noise(4, 40, width), noise(5, 40, width)])
            };
            assert!(largest_difference(&run(Precision::Int8)?, &run(Precision::F32)?) < 1e-4);
        }
        Ok(())
    }
}
