//! The order of a run: the units, which tell how their local modules are used, and then the plain
//! directories. Within each step, directories run in parallel.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::batch::Batch;
use super::planned;
use super::request::Mode;
use super::session::Session;
use super::sites::{Use, examine_plain, examine_unit};
use super::tree::Tree;
use super::usage::Usage;
use crate::outcome::{Note, Outcome, Status, Unexamined};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::terraform::Manifest;
use crate::workspace::Directory;

#[derive(Clone, Copy)]
pub(super) struct Schedule<'a> {
    pub session: &'a Session<'a>,
    pub progress: &'a Progress,
    pub mode: Mode,
}

impl Schedule<'_> {
    pub fn walk(self) -> Outcome {
        let session = self.session;
        let walk = session.walker.walk(session.scope);
        // A broken configuration file may be the one that has the rule.
        if let Err(problem) = session.walker.configurations().check_flags() {
            return Outcome { errors: [walk.problems, vec![problem]].concat(), ..Outcome::default() };
        }
        self.progress.expect(walk.directories.len());

        let unread = walk.directories.iter().flat_map(|directory| &directory.unread).map(|file| unread(file));
        let walked = Outcome { errors: walk.problems, unexamined: unread.collect(), ..Outcome::default() };

        let (of_units, uses, plain) = self.units(walk.directories.iter().collect());
        let outcome = walked.joined(of_units).joined(self.plain(plain, uses));
        // The report need not wait for thousands of paths to be freed.
        rayon::spawn(move || drop(walk.directories));
        outcome
    }

    /// Nothing is written until the whole plan is known to belong to PATH.
    pub fn follow_plan(self, plan: &Plan) -> Result<Outcome, Problem> {
        if self.mode == Mode::Write {
            let trial = Self { mode: Mode::Report, ..self }.follow_plan(plan)?;
            if !trial.errors.is_empty() {
                return Ok(trial);
            }
        }
        let session = self.session;
        let root = session.walker.directory(&planned::root(session.scope)?, |_| true)?;
        session.walker.configurations().check_flags()?;

        let (of_unit, mut uses, plain) = self.units(vec![&root]);
        if !plain.is_empty() {
            uses = Use::of_tree(Tree::explore(session, &root.path, None, true)?, &root, false);
        }
        let modules: Vec<_> =
            uses.iter().map(|each| session.walker.directory(&each.module, |_| true)).collect::<Result<_, _>>()?;
        let mut outcome = of_unit.joined(self.plain(modules.iter().collect(), uses));
        if outcome.errors.is_empty() {
            planned::reconcile(session, plan, &root.path, &mut outcome)?;
        }
        Ok(outcome)
    }

    /// Also returns the directories that turn out to be no unit.
    fn units(self, directories: Vec<&Directory>) -> (Outcome, Vec<Use>, Vec<&Directory>) {
        let (units, mut plain): (Vec<_>, Vec<_>) =
            directories.into_iter().partition(|directory| directory.unit.is_some());
        let examine = |directory: &Directory, batch: &mut Batch| examine_unit(self.session, directory, batch);
        // A `terragrunt.hcl` that others include is no unit, since they would all inherit its
        // override. That is known only when all have been read, so none is written before.
        let trials = Self { mode: Mode::Report, ..self }.each(&units, |_| true, examine);
        let included: HashSet<_> = trials.iter().flat_map(|trial| &trial.found.included_files).cloned().collect();

        let (mut outcome, mut uses, mut to_write) = (Outcome::default(), Vec::new(), Vec::new());
        for Examined { directory, outcome: tried, found } in trials {
            match tried.unwrap_or_default() {
                _ if directory.unit.as_ref().is_some_and(|unit| included.contains(&unit.path)) => {
                    plain.push(directory);
                    continue;
                }
                tried if self.mode != Mode::Report && tried.count(Status::Fixable) > 0 => to_write.push(directory),
                tried => outcome = outcome.joined(tried),
            }
            uses.extend(found.uses);
        }
        let written = self.each(&to_write, |_| true, examine).into_iter().filter_map(|each| each.outcome);
        (written.fold(outcome, Outcome::joined), uses, plain)
    }

    fn plain(self, directories: Vec<&Directory>, uses: Vec<Use>) -> Outcome {
        let mut usage = Usage::new(uses);
        let installed = self.installed_children(&directories);
        let examine = |usage: &Usage, directory: &Directory, batch: &mut Batch| {
            examine_plain(self.session, directory, usage.of(directory), installed.contains(&directory.path), batch)
        };

        // A module that units reach only through overrides is left alone, unless a plain module calls it.
        let (mut left_alone, mut next): (Vec<_>, Vec<_>) =
            directories.into_iter().partition(|directory| usage.is_only_overridden(directory));
        let (mut outcome, mut unsure) = (Outcome::default(), Vec::new());
        while !next.is_empty() {
            let is_sure = |batch: &Batch| !batch.has_guessed_version || self.session.request.plan.is_some();
            for examined in self.each(&next, is_sure, |directory, batch| examine(&usage, directory, batch)) {
                usage.add_calls(examined.directory, examined.found);
                match examined.outcome {
                    Some(more) => outcome = outcome.joined(more),
                    None => unsure.push(examined.directory),
                }
            }
            (next, left_alone) = left_alone.into_iter().partition(|directory| usage.is_called(directory));
        }
        // Where the provider's version matters, the roots that call the module have the last word.
        unsure.iter().for_each(|directory| usage.add_plain_roots(directory));
        let decided = self.each(&unsure, |_| true, |directory, batch| examine(&usage, directory, batch));

        let note = |directory: &Directory| {
            let message = format!(
                "{} is left as it is: the units that use it get overrides.",
                self.session.shown(&directory.path)
            );
            Note { place: None, message }
        };
        outcome.notes.extend(left_alone.into_iter().map(note));
        decided.into_iter().filter_map(|each| each.outcome).fold(outcome, Outcome::joined)
    }

    /// With `--installed`, the local modules whose remote calls are installed in some root.
    fn installed_children(self, directories: &[&Directory]) -> HashSet<PathBuf> {
        let request = self.session.request;
        let roots = directories.iter().filter(|_| request.looks_into_installed);
        let modules = roots
            .filter_map(|root| Manifest::load(&request.disk, &root.path).ok()?)
            .flat_map(|manifest| manifest.modules);
        modules.filter(|module| !module.key.is_empty()).map(|module| module.dir).collect()
    }

    /// Directories with links take their turn afterwards, one by one, since they share files.
    fn each<'d, T: Default + Send>(
        self,
        directories: &[&'d Directory],
        is_final: impl Fn(&Batch) -> bool + Sync,
        examine: impl Fn(&Directory, &mut Batch) -> Result<T, Problem> + Sync,
    ) -> Vec<Examined<'d, T>> {
        let one = |&directory: &&'d Directory| {
            let mut batch = Batch::new(self.mode);
            let found = examine(directory, &mut batch).map_err(|problem| batch.fail(problem)).unwrap_or_default();
            self.progress.advance();
            Examined { directory, outcome: is_final(&batch).then(|| batch.finish()), found }
        };
        let mut examined: Vec<_> = directories.par_iter().filter(|directory| !directory.has_links()).map(one).collect();
        examined.extend(directories.iter().filter(|directory| directory.has_links()).map(one));
        examined
    }
}

struct Examined<'d, T> {
    directory: &'d Directory,
    /// `None` if the directory has to be examined again. Then nothing was written.
    outcome: Option<Outcome>,
    found: T,
}

fn unread(file: &Path) -> Unexamined {
    let (reason, help) = if file.extension().is_some_and(|extension| extension == "json") {
        ("a unit in JSON is not read", "Write its override by hand, or convert it to terragrunt.hcl.")
    } else {
        (
            "a stack's units exist only once Terragrunt generates them",
            "Run tfsteady on the unit templates that the stack names.",
        )
    };
    Unexamined { file: file.to_owned(), reason: reason.to_owned(), source: None, help: help.to_owned() }
}
