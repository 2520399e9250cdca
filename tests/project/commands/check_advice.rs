//! A rule with no `ignore` and no `set` gives its cure, and writes nothing.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::Scratch;
use crate::support::plans::{plan, record, reverting};
use crate::unchanged;

const FIX: [&str; 3] = ["fix", "--plan", "plan.json"];
const CURE: &str = "Write the name in lower case.";

fn block(address: &str, body: &str) -> String {
    format!("resource \"{}\" {{\n{body}\n}}\n", address.replace('.', "\" \""))
}

fn rule(lines: &str) -> String {
    format!(
        "rule \"case\" {{\nresources = [\"acme_queue\"]\nreason = \"Names are stored in lower case.\"\n{lines}\n}}\n"
    )
}

fn advising(lines: &str, body: &str) -> Scratch {
    let rule = rule(&format!("cure = \"{CURE}\"\n{lines}"));
    Scratch::with(&[(".tfsteady.hcl", &rule), ("main.tf", &block("acme_queue.x", body))])
}

fn renaming() -> Value {
    reverting("acme_queue.x", json!({ "name": "jobs", "size": 2 }), json!({ "name": "Jobs", "size": 1 }))
}

#[test]
fn a_users_rule_is_manual_and_names_what_its_condition_tests() {
    for (lines, paths) in [
        ("when = matches(name, \"[A-Z]\")", json!(["name"])),
        ("when = matches(name, \"[A-Z]\")\nabout = [arn]", json!(["arn"])),
        ("", json!([])),
    ] {
        let scratch = advising(lines, "name = \"Jobs\"");
        unchanged(&scratch, &["fix"]).ends_with(1).says(CURE);
        assert_eq!(scratch.findings(&["check"], 1), ["case manual main.tf acme_queue.x"]);
        assert_eq!(scratch.report(&["check"], 1)["findings"][0]["paths"], paths);
    }
}

#[test]
fn it_is_silent_where_it_is_off_false_skipped_or_ignored() {
    let when = "when = matches(name, \"[A-Z]\")";
    for (lines, body) in [
        (when, "name = \"jobs\""),
        (when, "name = \"Jobs\"\n# tfsteady-skip: case"),
        (when, "name = \"Jobs\"\nlifecycle {\nignore_changes = [name]\n}"),
        ("level = \"opt-in\"", ""),
        ("except = [\".:acme_queue.x\"]", ""),
    ] {
        advising(lines, body).tfsteady(&["check"]).ends_with(0);
    }
}

#[test]
fn it_needs_a_cure_and_a_rule_that_writes_takes_no_about() {
    for (lines, message) in [("", "needs a `cure`"), ("ignore = [name]\nabout = [name]", "only advises")] {
        Scratch::with(&[(".tfsteady.hcl", &rule(lines)), ("main.tf", "")])
            .tfsteady(&["check"])
            .ends_with(2)
            .says(message);
    }
}

#[test]
fn it_explains_its_change_in_a_plan_and_no_other() {
    // The second value is one that only the plan knows.
    for name in ["\"Jobs\"", "data.acme_name.x.value"] {
        let scratch = advising("when = matches(name, \"[A-Z]\")", &format!("name = {name}\nsize = 1"));
        scratch.write("plan.json", renaming().to_string());
        let mut findings = scratch.findings(&FIX, 1);
        findings.sort();
        assert_eq!(findings, ["case manual main.tf acme_queue.x", "outside-change manual main.tf acme_queue.x"]);
        let attribute = &scratch.report(&FIX, 1)["changes"][0]["attributes"][0];
        assert_eq!(attribute["path"], "name");
        assert_eq!((&attribute["command"], &attribute["adopt_command"]), (&Value::Null, &Value::Null));
        unchanged(&scratch, &[&FIX[..], &["--accept", "acme_queue.x:name"]].concat()).ends_with(1).says(CURE);
        scratch.tfsteady(&[&FIX[..], &["--adopt", "acme_queue.x"]].concat()).ends_with(1).says(CURE);
        assert!(scratch.read("main.tf").contains(name));
    }
}

#[test]
fn in_a_plan_it_speaks_of_a_resource_that_is_created_and_not_of_one_that_is_quiet() {
    let (scratch, values) = (advising("when = matches(name, \"[A-Z]\")", "name = \"Jobs\""), json!({ "name": "Jobs" }));
    scratch.write("plan.json", plan(&[record("acme_queue.x", &["create"], Value::Null, values.clone())]).to_string());
    scratch.tfsteady(&FIX).ends_with(1).says(CURE);
    scratch.write("plan.json", plan(&[record("acme_queue.x", &["no-op"], values.clone(), values)]).to_string());
    scratch.tfsteady(&FIX).ends_with(0);
}

#[test]
fn a_plan_shows_a_sibling_in_another_module_and_a_role_attached_by_hand_is_none() {
    let attachment = block("aws_iam_policy_attachment.x", "policy_arn = \"arn:a\"\nroles = [\"web\"]");
    let scratch = Scratch::with(&[
        ("main.tf", &(attachment + "module \"batch\" {\nsource = \"./batch\"\n}\n")),
        ("batch/main.tf", &block("aws_iam_role_policy_attachment.x", "policy_arn = \"arn:a\"\nrole = \"batch\"")),
    ]);
    for (role, expected) in [("batch", "aws-exclusive-policy-attachment"), ("intruder", "protected-change")] {
        let attached = |roles| json!({ "policy_arn": "arn:a", "roles": roles });
        let mut plan =
            reverting("aws_iam_policy_attachment.x", attached(json!(["web", role])), attached(json!(["web"])));
        let other = json!({ "policy_arn": "arn:a", "role": "batch" });
        let other = record("module.batch.aws_iam_role_policy_attachment.x", &["no-op"], other.clone(), other);
        plan["resource_changes"].as_array_mut().unwrap().push(other);
        scratch.write("plan.json", plan.to_string());
        assert_eq!(scratch.findings(&FIX, 1), [format!("{expected} manual main.tf aws_iam_policy_attachment.x")]);
    }
}
