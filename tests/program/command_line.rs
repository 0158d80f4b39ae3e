use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Stdio;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{MODEL, batch, fails_with, motjuste, printed, suggest, words};

const DOG: &str = r#"{"text": "An enormous dog.", "start": 3, "end": 11, "candidates": ["huge"]}"#;

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&printed(&suggest(&[arguments, &["--json"]].concat()).output().unwrap())).unwrap()
}

#[test]
fn a_sentence_gets_a_table() {
    let table = printed(&suggest(&["The wine is too {strong}.", "--top", "3"]).output().unwrap());
    assert!(
        table.contains("keeps the meaning")
            && table.matches('\n').count() <= 5
            && table.contains("potent")
            && table.contains('█'),
        "{table}"
    );
}

#[test]
fn a_bad_line_gets_an_error_and_the_batch_goes_on() {
    let lines = [
        r#"{"text": "#,
        r#"{"text": "a", "start": 0, "end": 9}"#,
        r#"{"text": "é", "start": 1, "end": 1}"#,
        r#"{"text": "1 2", "start": 0, "end": 0}"#,
        DOG,
    ];
    let (answers, status) = batch([lines.join("\n").as_bytes(), b"\n\xFF\n"].concat(), &[]);
    for (line, cause) in
        [(0, "not a valid request"), (1, "out of range"), (2, "inside a character"), (5, "not a valid request")]
    {
        assert!(answers[line]["error"].as_str().unwrap().contains(cause), "{}", answers[line]);
    }
    assert_eq!((&answers[3], status), (&json!({"target": null, "substitutes": []}), 1));
    let row = &answers[4]["substitutes"][0];
    assert_eq!(
        (&answers[4]["target"], &row["edit"]),
        (&json!({"start": 3, "end": 11}), &json!({"start": 0, "end": 11, "text": "A huge"}))
    );
    assert!(
        row["lemma"] == "huge" && row["confident"] == true && row["proposal"].is_f64() && row["validation"].is_f64()
    );
}

#[test]
fn a_batch_answers_each_line_before_it_reads_the_next() {
    let mut child = suggest(&["--batch", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..2 {
        writeln!(child.stdin.as_ref().unwrap(), "{DOG}").unwrap();
        assert!(answers.next().unwrap().unwrap().contains("A huge"));
    }
    assert!(child.wait().unwrap().success());
}

fn as_saved(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    [
        text.into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
        encoding_rs::WINDOWS_1252.encode(text).0.into(),
    ]
}

#[test]
fn files_as_people_save_them_give_the_same_answers() {
    assert!(as_saved(&format!("{DOG}\n")).map(|bytes| batch(bytes, &[])).iter().all_equal());
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("draft.txt");
    let answers =
        as_saved("Chapter one\n\nThe café isn’t large, but its coffee is\ntoo strong to drink.").map(|bytes| {
            fs::write(&path, bytes).unwrap();
            json(&["--file", path.to_str().unwrap(), "--at", "4:7"])
        });
    assert!(answers.iter().all_equal() && words(&answers[0]).contains(&"potent"));
}

#[test]
fn the_papers_options_and_explanations() {
    let paper = |more: &[&str]| {
        json(&[&["The wine is too {strong}.", "--method", "paper", "--candidates", "6"], more].concat())
    };
    let explained = paper(&["--alpha", "0.5", "--explain"]);
    for row in explained["substitutes"].as_array().unwrap() {
        let number = |value: &Value| value.as_f64().unwrap();
        let products: f64 = row["tokens"].as_array().unwrap().iter().map(|token| number(&token["product"])).sum();
        assert!((products - number(&row["validation"])).abs() < 1e-4 && row.get("confident").is_none());
        assert!((number(&row["score"]) - products - 0.5 * number(&row["proposal"])).abs() < 1e-4);
    }
    let lists = [&["--seed", "1"], &["--seed", "2"], &["--dropout", "0"], &["--dropout", "mask"]]
        .map(|more| paper(more).to_string());
    assert!(lists.iter().all_unique());
}

#[test]
fn bad_arguments_and_models_are_named() {
    fails_with(&mut suggest(&["No braces."]), "braces");
    fails_with(&mut suggest(&["A {word}.", "--dropout", "2"]), "from 0 to 1");
    fails_with(&mut suggest(&["--batch", "missing.jsonl"]), "missing.jsonl");
    let with_model = |folder: &Path| motjuste(&["suggest", "A {word}.", "--model", folder.to_str().unwrap()]);
    let folder = TempDir::new().unwrap();
    fails_with(&mut with_model(&folder.path().join("missing")), "no model folder");
    fails_with(&mut with_model(folder.path()), "config.json");

    let config = fs::read_to_string(Path::new(&*MODEL).join("config.json")).unwrap();
    fs::write(folder.path().join("config.json"), config.replace("\"bert\"", "\"roberta\"")).unwrap();
    fails_with(&mut with_model(folder.path()), "roberta");
    fs::write(folder.path().join("config.json"), config).unwrap();
    let mut start = Vec::new();
    fs::File::open(Path::new(&*MODEL).join("model.safetensors"))
        .unwrap()
        .take(1 << 20)
        .read_to_end(&mut start)
        .unwrap();
    for damaged in [start.as_slice(), b"<html>Sign in</html>", b""] {
        fs::write(folder.path().join("model.safetensors"), damaged).unwrap();
        fails_with(&mut with_model(folder.path()), "model.safetensors is damaged");
    }
}
