//! The verbs and adjectives whose forms follow no rule.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Form, lexicon};

/// Each verb, its past, and its participle where that differs. Verbs that are usually regular, such as
/// "dream", are not here.
const VERBS: &str = "arise arose arisen, awake awoke awoken, be was been, bear bore borne, beat beat beaten, \
    begin began begun, bend bent, bet bet, bid bid, bind bound, bite bit bitten, bleed bled, blow blew blown, \
    break broke broken, breed bred, bring brought, build built, burst burst, buy bought, cast cast, catch caught, \
    choose chose chosen, cling clung, come came come, cost cost, creep crept, cut cut, deal dealt, dig dug, \
    do did done, draw drew drawn, drink drank drunk, drive drove driven, dwell dwelt, eat ate eaten, \
    fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fling flung, fly flew flown, \
    forbid forbade forbidden, forget forgot forgotten, beget begot begotten, forsake forsook forsaken, \
    freeze froze frozen, get got gotten, give gave given, go went gone, grind ground, grow grew grown, hang hung, \
    have had, hear heard, hew hewed hewn, hide hid hidden, hit hit, hold held, hurt hurt, keep kept, kneel knelt, \
    know knew known, lay laid, lead led, leave left, lend lent, let let, lie lay lain, light lit, lose lost, \
    make made, mean meant, meet met, mow mowed mown, pay paid, put put, quit quit, read read, rend rent, rid rid, \
    ride rode ridden, ring rang rung, rise rose risen, run ran run, say said, see saw seen, seek sought, sell sold, \
    send sent, set set, sew sewed sewn, shake shook shaken, shed shed, shine shone, shoe shod, shoot shot, \
    show showed shown, shrink shrank shrunk, shut shut, sing sang sung, sink sank sunk, sit sat, slay slew slain, \
    sleep slept, slide slid, sling slung, slink slunk, slit slit, smite smote smitten, sow sowed sown, \
    speak spoke spoken, speed sped, spend spent, spin spun, spit spat, split split, spread spread, \
    spring sprang sprung, stand stood, steal stole stolen, stick stuck, sting stung, stink stank stunk, \
    strew strewed strewn, stride strode stridden, strike struck, string strung, strive strove striven, \
    swear swore sworn, sweep swept, swell swelled swollen, swim swam swum, swing swung, take took taken, \
    teach taught, tear tore torn, tell told, think thought, throw threw thrown, thrust thrust, tread trod trodden, \
    wake woke woken, wear wore worn, weave wove woven, weep wept, win won, wind wound, wring wrung, \
    write wrote written";

/// These have a regular past too, often in another sense.
const ALSO_REGULAR: [&str; 11] =
    ["cost", "dwell", "hang", "kneel", "lie", "light", "shine", "speed", "strive", "weave", "wind"];

/// A verb made of one of these and an irregular verb inflects like it.
const PREFIXES: &str = "be baby back broad brow by for fore gain ham house in inter mis off out over par pre proof re \
    side spell sub tele type un under up way with";
/// These only look as if they were so made.
const NOT_COMPOUNDS: [&str; 5] = ["behave", "belie", "relay", "belay", "overflow"];

const GRADED: [[&str; 3]; 9] = [
    ["good", "better", "best"],
    ["well", "better", "best"],
    ["bad", "worse", "worst"],
    ["badly", "worse", "worst"],
    ["far", "farther", "farthest"],
    ["little", "less", "least"],
    ["much", "more", "most"],
    ["many", "more", "most"],
    ["shy", "shyer", "shyest"],
];

static PASTS: LazyLock<HashMap<&str, [&str; 2]>> = LazyLock::new(|| {
    let rows = VERBS.split(", ").map(|row| row.split(' ').collect::<Vec<_>>());
    rows.map(|row| (row[0], [row[1], row[row.len() - 1]])).collect()
});

pub fn irregular(word: &str, form: Form) -> Option<String> {
    let graded = |degree: usize| GRADED.iter().find(|row| row[0] == word).map(|row| row[degree].to_owned());
    match form {
        Form::Past | Form::PastParticiple => {
            let splits = PREFIXES
                .split(' ')
                .filter(|_| !NOT_COMPOUNDS.contains(&word))
                .chain([""])
                .filter_map(|prefix| Some((prefix, PASTS.get(word.strip_prefix(prefix)?)?)));
            let mut forms =
                splits.map(|(prefix, pasts)| [prefix, pasts[usize::from(form == Form::PastParticiple)]].concat());
            forms.rfind(|form| lexicon::find(form).is_some())
        }
        Form::ThirdPerson => {
            [("be", "is"), ("have", "has")].iter().find(|row| row.0 == word).map(|row| row.1.to_owned())
        }
        Form::Comparative | Form::ComparativeAdverb => graded(1),
        Form::Superlative | Form::SuperlativeAdverb => graded(2),
        _ => None,
    }
}

pub fn is_also_regular(verb: &str) -> bool {
    ALSO_REGULAR.contains(&verb)
}
