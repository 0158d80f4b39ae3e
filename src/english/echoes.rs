//! Content words that come again soon, in any inflection.

use std::collections::{HashMap, HashSet};

use super::{Dialect, analyses, is_function_word};
use crate::text::{Prose, Span, overlap, widen};

/// About three sentences.
const EARSHOT_BYTES: usize = 350;
/// Too common for a reader to notice.
const UNHEARD: [&str; 13] =
    ["be", "have", "do", "say", "get", "go", "one", "also", "more", "most", "other", "only", "too"];

/// The words in `span` that repeat one nearby, in order.
pub fn echoes(prose: &Prose, span: &Span) -> Vec<Span> {
    let words = content_words(prose, span);
    let mut is_echo = vec![false; words.len()];
    let mut latest = HashMap::new();
    for (index, (word, lemma)) in words.iter().enumerate() {
        if let Some(earlier) =
            latest.insert(lemma, index).filter(|&earlier| word.start - words[earlier].0.end <= EARSHOT_BYTES)
        {
            (is_echo[earlier], is_echo[index]) = (true, true);
        }
    }
    let echoes = words.iter().zip(is_echo).filter(|((word, _), is_echo)| *is_echo && overlap(word, span));
    echoes.map(|((word, _), _)| word.clone()).collect()
}

/// A test for whether a word or phrase would be an echo at `span`.
pub fn lemmas_near(prose: &Prose, span: &Span) -> impl Fn(&str) -> bool + use<> {
    let others = content_words(prose, span).into_iter().filter(|(word, _)| !overlap(word, span));
    let lemmas: HashSet<String> = others.map(|(_, lemma)| lemma).collect();
    move |word| content_lemma(word).is_some_and(|lemma| lemmas.contains(&lemma))
}

/// The words within earshot of `span`, with their lemmas.
fn content_words(prose: &Prose, span: &Span) -> Vec<(Span, String)> {
    let words = prose.words(&widen(prose.source(), span, EARSHOT_BYTES)).into_iter();
    words.filter_map(|word| Some((word.clone(), content_lemma(&prose.source()[word])?))).collect()
}

/// Names, which the lexicon lacks, have none: they are repeated on purpose.
fn content_lemma(word: &str) -> Option<String> {
    let word = Dialect::American.spell(&word.to_lowercase());
    let word = word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(&word);
    let lemma = analyses(word).into_iter().max_by_key(|found| found.usage)?.lemma;
    (word.len() > 2 && !is_function_word(word) && !UNHEARD.contains(&lemma.as_str())).then_some(lemma)
}
