//! `sibling`: finds another resource of the module that manages the same thing, such as a second policy for one bucket.

use std::sync::Arc;

use super::condition::Sibling;
use super::hit::Trigger;
use super::query::{ResourceInUse, ResourceQuery};
use crate::config::terraform::{AlikeMember, Lookup, Truth, identity};
use crate::language::eval::{Mention, Value};
use crate::language::syntax::AttrPath;

/// The first few nearly always decide. To try all would compare each resource of a large group with each other one.
const MOST_TRIED: usize = 32;

impl ResourceQuery<'_, '_> {
    /// False if the module has no other resource of that type that is like this one, nor another instance of this one.
    pub(super) fn may_have_sibling(self, sibling: &Sibling) -> bool {
        let (values, own) = (&self.module.values, self.resource.address());
        let may_be_another = |address: &String| address != own.as_str() || self.resource.may_have_several_instances();
        if !values.outline().resources_of(&sibling.resource_type).any(may_be_another) {
            return false;
        }
        let [these, others] =
            [own.resource_type(), &sibling.resource_type].map(|each| values.alike(each, &sibling.same));
        these.like_any(own.as_str(), &others).any(|(address, _)| may_be_another(address))
    }
}

impl ResourceInUse<'_, '_, '_> {
    pub fn has_sibling(&self, sibling: &Sibling) -> Truth {
        let values = &self.query.module.values;
        let own = values.alike(self.address.resource_type(), &sibling.same);
        let others = values.alike(&sibling.resource_type, &sibling.same);
        // This also has the question asked for each instance.
        let exists = self.instances().exist;
        let members = own.like(self.address.as_str(), self.position, &others);
        let mut best = Truth::False;
        for member in members.iter().take(MOST_TRIED).filter(|_| exists != Truth::False) {
            best = best.or(|| self.is_sibling(member, sibling));
        }
        if members.len() > MOST_TRIED {
            best = best.or(|| self.trace.undecided("too many resources are like it to compare them all"));
        }
        best.and(|| self.exists())
    }

    fn is_sibling(&self, (name, only): &AlikeMember, sibling: &Sibling) -> Truth {
        let outline = self.query.module.values.outline();
        let Some((address, blocks)) = &outline.resource(name) else { return Truth::False };
        let instances = self.world.borrow_mut().instances(self.frame, blocks);
        let positions = only.map_or(0..instances.list.len().min(MOST_TRIED), |position| position..position + 1);
        let mut best = Truth::False;
        for position in positions {
            let other = ResourceInUse { address, blocks, position, instances: Arc::clone(&instances).into(), ..*self };
            best = best.or(|| match &instances.open {
                None if (address, position) == (self.address, self.position) => Truth::False,
                Some(stop) if address == self.address && only.is_none() && self.may_be_several() => {
                    self.undecided(stop)
                }
                Some(_) if address == self.address => Truth::False,
                _ => other.exists().and(|| {
                    sibling.lacking.as_ref().map_or(Truth::True, |(own, theirs)| self.lacks(own, &other, theirs))
                }),
            });
        }
        if best == Truth::True
            && let Some(source) = blocks.source()
        {
            self.trace.triggers.borrow_mut().push(Trigger::Resource(address.clone(), source.clone()));
            self.world.borrow_mut().resolver.reads.note(source);
        }
        best
    }

    /// An unknown `count` mostly turns one resource on or off.
    fn may_be_several(&self) -> bool {
        self.blocks.argument("for_each").is_some()
    }

    /// Whether the other resource has something at its path that this one does not have at its own.
    fn lacks(&self, path: &AttrPath, other: &ResourceInUse, other_path: &AttrPath) -> Truth {
        let elements = |resource: &ResourceInUse, path| -> Vec<Value> {
            resource.lookup(path).iter().flat_map(|found| resource.value(found).elements().to_vec()).collect()
        };
        let own = elements(self, path);
        let is_lacking = |theirs: &Value| match theirs {
            // An unknown list may be empty.
            _ if theirs.whole().is_err() && resources_in(theirs).is_none() => self.undecided_between(theirs, theirs),
            _ => !Truth::any(own.iter().map(|each| self.is_one_thing(each, theirs))),
        };
        Truth::any(elements(other, other_path).iter().map(is_lacking))
    }

    fn is_one_thing(&self, one: &Value, other: &Value) -> Truth {
        let is_plain = |value: &Value| value.referred_attribute().is_some() && resources_in(value).is_some();
        if let (Ok(one), Ok(other)) = (one.text(), other.text()) {
            return one.eq_ignore_ascii_case(&other).into();
        }
        match (resources_in(one), resources_in(other)) {
            _ if identity(one).is_some() && identity(one) == identity(other) => Truth::True,
            _ if is_plain(one) && is_plain(other) => Truth::False,
            (Some(these), Some(those)) if !these.iter().any(|each| those.contains(each)) => Truth::False,
            _ => self.undecided_between(one, other),
        }
    }

    fn undecided_between(&self, one: &Value, other: &Value) -> Truth {
        for value in [one, other] {
            value.each_unresolved(&mut |stop| self.depend_on(stop));
        }
        self.trace.undecided("another resource manages the same thing, and it is not known whether the two agree")
    }
}

/// The resources that an unknown value is made from, if it is made from nothing else that is unknown.
fn resources_in(value: &Value) -> Option<Vec<Mention>> {
    let mentions = value.mentions();
    let is_resource = |mention: &Mention| matches!(mention, Mention::Resource { .. });
    let is_only_those = !mentions.is_unreadable && !mentions.certain.is_empty() && mentions.all().all(is_resource);
    is_only_those.then(|| mentions.all().cloned().collect())
}
