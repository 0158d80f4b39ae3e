//! Where the model runs, and in what arithmetic.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use candle_core::{DType, Device, Tensor};
use serde::{Deserialize, Serialize};

use super::Config;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum DeviceChoice {
    /// A GPU if there is one that works, or else the CPU
    #[default]
    Auto,
    Cpu,
    Cuda,
    Metal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Precision {
    /// int8 on the CPU and f16 on a GPU
    #[default]
    Auto,
    Int8,
    F32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Arithmetic {
    Int8,
    F16,
    F32,
}

#[derive(Clone, Debug)]
pub struct Backend {
    pub device: Device,
    pub arithmetic: Arithmetic,
    /// Why this is the CPU although a GPU was tried.
    pub fallback: Option<String>,
}

impl Backend {
    pub fn choose(choice: DeviceChoice, precision: Precision) -> Result<Self> {
        let (has_cuda, has_metal) = (cfg!(feature = "cuda"), cfg!(feature = "metal"));
        let device = match choice {
            // `new_cuda` gives each thread a stream of its own, and nothing would order one thread's work after another's.
            DeviceChoice::Cuda if has_cuda => Device::new_cuda_with_stream(0).context("no CUDA device is usable")?,
            DeviceChoice::Metal if has_metal => Device::new_metal(0).context("no Metal device is usable")?,
            DeviceChoice::Cuda => bail!("this build has no CUDA support: build it with `--features cuda`"),
            DeviceChoice::Metal => bail!("this build has no Metal support: build it with `--features metal`"),
            DeviceChoice::Auto if (has_cuda || has_metal) && precision != Precision::Int8 => {
                let gpu = if has_cuda { DeviceChoice::Cuda } else { DeviceChoice::Metal };
                return Self::choose(gpu, precision).or_else(|error| Ok(Self::cpu_after(&error, precision)));
            }
            DeviceChoice::Auto | DeviceChoice::Cpu => return Ok(Self::cpu(precision)),
        };
        ensure!(precision != Precision::Int8, "int8 runs only on the CPU");
        let arithmetic = if precision == Precision::F32 { Arithmetic::F32 } else { Arithmetic::F16 };
        Ok(Self { device, arithmetic, fallback: None })
    }

    pub fn cpu(precision: Precision) -> Self {
        let arithmetic = if precision == Precision::F32 { Arithmetic::F32 } else { Arithmetic::Int8 };
        Self { device: Device::Cpu, arithmetic, fallback: None }
    }

    /// The CPU, in place of a GPU that failed.
    pub fn cpu_after(error: &anyhow::Error, precision: Precision) -> Self {
        Self { fallback: Some(format!("Using the CPU: {error:#}")), ..Self::cpu(precision) }
    }

    /// The type of the activations between layers.
    pub(super) fn dtype(&self) -> DType {
        if self.arithmetic == Arithmetic::F16 { DType::F16 } else { DType::F32 }
    }

    /// How many shards a block is cut into. Each is quantised alone, so the number can't depend on the machine.
    pub(super) fn shards(&self, config: &Config) -> usize {
        let divides = [config.num_attention_heads, config.intermediate_size].iter().all(|size| size.is_multiple_of(2));
        if self.arithmetic == Arithmetic::Int8 && divides { 2 } else { 1 }
    }

    pub(super) fn place(&self, tensor: &Tensor) -> Result<Tensor> {
        Ok(tensor.to_dtype(self.dtype())?.to_device(&self.device)?)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let device = match self.device {
            Device::Cpu => "CPU",
            Device::Cuda(_) => "CUDA",
            Device::Metal(_) => "Metal",
        };
        write!(f, "{device} {}", self.arithmetic)
    }
}
