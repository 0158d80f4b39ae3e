use candle_core::Device;
use itertools::Itertools;

use super::*;
use crate::bert::{Arithmetic, Backend, Cancelled, DeviceChoice, Precision};
use crate::testing::{engine, question};

const WINE: &str = "The wine he sent me is too {strong} to drink.";

fn int8() -> Engine {
    engine(Backend::cpu(Precision::Auto))
}

fn rank(engine: &mut Engine, question: &Question) -> Vec<Substitute> {
    engine.rank(question, &|| false).unwrap().substitutes
}

#[test]
fn a_list_does_not_depend_on_what_was_asked_before() {
    let mut engine = int8();
    for method in [Method::Writer, Method::Paper] {
        let first = rank(&mut engine, &question(WINE, method));
        rank(&mut engine, &question("The {wine} he sent me is too strong to drink.", method));
        assert!(engine.rank(&question("A {cold} day.", method), &|| true).unwrap_err().is::<Cancelled>());
        assert_eq!(rank(&mut engine, &question(WINE, method)), first);
    }
}

#[test]
fn a_given_word_scores_as_it_does_in_the_list() {
    let mut engine = int8();
    let listed = rank(&mut engine, &question(WINE, Method::Writer));
    let scope = Scope::Given(vec!["zxqv".into(), listed[0].lemma.clone(), "weak".into()]);
    let given = rank(&mut engine, &Question { scope, ..question(WINE, Method::Writer) });
    assert_eq!(
        given.iter().map(|row| row.word.as_str()).sorted().collect_vec(),
        [listed[0].word.as_str(), "weak", "zxqv"]
    );
    assert!((given[0].score - listed[0].score).abs() < 0.1);
}

#[test]
fn a_search_reaches_past_the_shortlist() {
    let mut engine = int8();
    let listed = rank(&mut engine, &question(WINE, Method::Writer));
    let found = rank(&mut engine, &Question { scope: Scope::Search("*ous".into()), ..question(WINE, Method::Writer) });
    assert!(found.iter().all(|row| row.word.ends_with("ous")));
    assert!(found.iter().any(|row| listed.iter().all(|other| other.word != row.word)));
}

#[test]
fn a_word_that_takes_another_preposition_is_not_confident() {
    let mut engine = int8();
    for (marked, fitting, clashing) in [
        ("They {depend} on their parents.", "rely", "trust"),
        ("So we must {allow} them to reach us.", "permit", "let"),
    ] {
        let rows = rank(&mut engine, &question(marked, Method::Writer));
        let is_confident = |word| rows.iter().find(|row| row.word == word).map(Substitute::is_confident);
        assert_eq!(is_confident(clashing), Some(false), "{marked}");
        assert_eq!(is_confident(fitting), Some(true), "{marked}");
    }
}

#[test]
fn patterns_match_starts_ends_and_middles() {
    assert!(matches("pre", "Prepare") && matches("*ing", "sing") && matches("s*r*g", "strong") && matches("", "any"));
    assert!(!matches("pre", "spree") && !matches("*ing", "singer") && !matches("ab*ba", "aba"));
}

#[test]
fn any_word_of_a_text_past_the_models_limit_is_a_target() {
    let (mut engine, filler) = (int8(), "and on ".repeat(600));
    for method in [Method::Writer, Method::Paper] {
        let mut question = question(&format!("{filler} his {{loquacious}} uncle talked {filler}"), method);
        question.options.candidates = Some(2);
        let rows = rank(&mut engine, &question);
        assert!(!rows.is_empty() && rows.iter().all(|row| row.score.is_finite() && row.validation > 0.0));
    }
}

#[test]
fn the_estimated_validation_is_near_the_exact_one() {
    let (mut engine, question) = (int8(), question(WINE, Method::Writer));
    let rows = rank(&mut engine, &question);
    let (overview, exact) =
        engine.inspect(&question, &rows.iter().map(|row| row.word.clone()).collect_vec(), &|| false).unwrap();
    for (row, exact) in rows.iter().zip(exact) {
        assert!((row.validation - exact.exact_validation).abs() < 0.08 * row.full_validation, "{}", row.word);
        assert_eq!(exact.similarity_by_depth.len(), 13);
    }
    let odds = overview.baselines.iter().map(|baseline| baseline.target_probability).collect_vec();
    assert!(odds[0] > 0.9 && odds[0] > odds[1] && odds[1] > odds[2], "{odds:?}");
}

#[test]
fn neither_method_offends() {
    let mut engine = int8();
    for method in [Method::Writer, Method::Paper] {
        for dropout in [Dropout::default(), Dropout::Mask] {
            let mut question = question("She worked as a {cleaner} in the city.", method);
            question.options.dropout = dropout;
            assert!(
                rank(&mut engine, &question)
                    .iter()
                    .all(|row| !["prostitute", "whore", "hooker"].contains(&row.word.as_str()))
            );
        }
    }
}

/// Both methods' scores stay near those of f32 on the CPU.
fn agrees_with_f32(backend: Backend, tolerance: f32) {
    let (mut exact, mut other) = (engine(Backend::cpu(Precision::F32)), engine(backend));
    for method in [Method::Writer, Method::Paper] {
        let mut question = question("His {loquacious} uncle talked all through dinner.", method);
        question.scope = Scope::Given(["talkative", "chatty", "old", "silver-tongued"].map(String::from).into());
        let by_word = |engine: &mut Engine| rank(engine, &question).into_iter().sorted_by_key(|row| row.word.clone());
        for (found, expected) in by_word(&mut other).zip_eq(by_word(&mut exact)) {
            let share = |row: &Substitute| row.validation / row.full_validation;
            assert!((share(&found) - share(&expected)).abs() < tolerance, "{found:?} {expected:?}");
            assert!(
                (found.proposal - expected.proposal).abs() < 10.0 * tolerance * (1.0 - expected.proposal),
                "{found:?} {expected:?}"
            );
        }
    }
}

#[test]
fn int8_agrees_with_f32() {
    agrees_with_f32(Backend::cpu(Precision::Int8), 0.03);
}

/// A GPU's code and precision, on the CPU.
#[test]
fn half_precision_agrees_with_f32() {
    agrees_with_f32(Backend { device: Device::Cpu, arithmetic: Arithmetic::F16, fallback: None }, 0.005);
}

#[test]
fn a_gpu_agrees_with_the_cpu() {
    match Backend::choose(DeviceChoice::Auto, Precision::Auto).unwrap() {
        // The harness hides `eprintln!` from a test that passes.
        cpu if cpu.device.is_cpu() => {
            std::io::Write::write_all(&mut std::io::stderr(), b"skipped: no GPU in this build or machine\n").unwrap()
        }
        gpu => agrees_with_f32(gpu, 0.005),
    }
}
