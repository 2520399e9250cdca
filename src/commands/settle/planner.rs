//! Plans the roots of an estate, several at a time, and runs `init` for those that need it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::arguments::Arguments;
use super::error::ToolError;
use super::folder::PlanFolder;
use super::schedule::run_all;
use super::schemas::SchemaRequests;
use super::session::{RunningCommands, Session};
use super::shared_files::{KeptLockFiles, has_plugin_cache};
use super::tool::{AutoInit, Tool, generate_stack, is_named_terragrunt};
use crate::plan::Plan;
use crate::project::{Estate, Options};
use crate::system::disk::{Interrupts, SpillFile};
use crate::system::paths::relative;
use crate::system::problem::Problem;
use crate::system::progress::Waiting;

/// How the roots are planned.
pub struct Planning<'a> {
    /// What `--tool` names.
    pub program: Option<&'a Path>,
    /// What follows `--`.
    pub arguments: &'a [String],
    pub jobs: usize,
    /// Roots are named from here.
    pub working_directory: &'a Path,
}

/// By the root's position in the estate. A unit that Terragrunt passes over has none.
pub(super) type PlansByRoot = BTreeMap<usize, Result<Plan, Problem>>;

/// Roots are named by their positions in the estate.
pub(super) struct Planner<'a> {
    pub estate: &'a Estate,
    pub path: &'a Path,
    planning: &'a Planning<'a>,
    arguments: &'a Arguments,
    options: &'a Options,
    /// For each root, those that it depends on. Terragrunt runs in their caches to read their outputs.
    before: Vec<Vec<usize>>,
    tools: Vec<OnceLock<Tool<'a>>>,
    /// For each root, whether `init` has been run there.
    initialised: Vec<AtomicBool>,
    /// The values of all plans, which would otherwise fill the memory.
    values: Arc<SpillFile>,
}

/// What a root needs next.
enum Stage {
    Plan,
    Init,
    /// A plan in which Terragrunt runs `init` as it sees fit. A dependency outside the estate needs that,
    /// and so does a unit whose `mock_outputs` are not allowed for `init`.
    PlanWithAutoInit,
    Done(Box<Result<Plan, ToolError>>),
}

type Stages = BTreeMap<usize, Stage>;

impl<'a> Planner<'a> {
    pub fn new(
        estate: &'a Estate,
        path: &'a Path,
        planning: &'a Planning,
        arguments: &'a Arguments,
        options: &'a Options,
    ) -> Result<Self, Problem> {
        let roots = &estate.roots;
        let positions: HashMap<_, _> = roots.iter().enumerate().map(|(index, root)| (&root.directory, index)).collect();
        let known = |all: &BTreeSet<PathBuf>| all.iter().filter_map(|each| positions.get(each).copied()).collect();
        Ok(Self {
            estate,
            path,
            planning,
            arguments,
            options,
            before: roots.iter().map(|root| known(&root.dependencies)).collect(),
            tools: roots.iter().map(|_| OnceLock::new()).collect(),
            initialised: roots.iter().map(|_| AtomicBool::new(false)).collect(),
            values: SpillFile::new().map_err(|error| Problem::new(ToolError::Temporary(error)))?,
        })
    }

