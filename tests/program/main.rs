//! The built program, as users run it.

mod cases;
mod command_line;
#[cfg(unix)]
mod downloads;
#[cfg(target_os = "linux")]
mod x11;

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_motjuste");

/// The real model's folder. The first run downloads it.
static MODEL: LazyLock<String> =
    LazyLock::new(|| printed(&motjuste(&["model", "fetch"]).output().unwrap()).trim().to_owned());

fn motjuste(arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments);
    command
}

fn suggest(arguments: &[&str]) -> Command {
    motjuste(&[&["suggest", "--model", &MODEL], arguments].concat())
}

#[track_caller]
fn printed(output: &Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout.clone()).unwrap()
}

#[track_caller]
fn fails_with(command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)) && message.contains(cause), "{}: {message}", output.status);
}

/// The answers, and the exit status.
fn batch(input: impl Into<Vec<u8>>, arguments: &[&str]) -> (Vec<Value>, i32) {
    let mut child =
        suggest(&[&["--batch", "-"], arguments].concat()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    (
        String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
        output.status.code().unwrap(),
    )
}

fn words(answer: &Value) -> Vec<&str> {
    answer["substitutes"].as_array().unwrap().iter().map(|row| row["word"].as_str().unwrap()).collect()
}
