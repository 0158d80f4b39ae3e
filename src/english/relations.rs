//! How other words stand to one word in WordNet and Moby.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::lexicon::{self, Entry, Link, Synset, SynsetId, Taboo, WordId};
use super::{Form, Pos, inflect};

/// Senses beyond these are too rare to say what a word's opposite is.
const MAIN_SENSES: usize = 10;

/// How a meaning stands to one of a word's senses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Tie {
    Synonym,
    Similar,
    Broader,
    Narrower,
    /// Under the same broader or central meaning.
    Sibling,
}

pub struct Neighbourhood {
    pub id: Option<WordId>,
    pub entry: Entry<'static>,
    pub pos: Option<Pos>,
    /// The word's own senses, commonest first.
    pub senses: Vec<Synset>,
    /// Each nearby meaning, with the index of the sense that it is near.
    pub nearby: HashMap<SynsetId, Vec<(Tie, usize)>>,
    pub moby: Vec<WordId>,
    /// The direct antonyms, then those of its neighbours.
    pub antonyms: Vec<WordId>,
    opposed: HashSet<SynsetId>,
}

fn linked(synset: &Synset, wanted: &'static [Link]) -> impl Iterator<Item = SynsetId> {
    synset.links.iter().filter(|(link, _)| wanted.contains(link)).map(|&(_, id)| id)
}

impl Neighbourhood {
    pub fn new(lemma: &str, form: Form) -> Self {
        let (id, pos) = (lexicon::find(lemma), form.pos());
        let mut entry = id.map(lexicon::entry).unwrap_or_default();
        let mut moby = entry.moby();
        // A plural may have meanings of its own, as "glasses" and "arms" do.
        if let Some(plural) = (form == Form::Plural).then(|| lexicon::lookup(&inflect(lemma, form))).flatten()
            && plural.spelling != lemma
        {
            moby = moby.into_iter().merge(plural.moby()).dedup().collect();
            entry.senses.extend(plural.senses);
            entry.senses.sort_by_key(|sense| std::cmp::Reverse(sense.count));
        }
        let (mut senses, mut nearby) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        let mut opposites = Vec::new();
        for own in entry.senses_as(pos).map(|sense| sense.synset) {
            let synset = lexicon::synset(own);
            if synset.is_taboo && entry.taboo < Taboo::Explicit {
                continue;
            }
            let index = senses.len();
            let mut add = |tie, id| nearby.entry(id).or_default().push((tie, index));
            add(Tie::Synonym, own);
            linked(&synset, &[Link::Similar, Link::SeeAlso]).for_each(|id| add(Tie::Similar, id));
            linked(&synset, &[Link::Broader]).for_each(|id| add(Tie::Broader, id));
            linked(&synset, &[Link::Narrower]).for_each(|id| add(Tie::Narrower, id));
            let parents = linked(&synset, &[Link::Broader, Link::Similar]).map(lexicon::synset).collect_vec();
            let siblings = parents.iter().flat_map(|parent| linked(parent, &[Link::Narrower, Link::Similar]));
            siblings.filter(|&id| id != own).for_each(|id| add(Tie::Sibling, id));
            if index < MAIN_SENSES {
                // A noun's parent has an opposite that says little about the noun: "woman" for "policeman".
                let parents = parents.iter().filter(|_| pos != Some(Pos::Noun));
                opposites
                    .extend([&synset].into_iter().chain(parents).flat_map(|synset| linked(synset, &[Link::Opposite])));
            }
            senses.push(synset);
        }
        let opposite_synsets = opposites.iter().map(|&id| lexicon::synset(id)).collect_vec();
        let beyond =
            opposite_synsets.iter().flat_map(|synset| linked(synset, &[Link::Similar, Link::SeeAlso, Link::Narrower]));
        let direct = entry.antonyms.iter().filter(|antonym| Some(antonym.0) == pos).map(|antonym| antonym.1);
        let indirect = opposite_synsets.iter().filter_map(|synset| synset.words.first().copied());
        Self {
            antonyms: direct.chain(indirect).filter(|&antonym| Some(antonym) != id).unique().collect(),
            opposed: beyond.chain(opposites.iter().copied()).collect(),
            moby,
            id,
            entry,
            pos,
            senses,
            nearby,
        }
    }

