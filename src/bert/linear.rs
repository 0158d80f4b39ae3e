//! The two building blocks of every layer.

use anyhow::Result;
use candle_core::Tensor;

use super::int8::Int8Linear;
use super::{Arithmetic, Backend, Checkpoint};

/// What follows a linear layer, so that the CPU can do both in one sweep.
#[derive(Clone, Copy)]
pub enum Finish<'a> {
    Plain,
    Gelu,
    AddAndNorm(&'a Tensor, &'a Norm),
}

pub enum Linear {
    Int8(Int8Linear),
    Float(candle_nn::Linear),
}

impl Linear {
    pub fn new(weight: &Tensor, bias: &Tensor, backend: &Backend) -> Result<Self> {
        Ok(match backend.arithmetic {
            Arithmetic::Int8 => Self::Int8(Int8Linear::new(weight, bias)?),
            _ => Self::Float(candle_nn::Linear::new(backend.place(weight)?, Some(backend.place(bias)?))),
        })
    }

    /// Joins the named layers, which read the same input, into one.
    pub fn load(
        checkpoint: &Checkpoint,
        names: &[String],
        inputs: usize,
        outputs: usize,
        backend: &Backend,
    ) -> Result<Self> {
        let joined = |part: &str, shape: &[usize]| {
            let tensors = names.iter().map(|name| checkpoint.tensor(&format!("{name}.{part}"), shape));
            anyhow::Ok(Tensor::cat(&tensors.collect::<Result<Vec<_>>>()?, 0)?)
        };
        Self::new(&joined("weight", &[outputs, inputs])?, &joined("bias", &[outputs])?, backend)
    }

    pub fn forward(&self, input: &Tensor, finish: Finish) -> Result<Tensor> {
        Ok(match (self, finish) {
            (Self::Int8(layer), _) => layer.forward(input, finish)?,
            (Self::Float(layer), Finish::Plain) => input.apply(layer)?,
            (Self::Float(layer), Finish::Gelu) => input.apply(layer)?.gelu_erf()?,
            (Self::Float(layer), Finish::AddAndNorm(residual, norm)) => {
                norm.forward(&(input.apply(layer)? + residual)?)?
            }
        })
    }
}

pub struct Norm {
    pub weight: Tensor,
    pub bias: Tensor,
    pub epsilon: f32,
}

impl Norm {
    pub fn load(checkpoint: &Checkpoint, parent: &str, backend: &Backend) -> Result<Self> {
        let config = &checkpoint.config;
        let part =
            |part| backend.place(&checkpoint.tensor(&format!("{parent}.LayerNorm.{part}"), &[config.hidden_size])?);
        Ok(Self { weight: part("weight")?, bias: part("bias")?, epsilon: config.layer_norm_eps })
    }

    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        Ok(candle_nn::ops::layer_norm(input, &self.weight, &self.bias, self.epsilon)?)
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
