//! What a plan loses although it keeps the resource: a part that holds data, or the only copy of a credential.

use serde_json::Value;

use super::compare::{at, is_marked};
use super::display::{holds_any, shown};
use super::knowledge::{DeletingUpdate, KNOWN_VALUES};
use super::read::{Plan, PlannedAction, PlannedInstance};
use crate::language::address::InstanceAddress;
use crate::language::syntax::{AttrPath, Step};

/// A shorter text turns up by chance.
const SHORTEST_CREDENTIAL: usize = 8;

#[derive(Debug, Clone)]
pub enum Loss {
    /// An update deletes a part of the instance, such as a disk. `name` is safe to print.
    Part { instance: InstanceAddress, what: &'static str, name: String, cure: &'static str },
    /// The instance keeps using a credential that the plan destroys.
    Credential { instance: InstanceAddress, credential: DestroyedCredential },
}

/// A resource such as a `tls_private_key`, which a plan deletes or replaces.
#[derive(Debug, Clone)]
pub struct DestroyedCredential {
    pub address: InstanceAddress,
    pub what: &'static str,
}

/// With the texts that other resources were given. They may be secrets.
pub(super) type InstalledCredential = (DestroyedCredential, Vec<String>);

impl Plan {
    /// Whether an apply would delete or replace something.
    pub fn destroys_something(&self) -> bool {
        !self.destroyed.is_empty() || !self.losses().is_empty()
    }

    pub fn losses(&self) -> &[Loss] {
        self.losses.get_or_init(|| {
            let mut losses = Vec::new();
            for instance in self.blocks.values().flatten() {
                let update = KNOWN_VALUES.loss.get(instance.address.block.resource.resource_type());
                if let Some(update) = update.filter(|_| instance.action == PlannedAction::Update) {
                    losses.extend(self.deleted_parts(instance, update));
                }
                if !self.credentials().is_empty() {
                    let credential = self.credential_in(&self.sides(instance).1);
                    losses.extend(
                        credential
                            .map(|credential| Loss::Credential { instance: instance.address.clone(), credential }),
                    );
                }
            }
            losses
        })
    }

    /// The credential that the real value of an attribute holds, if the plan destroys it.
    pub fn destroyed_credential_at(&self, instance: &PlannedInstance, path: &AttrPath) -> Option<DestroyedCredential> {
        self.credentials().first()?;
        self.credential_in(at(&self.real_values(instance), path.steps()))
    }

    pub fn destroyed_credentials(&self) -> impl Iterator<Item = &DestroyedCredential> {
        self.credentials().iter().map(|(credential, _)| credential)
    }

    fn credential_in(&self, value: &Value) -> Option<DestroyedCredential> {
        let is_held = |texts: &[String]| texts.iter().any(|text| holds_any(value, &[text]));
        self.credentials().iter().find(|(_, texts)| is_held(texts)).map(|(credential, _)| credential.clone())
    }

    fn credentials(&self) -> &[InstalledCredential] {
        let of_instance = |instance: &PlannedInstance| {
            let known = KNOWN_VALUES.credential.get(instance.address.block.resource.resource_type())?;
            let real = self.real_values(instance);
            let texts = known.installed.iter().filter_map(|name| real[name].as_str()).map(str::trim);
            let texts = texts.filter(|text| text.len() >= SHORTEST_CREDENTIAL).map(str::to_owned).collect();
            Some((DestroyedCredential { address: instance.address.clone(), what: &known.what }, texts))
        };
        self.credentials.get_or_init(|| {
            let is_destroyed =
                |each: &&PlannedInstance| matches!(each.action, PlannedAction::Delete | PlannedAction::Replace);
            self.instances().filter(is_destroyed).filter_map(of_instance).collect()
        })
    }

    fn deleted_parts(&self, instance: &PlannedInstance, update: &'static DeletingUpdate) -> Vec<Loss> {
        let DeletingUpdate { attribute, key, marker, what, cure } = update;
        let values = self.values(&instance.change).unwrap_or_default();
        let (Some(old), Some(new)) = (values.before[attribute].as_array(), values.after[attribute].as_array()) else {
            return Vec::new();
        };
        let is_deleted = |&(index, block): &(usize, &Value)| match marker {
            Some(marker) => new.get(index).is_some_and(|planned| planned[key] == *marker),
            None => new.iter().all(|planned| planned[key] != block[key] && !planned[key].is_null()),
        };
        let is_sensitive = values.marks().iter().any(|(_, marks)| is_marked(marks, &[Step::Attr(attribute.clone())]));
        let loss = |(index, block): (usize, &Value)| {
            let name = if is_sensitive { format!("[{index}]") } else { shown(&block[key], &Value::Null) };
            Loss::Part { instance: instance.address.clone(), what, name, cure }
        };
        old.iter().enumerate().filter(is_deleted).map(loss).collect()
    }
}
