//! Compares the plan after an edit with the one before it.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::compare::{are_alike, child, is_marked};
use super::read::{Plan, PlannedInstance};
use super::values::ChangeValues;
use crate::language::address::InstanceAddress;
use crate::language::syntax::{AttrPath, Step};

/// A change that an earlier plan did not have.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NewChange {
    pub address: InstanceAddress,
    /// `None` if it is the whole instance that is now created, replaced or destroyed.
    pub attribute: Option<String>,
}

impl Plan {
    /// Outputs do not count, because one that shows an adopted attribute now gets its real value.
    pub fn changes_beyond(&self, first: &Self) -> BTreeSet<NewChange> {
        let earlier: HashMap<_, _> =
            first.blocks.values().flatten().map(|each| (each.address.as_str(), each)).collect();
        let was_destroyed: HashSet<_> =
            first.destroyed.iter().map(|each| (each.address.as_str(), each.is_replaced)).collect();
        let whole = |address: &InstanceAddress| NewChange { address: address.clone(), attribute: None };
        let destroyed =
            self.destroyed.iter().filter(|each| !was_destroyed.contains(&(each.address.as_str(), each.is_replaced)));
        let mut new: BTreeSet<_> = destroyed.map(|each| whole(&each.address)).collect();
        for instance in
            self.blocks.values().flatten().filter(|each| each.is_created() || each.action.changes_attributes())
        {
            let Some(old) =
                earlier.get(instance.address.as_str()).filter(|old| old.is_created() == instance.is_created())
            else {
                new.insert(whole(&instance.address));
                continue;
            };
            let attributes = self.new_attributes(instance, first, old).into_iter();
            new.extend(attributes.map(|name| NewChange { address: instance.address.clone(), attribute: Some(name) }));
        }
        new
    }

    fn new_attributes(&self, instance: &PlannedInstance, first: &Self, old: &PlannedInstance) -> Vec<String> {
        let (now, then) =
            (self.values(&instance.change).unwrap_or_default(), first.values(&old.change).unwrap_or_default());
        let (now, then) = (Sides::of(&now), Sides::of(&then));
        let steps = now.parts().into_iter().filter(|step| now.at(step).goes_beyond(then.at(step)));
        steps.filter_map(|step| step.name().map(str::to_owned)).collect()
    }

    /// Whether the plan changes the attribute to a value that is known.
    pub fn changes(&self, address: &InstanceAddress, path: &AttrPath) -> bool {
        let instances = self.blocks.get(&address.block).into_iter().flatten();
        let mut changing = instances.filter(|each| each.action.changes_attributes() && each.address == *address);
        let values = changing.next().and_then(|instance| self.values(&instance.change));
        values.is_some_and(|values| values.differs(path) && !is_marked(&values.after_unknown, path.steps()))
    }
}

/// One value in one plan.
#[derive(Clone, Copy)]
struct Sides<'a> {
    before: &'a Value,
    after: &'a Value,
    unknown: &'a Value,
}

impl<'a> Sides<'a> {
    fn of(values: &'a ChangeValues) -> Self {
        Self { before: &values.before, after: &values.after, unknown: &values.after_unknown }
    }

    fn at(self, step: &Step) -> Self {
        Self { before: child(self.before, step), after: child(self.after, step), unknown: child(self.unknown, step) }
    }

    fn parts(self) -> BTreeSet<Step> {
        let members = [self.before, self.after, self.unknown].into_iter().filter_map(Value::as_object).flatten();
        let length = self.after.as_array().map_or(0, Vec::len);
        members.map(|(name, _)| Step::Key(name.clone())).chain((0..length as u64).map(Step::Index)).collect()
    }

    fn is_changed(self) -> bool {
        is_marked(self.unknown, &[]) || !are_alike(self.before, self.after)
    }

    fn goes_beyond(self, first: Self) -> bool {
        if !self.is_changed() || *first.unknown == true {
            return false;
        }
        if !first.is_changed() || *self.unknown == true {
            return true;
        }
        match (self.before, self.after, first.after) {
            _ if are_alike(self.after, first.after) => false,
            (_, Value::Object(_), _) => self.parts().iter().any(|step| self.at(step).goes_beyond(first.at(step))),
            (Value::Array(real), Value::Array(planned), Value::Array(earlier)) => {
                // The elements of a set have no positions.
                let is_in = |list: &[Value], element| list.iter().any(|other| are_alike(element, other));
                let is_lost = |element| is_in(earlier, element) && !is_in(planned, element);
                let is_known = planned.iter().all(|element| is_in(real, element) || is_in(earlier, element));
                let has_positions = real.len() == planned.len() && earlier.len() == planned.len();
                (!is_known || real.iter().any(is_lost))
                    && (!has_positions || self.parts().iter().any(|step| self.at(step).goes_beyond(first.at(step))))
            }
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn goes_beyond(real: Value, first: Value, second: Value) -> bool {
        let sides = |after| Sides { before: &real, after, unknown: &Value::Null };
        sides(&second).goes_beyond(sides(&first))
    }

    #[test]
    fn what_is_left_of_the_first_plan_is_not_new() {
        assert!(!goes_beyond(json!({ "a": 1, "b": 1 }), json!({ "a": 2, "b": 2 }), json!({ "a": 1, "b": 2 })));
        assert!(!goes_beyond(json!([{ "a": 1, "b": 1 }]), json!([{ "a": 2, "b": 2 }]), json!([{ "a": 1, "b": 2 }])));
        assert!(!goes_beyond(json!(["a", "x", "y"]), json!(["a"]), json!(["x", "a"])));
    }

    #[test]
    fn another_attribute_or_another_value_is_new() {
        assert!(goes_beyond(json!({ "a": 1, "b": 1 }), json!({ "a": 2, "b": 1 }), json!({ "a": 1, "b": 2 })));
        assert!(goes_beyond(json!(1), json!(2), json!(3)));
        assert!(goes_beyond(json!(["a", "x"]), json!(["a"]), json!(["x"])));
        assert!(goes_beyond(json!(["a", "x"]), json!(["a"]), json!(["a", "x", "z"])));
    }
}
