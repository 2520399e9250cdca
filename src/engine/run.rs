//! Sets a run up, and finishes its outcome.

use super::request::{Mode, Request, Task};
use super::schedule::Schedule;
use super::session::Session;
use crate::limits;
use crate::outcome::{Note, Outcome};
use crate::progress::Progress;
use crate::terragrunt::Environment;
use crate::workspace::{Configurations, Scope, Walker};

/// Beyond this many, threads only wait for the disk and for one another.
const MOST_THREADS: usize = 16;

pub fn run(request: &Request, progress: &Progress) -> Outcome {
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    // It fails only if an earlier run has built the pool.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES).build_global();
    let pass = |mode| rayon::scope(|_| pass(request, mode, progress));

    let mut outcome = pass(request.mode);
    progress.finish();
    let is_all_seen = outcome.errors.is_empty() && outcome.unexamined.is_empty();
    match request.task {
        // What is in force is what the repairs left.
        Task::Audit if outcome.tally.files_written > 0 => outcome.entries = pass(Mode::Report).entries,
        Task::Add(_) | Task::Remove(_) if outcome.tally.matched == 0 && is_all_seen => {
            outcome.notes.push(Note { place: None, message: "No resource matches the --resource pattern.".to_owned() });
        }
        _ => {}
    }
    outcome
}

fn pass(request: &Request, mode: Mode, progress: &Progress) -> Outcome {
    let mut problems = Vec::new();
    let scope = Scope::new(&request.paths, &request.disk, &mut problems);
    let configurations = Configurations::new(&request.disk, &request.choice, request.config.as_deref());
    let walker = Walker::new(&request.disk, &configurations, &request.excludes);
    let environment = Environment::new(&request.disk, &request.variables);
    let session = Session::new(request, &scope, &walker, &environment, progress);

    let schedule = Schedule { session: &session, progress, mode };
    let result = match &request.plan {
        Some(_) if !problems.is_empty() => Ok(Outcome::default()),
        Some(plan) => schedule.follow_plan(plan),
        None => Ok(schedule.walk()),
    };
    let mut outcome = result.unwrap_or_else(Outcome::failed);
    outcome.errors.append(&mut problems);
    outcome.rules = configurations.all_rules().unwrap_or_default();
    outcome.settle();
    outcome
}
