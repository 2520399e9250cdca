//! `prevent_destroy` and `create_before_destroy`, through each destination.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::hcl::{BARE, MODULE, REPOSITORY, call, generate, include, moved, remote};
use crate::support::plans::{plan, record};
use crate::support::{Scratch, lines_of};
use crate::{holders, mapped, unchanged};

const UNIT: &str = "u/terragrunt.hcl";
const PROTECT: [&str; 5] = ["add", "--resource", "terraform_data", "--set", "prevent_destroy"];
const RELEASE: [&str; 5] = ["remove", "--resource", "terraform_data", "--set", "prevent_destroy"];
const IGNORE: [&str; 5] = ["add", "--resource", "terraform_data.x", "--ignore", "input"];
const RULE: &str = "rule \"keep\" {\n  resources = [\"terraform_data\"]\n  set       = { prevent_destroy = true }\n  reason    = \"It holds data.\"\n}\n";
const DATABASE: &str = "resource \"aws_db_instance\" \"x\" {\n}\n";

fn with_lifecycle(line: &str) -> String {
    MODULE.replace("ignore_changes = [triggers_replace]", line)
}

fn unit(module: &str) -> Scratch {
    Scratch::with(&[(".tfsteady.hcl", ""), (UNIT, &remote("v1")), (".code/app/main.tf", module)])
}

fn settings(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let report = scratch.tfsteady(&mapped(&[&["audit", "--format", "json"], arguments].concat())).stdout;
    lines_of(&serde_json::from_str::<Value>(&report).unwrap()["settings"], &["address", "name", "value"])
}

#[test]
fn a_new_block_is_lined_up_and_the_crooked_line_above_it_is_left_alone() {
    let start = "resource \"terraform_data\" \"x\" {\n  input=1\n";
    let scratch = Scratch::with(&[("main.tf", &format!("{start}}}\n"))]);
    scratch.tfsteady(&[&PROTECT[..], &["--set", "create_before_destroy"]].concat()).ends_with(0);
    let block = "\n  lifecycle {\n    prevent_destroy       = true\n    create_before_destroy = true\n  }\n}\n";
    assert_eq!(scratch.read("main.tf"), format!("{start}{block}"));
}

