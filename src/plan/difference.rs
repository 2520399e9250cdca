//! The attributes that a plan changes on one instance, each at the narrowest path that
//! `ignore_changes` can take.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::compare::{are_alike, at, changed_names, is_marked, is_zero, marked_strings, restores};
use super::display::{HIDDEN, is_named_secret, shown};
use super::read::{Action, Instance, Plan};
use crate::schema::{Form, Shape};
use crate::secrets::is_secret_name;
use crate::syntax::{AttrPath, Span, Step};

const SEARCHED_KEYS: usize = 8;

/// Providers derive these from other attributes.
const DERIVED: [&str; 5] = ["id", "tags_all", "effective_labels", "terraform_labels", "effective_annotations"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The plan puts back what something else changed.
    Outside,
    /// The configuration asks for another value, or the provider always plans one.
    Configuration,
    /// It changed outside, and the configuration asks for a third value.
    Both,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Difference {
    pub path: AttrPath,
    /// Short, and safe to print.
    pub before: String,
    pub after: String,
    pub origin: Origin,
    pub forces_replacement: bool,
    #[serde(rename = "sensitive")]
    pub is_sensitive: bool,
    #[serde(skip)]
    pub is_unknown: bool,
    /// The plan removes a map key that was added outside and that the configuration does not have.
    #[serde(skip)]
    pub is_foreign_key: bool,
    /// The attributes and keys that change inside the value.
    #[serde(skip)]
    pub inner_names: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Values {
    before: Value,
    after: Value,
    after_unknown: Value,
    before_sensitive: Value,
    after_sensitive: Value,
    replace_paths: Option<Vec<Vec<Value>>>,
}

impl Plan {
    fn values(&self, span: &Span) -> Option<Values> {
        serde_json::from_slice(&self.json[span.clone()]).ok()
    }

    /// `is_written` says whether the block sets an attribute. `None` if the change cannot be read.
    pub fn differences(
        &self,
        instance: &Instance,
        shape: Option<Shape>,
        is_written: impl Fn(&AttrPath) -> bool,
    ) -> Option<Vec<Difference>> {
        let drift = instance.drift.as_ref().map_or_else(|| Some(Values::default()), |span| self.values(span))?;
        let comparison = Comparison { change: self.values(&instance.change)?, drift };
        let mut paths = Vec::new();
        for name in comparison.keys(&[]).into_iter().filter(|name| !DERIVED.contains(name)) {
            let member = shape.and_then(|shape| shape.member(name));
            if member.is_none_or(|member| !member.is_computed_only()) {
                comparison.narrow(AttrPath::attribute(name), member.map(|member| member.shape), &mut paths);
            }
        }
        let secrets = comparison.secrets();
        let differences = paths.into_iter().map(|path| comparison.describe(path, &secrets)).filter(|difference| {
            let (before, after) = comparison.change.sides(difference.path.steps());
            // A new object starts without what the provider had filled in.
            let is_reset = difference.is_unknown && after.as_array().is_none_or(Vec::is_empty)
                || instance.action == Action::Replace && after.is_null() && is_zero(before);
            difference.forces_replacement || !is_reset || is_written(&difference.path)
        });
        Some(differences.collect())
    }

    /// Those of `keys` that one of the instances has a value for once the plan is applied.
    pub fn kept_keys<'k>(&self, instances: &[&Instance], keys: &[&'k AttrPath]) -> HashSet<&'k AttrPath> {
        let mut by_map: HashMap<&[Step], HashMap<&str, &AttrPath>> = HashMap::new();
        for key in keys {
            if let Some((Step::Key(name), map)) = key.steps().split_last() {
                by_map.entry(map).or_default().insert(name, key);
            }
        }
        // With few keys, most instances can be ruled out without parsing them.
        let names: Vec<_> = by_map.values().flat_map(HashMap::keys).collect();
        let can_search = names.len() <= SEARCHED_KEYS
            && names.iter().all(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        let may_have_one = |instance: &&&Instance| {
            let json = &self.json[instance.change.clone()];
            !can_search || names.iter().any(|name| memchr::memmem::find(json, name.as_bytes()).is_some())
        };
        let mut kept = HashSet::new();
        for values in instances.iter().filter(may_have_one).filter_map(|instance| self.values(&instance.change)) {
            for (map, by_name) in &by_map {
                let members = at(&values.after, map).as_object().into_iter().flatten();
                let filled = members.filter(|(_, value)| !value.is_null());
                kept.extend(filled.filter_map(|(name, _)| by_name.get(name.as_str())));
            }
        }
        kept
    }

    /// The top-level attributes that an instance will have a real value for.
    pub fn filled_attributes(&self, instance: &Instance) -> Vec<(String, bool)> {
        let Some(Values { after: Value::Object(after), .. }) = self.values(&instance.change) else { return Vec::new() };
        let filled = after.into_iter().filter(|(name, value)| !is_zero(value) && !DERIVED.contains(&name.as_str()));
        filled.map(|(name, value)| (name, value[0].is_object())).collect()
    }
}

impl Values {
    fn sides(&self, steps: &[Step]) -> (&Value, &Value) {
        (at(&self.before, steps), at(&self.after, steps))
    }

    fn marks(&self) -> [(&Value, &Value); 2] {
        [(&self.before, &self.before_sensitive), (&self.after, &self.after_sensitive)]
    }

