//! Reads a model folder one tensor at a time: mapping the whole file would count as memory.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use candle_core::{DType, Device, Tensor, pickle::PthTensors};
use safetensors::tensor::Metadata;
use serde::Deserialize;
use sha2::{Digest, Sha256};

#[derive(Clone, Debug, Deserialize)]
pub struct Config {
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub intermediate_size: usize,
    pub max_position_embeddings: usize,
    pub type_vocab_size: usize,
    #[serde(default = "original_epsilon")]
    pub layer_norm_eps: f32,
}

fn original_epsilon() -> f32 {
    1e-12
}

impl Config {
    /// Reads a folder's `config.json`, and refuses any architecture but BERT's.
    pub fn read(folder: &Path) -> Result<Self> {
        let bytes = fs::read(folder.join("config.json")).context("can't read config.json")?;
        let json: serde_json::Value = serde_json::from_slice(&bytes).context("config.json is damaged")?;
        for (key, supported) in
            [("model_type", "bert"), ("hidden_act", "gelu"), ("position_embedding_type", "absolute")]
        {
            let found = json[key].as_str().unwrap_or(supported);
            ensure!(found == supported, "its {key} is \"{found}\", and Motjuste runs only \"{supported}\"");
        }
        let config: Self = serde_json::from_value(json).context("config.json doesn't describe a BERT model")?;
        let has_shape = config.num_hidden_layers > 0 && config.hidden_size > 0 && config.max_position_embeddings >= 32;
        ensure!(
            has_shape && config.hidden_size.is_multiple_of(config.num_attention_heads),
            "the sizes in config.json don't make a BERT model"
        );
        Ok(config)
    }
}

pub struct Checkpoint {
    pub config: Config,
    weights: Weights,
}

enum Weights {
    Safetensors { path: PathBuf, data_start: u64, index: Metadata },
    Pickle(PthTensors),
}

impl Checkpoint {
    pub fn open(folder: &Path) -> Result<Self> {
        let config = Config::read(folder)?;
        let (safetensors, pickle) = (folder.join("model.safetensors"), folder.join("pytorch_model.bin"));
        let weights = if safetensors.exists() {
            Weights::index(safetensors).context("model.safetensors is damaged")?
        } else if pickle.exists() {
            Weights::Pickle(
                PthTensors::new(pickle, None).context("pytorch_model.bin is damaged, or older than PyTorch 1.6")?,
            )
        } else {
            bail!("it has no model.safetensors");
        };
        Ok(Self { config, weights })
    }

    /// A tensor as f32 on the CPU, if the checkpoint has it.
    pub fn optional(&self, name: &str, shape: &[usize]) -> Result<Option<Tensor>> {
        // Checkpoints converted from TensorFlow keep its names for the layer norms.
        let alias = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let read = |name: &str| self.weights.read(name).with_context(|| format!("can't read {name}")).transpose();
        let Some(tensor) = read(name).or_else(|| read(&alias)).transpose()? else { return Ok(None) };
        ensure!(tensor.dims() == shape, "{name} has the shape {:?}, but config.json says {shape:?}", tensor.dims());
        let tensor = tensor.to_dtype(DType::F32)?.contiguous()?;
        // No trained weight comes near this size. NaN and most random bytes fail the comparison.
        let is_sound =
            super::vectors::with_values(&tensor, |values| values.iter().fold(true, |all, v| all & (v.abs() < 1e4)))?;
        ensure!(is_sound, "the weights are damaged: {name} holds impossible numbers");
        Ok(Some(tensor))
    }

    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        self.optional(name, shape)?
            .with_context(|| format!("it is not a BERT masked-word checkpoint: {name} is missing"))
    }

    /// A linear layer's weight, with a row for each output, and its bias.
    pub fn dense(&self, name: &str, inputs: usize, outputs: usize) -> Result<(Tensor, Tensor)> {
        Ok((
            self.tensor(&format!("{name}.weight"), &[outputs, inputs])?,
            self.tensor(&format!("{name}.bias"), &[outputs])?,
        ))
    }

    pub fn word_table(&self) -> Result<Tensor> {
        self.tensor("bert.embeddings.word_embeddings.weight", &[self.config.vocab_size, self.config.hidden_size])
    }

    /// A hash of one small tensor from each layer, which any further training would change.
    pub fn fingerprint(&self) -> Result<String> {
        let mut hash = Sha256::new();
        for layer in 0..self.config.num_hidden_layers {
            let bias =
                self.tensor(&format!("bert.encoder.layer.{layer}.output.dense.bias"), &[self.config.hidden_size])?;
            bias.to_vec1::<f32>()?.iter().for_each(|value| hash.update(value.to_le_bytes()));
        }
        Ok(format!("{:.16x}", hash.finalize()))
    }
}

impl Weights {
    fn index(path: PathBuf) -> Result<Self> {
        let mut file = File::open(&path)?;
        let size = file.metadata()?.len();
        let mut length = [0; 8];
        file.read_exact(&mut length).context("it is empty")?;
        let length = u64::from_le_bytes(length);
        ensure!(length < size, "it doesn't start with a safetensors header");
        let index: Metadata = serde_json::from_reader(std::io::BufReader::new(file.take(length)))?;
        let data_start = 8 + length;
        let expected = data_start + index.data_len() as u64;
        ensure!(size == expected, "it has {size} bytes, and should have {expected}");
        Ok(Self::Safetensors { path, data_start, index })
    }

    fn read(&self, name: &str) -> Result<Option<Tensor>> {
        let (path, data_start, index) = match self {
            Self::Pickle(tensors) => return Ok(tensors.get(name)?),
            Self::Safetensors { path, data_start, index } => (path, data_start, index),
        };
        let Some(info) = index.info(name) else { return Ok(None) };
        let (start, end) = info.data_offsets;
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(data_start + start as u64))?;
        let mut buffer = vec![0f32; (end - start).div_ceil(4)];
        let bytes = &mut bytemuck::cast_slice_mut(&mut buffer)[..end - start];
        file.read_exact(bytes)?;
        Ok(Some(match DType::try_from(info.dtype)? {
            DType::F32 => Tensor::from_vec(buffer, info.shape.as_slice(), &Device::Cpu)?,
            other => Tensor::from_raw_buffer(bytes, other, &info.shape, &Device::Cpu)?,
        }))
    }
}
