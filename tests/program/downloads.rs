//! Downloads from a mock hub on the loopback interface.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use candle_core::{Device, Tensor};
use itertools::Itertools;
use serde_json::json;
use tempfile::TempDir;

use crate::{PROGRAM, fails_with, printed};

const TINY: &str = "example/tiny";

/// What happens to the weights.
#[derive(Clone, Copy, Default, PartialEq)]
enum Fault {
    #[default]
    None,
    Dropped,
    Stalled,
    Missing,
    Html,
}

#[derive(Default)]
struct Served {
    fault: Fault,
    /// Each request's line and headers.
    requests: Vec<String>,
    stalled: Vec<TcpStream>,
}

struct Hub {
    address: String,
    served: Arc<Mutex<Served>>,
    home: TempDir,
}

/// A whole checkpoint of one small layer.
fn tiny_model() -> HashMap<&'static str, Vec<u8>> {
    let vocabulary = "[PAD] [UNK] [CLS] [SEP] [MASK] a big large small dog .";
    let (tokens, width) = (vocabulary.split(' ').count(), 32);
    let mut shapes = vec![("cls.predictions.bias".to_owned(), vec![tokens])];
    shapes.extend(
        [("word", tokens), ("position", 64), ("token_type", 2)]
            .map(|(name, rows)| (format!("bert.embeddings.{name}_embeddings.weight"), vec![rows, width])),
    );
    let in_layer = |name: &str| format!("bert.encoder.layer.0.{name}");
    let dense = [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ];
    let dense = dense
        .map(in_layer)
        .into_iter()
        .chain(["cls.predictions.transform.dense".into()])
        .map(|name| (name, vec![width, width]));
    let norms = [
        in_layer("attention.output"),
        in_layer("output"),
        "bert.embeddings".into(),
        "cls.predictions.transform".into(),
    ];
    for (name, shape) in dense.chain(norms.map(|name| (format!("{name}.LayerNorm"), vec![width]))) {
        shapes.extend([(format!("{name}.weight"), shape), (format!("{name}.bias"), vec![width])]);
    }
    let tensors = shapes.into_iter().map(|(name, shape)| {
        let values = (0..shape.iter().product()).map(|index: usize| ((index * index) as f32).sin()).collect();
        (name, Tensor::from_vec(values, shape, &Device::Cpu).unwrap())
    });
    let config = json!({"model_type": "bert", "vocab_size": tokens, "hidden_size": width, "intermediate_size": width,
        "num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 64, "type_vocab_size": 2});
    let weights = safetensors::serialize(tensors, None).unwrap();
    [
        ("config.json", config.to_string().into()),
        ("vocab.txt", vocabulary.replace(' ', "\n").into()),
        ("model.safetensors", weights),
    ]
    .into()
}

impl Hub {
    fn start() -> Self {
        let (listener, files) = (TcpListener::bind("127.0.0.1:0").unwrap(), tiny_model());
        let hub = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            served: Arc::default(),
            home: TempDir::new().unwrap(),
        };
        let served = hub.served.clone();
        std::thread::spawn(move || {
            listener.incoming().flatten().for_each(|stream| drop(answer(stream, &files, &mut served.lock().unwrap())))
        });
        hub
    }

    /// `prelude` is shell code that runs first.
    fn after(&self, prelude: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", &format!("{prelude} exec \"$0\" \"$@\""), PROGRAM]).args(arguments).env_clear();
        command.env("HOME", self.home.path()).env("HF_ENDPOINT", &self.address).env("HF_HUB_DOWNLOAD_TIMEOUT", "3");
        command
    }

    fn motjuste(&self, arguments: &[&str]) -> Command {
        self.after("", arguments)
    }

    fn lists(&self, id: &str) -> bool {
        printed(&self.motjuste(&["model", "list"]).output().unwrap()).contains(id)
    }

    fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.served.lock().unwrap().requests)
    }
}

fn answer(mut stream: TcpStream, files: &HashMap<&str, Vec<u8>>, served: &mut Served) -> std::io::Result<()> {
    let request = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).join("\n");
    let name = request.split(' ').nth(1).and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    let fault = if name == "model.safetensors" { served.fault } else { Fault::None };
    let (status, body) = match (files.get(name), fault) {
        (None, _) | (_, Fault::Missing) => ("404 Not Found", &b""[..]),
        (_, Fault::Html) => ("200 OK", &b"<html>Sign in to use this network</html>"[..]),
        (Some(body), _) => ("200 OK", body.as_slice()),
    };
    write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())?;
    if request.starts_with("GET") {
        stream.write_all(
            &body[..if matches!(fault, Fault::Dropped | Fault::Stalled) { body.len() / 2 } else { body.len() }],
        )?;
    }
    served.stalled.extend((fault == Fault::Stalled).then_some(stream));
    served.requests.push(request);
    Ok(())
}

