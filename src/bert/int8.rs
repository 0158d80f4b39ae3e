//! A linear layer in integers, for the CPU: quantise, multiply, rescale.
//!
//! Weights have a scale per output and activations a scale and zero point per row, so a row's result
//! doesn't depend on what else is in the batch.

use candle_core::{Device, Error, Result, Tensor};
use itertools::izip;
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, PackedAMatrix, PackedBMatrix, QuantParams};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, MinMax};

use super::linear::Activation;
use super::vectors::{ROWS_PER_JOB, vectorised, with_values};

/// Without VNNI, x86 sums pairs of products in 16 bits. With 7-bit weights that can't saturate, so
/// every CPU computes the same integers.
const MAX_WEIGHT: f32 = 63.0;

thread_local! {
    /// Making one asks the CPU what it can do, which is slow in a virtual machine.
    static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub struct Int8Linear {
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Int8Linear {
    /// `weight` has one row for each output.
    pub fn new(weight: &Tensor, bias: &Tensor) -> Result<Self> {
        let (outputs, inputs) = weight.dims2()?;
        let mut levels = vec![0; outputs * inputs];
        let scales = with_values(weight, |values| {
            let rows = values.par_chunks(inputs).zip(levels.par_chunks_mut(inputs));
            rows.map(|(row, levels)| vectorised!(quantise_weights(row, levels))).collect()
        })?;
        let levels = Matrix::from_data([outputs, inputs], levels.as_slice()).transposed();
        Ok(Self { weights: GEMM.with(|gemm| gemm.prepack_b(levels)), scales, bias: bias.to_vec1()? })
    }

    pub fn forward(&self, input: &Tensor, activation: Activation) -> Result<Tensor> {
        let (rows, inputs) = input.dims2()?;
        let (levels, row_scales) = with_values(input, |values| quantise(values, inputs))??;
        let mut values: Vec<f32> = bytemuck::cast_vec(self.multiply(&levels)?);
        let finishing = values.par_chunks_mut(self.bias.len()).zip(row_scales).with_min_len(ROWS_PER_JOB);
        finishing.for_each(|(row, row_scale)| {
            vectorised!(self.rescale(row, row_scale));
            if activation == Activation::Gelu {
                Gelu {}.map_mut(row);
            }
        });
        Tensor::from_vec(values, (rows, self.bias.len()), &Device::Cpu)
    }

    fn multiply(&self, levels: &PackedAMatrix<u8>) -> Result<Vec<i32>> {
        let size = levels.rows() * self.bias.len();
        let mut sums = Vec::with_capacity(size);
        let (room, left, right) =
            (&mut sums.spare_capacity_mut()[..size], GemmInputA::Packed(levels), GemmInputB::Packed(&self.weights));
        GEMM.with(|gemm| gemm.gemm_uninit(room, left, right, Default::default()).map(drop)).map_err(Error::wrap)?;
        // SAFETY: a product that succeeds has written all of its output.
        unsafe { sums.set_len(size) };
        Ok(sums)
    }

    /// In place: `row` comes with the bits of its integer sums.
    #[inline(always)]
    fn rescale(&self, row: &mut [f32], row_scale: f32) {
        for (value, scale, bias) in izip!(row, &self.scales, &self.bias) {
            *value = value.to_bits().cast_signed() as f32 * row_scale * scale + bias;
        }
    }
}

/// The levels, packed with their zero points, and each row's scale.
fn quantise(values: &[f32], width: usize) -> Result<(PackedAMatrix<u8>, Vec<f32>)> {
    let mut levels = vec![0; values.len()];
    let rows = values.par_chunks(width).zip(levels.par_chunks_mut(width)).with_min_len(ROWS_PER_JOB);
    let (scales, zero_points): (Vec<_>, Vec<_>) =
        rows.map(|(row, levels)| vectorised!(quantise_row(row, levels))).unzip();
    let levels = Matrix::from_data([scales.len(), width], levels.as_slice());
    let packed = GEMM.with(|gemm| gemm.prepack_a_quantized(levels, QuantParams { zero_point: &zero_points }));
    Ok((packed.map_err(Error::wrap)?, scales))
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
fn quantise_row(row: &[f32], levels: &mut [u8]) -> (f32, u8) {
    let (min, max) = MinMax::new(row).dispatch();
    let (min, max) = (min.min(0.0), max.max(0.0));
    let scale = ((max - min) / 255.0).max(f32::MIN_POSITIVE);
    let zero_point = (-min / scale).round() as u8;
    let (inverse, offset) = (scale.recip(), f32::from(zero_point));
    for (level, value) in levels.iter_mut().zip(row) {
        *level = rounded((value * inverse + offset).clamp(0.0, 255.0));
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
        let output = layer.forward(&input, Activation::Gelu)?;
        let exact = input.matmul(&weight.t()?)?.broadcast_add(&bias)?.gelu_erf()?;
        assert!(largest_difference(&output, &exact) < 0.15);
        let alone = layer.forward(&input.narrow(0, 4, 1)?, Activation::Gelu)?;
        assert_eq!(largest_difference(&alone, &output.narrow(0, 4, 1)?), 0.0);
        Ok(())
    }

    #[test]
    fn the_largest_levels_do_not_saturate() -> Result<()> {
        let ones = |rows| Tensor::full(1f32, (rows, 3072), &Device::Cpu)?.contiguous();
        let layer = Int8Linear::new(&ones(16)?, &Tensor::new(&[0f32; 16], &Device::Cpu)?)?;
        let output = layer.forward(&ones(8)?, Activation::None)?;
        assert!(largest_difference(&output, &Tensor::full(3072f32, (8, 16), &Device::Cpu)?) < 0.01);
        Ok(())
    }
}
