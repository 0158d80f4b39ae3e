//! Decides which job runs next, and when the running one gives way.

use std::collections::BTreeMap;

use crossbeam_channel::{Receiver, TryRecvError};

use super::{Job, Kind};

pub struct Queue {
    inbox: Receiver<Job>,
    /// The newest job of each kind.
    waiting: BTreeMap<Kind, Job>,
}

impl Queue {
    pub fn new(inbox: Receiver<Job>) -> Self {
        Self { inbox, waiting: BTreeMap::new() }
    }

    /// False once the window has gone.
    fn collect(&mut self) -> bool {
        loop {
            match self.inbox.try_recv() {
                Ok(job) => drop(self.waiting.insert(job.kind(), job)),
                Err(reason) => return reason == TryRecvError::Empty,
            }
        }
    }

    pub fn next(&mut self) -> Option<Job> {
        if self.waiting.is_empty() {
            let job = self.inbox.recv().ok()?;
            self.waiting.insert(job.kind(), job);
        }
        self.collect().then(|| self.waiting.pop_first().map(|(_, job)| job))?
    }

    /// A click on the word that is being prefetched takes that work over, and doesn't stop it.
    pub fn outranks(&mut self, running: &Job) -> bool {
        let is_open = self.collect();
        let is_taken_over = self.waiting.get(&Kind::Click).is_some_and(|click| click.asks_the_same(running));
        let kind = if is_taken_over { Kind::Click } else { running.kind() };
        !is_open || self.waiting.range(..=kind).any(|(_, job)| !job.asks_the_same(running))
    }

    /// Drops what a finished job has answered too.
    pub fn finish(&mut self, done: &Job) {
        self.collect();
        self.waiting.retain(|_, job| !job.asks_the_same(done));
    }

    /// A job that gave way runs later, unless it is a prefetch or a newer one of its kind waits.
    pub fn put_back(&mut self, job: Job) {
        if job.kind() != Kind::Prefetch {
            self.waiting.entry(job.kind()).or_insert(job);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suggest::Question;
    use crate::text::Passage;

    fn about(word: &str) -> Question {
        let passage = Passage { before: String::new(), word: word.into(), after: String::new() };
        Question { passage, dialect: Default::default(), scope: Default::default(), options: Default::default() }
    }

    #[test]
    fn clicks_come_first_and_the_newest_wins() {
        let (sender, inbox) = crossbeam_channel::unbounded();
        let mut queue = Queue::new(inbox);
        let inspect = Job::Inspect(about("b"), Vec::new());
        for job in [Job::Prefetch(about("a")), inspect.clone(), Job::Click(about("c")), Job::Click(about("d"))] {
            sender.send(job).unwrap();
        }
        assert_eq!(queue.next(), Some(Job::Click(about("d"))));
        assert!(!queue.outranks(&Job::Click(about("d"))));
        assert_eq!(queue.next(), Some(inspect));
        assert_eq!(queue.next(), Some(Job::Prefetch(about("a"))));
    }

    #[test]
    fn a_prefetch_gives_way_except_to_a_click_on_its_own_word() {
        let (sender, inbox) = crossbeam_channel::unbounded();
        let (mut queue, running) = (Queue::new(inbox), Job::Prefetch(about("a")));
        sender.send(Job::Click(about("a"))).unwrap();
        sender.send(Job::Prefetch(about("b"))).unwrap();
        assert!(!queue.outranks(&running));
        sender.send(Job::Click(about("c"))).unwrap();
        assert!(queue.outranks(&running));
    }
}
