//! Settings that are held as a name and a value, as in a parameter group. The name says what such a setting is.

use std::collections::BTreeSet;

use serde_json::Value;

use super::compare::at;
use super::values::ChangeValues;
use crate::language::syntax::Step;

impl ChangeValues {
    /// The names of all the settings that an entry for `steps` would hide changes to.
    pub(super) fn setting_names(&self, steps: &[Step]) -> Vec<String> {
        let mut names = BTreeSet::new();
        for side in [&self.before, &self.after] {
            // A whole resource may be one setting, and then its other attributes are not a part of that.
            let is_value = steps.first().and_then(Step::name).is_some_and(|name| name.contains("value"));
            for length in usize::from(!is_value)..steps.len() {
                names.extend(names_of(at(side, &steps[..length])));
            }
            find_names(at(side, steps), &mut names);
        }
        names.into_iter().map(str::to_owned).collect()
    }
}

fn find_names<'v>(value: &'v Value, names: &mut BTreeSet<&'v str>) {
    names.extend(names_of(value));
    match value {
        Value::Array(elements) => elements.iter().for_each(|each| find_names(each, names)),
        Value::Object(members) => members.values().for_each(|each| find_names(each, names)),
        _ => {}
    }
}

/// The value's names, if it is one setting. An option of an option group is on by being there, and has no value.
fn names_of(value: &Value) -> Vec<&str> {
    if ["value", "parameter_value", "option_name"].iter().all(|key| value.get(key).is_none()) {
        return Vec::new();
    }
    let keys = ["name", "key", "option_name", "parameter_name", "parameter_key", "variable_name"];
    keys.into_iter().filter_map(|key| value[key].as_str()).collect()
}
