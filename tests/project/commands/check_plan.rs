//! Every plan ends in a next step.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::hcl::{call, generate, requires, source};
use crate::support::plans::{changing, plan, record, reverting};
use crate::support::{Scratch, lines_of};
use crate::{in_force, unchanged};

const FIX: [&str; 3] = ["fix", "--plan", "plan.json"];
const GROUP: &str = "aws_cloudwatch_log_group.x";

fn block(address: &str, body: &str) -> String {
    format!("resource \"{}\" {{\n{body}\n}}\n", address.replace('.', "\" \""))
}

fn planned(code: &str, plan: &Value) -> Scratch {
    Scratch::with(&[("main.tf", code), ("plan.json", &plan.to_string())])
}

fn fix<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&FIX, flags].concat()
}

fn days(count: u32) -> Value {
    json!({ "retention_in_days": count })
}

/// Runs the command that the report gives for its first changed attribute.
#[track_caller]
fn paste(scratch: &Scratch, arguments: &[&str], status: i32) -> String {
    let command =
        scratch.report(arguments, status)["changes"][0]["attributes"][0]["command"].as_str().unwrap().to_owned();
    let words = shlex::split(&command).unwrap();
    scratch.tfsteady(&words[1..].iter().map(String::as_str).collect::<Vec<_>>()).ends_with(0);
    command
}

#[test]
fn a_change_from_the_configuration_is_never_nothing_to_do() {
    let scratch = planned(&block(GROUP, ""), &changing(GROUP, days(90), days(30)));
    let run = unchanged(&scratch, &fix(&["--accept", "*"])).ends_with(0);
    run.says("no findings").says("fix --plan plan.json --accept '*' --applied").says("--accept * writes nothing");
    assert_eq!(scratch.findings(&fix(&["--applied"]), 1), [format!("lasting-change manual main.tf {GROUP}")]);
    paste(&scratch, &FIX, 0);
    assert_eq!(in_force(&scratch, &[]), [format!("{GROUP} retention_in_days")]);
}

#[test]
fn a_suggested_command_carries_the_flags_of_the_run_and_no_secret() {
    let scratch = Scratch::with(&[("my root/main.tf", &block(GROUP, "")), ("own.hcl", "comments = false")]);
    scratch.write("a plan", reverting(GROUP, days(90), days(30)).to_string());
    let check =
        ["check", "my root", "--plan", "a plan", "--config", "own.hcl", "--env", "A=b c", "--env", "API_TOKEN=hunter2"];
    let command = paste(&scratch, &check, 1);
    assert!(command.contains("--env 'A=b c'") && !command.contains("hunter2"), "{command}");
    assert!(!scratch.read("my root/main.tf").contains('#'));
}

#[test]
fn a_tag_that_an_apply_absorbed_is_foreign_only_with_applied() {
    let tags = |tags| json!({ "tags": tags });
    let scratch = planned(&block(GROUP, ""), &changing(GROUP, tags(json!({ "Cost": "4" })), tags(json!({}))));
    unchanged(&scratch, &FIX).ends_with(0);
    assert_eq!(scratch.findings(&fix(&["--applied"]), 0), [format!("aws-tags fixed main.tf {GROUP}")]);
}

#[test]
fn a_value_that_follows_another_change_is_not_accepted_in_bulk() {
    let mut plan = changing("aws_instance.x", json!({ "subnet_id": "a" }), json!({}));
    plan["resource_changes"][0]["change"]["after_unknown"] = json!({ "subnet_id": true });
    let scratch = planned(&block("aws_instance.x", "subnet_id = aws_subnet.a.id"), &plan);
    unchanged(&scratch, &fix(&["--applied", "--accept", "*"])).ends_with(1).says("Deal with that change first");
}

#[test]
fn an_accepted_path_may_be_a_parent_unless_that_holds_something_protected() {
    let app = |on| json!({ "site_config": [{ "always_on": on }], "tags": { "a": on } });
    let address = "azurerm_linux_web_app.x";
    let scratch = planned(&block(address, ""), &changing(address, app(true), app(false)));
    let accept = fix(&["--accept", "*:tags", "--accept", "*:site_config"]);
    scratch
        .tfsteady(&accept)
        .ends_with(1)
        .says("--accept *:site_config writes nothing, because the change is protected");
    assert_eq!(in_force(&scratch, &[]), [format!("{address} tags")]);
}

