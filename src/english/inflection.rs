//! From a dictionary form to the form that a sentence needs.

use itertools::Itertools;

use super::irregular::{irregular, is_also_regular};
use super::{Form, Pos, is_listed, is_preposition, lemma_as, lexicon};
use crate::text::Span;

/// Inflected forms rarer than this are ones that nobody writes, such as "informations".
const MAX_RARITY: u8 = 60;
const EVERYDAY_RARITY: u8 = 35;
const SAME_IN_PLURAL: &str =
    "aircraft cattle clothes deer fish offspring people personnel police series sheep spacecraft species staff";

/// Mass nouns whose -s form is common only as a verb.
const NO_PLURAL: &str = "evidence harm help progress research stuff traffic weather";

/// Inflects a lower-case word, or the head of a phrase.
pub fn inflect(lemma: &str, form: Form) -> String {
    let Some(pos) = form.pos().filter(|pos| pos.base_form() != form) else { return lemma.to_owned() };
    let head = head(lemma, pos);
    let word = &lemma[head.clone()];
    let inflected = match form {
        Form::Plural => plural(word).unwrap_or_else(|| word.to_owned()),
        Form::Comparative | Form::ComparativeAdverb => return graded(lemma, form, "more"),
        Form::Superlative | Form::SuperlativeAdverb => return graded(lemma, form, "most"),
        _ => irregular(word, form).unwrap_or_else(|| regular(word, form)),
    };
    [&lemma[..head.start], &inflected, &lemma[head.end..]].concat()
}

/// Inflects whatever a writer typed: a dictionary form, another form, or a word that we don't know.
/// Returns its lemma too.
pub fn inflect_any(text: &str, form: Form) -> (String, String) {
    let lower = text.to_lowercase();
    let is_lemma = lexicon::lookup(&lower).is_some_and(|entry| entry.usage(form.pos()) > 0);
    let lemma = if is_lemma { Some(lower.clone()) } else { lemma_as(&lower, form) };
    let head = form.pos().map_or(lower.as_str(), |pos| &lower[head(&lower, pos)]);
    let head_lemma = lemma_as(head, form);
    // A known word of another kind, or one that is inflected already, stays as it is.
    let is_fixed = head_lemma.map_or(lexicon::find(head).is_some(), |head_lemma| head_lemma != head);
    let word = match &lemma {
        None if is_fixed || !lower.ends_with(char::is_alphabetic) => lower.clone(),
        _ => inflect(lemma.as_deref().unwrap_or(&lower), form),
    };
    // Whatever inflection left alone keeps its capitals.
    let same = text.chars().zip(word.chars()).take_while(|(typed, made)| typed.to_lowercase().eq([*made])).count();
    (lemma.unwrap_or(lower), text.chars().take(same).chain(word.chars().skip(same)).collect())
}

/// The part of a phrase that inflects: *put* off, point of view's *point*, living *room*, double-*check*.
pub(super) fn head(phrase: &str, pos: Pos) -> Span {
    let mut start = 0;
    let parts = phrase.split([' ', '-']).map(|part| {
        start += part.len() + 1;
        start - part.len() - 1..start - 1
    });
    let parts = parts.collect_vec();
    let precedes_rest = |pair: &&[Span]| match pos {
        Pos::Verb => phrase[pair[0].end..].starts_with(' '),
        Pos::Noun => is_preposition(&phrase[pair[1].clone()]) && pair[1].end < phrase.len(),
        Pos::Adjective | Pos::Adverb => false,
    };
    parts.windows(2).find(precedes_rest).map_or(&parts[parts.len() - 1], |pair| &pair[0]).clone()
}

/// "Lied" beside "lay", for the few verbs that have both.
pub fn second_past(lemma: &str, form: Form) -> Option<String> {
    (matches!(form, Form::Past | Form::PastParticiple) && is_also_regular(lemma)).then(|| regular(lemma, form))
}

/// False for a mass noun, such as "information".
pub fn has_plural(lemma: &str) -> bool {
    plural(&lemma[head(lemma, Pos::Noun)]).is_some()
}

