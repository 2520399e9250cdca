//! The attributes that a change touches, each at the narrowest path that `ignore_changes` is known to take.

use std::collections::BTreeSet;

use serde_json::Value;

use super::compare::{at, is_marked};
use super::spelling::mean_the_same;
use super::values::{ChangeValues, DERIVED};
use crate::config::schema::{Shape, ShapeKind};
use crate::language::syntax::{AttrPath, Step};

/// Every provider that has an attribute of one of these names makes it a map.
const MAPS: [&str; 4] = ["tags", "labels", "annotations", "custom_attributes"];

/// What the configuration and the schemas say about a resource.
pub trait ResourceBlock {
    fn shape(&self) -> Option<Shape<'_>>;

    fn writes(&self, path: &AttrPath) -> bool;

    /// Whether it is written as a nested block, and not as an argument.
    fn is_nested_block(&self, path: &AttrPath) -> bool;

    fn takes_any_type(&self, attribute: &str) -> bool;

    /// Whether its value is known to be a tuple or a list, and so not a set.
    fn is_sequence(&self, path: &AttrPath) -> bool;

    /// Whether its value is made from a variable or a local that has a secret's name.
    fn refers_to_a_secret(&self, path: &AttrPath) -> bool;
}

/// A block whose code was not read.
pub struct UnseenBlock;

impl ResourceBlock for UnseenBlock {
    fn shape(&self) -> Option<Shape<'_>> {
        None
    }

    fn writes(&self, _: &AttrPath) -> bool {
        false
    }

    fn is_nested_block(&self, _: &AttrPath) -> bool {
        false
    }

    fn takes_any_type(&self, _: &str) -> bool {
        false
    }

    fn is_sequence(&self, _: &AttrPath) -> bool {
        false
    }

    fn refers_to_a_secret(&self, _: &AttrPath) -> bool {
        false
    }
}

pub(super) struct InstanceChange<'b> {
    pub change: ChangeValues,
    pub drift: ChangeValues,
    pub block: &'b dyn ResourceBlock,
}

pub(super) struct ChangedPath {
    pub path: AttrPath,
    /// A schema might allow a narrower path.
    pub needs_schema: bool,
}

