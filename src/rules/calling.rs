//! `arguments_calling`: the narrowest paths whose values call a function.

use hcl_edit::Ident;
use indexmap::IndexSet;

use super::decision::Decision;
use super::hit::WantedPath;
use super::query::ResourceInUse;
use crate::config::schema::ShapeKind;
use crate::config::terraform::{Lookup, META_ARGUMENTS, Matched, OwnValues, PathMatch, Truth};
use crate::language::eval::{self, Value};
use crate::language::syntax::{AttrPath, Item, Step};
use crate::language::wildcard::{Wildcard, any_matches};

pub(super) struct CallSearch<'c, 's, 'w, 'a> {
    pub subject: &'c ResourceInUse<'s, 'w, 'a>,
    /// The module's values, in which each call to the function shows.
    pub values: &'c OwnValues,
    pub function: &'c str,
    pub exempt: &'c [Wildcard],
}

impl CallSearch<'_, '_, '_, '_> {
    pub fn arguments(&self) -> Vec<WantedPath> {
        let (subject, module) = (self.subject, self.subject.query.module);
        let items =
            subject.blocks.items().filter(|block| module.item_may_call(*block, self.function)).flat_map(Item::children);
        let names = names(items).into_iter().filter(|name| !META_ARGUMENTS.contains(&name.as_str()));
        let wanted: Vec<_> = names.flat_map(|name| self.below(AttrPath::attribute(&name))).collect();
        // Then the new value is there to replace something.
        if !wanted.is_empty() && module.triggers_replacement(subject.address) { Vec::new() } else { wanted }
    }

    fn below(&self, path: AttrPath) -> Vec<WantedPath> {
        let (subject, query) = (self.subject, self.subject.query);
        let found = self.values.find(subject.blocks.items(), &path);
        let possible = found.iter().filter(|found| query.module.may_call(found, self.function));
        let truth = Truth::any(
            possible.map(|found| found.exists.and(|| subject.calls(&self.values.value(found), self.function))),
        );
        if truth == Truth::False || any_matches(self.exempt, &format!("{}.{path}", subject.address.resource_type())) {
            return Vec::new();
        }
        match self.parts(&path, &found) {
            Ok(parts) if parts.is_empty() => vec![(path, truth, None)],
            Ok(parts) => parts.into_iter().flat_map(|part| self.below(part)).collect(),
            Err(decision) => vec![(path, truth, Some(decision))],
        }
    }

    /// The paths inside the value that can be ignored one by one. Fails if it has parts, and they cannot.
    fn parts(&self, path: &AttrPath, found: &[PathMatch]) -> Result<Vec<AttrPath>, Decision> {
        let query = self.subject.query;
        let form = query.module.shape(query.resource).and_then(|shape| Some(shape.follow(path).ok()?.shape.form()));
        let blocks: Vec<_> = found
            .iter()
            .filter_map(|found| if let Matched::Block(block) = found.what { Some(block) } else { None })
            .collect();
        let inside = |start: AttrPath, block: Item| {
            names(block.children()).into_iter().map(|name| start.join([Step::Attr(name)])).collect::<Vec<_>>()
        };
        match (&blocks[..], form) {
            ([], _) => {}
            ([only], Some(ShapeKind::Object)) => return Ok(inside(path.clone(), *only)),
            (_, Some(ShapeKind::List(_))) if found.iter().all(|found| found.exists == Truth::True) => {
                return Ok((0..)
                    .zip(&blocks)
                    .flat_map(|(index, block)| inside(path.join([Step::Index(index)]), *block))
                    .collect());
            }
            _ => return Err(Decision::InWholeBlocks(self.function.to_owned())),
        }
        let is_last_key = matches!(path.steps().last(), Some(Step::Key(_)));
        let computed = || Decision::InComputedMap(self.function.to_owned());
        match self.values.value(&found[0]) {
            Value::Object(object) => {
                if matches!(&object.form, eval::CollectionKind::Open(rest) if self.subject.calls(&Value::Unresolved(rest.clone()), self.function) != Truth::False)
                {
                    return Err(computed());
                }
                let takes_any = query.module.takes_any_type(query.resource, path.root());
                let is_object = matches!(form, Some(ShapeKind::Object))
                    || takes_any && object.form != eval::CollectionKind::Uniform;
                let step = |key: &String| {
                    if is_object {
                        Ident::try_new(key).ok().map(|_| Step::Attr(key.clone()))
                    } else {
                        Some(Step::Key(key.clone()))
                    }
                };
                Ok(object
                    .items
                    .keys()
                    .map(|key| Some(path.join([step(key)?])))
                    .collect::<Option<_>>()
                    .unwrap_or_default())
            }
            _ if matches!(form, Some(ShapeKind::Map(_))) && !is_last_key => Err(computed()),
            _ => Ok(Vec::new()),
        }
    }
}

/// A `dynamic` block goes by the name of the blocks that it makes.
fn names<'i>(items: impl Iterator<Item = Item<'i>>) -> IndexSet<String> {
    items
        .map(|item| item.label(0).filter(|_| item.is_named("dynamic")).unwrap_or_else(|| item.name()).into_owned())
        .collect()
}
