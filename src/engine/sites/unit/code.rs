//! The code of a unit's module, or why there is none.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::Diagnostic;

use crate::engine::request::Task;
use crate::engine::session::Session;
use crate::engine::tree::{Node, Tree};
use crate::outcome::Unexamined;
use crate::overrides::OverrideFile;
use crate::problem::Problem;
use crate::syntax::Text;
use crate::terraform::{ConfigFile, FileName};
use crate::terragrunt::{Code, Source, Stop, Unit, redact};

/// Why a unit cannot be looked into.
pub(super) enum Obstacle {
    /// One of the user's files is broken.
    Error(Problem),
    Unknown {
        reason: String,
        help: String,
    },
}

impl Obstacle {
    pub fn from_stop(subject: &str, stop: Stop) -> Self {
        let help = match &stop {
            Stop::Broken(problem) => return Self::Error(Problem::clone(problem)),
            Stop::NeedsEnv(name) => format!("Pass --env {name}=VALUE."),
            Stop::Fault(_) => "Check the unit with `terragrunt render`.".to_owned(),
            Stop::Unknown(_) => "Write that part out plainly, or exempt the unit with # tfsteady-skip: all".to_owned(),
        };
        Self::Unknown { reason: redact(&format!("{subject} cannot be worked out: {stop}")), help }
    }

    pub fn unexamined(self, unit: &Unit, source: Option<&str>) -> Result<Unexamined, Problem> {
        match self {
            Self::Error(problem) => Err(problem),
            Self::Unknown { reason, help } => {
                Ok(Unexamined { file: unit.path.clone(), reason, source: source.map(str::to_owned), help })
            }
        }
    }
}

/// `is_overridden` if the code is to be reached through files that Terragrunt generates, which
/// can only lie within what it copies.
pub(super) fn find(session: &Session, unit: &Unit, source: &Source, is_overridden: bool) -> Result<Tree, Obstacle> {
    let remote = match source {
        Source::Local { module, .. } if !module.is_dir() => {
            return Err(Obstacle::Unknown {
                reason: "the module's folder does not exist".to_owned(),
                help: "Check the unit's source.".to_owned(),
            });
        }
        Source::Local { root, module } => {
            let boundary = is_overridden.then(|| root.canonicalize().unwrap_or_else(|_| root.clone()));
            return Tree::explore(session, module, boundary.as_deref(), true).map_err(Obstacle::Error);
        }
        Source::Remote(remote) => remote,
    };
    let tree = match session.locator.locate(remote, unit.directory()) {
        Ok(Code::OnDisk { root, module, is_shared }) => Tree::explore(session, &module, Some(&root), is_shared),
        Ok(Code::Outline(outline)) => outlined(&outline),
        Err(why) => {
            return Err(Obstacle::Unknown {
                reason: why.to_string(),
                help: why.help().map(|help| help.to_string()).unwrap_or_default(),
            });
        }
    };
    tree.map_err(|problem| Obstacle::Unknown {
        reason: format!(
            "the module's {} cannot be read: {}",
            problem.file.as_deref().and_then(Path::file_name).unwrap_or_default().display(),
            problem.message
        ),
        help: "Check that `terragrunt validate` works for the unit.".to_owned(),
    })
}

fn outlined(outline: &str) -> Result<Tree, Problem> {
    let files = FileName::parse("main.tf")
        .map(|name| ConfigFile::parse(Path::new("main.tf"), name, &Text::new(outline)).map(Arc::new))
        .transpose()?;
    let node = Node { files: files.into_iter().collect(), calls: vec![String::new()] };
    Ok(Tree { nodes: [(PathBuf::from("/"), node)].into(), ..Tree::default() })
}

/// Whether the unit's overrides say all that the task needs, so that the code is not missed.
pub(super) fn overrides_suffice(session: &Session, source: &Source, label: &str, ours: &[&OverrideFile]) -> bool {
    let is_current = matches!(source, Source::Remote(remote) if remote.is_pinned())
        && !ours.is_empty()
        && ours.iter().all(|file| file.is_for(label));
    match &session.request.task {
        Task::Remove(_) => true,
        Task::Add(edit) => {
            let is_listed = |address: String| ours.iter().any(|file| file.declaration(&address).is_some());
            is_current && edit.resources.iter().all(|pattern| pattern.exact_address().is_some_and(is_listed))
        }
        Task::Rules | Task::Audit => is_current && session.request.plan.is_none(),
    }
}
