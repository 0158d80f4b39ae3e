//! The forward pass, written once for every device, precision and method.

use std::ops::Range;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use rayon::prelude::*;

use super::attention::{self, Attention, View};
use super::linear::{Finish, Linear, Norm};
use super::{Backend, Checkpoint, Embeddings, Sequence, States, TokenId};

/// Asked between layers. True abandons the pass with [`Cancelled`].
pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

#[derive(Debug, thiserror::Error)]
#[error("a newer request came first")]
pub struct Cancelled;

pub struct Encoder {
    pub embeddings: Embeddings,
    layers: Vec<Layer>,
    heads: usize,
    backend: Backend,
}

/// A sentence that has been run, with each layer's queries, keys and values kept for probes.
pub struct Reading {
    pub tokens: Vec<TokenId>,
    pub states: States,
    projections: Vec<Tensor>,
}

impl Encoder {
    pub(super) fn load(checkpoint: &Checkpoint, embeddings: Embeddings, backend: &Backend) -> Result<Self> {
        let config = &checkpoint.config;
        // Two at a time, since each holds its floats in memory while it is quantised.
        let layers = (0..config.num_hidden_layers)
            .into_par_iter()
            .with_min_len((config.num_hidden_layers / 2).max(1))
            .map(|index| Layer::load(checkpoint, index, backend));
        Ok(Self {
            layers: layers.collect::<Result<_>>()?,
            embeddings,
            heads: config.num_attention_heads,
            backend: backend.clone(),
        })
    }

    pub fn read(&self, tokens: &[TokenId], stop: Stop) -> Result<Reading> {
        let mut projections = Vec::new();
        let states = self.forward(&[Sequence::of(tokens)], None, stop, |projection| projections.push(projection))?;
        Ok(Reading { tokens: tokens.to_vec(), states, projections })
    }

    /// Runs sequences as one matrix. They don't see each other.
    pub fn run(&self, sequences: &[Sequence], kept: Option<&Reading>, stop: Stop) -> Result<States> {
        let is_seen = sequences.iter().flat_map(|sequence| &sequence.sees).any(|rows| !rows.is_empty());
        self.forward(sequences, kept.filter(|_| is_seen), stop, drop)
    }

    /// The attention that each token pays to a span: `[layers, heads, tokens]`.
    pub fn attention_to(&self, reading: &Reading, span: &Range<usize>, layers: Range<usize>) -> Result<Tensor> {
        let to_span = |layer| attention::weights(layer, self.heads)?.narrow(2, span.start, span.len())?.sum(2);
        let layers: candle_core::Result<Vec<_>> = reading.projections[layers].iter().map(to_span).collect();
        Ok(Tensor::stack(&layers?, 0)?)
    }

    fn forward(
        &self,
        sequences: &[Sequence],
        kept: Option<&Reading>,
        stop: Stop,
        mut keep: impl FnMut(Tensor) + Send,
    ) -> Result<States> {
        let (mut views, mut spans) = (Vec::new(), Vec::new());
        for sequence in sequences {
            let own = views.len()..views.len() + sequence.inputs.len();
            views.resize(own.end, View { kept: sequence.sees.clone(), own: own.clone() });
            spans.push(own);
        }
        let attention = Attention::new(views, kept.map_or(0, |kept| kept.tokens.len()), self.heads, &self.backend)?;
        // From inside the pool, each of a pass's many small parallel jobs starts without waking a thread.
        rayon::scope(|_| {
            let mut depths = vec![self.embeddings.forward(sequences)?];
            for (index, layer) in self.layers.iter().enumerate() {
                ensure!(!stop(), Cancelled);
                let input = &depths[index];
                let projection = layer.projection.forward(input, Finish::Plain)?;
                let attended = attention.forward(&projection, kept.map(|kept| &kept.projections[index]))?;
                keep(projection);
                let mixed = layer.mix.forward(&attended, Finish::AddAndNorm(input, &layer.mix_norm))?;
                let expanded = layer.expand.forward(&mixed, Finish::Gelu)?;
                depths.push(layer.contract.forward(&expanded, Finish::AddAndNorm(&mixed, &layer.output_norm))?);
            }
            Ok(States { depths, spans })
        })
    }
}

struct Layer {
    projection: Linear,
    mix: Linear,
    mix_norm: Norm,
    expand: Linear,
    contract: Linear,
    output_norm: Norm,
}

impl Layer {
    fn load(checkpoint: &Checkpoint, index: usize, backend: &Backend) -> Result<Self> {
        let (width, inner) = (checkpoint.config.hidden_size, checkpoint.config.intermediate_size);
        let name = |part: &str| format!("bert.encoder.layer.{index}.{part}");
        let linear = |names: &[String], inputs, outputs| Linear::load(checkpoint, names, inputs, outputs, backend);
        Ok(Self {
            projection: linear(
                &["attention.self.query", "attention.self.key", "attention.self.value"].map(name),
                width,
                width,
            )?,
            mix: linear(&[name("attention.output.dense")], width, width)?,
            mix_norm: Norm::load(checkpoint, &name("attention.output"), backend)?,
            expand: linear(&[name("intermediate.dense")], width, inner)?,
            contract: linear(&[name("output.dense")], inner, width)?,
            output_norm: Norm::load(checkpoint, &name("output"), backend)?,
        })
    }
}
