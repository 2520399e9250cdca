//! Checks the arguments and loads the files that they name, before any work starts.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;

use super::args::{Common, Drift, Entries, Writing};
use super::invocation;
use crate::address::ResourcePattern;
use crate::analyze::Edit;
use crate::disk::ReadError;
use crate::engine::{Mode, Request};
use crate::fields::Mistake;
use crate::plan::Plans;
use crate::problem::Problem;
use crate::project::{Excludes, Options, Scope};
use crate::report::Format;
use crate::rules::Choice;
use crate::schema::Schemas;
use crate::syntax::AttrPath;
use crate::terragrunt::SourceMap;
use crate::wildcard::Wildcard;

pub(super) fn wildcards(texts: &[String]) -> Vec<Wildcard> {
    texts.iter().map(|text| Wildcard::new(text)).collect()
}

pub(super) fn config_path(path: Option<&PathBuf>) -> Result<Option<PathBuf>, Problem> {
    path.map(|path| Scope::resolve(path)).transpose()
}

pub(super) fn with_plan(mut request: Request, path: Option<&Path>) -> Result<Request, Problem> {
    request.plans = path.map(Plans::load).transpose()?;
    // A plan's changes are explained also where nothing may be written.
    request.options.reads_installed |= request.plans.is_some();
    Ok(request)
}

impl Common {
    pub(super) fn request(&self, working_directory: &Path) -> Result<Request, Problem> {
        let globs = self.exclude.iter().map(|text| Excludes::glob(text, working_directory)).collect::<Result<_, _>>();
        let resolved = |map: &SourceMap| {
            let mut map = map.clone();
            map.directory =
                map.directory.canonicalize().map_err(|error| Problem::in_file(&map.directory, ReadError::Io(error)))?;
            Ok(map)
        };
        let options = Options {
            config: config_path(self.config.as_ref())?,
            excludes: globs.and_then(|globs| Excludes::new(working_directory, globs)).map_err(Problem::new)?,
            variables: self.env.iter().cloned().collect(),
            source_maps: self.source_map.iter().map(resolved).collect::<Result<_, Problem>>()?,
            fetch_timeout: self.fetch.then(|| Duration::from_secs(self.fetch_timeout.into())),
            overrides_local_modules: self.override_local,
            reads_installed: self.installed,
            overrides_installed: self.installed,
            ..Options::default()
        };
        Ok(Request {
            paths: self.paths.clone(),
            invocation: self.invocation(),
            working_directory: working_directory.to_owned(),
            wants_previews: self.format == Format::Sarif,
            schemas: self.schema.as_deref().map(Schemas::load).transpose()?.unwrap_or_default(),
            options,
            ..Request::default()
        })
    }
}

impl Writing {
    pub(super) fn mode(&self) -> Mode {
        if self.diff { Mode::Diff } else { Mode::Write }
    }
}

impl Drift {
    pub(super) fn applied_to(&self, mut request: Request, plan: Option<&Path>) -> Result<Request, Problem> {
        Ok(Request {
            choice: Choice { select: wildcards(&self.select), disable: wildcards(&self.disable) },
            accepted: self.accept.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(Problem::new)?,
            is_applied: self.applied,
            invocation: invocation::of_fix(self, plan, std::mem::take(&mut request.invocation)),
            ..with_plan(request, plan)?
        })
    }
}

impl Entries {
    pub(super) fn edit(&self, reason: Option<&String>, looks_into_installed: bool) -> Result<Edit, Problem> {
        let resources: Vec<ResourcePattern> =
            self.resource.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(Problem::new)?;
        if !looks_into_installed && let Some(pattern) = resources.iter().find(|pattern| pattern.names_a_module_call()) {
            let help = "Pass --installed for a remote module. For a local one, name its folder as PATH and drop the module. prefix.";
            return Err(Problem::new(Mistake::new(
                format!("`{pattern}` names a module call, which needs --installed"),
                help,
            )));
        }
        let paths: IndexSet<AttrPath> =
            self.ignore.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(Problem::new)?;
        if paths.contains(&AttrPath::attribute("all")) {
            let help = "Name the attributes. tfsteady neither writes nor removes `ignore_changes = all`.";
            return Err(Problem::new(Mistake::new("`all` is not an attribute", help)));
        }
        Ok(Edit {
            resources,
            paths: paths.into_iter().collect(),
            reason: reason.filter(|reason| !reason.trim().is_empty()).cloned(),
        })
    }
}
