//! The real values of a plan that could be written into the code.

use std::sync::Arc;

use serde_json::Value as Json;

use super::choices::PlanChoices;
use crate::commands::imported::{is_imported, kept_in_state};
use crate::config::schema::{ArgumentLimits, OwnedShape, Shape};
use crate::engine::{Candidate, Log, NoteKind, Place, Planned, Subject};
use crate::language::address::InstanceAddress;
use crate::language::syntax::AttrPath;
use crate::plan::{ChangeOrigin, Difference, HIDDEN, at, differ_only_at, is_zero};
use crate::project::FolderId;
use crate::project::trace::InstanceSides;
use crate::rules::{Check, Decision, Protected, hide_named_secret};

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

/// The attributes that an instance's block may be about to get.
fn gained<'v>(changes: &'v [Difference], values: &'v [RealValue]) -> Vec<&'v str> {
    changes.iter().chain(values.iter().map(|each| &each.difference)).map(|each| each.path.root()).collect()
}

/// Makes the [`RealValue`]s of one instance.
pub struct InstanceValues<'c, 'a> {
    candidate: Candidate<'c, 'a>,
    planned: Planned<'c>,
    shape: Option<OwnedShape>,
    sides: Arc<InstanceSides>,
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

    fn is_written(&self, name: &str) -> bool {
        !self.candidate.module.lookup(self.candidate.resource, &AttrPath::attribute(name)).is_empty()
    }

    /// An attribute that the block has, or is `gaining`, and beside which the provider would reject a new one.
    fn in_conflict_with(&self, name: &str, gaining: &[&str]) -> Option<String> {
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

    /// Of two attributes that conflict, `zone` says the same as `zone_id`, and `subnet_id` as a block for the interface.
    fn is_plainer(&self, name: &str, other: &str) -> bool {
        let is_block = |name: &str| self.sides.real[name][0].is_object();
        other.starts_with(name) || is_block(other) && !is_block(name)
    }

    fn describe(&self, path: &AttrPath) -> Option<Difference> {
        let mut difference = self.planned.plan.real_value_at(self.planned.instance, &self.candidate, path)?;
        hide_named_secret(self.candidate.resource.resource_type(), &mut difference);
        Some(difference)
    }

    /// What `--adopt` asks for beside the whole `changes` that the plan makes to the instance.
    pub fn requested_beside(&self, changes: &[Difference], choices: &PlanChoices, log: &mut Log) -> Vec<RealValue> {
        let (candidate, planned, mut values) = (self.candidate, self.planned, Vec::<RealValue>::new());
        let patterns: Vec<_> = choices.adopting().filter(|(_, pattern)| planned.is_named_by(pattern)).collect();
        let (shape, is_imported) = (self.shape.as_ref().map(OwnedShape::shape), is_imported(candidate, planned));
        for &(position, pattern) in &patterns {
            let Some(path) = pattern.path.as_ref().filter(|path| can_adopt(candidate, path)) else { continue };
            let is_part_of_a_change = changes.iter().any(|each| each.path != *path && each.path.covers(path));
            // A wildcard would pin the value on every resource that leaves it to the provider.
            let is_meant = (is_imported || pattern.address.is_exact())
                && !changes.iter().any(|each| path.covers(&each.path))
                && !is_zero(at(&self.sides.real, path.steps()))
                && shape.is_none_or(|shape| shape.follow(path).is_ok_and(|member| !member.is_computed_only()));
            if let Some(same) = values.iter_mut().find(|each| each.difference.path == *path) {
                same.asked_by.push(position);
            } else if is_part_of_a_change || is_meant {
                let conflict =
                    self.in_conflict_with(path.root(), &gained(changes, &values)).map(Decision::ConflictsWith);
                let value = self.describe(path).map(|each| self.of(each, ValueKind::Named, vec![position]));
                values.extend(value.map(|value| RealValue { objection: value.objection.or(conflict), ..value }));
            }
        }
        let asked_by: Vec<_> =
            patterns.iter().filter(|(_, each)| each.path.is_none()).map(|(position, _)| *position).collect();
        if is_imported && !asked_by.is_empty() {
            match shape {
                Some(shape) => self.add_unset(shape, changes, &asked_by, choices.plans_again, &mut values, log),
                None => {
                    let resource_type = candidate.resource.resource_type().to_owned();
                    log.note(Some(candidate.place()), NoteKind::ImportUnchecked { resource_type });
                }
            }
        }
        values
    }

    /// Adds what a rebuild would need, as far as the provider is known to take it all together.
    fn add_unset(
        &self,
        shape: Shape,
        changes: &[Difference],
        asked_by: &[usize],
        plans_again: bool,
        values: &mut Vec<RealValue>,
        log: &mut Log,
    ) {
        let (candidate, mut passed_over) = (self.candidate, Vec::new());
        let limits = ArgumentLimits::of(candidate.resource.resource_type());
        let kept = kept_in_state(candidate, self.planned, shape);
        let is_deprecated = |name: &str| limits.is_some_and(|limits| limits.is_deprecated(name));
        for path in kept.iter().filter(|path| can_adopt(candidate, path)).cloned() {
            let (name, is_written) = (path.root(), self.is_written(path.root()));
            let is_handled = gained(changes, values).contains(&name);
            let is_scalar = !self.sides.real[name].is_array() && !self.sides.real[name].is_object();
            let in_conflict = kept.iter().map(AttrPath::root).filter(|other| {
                !is_written && !is_deprecated(other) && limits.is_some_and(|limits| limits.conflicts(name, other))
            });
            let alternatives: Vec<_> = in_conflict.collect();
            // Its value is set through another attribute, or by a resource of its own.
            let is_needless = self.in_conflict_with(name, &gained(changes, values)).is_some()
                || alternatives.iter().any(|other| self.is_plainer(other, name))
                || is_deprecated(name);
            if is_handled || is_needless || is_written && (!is_scalar || candidate.resource.ignores(&path)) {
                continue;
            }
            let Some(difference) = self.describe(&path) else { continue };
            // Of a provider whose limits are not known, only a second plan can tell what it takes.
            let is_valid = limits
                .as_ref()
                .map_or(plans_again, |limits| limits.required_with(name).all(|other| self.is_written(other)));
            // Of `availability_zones` and `vpc_zone_identifier`, only a person knows which one is meant.
            let is_certain = alternatives.iter().all(|other| self.is_plainer(name, other));
            if is_valid && is_certain && candidate.protection(&path, Some(&difference)).is_none() {
                let kind = if is_written { ValueKind::MaybeUnset } else { ValueKind::Unset };
                values.push(self.of(difference, kind, asked_by.to_vec()));
            } else if !is_written {
                passed_over.push(path);
            }
        }
        if !passed_over.is_empty() {
            log.note(Some(candidate.place()), NoteKind::StillUnset(self.planned.instance.address.clone(), passed_over));
        }
    }
}
