//! `--adopt`: which changes it takes, and what a report says about them. The unit tests of the trace say where a value goes.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::hcl::{call, source};
use crate::support::plans::{changing, plan, record, reverting};
use crate::support::{Scratch, lines_of};
use crate::{in_force, mapped, unchanged};

const GROUP: &str = "aws_cloudwatch_log_group.x";
const CODE: &str = "resource \"aws_cloudwatch_log_group\" \"x\" {\n  retention_in_days = 30 # A month.\n}\n";
const FROM_A_VARIABLE: &str =
    "variable \"days\" {}\nresource \"aws_cloudwatch_log_group\" \"x\" {\n  retention_in_days = var.days\n}\n";

fn days(count: u32) -> Value {
    json!({ "retention_in_days": count })
}

fn planned(code: &str, plan: &Value) -> Scratch {
    Scratch::with(&[("main.tf", code), ("plan.json", &plan.to_string())])
}

fn drifted() -> Scratch {
    planned(CODE, &reverting(GROUP, days(365), days(30)))
}

fn with_variable_file() -> Scratch {
    let mut plan = reverting(GROUP, days(365), days(30));
    plan["variables"] = json!({ "days": { "value": 30 } });
    let scratch = planned(FROM_A_VARIABLE, &plan);
    scratch.write("terraform.tfvars", "\ndays = 30\n");
    scratch
}

fn fix<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&["fix", "--plan", "plan.json"], flags].concat()
}

fn imported(address: &str, values: &Value) -> Value {
    let mut change = record(address, &["no-op"], values.clone(), values.clone());
    change["change"]["importing"] = json!({ "id": "x" });
    plan(&[change])
}

#[test]
fn the_finding_is_on_the_edited_line_and_a_second_run_writes_nothing() {
    let scratch = with_variable_file();
    let report = scratch.report(&fix(&["--adopt", GROUP]), 0);
    assert_eq!(
        lines_of(&report["findings"], &["rule", "status", "file", "line", "address"]),
        [format!("adopted-value fixed terraform.tfvars 2 {GROUP}")]
    );
    assert_eq!(scratch.read("terraform.tfvars"), "\ndays = 365\n");
    unchanged(&scratch, &fix(&["--adopt", GROUP]));
}

#[test]
fn a_file_that_does_not_parse_is_named_as_the_cause() {
    for (value, file, text) in [
        ("var.days", "terraform.tfvars", "days = 30\nother = {\n"),
        ("var.days", "z.auto.tfvars.json", "{\"other\":"),
        ("jsondecode(file(\"${path.module}/logs.json\")).days", "logs.json", "{\"days\": 30,"),
        ("max(yamldecode(file(\"logs.yaml\"))[\"days\"], 7)", "logs.yaml", "days: 30\nother: [a\n"),
    ] {
        let scratch = with_variable_file();
        scratch.replace("main.tf", "var.days", value);
        scratch.write(file, text);
        let run = unchanged(&scratch, &fix(&["--adopt", GROUP, "--format", "json"]));
        run.ends_with(1).says(&format!("{file} has a syntax error"));
    }
}

#[test]
fn check_and_diff_write_nothing_in_any_format() {
    let scratch = drifted();
    unchanged(&scratch, &fix(&["--adopt", "*", "--diff"])).ends_with(1).says("+  retention_in_days = 365 # A month.");
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let run = unchanged(&scratch, &["check", "--plan", "plan.json", "--adopt", "*", "--format", format]);
        run.ends_with(1).says("adopted-value").says("365");
    }
    let sarif: Value = serde_json::from_str(
        &scratch.tfsteady(&["check", "--plan", "plan.json", "--adopt", "*", "--format", "sarif"]).stdout,
    )
    .unwrap();
    assert!(sarif["runs"][0]["results"][0]["fixes"][0].to_string().contains("65"), "{sarif}");
}

#[test]
fn a_file_keeps_the_way_that_it_was_saved() {
    for saved in [
        |text: &str| text.replace('\n', "\r\n"),
        |text: &str| format!("\u{feff}{}", text.trim_end().replace("  ", "\t")),
    ] {
        let scratch = planned(&saved(CODE), &reverting(GROUP, days(365), days(30)));
        scratch.tfsteady(&fix(&["--adopt", "*"])).ends_with(0);
        assert_eq!(scratch.read("main.tf"), saved(&CODE.replace("30", "365")));
    }
}

