use itertools::Itertools;
use serde::Serialize;

use super::lexicon::{self, Taboo, WordId};
use super::{Neighbourhood, Pos, Tie};

const SYNONYMS_SHOWN: usize = 3;

/// The sense in which a substitute stands for a word.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SharedSense {
    /// Synonyms of both.
    pub synonyms: Vec<String>,
    /// Which of the substitute's senses it is, for [`super::Dictionary::define`].
    #[serde(skip)]
    pub number: Option<(Pos, usize)>,
}

impl Neighbourhood {
    pub fn shared_sense(&self, lemma: &str) -> SharedSense {
        // WordNet's senses of "through" or "but" are not those of the function word.
        let Some(id) = lexicon::find(lemma).filter(|_| self.pos.is_some()) else { return SharedSense::default() };
        let other = lexicon::entry(id);
        let is_ours = |word: &WordId| self.in_moby(*word) || self.senses.iter().any(|sense| sense.words.contains(word));
        let senses = other.senses_as(self.pos).enumerate().map(|(index, sense)| {
            let synset = lexicon::synset(sense.synset);
            let ties = self.nearby.get(&sense.synset).into_iter().flatten();
            let closeness =
                ties.map(|&(tie, ours)| if tie == Tie::Sibling { 1.0 } else { 2.0 + 2.0 / (1.0 + ours as f32) });
            let is_tied =
                self.nearby.get(&sense.synset).is_some_and(|ties| ties.iter().any(|tie| tie.0 != Tie::Sibling));
            let shared =
                synset.words.into_iter().filter(|word| *word != id && (is_tied || is_ours(word))).collect_vec();
            let evidence = closeness.fold(0.0, f32::max) + 0.3 * shared.len().min(4) as f32;
            (evidence + 1.5 / (1.0 + index as f32), evidence > 0.0, sense.pos, index, shared)
        });
        let best = senses.max_by(|a, b| a.0.total_cmp(&b.0));
        let number = best.as_ref().filter(|best| best.1 || other.senses_as(self.pos).count() == 1);
        let number = number.map(|&(_, _, pos, index, _)| {
            (pos, other.senses_as(self.pos).take(index).filter(|sense| sense.pos == pos).count())
        });

        // Moby's lists are loose, so one of its words counts only if WordNet puts it near the substitute or us.
        let from_moby = other.moby().into_iter().filter(|&word| self.in_moby(word)).filter(|&word| {
            lexicon::entry(word)
                .senses_as(self.pos)
                .take(2)
                .any(|sense| self.nearby.get(&sense.synset).is_some_and(|ties| ties[0].0 != Tie::Sibling))
        });
        let from_wordnet = best.map(|best| best.4).unwrap_or_default();
        let words = from_wordnet
            .into_iter()
            .chain(from_moby)
            .filter(|&word| Some(word) != self.id)
            .unique()
            .map(lexicon::entry);
        let plain = words
            .filter(|word| word.taboo == Taboo::None && word.variant.is_none() && lexicon::rarity(word.spelling) <= 50);
        SharedSense { synonyms: plain.map(|word| word.spelling.to_owned()).take(SYNONYMS_SHOWN).collect(), number }
    }
}
