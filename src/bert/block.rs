//! Half of an encoder layer: a linear layer, some work on its outputs, a second linear layer, and a norm.
//!
//! The width between the two is cut into shards, which meet only at the norm. A core then keeps its shard's numbers
//! in its own cache, and seldom waits for another.

use anyhow::Result;
use candle_core::Tensor;
use itertools::Itertools;
use rayon::prelude::*;

use super::linear::{Activation, Linear};
use super::norm::Norm;
use super::{Backend, Checkpoint};

pub struct Block {
    shards: Vec<[Linear; 2]>,
    norm: Norm,
}

impl Block {
    /// The `openers` each have `inner` outputs, and are joined into one layer. `closer` names the rest.
    pub fn load(
        checkpoint: &Checkpoint,
        openers: &[String],
        inner: usize,
        closer: &str,
        backend: &Backend,
    ) -> Result<Self> {
        let (width, count) = (checkpoint.config.hidden_size, backend.shards(&checkpoint.config));
        let openers: Vec<_> = openers.iter().map(|name| checkpoint.dense(name, width, inner)).try_collect()?;
        let (weight, bias) = checkpoint.dense(&format!("{closer}.dense"), inner, width)?;
        let shard = |index: usize| {
            let part = |tensor: &Tensor, axis| tensor.narrow(axis, index * inner / count, inner / count);
            let weights: Vec<_> = openers.iter().map(|(weight, _)| part(weight, 0)).try_collect()?;
            let biases: Vec<_> = openers.iter().map(|(_, bias)| part(bias, 0)).try_collect()?;
            Ok([
                Linear::new(&Tensor::cat(&weights, 0)?, &Tensor::cat(&biases, 0)?, backend)?,
                Linear::new(&part(&weight, 1)?, &(&bias / count as f64)?, backend)?,
            ])
        };
        Ok(Self {
            shards: (0..count).map(shard).collect::<Result<_>>()?,
            norm: Norm::load(checkpoint, closer, backend)?,
        })
    }

    /// Returns the output, and what each shard gave to `between`, which also gets the shard's number.
    pub fn forward(
        &self,
        input: &Tensor,
        activation: Activation,
        between: impl Fn(&Tensor, usize) -> Result<Tensor> + Sync,
    ) -> Result<(Tensor, Vec<Tensor>)> {
        let shards = self.shards.par_iter().enumerate().map(|(index, [opener, closer])| {
            let opened = opener.forward(input, activation)?;
            Ok((closer.forward(&between(&opened, index)?, Activation::None)?, opened))
        });
        let (closed, opened): (Vec<_>, _) = shards.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        Ok((self.norm.forward(input, &closed)?, opened))
    }
}
