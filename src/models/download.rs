//! Fetches a model's files from the hub into an empty folder, and checks them.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientBuilder, HFError};
use sha2::{Digest, Sha256};

use super::pinned;
use crate::bert::{self, Config};

/// A model needs one file of each group.
pub(super) const NEEDED: [&[&str]; 3] =
    [&["config.json"], &["tokenizer.json", "vocab.txt"], &["model.safetensors", "pytorch_model.bin"]];
const PATIENCE_SECONDS: u64 = 30;

/// Bytes of the file that is on its way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

type Report = Arc<dyn Fn(Progress) + Send + Sync>;

struct Reporter(Report);

impl ProgressHandler for Reporter {
    fn on_progress(&self, event: &ProgressEvent) {
        match event {
            ProgressEvent::Download(DownloadEvent::Progress { files }) => {
                files.iter().for_each(|file| self.0(Progress { done: file.bytes_completed, total: file.total_bytes }));
            }
            ProgressEvent::Download(DownloadEvent::AggregateProgress { bytes_completed, total_bytes, .. }) => {
                self.0(Progress { done: *bytes_completed, total: *total_bytes });
            }
            _ => {}
        }
    }
}

pub(super) fn download(id: &str, folder: &Path, report: Report) -> Result<()> {
    let seconds = std::env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok().and_then(|seconds| seconds.parse().ok());
    let patience = Duration::from_secs(seconds.unwrap_or(PATIENCE_SECONDS));
    let http = reqwest::Client::builder().connect_timeout(patience).read_timeout(patience).build()?;
    let mut client = HFClientBuilder::new().client(http).retry_max_attempts(2);
    if let Ok(token) = std::env::var("HF_TOKEN") {
        client = client.token(token);
    }
    let (owner, name) = hf_hub::split_id(id);
    let repository = client.build_sync()?.model(owner, name);
    let pin = pinned(id);
    let get = |file: &str| -> Result<Option<PathBuf>> {
        let request = repository.download_file().filename(file).local_dir(folder.to_owned());
        match request.revision(pin.map_or("main", |pin| pin.revision)).progress(Reporter(report.clone())).send() {
            Ok(path) => {
                File::options().write(true).open(&path)?.sync_all()?;
                Ok(Some(path))
            }
            Err(HFError::EntryNotFound { .. }) => Ok(None),
            Err(error) => Err(plainly(error).context(file.to_owned())),
        }
    };

    if let Some(pin) = pin {
        for (file, expected) in pin.files {
            let path = get(file)?.with_context(|| format!("the server has no {file} (404)"))?;
            let mut hash = Sha256::new();
            std::io::copy(&mut File::open(path)?, &mut hash)?;
            ensure!(
                format!("{:x}", hash.finalize()) == expected,
                "{file} fails its SHA-256 check: the server sent something else"
            );
        }
        return Ok(());
    }
    for choices in NEEDED {
        let found = choices.iter().find_map(|file| get(file).transpose());
        found.with_context(|| format!("the server has no {} (404)", choices[0]))??;
        // Another architecture is refused before its weights are fetched.
        Config::read(folder)?;
    }
    get("tokenizer_config.json")?;
    bert::check(folder)
}

/// hf-hub's messages repeat their causes and their addresses.
fn plainly(error: HFError) -> anyhow::Error {
    let error = anyhow::Error::from(error);
    match error.chain().find_map(|cause| cause.downcast_ref::<reqwest::Error>()) {
        Some(request) if request.is_timeout() => anyhow!("the server stopped answering"),
        Some(request) if request.is_connect() => anyhow!("can't reach the server ({})", error.root_cause()),
        Some(_) => anyhow!("the connection was lost ({})", error.root_cause()),
        None => error,
    }
}
