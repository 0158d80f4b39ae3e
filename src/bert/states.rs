//! What comes out of the encoder, and comparisons of it that stay on the device.

use std::ops::Range;

use anyhow::Result;
use candle_core::{DType, Tensor};
use rayon::prelude::*;

pub struct States {
    /// `[rows, width]` for the embeddings, then for each layer.
    pub depths: Vec<Tensor>,
    /// The rows of each sequence.
    pub spans: Vec<Range<usize>>,
}

impl States {
    pub fn top(&self) -> &Tensor {
        &self.depths[self.depths.len() - 1]
    }

    pub fn top_rows(&self, rows: &[usize]) -> Result<Tensor> {
        let rows = Tensor::from_iter(rows.iter().map(|&row| row as u32), self.top().device())?;
        Ok(self.top().index_select(&rows, 0)?)
    }

    /// The mean of each span's rows at the given depths: `[depths, spans, width]` in f32.
    pub fn pooled(&self, depths: impl IntoIterator<Item = usize>, spans: &[Range<usize>]) -> Result<Tensor> {
        let chosen: Vec<&Tensor> = depths.into_iter().map(|depth| &self.depths[depth]).collect();
        let pooling = Pooling::new(spans, chosen[0])?;
        let pooled: Result<Vec<_>> = chosen.into_iter().map(|rows| pooling.apply(rows)).collect();
        Ok(Tensor::stack(&pooled?, 0)?)
    }
}

/// The mean of each span's rows: `[spans, width]` in f32.
pub(super) fn pool(rows: &Tensor, spans: &[Range<usize>]) -> Result<Tensor> {
    Pooling::new(spans, rows)?.apply(rows)
}

enum Pooling {
    /// Every span is one row, as is usual.
    Pick(Tensor),
    Average {
        members: Tensor,
        groups: Tensor,
        shares: Tensor,
    },
}

impl Pooling {
    fn new(spans: &[Range<usize>], like: &Tensor) -> Result<Self> {
        let device = like.device();
        let members = Tensor::from_iter(spans.iter().cloned().flatten().map(|row| row as u32), device)?;
        if members.elem_count() == spans.len() {
            return Ok(Self::Pick(members));
        }
        let groups = (0u32..).zip(spans).flat_map(|(group, span)| std::iter::repeat_n(group, span.len()));
        let shares = Tensor::from_iter(spans.iter().map(|span| (span.len() as f32).recip()), device)?.unsqueeze(1)?;
        Ok(Self::Average { members, groups: Tensor::from_iter(groups, device)?, shares })
    }

    fn apply(&self, rows: &Tensor) -> Result<Tensor> {
        let (Self::Pick(members) | Self::Average { members, .. }) = self;
        let members = rows.index_select(members, 0)?.to_dtype(DType::F32)?;
        let Self::Average { groups, shares, .. } = self else { return Ok(members) };
        let sums = Tensor::zeros((shares.dim(0)?, rows.dim(1)?), DType::F32, rows.device())?;
        Ok(sums.index_add(groups, &members, 0)?.broadcast_mul(shares)?)
    }
}

/// The dot products of some vectors with the first few of them, at several depths, read from the device.
pub struct Comparison {
    products: Vec<Vec<Vec<f32>>>,
    squares: Vec<Vec<f32>>,
}

impl Comparison {
    /// Each of `depths` is `[count, width]`, and is compared as `view` gives it.
    pub fn new(
        depths: &[Tensor],
        anchors: usize,
        view: impl Fn(&Tensor) -> candle_core::Result<Tensor> + Sync,
    ) -> Result<Self> {
        let of_depth = |vectors| {
            let vectors = view(vectors)?;
            Ok((vectors.matmul(&vectors.narrow(0, 0, anchors)?.t()?)?, vectors.sqr()?.sum(1)?))
        };
        let (products, squares): (Vec<_>, Vec<_>) = depths.par_iter().map(of_depth).collect::<Result<_>>()?;
        Ok(Self { products: Tensor::stack(&products, 0)?.to_vec3()?, squares: Tensor::stack(&squares, 0)?.to_vec2()? })
    }

    /// The cosine of a vector with an anchor, each joined over `depths`.
    pub fn cosine(&self, depths: Range<usize>, vector: usize, anchor: usize) -> f32 {
        let square = |index: usize| self.squares[depths.clone()].iter().map(|squares| squares[index]).sum::<f32>();
        let product: f32 = self.products[depths.clone()].iter().map(|products| products[vector][anchor]).sum();
        product / (square(vector) * square(anchor)).sqrt().max(f32::MIN_POSITIVE)
    }
}

/// The cosine of each vector of `a`, `[depths, count, width]`, with the same one of `b`, joined over the depths.
pub fn cosines(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let dot = |a: &Tensor, b: &Tensor| (a * b)?.sum(2)?.sum(0);
    Ok((dot(a, b)? / (dot(a, a)? * dot(b, b)?)?.sqrt()?)?)
}
