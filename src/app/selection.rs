//! The word that the writer chose, and its list as the panel and the inspector show it.

use std::cmp::Reverse;
use std::sync::Arc;

use ordered_float::OrderedFloat;

use super::assistant::Assistant;
use super::settings::Settings;
use crate::document::Revision;
use crate::english::{Dialect, lemmas_near, lexicon};
use crate::suggest::{Origin, Question, Ranking, Scope, Substitute, matches};
use crate::text::{Edit, Format, Prose, Span, Target};

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::Display, strum::VariantArray)]
pub enum Order {
    #[default]
    Best,
    Plainer,
    Rarer,
    Shorter,
    #[strum(to_string = "Fits here")]
    Proposal,
    #[strum(to_string = "Meaning")]
    Validation,
}

pub struct Selection {
    pub revision: Revision,
    pub target: Target,
    pub question: Question,
    /// The writer's filter, or own word.
    pub search: String,
    /// The last one that came. It stays on show while the next is on its way.
    pub ranking: Option<Arc<Ranking>>,
    pub is_waiting: bool,
    pub trouble: Option<String>,
    /// Filtered and ordered.
    pub rows: Vec<Substitute>,
    /// The first row under the divider.
    pub first_weak: Option<usize>,
    /// The word that is previewed and explained, if not the first.
    pub chosen: Option<String>,
    /// Whether the list should scroll to it.
    pub reveals_chosen: bool,
    pub is_nearby: Box<dyn Fn(&str) -> bool>,
}

impl Selection {
    pub fn new(revision: Revision, prose: &Prose, target: Target, question: Question) -> Self {
        Self {
            is_nearby: Box::new(lemmas_near(prose, &target.span)),
            search: String::new(),
            ranking: None,
            is_waiting: true,
            trouble: None,
            rows: Vec::new(),
            first_weak: None,
            chosen: None,
            reveals_chosen: false,
            revision,
            target,
            question,
        }
    }

    pub fn refresh(&mut self, assistant: &mut Assistant, settings: &Settings, order: Order, alpha: f32) {
        let search = self.search.trim();
        let usual = assistant.ranking(&self.question);
        let answer = match &usual {
            Some(_) if !search.is_empty() => {
                assistant.ranking(&Question { scope: Scope::Search(search.into()), ..self.question.clone() })
            }
            _ => usual.clone(),
        };
        self.is_waiting = answer.is_none();
        self.trouble = answer.clone().and_then(Result::err);
        self.ranking = answer.and_then(Result::ok).or(self.ranking.take()).or(usual.and_then(Result::ok));
        let Some(ranking) = &self.ranking else { return };

        let is_typed = |row: &Substitute| row.origins == [Origin::Given];
        self.rows = Ranking::clone(ranking).with_alpha(alpha).substitutes;
        self.rows.retain(|row| match is_typed(row) {
            true => !self.is_waiting,
            false => {
                matches(search, &row.word) && !settings.never_suggest.contains(&Dialect::American.spell(&row.lemma))
            }
        });
        let is_weak = |row: &Substitute| ranking.is_confident(row) == Some(false);
        let commonness = |row: &Substitute| {
            (
                Reverse(lexicon::rarity(&row.lemma)),
                lexicon::lookup(&row.lemma).map(|entry| entry.usage(ranking.form.pos())),
            )
        };
        match order {
            Order::Best => {}
            Order::Plainer => self.rows.sort_by_cached_key(|row| (is_weak(row), Reverse(commonness(row)))),
            Order::Rarer => self.rows.sort_by_cached_key(|row| (is_weak(row), commonness(row))),
            Order::Shorter => self.rows.sort_by_key(|row| (is_weak(row), row.word.chars().count())),
            Order::Proposal => self.rows.sort_by_key(|row| Reverse(OrderedFloat(row.proposal))),
            Order::Validation => self.rows.sort_by_key(|row| Reverse(OrderedFloat(row.validation))),
        }
        // A typed word leads. The start of a word comes after what it may become.
        self.rows.sort_by_key(|row| match is_typed(row) {
            true if lexicon::rarity(&search.to_lowercase()) <= 60 && search.len() > 2 => 0,
            true => 2,
            false => 1,
        });
        let is_divided = search.is_empty() && !matches!(order, Order::Proposal | Order::Validation);
        self.first_weak = self.rows.iter().position(is_weak).filter(|_| is_divided);
    }

    pub fn chosen_index(&self) -> usize {
        self.rows.iter().position(|row| Some(&row.word) == self.chosen.as_ref()).unwrap_or(0)
    }

    pub fn chosen_row(&self) -> Option<&Substitute> {
        self.rows.get(self.chosen_index())
    }

    pub fn edit_for(&self, word: &str) -> Option<Edit> {
        Some(self.ranking.as_ref()?.edit(&self.target, self.rows.iter().find(|row| row.word == word)?))
    }

    /// The sentence with a row's word in place, and the part of it that is new.
    pub fn preview(&self, row: &Substitute) -> (String, Span) {
        let passage = &self.target.passage;
        let mut sentence = [passage.before.as_str(), &passage.word, &passage.after].concat();
        let word = passage.before.len()..passage.before.len() + passage.word.len();
        let target = Prose::new(sentence.as_str(), Format::Plain).target(&word);
        let edit = target
            .zip(self.ranking.as_ref())
            .map_or_else(|| Edit::new(word, row.word.as_str()), |(target, ranking)| ranking.edit(&target, row));
        edit.apply(&mut sentence);
        (sentence, edit.inserted())
    }
}
