//! The paths that an element of a rule's `ignore` stands for.

use std::cell::RefCell;

use super::calling::CallSearch;
use super::condition::IgnoreItem;
use super::decision::Decision;
use super::hit::WantedPath;
use super::query::ResourceInUse;
use crate::config::terraform::{Lookup, Matched, OwnValues, PathMatch, Truth};
use crate::language::eval::{CollectionKind, Value};
use crate::language::syntax::{AttrPath, Step};

impl ResourceInUse<'_, '_, '_> {
    pub fn expand(&self, target: &IgnoreItem) -> Vec<WantedPath> {
        let module = self.query.module;
        match target {
            IgnoreItem::Path(path) => vec![(path.clone(), Truth::True, None)],
            IgnoreItem::IfSet(path) => {
                let is_written = |found: &PathMatch| {
                    !matches!(found.what, Matched::Opaque(_)) && found.exists.and(|| self.is_set(found)) != Truth::False
                };
                vec![(path.clone(), self.lookup(path).iter().any(is_written).into(), None)]
            }
            IgnoreItem::KeysCalling { map, function } if module.may_call_anywhere(function) => {
                module.watching(function, |values| self.keys_calling(values, map, function))
            }
            IgnoreItem::ArgumentsCalling { function, exempt } if module.may_call_anywhere(function) => {
                module.watching(function, |values| CallSearch { subject: self, values, function, exempt }.arguments())
            }
            IgnoreItem::KeysCalling { .. } | IgnoreItem::ArgumentsCalling { .. } => Vec::new(),
            IgnoreItem::CompanionKeys { map, companion, key } => {
                let wanted = RefCell::new(Vec::new());
                self.has_companion_within(companion, &|other, is_one| {
                    let key = other.lookup(key).first().and_then(|found| other.text(&other.value(found)).ok()?);
                    wanted.borrow_mut().extend(key.map(|key| (map.join([Step::Key(key)]), is_one, None)));
                    Truth::False
                });
                let mut wanted = wanted.into_inner();
                if self.query.needs_disproof && self.may_have_unseen_companion(companion, &|_, is_one| is_one) {
                    wanted.push((map.clone(), Truth::Undecided, None));
                }
                wanted
            }
        }
    }

    fn keys_calling(&self, values: &OwnValues, map: &AttrPath, function: &str) -> Vec<WantedPath> {
        let (query, mut wanted) = (self.query, Vec::new());
        let computed = |value: Value| {
            (map.clone(), self.calls(&value, function), Some(Decision::InComputedMap(function.to_owned())))
        };
        for found in values.find(self.blocks.items(), map).iter().filter(|found| query.module.may_call(found, function))
        {
            match values.value(found) {
                Value::Object(object) => {
                    if let CollectionKind::Open(rest) = &object.form {
                        wanted.push(computed(Value::Unresolved(rest.clone())));
                    }
                    wanted.extend(
                        object.items.iter().map(|(key, value)| {
                            (map.join([Step::Key(key.clone())]), self.calls(value, function), None)
                        }),
                    );
                }
                other => wanted.push(computed(other)),
            }
        }
        let Some(provider) = query.module.provider_block(query.resource) else { return wanted };
        let defaults =
            values.find([provider].into_iter(), &AttrPath::attribute("default_tags").join(map.steps().iter().cloned()));
        let possible = defaults.iter().filter(|found| query.module.may_call(found, function));
        let by_default = Truth::any(possible.map(|found| self.calls(&values.value(found), function)));
        wanted.push((map.clone(), by_default, Some(Decision::InDefaultTags(function.to_owned()))));
        wanted
    }
}