    /// No `init` runs beside a plan, since it may replace a provider in the plugin cache that the plan is using.
    pub fn plan(&self, roots: &[usize], schemas: Option<&SchemaRequests>, interrupts: &Interrupts) -> PlansByRoot {
        let running = &RunningCommands::new(interrupts, Waiting::new(roots.len(), "planned"));
        let mut plans: PlansByRoot =
            self.generate_stacks(roots, running).into_iter().map(|(root, problem)| (root, Err(problem))).collect();
        let open = roots.iter().filter(|root| !plans.contains_key(root));
        let mut stages: Stages = open.map(|&root| (root, Stage::Plan)).collect();
        let plan = |root, tool: &Tool, session: &Session| self.try_to_plan(root, tool, session, schemas);
        let to_plan = |stages: &Stages| roots_in(stages, |stage| matches!(stage, Stage::Plan));

        stages.extend(self.advance(&to_plan(&stages), self.planning.jobs, running, plan));
        let to_init = roots_in(&stages, |stage| matches!(stage, Stage::Init));
        let _locks = KeptLockFiles::of(to_init.iter().map(|&root| &self.estate.roots[root]));
        let init = |root, tool: &Tool, session: &Session| self.init(root, tool, session);
        stages.extend(self.advance(&to_init, self.init_jobs(&to_init), running, init));
        stages.extend(self.advance(&to_plan(&stages), self.planning.jobs, running, plan));

        let left = roots_in(&stages, |stage| matches!(stage, Stage::PlanWithAutoInit));
        let _more_locks = KeptLockFiles::of(left.iter().map(|&root| &self.estate.roots[root]));
        stages.extend(self.advance(&left, self.init_jobs(&left), running, |root, tool, session| {
            Stage::Done(self.plan_one(root, tool, session, AutoInit::On, schemas).into())
        }));

        for (root, stage) in stages {
            let Stage::Done(result) = stage else { continue };
            // `terragrunt run --all` passes over such a unit too.
            if !(self.estate.is_folder && matches!(*result, Err(ToolError::NoPlan(_)))) {
                plans.insert(root, result.map_err(|error| self.problem(root, error)));
            }
        }
        plans
    }

    /// Returns the next stage of each root.
    fn advance(
        &self,
        roots: &[usize],
        jobs: usize,
        running: &RunningCommands,
        work: impl Fn(usize, &Tool, &Session) -> Stage + Sync,
    ) -> Stages {
        run_all(roots, &self.before, jobs, |root| {
            let stage = self.with_tool(root, running, |tool, session| Ok(work(root, tool, session)));
            let stage = stage.unwrap_or_else(|error| Stage::Done(Err(error).into()));
            if let Stage::Done(result) = &stage {
                if let Err(error) = &**result {
                    self.pass_on(root, error, running);
                }
                running.waiting.advance();
            }
            stage
        })
    }

    fn try_to_plan(&self, root: usize, tool: &Tool, session: &Session, schemas: Option<&SchemaRequests>) -> Stage {
        let may_init = !self.initialised[root].load(Ordering::Relaxed);
        if may_init && tool.folder().needs_init_first() {
            return Stage::Init;
        }
        match self.plan_one(root, tool, session, AutoInit::Off, schemas) {
            Err(error) if may_init && error.asks_for_init() => Stage::Init,
            Err(error) => after_failure(tool, error),
            planned => Stage::Done(planned.into()),
        }
    }

    fn init(&self, root: usize, tool: &Tool, session: &Session) -> Stage {
        self.initialised[root].store(true, Ordering::Relaxed);
        tool.init(session).map_or_else(|error| after_failure(tool, error), |()| Stage::Plan)
    }

    fn init_jobs(&self, roots: &[usize]) -> usize {
        let sets_one = |&root: &usize| self.folder(root).is_some_and(PlanFolder::sets_plugin_cache);
        if roots.len() > 1 && (has_plugin_cache() || roots.iter().any(sets_one)) { 1 } else { self.planning.jobs }
    }

    fn plan_one(
        &self,
        root: usize,
        tool: &Tool,
        session: &Session,
        auto_init: AutoInit,
        schemas: Option<&SchemaRequests>,
    ) -> Result<Plan, ToolError> {
        let mut plan = tool.plan(session, auto_init)?;
        plan.json.spill(&self.values)?;
        plan.root = self.relative_root(root);
        // A unit's hooks may select any workspace.
        if !tool.folder().is_unit {
            plan.workspace = Some(self.options.current_workspace(&tool.folder().directory));
        }
        if let Some(schemas) = schemas.filter(|_| !plan.is_quiet) {
            schemas.ask(tool, session);
        }
        Ok(plan)
    }

    /// Has the tool take note of the calls' sources. Returns the roots in which that fails.
    pub fn get(&self, roots: &[usize], interrupts: &Interrupts) -> BTreeMap<usize, Problem> {
        let running = &RunningCommands::new(interrupts, Waiting::new(roots.len(), "installed"));
        let results = run_all(roots, &self.before, self.planning.jobs, |root| {
            let error = self.with_tool(root, running, |tool, session| tool.get(session)).err();
            let error = error.inspect(|error| self.pass_on(root, error, running));
            running.waiting.advance();
            error
        });
        results.into_iter().filter_map(|(root, error)| Some((root, self.problem(root, error?)))).collect()
    }

