//! What must never be listed, however the ranker would score it.

use std::collections::HashSet;

use crate::english::lexicon::{self, Entry};
use crate::english::{Form, Pos, analyses, has_plural, is_function_word, is_preposition, lemma_as};
use crate::suggest::Word;
use crate::text::Passage;

use super::Evidence;

/// Rarer words are in few readers' vocabulary.
const MAX_RARITY: u8 = 60;
/// WordNet's topics that nobody confuses: animals, the body, food, people and time.
const PLAIN_TOPICS: [u8; 5] = [5, 8, 13, 18, 28];
/// WordNet's topics for the most general nouns, and for groups, which can stand for any of those.
const OPEN_TOPICS: [u8; 2] = [3, 14];

pub struct Screen<'a> {
    word: &'a Word,
    passage: &'a Passage,
    /// Whatever the target could be a form of.
    own_lemmas: HashSet<String>,
    /// A plain topic that the target has and that the sentence calls for.
    topic: Option<u8>,
}

impl<'a> Screen<'a> {
    pub fn new(word: &'a Word, passage: &'a Passage, evidence: &Evidence) -> Self {
        let is_called_for = |topic: &u8| {
            evidence.topics.get(topic).is_some_and(|&share| share > 0.7)
                && word.neighbours.senses.iter().any(|sense| sense.topic == *topic)
        };
        let own_lemmas =
            analyses(&word.text).into_iter().map(|found| found.lemma).chain([word.lemma.clone()]).collect();
        Self { word, passage, own_lemmas, topic: PLAIN_TOPICS.into_iter().find(is_called_for) }
    }

    pub fn allows(&self, lemma: &str) -> bool {
        let Some(id) = lexicon::find(lemma) else { return false };
        let (entry, neighbours) = (lexicon::entry(id), &self.word.neighbours);
        // Short rare strings are abbreviations and symbols.
        let is_readable = lemma.len() > 1 && lexicon::rarity(lemma) <= if lemma.len() <= 3 { 35 } else { MAX_RARITY };
        let has_topic =
            |wanted| entry.topics(Some(Pos::Noun)).any(|(topic, _)| topic == wanted || OPEN_TOPICS.contains(&topic));
        is_readable
            && self.has_pos(&entry)
            && !self.repeats_target(&entry)
            && self.takes_the_form(&entry)
            && self.joins_what_follows(&entry)
            && self.topic.is_none_or(has_topic)
            && !neighbours.is_opposite(id, &entry)
            && !self.inflects_target_or_opposite(lemma)
            && !neighbours.is_offensive(lemma)
    }

    pub fn has_pos(&self, entry: &Entry) -> bool {
        let text = entry.spelling;
        let is_function = is_function_word(text);
        match self.word.form.pos() {
            // WordNet has no function words, but many of them are adverbs too.
            None => {
                let governs = is_preposition(&self.word.text) && !self.passage.next_word().is_empty();
                let can_govern = text.rsplit(' ').next().is_some_and(is_preposition);
                is_function
                    || analyses(text).is_empty()
                    || entry.usage(Some(Pos::Adverb)) > 0 && (can_govern || !governs)
            }
            // "Quick" for "quickly" is only spoken English.
            Some(Pos::Adverb) if lexicon::find(&with_ly(text)).is_some() => {
                5 * entry.usage(Some(Pos::Adverb)) > entry.usage(None)
            }
            Some(Pos::Adverb) => entry.usage(Some(Pos::Adverb)) > 0,
            Some(Pos::Verb) if entry.senses.is_empty() => {
                lemma_as(text, Form::Infinitive).is_some_and(|lemma| lemma == text)
            }
            Some(pos) => !is_function && (entry.usage(Some(pos)) > 0 || self.is_participle_here(text)),
        }
    }