#[test]
fn entries_and_switches_make_one_finding_and_come_out_together() {
    let scratch = Scratch::with(&[("main.tf", BARE)]);
    let request = [
        "--resource",
        "terraform_data",
        "--set",
        "prevent_destroy",
        "--set",
        "create_before_destroy=false",
        "--ignore",
        "input",
    ];
    let report = scratch.report(&[&["add", "--reason", "Why."], &request[..]].concat(), 0);
    assert_eq!(
        lines_of(&report["findings"], &["paths", "set"]),
        [r#"["input"] {"create_before_destroy":false,"prevent_destroy":true}"#]
    );
    unchanged(&scratch, &["remove", "--resource", "*", "--set", "prevent_destroy=false"]).ends_with(0);
    assert_eq!(scratch.findings(&[&["remove"], &request[..]].concat(), 0).len(), 1);
    assert_eq!(scratch.read("main.tf"), BARE);
}

#[test]
fn a_computed_value_is_left_to_a_person() {
    let scratch =
        Scratch::with(&[(".tfsteady.hcl", RULE), ("main.tofu", &with_lifecycle("prevent_destroy = var.keep"))]);
    for command in [&PROTECT[..], &RELEASE, &["fix"]] {
        unchanged(&scratch, command).ends_with(1).says("prevent_destroy is computed here");
    }
}

#[test]
fn a_rule_overrides_a_remote_modules_value_and_keeps_the_users() {
    let scratch = unit(&with_lifecycle("prevent_destroy = false"));
    scratch.write(".tfsteady.hcl", RULE);
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    assert_eq!(settings(&scratch, &[]), ["terraform_data.x prevent_destroy true"]);
    scratch.tfsteady(&mapped(&["add", "--resource", "*", "--set", "prevent_destroy=false"])).ends_with(0);
    unchanged(&scratch, &mapped(&["fix"])).ends_with(0);
    assert!(!scratch.read(UNIT).contains("It holds data"));
}

#[test]
fn rules_that_disagree_write_nothing() {
    let rules = RULE.to_owned() + &RULE.replace("keep", "let-go").replace("true", "false");
    let scratch = Scratch::with(&[(".tfsteady.hcl", &rules), ("main.tf", BARE)]);
    unchanged(&scratch, &["fix"]).ends_with(1).says("Another rule wants the other value");
}

#[test]
fn a_linked_file_is_protected_only_if_every_reader_wants_it() {
    let scratch =
        Scratch::with(&[(".tfsteady.hcl", ""), ("a/.tfsteady.hcl", RULE), ("a/main.tf", BARE), ("b/other.tf", "")]);
    std::os::unix::fs::symlink("../a/main.tf", scratch.root.join("b/main.tf")).unwrap();
    unchanged(&scratch, &["fix"]).ends_with(1).says("reads it too");
    scratch.tfsteady(&PROTECT).ends_with(0);
}

#[test]
fn an_override_repeats_the_modules_list_only_while_it_has_entries() {
    let scratch = unit(MODULE);
    scratch.tfsteady(&mapped(&PROTECT)).ends_with(0);
    let protected = scratch.read(UNIT);
    assert!(!protected.contains("triggers_replace"), "{protected}");
    // Without the code, a first list could drop the module's own.
    assert_eq!(
        lines_of(
            &serde_json::from_str::<Value>(&unchanged(&scratch, &[&IGNORE[..], &["--format", "json"]].concat()).stdout)
                .unwrap()["unexamined"],
            &["file"]
        ),
        [UNIT]
    );

    scratch.tfsteady(&mapped(&IGNORE)).ends_with(0);
    assert_eq!(
        crate::in_force(&scratch, &mapped(&[])),
        ["terraform_data.x input", "terraform_data.x triggers_replace"]
    );
    scratch.tfsteady(&["remove", "--resource", "terraform_data", "--ignore", "input"]).ends_with(0);
    assert_eq!(scratch.read(UNIT), protected);
    scratch.tfsteady(&RELEASE).ends_with(0);
    assert!(holders(&scratch).is_empty());
}

#[test]
fn a_protection_follows_a_move_and_does_not_vanish() {
    let scratch = unit(MODULE);
    scratch.tfsteady(&mapped(&PROTECT)).ends_with(0);
    scratch.write(".code/app/main.tf", call("db", "./db") + &moved("terraform_data.x", "module.db.terraform_data.x"));
    scratch.write(".code/app/db/main.tf", MODULE);
    scratch.replace(UNIT, "v1\"", "v2\"");
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    assert_eq!(settings(&scratch, &[]), ["module.db.terraform_data.x prevent_destroy true"]);

    scratch.write(".code/app/db/main.tf", BARE.replace("\"x\"", "\"y\""));
    scratch.replace(UNIT, "v2\"", "v3\"");
    let said = unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says("which prevent_destroy protects");
    let command = said.command_after("If the resource may be destroyed");
    scratch.tfsteady(&shlex::split(&command).unwrap()[1..].iter().map(String::as_str).collect::<Vec<_>>()).ends_with(0);
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
}

#[test]
fn a_modules_own_protection_goes_only_by_force() {
    let scratch = unit(&with_lifecycle("prevent_destroy = true"));
    unchanged(&scratch, &mapped(&RELEASE)).says("stays set");
    scratch.tfsteady(&mapped(&[&RELEASE[..], &["--force"]].concat())).ends_with(0);
    assert_eq!(settings(&scratch, &[]), ["terraform_data.x prevent_destroy false"]);
    unchanged(&scratch, &mapped(&[&RELEASE[..], &["--force"]].concat())).ends_with(0);
}

#[test]
fn one_unit_can_give_up_a_shared_protection_only_with_the_others_in_sight() {
    let parent = include("../app.hcl");
    let scratch = Scratch::with(&[
        (".tfsteady.hcl", ""),
        ("app.hcl", &remote("v1")),
        ("a/terragrunt.hcl", &parent),
        ("b/terragrunt.hcl", &parent),
        (".code/app/main.tf", MODULE),
    ]);
    scratch.tfsteady(&mapped(&[&PROTECT[..], &["--shared", "--ignore", "input"]].concat())).ends_with(0);
    assert_eq!(holders(&scratch), ["app.hcl"]);
    unchanged(&scratch, &mapped(&[&RELEASE[..], &["a"]].concat())).ends_with(1).says("inherits its override");
    scratch.tfsteady(&mapped(&RELEASE)).ends_with(0);
    assert_eq!((settings(&scratch, &[]), holders(&scratch)), (vec![], vec!["app.hcl".to_owned()]));
}

#[test]
fn a_stacks_template_and_a_vendored_copy_take_it() {
    let stack = "unit \"a\" {\n  source = \"../u\"\n  path = \"a\"\n}\n";
    let scratch = unit(MODULE);
    let caller = call("db", &format!("{REPOSITORY}//app?ref=v1"));
    scratch.write("live/terragrunt.stack.hcl", stack);
    scratch.write("root/main.tf", &caller);
    scratch.tfsteady(&mapped(&[&PROTECT[..], &["--vendor"]].concat())).ends_with(0);
    assert_eq!(
        settings(&scratch, &[]),
        ["module.db.terraform_data.x prevent_destroy true", "terraform_data.x prevent_destroy true"]
    );
    scratch.tfsteady(&mapped(&RELEASE)).ends_with(0);
    assert_eq!((scratch.read("root/main.tf"), settings(&scratch, &[])), (caller, vec![]));
}

#[test]
fn a_handwritten_override_holds_the_value_in_force() {
    let own = "resource \"terraform_data\" \"x\" {\n  lifecycle {\n    prevent_destroy = false\n    replace_triggered_by = [terraform_data.y]\n  }\n}\n";
    let scratch = unit(MODULE);
    scratch.write(UNIT, remote("v1") + &generate("own", "own_override.tf", "overwrite", own));
    scratch.tfsteady(&mapped(&PROTECT)).ends_with(0);
    assert!(scratch.read(UNIT).contains("prevent_destroy = true") && holders(&scratch).is_empty());
    assert_eq!(
        scratch.findings(&mapped(&["audit"]), 1),
        [format!("ineffective-override manual {UNIT} terraform_data.x")]
    );
}

#[test]
fn a_fixed_name_gets_a_note() {
    let group =
        |name: &str, argument: &str| format!("resource \"aws_security_group\" \"{name}\" {{\n  {argument}\n}}\n");
    let text = group("fixed", "name = \"${var.a}-web\"")
        + &group("prefixed", "name_prefix = \"web\"")
        + &group("random", "name = random_pet.a.id");
    let report =
        Scratch::with(&[("main.tf", &text)]).report(&["add", "--resource", "*", "--set", "create_before_destroy"], 0);
    assert_eq!(lines_of(&report["notes"], &["line"]), ["1"]);
}

#[test]
fn a_plan_that_loses_data_warns_with_or_without_the_block() {
    let deleted = |address| record(address, &["delete"], json!({}), Value::Null);
    let changes =
        plan(&[deleted("aws_db_instance.x[0]"), deleted("module.gone.aws_s3_bucket.logs"), deleted("aws_subnet.a")]);
    let scratch = Scratch::with(&[("main.tf", DATABASE), ("plan.json", &changes.to_string())]);
    let run = unchanged(&scratch, &["fix", "--plan", "plan.json"]).ends_with(0).says("2 warnings");
    run.says("module.gone.aws_s3_bucket.logs is destroyed WARNING: The data in it will be lost.");
    assert_eq!(
        scratch.findings(&["fix", "--plan", "plan.json", "--select", "protect-stateful"], 1),
        [
            "protect-stateful fixed main.tf aws_db_instance.x",
            "protect-stateful manual main.tf module.gone.aws_s3_bucket.logs"
        ]
    );
}

#[test]
fn lifecycle_on_a_call_comes_with_a_command_that_works() {
    let forms = [
        "lifecycle {\n    prevent_destroy = true\n  }",
        "lifecycle = { prevent_destroy = true }",
        "prevent_destroy = true",
    ];
    for form in forms {
        let scratch = Scratch::with(&[
            ("m/main.tf", BARE),
            ("main.tf", &call("m", "./m").replace('}', &format!("  {form}\n}}"))),
        ]);
        scratch.tfsteady(&["audit"]).ends_with(1).says(" tfsteady add --resource '*' --set prevent_destroy m\n");
    }
    let scratch = Scratch::with(&[
        ("m/main.tf", "variable \"prevent_destroy\" {}\n"),
        ("main.tf", &call("m", "./m").replace('}', "  prevent_destroy = true\n}")),
    ]);
    scratch.tfsteady(&["audit"]).ends_with(0);
}

#[test]
fn a_saved_request_keeps_its_switches() {
    let scratch = Scratch::with(&[("main.tf", BARE)]);
    scratch.tfsteady(&[&PROTECT[..], &["--save", "keep", "--reason", "It holds data."]].concat()).ends_with(0);
    assert_eq!(scratch.read(".tfsteady.hcl"), RULE);
}

#[test]
fn a_rule_says_when_it_leaves_a_written_value_alone() {
    let database = DATABASE.replace("{\n", "{\n  lifecycle {\n    prevent_destroy = false\n  }\n");
    unchanged(&Scratch::with(&[("main.tf", &database)]), &["fix", "--select", "protect-stateful"])
        .ends_with(0)
        .says("aws_db_instance.x sets prevent_destroy to the other value");
}

#[test]
fn removing_one_value_leaves_the_other_in_a_shadowed_block() {
    let protected = with_lifecycle("prevent_destroy = true");
    let scratch = Scratch::with(&[("main.tf", &protected), ("override.tf", &protected.replace("true", "false"))]);
    scratch.tfsteady(&["remove", "--resource", "terraform_data", "--set", "prevent_destroy=false"]).ends_with(0);
    assert_eq!(scratch.read("main.tf"), protected);
    assert!(!scratch.read("override.tf").contains("prevent_destroy"));
}

#[test]
fn a_dependent_that_keeps_create_before_destroy_on_is_named() {
    let first = with_lifecycle("create_before_destroy = true");
    let dependent = first.replace("\"x\"", "\"y\"").replace("var.a", "terraform_data.x.id");
    let add = |pattern| ["add", "--resource", pattern, "--set", "create_before_destroy=false", "--diff"];
    let scratch = Scratch::with(&[("main.tf", &(first + &dependent))]);
    scratch.tfsteady(&add("terraform_data.x")).says("because terraform_data.y depends on it");
    for pattern in ["terraform_data.y", "terraform_data"] {
        assert!(!scratch.tfsteady(&add(pattern)).text().contains("depends on it"), "{pattern}");
    }
}
