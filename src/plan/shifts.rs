//! Finds the instances that have taken one another's places, because a list behind `count` lost or gained an element.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::compare::{at, is_marked};
use super::display::{has_hidden_part, holds_any};
use super::likeness::{is_name, leaves};
use super::read::{Plan, PlannedAction, PlannedInstance};
use super::renames::MovedBlock;
use super::values::ChangeValues;
use crate::language::address::{InstanceAddress, split_outside_keys};
use crate::language::secrets::is_secret_name;
use crate::language::syntax::Step;
use crate::language::syntax::expression::quote;

/// A resource or a module call whose instances have shifted.
///
/// Take `"email"` out of `["billing", "email", "search"]`, and `q[1]` becomes what `q[2]` was.
#[derive(Debug)]
pub struct Shift {
    /// The address of the block that has `count`, such as `module.app.aws_sns_topic.q`.
    pub counted: String,
    /// The instances that the plan changes, in it or below it.
    pub changed: Vec<InstanceAddress>,
    /// For each index that will exist, the one whose object belongs there.
    sources: BTreeMap<usize, usize>,
    /// A value that tells the future instances apart, in their order. `None` if there is none that may be printed.
    labels: Option<Vec<String>>,
}

/// The instances of one resource below a counted block, by the index of that block.
type Series<'p> = BTreeMap<usize, &'p PlannedInstance>;

impl Shift {
    /// The `moved` blocks that go with `for_each`. Under `count` there are none, because Terraform moves no object to an
    /// address that is taken. The keys are the first of `lists` whose elements show in the instances' values.
    pub fn moved_blocks(&self, lists: &[Vec<String>]) -> Option<(Vec<String>, Vec<MovedBlock>)> {
        let labels = self.labels.as_ref()?;
        let fits = |list: &&Vec<String>| {
            list.len() == labels.len()
                && are_distinct(list)
                && labels.iter().zip(*list).all(|(all, key)| all.contains(key))
        };
        let keys = lists.iter().find(fits).unwrap_or(labels);
        let block = |(&new, old): (&usize, &usize)| {
            let to = format!("{}[{}]", self.counted, quote(keys.get(new)?));
            Some(MovedBlock { from: format!("{}[{old}]", self.counted), to })
        };
        Some((keys.clone(), self.sources.iter().map(block).collect::<Option<_>>()?))
    }
}

fn are_distinct(texts: &[String]) -> bool {
    texts.iter().collect::<HashSet<_>>().len() == texts.len()
}

impl Plan {
    pub fn shifts(&self) -> Vec<Shift> {
        let mut counted: BTreeMap<_, BTreeMap<_, Series>> = BTreeMap::new();
        for instance in self.instances().filter(|each| !each.is_deposed && each.address.as_str().contains('[')) {
            let parts = split_outside_keys(instance.address.as_str(), '.');
            for (position, part) in parts.iter().enumerate() {
                let Some((name, index)) = part.strip_suffix(']').and_then(|part| part.split_once('[')) else {
                    continue;
                };
                let Ok(index) = index.parse() else { continue };
                let series = counted.entry([&parts[..position], &[name]].concat().join(".")).or_default();
                series.entry(parts[position + 1..].join(".")).or_default().insert(index, instance);
            }
        }
        counted
            .into_iter()
            .filter_map(|(address, all)| self.shift_in(address, &all.into_values().collect::<Vec<_>>()))
            .collect()
    }

    fn shift_in(&self, counted: String, all: &[Series]) -> Option<Shift> {
        let instances = || all.iter().flatten();
        let indexes = |but: PlannedAction| -> BTreeSet<_> {
            instances().filter(|(_, each)| each.action != but).map(|(index, _)| *index).collect()
        };
        let (old, new) = (indexes(PlannedAction::Create), indexes(PlannedAction::Delete));
        let found = all.iter().filter_map(|series| self.shifted_values(series, old != new));
        let (ShiftedValues { mut sources, labels }, _) = found
            .map(|each| {
                let rank = (each.sources.len(), each.labels.as_ref().is_some_and(|labels| labels.len() == new.len()));
                (each, rank)
            })
            .max_by_key(|(_, rank)| *rank)?;
        let taken: BTreeSet<_> = sources.values().copied().collect();
        for &index in old.intersection(&new).filter(|index| !taken.contains(index)) {
            sources.entry(index).or_insert(index);
        }
        let changed = instances().filter(|(_, each)| is_changed(each)).map(|(_, each)| each.address.clone());
        let labels = labels.filter(|labels| labels.len() == new.len() && !self.is_partial);
        Some(Shift { counted, changed: changed.collect(), sources, labels })
    }

