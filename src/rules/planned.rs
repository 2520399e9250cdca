//! Decides a condition by the values that a plan gives one instance. A plan knows much that the code leaves open, such
//! as the id that a remote module returns.

use serde_json::Value as Json;

use super::condition::{Condition, Sibling};
use super::evaluate::is_spelled;
use super::query::ResourceQuery;
use crate::config::terraform::Truth;
use crate::language::syntax::{AttrPath, Step};
use crate::plan::{Plan, PlannedInstance};

/// One instance of the resource of a query, with its values before and after the plan.
pub struct ResourceInPlan<'p, 'a> {
    query: ResourceQuery<'p, 'a>,
    plan: &'p Plan,
    instance: &'p PlannedInstance,
    before: Json,
    after: Json,
}

impl<'p, 'a> ResourceInPlan<'p, 'a> {
    pub fn new(query: ResourceQuery<'p, 'a>, plan: &'p Plan, instance: &'p PlannedInstance) -> Self {
        let (before, after) = plan.sides(instance);
        Self { query, plan, instance, before, after }
    }

    pub(super) fn decide(&self, condition: &Condition) -> Truth {
        let is_one_of =
            |path, wanted: &[hcl::Value]| self.any_text(path, |text| wanted.iter().any(|each| is_spelled(each, text)));
        match condition {
            Condition::And(left, right) => self.decide(left).and(|| self.decide(right)),
            Condition::Or(left, right) => self.decide(left).or(|| self.decide(right)),
            Condition::Not(inner) => !self.decide(inner),
            // These two settle what the code leaves undecided. What a plan leaves undecided stays so.
            Condition::Maybe(inner) | Condition::Surely(inner) => self.decide(inner),
            // A plan also has the values that the provider fills in.
            test if test.argument().is_some_and(|path| !self.query.writes(path)) => Truth::False,
            Condition::Set(path) => self.any_text(path, |_| true),
            Condition::OneOf(path, values) => is_one_of(path, values),
            Condition::Holds(path, value) => is_one_of(path, std::slice::from_ref(value)),
            Condition::Matches(path, pattern) => self.any_text(path, |text| pattern.is_match(text)),
            Condition::Ignored(path) => self.query.resource.ignores(path).into(),
            Condition::Version(wanted) => self.query.has_version(self.query.resource, *wanted),
            Condition::Sibling(sibling) => self.has_sibling(sibling).into(),
            _ => Truth::Undecided,
        }
    }

    /// A value that is missing may be one that is not known until apply.
    fn any_text(&self, path: &AttrPath, test: impl Fn(&str) -> bool) -> Truth {
        let test = |value: &Json| match value {
            Json::Null => Truth::Undecided,
            Json::String(text) => test(text).into(),
            Json::Object(_) => test("").into(),
            other => test(&other.to_string()).into(),
        };
        Truth::any(elements_at(&self.after, path.steps()).into_iter().map(test))
    }

    /// What this instance lacks has to be what the plan takes away from it, since the other may be in another account.
    fn has_sibling(&self, Sibling { resource_type, same, lacking }: &Sibling) -> bool {
        let others = self.plan.alike(resource_type, same, &self.after);
        let mut others = others.into_iter().filter(|other| other.address != self.instance.address);
        let Some((own, theirs)) = lacking else { return others.next().is_some() };
        let kept = elements_at(&self.after, own.steps());
        let mut taken = elements_at(&self.before, own.steps());
        taken.retain(|each| !each.is_null() && !kept.contains(each));
        !taken.is_empty()
            && others.any(|other| {
                elements_at(&self.plan.sides(other).1, theirs.steps()).iter().any(|each| taken.contains(each))
            })
    }
}

/// Without an index, a path reaches every block of its name, and every element of a list.
fn elements_at<'v>(value: &'v Json, steps: &[Step]) -> Vec<&'v Json> {
    match (value, steps) {
        (_, [Step::Index(index), rest @ ..]) => {
            elements_at(&value[usize::try_from(*index).unwrap_or(usize::MAX)], rest)
        }
        (Json::Array(elements), _) => elements.iter().flat_map(|element| elements_at(element, steps)).collect(),
        (_, [Step::Attr(name) | Step::Key(name), rest @ ..]) => elements_at(&value[name], rest),
        (_, []) => vec![value],
    }
}
