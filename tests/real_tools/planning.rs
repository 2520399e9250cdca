//! Makes a real plan, and reads what it would do.

use serde_json::Value;

use crate::support::{Run, Scratch};

pub const QUIET: [&str; 0] = [];

/// Plans with `tool` and leaves the JSON in `plan.json`. Returns lines such as `update terraform_data.x`.
#[track_caller]
pub fn save(scratch: &Scratch, tool: impl Fn(&[&str]) -> Run) -> Vec<String> {
    let binary = scratch.root.join("tfplan");
    tool(&["plan", "-out", binary.to_str().unwrap()]).ends_with(0);
    scratch.write("plan.json", tool(&["show", "-json", binary.to_str().unwrap()]).ends_with(0).stdout);

    let line = |resource: &Value| {
        let action = match resource["change"]["actions"].as_array().unwrap().as_slice() {
            [only] => only.as_str().unwrap(),
            _ => "replace",
        };
        format!("{action} {}", resource["address"].as_str().unwrap())
    };
    resource_changes(scratch).iter().map(line).filter(|line| !line.starts_with("no-op ")).collect()
}

/// The top-level attributes that the saved plan changes on one resource.
pub fn changed_attributes(scratch: &Scratch, address: &str) -> Vec<String> {
    let resource = resource_changes(scratch).into_iter().find(|resource| resource["address"] == address).unwrap();
    let change = &resource["change"];
    let before = change["before"].as_object().unwrap();
    before.iter().filter(|(name, value)| change["after"][name] != **value).map(|(name, _)| name.clone()).collect()
}

fn resource_changes(scratch: &Scratch) -> Vec<Value> {
    let plan: Value = serde_json::from_str(&scratch.read("plan.json")).unwrap();
    plan["resource_changes"].as_array().unwrap().clone()
}

/// The findings of a JSON report, as `RULE STATUS ADDRESS`, sorted.
pub fn findings(report: &Value) -> Vec<String> {
    let line = |finding: &Value| ["rule", "status", "address"].map(|key| finding[key].as_str().unwrap()).join(" ");
    let mut lines: Vec<_> = report["findings"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}
