//! A linear layer in integers, for the CPU: quantise, multiply, rescale.
//!
//! Weights have a scale per output and activations a scale and zero point per row, so a row's result
//! doesn't depend on what else is in the batch.

use std::mem::MaybeUninit;

use candle_core::{Device, Result, Tensor};
use itertools::izip;
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix, QuantParams};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, MinMax};

use super::linear::{Finish, Norm};
use super::vectors::{dot, sum, vectorised, with_values};

/// Without VNNI, x86 sums pairs of products in 16 bits. With 7-bit weights that can't saturate, so
/// every CPU computes the same integers.
const MAX_WEIGHT: f32 = 63.0;

/// rten-gemm shares a product out in blocks of at most 1,024 outputs, so two threads would split 3,072 of
/// them unevenly. Up to this width, its blocks are equal.
const MAX_PART_OUTPUTS: usize = 2048;

pub struct Int8Linear {
    /// The weights of the first outputs, of the next ones, and so on.
    parts: Vec<PackedBMatrix<i8>>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

fn gemm() -> GemmExecutor<u8, i8, i32> {
    GemmExecutor::new()
}

impl Int8Linear {
    /// `weight` has one row for each output.
    pub fn new(weight: &Tensor, bias: &Tensor) -> Result<Self> {
        let (outputs, inputs) = weight.dims2()?;
        let part_size = inputs * outputs.div_ceil(outputs.div_ceil(MAX_PART_OUTPUTS));
        let pack = |values: &[f32]| {
            let mut levels = vec![0; values.len()];
            let rows = values.chunks(inputs).zip(levels.chunks_mut(inputs));
            let scales: Vec<f32> = rows
                .map(|(row, levels)| {
                    vectorised(
                        #[inline(always)]
                        || quantise_weights(row, levels),
                    )
                })
                .collect();
            (gemm().prepack_b(Matrix::from_data([scales.len(), inputs], levels.as_slice()).transposed()), scales)
        };
        let (parts, scales): (_, Vec<_>) =
            with_values(weight, |values| values.par_chunks(part_size).map(pack).unzip())?;
        Ok(Self { parts, scales: scales.concat(), bias: bias.to_vec1()? })
    }

    pub fn forward(&self, input: &Tensor, finish: Finish) -> Result<Tensor> {
        let (rows, inputs) = input.dims2()?;
        let outputs = self.bias.len();
        let (levels, row_scales, zero_points) = with_values(input, |values| quantise(values, inputs))?;
        let levels = Matrix::from_data([rows, inputs], levels.as_slice());
        let sums: Vec<Vec<i32>> =
            self.parts.par_iter().map(|part| multiply(levels, &zero_points, part)).collect::<Result<_>>()?;
        let values = match finish {
            Finish::Plain => self.rescale(&sums, &row_scales, |_, _| ()),
            Finish::Gelu => self.rescale(&sums, &row_scales, |_, row| Gelu {}.map_mut(row)),
            Finish::AddAndNorm(residual, norm) => {
                let (weight, bias) = (norm.weight.to_vec1()?, norm.bias.to_vec1()?);
                let finish_row = |row: &mut [f32], residual: &[f32]| {
                    vectorised(
                        #[inline(always)]
                        || add_and_norm(row, residual, &weight, &bias, norm),
                    )
                };
                with_values(residual, |residual| {
                    self.rescale(&sums, &row_scales, |index, row| finish_row(row, &residual[index * outputs..]))
                })?
            }
        };
        Tensor::from_vec(values, (rows, outputs), &Device::Cpu)
    }

