//! Makes a chosen word fit as it lands: capitals, possessive ending, degree and article.

use super::{Form, analyses, inflect};
use crate::text::{Casing, Edit, Possessive, Target};

/// The one edit that puts `word`, already inflected to `form`, in the target's place.
pub fn replacement(target: &Target, word: &str, form: Form) -> Edit {
    if let Some((phrase, graded)) = absorb_degree_word(target, word, form) {
        return replacement(phrase, &graded, Form::Other);
    }
    let mut text = target.casing.apply(word);
    if let Some(Possessive { apostrophe, has_s }) = target.possessive {
        let is_plural = form == Form::Plural || !has_s;
        text.push(apostrophe);
        if !(is_plural && word.ends_with('s')) {
            text.push(if target.casing == Casing::Upper { 'S' } else { 's' });
        }
    }
    let Some(article) = &target.article else { return Edit::new(target.span.clone(), text) };
    let needed = in_definite::get_a_or_an(word).to_lowercase();
    if article.word.eq_ignore_ascii_case(&needed) {
        return Edit::new(target.span.clone(), text);
    }
    let is_shouted = article.word == "A" && target.casing == Casing::Upper;
    let casing = if is_shouted { Casing::Upper } else { Casing::of(&article.word) };
    Edit::new(article.start..target.span.end, [casing.apply(&needed), article.gap.clone(), text].concat())
}

/// "The most important" becomes "the biggest", not "the most big".
fn absorb_degree_word<'a>(target: &'a Target, word: &str, form: Form) -> Option<(&'a Target, String)> {
    let phrase = target.graded.as_deref()?;
    let degree_word = phrase.passage.word.split(' ').next()?.to_lowercase();
    let graded = inflect(word, form.graded_by(&degree_word)?);
    // In "more important people" and "most important people", the degree word may count the people.
    let counts_a_noun =
        analyses(&phrase.passage.next_word()).iter().any(|next| matches!(next.form, Form::Plural | Form::Singular));
    let is_degree = match (degree_word.as_str(), phrase.passage.previous_word().as_str()) {
        ("most", previous) => matches!(previous, "the" | "my" | "our" | "your" | "his" | "her" | "its" | "their" | "s"),
        (_, previous) => form == Form::Adverb || !counts_a_noun || matches!(previous, "a" | "an" | "the"),
    };
    (is_degree && !graded.contains(' ')).then_some((phrase, graded))
}
