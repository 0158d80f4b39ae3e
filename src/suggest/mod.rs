//! The two methods: candidates, scores and ranking. No files, no network, no window.

mod answer;
mod explain;
mod interpret;
mod paper;
mod question;
mod ranking;
mod slot;
#[cfg(test)]
mod tests;
pub mod writer;

pub use answer::{Answer, Row};
use anyhow::Result;
pub use explain::{Explanation, Overview};
pub use interpret::{Word, interpret};
use lru::LruCache;
pub use question::{DEFAULT_ALPHA, Dropout, Method, Options, Question, Scope, matches};
pub use ranking::{Origin, Ranking, Reason, Substitute};
pub use slot::Slot;
use writer::Trained;

use crate::bert::{Bert, Reading, Stop, TokenId};
use crate::text::Passage;

/// The sentences that are kept for their other words hold this many tokens in all: 24 MB in bert-base.
const KEPT_TOKENS: usize = 160;

/// A model, with what was trained for it and the sentences that it has just read.
pub struct Engine {
    pub bert: Bert,
    trained: Option<Trained>,
    readings: LruCache<Vec<TokenId>, Reading>,
}

impl Engine {
    pub fn new(bert: Bert) -> Result<Self> {
        Ok(Self { trained: Trained::built_in(&bert.fingerprint)?, bert, readings: LruCache::unbounded() })
    }

    /// Whether `writer` can run. A model without its own ranker answers with `paper`.
    pub fn has_ranker(&self) -> bool {
        self.trained.is_some()
    }

    pub fn rank(&mut self, question: &Question, stop: Stop) -> Result<Ranking> {
        self.in_slot(question, stop, |slot, trained| match trained {
            Some(trained) if question.options.method == Method::Writer => writer::rank(slot, question, trained),
            _ => paper::rank(
                slot,
                &interpret(slot, &question.passage, trained.map(|trained| &trained.tagger))?,
                question,
            ),
        })
    }

    /// What the inspector shows of a target, and of some of its substitutes.
    pub fn inspect(
        &mut self,
        question: &Question,
        words: &[String],
        stop: Stop,
    ) -> Result<(Overview, Vec<Explanation>)> {
        self.in_slot(question, stop, |slot, trained| {
            let word = interpret(slot, &question.passage, trained.map(|trained| &trained.tagger))?;
            let explanations = words.iter().map(|word| explain::explain(slot, word)).collect::<Result<_>>()?;
            Ok((explain::overview(slot, &word, &question.options)?, explanations))
        })
    }

    fn in_slot<T: Send>(
        &mut self,
        question: &Question,
        stop: Stop,
        work: impl FnOnce(&Slot, Option<&Trained>) -> Result<T> + Send,
    ) -> Result<T> {
        let method = if self.has_ranker() { question.options.method } else { Method::Paper };
        let (tokens, span) = tokenise(&self.bert, &question.passage, method)?;
        // Room is made first, so that an old sentence is gone before a new one takes memory.
        let kept =
            |readings: &LruCache<Vec<TokenId>, _>| readings.iter().map(|(tokens, _)| tokens.len()).sum::<usize>();
        while !self.readings.contains(&tokens)
            && kept(&self.readings) + tokens.len() > KEPT_TOKENS
            && self.readings.pop_lru().is_some()
        {}
        let reading = self.readings.get_or_insert(tokens.clone(), || Reading::of(tokens));
        let slot = Slot { bert: &self.bert, reading, span, stop };
        // From inside the pool, each of a click's many small parallel jobs starts without waking a thread.
        rayon::scope(|_| work(&slot, self.trained.as_ref()))
    }
}

/// A passage's tokens, cut evenly around its word to what the method reads, and the word's place in them.
pub fn tokenise(bert: &Bert, passage: &Passage, method: Method) -> Result<(Vec<TokenId>, std::ops::Range<usize>)> {
    let vocabulary = &bert.vocabulary;
    let limit =
        bert.config.max_position_embeddings.min(if method == Method::Writer { writer::MAX_TOKENS } else { usize::MAX });
    let (before, mut word, after) =
        (vocabulary.encode(&passage.before)?, vocabulary.pieces(&passage.word)?, vocabulary.encode(&passage.after)?);
    word.truncate(limit / 2);
    let room = limit - 2 - word.len();
    let left = before.len().min(room - after.len().min(room / 2));
    let right = after.len().min(room - left);
    let tokens =
        [&[vocabulary.start], &before[before.len() - left..], &word, &after[..right], &[vocabulary.end]].concat();
    Ok((tokens, 1 + left..1 + left + word.len()))
}
