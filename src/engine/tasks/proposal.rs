//! What a task is given, and what it gives back.

use std::collections::HashSet;

use miette::Diagnostic;
use thiserror::Error;

use crate::edit::{Comment, ListEdit};
use crate::engine::folder::{Folder, Role};
use crate::engine::session::Session;
use crate::outcome::{Outcome, Place};
use crate::problem::Problem;
use crate::rules::{Check, Hit, Rule};
use crate::schema::Refusal;
use crate::syntax::AttrPath;
use crate::terraform::{Evidence, Module, Part, Resource};

#[derive(Clone, Copy)]
pub(in crate::engine) struct Candidate<'c, 'a> {
    pub session: &'c Session<'c>,
    pub folder: &'c Folder<'c>,
    pub module: &'c Module<'a>,
    pub resource: &'c Resource<'a>,
}

pub(in crate::engine) struct Proposal<'a> {
    pub rule: String,
    pub paths: Vec<AttrPath>,
    pub message: String,
    pub action: Action<'a>,
    /// The block to report, if not the resource's own.
    pub at: Option<Part<'a>>,
}

pub(in crate::engine) enum Action<'a> {
    /// Add the paths to whichever list is in force.
    Ignore {
        comment: Option<Comment>,
    },
    Edit {
        edits: Vec<(Part<'a>, ListEdit)>,
        help: String,
    },
    /// With what a person has to do.
    Manual(String),
}

#[derive(Debug, Error, Diagnostic)]
#[error("{asker} cannot ignore `{path}` on {resource_type}: {refusal}")]
struct Refused {
    asker: String,
    path: AttrPath,
    resource_type: String,
    refusal: Refusal,
    #[help]
    help: String,
}

impl<'a> Proposal<'a> {
    pub fn new(rule: &str, paths: Vec<AttrPath>, message: impl Into<String>, action: Action<'a>) -> Self {
        Self { rule: rule.to_owned(), paths, message: message.into(), action, at: None }
    }
}

impl<'a> Candidate<'_, 'a> {
    pub fn place(self) -> Place {
        self.folder.member(self.resource.first).place(&self.resource.first.block().header())
    }

    pub fn role(&self, part: Part) -> &Role {
        &self.folder.member(part).role
    }

    pub fn skips(self, id: &str) -> bool {
        self.resource.skips(id) || self.folder.skips.iter().any(|skip| skip.names(id))
    }

    pub(super) fn has_skips(self) -> bool {
        !self.folder.skips.is_empty() || self.resource.parts().any(|part| !part.declaration.skips.is_empty())
    }

    pub(super) fn disables(self, id: &str) -> bool {
        Check::find(id).is_some_and(|check| self.folder.settings.rules.disables(check))
    }

    pub fn ignore_for(self, reason: &str, rule: Option<&str>) -> Action<'a> {
        Action::Ignore { comment: self.folder.settings.writes_comments.then(|| Comment::new(reason, rule)) }
    }

    /// Whether the path may be written. If not, says so in `outcome` as far as anyone should hear.
    /// `rule` is absent for `add`.
    pub fn vet(self, hit: &Hit, rule: Option<&Rule>, outcome: &mut Outcome) -> bool {
        let resource_type = self.resource.resource_type();
        self.module.note_reliance_on(self.resource, &hit.path);
        match (hit.mistake().filter(|_| rule.is_none_or(|rule| !rule.is_built_in)), &hit.evidence) {
            (Some(refusal), _) => {
                let error = Refused {
                    asker: rule.map_or_else(|| "add".to_owned(), |rule| format!("rule {}", rule.id)),
                    path: hit.path.clone(),
                    resource_type: resource_type.to_owned(),
                    help: self.module.advice(self.resource, refusal),
                    refusal: refusal.clone(),
                };
                let Place { file, location } = self.place();
                outcome.errors.push(Problem { location: Some(location.into()), ..Problem::in_file(&file, error) });
            }
            _ if hit.is_usable() => return true,
            (None, Evidence::Refused(_)) if rule.is_some() => {}
            _ if outcome.skipped_types.contains(resource_type) => {}
            _ => drop(outcome.skipped_types.insert(resource_type.to_owned())),
        }
        false
    }

    /// The entries that would come into force, from a list that is shadowed now, if each list lost
    /// the positions that `dropped` gives for it.
    pub fn uncovered(self, dropped: impl Fn(Part<'a>) -> Vec<usize>) -> Option<(Part<'a>, Vec<AttrPath>)> {
        let kept = |part: Part<'a>| {
            let gone = HashSet::<usize>::from_iter(dropped(part));
            let paths: Vec<_> = part
                .list()
                .paths()
                .enumerate()
                .filter(|(index, _)| !gone.contains(index))
                .map(|(_, path)| path)
                .collect();
            (!paths.is_empty()).then_some((part, paths))
        };
        let (part, paths) = self
            .resource
            .parts()
            .rev()
            .find_map(kept)
            .filter(|(part, _)| part.file_index != self.resource.holder().file_index)?;
        let fresh: Vec<_> = paths.into_iter().filter(|path| !self.resource.ignored().covers(path)).cloned().collect();
        (!fresh.is_empty()).then_some((part, fresh))
    }
}
