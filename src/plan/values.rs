//! The values of one instance, which are parsed only when it is looked at.

use foldhash::{HashMap, HashSet};
use serde::Deserialize;
use serde_json::Value;

use super::compare::{are_alike, at, is_zero, marked_strings};
use super::display::{has_hidden_part, holds_any};
use super::read::{Plan, PlannedInstance};
use super::variables::strings_under_secret_names;
use crate::language::secrets::is_secret_name;
use crate::language::syntax::{AttrPath, Step};
use crate::system::text::Span;

const SEARCHED_KEYS: usize = 8;

/// Providers derive these from other attributes.
pub(super) const DERIVED: [&str; 5] =
    ["id", "tags_all", "effective_labels", "terraform_labels", "effective_annotations"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ChangeValues {
    pub before: Value,
    pub after: Value,
    pub after_unknown: Value,
    before_sensitive: Value,
    after_sensitive: Value,
    pub replace_paths: Option<Vec<Vec<Value>>>,
}

impl Plan {
    pub(super) fn values(&self, span: &Span) -> Option<ChangeValues> {
        serde_json::from_slice(&self.json.get(span)?).ok()
    }

    /// The attributes of the real object, as the plan refreshed them. They may be secrets.
    pub fn real_values(&self, instance: &PlannedInstance) -> Value {
        self.values(&instance.change).unwrap_or_default().before
    }

    /// The real attributes and the planned ones. They may be secrets.
    pub fn sides(&self, instance: &PlannedInstance) -> (Value, Value) {
        let ChangeValues { before, after, .. } = self.values(&instance.change).unwrap_or_default();
        (before, after)
    }

    /// Whether the plan has this variable of the root module, and nothing in it suggests that the value is a secret.
    pub fn may_show_variable(&self, name: &str) -> bool {
        let Some(variable) = self.variables.get(name) else { return false };
        if variable.is_confidential
            || variable.value.is_null()
            || is_secret_name(name)
            || has_hidden_part(&variable.value)
        {
            return false;
        }
        // A module or a provider may take it as a secret, although the root does not say that it is one.
        let mut own = Vec::new();
        strings_under_secret_names(&variable.value, true, &mut own);
        let is_secret_in = |values: ChangeValues| {
            let mut secrets = Vec::new();
            for (value, marks) in values.marks() {
                marked_strings(value, marks, &mut secrets);
                strings_under_secret_names(value, false, &mut secrets);
            }
            secrets.into_iter().any(|secret| !secret.is_empty() && holds_any(&secret.into(), &own))
        };
        !self.blocks.values().flatten().any(|instance| self.values(&instance.change).is_none_or(is_secret_in))
    }

    /// Whether the value holds a text that is marked as sensitive on any instance that changes.
    pub(super) fn has_copied_secret(&self, value: &Value) -> bool {
        let find = || {
            let changing = self.blocks.values().flatten().filter(|instance| instance.action.changes_attributes());
            let mut all = HashSet::default();
            for values in changing.filter_map(|instance| self.values(&instance.change)) {
                let mut secrets = Vec::new();
                values.marks().into_iter().for_each(|(value, marks)| marked_strings(value, marks, &mut secrets));
                all.extend(secrets.into_iter().map(str::to_owned));
            }
            all
        };
        let mut texts = Vec::new();
        strings_under_secret_names(value, true, &mut texts);
        texts.into_iter().any(|text| self.changing_secrets.get_or_init(find).contains(text))
    }

    /// Those of `keys` that one of the instances has a value for once the plan is applied.
    pub fn kept_keys<'k>(&self, instances: &[&PlannedInstance], keys: &[&'k AttrPath]) -> HashSet<&'k AttrPath> {
        let mut by_map: HashMap<&[Step], HashMap<&str, &AttrPath>> = HashMap::default();
        for key in keys {
            if let Some((Step::Key(name), map)) = key.steps().split_last() {
                by_map.entry(map).or_default().insert(name, key);
            }
        }
        // With few keys, most instances can be ruled out without parsing them.
        let names: Vec<_> = by_map.values().flat_map(HashMap::keys).collect();
        let can_search = names.len() <= SEARCHED_KEYS
            && names.iter().all(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        let may_have_one = |instance: &&&PlannedInstance| {
            let json = self.json.get(&instance.change).unwrap_or_default();
            !can_search || names.iter().any(|name| memchr::memmem::find(&json, name.as_bytes()).is_some())
        };
        let mut kept = HashSet::default();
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
    pub fn filled_attributes(&self, instance: &PlannedInstance) -> Vec<(String, bool)> {
        let Some(ChangeValues { after: Value::Object(after), .. }) = self.values(&instance.change) else {
            return Vec::new();
        };
        let filled = after.into_iter().filter(|(name, value)| has_a_value(value) && !DERIVED.contains(&name.as_str()));
        filled.map(|(name, value)| (name, value[0].is_object())).collect()
    }
}

/// A provider may store a block that nobody has written, with a zero in each attribute.
fn has_a_value(value: &Value) -> bool {
    match value {
        Value::Array(blocks) if value[0].is_object() => {
            blocks.iter().filter_map(Value::as_object).flat_map(|block| block.values()).any(has_a_value)
        }
        _ => !is_zero(value),
    }
}

impl ChangeValues {
    pub fn sides(&self, steps: &[Step]) -> (&Value, &Value) {
        (at(&self.before, steps), at(&self.after, steps))
    }

    pub fn marks(&self) -> [(&Value, &Value); 2] {
        [(&self.before, &self.before_sensitive), (&self.after, &self.after_sensitive)]
    }

    /// A key with an empty value, as tags often have, differs from no key.
    pub fn differs(&self, path: &AttrPath) -> bool {
        let (before, after) = self.sides(path.steps());
        if let Some(Step::Key(_)) = path.steps().last() {
            before.is_null() != after.is_null() || !are_alike(before, after)
        } else {
            !are_alike(before, after)
        }
    }
}
