//! Decides which words and meanings are slurs, sexual or obscene.

use std::collections::HashMap;

use anyhow::{Context, Result};
use regex::Regex;

use super::wordnet::{Key, WordNet};
use crate::english::Pos;
use crate::english::lexicon::Taboo;

/// Meanings that are sexual, with all their narrower ones: a word and its sense number.
const SEXUAL_ROOTS: [(Pos, &str, usize); 15] = [
    (Pos::Noun, "prostitute", 1),
    (Pos::Noun, "prostitution", 1),
    (Pos::Noun, "pimp", 1),
    (Pos::Noun, "brothel", 1),
    (Pos::Noun, "adulteress", 1),
    (Pos::Noun, "sexual_intercourse", 1),
    (Pos::Noun, "sexual_perversion", 1),
    (Pos::Noun, "masturbation", 1),
    (Pos::Noun, "genitalia", 1),
    (Pos::Noun, "condom", 1),
    (Pos::Noun, "pervert", 1),
    (Pos::Noun, "sex_offender", 1),
    (Pos::Noun, "pornography", 1),
    (Pos::Verb, "copulate", 1),
    (Pos::Verb, "masturbate", 1),
];

/// Words that read so today, whatever other senses WordNet gives them. This list is model-labelled.
const OVERRIDES: [(Taboo, &str); 4] = [
    (
        Taboo::Slur,
        "chink coon cripple dago darky dyke fag faggot fagot gimp gook gyp gypsy half-breed half-caste homo jap \
         jew mammy midget mongol mongoloid mulatto negress negro negroid niggard niggardly nigger octoroon paki quadroon queer \
         redskin retard retarded sambo spastic spaz spic squaw tranny wog wop",
    ),
    (
        Taboo::Explicit,
        "anal anus arse ass asshole bastard bitch bitchy blowjob boner boob bugger bullshit clit clitoris cock condom \
         crap crappy cum cunt dick dildo ejaculate ejaculation erotic erotica fuck fucked fucker fucking hooker horny \
         hussy incest jizz kinky molest nipple orgasm orgy penis piss pissed porn porno pornographic prick pussy rape \
         rapist semen sexy shit shitty slut slutty sodomy sperm testicle tit titty twat vagina wank wanker wench whore",
    ),
    (
        Taboo::Ambiguous,
        "babe bisexual erection gay homosexual intercourse lesbian mistress oriental sex sexual sexuality sexually stripper virgin",
    ),
    (Taboo::None, "congress coupling member relation"),
];

/// A word with this many uses in innocent senses is read innocently.
const COMMON_USE: u16 = 3;

pub struct Taboos {
    /// By synset, and by word within it where only that word is marked.
    marks: HashMap<(Key, Option<usize>), Taboo>,
}

impl Taboos {
    pub fn find(wordnet: &WordNet) -> Result<Self> {
        let sense = |pos, word: &str, number: usize| {
            wordnet
                .index
                .get(&(pos, word.to_owned()))
                .map(|senses| senses[number - 1])
                .with_context(|| format!("WordNet lacks {word}"))
        };
        let domains = HashMap::from([
            (sense(Pos::Noun, "ethnic_slur", 1)?, Taboo::Slur),
            (sense(Pos::Noun, "disparagement", 1)?, Taboo::Slur),
            (sense(Pos::Noun, "obscenity", 2)?, Taboo::Explicit),
        ]);
        let slur = Regex::new(
            r"(offensive|derogatory|disparaging) (terms?|names?|slang) for|\((ethnic slur|offensive|derogatory)",
        )?;
        let obscene = Regex::new(r"(vulgar|obscene) (terms?|names?|slang|words?) for|^slang (terms? )?for sex")?;
        let mut marks = HashMap::from([((sense(Pos::Adjective, "colored", 2)?, None), Taboo::Slur)]);
        let mut open: Vec<Key> =
            SEXUAL_ROOTS.iter().map(|&(pos, word, number)| sense(pos, word, number)).collect::<Result<_>>()?;
        while let Some(key) = open.pop() {
            marks.insert((key, None), Taboo::Explicit);
            open.extend(
                wordnet.synsets[&key].pointers.iter().filter(|pointer| pointer.symbol == "~").map(|pointer| pointer.to),
            );
        }
        for (&key, synset) in &wordnet.synsets {
            for pointer in synset.pointers.iter().filter(|pointer| pointer.symbol == ";u") {
                marks.extend(domains.get(&pointer.to).map(|&taboo| ((key, pointer.words.map(|words| words.0)), taboo)));
            }
            for (pattern, taboo) in [(&obscene, Taboo::Explicit), (&slur, Taboo::Slur)] {
                marks.extend(pattern.is_match(&synset.gloss).then_some(((key, None), taboo)));
            }
        }
        Ok(Self { marks })
    }

    pub fn of_sense(&self, key: Key, word: Option<usize>) -> Taboo {
        [None, word].iter().filter_map(|&word| self.marks.get(&(key, word)).copied()).max().unwrap_or_default()
    }

    /// From the marks of a word's senses and their counts.
    pub fn of_word(word: &str, senses: &[(Taboo, u16)]) -> Taboo {
        if let Some((taboo, _)) = OVERRIDES.iter().find(|(_, words)| words.split(' ').any(|listed| listed == word)) {
            return *taboo;
        }
        let innocent = || senses.iter().filter(|sense| sense.0 == Taboo::None);
        let worst = senses.iter().map(|sense| sense.0).max().unwrap_or_default();
        match innocent().count() {
            0 => worst,
            count
                if count == senses.len()
                    || count >= 8
                    || innocent().map(|sense| sense.1).sum::<u16>() >= COMMON_USE =>
            {
                Taboo::None
            }
            _ => Taboo::Ambiguous,
        }
    }
}
