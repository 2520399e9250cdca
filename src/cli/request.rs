//! Checks the arguments and loads the files that they name, before any work starts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;
use path_clean::PathClean;

use super::args::{Common, Comparisons, Drift, Entries, Writing};
use super::invocation;
use crate::commands::EditRequest;
use crate::commands::add::Add;
use crate::commands::check::{CheckCommand, PlanChoices, Since};
use crate::commands::init::Init;
use crate::config::schema::Schemas;
use crate::config::terragrunt::{CodeLocations, SourceMap};
use crate::engine::{Input, Run};
use crate::language::address::ResourcePattern;
use crate::language::fields::Mistake;
use crate::language::lifecycle::{Lifecycle, LifecycleFlag};
use crate::language::syntax::AttrPath;
use crate::language::wildcard::Wildcard;
use crate::plan::{ChangePattern, Plans};
use crate::project::{CONFIG_FILE, Excludes, Options, PathScope, SettingsLoader, project_root};
use crate::report::{Format, Invocation};
use crate::rules::{ListElement, NewRule, RuleSelection, SavedRule, TriedRules};
use crate::system::disk::ReadError;
use crate::system::paths::{RealPath, relative};
use crate::system::problem::Problem;
use crate::write::Mode;

pub(super) fn wildcards(texts: &[String]) -> Vec<Wildcard> {
    texts.iter().map(|text| Wildcard::new(text)).collect()
}

pub(super) fn config_path(path: Option<&PathBuf>) -> Result<Option<PathBuf>, Problem> {
    path.map(|path| PathScope::resolve(path)).transpose()
}

/// All that a [`Run`] borrows.
#[derive(Default)]
pub(super) struct RunInputs {
    pub paths: Vec<PathBuf>,
    pub options: Options,
    pub choice: RuleSelection,
    pub schemas: Schemas,
    pub plans: Option<Plans>,
    pub shares: bool,
    pub invocation: Invocation,
}

impl RunInputs {
    pub fn run(&self, mode: Mode) -> Run<'_> {
        let Self { paths, options, choice, schemas, plans, shares, .. } = self;
        Run { input: Input::Paths(paths), options, choice, schemas, plans: plans.as_ref(), mode, shares: *shares }
    }

    pub fn load_plans(&mut self, path: Option<&Path>) -> Result<(), Problem> {
        self.plans = path.map(Plans::load).transpose()?;
        // A plan's changes are explained also where nothing may be written.
        self.options.reads_installed |= self.plans.is_some();
        Ok(())
    }
}

impl Common {
    pub(super) fn inputs(&self, working_directory: &Path) -> Result<RunInputs, Problem> {
        let globs = self.exclude.iter().map(|text| Excludes::glob(text, working_directory)).collect::<Result<_, _>>();
        let resolved = |map: &SourceMap| {
            let mut map = map.clone();
            map.directory =
                map.directory.real_path().map_err(|error| Problem::in_file(&map.directory, ReadError::Io(error)))?;
            Ok(map)
        };
        let defaults = Options::from_environment();
        let code_locations = CodeLocations {
            source_maps: self.source_map.iter().map(resolved).collect::<Result<_, Problem>>()?,
            fetch_timeout: self.fetch.then(|| Duration::from_secs(self.fetch_timeout.into())),
            ..defaults.code_locations
        };
        let options = Options {
            config: config_path(self.config.as_ref())?,
            excludes: globs.and_then(|globs| Excludes::new(working_directory, globs)).map_err(Problem::new)?,
            variables: self.env.iter().cloned().collect(),
            code_locations,
            vendors: self.vendor,
            overrides_local_modules: self.override_local,
            reads_installed: self.installed,
            overrides_installed: self.installed,
            ..defaults
        };
        let schemas = self.schema.as_deref().map(Schemas::load).transpose()?.unwrap_or_default();
        let (paths, invocation) = (self.paths.clone(), self.invocation());
        Ok(RunInputs { paths, options, schemas, shares: self.shared, invocation, ..RunInputs::default() })
    }
}

impl Writing {
    pub(super) fn mode(&self) -> Mode {
        if self.diff { Mode::Diff } else { Mode::Write }
    }
}

fn patterns(texts: &[String]) -> Result<Vec<ChangePattern>, Problem> {
    let pattern = |text: &String| {
        let pattern: ChangePattern = text.parse().map_err(Problem::new)?;
        Ok(ChangePattern { directory: pattern.directory.as_deref().map(PathScope::resolve).transpose()?, ..pattern })
    };
    texts.iter().map(pattern).collect()
}

impl Drift {
    pub(super) fn command(
        &self,
        common: &Common,
        against: &Comparisons,
        inputs: &mut RunInputs,
    ) -> Result<CheckCommand, Problem> {
        let (accepted, adopted) = (patterns(&self.accept)?, patterns(&self.adopt)?);
        let reason = self.reason.clone().filter(|reason| !reason.trim().is_empty());

        inputs.options.upgrades_copies = true;
        inputs.choice = RuleSelection { select: wildcards(&self.select), disable: wildcards(&self.disable) };
        inputs.invocation = invocation::of_fix(self, against, common);
        inputs.load_plans(against.plan.as_deref())?;
        Ok(CheckCommand {
            plan: PlanChoices { accepted, reason, adopted, is_applied: self.applied, plans_again: false },
            since: against.since.as_deref().map(Since::reference).unwrap_or_default(),
            is_hook: std::env::var_os("PRE_COMMIT").is_some(),
            tried: if common.verbose || common.format == Format::Json { TriedRules::OnAndOff } else { TriedRules::On },
        })
    }
}

