//! Whether a value has changed. Where the two versions compute it in different ways, that cannot be told.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::parts::{Form, HOLE, Parts, ReferredResource};
use crate::config::schema::{Shape, ShapeKind};
use crate::config::terraform::SymbolKind;
use crate::language::eval::Value;

pub(super) enum Verdict {
    /// Two values of which nothing is known count as the same.
    Same,
    Unclear,
    /// The old and the new value of what differs, and then those of all that it is a part of.
    Changed(Vec<[Value; 2]>),
}

const CHANGED: Verdict = Verdict::Changed(Vec::new());
const ABSENT: &Parts = &Parts { form: Form::Absent, values: Vec::new() };

pub(super) fn compare(old: &Parts, new: &Parts, shape: Option<Shape>) -> Verdict {
    let mut verdict = compare_forms(old, new, shape);
    if let Verdict::Changed(values) = &mut verdict {
        let at = |parts: &Parts, depth: usize| parts.values.get(depth).cloned().unwrap_or(Value::Null);
        values.extend((0..old.values.len().max(new.values.len())).map(|depth| [at(old, depth), at(new, depth)]));
    }
    verdict
}

/// The provider keeps what it has if the code stops setting an attribute that it can compute.
pub(super) fn is_left_to_provider(new: &Parts, is_computed: bool) -> bool {
    is_computed && matches!(new.form, Form::Absent | Form::Empty)
}

fn compare_forms(old: &Parts, new: &Parts, shape: Option<Shape>) -> Verdict {
    use Form::{Absent, Computed, Empty, List, Object, OneOf, Operation, Scalar, Text, Unknown};
    match (&old.form, &new.form) {
        (Absent | Empty, Absent | Empty) | (Unknown, Unknown) => Verdict::Same,
        (Scalar(old), Scalar(new)) => changed_if(old != new),
        (List(old), List(new)) => lists(old, new, shape),
        (Object(old), Object(new)) => objects(old, new, shape),
        (Object(old), Absent | Empty) => objects(old, &BTreeMap::new(), shape),
        (Absent | Empty, Object(new)) => objects(&BTreeMap::new(), new, shape),
        (Absent | Empty, Scalar(_) | List(_) | Text(..)) | (Scalar(_) | List(_) | Text(..), Absent | Empty) => CHANGED,
        (Absent, Operation(..) | Computed(_)) if is_never_null(new) => CHANGED,
        (Operation(..) | Computed(_), Absent) if is_never_null(old) => CHANGED,
        (OneOf(old), OneOf(new)) => {
            any_of(old.iter().filter_map(|(key, old)| Some(compare(old, new.get(key)?, shape))))
        }
        (Text(old, old_holes), Text(new, new_holes)) if old == new => operands(old_holes, new_holes),
        (Text(old, _), Text(new, _)) => texts(old, new),
        (Scalar(known), Text(texts_of, _)) | (Text(texts_of, _), Scalar(known)) => {
            texts(std::slice::from_ref(known), texts_of)
        }
        (Operation(old_name, old), Operation(new_name, new)) if old_name == new_name => operands(old, new),
        (Computed(old), Computed(new)) => references(old, new),
        _ => Verdict::Unclear,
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

/// If one operand is written in another way, the others may have been turned round with it.
fn operands(old: &[Parts], new: &[Parts]) -> Verdict {
    let verdicts: Vec<_> = old.iter().zip(new).map(|(old, new)| compare(old, new, None)).collect();
    if old.len() != new.len() || verdicts.iter().any(|verdict| matches!(verdict, Verdict::Unclear)) {
        return Verdict::Unclear;
    }
    any_of(verdicts.into_iter())
}

fn lists(old: &[Parts], new: &[Parts], shape: Option<Shape>) -> Verdict {
    let element = match shape.map(Shape::form) {
        Some(ShapeKind::List(element)) => Some(element),
        // The schema does not tell what is in a set, so no order counts there.
        Some(ShapeKind::Set) => shape,
        _ => None,
    };
    if old.len() != new.len() {
        return CHANGED;
    }
    let in_order = any_of(old.iter().zip(new).map(|(old, new)| compare(old, new, element)));
    if matches!(in_order, Verdict::Changed(_)) && matches!(shape.map(Shape::form), Some(ShapeKind::Set)) {
        let mut left: VecDeque<_> = new.iter().collect();
        let mut has_partner = |old: &Parts| {
            let position = left.iter().position(|new| !matches!(compare(old, new, element), Verdict::Changed(_)));
            position.and_then(|position| left.remove(position)).is_some()
        };
        if old.iter().all(&mut has_partner) {
            return Verdict::Same;
        }
    }
    in_order
}

fn objects(old: &BTreeMap<String, Parts>, new: &BTreeMap<String, Parts>, shape: Option<Shape>) -> Verdict {
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    any_of(keys.into_iter().map(|key| {
        let [old, new] = [old, new].map(|members| members.get(key).unwrap_or(ABSENT));
        let member = shape.and_then(|shape| shape.member(key));
        if is_left_to_provider(new, member.is_some_and(|member| member.is_optional_and_computed())) {
            return Verdict::Same;
        }
        let inner = match shape.map(Shape::form) {
            Some(ShapeKind::Map(element)) => Some(element),
            Some(ShapeKind::Set) => shape,
            _ => member.map(|member| member.shape),
        };
        compare(old, new, inner)
    }))
}

/// With as many holes as before, any other text is an edit. With more or fewer, a literal may have moved into a hole.
fn texts(old: &[String], new: &[String]) -> Verdict {
    let holes = |texts: &[String]| texts.iter().map(|text| text.matches(HOLE).count()).collect::<Vec<_>>();
    let may_be_equal = old.iter().any(|old| new.iter().any(|new| fits(old, new) || fits(new, old)));
    if holes(old) != holes(new) && may_be_equal { Verdict::Unclear } else { CHANGED }
}

/// Whether filling the holes of `pattern` can give `text`.
fn fits(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split(HOLE).collect::<Vec<_>>().into_iter();
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// A reference that leads elsewhere is an edit only if what it led to is still there. Otherwise that may be a rename.
fn references(old: &ReferredResource, new: &ReferredResource) -> Verdict {
    let is_still_there = match (old.address == new.address, &old.key) {
        _ if old.module != new.module => false,
        (true, key) if *key == new.key => return Verdict::Same,
        (true, key) => key.is_some() && new.key.is_some() && new.instances.list.iter().any(|each| each.key == *key),
        (false, _) => new.outline.get(SymbolKind::Resource, &old.address).is_some(),
    };
    // An edit beside a rename must still show, so the rename does not make its whole expression unclear.
    changed_if(is_still_there)
}