#[test]
fn an_address_alone_does_not_undo_what_may_be_an_edit() {
    let scratch = planned(CODE, &changing(GROUP, days(7), days(30)));
    unchanged(&scratch, &fix(&["--adopt", GROUP]))
        .ends_with(0)
        .says("--adopt aws_cloudwatch_log_group.x writes nothing");
    for flags in [&["--adopt", GROUP, "--applied"][..], &["--adopt", "*:retention_in_days"]] {
        scratch.write("main.tf", CODE);
        scratch.tfsteady(&fix(flags)).ends_with(0);
        assert_eq!(scratch.read("main.tf"), CODE.replace("30", "7"));
    }
}

#[test]
fn naming_a_change_with_both_flags_is_an_error() {
    unchanged(&drifted(), &fix(&["--adopt", "*", "--accept", GROUP])).ends_with(2).says("both --accept and --adopt");
}

#[test]
fn a_report_offers_both_cures_and_each_command_works() {
    for (key, expected) in [("adopt_command", "= 365"), ("command", "ignore_changes")] {
        let scratch = drifted();
        let report = scratch.report(&["check", "--plan", "plan.json"], 1);
        let attribute = &report["changes"][0]["attributes"][0];
        assert_eq!(attribute["written_at"], json!({ "file": "main.tf", "line": 2 }));
        assert!(report["findings"][0]["message"].as_str().unwrap().contains("main.tf:2, pass `--adopt"), "{report}");
        let words = shlex::split(attribute[key].as_str().unwrap()).unwrap();
        scratch.tfsteady(&words[1..].iter().map(String::as_str).collect::<Vec<_>>()).ends_with(0);
        assert!(scratch.read("main.tf").contains(expected));
    }
}

#[test]
fn what_cannot_be_adopted_is_not_offered_and_its_finding_names_the_line() {
    let scratch = planned(&CODE.replace("30", "3 * 10"), &reverting(GROUP, days(365), days(30)));
    let report = scratch.report(&fix(&["--adopt", "*"]), 1);
    assert_eq!(lines_of(&report["findings"], &["rule", "status"]), ["adopted-value manual"]);
    assert!(report["findings"][0]["message"].as_str().unwrap().contains("computed in main.tf:2"));
    let attribute = &report["changes"][0]["attributes"][0];
    assert_eq!(attribute["adopt_command"], Value::Null);
    assert!(!attribute["command"].as_str().unwrap().contains("--adopt"));
}

#[test]
fn one_edit_that_changes_two_resources_is_offered_for_both() {
    let second = "aws_cloudwatch_log_group.y";
    let code = CODE.replace("30", "local.days");
    let mut both = reverting(GROUP, days(365), days(30));
    for (list, other) in reverting(second, days(365), days(30))
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, _)| name.starts_with("resource_"))
    {
        both[list].as_array_mut().unwrap().extend(other.as_array().unwrap().clone());
    }
    let scratch = planned(&format!("locals {{\n  days = 30\n}}\n{code}{}", code.replace("\"x\"", "\"y\"")), &both);
    unchanged(&scratch, &fix(&["--adopt", GROUP])).ends_with(1).says(second);
    let command = scratch.report(&fix(&[]), 1)["changes"][0]["attributes"][0]["adopt_command"].to_string();
    assert!(command.contains(GROUP) && command.contains(second), "{command}");
    scratch.tfsteady(&fix(&["--adopt", "*"])).ends_with(0);
    assert!(scratch.read("main.tf").starts_with("locals {\n  days = 365\n"));
}

#[test]
fn what_is_protected_needs_its_path_and_a_secret_is_never_written() {
    let code =
        "resource \"aws_db_instance\" \"x\" {\n  deletion_protection = true\n  password            = \"old\"\n}\n";
    let values = |is_protected, password| json!({ "deletion_protection": is_protected, "password": password });
    let scratch = planned(code, &reverting("aws_db_instance.x", values(false, "hunter2"), values(true, "old")));
    for flags in [["--adopt", "*"], ["--adopt", "*:password"]] {
        assert!(!unchanged(&scratch, &fix(&flags)).ends_with(1).text().contains("hunter2"));
    }
    let report = scratch.report(&fix(&[]), 1);
    assert!(report["changes"][0]["attributes"].as_array().unwrap().iter().all(|each| each["adopt_command"].is_null()));
    scratch.tfsteady(&fix(&["--adopt", "*:deletion_protection"])).ends_with(1);
    assert_eq!(scratch.read("main.tf"), code.replace("true", "false"));
}

