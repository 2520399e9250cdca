//! What `--adopt` asks for beside a plan's changes: a value that a PATH names, and those that an import leaves out.

use super::choices::PlanChoices;
use super::real_values::{InstanceValues, RealValue, ValueKind, can_adopt};
use crate::commands::imported::{is_imported, kept_in_state};
use crate::config::schema::{ArgumentLimits, OwnedShape, Shape};
use crate::engine::{Log, NoteKind};
use crate::language::syntax::AttrPath;
use crate::plan::{Difference, at, is_zero};
use crate::rules::{Decision, hide_named_secret};

impl InstanceValues<'_, '_> {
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
            log.note(
                Some(candidate.place()),
                NoteKind::StillUnset(self.planned.in_root(&self.planned.instance.address), passed_over),
            );
        }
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
}

/// The attributes that an instance's block may be about to get.
fn gained<'v>(changes: &'v [Difference], values: &'v [RealValue]) -> Vec<&'v str> {
    changes.iter().chain(values.iter().map(|each| &each.difference)).map(|each| each.path.root()).collect()
}
