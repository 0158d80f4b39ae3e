use std::path::Path;

use anyhow::{Context, Result, anyhow};
use tokenizers::Tokenizer;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;

pub type TokenId = u32;

pub struct Vocabulary {
    tokenizer: Tokenizer,
    /// The tokens that are whole words of ASCII letters.
    pub words: Vec<TokenId>,
    pub start: TokenId,
    pub end: TokenId,
    pub mask: TokenId,
    pub unknown: TokenId,
}

impl Vocabulary {
    pub(super) fn load(folder: &Path) -> Result<Self> {
        let mut tokenizer =
            read_tokenizer(folder).map_err(|error| anyhow!("can't read its tokenizer.json or vocab.txt: {error}"))?;
        // A "[MASK]" that the writer typed is text.
        tokenizer.set_encode_special_tokens(true);
        tokenizer.with_padding(None).with_truncation(None).map_err(anyhow::Error::from_boxed)?;
        let special = |token| tokenizer.token_to_id(token).with_context(|| format!("its tokenizer has no {token}"));
        let is_word = |token: String| token.bytes().all(|byte| byte.is_ascii_alphabetic());
        let ids = 0..tokenizer.get_vocab_size(false) as TokenId;
        Ok(Self {
            words: ids.filter(|&id| tokenizer.id_to_token(id).is_some_and(is_word)).collect(),
            start: special("[CLS]")?,
            end: special("[SEP]")?,
            mask: special("[MASK]")?,
            unknown: special("[UNK]")?,
            tokenizer,
        })
    }

    pub fn size(&self) -> usize {
        self.tokenizer.get_vocab_size(false)
    }

    pub fn encode(&self, text: &str) -> Result<Vec<TokenId>> {
        Ok(self.tokenizer.encode_fast(text, false).map_err(anyhow::Error::from_boxed)?.get_ids().to_vec())
    }

    /// Like [`Self::encode`], but never empty, so that it can fill a slot.
    pub fn pieces(&self, word: &str) -> Result<Vec<TokenId>> {
        // Most candidates are whole tokens, which no tokenizer would change.
        if let Some(token) = self.id(word).filter(|_| word.bytes().all(|byte| byte.is_ascii_lowercase())) {
            return Ok(vec![token]);
        }
        let pieces = self.encode(word)?;
        Ok(if pieces.is_empty() { vec![self.unknown] } else { pieces })
    }

    pub fn id(&self, token: &str) -> Option<TokenId> {
        self.tokenizer.token_to_id(token)
    }

    pub fn token(&self, id: TokenId) -> String {
        self.tokenizer.id_to_token(id).unwrap_or_default()
    }
}

fn read_tokenizer(folder: &Path) -> tokenizers::Result<Tokenizer> {
    let json = folder.join("tokenizer.json");
    if json.exists() {
        return Tokenizer::from_file(json);
    }
    let settings = std::fs::read(folder.join("tokenizer_config.json")).unwrap_or_else(|_| b"{}".into());
    let lowercase = serde_json::from_slice::<serde_json::Value>(&settings)?["do_lower_case"].as_bool().unwrap_or(true);
    let mut tokenizer = Tokenizer::new(WordPiece::from_file(&folder.join("vocab.txt").to_string_lossy()).build()?);
    tokenizer.with_normalizer(Some(BertNormalizer::new(true, true, None, lowercase)))?;
    tokenizer.with_pre_tokenizer(Some(BertPreTokenizer));
    Ok(tokenizer)
}
