//! Downloads, each on a thread of its own, so that the model in use keeps answering.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender};
use eframe::egui::{Context, ProgressBar, Ui};
use indicatif::DecimalBytes;

use super::theme::{Palette, note};
use crate::models::{Progress, Store};

type Outcome = (String, Result<PathBuf>);

pub struct Downloads {
    pub store: Store,
    ctx: Context,
    running: HashMap<String, Arc<Mutex<Progress>>>,
    outcomes: (Sender<Outcome>, Receiver<Outcome>),
}

impl Downloads {
    pub fn new(ctx: &Context, store: Store) -> Self {
        Self { store, ctx: ctx.clone(), running: HashMap::new(), outcomes: crossbeam_channel::unbounded() }
    }

    pub fn start(&mut self, model: &str) {
        if self.running.contains_key(model) {
            return;
        }
        let progress = self.running.entry(model.to_owned()).or_default().clone();
        let (store, model, ctx, outcomes) =
            (self.store.clone(), model.to_owned(), self.ctx.clone(), self.outcomes.0.clone());
        std::thread::spawn(move || {
            let painter = ctx.clone();
            let outcome = store.fetch(&model, move |latest| {
                progress.lock().iter_mut().for_each(|progress| **progress = latest);
                painter.request_repaint_after(Duration::from_millis(100));
            });
            if outcomes.send((model, outcome)).is_ok() {
                ctx.request_repaint();
            }
        });
    }

    pub fn progress(&self, model: &str) -> Option<Progress> {
        self.running.get(model)?.lock().ok().map(|progress| *progress)
    }

    pub fn finished(&mut self) -> Option<Outcome> {
        self.outcomes.1.try_recv().ok().inspect(|(model, _)| drop(self.running.remove(model)))
    }
}

pub fn progress_bar(ui: &mut Ui, Progress { done, total }: Progress) {
    let bar = ProgressBar::new(done as f32 / total.max(1) as f32).desired_height(6.0).fill(Palette::of(ui).proposal);
    ui.add(bar).accessible_name("Download");
    ui.label(note(if total == 0 {
        "Connecting…".into()
    } else {
        format!("{} of {}", DecimalBytes(done), DecimalBytes(total))
    }));
}
