//! The order of a run: the units, which tell how their local modules are used, and then the plain
//! directories. Within each step, directories run in parallel.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::batch::Batch;
use super::planned;
use super::request::Mode;
use super::session::Session;
use super::sites::{Use, examine_plain, examine_unit};
use super::tree::Tree;
use crate::outcome::{Note, Outcome, Unexamined};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::terraform::Manifest;
use crate::terragrunt::Unit;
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

        let included = self.included_files(&walk.directories);
        let is_unit =
            |directory: &&Directory| directory.unit.as_ref().is_some_and(|unit| !included.contains(&unit.path));
        let (units, plain): (Vec<_>, Vec<_>) = walk.directories.iter().partition(is_unit);
        let unread = walk.directories.iter().flat_map(|directory| &directory.unread).map(|file| unread(file));
        let walked = Outcome { errors: walk.problems, unexamined: unread.collect(), ..Outcome::default() };

        let (of_units, uses) = self.units(&units);
        walked.joined(of_units).joined(self.plain(plain, uses))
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

        let (of_unit, uses) = match root.unit {
            Some(_) => self.units(&[&root]),
            None => (Outcome::default(), Use::of_tree(Tree::explore(session, &root.path, None, true)?, &root, false)),
        };
        let modules: Vec<_> =
            uses.iter().map(|each| session.walker.directory(&each.module, |_| true)).collect::<Result<_, _>>()?;
        let mut outcome = of_unit.joined(self.plain(modules.iter().collect(), uses));
        if outcome.errors.is_empty() {
            planned::reconcile(session, plan, &root.path, &mut outcome)?;
        }
        Ok(outcome)
    }

    /// A `terragrunt.hcl` that others include is no unit: they would all inherit its override.
    fn included_files(self, directories: &[Directory]) -> HashSet<PathBuf> {
        let units: Vec<_> = directories.iter().filter_map(|directory| directory.unit.as_ref()).collect();
        let loaded = units
            .par_iter()
            .filter(|_| units.len() > 1)
            .filter_map(|unit| Unit::load(self.session.environment, &unit.path).ok().map(|unit| unit.included_files()));
        loaded.flatten_iter().collect()
    }

    fn units(self, directories: &[&Directory]) -> (Outcome, Vec<Use>) {
        self.each(directories, |directory, batch| {
            directory.unit.as_ref().map_or(Ok(Vec::new()), |unit| examine_unit(self.session, directory, unit, batch))
        })
    }

    fn plain(self, directories: Vec<&Directory>, uses: Vec<Use>) -> Outcome {
        let mut by_module: BTreeMap<_, Vec<_>> = BTreeMap::new();
        uses.into_iter().for_each(|each| by_module.entry(each.module.clone()).or_default().push(each));
        let uses_of = |directory: &Directory| by_module.get(&directory.path).map_or(&[][..], Vec::as_slice);
        let installed = self.installed_children(&directories);
        let examine = |directory: &Directory, batch: &mut Batch| {
            examine_plain(self.session, directory, uses_of(directory), installed.contains(&directory.path), batch)
        };

        // A module that units reach only through overrides is left alone, unless a plain module calls it.
        let is_overridden = |directory: &&Directory| {
            !uses_of(directory).is_empty() && uses_of(directory).iter().all(|each| each.is_overridden)
        };
        let (mut waiting, mut next): (Vec<_>, Vec<_>) = directories.into_iter().partition(is_overridden);
        let mut outcome = Outcome::default();
        while !next.is_empty() {
            let (more, called) = self.each(&next, examine);
            let called: HashSet<_> = called.into_iter().collect();
            outcome = outcome.joined(more);
            (next, waiting) = waiting.into_iter().partition(|directory| called.contains(&directory.path));
        }
        let left_alone = |directory: &Directory| {
            format!("{} is left as it is: the units that use it get overrides.", self.session.shown(&directory.path))
        };
        outcome.notes.extend(waiting.into_iter().map(|directory| Note { place: None, message: left_alone(directory) }));
        outcome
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
    fn each<T: Send>(
        self,
        directories: &[&Directory],
        examine: impl Fn(&Directory, &mut Batch) -> Result<Vec<T>, Problem> + Sync,
    ) -> (Outcome, Vec<T>) {
        let one = |directory: &&Directory| {
            let mut batch = Batch::new(self.mode);
            let found = examine(directory, &mut batch).map_err(|problem| batch.fail(problem)).unwrap_or_default();
            self.progress.advance();
            (batch.finish(), found)
        };
        let join = |(outcome, mut found): (Outcome, Vec<T>), (other, more): (Outcome, Vec<T>)| {
            found.extend(more);
            (outcome.joined(other), found)
        };
        let independent =
            directories.par_iter().filter(|directory| !directory.has_links()).map(one).reduce(Default::default, join);
        directories.iter().filter(|directory| directory.has_links()).map(one).fold(independent, join)
    }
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
