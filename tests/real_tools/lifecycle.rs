//! `prevent_destroy` and `create_before_destroy`, proven by real plans.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::planning::QUIET;
use crate::upstream::{Consumer, MODULE};

fn request<'a>(verb: &'a str, setting: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    [&[verb, "--resource", "terraform_data", "--set", setting], flags].concat()
}

#[test]
fn a_protected_resource_cannot_be_destroyed_until_it_is_released() {
    let consumers = [
        (Consumer::unit("terraform", &[("app/main.tf", MODULE)]), &[][..]),
        (Consumer::root("tofu", &["app"]), &["--installed"]),
        (Consumer::root("terraform", &["app"]), &["--vendor"]),
    ];
    for (mut consumer, flags) in consumers {
        consumer.apply();
        // The module's own list has to stay in force.
        consumer.set("TF_VAR_b", "2");
        for (verb, status) in [("add", 1), ("remove", 0)] {
            consumer.tfsteady(&request(verb, "prevent_destroy", flags)).ends_with(0);
            consumer.tool(&["init"]).ends_with(0);
            let run = consumer.tool(&["plan", "-destroy"]).ends_with(status);
            assert_eq!(run.text().contains("prevent_destroy"), status == 1, "{flags:?}");
            assert_eq!(consumer.plan(), QUIET, "{flags:?}");
        }
    }
}

#[test]
fn a_replacement_creates_before_it_destroys() {
    let mut unit = Consumer::unit("tofu", &[("app/main.tf", &MODULE.replace("[triggers_replace]", "[input]"))]);
    unit.apply();
    unit.drift();
    let actions = || {
        unit.plan();
        serde_json::from_str::<Value>(&unit.read("plan.json")).unwrap()["resource_changes"][0]["change"]["actions"]
            .clone()
    };
    assert_eq!(actions(), json!(["delete", "create"]));
    unit.tfsteady(&request("add", "create_before_destroy", &[])).ends_with(0);
    assert_eq!(actions(), json!(["create", "delete"]));
}