impl InstanceChange<'_> {
    pub fn changed(&self) -> Vec<ChangedPath> {
        let (mut changed, shape) = (Vec::new(), self.block.shape());
        for name in self.keys(&[]).into_iter().filter(|name| !DERIVED.contains(name)) {
            let member = shape.and_then(|shape| shape.member(name));
            if member.is_none_or(|member| !member.is_computed_only()) {
                self.narrow(AttrPath::attribute(name), member.map(|member| member.shape), &mut changed);
            }
        }
        // A tag from the provider's `default_tags` may show nowhere else.
        let all_tags = AttrPath::attribute("tags_all");
        for key in self.keys(all_tags.steps()) {
            let [own, path] =
                ["tags", "tags_all"].map(|map| AttrPath::attribute(map).join([Step::Key(key.to_owned())]));
            if self.change.differs(&path)
                && !self.change.differs(&own)
                && !is_marked(&self.change.after_unknown, all_tags.steps())
            {
                changed.push(ChangedPath { path, needs_schema: false });
            }
        }
        changed
    }

    pub fn marks(&self) -> impl Iterator<Item = (&Value, &Value)> {
        self.change.marks().into_iter().chain(self.drift.marks())
    }

    /// Each path that forces the replacement and agrees with `steps` as far as both go.
    pub fn forcing(&self, steps: &[Step]) -> impl Iterator<Item = &Vec<Value>> {
        let is_same = |(part, step): (&Value, &Step)| match step {
            Step::Index(index) => part == index,
            named => part.as_str() == named.name(),
        };
        self.change.replace_paths.iter().flatten().filter(move |forcing| forcing.iter().zip(steps).all(is_same))
    }

    fn keys(&self, steps: &[Step]) -> BTreeSet<&str> {
        let trees = [&self.change.before, &self.change.after, &self.change.after_unknown];
        trees
            .into_iter()
            .filter_map(|tree| at(tree, steps).as_object())
            .flat_map(|members| members.keys().map(String::as_str))
            .collect()
    }

    fn narrow(&self, path: AttrPath, shape: Option<Shape>, changed: &mut Vec<ChangedPath>) {
        let steps = path.steps();
        let (before, after) = self.change.sides(steps);
        let is_unknown = is_marked(&self.change.after_unknown, steps);
        if before == after && !is_unknown {
            return;
        }
        let is_whole =
            *at(&self.change.after_unknown, steps) == true || self.marks().any(|(_, marks)| *at(marks, steps) == true);
        let shape = shape.filter(|shape| !matches!(shape.form(), ShapeKind::Any));
        let parts = match shape {
            _ if is_whole => Vec::new(),
            Some(shape) => self.parts_by_schema(steps, shape),
            None => self.evident_parts(&path).into_iter().map(|step| (step, None)).collect(),
        };
        if parts.is_empty() && (self.change.differs(&path) || is_unknown) {
            let has_members = |value: &Value| value.is_object() || value[0].is_object();
            let is_opaque = shape.is_none() && !is_whole && !self.block.takes_any_type(path.root());
            changed.push(ChangedPath {
                path: path.clone(),
                needs_schema: is_opaque && has_members(before) && has_members(after),
            });
        }
        for (step, shape) in parts {
            self.narrow(path.join([step]), shape, changed);
        }
    }

    fn parts_by_schema<'s>(&self, steps: &[Step], shape: Shape<'s>) -> Vec<(Step, Option<Shape<'s>>)> {
        match (shape.form(), self.change.sides(steps)) {
            (ShapeKind::Map(element), _) => {
                self.keys(steps).into_iter().map(|key| (Step::Key(key.to_owned()), Some(element))).collect()
            }
            (ShapeKind::List(element), (Value::Array(before), Value::Array(after)))
                if before.len() == after.len() && matches!(element.form(), ShapeKind::Object) =>
            {
                (0..before.len() as u64).map(|index| (Step::Index(index), Some(element))).collect()
            }
            (ShapeKind::Object, (Value::Object(_), Value::Object(_))) => {
                let members = self.keys(steps).into_iter().map(|name| (name, shape.member(name)));
                let settable = members.filter(|(_, member)| member.is_none_or(|member| !member.is_computed_only()));
                settable
                    .map(|(name, member)| (Step::Attr(name.to_owned()), member.map(|member| member.shape)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// A plan writes a set like a list, and a map like an object. These are the parts that it proves all the same.
    fn evident_parts(&self, path: &AttrPath) -> Vec<Step> {
        let (steps, keys) = (path.steps(), self.keys(path.steps()));
        let each_key = |step: fn(String) -> Step| keys.iter().map(|key| step((*key).to_owned())).collect();
        let is_map = |value: &Value| value.is_object() || value.is_null();
        let takes_any_type = self.block.takes_any_type(path.root());
        // In a value of any type, an element may be a map as well as an object.
        let is_block_in_list = matches!(steps.last(), Some(Step::Index(_))) && !takes_any_type;
        match self.change.sides(steps) {
            (Value::Object(_), Value::Object(_)) if is_block_in_list || self.block.is_nested_block(path) => {
                each_key(Step::Attr)
            }
            (before, after) if is_map(before) && is_map(after) => {
                let has_other_keys = keys.iter().any(|key| before.get(key).is_none() || after.get(key).is_none());
                let is_named_map = steps.last().and_then(Step::name).is_some_and(|name| MAPS.contains(&name));
                if has_other_keys || is_named_map || takes_any_type { each_key(Step::Key) } else { Vec::new() }
            }
            (before @ Value::Array(old), after @ Value::Array(new)) if old.len() == new.len() => {
                // Another order is a change to the whole.
                let is_list = takes_any_type && self.block.is_sequence(path) && !mean_the_same(before, after)
                    || self.forcing(steps).any(|forcing| forcing.get(steps.len()).is_some_and(Value::is_u64));
                if is_list { (0..old.len() as u64).map(Step::Index).collect() } else { Vec::new() }
            }
            _ => Vec::new(),
        }
    }
}
