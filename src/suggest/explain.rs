//! The numbers behind a list, for the inspector.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::{Dropout, Options, Slot, Word, paper};
use crate::bert::cosines;

const BASELINE_WORDS: usize = 8;

/// What holds for every substitute of a target.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Overview {
    /// Keep, dropout and mask.
    pub baselines: Vec<Baseline>,
    /// The mean attention that the other tokens pay to the target, by layer and head.
    pub attention: Vec<Vec<f32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Baseline {
    pub name: &'static str,
    pub target_probability: f32,
    /// The best proposals, with their `s_p`.
    pub words: Vec<(String, f32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    pub tokens: Vec<TokenShare>,
    /// `s_v`: the sum of the tokens' products.
    pub exact_validation: f32,
    /// The cosine with the target at each depth, from the static embedding to the top layer.
    pub similarity_by_depth: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TokenShare {
    pub token: String,
    pub is_target: bool,
    pub attention: f32,
    pub cosine: f32,
    pub product: f32,
}

pub(super) fn overview(slot: &Slot, word: &Word, options: &Options) -> Result<Overview> {
    let partial = if options.dropout == Dropout::Mask { Dropout::default() } else { options.dropout };
    let variants = [("keep", Dropout::Thousandths(0)), ("dropout", partial), ("mask", Dropout::Mask)];
    let inputs = variants.iter().map(|&(_, dropout)| slot.blurred(dropout, options.seed, 0)).try_collect()?;
    let baselines = variants.iter().zip(paper::propose(slot, inputs)?).map(|(&(name, _), proposal)| {
        let words =
            paper::proposed_words(slot, word, &proposal).map(|(token, text)| (text, proposal.scores[token as usize]));
        Baseline { name, target_probability: proposal.target_probability, words: words.take(BASELINE_WORDS).collect() }
    });
    let by_token = slot.attention_in(0..slot.bert.config.num_hidden_layers)?;
    let from_others = (by_token.sum(2)? - by_token.narrow(2, slot.span.start, slot.span.len())?.sum(2)?)?;
    let others = slot.reading.tokens.len() - slot.span.len();
    Ok(Overview { baselines: baselines.collect(), attention: (from_others / others as f64)?.to_vec2()? })
}

pub(super) fn explain(slot: &Slot, substitute: &str) -> Result<Explanation> {
    let (vocabulary, embeddings) = (&slot.bert.vocabulary, &slot.bert.encoder.embeddings);
    let candidate = [vocabulary.pieces(substitute)?];
    let rerun = paper::rerun(slot, &candidate)?;
    let similarities: Vec<f32> = paper::position_cosines(slot, &candidate, &rerun)?.squeeze(0)?.to_vec1()?;
    let shares = itertools::izip!(slot.positions(0, slot.span.len()), slot.attention()?, similarities);
    let tokens = shares.map(|(rows, attention, cosine)| TokenShare {
        token: slot.reading.tokens[rows.clone()]
            .iter()
            .map(|&token| vocabulary.token(token))
            .join(" ")
            .replace(" ##", ""),
        is_target: rows == slot.span,
        attention,
        cosine,
        product: attention * cosine,
    });
    let tokens = tokens.collect_vec();

    let by_depth = |states: &crate::bert::States, pieces: &[u32]| {
        let start = states.spans[0].start + slot.span.start;
        let span = start..start + pieces.len();
        let layers = states.pooled(1..states.depths.len(), &[span])?.squeeze(1)?;
        anyhow::Ok(candle_core::Tensor::cat(&[embeddings.of_words(&[pieces])?, layers], 0)?.unsqueeze(0)?)
    };
    let similarity_by_depth =
        cosines(&by_depth(slot.states()?, slot.pieces())?, &by_depth(&rerun, &candidate[0])?)?.to_vec1()?;
    Ok(Explanation { exact_validation: tokens.iter().map(|share| share.product).sum(), tokens, similarity_by_depth })
}