    /// Looks for a value that one instance has now, and another is planned to get.
    fn shifted_values(&self, series: &Series, is_resized: bool) -> Option<ShiftedValues> {
        if series.values().filter(|each| is_changed(each)).count() < 2 {
            return None;
        }
        let parsed = series.iter().map(|(&index, instance)| Some((index, self.values(&instance.change)?)));
        let values: BTreeMap<_, _> = parsed.collect::<Option<_>>()?;
        let mut columns: BTreeMap<String, Column> = BTreeMap::new();
        for (&index, each) in &values {
            for (attribute, value) in leaves(&each.before) {
                columns.entry(attribute).or_default().holders.entry(value).or_default().push(index);
            }
            // To put back what was changed outside is no shift.
            let drift = series[&index].drift.as_ref().and_then(|span| self.values(span)).unwrap_or_default();
            let earlier = leaves(&drift.before);
            for leaf in leaves(&each.after) {
                let was_its_own = earlier.binary_search(&leaf).is_ok();
                columns.entry(leaf.0).or_default().wanted.entry(index).or_default().push((leaf.1, was_its_own));
            }
        }
        let is_replaced = series.values().any(|each| each.action == PlannedAction::Replace);
        let in_column = |(attribute, column): (&String, &Column)| {
            let is_name = attribute.rsplit('.').next().is_some_and(|last| is_name(&last.to_lowercase()));
            // Sizes that go from [small, medium] to [medium, large] are two edits.
            if !is_name && !is_resized && !is_replaced {
                return None;
            }
            let labels = column.labels().filter(|labels| self.may_be_keys(attribute, labels, values.values()));
            Some((ShiftedValues { sources: column.sources()?, labels }, is_name))
        };
        let rank = |(each, is_name): &(ShiftedValues, bool)| (each.sources.len(), each.labels.is_some(), *is_name);
        columns.iter().filter_map(in_column).max_by_key(rank).map(|(each, _)| each)
    }

    fn may_be_keys<'v>(
        &self,
        attribute: &str,
        labels: &[String],
        mut all: impl Iterator<Item = &'v ChangeValues>,
    ) -> bool {
        let root = [Step::Attr(attribute.split('.').next().unwrap_or_default().to_owned())];
        let secrets: Vec<_> = self.secrets.iter().map(String::as_str).collect();
        let is_secret = |(value, marks)| {
            is_marked(marks, &root) || has_hidden_part(at(value, &root)) || holds_any(at(value, &root), &secrets)
        };
        !attribute.split('.').any(is_secret_name)
            && labels.iter().all(|label| label.len() <= LONGEST_KEY && !label.contains('\n'))
            && !all.any(|values| values.marks().into_iter().any(is_secret))
    }
}

const LONGEST_KEY: usize = 100;

fn is_changed(instance: &PlannedInstance) -> bool {
    instance.action.changes_attributes() || matches!(instance.action, PlannedAction::Create | PlannedAction::Delete)
}

struct ShiftedValues {
    /// For each index that gets a value, the one that has it now.
    sources: BTreeMap<usize, usize>,
    labels: Option<Vec<String>>,
}

/// One attribute of all the instances of a series.
#[derive(Default)]
struct Column {
    /// The indexes that have each value now.
    holders: HashMap<String, Vec<usize>>,
    /// The values that each index will have, and whether it had them before an outside change.
    wanted: BTreeMap<usize, Vec<(String, bool)>>,
}

impl Column {
    /// `None` unless the attribute tells the instances apart, and some value goes from one to another.
    fn sources(&self) -> Option<BTreeMap<usize, usize>> {
        self.labels()?;
        let mut sources = BTreeMap::new();
        for (&index, wanted) in &self.wanted {
            let (value, was_its_own) = &wanted[0];
            match self.holders.get(value).map(Vec::as_slice) {
                Some(&[holder]) if holder != index && !was_its_own => {
                    sources.insert(index, holder);
                }
                Some([_, _, ..]) => return None,
                _ => {}
            }
        }
        (!sources.is_empty()).then_some(sources)
    }

    fn labels(&self) -> Option<Vec<String>> {
        let only =
            |wanted: &Vec<(String, bool)>| if let [(value, _)] = &wanted[..] { Some(value.clone()) } else { None };
        self.wanted.values().map(only).collect::<Option<Vec<_>>>().filter(|labels| are_distinct(labels))
    }
}