impl Entries {
    pub(super) fn request(&self) -> Result<EditRequest, Problem> {
        let resources = self
            .resource
            .iter()
            .map(|text| ResourcePattern::of_address(text))
            .collect::<Result<_, _>>()
            .map_err(Problem::new)?;
        let tags: IndexSet<_> =
            self.tag.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(Problem::new)?;
        let paths: IndexSet<AttrPath> =
            self.ignore.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(Problem::new)?;
        if paths.contains(&AttrPath::attribute("all")) {
            let help = "Name the attributes. tfsteady neither writes nor removes `ignore_changes = all`.";
            return Err(Problem::new(Mistake::new("`all` is not an attribute", help)));
        }
        Ok(EditRequest {
            resources,

            tags: tags.into_iter().collect(),
            paths: paths.into_iter().collect(),
            set: self.flags()?,
        })
    }

    fn flags(&self) -> Result<BTreeMap<LifecycleFlag, Option<bool>>, Problem> {
        let mut flags = BTreeMap::new();
        for text in &self.set {
            let (name, value) =
                text.split_once('=').map_or((text.as_str(), None), |(name, value)| (name, Some(value.trim())));
            let flag: LifecycleFlag = name.trim().parse().map_err(Problem::new)?;
            let mistake = |message| {
                Problem::new(Mistake::new(message, format!("Write --set {flag}=true or --set {flag}=false.")))
            };
            let value =
                value.map(str::parse).transpose().map_err(|_| mistake(format!("`{flag}` is either true or false")))?;
            if flags
                .insert(flag, value)
                .is_some_and(|earlier: Option<bool>| earlier.unwrap_or(true) != value.unwrap_or(true))
            {
                return Err(mistake(format!("`{flag}` is given two values")));
            }
        }
        Ok(flags)
    }
}

pub(super) fn add_command(
    inputs: &mut RunInputs,
    request: EditRequest,
    reason: Option<&String>,
    save_as: Option<&str>,
) -> Result<Add, Problem> {
    inputs.options.upgrades_copies = true;
    let reason = reason.filter(|reason| !reason.trim().is_empty()).cloned();
    let saved = save_as.map(|id| saved(inputs, &request, reason.as_deref(), id)).transpose()?;
    Ok(Add { request, reason, saved })
}

/// The rule goes into the settings that hold in the PATHs, or into new ones at the project's root.
fn saved(inputs: &RunInputs, edit: &EditRequest, reason: Option<&str>, id: &str) -> Result<SavedRule, Problem> {
    let mistake = |message, help| Problem::new(Mistake::new(message, help));
    let reason =
        reason.ok_or_else(|| mistake("a rule needs a reason", "Say with --reason why the attribute changes."))?;
    if edit.resources.iter().any(ResourcePattern::names_a_module_call)
        && !inputs.options.vendors
        && !inputs.options.overrides_installed
    {
        return Err(mistake(
            "a rule cannot name the call of a local module",
            "Leave the module. prefix out, or do without --save.",
        ));
    }
    let (loader, mut problems) = (SettingsLoader::new(&inputs.options), Vec::new());
    let scope = PathScope::new(&inputs.paths, &inputs.options.disk, &mut problems);
    problems.into_iter().try_for_each(Err)?;
    let mut all: Vec<_> =
        scope.folders().into_iter().map(|folder| (loader.nearest(folder), project_root(folder))).collect();
    all.dedup_by(|(one, here), (other, there)| one.path == other.path && (one.path.is_some() || here == there));
    let [(settings, root)] = &all[..] else {
        return Err(mistake(
            "the PATHs do not share one .tfsteady.hcl to save the rule in",
            "Name the file with --config, or run once for each PATH.",
        ));
    };
    let resources = edit.resources.iter().map(|pattern| ListElement::string(&pattern.to_string())).collect();
    let rule = NewRule {
        id,
        is_sensitive: false,
        resources,
        when: None,
        lifecycle: &Lifecycle { paths: edit.paths.clone(), set: edit.flags() },
        reason,
        except: Vec::new(),
    };
    rule.save(settings, &root.join(CONFIG_FILE))
}

pub(super) fn init_command(inputs: &RunInputs, common: &Common, here: &Path) -> Result<Init, Problem> {
    let directory = match &inputs.paths[..] {
        [only] if only.is_dir() && common.config.is_none() => PathScope::resolve(only)?,
        _ => {
            return Err(Problem::new(Mistake::new(
                "`init` takes one PATH, which is a directory",
                "Name the top of the project, and leave --config out.",
            )));
        }
    };
    let file = directory.join(CONFIG_FILE);
    if file.symlink_metadata().is_ok() {
        let help = "`init` never overwrites it. To start afresh, move it away first.";
        return Err(Problem::in_file(&file, Mistake::new("exists already", help)));
    }
    let outer = SettingsLoader::new(&inputs.options).nearest(&directory).path.clone();
    let excludes = common.exclude.iter().map(|glob| relative(&here.join(glob).clean(), &directory)).collect();
    Ok(Init { file, outer, excludes })
}
