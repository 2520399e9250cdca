//! Conditionals and lookups that an unknown value decides, such as `local.sizes[terraform.workspace]`.
//!
//! Going each way doubles the work, and most such values bear on no answer. So the result is left unknown, and names
//! its branch. Whoever needs that value has the resolver follow the branch, and evaluates again.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::evaluator::{Evaluator, Resolver};
use super::expression::one_of;
use super::unresolved::{Branch, Keys, Unresolved};
use super::value::{CollectionKind, Value};

impl<H: Resolver> Evaluator<H> {
    /// The position among `keys` of the way that the resolver picks, or else the branch that it would have to follow.
    /// `open` is the value that decides, and `place` tells the branches in one argument apart.
    pub(super) fn choose(&mut self, place: impl Hash, open: &Unresolved, keys: &[String]) -> Result<usize, Branch> {
        let hasher = FixedState::default();
        let id = match open {
            // What decides may itself become known.
            Unresolved::Unknown(unknown) if let Some(branch) = unknown.branch => return Err(branch),
            // A value with a name turns out the same way wherever it is used.
            Unresolved::Unknown(unknown) if let Some(name) = &unknown.name => hasher.hash_one((name, keys)),
            _ => hasher.hash_one((self.place, place, &self.bindings, open.to_string(), keys)),
        };
        let branch = Branch { id, ways: keys.len(), caller: None };
        self.resolver.choose(branch).ok_or(branch)
    }
}

/// The unresolved result of a value that is one of `candidates`, as the branch decides.
pub(super) fn chosen_from(open: &Unresolved, branch: Branch, candidates: &[Value]) -> Unresolved {
    let unresolved = one_of(open, candidates);
    let may_be_null = Value::Unresolved(unresolved.clone()).may_be_null();
    // If one way ends in an unknown value all the same, going each way decides nothing.
    let is_worth_following = !candidates.is_empty() && (open.branch().is_some() || can_become_known(candidates));
    let mut certain = candidates.iter().map(|each| each.mentions().certain);
    let in_all =
        certain.next().map(|first| certain.fold(first, |all, each| all.intersection(&each).cloned().collect()));
    unresolved.derived(|unknown| {
        (unknown.may_be_null, unknown.keys) = (may_be_null, keys_among(candidates));
        unknown.branch = is_worth_following.then_some(branch);
        unknown.certain.absorb(&in_all.unwrap_or_default());
    })
}

/// Whether only branches stand in the way. What the values hold does not count.
pub(super) fn can_become_known(values: &[Value]) -> bool {
    values.iter().all(|value| match value {
        Value::Unresolved(unresolved) => unresolved.is_fault() || unresolved.branch().is_some(),
        _ => true,
    })
}

/// `None` if nothing is known of the keys of these objects.
pub(super) fn keys_among(objects: &[Value]) -> Option<Arc<Keys>> {
    let (mut possible, mut are_all) = (BTreeSet::new(), true);
    for each in objects {
        let rest = match each.plain() {
            Value::Unresolved(unresolved) => Some(unresolved),
            Value::Object(object) => {
                possible.extend(object.items.keys());
                if let CollectionKind::Open(unresolved) = &object.form { Some(unresolved) } else { None }
            }
            Value::Null => None,
            _ => return None,
        };
        if let Some(unresolved) = rest {
            possible.extend(unresolved.keys().into_iter().flat_map(|more| &more.possible));
            are_all &= unresolved.keys().is_some_and(|more| more.are_all);
        }
    }
    (are_all || !possible.is_empty())
        .then(|| Arc::new(Keys { possible: possible.into_iter().cloned().collect(), are_all }))
}
