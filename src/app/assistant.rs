//! The window's side of the worker: which model runs, what has been asked, and the answers so far.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use eframe::egui::Context;
use lru::LruCache;

use super::downloads::Downloads;
use crate::bert::{DeviceChoice, Precision};
use crate::models::{Installed, Store};
use crate::suggest::{Explanation, Overview, Question, Ranking};
use crate::worker::{Job, Reply, Running, Setup, Worker};

/// About 15 kB each.
const KEPT_RANKINGS: NonZeroUsize = NonZeroUsize::new(256).unwrap();

pub type Inspection = (Overview, Vec<Explanation>);
/// An answer, or why there is none.
type Outcome<T> = Result<Arc<T>, String>;

pub struct Assistant {
    pub model: String,
    pub device: DeviceChoice,
    pub running: Option<Running>,
    /// Why the chosen model doesn't run.
    pub trouble: Option<String>,
    pub downloads: Downloads,
    /// Why another model's download or removal failed.
    pub store_trouble: Option<String>,
    pub installed: Vec<Installed>,
    pub last_click: Option<Duration>,
    precision: Precision,
    worker: Worker,
    rankings: LruCache<Question, Outcome<Ranking>>,
    clicked_at: Option<Instant>,
    awaited: Option<Question>,
    prefetched: Option<Question>,
    inspected: Option<(Question, Vec<String>, Option<Outcome<Inspection>>)>,
}

fn shared<T>(outcome: Result<T>) -> Outcome<T> {
    outcome.map(Arc::new).map_err(|error| format!("{error:#}"))
}

impl Assistant {
    pub fn new(ctx: &Context, store: Store, precision: Precision) -> Self {
        let painter = ctx.clone();
        Self {
            model: String::new(),
            device: DeviceChoice::default(),
            running: None,
            trouble: None,
            installed: store.list(),
            downloads: Downloads::new(ctx, store),
            store_trouble: None,
            last_click: None,
            precision,
            worker: Worker::start(move || painter.request_repaint()),
            rankings: LruCache::new(KEPT_RANKINGS),
            clicked_at: None,
            awaited: None,
            prefetched: None,
            inspected: None,
        }
    }

    pub fn use_model(&mut self, model: &str, device: DeviceChoice) {
        (self.model, self.device, self.trouble) = (model.to_owned(), device, None);
        match self.downloads.store.find(model).transpose() {
            Some(found) => self.load(found),
            None => self.downloads.start(model),
        }
    }

    pub fn remove_model(&mut self, id: &str) {
        self.store_trouble = self.downloads.store.remove(id).err().map(|error| format!("{error:#}"));
        self.installed = self.downloads.store.list();
    }

    fn load(&mut self, folder: Result<PathBuf>) {
        match folder {
            Ok(folder) => {
                self.running = None;
                self.worker.send(Job::Load(Setup { folder, device: self.device, precision: self.precision }));
            }
            Err(error) => self.trouble = Some(format!("{error:#}")),
        }
    }

    pub fn receive(&mut self) {
        while let Some((model, folder)) = self.downloads.finished() {
            self.installed = self.downloads.store.list();
            if model == self.model {
                self.load(folder);
            } else {
                self.store_trouble = shared(folder).err();
            }
        }
        while let Ok(reply) = self.worker.replies.try_recv() {
            match reply {
                Reply::Loaded(outcome) => {
                    self.rankings.clear();
                    (self.running, self.awaited, self.prefetched, self.inspected) = (None, None, None, None);
                    self.trouble = shared(outcome).err();
                }
                Reply::Running(running) => self.running = Some(running),
                Reply::Ranked(question, ranking) => {
                    self.awaited.take_if(|awaited| *awaited == question);
                    self.rankings.put(question, shared(ranking));
                }
                Reply::Inspected(question, words, inspection) => {
                    if let Some(asked) = self.inspected.as_mut().filter(|asked| asked.0 == question && asked.1 == words)
                    {
                        asked.2 = Some(shared(inspection));
                    }
                }
            }
        }
    }

    #[cfg(test)]
    pub fn has_answers(&self) -> bool {
        !self.rankings.is_empty()
    }

    /// The time from here to the next list goes to the status line.
    pub fn start_clock(&mut self) {
        self.clicked_at = self.running.as_ref().map(|_| Instant::now());
    }

    /// The answer if it has come. If not, it is asked for.
    pub fn ranking(&mut self, question: &Question) -> Option<Outcome<Ranking>> {
        self.running.as_ref()?;
        let answer = self.rankings.get(question).cloned();
        if answer.is_some() {
            self.last_click = self.clicked_at.take().map(|start| start.elapsed()).or(self.last_click);
        } else if self.awaited.as_ref() != Some(question) {
            (self.awaited, self.prefetched) = (Some(question.clone()), None);
            self.worker.send(Job::Click(question.clone()));
        }
        answer
    }

    pub fn inspection(&mut self, question: &Question, words: Vec<String>) -> Option<Outcome<Inspection>> {
        self.running.as_ref()?;
        if !self.inspected.as_ref().is_some_and(|asked| asked.0 == *question && asked.1 == words) {
            self.worker.send(Job::Inspect(question.clone(), words.clone()));
            self.inspected = Some((question.clone(), words, None));
        }
        self.inspected.as_ref()?.2.clone()
    }

    /// Works on a question that may be asked soon. None stops that work.
    pub fn prefetch(&mut self, question: Option<Question>) {
        let question = question.filter(|question| self.running.is_some() && !self.rankings.contains(question));
        if question != self.prefetched {
            self.worker.send(question.clone().map_or(Job::Rest, Job::Prefetch));
            self.prefetched = question;
        }
    }
}
