//! What `motjuste-lab train` learns for one checkpoint. It is never used with another.

use anyhow::Result;
use flate2::read::GzDecoder;
use serde::{Deserialize, Serialize};

use super::{Forest, Tagger};

/// Gzipped JSON. Each header's comment is the fingerprint of the checkpoint that the file is for.
const ASSETS: [&[u8]; 2] = [
    include_bytes!("../../../assets/trained/bert-base-uncased.json.gz"),
    include_bytes!("../../../assets/trained/bert-large-uncased.json.gz"),
];

#[derive(Serialize, Deserialize)]
pub struct Trained {
    pub tagger: Tagger,
    pub shortlister: Forest,
    pub ranker: Forest,
}

impl Trained {
    pub fn built_in(fingerprint: &str) -> Result<Option<Self>> {
        let is_ours = |asset: &GzDecoder<&[u8]>| {
            asset.header().and_then(|header| header.comment()) == Some(fingerprint.as_bytes())
        };
        let Some(asset) = ASSETS.into_iter().map(GzDecoder::new).find(is_ours) else { return Ok(None) };
        Ok(Some(serde_json::from_str(&std::io::read_to_string(asset)?)?))
    }
}