    /// Each tie to `other`, with the index of our sense and of its sense.
    pub fn ties(&self, other: &Entry) -> Vec<(Tie, usize, usize)> {
        let of_sense = |(theirs, sense): (usize, &lexicon::Sense)| {
            self.nearby.get(&sense.synset).into_iter().flatten().map(move |&(tie, ours)| (tie, ours, theirs))
        };
        other.senses_as(self.pos).enumerate().flat_map(of_sense).collect()
    }

    /// The words one step away in WordNet, with their tie and our sense.
    pub fn words(&self) -> Vec<(WordId, Tie, usize)> {
        let near = self
            .nearby
            .iter()
            .sorted_by_key(|(id, _)| **id)
            .flat_map(|(id, ties)| ties.iter().map(move |tie| (*id, *tie)));
        let near = near.filter(|(_, (tie, _))| *tie != Tie::Sibling).map(|(id, tie)| (lexicon::synset(id), tie));
        let allowed = near.filter(|(synset, _)| !synset.is_taboo || self.entry.taboo >= Taboo::Explicit);
        allowed
            .flat_map(|(synset, (tie, sense))| synset.words.into_iter().map(move |word| (word, tie, sense)))
            .collect()
    }

    pub fn in_moby(&self, word: WordId) -> bool {
        self.moby.binary_search(&word).is_ok()
    }

    /// Whether WordNet has `other` one step from this word.
    pub fn is_close(&self, other: &Entry) -> bool {
        self.ties(other).iter().any(|tie| tie.0 != Tie::Sibling)
    }

    /// The share of `other`'s senses that lie on the opposite side, the commonest counting most.
    pub fn opposition(&self, other: &Entry) -> f32 {
        let senses = || other.senses_as(self.pos).zip(1u16..).map(|(sense, rank)| (sense, f32::from(rank).recip()));
        let opposed: f32 =
            senses().filter(|(sense, _)| self.opposed.contains(&sense.synset)).map(|(_, weight)| weight).sum();
        opposed / senses().map(|(_, weight)| weight).sum::<f32>().max(1.0)
    }

    pub fn is_opposite(&self, id: WordId, other: &Entry) -> bool {
        let (ours, theirs) = (self.entry.spelling, other.spelling);
        let is_antonym = self.entry.antonyms.iter().any(|antonym| antonym.1 == id);
        let opposes_a_neighbour = || {
            other.antonyms.iter().any(|&(pos, antonym)| {
                Some(pos) == self.pos
                    && self.ties(&lexicon::entry(antonym)).iter().any(|&(tie, ours, theirs)| {
                        ours < 3 && theirs < 3 && matches!(tie, Tie::Synonym | Tie::Similar)
                    })
            })
        };
        let seems_opposed =
            negates(ours, theirs) || negates(theirs, ours) || self.opposition(other) > 0.0 || opposes_a_neighbour();
        is_antonym || self.entry.contrasts.contains(&id) || (seems_opposed && !self.is_close(other))
    }

    /// Whether a lower-case word or phrase would offend as a substitute for this one.
    pub fn is_offensive(&self, text: &str) -> bool {
        let offends = |entry: Entry| match entry.taboo {
            Taboo::None => false,
            Taboo::Ambiguous => {
                self.entry.taboo < Taboo::Explicit
                    && !self.ties(&entry).iter().any(|tie| matches!(tie.0, Tie::Synonym | Tie::Similar))
            }
            Taboo::Explicit => self.entry.taboo < Taboo::Explicit,
            Taboo::Slur => true,
        };
        let is_plainly_taboo = |part: &Entry| part.taboo >= Taboo::Explicit;
        let parts = text.split([' ', '-']).filter_map(lexicon::lookup).filter(is_plainly_taboo);
        lexicon::lookup(text).into_iter().chain(parts).any(offends)
    }
}

fn negates(word: &str, other: &str) -> bool {
    let by_prefix = word.strip_suffix(other).is_some_and(|prefix| {
        matches!(
            prefix.trim_end_matches('-'),
            "un" | "in" | "im" | "il" | "ir" | "dis" | "non" | "mis" | "anti" | "not "
        )
    });
    by_prefix || word.strip_suffix("less").is_some_and(|stem| other.strip_suffix("ful") == Some(stem))
}