#[test]
fn a_foreign_tag_is_adopted_in_place_of_its_entry() {
    let code = "resource \"aws_vpc\" \"x\" {\n  tags = {\n    Name = \"a\"\n  }\n}\n";
    let real = json!({ "tags": { "Name": "a", "Owner": "web" } });
    let scratch = planned(code, &reverting("aws_vpc.x", real, json!({ "tags": { "Name": "a" } })));
    scratch.tfsteady(&fix(&["--adopt", "aws_vpc.x"])).ends_with(0);
    assert_eq!(scratch.read("main.tf"), code.replace("Name = \"a\"", "Name  = \"a\"\n    Owner = \"web\""));
}

#[test]
fn a_file_that_is_excluded_or_ignored_is_left_to_a_person() {
    let scratch = with_variable_file();
    unchanged(&scratch, &fix(&["--adopt", "*", "--exclude", "*.tfvars"]))
        .ends_with(1)
        .says("edit terraform.tfvars by hand");
    scratch.write(".gitignore", "*.tfvars\n");
    unchanged(&scratch, &fix(&["--adopt", "*"])).ends_with(1).says("ignored by git");
}

#[test]
fn a_skip_comment_keeps_a_resource_from_being_adopted() {
    let scratch = planned(&format!("# tfsteady-skip: adopted-value\n{CODE}"), &reverting(GROUP, days(365), days(30)));
    assert!(!unchanged(&scratch, &fix(&["--adopt", "*"])).ends_with(1).text().contains("To adopt"));
}

#[test]
fn a_directory_limits_a_flag_to_one_root() {
    let plan = reverting(GROUP, days(365), days(30)).to_string();
    let scratch = Scratch::with(&[
        ("dev/main.tf", CODE),
        ("prod/main.tf", CODE),
        ("plans/dev/tfplan.json", &plan),
        ("plans/prod/tfplan.json", &plan),
    ]);
    let report = scratch.report(&["check", "--plan", "plans"], 1);
    let words = shlex::split(report["changes"][1]["attributes"][0]["adopt_command"].as_str().unwrap()).unwrap();
    assert_eq!(words.last().unwrap(), "prod//aws_cloudwatch_log_group.x:retention_in_days");
    scratch.tfsteady(&words[1..].iter().map(String::as_str).collect::<Vec<_>>()).ends_with(1);
    assert_eq!(
        [scratch.read("dev/main.tf"), scratch.read("prod/main.tf")],
        [CODE.to_owned(), CODE.replace("30", "365")]
    );
}

#[test]
fn one_unit_gets_an_adopted_input_and_an_override_in_one_run() {
    let unit = source("git::https://example.com/modules.git//app?ref=v1") + "\ninputs = {\n  days = 30\n}\n";
    let values = |days, class| json!({ "retention_in_days": days, "log_group_class": class });
    let mut plan = reverting(GROUP, values(365, "A"), values(30, "B"));
    plan["variables"] = json!({ "days": { "value": 30 } });
    let scratch = Scratch::with(&[
        ("terragrunt.hcl", &unit),
        (".code/app/main.tf", FROM_A_VARIABLE),
        ("plan.json", &plan.to_string()),
    ]);
    let flags = ["--adopt", "*:retention_in_days", "--accept", "*:log_group_class", "--reason", "Finance picks it."];
    scratch.tfsteady(&mapped(&fix(&flags))).ends_with(0);
    let written = scratch.read("terragrunt.hcl");
    assert!(written.starts_with(&unit.replace("30", "365")), "{written}");
    assert!(written.contains("# Finance picks it. (tfsteady: outside-change)"), "{written}");
    assert_eq!(in_force(&scratch, &mapped(&[])), [format!("{GROUP} log_group_class")]);
}