    /// A key with an empty value, as tags often have, differs from no key.
    fn differs(&self, path: &AttrPath) -> bool {
        let (before, after) = self.sides(path.steps());
        if let Some(Step::Key(_)) = path.steps().last() {
            before.is_null() != after.is_null() || !are_alike(before, after)
        } else {
            !are_alike(before, after)
        }
    }
}

struct Comparison {
    change: Values,
    drift: Values,
}

impl Comparison {
    fn keys(&self, steps: &[Step]) -> BTreeSet<&str> {
        let trees = [&self.change.before, &self.change.after, &self.change.after_unknown];
        trees
            .into_iter()
            .filter_map(|tree| at(tree, steps).as_object())
            .flat_map(|members| members.keys().map(String::as_str))
            .collect()
    }

    fn marks(&self) -> impl Iterator<Item = (&Value, &Value)> {
        self.change.marks().into_iter().chain(self.drift.marks())
    }

    fn secrets(&self) -> Vec<&str> {
        let mut secrets = Vec::new();
        self.marks().for_each(|(value, marks)| marked_strings(value, marks, &mut secrets));
        secrets
    }

    /// Collects the changed paths at or below `path`.
    fn narrow(&self, path: AttrPath, shape: Option<Shape>, changed: &mut Vec<AttrPath>) {
        let steps = path.steps();
        let (before, after) = self.change.sides(steps);
        let is_whole =
            *at(&self.change.after_unknown, steps) == true || self.marks().any(|(_, marks)| *at(marks, steps) == true);
        let is_map = |value: &Value| value.is_object() || value.is_null();
        let parts: Vec<(Step, Option<Shape>)> = match (shape.map(Shape::form), before, after) {
            _ if is_whole || before == after && !is_marked(&self.change.after_unknown, steps) => Vec::new(),
            (Some(Form::Map(element)), ..) => {
                self.keys(steps).into_iter().map(|key| (Step::Key(key.to_owned()), Some(element))).collect()
            }
            // Without a schema, only a map can gain or lose a key. An array may be a set, and stays whole.
            (None, ..)
                if is_map(before)
                    && is_map(after)
                    && self.keys(steps).iter().any(|key| before.get(key).is_none() || after.get(key).is_none()) =>
            {
                self.keys(steps).into_iter().map(|key| (Step::Key(key.to_owned()), None)).collect()
            }
            (Some(Form::List(element)), Value::Array(before), Value::Array(after))
                if before.len() == after.len() && matches!(element.form(), Form::Object) =>
            {
                (0..before.len() as u64).map(|index| (Step::Index(index), Some(element))).collect()
            }
            (Some(Form::Object), Value::Object(_), Value::Object(_)) => {
                let members =
                    self.keys(steps).into_iter().map(|name| (name, shape.and_then(|shape| shape.member(name))));
                let settable = members.filter(|(_, member)| member.is_none_or(|member| !member.is_computed_only()));
                settable
                    .map(|(name, member)| (Step::Attr(name.to_owned()), member.map(|member| member.shape)))
                    .collect()
            }
            _ => Vec::new(),
        };
        if parts.is_empty() && (self.change.differs(&path) || is_marked(&self.change.after_unknown, steps)) {
            changed.push(path.clone());
        }
        for (step, shape) in parts {
            self.narrow(path.join([step]), shape, changed);
        }
    }

    fn describe(&self, path: AttrPath, secrets: &[&str]) -> Difference {
        let steps = path.steps();
        let (before, after) = self.change.sides(steps);
        let earlier = at(&self.drift.before, steps);
        let is_unknown = is_marked(&self.change.after_unknown, steps);
        let origin = match self.drift.differs(&path) {
            true if restores(after, earlier) && !(is_unknown && after.is_null()) => Origin::Outside,
            true => Origin::Both,
            false => Origin::Configuration,
        };
        let is_sensitive = self.marks().any(|(_, marks)| is_marked(marks, steps));
        let is_value_of_a_secret = |(last, outer): (&Step, &[Step])| {
            let (before, after) = self.change.sides(outer);
            matches!(last, Step::Attr(name) if !outer.is_empty() && (is_named_secret(before, name) || is_named_secret(after, name)))
        };
        let is_secret = is_sensitive
            || steps.iter().filter_map(Step::name).any(is_secret_name)
            || steps.split_last().is_some_and(is_value_of_a_secret);
        let show = |value, other| if is_secret { HIDDEN.to_owned() } else { shown(value, other, secrets) };
        let is_default_tag = path.root() == "tags" && !at(&self.change.after["tags_all"], &steps[1..]).is_null();
        let leads_here = |forcing: &Vec<Value>| {
            forcing.iter().zip(steps).all(|(part, step)| match step {
                Step::Index(index) => part == index,
                named => part.as_str() == named.name(),
            })
        };
        Difference {
            before: show(before, after),
            after: if is_unknown { "(known after apply)".to_owned() } else { show(after, before) },
            origin,
            forces_replacement: self.change.replace_paths.iter().flatten().any(leads_here),
            is_sensitive,
            is_unknown,
            inner_names: changed_names(before, after),
            is_foreign_key: origin == Origin::Outside
                && matches!(steps.last(), Some(Step::Key(_)))
                && earlier.is_null()
                && after.is_null()
                && !is_default_tag,
            path,
        }
    }
}