#[test]
fn a_partial_plan_writes_only_what_is_named() {
    let (mut by_terraform, mut by_tofu) = (reverting(GROUP, days(90), days(30)), reverting(GROUP, days(90), days(30)));
    by_terraform["complete"] = json!(false);
    by_tofu["prior_state"] =
        json!({ "values": { "root_module": { "resources": [{ "address": "aws_vpc.a", "mode": "managed" }] } } });
    for plan in [by_terraform, by_tofu] {
        let scratch = planned(&block(GROUP, ""), &plan);
        unchanged(&scratch, &fix(&["--accept", "*"])).ends_with(1).says("-target");
        paste(&scratch, &FIX, 1);
    }
}

#[test]
fn a_failed_plan_is_an_error() {
    let mut plan = reverting(GROUP, days(90), days(30));
    plan["errored"] = json!(true);
    unchanged(&planned(&block(GROUP, ""), &plan), &fix(&["--accept", "*"])).ends_with(2).says("that failed");
}

#[test]
fn a_path_is_as_narrow_as_the_plan_proves() {
    let specs = |size| json!({ "specs": [{ "region": "eu", "size": size }] });
    let mut plan = reverting("acme_cluster.x", specs("M20"), specs("M10"));
    let code = block("acme_cluster.x", "specs {\n}");
    unchanged(&planned(&code, &plan), &fix(&["--accept", "*"]))
        .ends_with(1)
        .says("--schema")
        .says("also hides changes to its region");

    plan["resource_changes"][0]["change"]["replace_paths"] = json!([["specs", 0, "size"]]);
    let scratch = planned(&code, &plan);
    scratch.tfsteady(&fix(&["--accept", "*"])).ends_with(0);
    assert_eq!(in_force(&scratch, &[]), ["acme_cluster.x specs[0].size"]);
}

#[test]
fn a_plan_proves_that_a_rules_attribute_exists() {
    let (address, count) = ("azurerm_kubernetes_cluster_node_pool.x", |count| json!({ "node_count": count }));
    let code = requires("azurerm", "~> 99.0") + &block(address, "auto_scaling_enabled = true\nnode_count = 1");
    let scratch = planned(&code, &changing(address, count(3), count(1)));
    assert_eq!(scratch.findings(&FIX, 0), [format!("azure-aks-autoscaled-count fixed main.tf {address}")]);
    let vm = changing("vsphere_virtual_machine.x", json!({ "hv_mode": "" }), json!({ "hv_mode": "hvAuto" }));
    let findings = planned(&block("vsphere_virtual_machine.x", ""), &vm).findings(&FIX, 0);
    assert_eq!(findings, ["vsphere-cpu-virtualization fixed main.tf vsphere_virtual_machine.x"]);
}

#[test]
fn a_separate_rule_is_a_conflict_and_a_port_opened_by_hand_is_not() {
    let rule = |port| json!({ "from_port": port, "to_port": port, "protocol": "tcp", "cidr_blocks": ["10.0.0.0/8"] });
    let mut separate = rule(80);
    separate["security_group_id"] = json!("sg-1");
    let code = block("aws_security_group.x", "") + &block("aws_security_group_rule.http", "");
    for (port, expected) in [(80, "managed by aws_security_group_rule.http"), (22, "protected-change")] {
        let group = |rules| json!({ "id": "sg-1", "ingress": rules });
        let mut plan =
            reverting("aws_security_group.x", group(json!([rule(443), rule(port)])), group(json!([rule(443)])));
        let other = record("aws_security_group_rule.http", &["no-op"], separate.clone(), separate.clone());
        plan["resource_changes"].as_array_mut().unwrap().push(other);
        unchanged(&planned(&code, &plan), &fix(&["--accept", "*"])).ends_with(1).says(expected);
    }
}