    /// A participle can do an adjective's work, and an -ing form a noun's.
    pub fn is_participle_here(&self, text: &str) -> bool {
        let forms: &[Form] = match self.word.form {
            Form::Adjective => &[Form::PastParticiple, Form::PresentParticiple],
            Form::Singular if self.word.text.ends_with("ing") => &[Form::PresentParticiple],
            _ => return false,
        };
        analyses(text).iter().any(|found| forms.contains(&found.form))
    }

    /// "Rose up" for "rose", and "looked out" for "looked after".
    fn repeats_target(&self, entry: &Entry) -> bool {
        let (mut parts, head) = (entry.spelling.split([' ', '-']), self.word.lemma.split(' ').next());
        self.own_lemmas.contains(entry.spelling)
            || parts.clone().any(|part| part == self.word.lemma)
            || parts.next() == head && !self.word.neighbours.is_close(entry)
    }

    /// "Older" and "younger" for "old", and "heavy" for "heavily".
    fn inflects_target_or_opposite(&self, text: &str) -> bool {
        let (word, pos) = (self.word, self.word.form.pos());
        // A verb may only look like another's past, as "fell" and "found" do.
        if pos == Some(Pos::Verb) {
            return false;
        }
        let is_opposite =
            |lemma: &str| lexicon::find(lemma).is_some_and(|id| word.neighbours.is_opposite(id, &lexicon::entry(id)));
        let mut bases = analyses(text)
            .into_iter()
            .filter(|found| found.lemma != text && (pos.is_none() || found.form.pos() == pos));
        bases.any(|base| self.own_lemmas.contains(&base.lemma) || is_opposite(&base.lemma))
            || pos == Some(Pos::Adverb) && word.lemma == with_ly(text)
    }

    /// Rules out "a goods", "these scrutiny" and "more best".
    fn takes_the_form(&self, entry: &Entry) -> bool {
        let base_as = |form| {
            lemma_as(entry.spelling, form).filter(|base| base != entry.spelling).and_then(|base| lexicon::lookup(&base))
        };
        match self.word.form {
            Form::Singular => {
                base_as(Form::Plural).is_none_or(|base| base.usage(Some(Pos::Noun)) < entry.usage(Some(Pos::Noun)))
            }
            Form::Plural => has_plural(entry.spelling),
            Form::Comparative | Form::Superlative | Form::ComparativeAdverb | Form::SuperlativeAdverb => {
                analyses(entry.spelling)
                    .iter()
                    .all(|found| found.form.pos() != self.word.form.pos() || found.lemma == entry.spelling)
            }
            // The subject is unknown, so "was sorry" might not agree with it.
            _ => !entry.spelling.starts_with("be "),
        }
    }

    /// Rules out "rose prices", "care for to go" and "put off it".
    fn joins_what_follows(&self, entry: &Entry) -> bool {
        let last = entry.spelling.rsplit_once(' ').map_or("", |(_, last)| last);
        let is_particle = matches!(last, "up" | "down" | "off" | "out" | "away" | "back" | "over" | "around" | "along");
        let lacks_frame = |has_object| {
            let suits_target = self.word.neighbours.entry.frame_share(has_object).is_some_and(|share| share > 0.4);
            suits_target && entry.frame_share(has_object).is_some_and(|share| share < 0.06)
        };
        let next = self.passage.next_word();
        let clashes = match next.as_str() {
            next if is_preposition(last) && !is_particle => {
                self.word.form != Form::PastParticiple
                    && self.word.form != Form::Other
                    && (is_preposition(next) || self.passage.after.starts_with(['.', ',', ';', '?', '!']))
            }
            "it" | "them" | "him" | "me" | "us" if is_particle => true,
            next if is_particle && next == last => true,
            _ => self.word.has_object.is_some_and(lacks_frame),
        };
        !clashes
    }
}

fn with_ly(adjective: &str) -> String {
    adjective.strip_suffix('y').map_or(format!("{adjective}ly"), |stem| format!("{stem}ily"))
}
