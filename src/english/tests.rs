use itertools::Itertools;

use super::*;
use crate::text::{Format, Prose};

/// Each pair is a lemma and its form, which must lead to each other.
#[track_caller]
fn check(form: Form, pairs: &str) {
    for (lemma, inflected) in pairs.split(", ").map(|pair| pair.split_once(':').unwrap()) {
        assert_eq!(inflect(lemma, form), inflected);
        assert!(
            analyses(inflected).iter().any(|found| found.lemma == lemma && found.form == form),
            "{inflected} is not read as {lemma}"
        );
    }
}

#[test]
fn verbs_inflect() {
    check(
        Form::Past,
        "sit:sat, shake:shook, set:set, leave:left, hope:hoped, hop:hopped, prefer:preferred, visit:visited, panic:panicked",
    );
    check(
        Form::Past,
        "carry:carried, play:played, overcome:overcame, relay:relayed, forecast:forecast, equip:equipped, give up:gave up",
    );
    check(
        Form::PastParticiple,
        "drink:drunk, break:broken, undertake:undertaken, show:shown, focus:focused, double-check:double-checked",
    );
    check(
        Form::PresentParticiple,
        "die:dying, see:seeing, make:making, begin:beginning, quit:quitting, argue:arguing, ski:skiing",
    );
    check(Form::ThirdPerson, "go:goes, have:has, push:pushes, try:tries, put up with:puts up with");
}

#[test]
fn nouns_inflect() {
    check(
        Form::Plural,
        "child:children, man:men, foot:feet, human:humans, leaf:leaves, roof:roofs, album:albums, crisis:crises, hero:heroes",
    );
    check(
        Form::Plural,
        "photo:photos, stomach:stomachs, brother:brothers, chairman:chairmen, point of view:points of view",
    );
    assert!(!has_plural("information") && has_plural("sheep"));
}

#[test]
fn adjectives_and_adverbs_take_degrees() {
    check(
        Form::Comparative,
        "big:bigger, simple:simpler, happy:happier, good:better, honest:more honest, wooden:more wooden",
    );
    check(Form::Superlative, "large:largest, bad:worst, important:most important");
    check(Form::ComparativeAdverb, "fast:faster, quickly:more quickly");
}

#[test]
fn look_alikes_are_not_forms() {
    for (word, lemma) in [("seed", "see"), ("hoped", "hop"), ("singed", "sing"), ("offer", "off"), ("bed", "be")] {
        assert!(analyses(word).iter().all(|found| found.lemma != lemma), "{word}");
    }
}

#[test]
fn typed_words_are_inflected_once_and_keep_their_capitals() {
    let typed = |text, form| inflect_any(text, form).1;
    assert_eq!(
        [typed("bought", Form::Past), typed("buys", Form::Past), typed("Google", Form::Past)],
        ["bought", "bought", "Googled"]
    );
    assert_eq!(
        [typed("quickly", Form::Plural), typed("children", Form::Plural), typed("=1+1", Form::Plural)],
        ["quickly", "children", "=1+1"]
    );
}

#[test]
fn spelling_follows_the_document() {
    assert_eq!(Dialect::of("We organize the colour of Pearl Harbor."), Dialect::British);
    assert_eq!(Dialect::of("The color of the center."), Dialect::American);
    let (british, american) =
        ("colour centre grey travelled analyse defence fulfil", "color center gray traveled analyze defense fulfill");
    assert_eq!(
        (Dialect::British.spell(american).as_str(), Dialect::American.spell(british).as_str()),
        (british, american)
    );
    let either = "check tire story program meter curb draft size four hour advise";
    assert_eq!((Dialect::British.spell(either).as_str(), Dialect::American.spell(either).as_str()), (either, either));
}

#[test]
fn opposites_are_known_beyond_direct_antonyms() {
    let opposes = |lemma, form, other| {
        let id = lexicon::find(other).unwrap();
        Neighbourhood::new(lemma, form).is_opposite(id, &lexicon::entry(id))
    };
    assert!(
        opposes("rise", Form::Past, "decline")
            && opposes("hot", Form::Adjective, "chilly")
            && opposes("before", Form::Other, "after")
    );
    assert!(!opposes("rise", Form::Past, "increase") && !opposes("flammable", Form::Adjective, "inflammable"));
}

#[test]
fn taboo_words_are_kept_from_innocent_ones() {
    let offends = |lemma, other| Neighbourhood::new(lemma, Form::Singular).is_offensive(other);
    assert!(offends("cleaner", "prostitutes") && offends("bundle", "faggot") && offends("rooster", "cock"));
    assert!(
        !offends("shovel", "spade")
            && !offends("lad", "boy")
            && !offends("implement", "tool")
            && !offends("whore", "prostitute")
    );
}

#[test]
fn echoes_cross_inflections_but_not_long_gaps() {
    let text = format!("She ran home, and the dog was running too. The dog’s {} She runs.", "of the ".repeat(80));
    let prose = Prose::new(text.as_str(), Format::Plain);
    assert_eq!(
        echoes(&prose, &(0..text.len())).into_iter().map(|span| &text[span]).collect_vec(),
        ["ran", "dog", "running", "dog’s"]
    );
    let is_near = lemmas_near(&prose, &(8..12));
    assert!(is_near("dogs") && !is_near("home"));
}

#[test]
fn a_shared_sense_has_its_own_definition() {
    let sense = Neighbourhood::new("bright", Form::Adjective).shared_sense("smart");
    let (pos, number) = sense.number.unwrap();
    assert!(!sense.synonyms.is_empty());
    if let Some(dictionary) = Dictionary::find() {
        assert!(dictionary.define("smart", pos, number).unwrap().contains("quickness"));
    }
}
