//! The model-written cases in `tests/cases`. Braces mark a selection, and ‸ a caret.

use std::ops::Range;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::{batch, words};

/// `fault` gets a case, its text and its answer, and returns what it found if that is wrong.
fn check(cases: &str, fault: impl Fn(&Value, &str, &Value) -> Option<String>) {
    let cases = cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect_vec();
    let request = |case: &Value| {
        let marked = case["marked"].as_str().unwrap();
        let (text, start, end) = match marked.find('‸') {
            Some(caret) => (marked.replace('‸', ""), caret, caret),
            None => (marked.replace(['{', '}'], ""), marked.find('{').unwrap(), marked.find('}').unwrap() - 1),
        };
        json!({"text": text, "start": start, "end": end, "format": case["format"], "candidates": case.get("pick").map(|pick| [pick])})
    };
    let requests = cases.iter().map(request).collect_vec();
    let (answers, status) = batch(requests.iter().join("\n"), &[]);
    assert_eq!((answers.len(), status), (cases.len(), 0));
    let faults = itertools::izip!(&cases, &requests, &answers).filter_map(|(case, request, answer)| {
        Some(format!("{case}\n  gave {}", fault(case, request["text"].as_str().unwrap(), answer)?))
    });
    let faults = faults.collect_vec();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn span(value: &Value) -> Option<Range<usize>> {
    Some(value["start"].as_u64()? as usize..value["end"].as_u64()? as usize)
}

#[test]
fn targets() {
    check(include_str!("../cases/targets.jsonl"), |case, text, answer| {
        let found = span(&answer["target"]).map(|span| &text[span]);
        (found != case["target"].as_str()).then(|| format!("{found:?}"))
    });
}

#[test]
fn replacements() {
    check(include_str!("../cases/replacements.jsonl"), |case, text, answer| {
        let (edit, mut text) = (&answer["substitutes"][0]["edit"], text.to_owned());
        text.replace_range(span(edit).unwrap(), edit["text"].as_str().unwrap());
        (case["expect"] != text).then_some(text)
    });
}

#[test]
fn suggestions() {
    check(include_str!("../cases/suggestions.jsonl"), |case, _, answer| {
        let words = words(answer);
        let has = |list: &str, count| {
            words.iter().take(count).any(|word| case[list].as_array().unwrap().contains(&json!(word)))
        };
        (!has("any", 5) || has("never", 10)).then(|| words.join(", "))
    });
}
