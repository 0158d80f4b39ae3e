//! What goes into the encoder.

use std::ops::Range;

use anyhow::Result;
use candle_core::quantized::{GgmlDType, QMatMul, QTensor};
use candle_core::{DType, Tensor};
use itertools::Itertools;

use super::norm::Norm;
use super::states::pool;
use super::{Arithmetic, Backend, Checkpoint, TokenId};

#[derive(Clone)]
pub enum Input {
    Token(TokenId),
    /// A row from [`Embeddings::blurred`].
    Vector(Tensor),
}

/// Rows that attend to each other, and to parts of the kept sentence if there is one.
#[derive(Clone, Default)]
pub struct Sequence {
    pub inputs: Vec<Input>,
    pub first_position: usize,
    /// BERT's second segment reads as a sentence that follows the first.
    pub second_segment: bool,
    pub sees: [Range<usize>; 2],
}

impl Input {
    pub fn tokens(tokens: &[TokenId]) -> Vec<Self> {
        tokens.iter().copied().map(Self::Token).collect()
    }
}

impl Sequence {
    pub fn of(tokens: &[TokenId]) -> Self {
        Self { inputs: Input::tokens(tokens), ..Self::default() }
    }
}

pub struct Embeddings {
    words: QMatMul,
    positions: Tensor,
    segments: Tensor,
    norm: Norm,
}

impl Embeddings {
    pub(super) fn load(checkpoint: &Checkpoint, words: &Tensor, backend: &Backend) -> Result<Self> {
        let config = &checkpoint.config;
        let table = |name, rows| {
            backend.place(&checkpoint.tensor(&format!("bert.embeddings.{name}.weight"), &[rows, config.hidden_size])?)
        };
        Ok(Self {
            // Eight bits save 69 MB in bert-base, and are finer than the arithmetic that follows.
            words: if backend.arithmetic == Arithmetic::Int8
                && config.hidden_size.is_multiple_of(GgmlDType::Q8_0.block_size())
            {
                QMatMul::QTensor(QTensor::quantize(words, GgmlDType::Q8_0)?.into())
            } else {
                QMatMul::Tensor(backend.place(words)?)
            },
            positions: table("position_embeddings", config.max_position_embeddings)?,
            segments: table("token_type_embeddings", config.type_vocab_size)?,
            norm: Norm::load(checkpoint, "bert.embeddings", backend)?,
        })
    }

    /// The mean embedding of each word's pieces: `[words, width]` in f32.
    pub fn of_words(&self, words: &[&[TokenId]]) -> Result<Tensor> {
        let pieces = self.of_tokens(words.concat())?.to_dtype(DType::F32)?;
        let mut start = 0;
        let spans = words.iter().map(|word| {
            start += word.len();
            start - word.len()..start
        });
        pool(&pieces, &spans.collect_vec())
    }

    /// A word's mean embedding, with some dimensions zeroed.
    pub fn blurred(&self, pieces: &[TokenId], zeroed: &[usize]) -> Result<Input> {
        let mut kept = vec![1f32; self.positions.dim(1)?];
        zeroed.iter().for_each(|&dimension| kept[dimension] = 0.0);
        let blurred = self.of_words(&[pieces])?.broadcast_mul(&Tensor::new(kept, self.positions.device())?)?;
        Ok(Input::Vector(blurred.to_dtype(self.positions.dtype())?))
    }

    pub(super) fn forward(&self, sequences: &[Sequence]) -> Result<Tensor> {
        let (mut words, mut positions, mut segments) = (Vec::new(), Vec::new(), Vec::new());
        let mut vectors = Vec::new();
        let token_count = sequences.iter().map(|sequence| sequence.inputs.len()).sum::<usize>();
        let mut order = Vec::with_capacity(token_count);
        let (last_position, last_segment) = (self.positions.dim(0)? - 1, self.segments.dim(0)? - 1);
        for sequence in sequences {
            for (position, input) in (sequence.first_position..).zip(&sequence.inputs) {
                // Vectors go after the tokens, and `order` puts them back in their places.
                let (token, row) = match input {
                    Input::Token(token) => (*token, words.len()),
                    Input::Vector(vector) => {
                        vectors.push(vector.clone());
                        (0, token_count + vectors.len() - 1)
                    }
                };
                words.push(token);
                order.push(row as u32);
                positions.push(position.min(last_position) as u32);
                segments.push(usize::from(sequence.second_segment).min(last_segment) as u32);
            }
        }
        vectors.insert(0, self.of_tokens(words)?);
        let words = rows(&Tensor::cat(&vectors, 0)?, order)?;
        self.norm.forward(&words, &[rows(&self.segments, segments)?, rows(&self.positions, positions)?])
    }

    fn of_tokens(&self, tokens: Vec<TokenId>) -> Result<Tensor> {
        Ok(self.words.embedding(&Tensor::new(tokens, self.positions.device())?)?)
    }
}

fn rows(table: &Tensor, indices: Vec<u32>) -> Result<Tensor> {
    Ok(table.index_select(&Tensor::new(indices, table.device())?, 0)?)
}
