//! What a plan changes on one instance, and where each change came from.

use serde::Serialize;
use serde_json::Value;

use super::compare::{at, changed_names, is_marked, is_zero, marked_strings, restores};
use super::display::{HIDDEN, UNKNOWN, has_hidden_part, holds_any, is_named_secret, passes_a_secret};
use super::inner::{InnerDifference, document, inner_differences, shown_sides};
use super::narrow::{ChangedPath, InstanceChange, ResourceBlock};
use super::read::{Plan, PlannedAction, PlannedInstance};
use super::spelling::{differ_only_in_case, mean_the_same};
use super::values::ChangeValues;
use crate::language::secrets::is_secret_name;
use crate::language::syntax::{AttrPath, Step};

/// Why a plan has a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeOrigin {
    /// The plan puts back what something else changed.
    Outside,
    /// The configuration asks for another value, or the change comes back in every plan.
    Configuration,
    /// It changed outside, and the configuration asks for a third value.
    Both,
    /// The configuration has been applied, and the change is still there.
    State,
    /// The plan takes away what another resource of the configuration manages.
    Conflict,
}

/// One attribute that a plan changes on one instance, at the narrowest path that `ignore_changes` can take.
///
/// This change is a difference at `tags["Owner"]`, from `"ops"` to `null`:
///
/// ```text
/// ~ tags = {
///     - "Owner" = "ops" -> null
///   }
/// ```
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Difference {
    pub path: AttrPath,
    /// The values as short texts that are safe to print.
    pub before: String,
    pub after: String,
    pub origin: ChangeOrigin,
    pub forces_replacement: bool,
    #[serde(rename = "sensitive")]
    pub is_sensitive: bool,
    /// The value, or a part of it, is taken for a secret and is not shown.
    #[serde(skip)]
    pub holds_a_secret: bool,
    #[serde(rename = "spelling_only")]
    pub is_respelled: bool,
    #[serde(rename = "case_only")]
    pub differs_in_case: bool,
    /// What differs inside the value, if that says more than `before` and `after`.
    pub parts: Vec<InnerDifference>,
    /// Both values are JSON texts, which an entry can only hide whole.
    #[serde(skip)]
    pub is_document: bool,
    /// The other resources that manage what the change takes away.
    #[serde(skip)]
    pub conflicting_resources: Vec<String>,
    #[serde(skip)]
    pub is_unknown: bool,
    /// The plan removes a map key that was added outside and that the configuration does not have.
    #[serde(skip)]
    pub is_foreign_key: bool,
    /// Whether it is a tag that the provider's `default_tags` set.
    #[serde(skip)]
    pub is_default_tag: bool,
    /// The path is a whole block only because no schema tells a narrower one.
    #[serde(skip)]
    pub needs_schema: bool,
    /// The attributes and keys that change inside the value, and those that are set there and do not change.
    #[serde(skip)]
    pub inner_names: Vec<String>,
    #[serde(skip)]
    pub steady_names: Vec<String>,
    /// The names in the pairs of a name and a value that it holds or is a part of. They are never printed.
    #[serde(skip)]
    pub setting_names: Vec<String>,
}

impl ChangeOrigin {
    /// Whether somebody may have edited the configuration to get the change.
    pub fn may_be_meant(self) -> bool {
        matches!(self, Self::Configuration | Self::Both)
    }
}

impl Difference {
    pub fn hide_values(&mut self) {
        (self.before, self.after) = (HIDDEN.to_owned(), HIDDEN.to_owned());
        (self.parts, self.differs_in_case) = (Vec::new(), false);
    }

    /// Whether an apply is known to end the change. A provider that spells a value its own way does so again.
    pub fn ends_with_an_apply(&self) -> bool {
        matches!(self.origin, ChangeOrigin::Outside | ChangeOrigin::Both) && !self.is_respelled && !self.differs_in_case
    }
}

impl Plan {
    /// What the plan changes on an instance, or `None` if that cannot be read. `is_applied` says that the configuration
    /// has not changed since it was applied.
    pub fn differences(
        &self,
        instance: &PlannedInstance,
        block: &dyn ResourceBlock,
        is_applied: bool,
    ) -> Option<Vec<Difference>> {
        let drift = instance.drift.as_ref().map_or_else(|| Some(ChangeValues::default()), |span| self.values(span))?;
        let instance_change = InstanceChange { change: self.values(&instance.change)?, drift, block };
        let secrets = self.secrets_in(&instance_change);
        let resource_type = instance.address.block.resource.resource_type();

        let mut differences = Vec::new();
        for changed in instance_change.changed() {
            let mut difference = instance_change.describe(changed, is_applied, &secrets);
            let (before, after) = instance_change.change.sides(difference.path.steps());
            // A new object starts without what the provider had filled in.
            let is_reset = difference.is_unknown && after.as_array().is_none_or(Vec::is_empty)
                || instance.action == PlannedAction::Replace && after.is_null() && is_zero(before);
            if is_reset && !difference.forces_replacement && !block.writes(&difference.path) {
                continue;
            }
            // A value that follows another resource's may be a copy of its secret, without the mark.
            if difference.is_unknown && self.has_copied_secret(before) {
                HIDDEN.clone_into(&mut difference.before);
                difference.parts.clear();
            }
            let attribute = format!("{resource_type}.{}", difference.path.root());
            let earlier = at(&instance_change.drift.before, difference.path.steps());
            if difference.origin.may_be_meant() && self.rolls_back_a_deployment(&attribute, earlier, before, after) {
                difference.origin = ChangeOrigin::Outside;
            }
            if !difference.is_unknown && !difference.is_respelled {
                difference.conflicting_resources =
                    self.conflicting_resources(&attribute, &instance_change.change.before, before, after);
            }
            if !difference.conflicting_resources.is_empty() {
                (difference.origin, difference.is_foreign_key) = (ChangeOrigin::Conflict, false);
            }
            differences.push(difference);
        }
        Some(differences)
    }

