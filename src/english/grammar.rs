use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::VariantArray)]
pub enum Pos {
    Noun,
    Verb,
    Adjective,
    Adverb,
}

/// A part of speech with its inflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::VariantArray, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[strum(to_string = "noun")]
    Singular,
    #[strum(to_string = "plural noun")]
    Plural,
    /// The infinitive, and the present tense that looks like it.
    #[strum(to_string = "verb")]
    Infinitive,
    #[strum(to_string = "verb, present")]
    ThirdPerson,
    #[strum(to_string = "verb, past")]
    Past,
    #[strum(to_string = "verb, past participle")]
    PastParticiple,
    #[strum(to_string = "verb, -ing form")]
    PresentParticiple,
    #[strum(to_string = "adjective")]
    Adjective,
    #[strum(to_string = "adjective, comparative")]
    Comparative,
    #[strum(to_string = "adjective, superlative")]
    Superlative,
    #[strum(to_string = "adverb")]
    Adverb,
    #[strum(to_string = "adverb, comparative")]
    ComparativeAdverb,
    #[strum(to_string = "adverb, superlative")]
    SuperlativeAdverb,
    /// A word that doesn't inflect: a preposition, conjunction, pronoun, auxiliary or the like.
    #[strum(to_string = "function word")]
    Other,
    #[strum(to_string = "name")]
    Name,
}

impl Form {
    pub fn pos(self) -> Option<Pos> {
        use Form::*;
        match self {
            Singular | Plural => Some(Pos::Noun),
            Infinitive | ThirdPerson | Past | PastParticiple | PresentParticiple => Some(Pos::Verb),
            Adjective | Comparative | Superlative => Some(Pos::Adjective),
            Adverb | ComparativeAdverb | SuperlativeAdverb => Some(Pos::Adverb),
            Other | Name => None,
        }
    }

    /// The form that "more" or "most" makes of this one.
    pub fn graded_by(self, degree_word: &str) -> Option<Self> {
        match (self, degree_word) {
            (Self::Adjective, "more") => Some(Self::Comparative),
            (Self::Adjective, "most") => Some(Self::Superlative),
            (Self::Adverb, "more") => Some(Self::ComparativeAdverb),
            (Self::Adverb, "most") => Some(Self::SuperlativeAdverb),
            _ => None,
        }
    }
}

impl Pos {
    /// The form that a dictionary lists.
    pub fn base_form(self) -> Form {
        match self {
            Self::Noun => Form::Singular,
            Self::Verb => Form::Infinitive,
            Self::Adjective => Form::Adjective,
            Self::Adverb => Form::Adverb,
        }
    }

    /// The ending of WordNet's files for it.
    pub fn file_name(self) -> &'static str {
        ["noun", "verb", "adj", "adv"][self as usize]
    }
}

const PREPOSITIONS: &str = "about above across after against along among around at away back before behind below \
    between beyond by down during for from in into of off on onto out over through to toward towards under until up \
    upon with within without";

const OTHER_FUNCTION_WORDS: &str = "a an the this that these those some any each every all both either neither no \
    not nor and or but if as so than then because while although though unless whether i me my mine we us our ours \
    you your yours he him his she her hers it its they them their theirs who whom whose which what when where why \
    how there here am is are was were be been being will would shall should can could may might must";

/// Prepositions, and the particles of phrasal verbs.
pub fn is_preposition(word: &str) -> bool {
    is_listed(PREPOSITIONS, word)
}

pub fn is_function_word(word: &str) -> bool {
    is_preposition(word) || is_listed(OTHER_FUNCTION_WORDS, word)
}

/// Articles, possessives and object pronouns.
pub fn opens_object(word: &str) -> bool {
    is_listed("a an the my your his its our their", word) || is_object_pronoun(word)
}

pub fn is_object_pronoun(word: &str) -> bool {
    is_listed("me you him her it us them", word)
}

/// Whether `word` is one of those that spaces separate in `list`.
pub fn is_listed(list: &str, word: &str) -> bool {
    // The search for a substring is much the faster, and seldom succeeds.
    list.contains(word) && list.split(' ').any(|known| known == word)
}
