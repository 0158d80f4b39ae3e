use serde::Deserialize;

use super::*;
use crate::bert::{Backend, Precision, Reading};
use crate::suggest::{explain, interpret, tokenise};
use crate::testing::{engine, question};

#[derive(Deserialize)]
struct Golden {
    cases: Vec<Case>,
}

/// What the method gives on Hugging Face Transformers.
#[derive(Deserialize)]
struct Case {
    left: String,
    target: String,
    right: String,
    zeroed_dimensions: Vec<usize>,
    token_ids: Vec<TokenId>,
    attention_to_target: Vec<f32>,
    substitutes: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    word: String,
    proposal: f32,
    validation: f32,
    score: f32,
}

#[track_caller]
fn close(found: f32, expected: f32, what: &str) {
    assert!((found - expected).abs() < 1e-3, "{what}: {found} is not {expected}");
}

#[test]
fn scores_and_explanations_match_the_reference_at_f32() -> Result<()> {
    let golden: Golden = serde_json::from_str(include_str!("../../../tests/cases/golden.json"))?;
    let bert = engine(Backend::cpu(Precision::F32)).bert;
    for case in golden.cases {
        let question = question(&format!("{}{{{}}}{}", case.left, case.target, case.right), Method::Paper);
        let (tokens, span) = tokenise(&bert, &question.passage, Method::Paper)?;
        assert_eq!(tokens, case.token_ids);
        let slot = Slot { bert: &bert, reading: &Reading::of(tokens), span, stop: &|| false };
        let blurred = bert.encoder.embeddings.blurred(slot.pieces(), &case.zeroed_dimensions)?;
        let found = rank_from(&slot, &interpret(&slot, &question.passage, None)?, &question, blurred)?;
        assert_eq!(found.len(), case.substitutes.len());
        for expected in &case.substitutes {
            let row =
                found.iter().find(|row| row.word == expected.word).unwrap_or_else(|| panic!("no {}", expected.word));
            close(row.proposal, expected.proposal, &row.word);
            close(row.validation, expected.validation, &row.word);
            close(row.score, expected.score, &row.word);
        }

        let explanation = explain::explain(&slot, &case.substitutes[0].word)?;
        close(explanation.exact_validation, case.substitutes[0].validation, "the sum of the products");
        for (share, &expected) in explanation.tokens.iter().zip_eq(&case.attention_to_target) {
            close(share.attention, expected, &share.token);
        }
    }
    Ok(())
}