    /// Joins the parts' sums into rows of floats, and finishes each while it is in the cache.
    fn rescale(
        &self,
        sums: &[Vec<i32>],
        row_scales: &[f32],
        finish_row: impl Fn(usize, &mut [f32]) + Sync,
    ) -> Vec<f32> {
        let (outputs, width) = (self.bias.len(), self.parts[0].cols());
        let size = row_scales.len() * outputs;
        let mut values = Vec::with_capacity(size);
        let rows = values.spare_capacity_mut()[..size].par_chunks_mut(outputs).enumerate();
        rows.with_min_len(8).for_each(|(index, row)| {
            let parts = izip!(sums, row.chunks_mut(width), self.scales.chunks(width), self.bias.chunks(width));
            for (sums, row, scales, bias) in parts {
                let sums = &sums[index * row.len()..];
                vectorised(
                    #[inline(always)]
                    || rescale_sums(row, sums, row_scales[index], scales, bias),
                );
            }
            // SAFETY: the parts have written the whole row.
            finish_row(index, unsafe { row.assume_init_mut() });
        });
        // SAFETY: every row has been written.
        unsafe { values.set_len(size) };
        values
    }
}

/// The levels, and each row's scale and zero point.
fn quantise(values: &[f32], width: usize) -> (Vec<u8>, Vec<f32>, Vec<u8>) {
    let mut levels = Vec::with_capacity(values.len());
    let rows = values.par_chunks(width).zip(levels.spare_capacity_mut().par_chunks_mut(width)).with_min_len(16);
    let (scales, zero_points) = rows
        .map(|(row, levels)| {
            vectorised(
                #[inline(always)]
                || quantise_row(row, levels),
            )
        })
        .unzip();
    // SAFETY: `quantise_row` has written every row.
    unsafe { levels.set_len(values.len()) };
    (levels, scales, zero_points)
}

fn multiply(levels: Matrix<u8>, zero_points: &[u8], weights: &PackedBMatrix<i8>) -> Result<Vec<i32>> {
    let size = zero_points.len() * weights.cols();
    let mut sums = Vec::with_capacity(size);
    let options = GemmUninitOptions { a_quant: Some(QuantParams { zero_point: zero_points }), ..Default::default() };
    let room = &mut sums.spare_capacity_mut()[..size];
    gemm()
        .gemm_uninit(room, GemmInputA::Unpacked(levels), GemmInputB::Packed(weights), options)
        .map_err(candle_core::Error::wrap)?;
    // SAFETY: a product that succeeds has written all of its output.
    unsafe { sums.set_len(size) };
    Ok(sums)
}

#[inline(always)]
fn rescale_sums(row: &mut [MaybeUninit<f32>], sums: &[i32], row_scale: f32, scales: &[f32], bias: &[f32]) {
    let (sums, scales, bias) = (&sums[..row.len()], &scales[..row.len()], &bias[..row.len()]);
    for index in 0..row.len() {
        row[index].write(sums[index] as f32 * row_scale * scales[index] + bias[index]);
    }
}

#[inline(always)]
fn add_and_norm(row: &mut [f32], residual: &[f32], weight: &[f32], bias: &[f32], norm: &Norm) {
    row.iter_mut().zip(residual).for_each(|(value, residual)| *value += residual);
    let mean = sum(row) / row.len() as f32;
    row.iter_mut().for_each(|value| *value -= mean);
    let scale = (dot(row, row) / row.len() as f32 + norm.epsilon).sqrt().recip();
    row.iter_mut().zip(weight).zip(bias).for_each(|((value, weight), bias)| *value = *value * scale * weight + bias);
}

/// Adding 1.5 × 2²³ rounds a small float into the low bits. Unlike a cast, it vectorises.
#[inline(always)]
fn rounded(value: f32) -> u8 {
    (value + 12_582_912.0).to_bits() as u8
}

#[inline(always)]
fn quantise_weights(row: &[f32], levels: &mut [i8]) -> f32 {
    let (min, max) = MinMax::new(row).dispatch();
    let scale = (max.max(-min) / MAX_WEIGHT).max(f32::MIN_POSITIVE);
    let inverse = scale.recip();
    for (level, value) in levels.iter_mut().zip(row) {
        *level = rounded(value * inverse).cast_signed();
    }
    scale
}

#[inline(always)]
fn quantise_row(row: &[f32], levels: &mut [MaybeUninit<u8>]) -> (f32, u8) {
    let (min, max) = MinMax::new(row).dispatch();
    let (min, max) = (min.min(0.0), max.max(0.0));
    let scale = ((max - min) / 255.0).max(f32::MIN_POSITIVE);
    let zero_point = (-min / scale).round() as u8;
    let (inverse, offset) = (scale.recip(), f32::from(zero_point));
    for (level, value) in levels.iter_mut().zip(row) {
        level.write(rounded((value * inverse + offset).clamp(0.0, 255.0)));
    }
    (scale, zero_point)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bert::linear::tests::{largest_difference, noise};

    #[test]
    fn agrees_with_floats_whatever_else_is_in_the_batch() -> Result<()> {
        let (weight, bias, input) = (noise(1, 4099, 70), noise(2, 1, 4099).squeeze(0)?, noise(3, 9, 70));
        let layer = Int8Linear::new(&weight, &bias)?;
        let output = layer.forward(&input, Finish::Gelu)?;
        let exact = input.matmul(&weight.t()?)?.broadcast_add(&bias)?.gelu_erf()?;
        assert!(largest_difference(&output, &exact) < 0.15);
        let alone = layer.forward(&input.narrow(0, 4, 1)?, Finish::Gelu)?;
        assert_eq!(largest_difference(&alone, &output.narrow(0, 4, 1)?), 0.0);
        Ok(())
    }

    #[test]
    fn adds_and_normalises_as_candle_does() -> Result<()> {
        let (layer, input, residual) =
            (Int8Linear::new(&noise(1, 50, 70), &noise(2, 1, 50).squeeze(0)?)?, noise(3, 9, 70), noise(4, 9, 50));
        let norm = Norm { weight: noise(5, 1, 50).squeeze(0)?, bias: noise(6, 1, 50).squeeze(0)?, epsilon: 1e-12 };
        let apart = norm.forward(&(layer.forward(&input, Finish::Plain)? + &residual)?).unwrap();
        assert!(largest_difference(&layer.forward(&input, Finish::AddAndNorm(&residual, &norm))?, &apart) < 1e-4);
        Ok(())
    }

    #[test]
    fn the_largest_levels_do_not_saturate() -> Result<()> {
        let ones = |rows| Tensor::full(1f32, (rows, 3072), &Device::Cpu)?.contiguous();
        let layer = Int8Linear::new(&ones(16)?, &Tensor::new(&[0f32; 16], &Device::Cpu)?)?;
        let output = layer.forward(&ones(8)?, Finish::Plain)?;
        assert!(largest_difference(&output, &Tensor::full(3072f32, (8, 16), &Device::Cpu)?) < 0.01);
        Ok(())
    }
}
