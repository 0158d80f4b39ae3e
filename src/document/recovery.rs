//! Copies of unsaved text, which outlive a crash.
//!
//! A window with unsaved text holds a lock on `NAME.lock` and keeps its copy in `NAME.json`. A copy whose lock is free
//! has lost its window.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use crossbeam_channel::Sender;
use encoding_rs::Encoding;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::Document;
use super::contents::Contents;
use super::file::{self, Checksum, write_private};

const VERSION: u32 = 1;
/// The pause between writes while typing goes on.
const PAUSE: Duration = Duration::from_millis(500);

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    path: Option<PathBuf>,
    on_disk: Option<Checksum>,
    encoding: String,
    has_bom: bool,
    /// With its own line endings.
    text: String,
}

/// What the copy should next become.
enum Update {
    Keep(Contents, Option<PathBuf>, Option<Checksum>),
    Forget,
}

struct Shared {
    folder: PathBuf,
    pending: Mutex<Option<Update>>,
    /// Our lock file, made at the first write. The mutex is held for a whole write, so that an older text
    /// never lands after a newer one.
    lock: Mutex<Option<NamedTempFile>>,
    failure: Mutex<Option<String>>,
}

pub struct Recovery {
    shared: Arc<Shared>,
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

impl Recovery {
    /// `wake` is called when a write fails.
    pub fn start(folder: PathBuf, wake: impl Fn() + Send + 'static) -> Self {
        let shared =
            Arc::new(Shared { folder, pending: Mutex::default(), lock: Mutex::default(), failure: Mutex::default() });
        let (bell, rung) = crossbeam_channel::bounded(1);
        let writer = shared.clone();
        let thread = std::thread::spawn(move || {
            while rung.recv().is_ok() {
                writer.flush().unwrap_or_else(|_| wake());
                std::thread::park_timeout(PAUSE);
            }
        });
        Self { shared, thread: Some((bell, thread)) }
    }

    /// Keeps a copy of a modified document, or drops the copy of a saved one. It doesn't wait.
    pub fn follow(&self, document: &Document) {
        *locked(&self.shared.pending) =
            Some(if document.is_modified() { Update::of(document) } else { Update::Forget });
        // A full channel means that the writer is already due.
        self.thread.iter().for_each(|(bell, _)| bell.try_send(()).unwrap_or(()));
    }

    /// Returns once the copy is on the disk.
    pub fn keep_now(&self, document: &Document) -> io::Result<()> {
        *locked(&self.shared.pending) = Some(Update::of(document));
        self.shared.flush()
    }

    /// Why the last write failed, if it did.
    pub fn failure(&self) -> Option<String> {
        locked(&self.shared.failure).clone()
    }

    /// The copies that other windows left, newest first. Each is ours until it is dropped.
    pub fn orphans(&self) -> Vec<Result<Orphan>> {
        let files = fs::read_dir(&self.shared.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let others = files.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
        let orphans = others.filter_map(|copy| {
            Orphan::adopt(&copy).with_context(|| format!("can't read the recovery copy {}", copy.display())).transpose()
        });
        orphans.sorted_by_key(|orphan| std::cmp::Reverse(orphan.as_ref().ok().map(|orphan| orphan.written))).collect()
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        if let Some((bell, thread)) = self.thread.take() {
            drop(bell);
            thread.thread().unpark();
            drop(thread.join());
        }
    }
}

impl Update {
    fn of(document: &Document) -> Self {
        // JSON can't hold a name that isn't Unicode. Such a document comes back untitled.
        Self::Keep(
            document.contents.clone(),
            document.path.clone().filter(|path| path.to_str().is_some()),
            document.on_disk,
        )
    }
}

impl Shared {
    fn flush(&self) -> io::Result<()> {
        let mut lock = locked(&self.lock);
        let Some(update) = locked(&self.pending).take() else { return Ok(()) };
        let outcome = self.write(update, &mut lock);
        *locked(&self.failure) = outcome.as_ref().err().map(io::Error::to_string);
        outcome
    }

    fn write(&self, update: Update, lock: &mut Option<NamedTempFile>) -> io::Result<()> {
        let Update::Keep(contents, path, on_disk) = update else {
            let copy = lock.as_ref().map(|lock| lock.path().with_extension("json")).filter(|copy| copy.exists());
            copy.map(fs::remove_file).transpose()?;
            *lock = None;
            return Ok(());
        };
        let lock = match lock {
            Some(lock) => lock,
            None => lock.insert(self.new_lock()?),
        };
        let (encoding, has_bom) = (contents.encoding.name().into(), contents.has_bom);
        let stored = Stored { version: VERSION, path, on_disk, encoding, has_bom, text: contents.raw() };
        write_private(&lock.path().with_extension("json"), &serde_json::to_vec(&stored)?)
    }

    fn new_lock(&self) -> io::Result<NamedTempFile> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        let lock =
            tempfile::Builder::new().prefix("window-").rand_bytes(12).suffix(".lock").tempfile_in(&self.folder)?;
        lock.as_file().lock()?;
        Ok(lock)
    }
}

/// Unsaved text from a window that is gone.
pub struct Orphan {
    pub document: Document,
    pub written: SystemTime,
    copy: PathBuf,
    _lock: File,
}

impl Orphan {
    /// None if its window is alive, or if there is nothing in it that the file lacks.
    fn adopt(copy: &Path) -> Result<Option<Self>> {
        let lock = File::options().append(true).read(true).create(true).open(copy.with_extension("lock"))?;
        if lock.try_lock().is_err() || !copy.exists() {
            return Ok(None);
        }
        let stored: Stored = serde_json::from_slice(&fs::read(copy)?)?;
        ensure!(stored.version <= VERSION, "a newer Motjuste wrote it");
        let encoding = Encoding::for_label(stored.encoding.as_bytes()).context("its encoding is unknown")?;
        let contents = Contents { encoding, has_bom: stored.has_bom, ..Contents::new(&stored.text) };
        let is_saved = stored
            .path
            .as_deref()
            .and_then(|path| file::read_bytes(path).ok())
            .is_some_and(|bytes| contents.encode().is_ok_and(|ours| ours == bytes));
        let mut document = Document { contents, path: stored.path, on_disk: stored.on_disk, ..Document::default() };
        document.history.mark_unsaved();
        let orphan = Self { document, written: fs::metadata(copy)?.modified()?, copy: copy.to_owned(), _lock: lock };
        if is_saved { Ok(orphan.discard().map(|_| None)?) } else { Ok(Some(orphan)) }
    }

    /// Deletes the copy, and gives up its document.
    pub fn discard(self) -> io::Result<Document> {
        fs::remove_file(&self.copy)?;
        fs::remove_file(self.copy.with_extension("lock"))?;
        Ok(self.document)
    }
}