#[test]
fn a_value_in_a_local_module_is_named_by_its_whole_address() {
    let address = format!("module.m.{GROUP}");
    let scratch = planned(&call("m", "./m"), &reverting(&address, days(365), days(30)));
    scratch.write("m/main.tf", CODE);
    assert_eq!(scratch.findings(&fix(&["--adopt", "*"]), 0), [format!("adopted-value fixed m/main.tf {address}")]);
}

#[test]
fn an_import_gets_what_a_rebuild_needs_and_nothing_that_the_provider_rejects() {
    let code =
        "import {\n  to = aws_subnet.x\n  id = \"x\"\n}\n\nresource \"aws_subnet\" \"x\" {\n  vpc_id = \"v\"\n}\n";
    let real =
        json!({ "vpc_id": "v", "arn": "a", "availability_zone": "eu-west-1a", "availability_zone_id": "euw1-az1" });
    let applied = plan(&[record("aws_subnet.x", &["no-op"], real.clone(), real.clone())]);
    for plan in [imported("aws_subnet.x", &real), applied] {
        let scratch = planned(code, &plan);
        scratch.tfsteady(&["audit", "--plan", "plan.json"]).says("--adopt aws_subnet.x");
        scratch.tfsteady(&fix(&["--adopt", "aws_subnet.x"])).ends_with(0);
        assert_eq!(
            scratch.read("main.tf"),
            code.replace("vpc_id = \"v\"", "vpc_id            = \"v\"\n  availability_zone = \"eu-west-1a\"")
        );
        unchanged(&scratch, &fix(&["--adopt", "aws_subnet.x:availability_zone_id"])).ends_with(1).says("together with");
    }
}

#[test]
fn of_two_values_that_conflict_an_import_gets_the_plainer_one_or_neither() {
    let adopted = |resource_type: &str, real: Value| {
        let address = format!("{resource_type}.x");
        let scratch = planned(&format!("resource \"{resource_type}\" \"x\" {{\n}}\n"), &imported(&address, &real));
        let report = scratch.report(&fix(&["--adopt", &address]), 0);
        (scratch.read("main.tf"), report["notes"].to_string())
    };
    let interface = json!([{ "network_interface_id": "eni-1" }]);
    let (code, _) = adopted("aws_instance", json!({ "primary_network_interface": interface, "subnet_id": "s" }));
    assert_eq!(code, "resource \"aws_instance\" \"x\" {\n  subnet_id = \"s\"\n}\n");

    let empty = json!([{ "capacity_distribution_strategy": null }]);
    let real =
        json!({ "availability_zones": ["a"], "vpc_zone_identifier": ["s"], "availability_zone_distribution": empty });
    let (code, notes) = adopted("aws_autoscaling_group", real);
    assert_eq!(code, "resource \"aws_autoscaling_group\" \"x\" {\n}\n");
    assert!(notes.contains("availability_zones") && notes.contains("vpc_zone_identifier"), "{notes}");
}

#[test]
fn without_an_import_only_an_exact_address_pins_a_value_that_does_not_change() {
    let real = json!({ "availability_zone": "eu-west-1a" });
    let scratch = planned(
        "resource \"aws_subnet\" \"x\" {\n}\n",
        &plan(&[record("aws_subnet.x", &["no-op"], real.clone(), real)]),
    );
    unchanged(&scratch, &fix(&["--adopt", "*:availability_zone", "--adopt", "aws_subnet.x"])).ends_with(0);
    scratch.tfsteady(&fix(&["--adopt", "aws_subnet.x:availability_zone"])).ends_with(0);
    assert!(scratch.read("main.tf").contains("availability_zone = \"eu-west-1a\""));
}

#[test]
fn a_path_adopts_one_key_beside_a_secret_and_a_setting_that_is_only_named_like_one() {
    let code = "variable \"p\" {}\nresource \"acme_app\" \"x\" {\n  settings        = { skew = \"1\", password = var.p }\n  secret_scanning = \"enabled\"\n}\n";
    let values =
        |skew, scanning| json!({ "settings": { "skew": skew, "password": "hunter2" }, "secret_scanning": scanning });
    let scratch = planned(code, &reverting("acme_app.x", values("2", "disabled"), values("1", "enabled")));
    let run = scratch.tfsteady(&fix(&["--adopt", "*:settings[\"skew\"]", "--adopt", "*:secret_scanning"])).ends_with(0);
    assert!(!run.text().contains("hunter2"));
    assert_eq!(scratch.read("main.tf"), code.replace("\"1\"", "\"2\"").replace("enabled", "disabled"));
}

