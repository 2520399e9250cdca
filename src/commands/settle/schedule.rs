//! Runs tasks several at a time, each after those that it has to wait for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Condvar;
use std::thread;

use crate::system::limits;
use crate::system::lock::{Lock, wait};

struct Queue<T> {
    waiting: Vec<usize>,
    /// Those that wait or run.
    unfinished: BTreeSet<usize>,
    results: BTreeMap<usize, T>,
}

/// What `work` returns for each task. `before` has, for each task, those that must end first if they are among `tasks`.
pub(super) fn run_all<T: Send>(
    tasks: &[usize],
    before: &[Vec<usize>],
    jobs: usize,
    work: impl Fn(usize) -> T + Sync,
) -> BTreeMap<usize, T> {
    let unfinished = tasks.iter().copied().collect();
    let queue = Lock::new(Queue { waiting: tasks.to_vec(), unfinished, results: BTreeMap::new() });
    let has_changed = Condvar::new();
    let worker = || {
        let mut open = queue.lock();
        while !open.waiting.is_empty() {
            let Some(task) = open.take_next(before) else {
                open = wait(&has_changed, open);
                continue;
            };
            drop(open);
            let result = work(task);
            open = queue.lock();
            open.unfinished.remove(&task);
            open.results.insert(task, result);
            has_changed.notify_all();
        }
    };
    thread::scope(|scope| {
        let start =
            |_: &usize| thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, worker).is_ok();
        if (0..jobs.min(tasks.len())).take_while(start).count() == 0 {
            worker();
        }
    });
    queue.into_inner().results
}

impl<T> Queue<T> {
    fn take_next(&mut self, before: &[Vec<usize>]) -> Option<usize> {
        let is_ready = |&task: &usize| !before[task].iter().any(|other| self.unfinished.contains(other));
        // If nothing runs and nothing is ready, the tasks wait for one another. The tool will say so.
        let is_idle = self.waiting.len() == self.unfinished.len();
        let position = self.waiting.iter().position(is_ready).or(is_idle.then_some(0))?;
        Some(self.waiting.remove(position))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(tasks: &[usize], before: &[Vec<usize>], jobs: usize) -> Vec<usize> {
        let done = Lock::new(Vec::new());
        run_all(tasks, before, jobs, |task| done.lock().push(task));
        done.into_inner()
    }

    #[test]
    fn a_task_waits_only_for_those_that_are_run() {
        let before = [vec![1, 2, 3], vec![2], vec![3], vec![]];
        assert_eq!(order(&[0, 1, 2, 3], &before, 4), [3, 2, 1, 0]);
        assert_eq!(order(&[0, 1], &before, 4), [1, 0]);
    }

    #[test]
    fn a_cycle_does_not_stop_the_run() {
        assert_eq!(order(&[0, 1], &[vec![1], vec![0]], 2), [0, 1]);
    }
}