#[test]
fn a_failed_download_says_why_and_leaves_nothing() {
    let hub = Hub::start();
    for (fault, cause) in [
        (Fault::Dropped, "connection was lost"),
        (Fault::Stalled, "stopped answering"),
        (Fault::Missing, "404"),
        (Fault::Html, "damaged"),
    ] {
        hub.served.lock().unwrap().fault = fault;
        fails_with(&mut hub.motjuste(&["model", "fetch", TINY]), cause);
        assert!(!hub.lists(TINY));
    }
    hub.served.lock().unwrap().fault = Fault::None;
    // A limit on the size of files stands in for a full disk.
    fails_with(&mut hub.after("trap '' XFSZ; ulimit -f 8;", &["model", "fetch", TINY]), "File too large");
    fails_with(&mut hub.motjuste(&["model", "fetch"]), "SHA-256");
    assert!(!hub.lists(TINY));
    printed(&hub.motjuste(&["model", "fetch", TINY]).output().unwrap());
    assert!(hub.lists(TINY));
}

#[test]
fn two_first_runs_share_one_download_and_later_runs_need_none() {
    let hub = Hub::start();
    let suggest = || hub.motjuste(&["suggest", "A {big} dog.", "--json", "--model", TINY]);
    let runs = [(); 2].map(|()| suggest().stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    for output in runs.map(|run| run.wait_with_output().unwrap()) {
        assert!(
            printed(&output).contains(r#""method":"paper""#)
                && String::from_utf8_lossy(&output.stderr).contains("no ranker")
        );
    }
    assert_eq!(
        hub.requests()
            .iter()
            .filter(|request| request.starts_with("GET") && request.contains("model.safetensors"))
            .count(),
        1
    );
    printed(&suggest().output().unwrap());
    printed(&hub.motjuste(&["model", "remove", TINY]).output().unwrap());
    fails_with(suggest().env("HF_HUB_OFFLINE", "1"), "HF_HUB_OFFLINE");
    assert!(hub.requests().is_empty());
}

#[test]
fn the_shared_cache_is_used_but_never_changed() {
    let hub = Hub::start();
    let repository = hub.home.path().join("shared/hub/models--example--tiny");
    ["refs", "snapshots/abc"].iter().for_each(|folder| fs::create_dir_all(repository.join(folder)).unwrap());
    fs::write(repository.join("refs/main"), "abc").unwrap();
    tiny_model()
        .iter()
        .for_each(|(name, bytes)| fs::write(repository.join("snapshots/abc").join(name), bytes).unwrap());
    let with_cache = |arguments: &[&str]| hub.after("export HF_HOME=\"$HOME/shared\";", arguments);
    fails_with(&mut with_cache(&["model", "remove", TINY]), "didn't download");
    assert!(printed(&with_cache(&["model", "fetch", TINY]).output().unwrap()).contains("snapshots/abc"));
    assert!(hub.requests().is_empty());
}

#[test]
fn a_proxy_is_used_and_a_stored_token_is_not() {
    let (hub, proxy) = (Hub::start(), Hub::start());
    fs::create_dir_all(hub.home.path().join(".cache/huggingface")).unwrap();
    fs::write(hub.home.path().join(".cache/huggingface/token"), "stored-secret").unwrap();
    printed(&hub.motjuste(&["model", "fetch", TINY]).env("HTTP_PROXY", &proxy.address).output().unwrap());
    let requests = proxy.requests();
    assert!(
        hub.requests().is_empty()
            && !requests.is_empty()
            && requests.iter().all(|request| !request.contains("stored-secret"))
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the right to make a network namespace"]
fn it_works_with_no_network_at_all() {
    std::sync::LazyLock::force(&crate::MODEL);
    let output = Command::new("unshare")
        .args(["--map-root-user", "--net", PROGRAM, "suggest", "The wine is too {strong}."])
        .output()
        .unwrap();
    assert!(printed(&output).contains("potent"));
}