#[test]
fn a_default_tag_and_a_change_of_spelling_are_explained() {
    let all = |tags| json!({ "tags": {}, "tags_all": tags });
    let plan = reverting(GROUP, all(json!({})), all(json!({ "Team": "a" })));
    unchanged(&planned(&block(GROUP, ""), &plan), &fix(&["--accept", "*"])).ends_with(1).says("default_tags");

    let policy = |text| json!({ "policy": text });
    let plan = changing("aws_sqs_queue.x", policy(r#"{"b": 1, "a": ["x"]}"#), policy(r#"{"a":"x","b":1}"#));
    planned(&block("aws_sqs_queue.x", ""), &plan).tfsteady(&FIX).says("only the spelling differs").says("better cure");
}

#[test]
fn an_apply_that_destroys_is_never_advised() {
    let image = |id| json!({ "ami": id });
    let mut plan = plan(&[record("aws_instance.x", &["delete", "create"], image("b"), json!({}))]);
    plan["resource_changes"][0]["change"]["after_unknown"] = json!({ "ami": true });
    plan["resource_drift"] = json!([record("aws_instance.x", &["update"], image("a"), image("b"))]);
    let run =
        planned(&block("aws_instance.x", "ami = data.a.b.id"), &plan).tfsteady(&FIX).ends_with(1).says("destroys");
    assert!(!run.text().contains("Apply"), "{}", run.text());
}

#[test]
fn a_shared_module_gets_no_entry_for_what_another_plan_may_mean() {
    let (in_module, unit) =
        (format!("module.m.{GROUP}"), source("../m") + &generate("o", "override.tf", "overwrite", &block(GROUP, "")));
    for (file, code, address) in [("b/main.tf", call("m", "../m"), &*in_module), ("b/terragrunt.hcl", unit, GROUP)] {
        let scratch =
            Scratch::with(&[("m/main.tf", &block(GROUP, "")), ("a/main.tf", &call("m", "../m")), (file, &code)]);
        scratch.write("plans/a/tfplan.json", reverting(&in_module, days(90), days(30)).to_string());
        scratch.write("plans/b/tfplan.json", changing(address, days(7), days(30)).to_string());
        let fix = ["fix", "--plan", "plans", "--accept", "*"];
        unchanged(&scratch, &fix).ends_with(1).says("The plan of another root");

        scratch.write("plans/b/tfplan.json", plan(&[record(address, &["no-op"], days(30), days(30))]).to_string());
        assert_eq!(scratch.findings(&fix, 0), [format!("outside-change fixed m/main.tf {GROUP}")]);
    }
}

/// `prod` calls the module `m`, and its plan reverts an outside change there.
fn shared_module(others: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(others);
    scratch.write(".tfsteady.hcl", "");
    scratch.write("m/main.tf", block(GROUP, ""));
    scratch.write("prod/main.tf", call("m", "../m"));
    scratch.write("plan.json", reverting(&format!("module.m.{GROUP}"), days(90), days(30)).to_string());
    scratch
}

#[test]
fn one_plan_does_not_speak_for_another_root() {
    let amended = source("../m") + &generate("o", "override.tf", "overwrite", &block(GROUP, ""));
    for (file, code) in [
        ("dev/main.tf", "provider \"aws\" {}\n".to_owned() + &call("m", "../m")),
        ("dev/main.tf", call("m", "../m")),
        ("dev/main.tf", call("prod", "../prod")),
        ("dev/terragrunt.hcl", source("../m")),
        ("dev/terragrunt.hcl", amended),
    ] {
        let scratch = shared_module(&[(file, &code)]);
        for accept in ["*", "*:retention_in_days", "nothing.*"] {
            let run = unchanged(&scratch, &fix(&["prod", "--accept", accept])).ends_with(1).says("also used by `dev`");
            run.says(&format!("tfsteady add --resource {GROUP} --ignore retention_in_days m/main.tf"));
        }
        paste(&scratch, &fix(&["prod"]), 1);
        assert!(scratch.read("m/main.tf").contains("retention_in_days"), "{code}");
    }
}

#[test]
fn a_unit_with_an_override_still_uses_the_modules_block() {
    let scratch = shared_module(&[("dev/terragrunt.hcl", &source("../m"))]);
    scratch.write("m/other.tf", block("terraform_data.x", ""));
    scratch.tfsteady(&["add", "dev", "--override", "--resource", "terraform_data", "--ignore", "input"]).ends_with(0);
    unchanged(&scratch, &fix(&["prod", "--accept", "*"])).ends_with(1).says("also used by `dev`");
}

#[test]
fn a_caller_that_cannot_be_read_holds_a_plans_entry_back() {
    let scratch = shared_module(&[("dev/main.tf", "module \"m\" {\n  source = \"../m\"\n")]);
    unchanged(&scratch, &fix(&["prod", "--accept", "*"])).says("cannot read may use this block");
}

#[test]
fn a_plan_that_leaves_resources_out_does_not_speak_for_its_root() {
    let scratch = shared_module(&[("dev/main.tf", &call("m", "../m"))]);
    scratch.write("plans/prod/tfplan.json", scratch.read("plan.json"));
    let mut targeted = plan(&[]);
    targeted["complete"] = json!(false);
    scratch.write("plans/dev/tfplan.json", targeted.to_string());
    unchanged(&scratch, &["fix", "--plan", "plans", "--accept", "*"]).ends_with(1).says("also used by `dev`");
}

#[test]
fn a_units_own_override_and_a_proven_rule_need_no_other_plan() {
    let scratch = shared_module(&[("dev/terragrunt.hcl", &source("../m"))]);
    scratch.write("plan.json", reverting(GROUP, days(90), days(30)).to_string());
    scratch.tfsteady(&fix(&["dev", "--override", "--accept", "*"])).ends_with(0).says("1 fixed");
    assert_eq!(scratch.read("m/main.tf"), block(GROUP, ""));

    let (scratch, vm) = (shared_module(&[("dev/main.tf", &call("m", "../m"))]), "vsphere_virtual_machine.x");
    let mode = |mode| json!({ "hv_mode": mode });
    scratch.write("m/main.tf", block(vm, ""));
    scratch.write("plan.json", changing(&format!("module.m.{vm}"), mode(""), mode("hvAuto")).to_string());
    assert_eq!(scratch.findings(&fix(&["prod"]), 0), [format!("vsphere-cpu-virtualization fixed m/main.tf {vm}")]);
}

#[test]
fn a_bad_or_missing_plan_concerns_only_its_own_root() {
    let code = block(GROUP, "") + "provider \"aws\" {}\n";
    let scratch =
        Scratch::with(&[("a/main.tf", &code), ("b/main.tf", &code), ("c/main.tf", &code), ("d/main.tf", &code)]);
    scratch.write("plans/a/tfplan.json", reverting(GROUP, days(90), days(30)).to_string());
    scratch.write("plans/b/tfplan.json", "{");
    scratch.write("plans/c/tfplan.json", reverting("aws_vpc.other", days(90), days(30)).to_string());
    let report = scratch.report(&["fix", "--plan", "plans", "--accept", "*"], 2);
    assert_eq!(lines_of(&report["findings"], &["status", "file"]), ["fixed a/main.tf"]);
    assert_eq!(lines_of(&report["errors"], &["file"]), ["plans/b/tfplan.json", "plans/c/tfplan.json"]);
    assert_eq!(lines_of(&report["unexamined"], &["file"]), ["d"]);

    scratch.write("plans/gone/tfplan.json", reverting(GROUP, days(90), days(30)).to_string());
    let errors = lines_of(&scratch.report(&["check", "--plan", "plans"], 2)["errors"], &["message"]);
    assert!(errors[2].contains("`gone`, but there is no root module or unit there"), "{errors:?}");
}

#[test]
fn what_an_entry_hides_is_told_from_the_plans_variables() {
    let lifecycle = "lifecycle {\n  ignore_changes = [retention_in_days, name, tags[\"a\"], log_group_class]\n}";
    let body =
        format!("retention_in_days = var.days\nname = \"${{var.days}}\"\nlog_group_class = data.a.b.c\n{lifecycle}");
    let real = json!({ "retention_in_days": 90, "name": "30", "tags": { "a": "b" }, "log_group_class": "c" });
    let mut plan = plan(&[record(&format!("module.m[0].{GROUP}"), &["no-op"], real.clone(), real)]);
    plan["variables"] = json!({ "days": { "value": "30" } });
    let scratch =
        planned("variable \"days\" {}\nmodule \"m\" {\nsource = \"./m\"\ncount = 1\ndays = var.days\n}\n", &plan);
    scratch.write("m/main.tf", "variable \"days\" {}\n".to_owned() + &block(GROUP, &body));
    let entries = lines_of(&scratch.report(&["audit", "--plan", "plan.json"], 0)["entries"], &["path", "hiding"]);
    assert_eq!(entries, ["retention_in_days true", "name false", "tags[\"a\"] true", "log_group_class null"]);
}

#[test]
fn an_entry_is_obsolete_only_when_its_rule_is_known_not_to_apply() {
    let pool = block("azurerm_kubernetes_cluster_node_pool.x", "node_count = 3\nauto_scaling_enabled = true");
    let scratch = Scratch::with(&[("main.tf", &pool)]);
    scratch.tfsteady(&["fix"]).ends_with(0);
    scratch.tfsteady(&["add", "--resource", "*", "--ignore", "tags"]).ends_with(0);
    scratch.replace("main.tf", "= true", "= var.unknown");
    scratch.tfsteady(&["audit"]).ends_with(0);
    scratch.replace("main.tf", "= var.unknown", "= false");
    let command = "tfsteady remove --resource azurerm_kubernetes_cluster_node_pool.x --ignore node_count main.tf";
    unchanged(&scratch, &["audit", "--fix"]).ends_with(1).says("obsolete-entry").says(command);
}

#[test]
fn an_accepted_path_does_not_hide_an_edit_of_another_instance() {
    let calls = call("a", "./m") + &call("b", "./m");
    let in_calls = ["a", "b"].map(|name| format!("module.{name}.{GROUP}"));
    for (code, [noisy, edited]) in
        [(calls, in_calls), (block(GROUP, "count = 2"), [0, 1].map(|n| format!("{GROUP}[{n}]")))]
    {
        let changes =
            [(&noisy, 90), (&edited, 7)].map(|(address, real)| record(address, &["update"], days(real), days(30)));
        let project = || {
            let scratch = planned(&code, &plan(&changes));
            scratch.write("m/main.tf", block(GROUP, ""));
            scratch
        };
        let (scratch, accept) = (project(), format!("{noisy}:retention_in_days"));
        let one = fix(&["--accept", &accept]);
        let help = scratch.report(&one, 1)["findings"][0]["message"].as_str().unwrap().to_owned();
        assert!(help.contains(&format!("also changes it on {edited}, perhaps")), "{help}");
        unchanged(&scratch, &one).ends_with(1);

        let more = shlex::split(help.split_once("on this plan with ").unwrap().1).unwrap();
        scratch.tfsteady(&[one, more.iter().map(String::as_str).collect()].concat()).ends_with(0);
        assert_eq!(in_force(&scratch, &[]).len(), 1);

        let scratch = project();
        unchanged(&scratch, &FIX).says("if you did not change it on any instance");
        paste(&scratch, &FIX, 0);
        assert_eq!(in_force(&scratch, &[]).len(), 1);
    }
}

/// The id of the finding for an outside change that is accepted in bulk.
#[track_caller]
fn finding_for(resource_type: &str, real: Value, wanted: Value) -> String {
    let address = format!("{resource_type}.x");
    let scratch = planned(&block(&address, ""), &reverting(&address, real, wanted));
    let report = scratch.tfsteady(&fix(&["--accept", "*", "--format", "json"])).stdout;
    assert!(!report.contains("hunter"), "{report}");
    lines_of(&serde_json::from_str::<Value>(&report).unwrap()["findings"], &["rule"]).join(" ")
}

#[test]
fn a_safeguard_is_known_by_the_name_of_its_setting() {
    let parameters = |name, value| json!({ "parameter": [{ "name": name, "value": value }] });
    let flags =
        |value| json!({ "settings": [{ "database_flags": [{ "name": "cloudsql.enable_pgaudit", "value": value }] }] });
    let setting = |name, value| json!({ "name": name, "value": value });
    let beside = |size| json!({ "parameter": [setting("pgaudit.log", "all"), setting("work_mem", size)] });
    let shares = json!({ "share_properties": [{ "retention_policy": [{ "days": 7 }] }] });
    for (resource_type, real, wanted) in [
        ("aws_db_parameter_group", parameters("pgaudit.log", "none"), parameters("pgaudit.log", "all")),
        ("aws_db_parameter_group", beside("1"), beside("2")),
        ("aws_redshift_parameter_group", json!({}), parameters("enable_user_activity_logging", "true")),
        ("aws_db_option_group", json!({}), json!({ "option": [{ "option_name": "MARIADB_AUDIT_PLUGIN" }] })),
        ("google_sql_database_instance", flags("off"), flags("on")),
        (
            "azurerm_mysql_flexible_server_configuration",
            setting("audit_log_enabled", "OFF"),
            setting("audit_log_enabled", "ON"),
        ),
        ("azurerm_storage_account", json!({ "share_properties": [] }), shares),
    ] {
        assert_eq!(finding_for(resource_type, real, wanted), "protected-change", "{resource_type}");
    }
    assert_eq!(
        finding_for("aws_db_parameter_group", parameters("work_mem", "1"), parameters("work_mem", "2")),
        "outside-change"
    );
}

#[test]
fn what_is_hidden_as_a_secret_is_protected_unless_it_is_a_tag() {
    let check = |resource_type, values: &dyn Fn(&str) -> Value, expected| {
        assert_eq!(finding_for(resource_type, values("hunter1"), values("hunter2")), expected, "{resource_type}");
    };
    let pair = |text: &str| json!({ "name": "DB_PASSWORD", "value": text });
    let url = |text: &str| json!({ "DATABASE": format!("postgres://app:{text}@db/orders") });
    let pod = |text: &str| json!({ "spec": [{ "container": [{ "env": [pair(text)] }] }] });
    check("kubernetes_pod_v1", &pod, "protected-change");
    check("acme_variable", &pair, "protected-change");
    check("aws_lambda_function", &|text| json!({ "environment": [{ "variables": url(text) }] }), "protected-change");
    check("helm_release", &|text| json!({ "values": [format!("password: {text}\n")] }), "protected-change");
    check("aws_vpc", &|text| json!({ "tags": url(text) }), "outside-change");
}

#[test]
fn a_list_of_any_type_is_narrowed_to_its_element_and_a_set_is_not() {
    let input = |element: Value| json!({ "input": [element, "v1"] });
    for (value, is_keyed, expected) in [
        (r#"["b", "v1"]"#, false, "input[0]"),
        (r#"[{ k = "b" }, "v1"]"#, true, "input[0].k"),
        (r#"[tomap({ k = "b" }), "v1"]"#, true, r#"input[0]["k"]"#),
        (r#"toset(["b", "v1"])"#, false, "input"),
        ("var.list_or_set", false, "input"),
    ] {
        let [real, wanted] = ["a", "b"].map(|text| input(if is_keyed { json!({ "k": text }) } else { json!(text) }));
        let code = block("terraform_data.x", &format!("input = {value}"));
        let scratch = planned(&code, &reverting("terraform_data.x", real, wanted));
        scratch.tfsteady(&fix(&["--accept", "*"])).ends_with(0);
        assert_eq!(in_force(&scratch, &[]), [format!("terraform_data.x {expected}")]);
    }
}

#[test]
fn a_tag_is_foreign_only_if_no_caller_of_the_module_may_set_it() {
    let root =
        |tags: &str| format!("provider \"aws\" {{}}\nmodule \"m\" {{\n  source = \"../m\"\n  tags = {tags}\n}}\n");
    let tags = |tags| json!({ "tags": tags });
    let plan = reverting(&format!("module.m.{GROUP}"), tags(json!({ "Owner": "x" })), tags(json!({})));
    let module = "variable \"tags\" {\n  type = map(string)\n}\n".to_owned() + &block(GROUP, "tags = var.tags");
    for (file, code, status) in [
        ("b/main.tf", root(r#"{ Team = "b" }"#), 0),
        ("b/main.tf", root("data.a.b.tags"), 0),
        ("b/main.tf", root(r#"{ Owner = "b" }"#), 1),
        ("b/terragrunt.hcl", source("../m") + r#"inputs = { tags = { Owner = "b" } }"#, 1),
    ] {
        let files = [("m/main.tf", &*module), ("a/main.tf", &root("{}")), (file, &code), (".git/HEAD", "")];
        let scratch = Scratch::with(&files);
        scratch.write("plan.json", plan.to_string());
        unchanged(&scratch, &fix(&["a"])).ends_with(1).says("also used by `b`");

        scratch.write("plans/a/tfplan.json", plan.to_string());
        scratch.write("plans/b/tfplan.json", crate::support::plans::plan(&[]).to_string());
        scratch.tfsteady(&["fix", "--plan", "plans"]).ends_with(status);
        assert_eq!(scratch.read("m/main.tf").contains("Owner"), status == 0, "{code}");
    }
}

#[test]
fn an_entry_is_not_obsolete_while_its_companion_may_be_out_of_sight() {
    let target = |service: &str, dimension: &str| {
        let body = format!(
            "resource_id = \"service/c/{service}\"\nscalable_dimension = \"{dimension}\"\nmin_capacity = 1\nmax_capacity = 4"
        );
        block("aws_appautoscaling_target.t", &body)
    };
    let scaling = |service| target(service, "ecs:service:DesiredCount");
    let service = block("aws_ecs_service.x", "name = \"api\"\ndesired_count = 1")
        + "output \"name\" {\n  value = aws_ecs_service.x.name\n}\n";
    let root = "provider \"aws\" {}\n".to_owned() + &call("m", "../m");
    let scratch =
        Scratch::with(&[("m/main.tf", &service), ("a/main.tf", &(root.clone() + &scaling("${module.m.name}")))]);
    scratch.tfsteady(&["fix"]).ends_with(0).says("aws-ecs-autoscaled-count");

    let remote = "module \"scaling\" {\n  source = \"acme/scaling/aws\"\n  service = module.m.name\n}\n";
    for (code, is_obsolete) in [
        (root.clone(), true),
        (root.clone() + &scaling("worker"), true),
        (root.clone() + &target("api", "dynamodb:table:ReadCapacityUnits"), true),
        (root.clone() + &scaling("api"), false),
        (root.clone() + &scaling("${data.a.b.name}"), false),
        (root.clone() + remote, false),
        (String::new(), false),
    ] {
        scratch.write("a/main.tf", &code);
        assert_eq!(scratch.tfsteady(&["audit"]).text().contains("obsolete-entry"), is_obsolete, "{code}");
    }
}

#[test]
fn hiding_minds_the_type_of_any_value_and_does_not_guess_a_modules_path() {
    for (value, real, expected) in [
        ("1", json!("1"), json!(true)),
        (r#"{ a = ["1"] }"#, json!({ "a": [1] }), json!(true)),
        ("1", json!(1), json!(false)),
        (r#""${path.module}/f""#, json!("./f"), json!(null)),
        (r#"file("${path.module}/f")"#, json!("text"), json!(false)),
    ] {
        let code = block("terraform_data.x", &format!("input = {value}\nlifecycle {{\n  ignore_changes = [input]\n}}"));
        let real = json!({ "input": real });
        let scratch = planned(&code, &plan(&[record("terraform_data.x", &["no-op"], real.clone(), real)]));
        scratch.write("f", "text");
        assert_eq!(scratch.report(&["audit", "--plan", "plan.json"], 0)["entries"][0]["hiding"], expected, "{value}");
    }
}

#[test]
fn an_empty_pipe_is_blamed_on_the_command_before_it() {
    let scratch = Scratch::with(&[("main.tf", "resource \"terraform_data\" \"x\" {}\n")]);
    scratch.tfsteady(&["check", "--plan", "-"]).ends_with(2).says("standard input is empty").says("probably failed");
}

#[test]
fn an_accept_says_nothing_of_a_change_in_code_that_was_not_read() {
    let scratch = planned(&call("m", "acme/m/aws"), &reverting(&format!("module.m.{GROUP}"), days(90), days(30)));
    unchanged(&scratch, &fix(&["--accept", "*"])).says("because the code of the resource was not examined");
}

#[test]
fn a_plan_spells_an_attribute_of_an_object_with_a_dot() {
    let plan = reverting("terraform_data.x", json!({ "input": { "a": 1, "b": 2 } }), json!({ "input": { "a": 1 } }));
    let scratch = planned(&block("terraform_data.x", "  input = { a = 1 }"), &plan);
    scratch.tfsteady(&["fix", "--plan", "plan.json", "--accept", "*"]).ends_with(0);
    assert_eq!(in_force(&scratch, &[]), ["terraform_data.x input.b"]);
}

#[test]
fn only_the_installed_copy_that_drifts_gets_the_entry() {
    let module = |name| json!({ "Key": name, "Source": "a/b/aws", "Dir": format!(".terraform/modules/{name}") });
    let vpc = block("aws_vpc.x", "  tags = { Name = \"main\" }");
    let scratch = Scratch::with(&[
        ("main.tf", &(call("one", "a/b/aws") + &call("two", "a/b/aws"))),
        (".terraform/modules/modules.json", &json!({ "Modules": [module("one"), module("two")] }).to_string()),
        (".terraform/modules/one/main.tf", &vpc),
        (".terraform/modules/two/main.tf", &vpc),
        (
            "plan.json",
            &reverting("module.two.aws_vpc.x", json!({ "tags": { "Owner": "a" } }), json!({ "tags": {} })).to_string(),
        ),
    ]);
    scratch.tfsteady(&["fix", "--plan", "plan.json", "--installed"]).ends_with(0);
    assert_eq!(in_force(&scratch, &["--installed"]), ["module.two.aws_vpc.x tags[\"Owner\"]"]);
}