fn plural(noun: &str) -> Option<String> {
    let is_plural_already = !noun.ends_with("ss") && lemma_as(noun, Form::Plural).is_some_and(|lemma| lemma != noun);
    if is_plural_already || is_listed(SAME_IN_PLURAL, noun) {
        return Some(noun.to_owned());
    }
    if is_listed(NO_PLURAL, noun) {
        return None;
    }
    let listed = lexicon::lookup(noun).and_then(|entry| entry.plural).map(|id| lexicon::spelling(id).to_owned());
    let forms = [
        Some(regular(noun, Form::Plural)),
        listed,
        noun.strip_suffix("man").filter(|_| noun != "human").map(|stem| format!("{stem}men")),
    ];
    // "Mans" and "foots" are common only as verbs, so an irregular form wins a tie if the noun is one too.
    let is_verb = lexicon::lookup(noun).is_some_and(|entry| entry.usage(Some(Pos::Verb)) > 0);
    let best = forms
        .into_iter()
        .enumerate()
        .filter_map(|(index, form)| Some((index, form?)))
        .min_by_key(|(index, form)| (lexicon::rarity(form), is_verb && *index == 0))?
        .1;
    let best = if noun == "person" { "people".into() } else { best };
    // Spelling lists allow "plannings", and a plural of nearly every such noun.
    let limit = if noun.ends_with("ing") { EVERYDAY_RARITY.max(lexicon::rarity(noun)) } else { MAX_RARITY };
    (lexicon::rarity(&best) <= limit || lexicon::rarity(noun) > MAX_RARITY).then_some(best)
}

/// Short words take -er and -est, and the rest take "more" and "most".
fn graded(lemma: &str, form: Form, degree_word: &str) -> String {
    let is_short = match syllables(lemma) {
        1 => true,
        2 => ["y", "ow", "et", "le"].iter().any(|ending| lemma.ends_with(ending)),
        _ => false,
    };
    // The comparative alone might be a noun, as "cracker" is.
    let is_usual =
        is_short && !lemma.contains([' ', '-']) && lexicon::rarity(&regular(lemma, Form::Superlative)) <= MAX_RARITY;
    irregular(lemma, form)
        .unwrap_or_else(|| if is_usual { regular(lemma, form) } else { format!("{degree_word} {lemma}") })
}

fn is_vowel(letter: char) -> bool {
    "aeiou".contains(letter)
}

fn syllables(word: &str) -> usize {
    let sounded = if word.ends_with("le") { word } else { word.trim_end_matches('e') };
    sounded.split(|c| !is_vowel(c) && c != 'y').filter(|group| !group.is_empty()).count().max(1)
}

/// The word with its usual ending. Where spelling depends on stress, the lexicon decides.
pub(super) fn regular(word: &str, form: Form) -> String {
    let is_known = |word: &String| lexicon::rarity(word) <= MAX_RARITY;
    let before_y = word.strip_suffix('y').filter(|stem| !stem.ends_with(is_vowel) || stem.ends_with("qu"));
    let ending = match form {
        Form::Plural | Form::ThirdPerson => {
            let hisses = ["s", "x", "z", "ch", "sh"].iter().any(|sound| word.ends_with(sound));
            let usual =
                before_y.map_or_else(|| [word, if hisses { "es" } else { "s" }].concat(), |stem| format!("{stem}ies"));
            let others = [("o", "es"), ("ch", "s"), ("z", "zes")].into_iter().filter(|(end, _)| word.ends_with(end));
            return std::iter::once(usual)
                .chain(others.map(|(_, ending)| [word, ending].concat()))
                .min_by_key(|form| lexicon::rarity(form))
                .unwrap_or_default();
        }
        Form::Past | Form::PastParticiple => "ed",
        Form::PresentParticiple => "ing",
        Form::Comparative | Form::ComparativeAdverb => "er",
        _ => "est",
    };
    let plain = [word, ending].concat();
    match (before_y, word.strip_suffix('e'), ending == "ing") {
        (Some(stem), _, false) => return format!("{stem}i{ending}"),
        (_, Some(stem), true) if stem.ends_with('i') => return format!("{}ying", &stem[..stem.len() - 1]),
        (_, Some(stem), true) if stem.ends_with(['e', 'o', 'y']) || matches!(word, "be" | "singe") => return plain,
        (_, Some(stem), _) => return [stem, ending].concat(),
        _ => {}
    }
    let letters = word.replace("qu", "qw");
    let Some((last, vowel, first)) = letters.chars().rev().chain(['-']).next_tuple() else { return plain };
    let doubled = format!("{word}{}{ending}", if last == 'c' { 'k' } else { last });
    let may_double = is_vowel(vowel) && !is_vowel(first) && !is_vowel(last) && !"wxy".contains(last);
    let is_stressed = syllables(word) == 1
        || is_known(&doubled) && (!is_known(&plain) || lexicon::find(&format!("{word}e")).is_some());
    if may_double && is_stressed { doubled } else { plain }
}
