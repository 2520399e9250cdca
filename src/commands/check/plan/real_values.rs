//! The real values of a plan that could be written into the code.

use std::sync::Arc;

use serde_json::Value as Json;

use super::choices::PlanChoices;
use crate::config::schema::{ArgumentLimits, OwnedShape};
use crate::engine::{Candidate, Place, Planned, Subject};
use crate::language::address::InstanceAddress;
use crate::language::syntax::AttrPath;
use crate::plan::{ChangeOrigin, Difference, HIDDEN, at, differ_only_at, is_zero};
use crate::project::FolderId;
use crate::project::trace::InstanceSides;
use crate::rules::{Check, Decision, Protected};

const ON_OR_OFF: [&str; 6] = ["enabled", "disabled", "true", "false", "on", "off"];

/// One attribute of one instance. It holds values that may be secrets, so it goes into no report.
pub struct RealValue {
    pub root: FolderId,
    pub folder: FolderId,
    pub address: InstanceAddress,
    pub subject: Arc<Subject>,
    /// Where the instance is reported.
    pub place: Place,
    pub difference: Difference,
    pub real: Json,
    pub planned: Json,
    pub instance: Arc<InstanceSides>,
    pub shape: Option<OwnedShape>,
    /// Why it is not written, wherever its trace ends.
    pub objection: Option<Decision>,
    pub kind: ValueKind,
    /// The positions of the `--adopt` flags that ask for it.
    pub asked_by: Vec<usize>,
    /// Whether a report may suggest to adopt it, if nobody has asked.
    pub is_offered: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    /// The plan changes it.
    Changed,
    /// A PATH names it. It is a part of a change, or the plan leaves it as it is.
    Named,
    /// An import has it, and its block does not set it.
    Unset,
    /// An import has it, and its block sets it to something that may be null.
    MaybeUnset,
}

/// Only the provider sets `tags_all`.
pub fn can_adopt(candidate: Candidate, path: &AttrPath) -> bool {
    path.root() != "tags_all" && !candidate.is_silenced(&Check::ADOPTED_VALUE.into())
}

/// Makes the [`RealValue`]s of one instance.
pub struct InstanceValues<'c, 'a> {
    pub candidate: Candidate<'c, 'a>,
    pub planned: Planned<'c>,
    pub shape: Option<OwnedShape>,
    pub sides: Arc<InstanceSides>,
}

impl<'c, 'a> InstanceValues<'c, 'a> {
    /// `shape` is that of the candidate.
    pub fn new(candidate: Candidate<'c, 'a>, planned: Planned<'c>, shape: Option<OwnedShape>) -> Self {
        let (real, after) = planned.plan.sides(planned.instance);
        Self { candidate, planned, shape, sides: Arc::new(InstanceSides { real, planned: after }) }
    }

    pub fn of(&self, difference: Difference, kind: ValueKind, asked_by: Vec<usize>) -> RealValue {
        let (candidate, path) = (self.candidate, &difference.path);
        let (real, planned) = (at(&self.sides.real, path.steps()), at(&self.sides.planned, path.steps()));
        let seems_secret = difference.holds_a_secret
            || difference.before == HIDDEN
            || candidate.protection(path, Some(&difference)) == Some(Protected::Secret);
        // A setting such as `secret_scanning` only has the name of a secret.
        let is_on_or_off =
            real.is_boolean() || real.as_str().is_some_and(|text| ON_OR_OFF.contains(&&*text.to_lowercase()));
        let is_secret = difference.is_sensitive || seems_secret && !is_on_or_off;
        let conflict = || self.in_conflict_with(path.root(), &[]).map(Decision::ConflictsWith);
        let objection = if is_secret { Some(Decision::SecretValue) } else { conflict() };
        RealValue {
            root: self.planned.root,
            folder: candidate.view.id,
            address: self.planned.instance.address.clone(),
            subject: candidate.subject(),
            place: candidate.place_of(self.planned),
            real: real.clone(),
            planned: planned.clone(),
            instance: Arc::clone(&self.sides),
            shape: self.shape.clone(),
            // To take over what another resource manages only moves the conflict.
            is_offered: objection.is_none()
                && difference.origin != ChangeOrigin::Conflict
                && can_adopt(candidate, path),
            difference,
            objection,
            kind,
            asked_by,
        }
    }

    /// Whether `--adopt` names parts of the changed value, and nothing else in it changes.
    pub fn is_named_in_parts(&self, changed: &AttrPath, choices: &PlanChoices) -> bool {
        let named = choices.adopted.iter().filter(|pattern| self.planned.is_named_by(pattern));
        let parts: Vec<_> =
            named.filter_map(|pattern| pattern.path.as_ref()?.steps().strip_prefix(changed.steps())).collect();
        parts.iter().all(|part| !part.is_empty())
            && !parts.is_empty()
            && can_adopt(self.candidate, changed)
            && differ_only_at(at(&self.sides.real, changed.steps()), at(&self.sides.planned, changed.steps()), &parts)
    }

    pub fn is_written(&self, name: &str) -> bool {
        !self.candidate.module.lookup(self.candidate.resource, &AttrPath::attribute(name)).is_empty()
    }

    /// An attribute that the block has, or is `gaining`, and beside which the provider would reject a new one.
    pub fn in_conflict_with(&self, name: &str, gaining: &[&str]) -> Option<String> {
        let limits = ArgumentLimits::of(self.candidate.resource.resource_type())?;
        let mut others =
            self.sides.real.as_object()?.keys().filter(|other| *other != name && limits.conflicts(name, other));
        // A block that has both sets one of them to null. If the plan changes this one, that is the other.
        let is_in_use = self.is_written(name) && self.sides.real[name] != self.sides.planned[name];
        let is_in_the_way = |other: &&String| {
            gaining.contains(&other.as_str())
                || !is_in_use
                    && self.is_written(other)
                    && !(self.is_written(name) && is_zero(&self.sides.planned[other]))
        };
        others.find(is_in_the_way).cloned()
    }
}
