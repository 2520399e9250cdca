//! Whether a value has changed. Where the two versions compute it in different ways, that cannot be told.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::both::Both;
use super::evaluation::RootEvaluation;
use super::parts::{Form, HOLE, Parts, ReferredAttribute};
use crate::config::schema::{Shape, ShapeKind};
use crate::language::eval::Value;

/// Their results do not depend on the order of a list.
const UNORDERED: [&str; 4] = ["toset", "setunion", "sort", "data."];

pub(super) struct ValueComparison<'r, 'e> {
    /// It tells whether a resource that the old code refers to is still there.
    pub new: &'r mut RootEvaluation<'e>,
}

/// What the provider makes of the value in one place of a resource.
#[derive(Default, Clone, Copy)]
pub(super) struct ProviderView<'s> {
    shape: Option<Shape<'s>>,
    /// It lies in a set. The schema does not tell what that holds, so no order counts there.
    is_unordered: bool,
    /// The provider keeps what it has if the code stops setting it.
    is_computed: bool,
}

enum Verdict {
    /// Two values of which nothing is known count as the same.
    Same,
    Unclear,
    Changed(Vec<Both<Value>>),
}

const CHANGED: Verdict = Verdict::Changed(Vec::new());
const ABSENT: &Parts = &Parts { form: Form::Absent, values: Vec::new() };

impl<'s> ProviderView<'s> {
    pub fn of_resource(shape: Option<Shape<'s>>) -> Self {
        Self { shape, ..Self::default() }
    }

    pub fn member(self, key: &str) -> Self {
        let member = self.shape.and_then(|shape| shape.member(key));
        let shape = match self.shape.map(Shape::form) {
            Some(ShapeKind::List(element) | ShapeKind::Map(element)) => Some(element),
            _ => member.map(|member| member.shape),
        };
        Self {
            shape,
            is_unordered: self.is_unordered || matches!(shape.map(Shape::form), Some(ShapeKind::Set)),
            is_computed: member.is_some_and(|member| member.is_optional_and_computed()),
        }
    }

    /// For the operands of what computes the value.
    fn operand(self, operation: &str) -> Self {
        let is_unordered = self.is_unordered || UNORDERED.iter().any(|name| operation.starts_with(name));
        Self { is_unordered, ..Self::default() }
    }
}

impl ValueComparison<'_, '_> {
    /// The values of the first part that has changed, and then those of all that it is a part of.
    pub fn difference(&mut self, parts: Both<&Parts>, view: ProviderView) -> Option<Vec<Both<Value>>> {
        if let Verdict::Changed(values) = self.compare(parts.old, parts.new, view) { Some(values) } else { None }
    }

    fn compare(&mut self, old: &Parts, new: &Parts, view: ProviderView) -> Verdict {
        let is_unset = matches!(new.form, Form::Absent) || new.values.first() == Some(&Value::Null);
        if view.is_computed && is_unset {
            return Verdict::Same;
        }
        let mut verdict = self.compare_forms(old, new, view);
        if let Verdict::Changed(values) = &mut verdict {
            let at = |depth| Both { old, new }.map(|parts| parts.values.get(depth).cloned().unwrap_or(Value::Null));
            values.extend((0..old.values.len().max(new.values.len())).map(at));
        }
        verdict
    }

    fn compare_forms(&mut self, old: &Parts, new: &Parts, view: ProviderView) -> Verdict {
        use Form::{Absent, Computed, Empty, List, Object, OneOf, Operation, Scalar, Text, Unknown};
        match (&old.form, &new.form) {
            (Absent | Empty, Absent | Empty) | (Unknown, Unknown) => Verdict::Same,
            (Scalar(old), Scalar(new)) => changed_if(old != new),
            (List(old), List(new)) => self.lists(old, new, view),
            (Object(old), Object(new)) => self.objects(old, new, view),
            (Object(old), Absent | Empty) => self.objects(old, &BTreeMap::new(), view),
            (Absent | Empty, Object(new)) => self.objects(&BTreeMap::new(), new, view),
            (Absent | Empty, Scalar(_) | List(_) | Text(..)) | (Scalar(_) | List(_) | Text(..), Absent | Empty) => {
                CHANGED
            }
            (Absent, Operation(..) | Computed(_)) if is_never_null(new) => CHANGED,
            (Operation(..) | Computed(_), Absent) if is_never_null(old) => CHANGED,
            (OneOf(old), OneOf(new)) => {
                any_of(old.iter().filter_map(|(key, old)| Some(self.compare(old, new.get(key)?, view))))
            }
            (Text(old, old_holes), Text(new, new_holes)) if old == new => {
                self.operands(old_holes, new_holes, ProviderView::default())
            }
            (Text(old, _), Text(new, _)) => texts(old, new),
            (Scalar(known), Text(open, _)) | (Text(open, _), Scalar(known)) => texts(std::slice::from_ref(known), open),
            (Operation(name, old), Operation(other, new)) if name == other => {
                self.operands(old, new, view.operand(name))
            }
            (Computed(old), Computed(new)) => changed_if(self.is_other_attribute(old, new)),
            _ => Verdict::Unclear,
        }
    }