    /// Describes the real value at a path as if the plan took it away, whatever the plan does with it.
    pub fn real_value_at(
        &self,
        instance: &PlannedInstance,
        block: &dyn ResourceBlock,
        path: &AttrPath,
    ) -> Option<Difference> {
        let mut instance_change =
            InstanceChange { change: self.values(&instance.change)?, drift: ChangeValues::default(), block };
        (instance_change.change.after, instance_change.change.after_unknown) = (Value::Null, Value::Null);
        let secrets = self.secrets_in(&instance_change);
        Some(instance_change.describe(ChangedPath { path: path.clone(), needs_schema: false }, false, &secrets))
    }

    /// The texts that must not be shown in any attribute of the instance.
    fn secrets_in<'v>(&'v self, change: &'v InstanceChange) -> Vec<&'v str> {
        let mut secrets: Vec<_> = self.secrets.iter().map(String::as_str).collect();
        change.marks().for_each(|(value, marks)| marked_strings(value, marks, &mut secrets));
        secrets
    }
}

impl InstanceChange<'_> {
    fn describe(
        &self,
        ChangedPath { path, needs_schema }: ChangedPath,
        is_applied: bool,
        secrets: &[&str],
    ) -> Difference {
        let steps = path.steps();
        let (before, after) = self.change.sides(steps);
        let earlier = at(&self.drift.before, steps);
        let is_unknown = is_marked(&self.change.after_unknown, steps);
        let origin = match self.drift.differs(&path) {
            true if restores(after, earlier) && !(is_unknown && after.is_null()) => ChangeOrigin::Outside,
            _ if is_applied => ChangeOrigin::State,
            true => ChangeOrigin::Both,
            false => ChangeOrigin::Configuration,
        };
        let is_sensitive = self.marks().any(|(_, marks)| is_marked(marks, steps));
        let is_text = |value: &Value| !value.is_boolean() && !value.is_number() && !value.is_null();
        // Terraform does not mark a secret that was copied into another attribute. Its old value is one too.
        let is_secret = is_sensitive
            || self.is_secret_by_name(steps)
            || holds_any(before, secrets)
            || holds_any(after, secrets)
            || (is_text(before) || is_text(after)) && self.block.refers_to_a_secret(&path);
        let (shown_before, shown_after) =
            if is_secret { (HIDDEN.to_owned(), HIDDEN.to_owned()) } else { shown_sides(before, after) };
        let unknown = at(&self.change.after_unknown, steps);
        let is_key = matches!(steps.last(), Some(Step::Key(_)));
        let is_default_tag = path.root() == "tags_all"
            || path.root() == "tags"
                && is_key
                && after.is_null()
                && !at(&self.change.after["tags_all"], &steps[1..]).is_null();
        let was_added = origin == ChangeOrigin::State || origin == ChangeOrigin::Outside && earlier.is_null();

        let inner_names = changed_names(before, after);
        let mut steady_names = if is_secret { Vec::new() } else { changed_names(&Value::Null, after) };
        steady_names.retain(|name| inner_names.binary_search(name).is_err());
        Difference {
            before: shown_before,
            after: if is_unknown { UNKNOWN.to_owned() } else { shown_after },
            origin,
            forces_replacement: self.forcing(steps).next().is_some(),
            is_sensitive,
            holds_a_secret: is_secret || has_hidden_part(before) || has_hidden_part(after),
            is_respelled: !is_unknown && mean_the_same(before, after),
            differs_in_case: !is_unknown && !is_secret && differ_only_in_case(before, after),
            parts: if is_secret { Vec::new() } else { inner_differences(before, after, unknown) },
            is_document: document(before).is_some() && document(after).is_some(),
            conflicting_resources: Vec::new(),
            is_unknown,
            is_foreign_key: was_added && is_key && after.is_null() && !is_unknown && !is_default_tag,
            is_default_tag,
            needs_schema,
            inner_names,
            steady_names,
            setting_names: self.change.setting_names(steps),
            path: path.clone(),
        }
    }

    fn is_secret_by_name(&self, steps: &[Step]) -> bool {
        let is_value_of_a_secret = match steps {
            [outer @ .., Step::Attr(name) | Step::Key(name)] if !outer.is_empty() || name == "value" => {
                let (before, after) = self.change.sides(outer);
                is_named_secret(before, name) || is_named_secret(after, name)
            }
            [outer @ .., Step::Index(_)] => {
                let (before, after) = self.change.sides(outer);
                passes_a_secret(before) || passes_a_secret(after)
            }
            _ => false,
        };
        is_value_of_a_secret || steps.iter().filter_map(Step::name).any(is_secret_name)
    }
}
