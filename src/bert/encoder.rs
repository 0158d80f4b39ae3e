//! The forward pass, written once for every device, precision and method.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use itertools::Itertools;
use rayon::prelude::*;

use super::attention::{self, Attention, Heads, View};
use super::block::Block;
use super::linear::Activation;
use super::{Backend, Checkpoint, Embeddings, Sequence, States, TokenId};

/// Asked between layers. True abandons the pass with [`Cancelled`].
pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

#[derive(Debug, thiserror::Error)]
#[error("a newer request came first")]
pub struct Cancelled;

pub struct Encoder {
    pub embeddings: Embeddings,
    layers: Vec<Layer>,
    heads: Heads,
    backend: Backend,
}

/// A sentence that is run once, when it is first needed, and then kept for probes.
pub struct Reading {
    pub tokens: Vec<TokenId>,
    kept: OnceLock<Kept>,
}

struct Kept {
    states: States,
    /// The queries, keys and values, by layer and shard.
    projections: Vec<Vec<Tensor>>,
}

impl Reading {
    pub fn of(tokens: Vec<TokenId>) -> Self {
        Self { tokens, kept: OnceLock::new() }
    }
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
            heads: Heads {
                count: config.num_attention_heads / backend.shards(config),
                size: config.hidden_size / config.num_attention_heads,
            },
            backend: backend.clone(),
        })
    }

    #[cfg(feature = "lab")]
    pub fn run(&self, sequences: &[Sequence]) -> Result<States> {
        self.forward(sequences, None, &|| false, |_| Ok(()))
    }

    /// Runs sequences as one matrix. They don't see each other, but may see the sentence. An unread sentence joins
    /// them, which saves a trip through the weights.
    pub fn run_beside(&self, reading: &Reading, sequences: &[Sequence], stop: Stop) -> Result<States> {
        if let Some(kept) = reading.kept.get() {
            return self.forward(sequences, Some(kept), stop, |_| Ok(()));
        }
        // Copies, since a view would hold the other rows in memory.
        let own_rows = |tensors: &[Tensor]| -> Result<Vec<Tensor>> {
            tensors.par_iter().map(|all| Ok(all.narrow(0, 0, reading.tokens.len())?.force_contiguous()?)).collect()
        };
        let (all, mut projections) = ([&[Sequence::of(&reading.tokens)], sequences].concat(), Vec::new());
        let mut states = self.forward(&all, None, stop, |shards| own_rows(shards).map(|own| projections.push(own)))?;
        let own_states = States { depths: own_rows(&states.depths)?, spans: vec![states.spans.remove(0)] };
        reading.kept.get_or_init(|| Kept { states: own_states, projections });
        Ok(states)
    }

    pub fn states_of<'a>(&self, reading: &'a Reading, stop: Stop) -> Result<&'a States> {
        Ok(&self.kept(reading, stop)?.states)
    }

    /// The attention that each token pays to a span: `[layers, heads, tokens]`.
    pub fn attention_to(
        &self,
        reading: &Reading,
        span: &Range<usize>,
        layers: Range<usize>,
        stop: Stop,
    ) -> Result<Tensor> {
        let to_span = |shard| attention::weights(shard, self.heads.count)?.narrow(2, span.start, span.len())?.sum(2);
        let shards = self.kept(reading, stop)?.projections[layers.clone()].iter().flatten();
        let shards: Vec<_> = shards.map(to_span).try_collect()?;
        Ok(Tensor::stack(&shards, 0)?.reshape((layers.len(), (), reading.tokens.len()))?)
    }

    fn kept<'a>(&self, reading: &'a Reading, stop: Stop) -> Result<&'a Kept> {
        if reading.kept.get().is_none() {
            self.run_beside(reading, &[], stop)?;
        }
        Ok(reading.kept.wait())
    }

    /// With nothing kept, what the sequences see is the first of them.
    fn forward(
        &self,
        sequences: &[Sequence],
        kept: Option<&Kept>,
        stop: Stop,
        mut keep: impl FnMut(&[Tensor]) -> Result<()>,
    ) -> Result<States> {
        let kept = kept.filter(|_| sequences.iter().flat_map(|sequence| &sequence.sees).any(|rows| !rows.is_empty()));
        let (mut views, mut spans) = (Vec::new(), Vec::new());
        for sequence in sequences {
            let own = views.len()..views.len() + sequence.inputs.len();
            views.resize(own.end, View { kept: sequence.sees.clone(), own: own.clone() });
            spans.push(own);
        }
        let attention =
            Attention::new(views, kept.map_or(0, |kept| kept.states.spans[0].len()), self.heads, &self.backend)?;
        let mut depths = vec![self.embeddings.forward(sequences)?];
        for (index, layer) in self.layers.iter().enumerate() {
            ensure!(!stop(), Cancelled);
            let attend = |own: &Tensor, shard: usize| {
                Ok(attention.forward(own, kept.map(|kept| &kept.projections[index][shard]))?)
            };
            let (mixed, projections) = layer.attention.forward(&depths[index], Activation::None, attend)?;
            keep(&projections)?;
            depths.push(layer.feed_forward.forward(&mixed, Activation::Gelu, |inner, _| Ok(inner.clone()))?.0);
        }
        Ok(States { depths, spans })
    }
}

struct Layer {
    attention: Block,
    feed_forward: Block,
}

impl Layer {
    fn load(checkpoint: &Checkpoint, index: usize, backend: &Backend) -> Result<Self> {
        let name = |part: &str| format!("bert.encoder.layer.{index}.{part}");
        let block = |openers: &[String], inner, closer| Block::load(checkpoint, openers, inner, &name(closer), backend);
        let projections = ["attention.self.query", "attention.self.key", "attention.self.value"].map(name);
        Ok(Self {
            attention: block(&projections, checkpoint.config.hidden_size, "attention.output")?,
            feed_forward: block(&[name("intermediate.dense")], checkpoint.config.intermediate_size, "output")?,
        })
    }
}