    /// If one operand is written in another way, the others may have been turned round with it.
    fn operands(&mut self, old: &[Parts], new: &[Parts], view: ProviderView) -> Verdict {
        let verdicts: Vec<_> = old.iter().zip(new).map(|(old, new)| self.compare(old, new, view)).collect();
        if old.len() != new.len() || verdicts.iter().any(|verdict| matches!(verdict, Verdict::Unclear)) {
            return Verdict::Unclear;
        }
        any_of(verdicts.into_iter())
    }

    fn lists(&mut self, old: &[Parts], new: &[Parts], view: ProviderView) -> Verdict {
        if old.len() != new.len() {
            return CHANGED;
        }
        let element = view.member("0");
        if !view.is_unordered {
            return any_of(old.iter().zip(new).map(|(old, new)| self.compare(old, new, element)));
        }
        // An element is mostly where it was, so the search for it ends at once.
        let (mut left, mut gone): (VecDeque<_>, _) = (new.iter().collect(), None);
        for old in old {
            let same = left.iter().position(|new| !matches!(self.compare(old, new, element), Verdict::Changed(_)));
            if same.and_then(|position| left.remove(position)).is_none() {
                gone = Some(old);
                break;
            }
        }
        gone.zip(left.front()).map_or(Verdict::Same, |(old, new)| self.compare(old, new, element))
    }

    fn objects(&mut self, old: &BTreeMap<String, Parts>, new: &BTreeMap<String, Parts>, view: ProviderView) -> Verdict {
        let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        any_of(
            keys.into_iter().map(|key| {
                self.compare(old.get(key).unwrap_or(ABSENT), new.get(key).unwrap_or(ABSENT), view.member(key))
            }),
        )
    }

    /// A reference that leads elsewhere is an edit only if what it led to is still there. Otherwise that may be a rename.
    fn is_other_attribute(&mut self, old: &ReferredAttribute, new: &ReferredAttribute) -> bool {
        let Ok(Some(former)) = self.new.find(&old.address) else { return false };
        // An `id` is often the same as another attribute.
        self.new.address_of(&former) != new.address || old.name != new.name && old.name != "id" && new.name != "id"
    }
}

fn changed_if(differs: bool) -> Verdict {
    if differs { CHANGED } else { Verdict::Same }
}

fn is_never_null(parts: &Parts) -> bool {
    parts.values.first().is_some_and(|value| matches!(value, Value::Unresolved(_)) && !value.may_be_null())
}

/// For members, of which one that has changed is enough.
fn any_of(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let mut all = Verdict::Same;
    for verdict in verdicts {
        match verdict {
            Verdict::Changed(_) => return verdict,
            Verdict::Unclear => all = Verdict::Unclear,
            Verdict::Same => {}
        }
    }
    all
}

/// With as many holes as before, any other text is an edit. With more or fewer, a literal may have moved into a hole.
fn texts(old: &[String], new: &[String]) -> Verdict {
    let holes = |texts: &[String]| texts.iter().map(|text| text.matches(HOLE).count()).collect::<Vec<_>>();
    let may_be_equal = old.iter().any(|old| new.iter().any(|new| fits(old, new) || fits(new, old)));
    if holes(old) != holes(new) && may_be_equal { Verdict::Unclear } else { CHANGED }
}

/// Whether filling the holes of `pattern` can give `text`. Only a hole that has a line to itself may stand for several.
fn fits(pattern: &str, text: &str) -> bool {
    let takes_lines = pattern.lines().any(|line| line.trim() == HOLE);
    let mut pieces = pattern.split(HOLE).collect::<Vec<_>>().into_iter();
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last)) && (takes_lines || pattern.lines().count() == text.lines().count())
}
