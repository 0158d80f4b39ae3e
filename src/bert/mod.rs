//! BERT: checkpoint, tokenizer, encoder and word head. It knows tokens, not English.

mod attention;
mod backend;
mod block;
mod checkpoint;
mod embeddings;
mod encoder;
mod head;
mod int8;
mod linear;
mod norm;
mod states;
mod vectors;
mod vocabulary;

use std::path::Path;

use anyhow::{Context, Result, ensure};
pub use backend::{Arithmetic, Backend, DeviceChoice, Precision};
use checkpoint::Checkpoint;
pub use checkpoint::Config;
pub use embeddings::{Embeddings, Input, Sequence};
pub use encoder::{Cancelled, Encoder, Reading, Stop};
pub use head::{WordHead, log_softmax};
pub use states::{Comparison, States, cosines};
pub use vocabulary::{TokenId, Vocabulary};

pub struct Bert {
    pub config: Config,
    pub backend: Backend,
    pub vocabulary: Vocabulary,
    pub encoder: Encoder,
    pub head: WordHead,
    /// Tells these weights from any others, wherever they are stored.
    pub fingerprint: String,
}

impl Bert {
    pub fn load(folder: &Path, backend: Backend) -> Result<Self> {
        let load = || {
            let checkpoint = Checkpoint::open(folder)?;
            let config = checkpoint.config.clone();
            // The word table is the largest tensor, so it comes and goes before the layers fill memory.
            let (vocabulary, ends) = rayon::join(
                || Vocabulary::load(folder),
                || {
                    let table = checkpoint.word_table()?;
                    let (embeddings, head) = rayon::join(
                        || Embeddings::load(&checkpoint, &table, &backend),
                        || WordHead::load(&checkpoint, &table, &backend),
                    );
                    anyhow::Ok((embeddings?, head?))
                },
            );
            let (vocabulary, (embeddings, head)) = (vocabulary?, ends?);
            ensure!(vocabulary.size() <= config.vocab_size, "its tokenizer has more tokens than its weights");
            let encoder = Encoder::load(&checkpoint, embeddings, &backend)?;
            Ok(Self { fingerprint: checkpoint.fingerprint()?, config, backend, vocabulary, encoder, head })
        };
        load().with_context(|| format!("can't load the model in {}", folder.display()))
    }
}

/// Checks that a folder holds a whole BERT checkpoint and a tokenizer, without loading the weights.
pub fn check(folder: &Path) -> Result<()> {
    Checkpoint::open(folder)?.fingerprint()?;
    Vocabulary::load(folder).map(drop)
}