    /// Brings the roots that stacks generate up to date. Returns those for which that fails.
    pub fn generate_stacks(&self, roots: &[usize], running: &RunningCommands) -> BTreeMap<usize, Problem> {
        let mut by_stack: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &root in roots {
            self.estate.roots[root].stack.iter().for_each(|stack| by_stack.entry(stack).or_default().push(root));
        }
        let mut failed = BTreeMap::new();
        for (stack, units) in by_stack {
            let session = Session::new(running, self.place(stack));
            if let Err(error) = session.and_then(|session| generate_stack(stack, self.planning.program, &session)) {
                self.pass_on(units[0], &error, running);
                let problem = Problem::new(error);
                failed.extend(units.into_iter().map(|root| (root, self.in_root(root, "cannot be planned", &problem))));
            }
        }
        failed
    }

    /// `None` until the tool has been run there.
    pub fn folder(&self, root: usize) -> Option<&PlanFolder> {
        self.tools[root].get().map(Tool::folder)
    }

    pub fn relative_root(&self, root: usize) -> PathBuf {
        self.estate.roots[root].directory.strip_prefix(self.path).map(Path::to_owned).unwrap_or_default()
    }

    /// Names the root in an error, if there are several. `what` is said of the root.
    pub fn in_root(&self, root: usize, what: &str, problem: &Problem) -> Problem {
        if !self.estate.is_folder || problem.file.is_some() {
            return problem.clone();
        }
        let file = Some(self.estate.roots[root].directory.clone());
        Problem { file, message: format!("{what}: {}", problem.message), ..problem.clone() }
    }

    fn problem(&self, root: usize, error: ToolError) -> Problem {
        match error {
            ToolError::NotAPlan(problem) => problem,
            error => self.in_root(root, "cannot be planned", &Problem::new(error)),
        }
    }

    /// Prints the tool's own errors, since the report refers to them.
    fn pass_on(&self, root: usize, error: &ToolError, running: &RunningCommands) {
        if let ToolError::Failed { command, errors } = error {
            let place = self.place(&self.estate.roots[root].directory);
            let heading = place.map(|place| format!("`{command}` failed in {place}:\n")).unwrap_or_default();
            running.waiting.say(&format!("{heading}{}\n", errors.trim()));
        }
    }

    fn place(&self, directory: &Path) -> Option<String> {
        self.estate.is_folder.then(|| relative(directory, self.planning.working_directory))
    }

    /// A version manager may give each root another tool, so each is asked what it is.
    fn with_tool<T>(
        &self,
        root: usize,
        running: &RunningCommands,
        work: impl FnOnce(&Tool, &Session) -> Result<T, ToolError>,
    ) -> Result<T, ToolError> {
        let directory = &self.estate.roots[root].directory;
        let session = &Session::new(running, self.place(directory))?;
        if let Some(tool) = self.tools[root].get() {
            return work(tool, session);
        }
        let folder = PlanFolder::new(directory, self.options);
        // The plain roots among the units have no use for Terragrunt.
        let fits = |program: &&Path| folder.is_unit || !self.estate.is_folder || !is_named_terragrunt(program);
        let program = self.planning.program.filter(fits);
        let tool = Tool::new(folder, program, self.arguments, session)?;
        work(self.tools[root].get_or_init(|| tool), session)
    }
}

fn roots_in(stages: &Stages, is_wanted: fn(&Stage) -> bool) -> Vec<usize> {
    stages.iter().filter(|(_, stage)| is_wanted(stage)).map(|(&root, _)| root).collect()
}

fn after_failure(tool: &Tool, error: ToolError) -> Stage {
    if tool.folder().reads_other_units() && error.may_be_about_a_dependency() {
        Stage::PlanWithAutoInit
    } else {
        Stage::Done(Err(error).into())
    }
}
