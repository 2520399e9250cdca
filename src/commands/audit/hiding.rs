//! Whether an entry hides a difference right now. A plan does not show one, so the configuration is evaluated.

use serde_json::Value as Json;

use crate::config::schema;
use crate::engine::{Candidate, Planned};
use crate::language::eval::{CollectionKind, Value};
use crate::language::syntax::{AttrPath, Step};
use crate::plan::{at, is_zero, mean_the_same};

/// `None` if that cannot be told.
pub fn is_hiding(candidate: Candidate, path: &AttrPath) -> Option<bool> {
    let existing = candidate.instances().iter().filter(|planned| !planned.instance.is_created());
    let answers: Vec<_> = existing.map(|planned| differs(candidate, *planned, path)).collect();
    if answers.contains(&Some(true)) {
        return Some(true);
    }
    answers.first()?;
    answers.into_iter().collect::<Option<Vec<_>>>().map(|_| false)
}

fn differs(candidate: Candidate, Planned { plan, root, instance, .. }: Planned, path: &AttrPath) -> Option<bool> {
    let Candidate { module, resource, .. } = candidate;
    let values = plan.real_values(instance);
    values.get(path.root())?;
    let real = at(&values, path.steps());
    let variable = |name: &str| Some(plan.variables.get(name)?.evaluated());
    let wanted = candidate.analysis().uses.value_in_instance(root, &variable, &instance.address, path)?;
    let member = module.shape(resource).and_then(|shape| shape.follow(path).ok());
    if wanted != Value::Null {
        // A provider may store a secret as its hash, or not at all.
        let is_stored_as_written = member.is_none_or(|member| !member.is_sensitive());
        let is_set = member.is_some_and(|member| matches!(member.shape.form(), schema::ShapeKind::Set));
        if module.takes_any_type(resource, path.root()) && differ_in_type(&wanted, real) {
            return Some(true);
        }
        return agree(&wanted, real, is_set).map(|agree| !agree).filter(|differs| is_stored_as_written || !differs);
    }
    let is_key = matches!(path.steps().last(), Some(Step::Key(_)));
    match real {
        Json::Null => Some(false),
        _ if is_key => Some(true),
        _ if is_zero(real) || member.is_some_and(|member| member.is_optional_and_computed()) => Some(false),
        Json::Object(_) | Json::Array(_) => member.map(|_| true),
        // It may be the provider's default.
        _ => None,
    }
}

/// Terraform converts `1` to `"1"` only for an attribute that has a type of its own.
fn differ_in_type(wanted: &Value, real: &Json) -> bool {
    match (wanted, real) {
        (Value::List(list), Json::Array(elements)) if list.form != CollectionKind::Set => {
            list.items.iter().zip(elements).any(|(item, element)| differ_in_type(item, element))
        }
        (Value::Object(object), Json::Object(_)) => {
            object.items.iter().any(|(key, each)| differ_in_type(each, &real[key]))
        }
        (Value::String(_), _) => real.is_number() || real.is_boolean(),
        (Value::Number(_) | Value::Bool(_), _) => real.is_string(),
        _ => false,
    }
}

fn agree(wanted: &Value, real: &Json, is_set: bool) -> Option<bool> {
    let all = |answers: Vec<Option<bool>>| {
        if answers.contains(&Some(false)) {
            Some(false)
        } else {
            answers.into_iter().collect::<Option<Vec<_>>>().map(|_| true)
        }
    };
    match (wanted, real) {
        (Value::Null, _) => is_zero(real).then_some(true),
        (Value::List(list), Json::Array(elements)) if is_set || list.form == CollectionKind::Set => {
            let mut texts: Vec<_> = list.items.iter().map(|item| item.text().ok()).collect::<Option<_>>()?;
            texts.sort();
            texts.dedup();
            let is_there = |text: &String| {
                elements.iter().any(|element| agree(&text.as_str().into(), element, false) == Some(true))
            };
            Some(texts.len() == elements.len() && texts.iter().all(is_there))
        }
        (Value::List(list), Json::Array(elements)) if list.items.len() == elements.len() => {
            all(list.items.iter().zip(elements).map(|(item, element)| agree(item, element, false)).collect())
        }
        (Value::Object(_), Json::Object(members)) => {
            let wanted = wanted.object().ok()?;
            let has_others = members.iter().any(|(key, member)| !member.is_null() && !wanted.contains_key(key));
            all(wanted.iter().map(|(key, each)| agree(each, &real[key], false)).chain([Some(!has_others)]).collect())
        }
        (Value::List(_) | Value::Object(_), _) => Some(real.is_null() && wanted.pairs().ok()?.is_empty()),
        (scalar, real) => {
            let real = real.as_str().map_or_else(|| real.to_string(), str::to_owned);
            Some(mean_the_same(&scalar.text().ok()?.into(), &real.into()))
        }
    }
}
