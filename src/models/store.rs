//! Where models are on this machine.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::download::{self, Progress};
use super::{PINNED, pinned};

#[derive(Clone, Debug)]
pub struct Store {
    /// Our own downloads, each in a folder named `owner--name`.
    pub folder: PathBuf,
    /// The Hugging Face cache, which other programs fill. We only read it.
    pub shared_cache: PathBuf,
    pub is_offline: bool,
}

#[derive(Clone, Debug)]
pub struct Installed {
    pub id: String,
    pub folder: PathBuf,
    pub bytes: u64,
    /// False for one in the Hugging Face cache.
    pub is_ours: bool,
}

impl Store {
    /// The store in the user's data folder, or under `HF_HOME` where that is set.
    pub fn of_user(data_folder: &Path) -> Self {
        let home = std::env::var_os("HF_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let offline = std::env::var("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        Self {
            folder: home.map_or_else(|| data_folder.join("models"), |home| home.join("motjuste")),
            shared_cache: hf_hub::resolve_cache_dir(),
            is_offline: matches!(offline.as_str(), "1" | "on" | "yes" | "true"),
        }
    }

    /// The folder of a model, given by hub name or by path, if it is on disk. It opens no connection.
    pub fn find(&self, model: &str) -> Result<Option<PathBuf>> {
        if Path::new(model).is_dir() {
            return Ok(Some(model.into()));
        }
        let id = hub_id(model)?;
        let beside_program =
            std::env::current_exe().unwrap_or_default().with_file_name("models").join(folder_name(&id));
        Ok([self.own_folder(&id), beside_program, self.cached_folder(&id)]
            .into_iter()
            .find(|folder| is_complete(folder)))
    }

    /// The folder of a model, downloaded if need be. It appears only once it is whole and checked.
    pub fn fetch(&self, model: &str, report: impl Fn(Progress) + Send + Sync + 'static) -> Result<PathBuf> {
        if let Some(folder) = self.find(model)? {
            return Ok(folder);
        }
        let id = hub_id(model)?;
        let download = || {
            ensure!(!self.is_offline, "HF_HUB_OFFLINE is set");
            let _lock = self.lock(&id)?;
            let (folder, partial) = (self.own_folder(&id), self.folder.join(format!(".{}.partial", folder_name(&id))));
            // Another process may have fetched it while we waited for the lock.
            if !is_complete(&folder) {
                let outcome =
                    remove_folder(&partial).and_then(|()| download::download(&id, &partial, Arc::new(report)));
                let outcome =
                    outcome.and_then(|()| remove_folder(&folder)).and_then(|()| Ok(fs::rename(&partial, &folder)?));
                outcome.and(remove_folder(&partial))?;
            }
            Ok(folder)
        };
        download().with_context(|| match pinned(&id) {
            Some(_) => format!("can't download {id}"),
            None => format!("{id} is not a folder here, and can't be taken from the hub"),
        })
    }

    /// Our downloads, and the pinned models wherever they are.
    pub fn list(&self) -> Vec<Installed> {
        let names = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let downloaded = names.map(|name| name.to_string_lossy().replace("--", "/")).sorted();
        let ids = PINNED.iter().map(|pinned| pinned.id.to_owned()).chain(downloaded).unique();
        let installed = ids.filter_map(|id| {
            let folder = self.find(&id).ok()??;
            let sizes = fs::read_dir(&folder).ok()?.flatten().filter_map(|file| fs::metadata(file.path()).ok());
            Some(Installed {
                is_ours: folder == self.own_folder(&id),
                bytes: sizes.map(|file| file.len()).sum(),
                id,
                folder,
            })
        });
        installed.collect()
    }

    /// Deletes a model that Motjuste downloaded, and nothing else.
    pub fn remove(&self, model: &str) -> Result<()> {
        let id = hub_id(model)?;
        if !self.own_folder(&id).exists() {
            let folder = self.find(&id)?.with_context(|| format!("{id} is not installed"))?;
            bail!("Motjuste didn't download {id}, so it stays in {}", folder.display());
        }
        let _lock = self.lock(&id)?;
        remove_folder(&self.own_folder(&id))
    }

    fn own_folder(&self, id: &str) -> PathBuf {
        self.folder.join(folder_name(id))
    }

    fn cached_folder(&self, id: &str) -> PathBuf {
        let repository = self.shared_cache.join(format!("models--{}", folder_name(id)));
        let latest = || fs::read_to_string(repository.join("refs/main")).unwrap_or_default();
        repository.join("snapshots").join(pinned(id).map_or_else(latest, |pinned| pinned.revision.to_owned()).trim())
    }

    fn lock(&self, id: &str) -> Result<File> {
        fs::create_dir_all(&self.folder).with_context(|| format!("can't create {}", self.folder.display()))?;
        let lock = File::create(self.folder.join(format!(".{}.lock", folder_name(id))))?;
        lock.lock()?;
        Ok(lock)
    }
}

/// `owner/name`. The original BERT models are also known without their owner.
fn hub_id(model: &str) -> Result<String> {
    if pinned(model).is_some() {
        return Ok(model.to_owned());
    }
    let is_part = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && !part.contains("--")
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    match model.split('/').collect_vec()[..] {
        [name] if is_part(name) && (name.starts_with("bert-base") || name.starts_with("bert-large")) => {
            Ok(format!("google-bert/{name}"))
        }
        [owner, name] if is_part(owner) && is_part(name) && !Path::new(owner).is_dir() => Ok(model.to_owned()),
        _ => bail!("there is no model folder {model}, and it is not a hub name such as {}", PINNED[0].id),
    }
}

fn folder_name(id: &str) -> String {
    id.replace('/', "--")
}

fn is_complete(folder: &Path) -> bool {
    download::NEEDED.iter().all(|choices| choices.iter().any(|file| folder.join(file).is_file()))
}

fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("can't remove {}", folder.display()))?;
    }
    Ok(())
}
