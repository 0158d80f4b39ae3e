//! Trains the tagger on the dev split of UD English EWT, and tests it on the test split.

use std::path::Path;

use anyhow::Result;
use candle_core::{DType, Device, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use itertools::Itertools;
use rayon::prelude::*;
use strum::VariantArray;

use super::{progress_bar, read_text};
use crate::bert::{Bert, Sequence};
use crate::english::Form;
use crate::suggest::writer::Tagger;

const EPOCHS: usize = 12;
const BATCH: usize = 256;

pub fn train(bert: &Bert, data: &Path) -> Result<Tagger> {
    let (inputs, forms) = examples(bert, &data.join("ud-ewt/en_ewt-ud-dev.conllu"))?;
    let (count, width) = inputs.dims2()?;
    let weights = Var::zeros((Form::VARIANTS.len(), width), DType::F32, &Device::Cpu)?;
    let biases = Var::zeros(Form::VARIANTS.len(), DType::F32, &Device::Cpu)?;
    let logits = |inputs: &Tensor| inputs.matmul(&weights.t()?)?.broadcast_add(&biases);
    let settings = ParamsAdamW { weight_decay: 0.3, ..Default::default() };
    let mut optimiser = AdamW::new(vec![weights.clone(), biases.clone()], settings)?;
    let batches = count.div_ceil(BATCH);
    for step in 0..EPOCHS * batches {
        optimiser.set_learning_rate(3e-3 * (1.0 - step as f64 / (EPOCHS * batches) as f64));
        // A stride takes each batch from all over the corpus.
        let rows = Tensor::from_iter((step % batches..count).step_by(batches).map(|row| row as u32), &Device::Cpu)?;
        let loss =
            candle_nn::loss::cross_entropy(&logits(&inputs.index_select(&rows, 0)?)?, &forms.index_select(&rows, 0)?)?;
        optimiser.backward_step(&loss)?;
    }

    let (inputs, forms) = examples(bert, &data.join("ud-ewt/en_ewt-ud-test.conllu"))?;
    let pairs = logits(&inputs)?.argmax(1)?.to_vec1::<u32>()?.into_iter().zip(forms.to_vec1::<u32>()?).collect_vec();
    let accuracy = |pairs: Vec<&(u32, u32)>| {
        format!(
            "{:.1}% of {}",
            100.0 * pairs.iter().filter(|pair| pair.0 == pair.1).count() as f32 / pairs.len() as f32,
            pairs.len()
        )
    };
    let content = pairs.iter().filter(|pair| Form::VARIANTS[pair.1 as usize].pos().is_some()).collect();
    println!(
        "Tagger on UD test: {} words, and {} nouns, verbs, adjectives and adverbs",
        accuracy(pairs.iter().collect()),
        accuracy(content)
    );
    // Four decimals keep the asset small.
    Ok(Tagger { weights: weights.round_to(4)?.to_vec2()?, biases: biases.to_vec1()? })
}

/// The states and form of each word that has a letter.
fn examples(bert: &Bert, path: &Path) -> Result<(Tensor, Tensor)> {
    let text = read_text(path)?;
    let sentences = text.split("\n\n").filter(|sentence| !sentence.trim().is_empty()).collect_vec();
    let bar = progress_bar(sentences.len(), "UD");
    let batches = sentences.par_chunks(8).map(|batch| {
        let (mut sequences, mut spans, mut forms, mut first_row) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for sentence in batch {
            let mut tokens = vec![bert.vocabulary.start];
            for fields in sentence
                .lines()
                .map(|line| line.split('\t').collect_vec())
                .filter(|fields| fields[0].parse::<u32>().is_ok())
            {
                let start = first_row + tokens.len();
                tokens.extend(bert.vocabulary.pieces(fields[1])?);
                if fields[1].contains(char::is_alphabetic) {
                    spans.push(start..first_row + tokens.len());
                    forms.push(form(fields[3], fields[4]) as u32);
                }
            }
            tokens.push(bert.vocabulary.end);
            first_row += tokens.len();
            sequences.push(Sequence::of(&tokens));
        }
        bar.inc(batch.len() as u64);
        if spans.is_empty() {
            return Ok(None);
        }
        Ok(Some((Tagger::inputs(&bert.encoder.run(&sequences)?, &spans)?, forms)))
    });
    let (inputs, forms): (Vec<_>, Vec<_>) = batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().unzip();
    Ok((Tensor::cat(&inputs, 0)?, Tensor::new(forms.concat(), &Device::Cpu)?))
}

fn form(universal_tag: &str, penn_tag: &str) -> Form {
    match (universal_tag, penn_tag) {
        ("PROPN", _) => Form::Name,
        ("NOUN", "NNS") => Form::Plural,
        ("NOUN", _) => Form::Singular,
        ("VERB", "VBZ") => Form::ThirdPerson,
        ("VERB", "VBD") => Form::Past,
        ("VERB", "VBN") => Form::PastParticiple,
        ("VERB", "VBG") => Form::PresentParticiple,
        ("VERB", _) => Form::Infinitive,
        ("ADJ", "JJR") => Form::Comparative,
        ("ADJ", "JJS") => Form::Superlative,
        ("ADJ", _) => Form::Adjective,
        ("ADV", "RBR") => Form::ComparativeAdverb,
        ("ADV", "RBS") => Form::SuperlativeAdverb,
        ("ADV", _) => Form::Adverb,
        _ => Form::Other,
    }
}
