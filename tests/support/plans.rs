//! Constructed plans, with the keys that tfsteady reads.

use serde_json::{Value, json};

pub fn record(address: &str, actions: &[&str], before: Value, after: Value) -> Value {
    let mut names = address.rsplitn(3, '.');
    let (name, resource_type) = (names.next().unwrap().split('[').next(), names.next());
    json!({
        "address": address, "module_address": names.next().unwrap_or_default(), "mode": "managed", "type": resource_type, "name": name,
        "change": { "actions": actions, "before": before, "after": after },
    })
}

pub fn plan(changes: &[Value]) -> Value {
    json!({ "format_version": "1.2", "resource_changes": changes })
}

/// The plan changes `real` to `wanted`, and records no drift.
pub fn changing(address: &str, real: Value, wanted: Value) -> Value {
    plan(&[record(address, &["update"], real, wanted)])
}

/// The plan changes `real` back to `wanted`, and records that something else had changed it.
pub fn reverting(address: &str, real: Value, wanted: Value) -> Value {
    let mut plan = changing(address, real.clone(), wanted.clone());
    plan["resource_drift"] = json!([record(address, &["update"], wanted, real)]);
    plan
}
