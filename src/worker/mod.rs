//! The one thread that owns the model. Jobs and replies travel on channels.

mod queue;
mod resident;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow};
use crossbeam_channel::{Receiver, Sender};
use queue::Queue;
pub use resident::{Resident, Setup};

use crate::bert::{Cancelled, Stop};
use crate::suggest::{Explanation, Overview, Question, Ranking};

#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    Load(Setup),
    Click(Question),
    /// With the substitutes to explain.
    Inspect(Question, Vec<String>),
    Prefetch(Question),
    /// Ends any prefetch.
    Rest,
}

/// The most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Load,
    Click,
    Inspect,
    Prefetch,
}

impl Job {
    fn kind(&self) -> Kind {
        match self {
            Self::Load(_) => Kind::Load,
            Self::Click(_) => Kind::Click,
            Self::Inspect(..) => Kind::Inspect,
            Self::Prefetch(_) | Self::Rest => Kind::Prefetch,
        }
    }

    fn asks_the_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Click(a) | Self::Prefetch(a), Self::Click(b) | Self::Prefetch(b)) => a == b,
            _ => self == other,
        }
    }
}

/// A reply names the sentence, word and settings that it is for, so it can't be taken for another text's.
pub enum Reply {
    Loaded(Result<()>),
    /// Sent after loading, and again if the model moves to the CPU.
    Running(Running),
    Ranked(Question, Result<Ranking>),
    Inspected(Question, Vec<String>, Result<(Overview, Vec<Explanation>)>),
}

pub struct Running {
    pub backend: String,
    /// Why it is on the CPU although a GPU was tried.
    pub fallback: Option<String>,
    pub has_ranker: bool,
}

pub struct Worker {
    jobs: Option<Sender<Job>>,
    pub replies: Receiver<Reply>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    /// `wake` is called after each reply.
    pub fn start(wake: impl Fn() + Send + 'static) -> Self {
        let ((jobs, inbox), (outbox, replies)) = (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let reply = move |reply| outbox.send(reply).map_or((), |()| wake());
        let thread = std::thread::spawn(move || serve(Queue::new(inbox), reply));
        Self { jobs: Some(jobs), replies, thread: Some(thread) }
    }

    pub fn send(&self, job: Job) {
        self.jobs.iter().for_each(|jobs| drop(jobs.send(job.clone())));
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

fn serve(queue: Queue, reply: impl Fn(Reply)) {
    let queue = Mutex::new(queue);
    let queue = || queue.lock().expect("the queue never panics");
    let (mut resident, mut announced) = (None, None);
    loop {
        let Some(job) = queue().next() else { return };
        match perform(&job, &mut resident, &|| queue().outranks(&job)) {
            Some(answer) => {
                queue().finish(&job);
                announced.take_if(|_| matches!(answer, Reply::Loaded(_)));
                reply(answer);
            }
            None => queue().put_back(job),
        }
        if let Some(model) = &resident
            && announced.replace(model.backend().to_string()) != announced
        {
            let (backend, has_ranker) = (model.backend(), model.engine.has_ranker());
            reply(Reply::Running(Running {
                backend: backend.to_string(),
                fallback: backend.fallback.clone(),
                has_ranker,
            }));
        }
    }
}

/// None if the job gave way, or has no reply.
fn perform(job: &Job, resident: &mut Option<Resident>, stop: Stop) -> Option<Reply> {
    if let Job::Load(setup) = job {
        // The old model goes first, so that memory never holds two.
        *resident = None;
        return Some(Reply::Loaded(guarded(|| Resident::load(setup.clone()))?.map(|model| *resident = Some(model))));
    }
    let model = resident.as_mut().context("no model is loaded");
    Some(match job {
        Job::Click(question) | Job::Prefetch(question) => {
            Reply::Ranked(question.clone(), guarded(|| model?.run(|engine| engine.rank(question, stop)))?)
        }
        Job::Inspect(question, words) => Reply::Inspected(
            question.clone(),
            words.clone(),
            guarded(|| model?.run(|engine| engine.inspect(question, words, stop)))?,
        ),
        Job::Load(_) | Job::Rest => return None,
    })
}

/// Turns a panic into an error, and a cancellation into nothing.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Option<Result<T>> {
    let outcome = catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow!("the model hit a fault in Motjuste; your text is safe")));
    (!outcome.as_ref().is_err_and(|error| error.is::<Cancelled>())).then_some(outcome)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message() {
        let outcome = guarded::<()>(|| panic!("lost")).unwrap();
        assert!(outcome.unwrap_err().to_string().contains("your text is safe"));
        assert!(guarded::<()>(|| Err(Cancelled.into())).is_none());
    }
}