#[test]
fn a_module_that_a_units_module_calls_is_read_where_init_has_put_it() {
    let inner = "git::https://example.com/inner.git?ref=v1";
    let mut plan = reverting(&format!("module.inner.{GROUP}"), days(365), days(30));
    plan["variables"] = json!({ "days": { "value": 30 } });
    let installed = json!({ "Modules": [{ "Key": "inner", "Source": inner, "Dir": ".terraform/modules/inner" }] });
    let scratch = Scratch::with(&[
        (
            "app/main.tf",
            &format!("variable \"days\" {{}}\nmodule \"inner\" {{\n  source = \"{inner}\"\n  days = var.days\n}}\n"),
        ),
        ("unit/terragrunt.hcl", &(source("../app") + "inputs = { days = 30 }\n")),
        ("plan.json", &plan.to_string()),
    ]);
    scratch.publish("v1");
    let modules = "unit/.terragrunt-cache/a/b/.terraform/modules";
    scratch.write(&format!("{modules}/modules.json"), installed.to_string());
    scratch.write(&format!("{modules}/inner/main.tf"), FROM_A_VARIABLE);
    scratch.tfsteady(&fix(&["--adopt", "*", "unit"])).ends_with(0);
    assert!(scratch.read("unit/terragrunt.hcl").contains("days = 365"));
}

#[test]
fn a_star_in_the_key_of_an_instance_names_no_other_instance() {
    let code = "resource \"aws_cloudwatch_log_group\" \"x\" {\n  for_each          = { \"*-a\" = 30, \"www-a\" = 30 }\n  retention_in_days = each.value\n}\n";
    let change = |key: &str| record(&format!("{GROUP}[\"{key}\"]"), &["update"], days(365), days(30));
    let scratch = planned(code, &plan(&[change("*-a"), change("www-a")]));
    scratch.report(&fix(&["--adopt", &format!("{GROUP}[\"*-a\"]:retention_in_days")]), 0);
    assert!(scratch.read("main.tf").contains("{ \"*-a\" = 365, \"www-a\" = 30 }"));
}

#[test]
fn a_change_is_shown_at_its_own_call_where_two_share_an_installed_folder() {
    let folder = ".terraform/modules/all/logs";
    let module = |name: &str| format!("module \"{name}\" {{\n  source = \"./{folder}\"\n  days = 15 + 15\n}}\n");
    let listed = ["a", "b"].map(|key| json!({ "Key": key, "Source": format!("./{folder}"), "Dir": folder }));
    let scratch = planned(&(module("a") + &module("b")), &reverting(&format!("module.b.{GROUP}"), days(365), days(30)));
    scratch.write(".terraform/modules/modules.json", json!({ "Modules": listed }).to_string());
    scratch.write(&format!("{folder}/main.tf"), FROM_A_VARIABLE);
    let text = scratch.tfsteady(&fix(&["--adopt", "*"])).ends_with(1).text();
    assert!(text.contains("is updated (main.tf:5)") && !text.contains("main.tf:1"), "{text}");
}

#[test]
fn a_report_offers_32_attributes_of_a_block_and_the_flag_takes_all() {
    let tags: serde_json::Map<_, _> = (0..40).map(|number| (format!("k{number}"), json!("v"))).collect();
    let plan = reverting("acme_app.x", json!({ "tags": tags }), json!({ "tags": {} }));
    let scratch = planned("resource \"acme_app\" \"x\" {\n  tags = {}\n}\n", &plan);
    let report = scratch.report(&["check", "--plan", "plan.json"], 1);
    let attributes = report["changes"][0]["attributes"].as_array().unwrap();
    assert_eq!(attributes.iter().filter(|each| each["adopt_command"].is_string()).count(), 32);
    scratch.report(&fix(&["--adopt", "acme_app.x"]), 0);
    assert_eq!(scratch.read("main.tf").matches("\"v\"").count(), 40);
}
