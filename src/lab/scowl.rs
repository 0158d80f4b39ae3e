//! Reads SCOWL's word lists: how common each word is, and which spellings belong to one dialect.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::read_text;
use crate::english::Dialect;

const SIZES: [u8; 8] = [10, 20, 35, 40, 50, 55, 60, 70];

/// The ways in which a British spelling, on the left, differs from an American one.
const DIFFERENCES: &str = "our:or tre:ter bre:ber gre:ger vre:ver chre:cher tred:tered tring:tering bred:bered \
    vred:vered vring:vering is:iz ys:yz ll:l l:ll ae:e oe:e enc:ens ogue:og ogued:oged oguing:oging mme:m oul:ol \
    moust:must grey:gray que:ck yre:ire ough:ow scep:skep kerb:curb pyj:paj inium:inum actis:actic gement:gment \
    eing:ing cos:coz llery:lry aerop:airp storey:story llusc:llusk artef:artif iality:ialty ph:f";

pub struct Scowl {
    pub rarity: HashMap<String, u8>,
    /// The only dialect that has a spelling, and the other's word.
    pub variants: HashMap<String, (Dialect, String)>,
}

impl Scowl {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut rarity = HashMap::<String, u8>::new();
        let mut list = |name: &str| {
            let mut words = HashSet::new();
            for (size, path) in SIZES
                .map(|size| (size, folder.join(format!("{name}-words.{size}"))))
                .into_iter()
                .filter(|(_, path)| path.exists())
            {
                for word in read_text(&path)?.lines().filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()))
                {
                    rarity.entry(word.to_owned()).and_modify(|known| *known = size.min(*known)).or_insert(size);
                    words.insert(word.to_owned());
                }
            }
            ensure!(!words.is_empty(), "SCOWL's {name} lists are not in {}", folder.display());
            Ok(words)
        };
        let (common, american, british) = (list("english")?, list("american")?, list("british")?);
        list("variant_1")?;

        let differences = DIFFERENCES.split(' ').filter_map(|pair| pair.split_once(':')).collect_vec();
        let reversed = differences.iter().map(|&(british, american)| (american, british)).collect_vec();
        let mut variants = HashMap::new();
        for (dialect, own, other, rules) in
            [(Dialect::British, &british, &american, &differences), (Dialect::American, &american, &british, &reversed)]
        {
            for word in own.difference(other).filter(|word| !common.contains(*word)) {
                let once = respellings(word, rules);
                let twice = once.iter().flat_map(|word| respellings(word, rules)).collect_vec();
                let exclusive = once.iter().chain(&twice).find(|word| other.contains(*word) && !own.contains(*word));
                if let Some(found) = exclusive.or_else(|| once.iter().find(|word| common.contains(*word))) {
                    variants.insert(word.clone(), (dialect, found.clone()));
                }
            }
        }
        Ok(Self { rarity, variants })
    }
}

fn respellings(word: &str, rules: &[(&str, &str)]) -> Vec<String> {
    let by_rule = |&(from, to): &(&str, &str)| {
        word.match_indices(from).map(|(at, _)| [&word[..at], to, &word[at + from.len()..]].concat()).collect_vec()
    };
    rules.iter().flat_map(by_rule).collect()
}
