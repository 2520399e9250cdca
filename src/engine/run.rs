//! The order of a run: walk, then units, then plain modules, each in parallel.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::batch::Batch;
use super::planned;
use super::request::{Mode, Request, Task};
use super::session::Session;
use super::sites::{Use, examine_plain, examine_unit};
use super::tree::Tree;
use crate::limits;
use crate::outcome::{Note, Outcome, Unexamined};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::terraform::Manifest;
use crate::terragrunt::{Environment, Locator, UNIT_FILE, Unit};
use crate::workspace::{Configurations, Directory, Scope, Walker};

/// Beyond this many, threads only wait for the disk and for one another.
const MOST_THREADS: usize = 16;

pub fn run(request: &Request, progress: &Progress) -> Outcome {
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    // It fails only if an earlier run has built the pool.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES).build_global();
    rayon::scope(|_| run_in_pool(request, progress))
}

fn run_in_pool(request: &Request, progress: &Progress) -> Outcome {
    let mut problems = Vec::new();
    let scope = Scope::new(&request.paths, &request.disk, &mut problems);
    let configurations = Configurations::new(&request.disk, &request.choice, request.config.as_deref());
    let walker = Walker::new(&request.disk, &configurations, &request.excludes);
    let environment = Environment::new(&request.disk, &request.variables);
    let session = Session {
        request,
        scope: &scope,
        walker: &walker,
        environment: &environment,
        locator: Locator::new(&request.source_maps, request.fetch_timeout, progress),
        lock_files: Default::default(),
        shared_code: Default::default(),
        admitted: Default::default(),
        reach: Default::default(),
    };
    let runner = Runner { session: &session, progress };
    let result = match &request.plan {
        Some(_) if !problems.is_empty() => Ok(Outcome::default()),
        Some(plan) => runner.follow_plan(plan),
        None => runner.walk(),
    };
    progress.finish();

    let mut outcome = result.unwrap_or_else(Outcome::failed);
    outcome.errors.append(&mut problems);
    outcome.rules = configurations.all_rules().unwrap_or_default();
    if matches!(request.task, Task::Add(_) | Task::Remove(_)) && outcome.tally.matched == 0 && outcome.errors.is_empty()
    {
        outcome.notes.push(Note { place: None, message: "No resource matches the --resource pattern.".to_owned() });
    }
    outcome.settle();
    outcome
}

struct Runner<'a> {
    session: &'a Session<'a>,
    progress: &'a Progress,
}

type Uses = BTreeMap<PathBuf, Vec<Use>>;

