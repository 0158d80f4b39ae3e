//! A linear layer, in the backend's arithmetic.

use anyhow::Result;
use candle_core::Tensor;

use super::int8::Int8Linear;
use super::{Arithmetic, Backend};

/// It goes with the layer, so that the CPU can apply it while each row is in the cache.
#[derive(Clone, Copy, PartialEq)]
pub enum Activation {
    None,
    Gelu,
}

pub enum Linear {
    Int8(Int8Linear),
    Float(candle_nn::Linear),
}

impl Linear {
    pub fn new(weight: &Tensor, bias: &Tensor, backend: &Backend) -> Result<Self> {
        let weight = weight.contiguous()?;
        Ok(match backend.arithmetic {
            Arithmetic::Int8 => Self::Int8(Int8Linear::new(&weight, bias)?),
            _ => Self::Float(candle_nn::Linear::new(backend.place(&weight)?, Some(backend.place(bias)?))),
        })
    }

    pub fn forward(&self, input: &Tensor, activation: Activation) -> Result<Tensor> {
        Ok(match (self, activation) {
            (Self::Int8(layer), _) => layer.forward(input, activation)?,
            (Self::Float(layer), Activation::None) => input.apply(layer)?,
            (Self::Float(layer), Activation::Gelu) => input.apply(layer)?.gelu_erf()?,
        })
    }
}

#[cfg(test)]
pub(super) mod tests {
    use candle_core::{Device, Tensor};
    use rand::{Rng, SeedableRng};

    pub fn noise(seed: u64, rows: usize, columns: usize) -> Tensor {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let values = (0..rows * columns).map(|_| random.random_range(-1f32..1.0)).collect();
        Tensor::from_vec(values, (rows, columns), &Device::Cpu).unwrap()
    }

    pub fn largest_difference(a: &Tensor, b: &Tensor) -> f32 {
        (a - b).unwrap().abs().unwrap().max_all().unwrap().to_scalar().unwrap()
    }
}
