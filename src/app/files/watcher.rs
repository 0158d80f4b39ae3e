//! Tells when another program may have touched the file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use eframe::egui::Context;
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

/// Programs save in several steps, so we look only after this many seconds of quiet.
const SETTLING: f64 = 0.25;

#[derive(Default)]
pub struct Watcher {
    path: Option<PathBuf>,
    /// Where the system can't watch, the check at each save still holds.
    system: Option<RecommendedWatcher>,
    is_touched: Arc<AtomicBool>,
    due: Option<f64>,
}

impl Watcher {
    /// True once after each burst of changes to `path`.
    pub fn has_settled(&mut self, ctx: &Context, path: Option<&Path>) -> bool {
        if self.path.as_deref() != path {
            self.path = path.map(Path::to_owned);
            self.system = path.and_then(|path| self.watch(ctx, path).ok());
            self.is_touched.store(path.is_some(), Ordering::Relaxed);
        }
        let now = ctx.input(|input| input.time);
        if self.is_touched.swap(false, Ordering::Relaxed) {
            self.due = Some(now + SETTLING);
        }
        self.due
            .iter()
            .filter(|&&due| due > now)
            .for_each(|due| ctx.request_repaint_after(Duration::from_secs_f64(due - now)));
        self.due.take_if(|due| *due <= now).is_some()
    }

    /// It watches the folder, since an atomic save replaces the file.
    fn watch(&self, ctx: &Context, path: &Path) -> notify::Result<RecommendedWatcher> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let (folder, is_touched, ctx) = (real.with_file_name(""), self.is_touched.clone(), ctx.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| {
                !event.kind.is_access() && event.paths.iter().any(|path| path.file_name() == real.file_name())
            }) {
                is_touched.store(true, Ordering::Relaxed);
                ctx.request_repaint();
            }
        })?;
        watcher.watch(&folder, RecursiveMode::NonRecursive)?;
        Ok(watcher)
    }
}