impl Runner<'_> {
    fn walk(&self) -> Result<Outcome, Problem> {
        let session = self.session;
        let walk = session.walker.walk(session.scope);
        // A broken configuration file may be the one that has the rule.
        if let Err(problem) = session.walker.configurations().check_flags() {
            return Ok(Outcome { errors: [walk.problems, vec![problem]].concat(), ..Outcome::default() });
        }
        self.progress.expect(walk.directories.len());

        let included = self.included_files(&walk.directories);
        let is_unit =
            |directory: &&Directory| directory.unit.as_ref().is_some_and(|unit| !included.contains(&unit.path));
        let (units, plain): (Vec<_>, Vec<_>) = walk.directories.iter().partition(is_unit);
        let unread = walk.directories.iter().flat_map(|directory| &directory.unread).map(|file| unread(file));
        let walked = Outcome { errors: walk.problems, unexamined: unread.collect(), ..Outcome::default() };

        let (of_units, uses) = self.units(&units, session.request.mode);
        Ok(walked.joined(of_units).joined(self.plain(&plain, &uses, session.request.mode)))
    }

    /// Nothing is written until the whole plan is known to belong to PATH.
    fn follow_plan(&self, plan: &Plan) -> Result<Outcome, Problem> {
        let session = self.session;
        let root = planned::root(session.scope)?;
        let directory = session.walker.directory(&root, |_| true)?;
        session.walker.configurations().check_flags()?;

        let pass = |mode| -> Result<Outcome, Problem> {
            let (outcome, uses) = match directory.unit {
                Some(_) => self.units(&[&directory], mode),
                None => (
                    Outcome::default(),
                    by_module(Use::of_tree(Tree::explore(session, &root, None, true)?, &directory, false)),
                ),
            };
            let modules: Vec<_> =
                uses.keys().map(|module| session.walker.directory(module, |_| true)).collect::<Result<_, _>>()?;
            let mut outcome = outcome.joined(self.plain(&modules.iter().collect::<Vec<_>>(), &uses, mode));
            if outcome.errors.is_empty() {
                planned::reconcile(session, plan, &root, &mut outcome)?;
            }
            Ok(outcome)
        };
        match session.request.mode {
            Mode::Write => {
                pass(Mode::Report).and_then(|trial| if trial.errors.is_empty() { pass(Mode::Write) } else { Ok(trial) })
            }
            mode => pass(mode),
        }
    }

    /// A `terragrunt.hcl` that others include is no unit: they would all inherit its override.
    fn included_files(&self, directories: &[Directory]) -> HashSet<PathBuf> {
        let mut units: HashSet<_> =
            directories.iter().filter_map(|directory| Some(directory.unit.as_ref()?.path.clone())).collect();
        // For a file that was named by itself, the walk has not seen the units below it.
        for named in
            self.session.scope.files.iter().filter(|file| file.ends_with(UNIT_FILE)).filter_map(|file| file.parent())
        {
            let visible = WalkDir::new(named)
                .min_depth(1)
                .into_iter()
                .filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
            units.extend(
                visible.flatten().filter(|entry| entry.file_name() == UNIT_FILE).map(walkdir::DirEntry::into_path),
            );
        }
        let includes = |path: &PathBuf| {
            let mut files =
                Unit::load(self.session.environment, path).map(|unit| unit.included_files()).unwrap_or_default();
            files.retain(|file| file != path);
            files
        };
        if units.len() < 2 { HashSet::new() } else { units.par_iter().flat_map_iter(includes).collect() }
    }

    fn units(&self, directories: &[&Directory], mode: Mode) -> (Outcome, Uses) {
        let examine = |directory: &Directory, batch: &mut Batch| match &directory.unit {
            Some(listed) => examine_unit(self.session, directory, listed, batch),
            None => Ok(Vec::new()),
        };
        let (outcome, uses) = self.each(directories, mode, examine);
        (outcome, by_module(uses))
    }

    fn plain(&self, directories: &[&Directory], uses: &Uses, mode: Mode) -> Outcome {
        let request = self.session.request;
        let manifests = directories
            .iter()
            .filter(|_| request.looks_into_installed)
            .filter_map(|directory| Manifest::load(&request.disk, &directory.path).ok()?);
        let children: HashSet<_> = manifests
            .flat_map(|manifest| manifest.modules)
            .filter(|module| !module.key.is_empty())
            .map(|module| module.dir)
            .collect();
        let examine = |directory: &Directory, batch: &mut Batch| {
            let uses = uses.get(&directory.path).map_or(&[][..], Vec::as_slice);
            examine_plain(self.session, directory, uses, children.contains(&directory.path), batch).map(|()| Vec::new())
        };
        self.each(directories, mode, examine).0
    }

    /// Directories with links take their turn afterwards, one by one, since they share files.
    fn each(
        &self,
        directories: &[&Directory],
        mode: Mode,
        examine: impl Fn(&Directory, &mut Batch) -> Result<Vec<Use>, Problem> + Sync,
    ) -> (Outcome, Vec<Use>) {
        let one = |directory: &&Directory| {
            let mut batch = Batch::new(mode);
            let uses = examine(directory, &mut batch).map_err(|problem| batch.fail(problem)).unwrap_or_default();
            self.progress.advance();
            (batch.finish(), uses)
        };
        let join = |(outcome, mut uses): (Outcome, Vec<Use>), (other, more): (Outcome, Vec<Use>)| {
            uses.extend(more);
            (outcome.joined(other), uses)
        };
        let independent =
            directories.par_iter().filter(|directory| !directory.has_links()).map(one).reduce(Default::default, join);
        directories.iter().filter(|directory| directory.has_links()).map(one).fold(independent, join)
    }
}

fn by_module(uses: Vec<Use>) -> Uses {
    let mut by_module = Uses::new();
    uses.into_iter().for_each(|each| by_module.entry(each.module.clone()).or_default().push(each));
    by_module
}

fn unread(file: &Path) -> Unexamined {
    let (reason, help) = match file.extension().is_some_and(|extension| extension == "json") {
        true => ("a unit in JSON is not read", "Write its override by hand, or convert it to terragrunt.hcl."),
        false => (
            "a stack's units exist only once Terragrunt generates them",
            "Run tfsteady on the unit templates that the stack names.",
        ),
    };
    Unexamined { file: file.to_owned(), reason: reason.to_owned(), source: None, help: help.to_owned() }
}
