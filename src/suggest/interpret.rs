//! Which word the target is here: its lemma and form, by the tagger and the lexicon together.

use anyhow::Result;
use itertools::Itertools;
use strum::VariantArray;

use super::Slot;
use super::writer::{Odds, Tagger};
use crate::english::{
    Analysis, Dialect, Form, Neighbourhood, Pos, analyses, is_function_word, is_preposition, lexicon, opens_object,
};
use crate::text::{Casing, Passage};

/// How far the tagger is trusted where the lexicon doesn't know the word in that form.
const UNKNOWN_FORM: f32 = 0.01;

pub struct Word {
    /// In lower case and American spelling, like all words until they are shown.
    pub text: String,
    pub lemma: String,
    pub form: Form,
    pub neighbours: Neighbourhood,
    /// Whether a verb has an object here, where the next word makes that plain.
    pub has_object: Option<bool>,
}

/// Without a tagger, the commonest reading wins.
pub fn interpret(slot: &Slot, passage: &Passage, tagger: Option<&Tagger>) -> Result<Word> {
    let text = Dialect::American.spell(&passage.word.to_lowercase().replace('’', "'").replace(['‐', '‑'], "-"));
    let words = text.split([' ', ',']).filter(|word| !word.is_empty()).collect_vec();
    let (first, last) = (words[0], words[words.len() - 1]);
    let length = |word| anyhow::Ok(slot.bert.vocabulary.pieces(word)?.len().min(slot.span.len()));
    let (start, end) = (slot.span.start, slot.span.end);
    let spans = if words.len() == 1 {
        [start..end, start..end, end..end + 1]
    } else {
        [start..start + length(first)?, end - length(last)?..end, end..end + 1]
    };
    let odds = match tagger {
        Some(tagger) => tagger.tag(slot.states()?, &spans)?,
        None => [first, last, "to"].map(|word| Odds::without_context(is_function_word(word))).into(),
    };

    // The tagger knows single words, so it only leans on the choice between a known phrase's readings.
    let is_phrase = text.contains([' ', '-']);
    let likelihood = |found: &Analysis| odds[0].of(found.form).max(odds[1].of(found.form)) + 0.05;
    let as_phrase =
        analyses(&text).into_iter().filter(|_| is_phrase).max_by(|a, b| likelihood(a).total_cmp(&likelihood(b)));
    let (lemma, form) = as_phrase.map(|found| (found.lemma, found.form)).unwrap_or_else(|| {
        let is_capitalised = Casing::of(&passage.word) == Casing::Capital;
        let opening = likeliest(first, &odds[0], is_capitalised);
        if opening.1.pos() == Some(Pos::Verb) { opening } else { likeliest(last, &odds[1], is_capitalised) }
    });
    // These are a degree themselves, so their substitutes take none: "extra time", not "more extra time".
    let (lemma, form) = match form.pos() {
        Some(pos) if matches!(text.as_str(), "more" | "most" | "less" | "least" | "fewer") => {
            (text.clone(), pos.base_form())
        }
        _ => (lemma, form),
    };
    Ok(Word {
        has_object: has_object(form, passage, &odds[2]),
        neighbours: Neighbourhood::new(&lemma, form),
        text,
        lemma,
        form,
    })
}

fn has_object(form: Form, passage: &Passage, next: &Odds) -> Option<bool> {
    let word = passage.next_word();
    let is_noun = next.of(Form::Singular) + next.of(Form::Plural) + next.of(Form::Name) > 0.8 && !word.is_empty();
    let ends_clause =
        passage.after.starts_with(['.', ';', '!']) || is_preposition(&word) || next.of(Form::Adverb) > 0.8;
    // A participle before a noun may be describing it, and an infinitive's object may have gone before.
    let is_finite = matches!(form, Form::Past | Form::ThirdPerson);
    match () {
        () if form.pos() != Some(Pos::Verb) => None,
        () if opens_object(&word) || is_noun && (is_finite || form == Form::Infinitive) => Some(true),
        () => (ends_clause && is_finite).then_some(false),
    }
}

fn likeliest(word: &str, odds: &Odds, is_capitalised: bool) -> (String, Form) {
    let mut known = analyses(word);
    if is_capitalised && lexicon::find(word).is_none() {
        return (word.to_owned(), Form::Name);
    }
    // "Sheep" and "staff" may be plural as they stand.
    let plurals = known
        .iter()
        .filter(|found| found.form == Form::Singular)
        .map(|found| Analysis { form: Form::Plural, ..found.clone() });
    known.extend(plurals.collect_vec());
    let total: u32 = known.iter().map(|found| found.usage).sum();
    let weighed = known.iter().map(|found| {
        // A participle may stand as an adjective or a noun, and any noun as a name.
        let borrowed = match found.form {
            Form::PastParticiple => 0.1 * odds.of(Form::Adjective),
            Form::PresentParticiple => 0.1 * (odds.of(Form::Adjective) + odds.of(Form::Singular)),
            Form::Singular | Form::Adjective => 0.5 * odds.of(Form::Name),
            Form::Plural if found.lemma != word => odds.of(Form::Name),
            _ => 0.0,
        };
        let share = found.usage as f32 / total as f32;
        (found.lemma.as_str(), found.form, (odds.of(found.form) + borrowed) * share.powf(0.25))
    });
    let unknown = Form::VARIANTS.iter().map(|&form| {
        let trust = match form {
            Form::Other if is_function_word(word) => 1.0,
            // No function word is a compound, as "half-empty" is.
            Form::Other if !word.contains('-') => 0.2,
            Form::Name if !is_capitalised => 0.0,
            _ => UNKNOWN_FORM,
        };
        (word, form, trust * odds.of(form))
    });
    let best = unknown.chain(weighed).max_by(|a, b| a.2.total_cmp(&b.2)).expect("there are forms");
    (best.0.to_owned(), best.1)
}
