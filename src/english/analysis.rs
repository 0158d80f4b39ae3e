//! From a word as written to the dictionary forms that it could be.

use itertools::Itertools;
use strum::VariantArray;

use super::inflection::{head, regular};
use super::irregular::irregular;
use super::{Dialect, Form, Pos, inflect, is_preposition, lexicon, second_past};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Analysis {
    pub lemma: String,
    pub form: Form,
    /// How much the lemma is used as this part of speech.
    pub usage: u32,
}

/// Regular endings, and what each stands for at the end of the lemma.
fn endings(pos: Pos) -> &'static [(&'static str, &'static str)] {
    match pos {
        Pos::Noun => &[("s", ""), ("es", ""), ("ies", "y"), ("men", "man")],
        Pos::Verb => {
            &[("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ied", "y"), ("ing", "e"), ("ing", "")]
        }
        Pos::Adjective | Pos::Adverb => {
            &[("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y")]
        }
    }
}

/// Every reading that the lexicon allows for a lower-case word or phrase.
pub fn analyses(text: &str) -> Vec<Analysis> {
    Pos::VARIANTS.iter().flat_map(|&pos| analyses_as(text, pos)).collect()
}

/// The likeliest lemma of a word that stands where `form` is needed. It may be in another form.
pub fn lemma_as(text: &str, form: Form) -> Option<String> {
    let found = analyses_as(text, form.pos()?).into_iter();
    found.max_by_key(|found| (found.form == form, found.usage)).map(|found| found.lemma)
}

fn analyses_as(text: &str, pos: Pos) -> Vec<Analysis> {
    let mut readings = Vec::new();
    if let Some((degree_word, rest)) = text.split_once(' ') {
        readings.extend(pos.base_form().graded_by(degree_word).map(|form| (rest.to_owned(), form)));
    }
    let head = head(text, pos);
    let in_phrase = |lemma: &str| [&text[..head.start], lemma, &text[head.end..]].concat();
    readings.extend(word_readings(&text[head.clone()], pos).into_iter().map(|(lemma, form)| (in_phrase(&lemma), form)));
    let known = readings.into_iter().filter_map(|(lemma, form)| {
        let entry = lexicon::lookup(&lemma)?;
        let usage = if pos == Pos::Verb && entry.senses.is_empty() {
            is_phrasal_verb(&lemma).into()
        } else {
            entry.usage(Some(pos))
        };
        (usage > 0).then_some(Analysis { lemma, form, usage })
    });
    known.unique().collect()
}

/// Some of these lemmas are not words.
fn word_readings(word: &str, pos: Pos) -> Vec<(String, Form)> {
    let mut readings = vec![(word.to_owned(), pos.base_form())];
    if pos == Pos::Verb {
        let unchanged = [Form::Past, Form::PastParticiple].into_iter().filter(|&form| inflect(word, form) == word);
        readings.extend(unchanged.map(|form| (word.to_owned(), form)));
    }
    let bases = lexicon::lookup(word).map(|entry| entry.bases).unwrap_or_default();
    let mut lemmas =
        bases.iter().filter(|base| base.0 == pos).map(|base| lexicon::spelling(base.1).to_owned()).collect_vec();
    // WordNet lists every doubled adjective that could exist, such as "offer".
    let is_made = |lemma: &String| forms(word, lemma, pos).into_iter().any(|form| inflect(lemma, form) == word);
    lemmas.retain(|lemma| matches!(pos, Pos::Noun | Pos::Verb) || is_made(lemma));
    if !word.ends_with("ss") {
        let stems = endings(pos).iter().filter_map(|(ending, tail)| Some((word.strip_suffix(ending)?, tail)));
        let guesses = stems.flat_map(|(stem, tail)| [Some([stem, tail].concat()), undoubled(stem)]).flatten();
        lemmas.extend(guesses.filter(|lemma| lemma.len() > 1 && is_regular_form(word, lemma, pos)));
    }
    for lemma in lemmas.into_iter().filter(|lemma| lemma != word) {
        readings.extend(forms(word, &lemma, pos).into_iter().map(|form| (lemma.clone(), form)));
    }
    readings
}

fn undoubled(stem: &str) -> Option<String> {
    let (last, previous) = stem.chars().rev().next_tuple()?;
    (last == previous).then(|| stem[..stem.len() - last.len_utf8()].to_owned())
}

/// Rules out "hop" for "hoped" and "see" for "seed".
fn is_regular_form(word: &str, lemma: &str, pos: Pos) -> bool {
    let is_spelling_of = |form: String| Dialect::American.spell(&form) == Dialect::American.spell(word);
    let is_form = |form| {
        let is_ruled_out = form == Form::Past
            && irregular(lemma, form).is_some_and(|past| past != word)
            && second_past(lemma, form).is_none();
        let has_degrees = || lexicon::find(&regular(lemma, Form::Superlative)).is_some();
        !is_ruled_out && (matches!(pos, Pos::Noun | Pos::Verb) || has_degrees()) && is_spelling_of(regular(lemma, form))
    };
    lexicon::find(lemma).is_some()
        && (word.ends_with("men") || forms(word, lemma, pos).into_iter().take(1).any(is_form))
}

/// The forms of `lemma` that `word`, which differs from it, could be.
fn forms(word: &str, lemma: &str, pos: Pos) -> Vec<Form> {
    let is_superlative = word.ends_with("st");
    match pos {
        Pos::Noun => vec![Form::Plural],
        Pos::Adjective => vec![if is_superlative { Form::Superlative } else { Form::Comparative }],
        Pos::Adverb => vec![if is_superlative { Form::SuperlativeAdverb } else { Form::ComparativeAdverb }],
        Pos::Verb if word.ends_with("ing") => vec![Form::PresentParticiple],
        Pos::Verb if word.ends_with('s') && word != "was" => vec![Form::ThirdPerson],
        Pos::Verb if matches!(word, "am" | "are") => vec![Form::Infinitive],
        Pos::Verb => {
            let either = vec![Form::Past, Form::PastParticiple];
            let exact = either.iter().copied().filter(|&form| inflect(lemma, form) == word).collect_vec();
            // A regular ending may be either, whatever other form the verb has too: showed and shown.
            if exact.is_empty() || word.ends_with("ed") || word == "got" { either } else { exact }
        }
    }
}

/// For the phrases that only Moby has, which tells no part of speech.
fn is_phrasal_verb(text: &str) -> bool {
    let is_verb = |word| lexicon::lookup(word).is_some_and(|head| 2 * head.usage(Some(Pos::Verb)) > head.usage(None));
    text.split_once(' ').is_some_and(|(head, rest)| is_verb(head) && rest.split(' ').all(is_preposition))
}
