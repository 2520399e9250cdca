//! Every action of a plan is listed, and no entry is offered where it is not the cure.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::hcl::{call, generate, include};
use crate::support::plans::{changing, plan, record, reverting};
use crate::support::{Scratch, lines_of};
use crate::unchanged;

const CHECK: [&str; 3] = ["check", "--plan", "plan.json"];
const REPLACE: [&str; 2] = ["delete", "create"];

fn block(address: &str, body: &str) -> String {
    format!("resource \"{}\" {{\n{body}\n}}\n", address.replace('.', "\" \""))
}

fn planned(code: &str, plan: &Value) -> Scratch {
    Scratch::with(&[("main.tf", code), ("plan.json", &plan.to_string())])
}

fn with(mut record: Value, key: &str, value: Value) -> Value {
    record["change"][key] = value;
    record
}

fn moves(scratch: &Scratch) -> Vec<String> {
    let report = scratch.report(&CHECK, 0);
    report["moves"].as_array().unwrap().iter().flat_map(|each| lines_of(&each["blocks"], &["from", "to"])).collect()
}

/// No command is printed for the first changed attribute, and no wildcard writes anything. Returns the report.
#[track_caller]
fn offers_nothing(scratch: &Scratch, status: i32) -> String {
    for flags in [&["--applied", "--accept", "*"], &["--applied", "--adopt", "*"]] {
        let run = unchanged(scratch, &[&["fix", "--plan", "plan.json"][..], flags].concat());
        assert!(run.status < 2 && !run.text().contains("tfsteady add"), "{}", run.text());
    }
    let report = scratch.report(&CHECK, status);
    let attribute = &report["changes"][0]["attributes"][0];
    assert!(
        attribute.is_object() && attribute["command"].is_null() && attribute["adopt_command"].is_null(),
        "{attribute}"
    );
    scratch.tfsteady(&CHECK).prose()
}

#[test]
fn every_action_is_in_every_format() {
    let input = |text: &str| json!({ "input": text });
    let mut moved = record("terraform_data.moved", &["no-op"], input("m"), input("m"));
    moved["previous_address"] = "terraform_data.old".into();
    let changes = [
        record("module.remote.terraform_data.x", &["update"], input("a"), input("b")),
        record("terraform_data.gone", &["delete"], input("g"), Value::Null),
        record("terraform_data.new", &["create"], Value::Null, input("n")),
        record("terraform_data.left", &["forget"], input("l"), Value::Null),
        moved,
        with(record("terraform_data.found", &["no-op"], input("f"), input("f")), "importing", json!({ "id": "f" })),
        record("terraform_data.same", &["no-op"], input("s"), input("s")),
    ];
    let blocks = ["new", "moved", "found", "same"].map(|name| block(&format!("terraform_data.{name}"), ""));
    let scratch = planned(&(blocks.concat() + &call("remote", "git::https://example.com/m.git")), &plan(&changes));
    let report = scratch.report(&CHECK, 0);
    assert_eq!(lines_of(&report["changes"], &["action"]), ["update", "delete", "create", "forget", "move", "import"]);
    for format in ["text", "markdown"] {
        let text = scratch.tfsteady(&[&CHECK[..], &["--format", format]].concat()).text();
        for change in report["changes"].as_array().unwrap() {
            assert!(text.contains(change["address"].as_str().unwrap()), "{text}");
        }
    }
}

#[test]
fn a_plan_that_changes_only_an_output_is_not_nothing_to_do() {
    let mut plan = plan(&[]);
    planned("locals {}\n", &plan).tfsteady(&CHECK).says("nothing to do");
    plan["output_changes"] = json!({ "url": { "actions": ["update"] } });
    planned("locals {}\n", &plan).tfsteady(&CHECK).ends_with(0).says("changes 1 output (url)").says("no findings");
}

#[test]
fn only_what_looks_like_one_object_gets_a_moved_block() {
    let pair = |old: &[Value], new: Value, body: &str| {
        let gone =
            |(n, old): (usize, &Value)| record(&format!("aws_subnet.old{n}"), &["delete"], old.clone(), Value::Null);
        let created = record("aws_subnet.new", &["create"], Value::Null, new);
        let changes: Vec<_> = old.iter().enumerate().map(gone).chain([created]).collect();
        moves(&planned(&block("aws_subnet.new", body), &plan(&changes)))
    };
    let subnet = |name: &str, network: &str, size: u32| json!({ "name": name, "vpc_id": network, "size": size });
    let (old, moved) = ([subnet("b", "v", 1), subnet("a", "v", 1)], ["aws_subnet.old1 aws_subnet.new"]);
    assert_eq!(pair(&old, subnet("a", "v", 1), ""), moved);
    assert_eq!(pair(&old, subnet("a", "v", 2), ""), moved);
    assert_eq!(pair(&old, subnet("c", "v", 1), ""), [""; 0]);
    assert_eq!(pair(&old, subnet("a", "w", 1), ""), [""; 0]);

    let twin = |image: &str| json!({ "image": image, "size": 1 });
    assert_eq!(pair(&[twin("a"), twin("a")], twin("a"), ""), [""; 0]);
    assert_eq!(pair(&[twin("a")], twin("b"), ""), [""; 0]);
    assert_eq!(pair(&[twin("a")], twin("b"), "lifecycle {\nignore_changes = [image]\n}").len(), 1);
}

fn series(attribute: &str, old: &[&str], new: &[&str]) -> Scratch {
    let change = |index| {
        let [before, after] =
            [old, new].map(|all| all.get(index).map_or(Value::Null, |each| json!({ attribute: each })));
        let action = match (&before, &after) {
            (Value::Null, _) => "create",
            (_, Value::Null) => "delete",
            _ if before == after => "no-op",
            _ => "update",
        };
        record(&format!("aws_sns_topic.q[{index}]"), &[action], before, after)
    };
    let code = format!("locals {{\n  all = {new:?}\n}}\n");
    let body = format!("count = length(local.all)\n{attribute} = local.all[count.index]");
    planned(
        &(code + &block("aws_sns_topic.q", &body)),
        &plan(&(0..old.len().max(new.len())).map(change).collect::<Vec<_>>()),
    )
}

#[test]
fn shifted_instances_get_for_each_and_no_entry() {
    let scratch = series("display_name", &["a", "b", "c"], &["a", "c"]);
    assert!(offers_nothing(&scratch, 0).contains("shifted under count"));
    assert_eq!(
        moves(&scratch),
        [r#"aws_sns_topic.q[0] aws_sns_topic.q["a"]"#, r#"aws_sns_topic.q[2] aws_sns_topic.q["c"]"#]
    );
    for flag in ["--accept", "--adopt"] {
        unchanged(&scratch, &["fix", "--plan", "plan.json", flag, "*:display_name"]).ends_with(1).says("wrong objects");
    }
    assert_eq!(moves(&series("name", &["a", "b"], &["b", "a"])).len(), 2);
    assert_eq!(moves(&series("display_name", &["small", "medium"], &["medium", "large"])), [""; 0]);
}

#[test]
fn the_addresses_of_a_rename_stay_whole() {
    let (old, input) = (r#"terraform_data.x["Zq3vL8xT1nB6mK0pR5wY9cJ2hF7dS4gA1uE8iO3t"]"#, json!({ "input": "a" }));
    let changes = [
        record(old, &["delete"], input.clone(), Value::Null),
        record("terraform_data.y", &["create"], Value::Null, input),
    ];
    assert_eq!(moves(&planned(&block("terraform_data.y", ""), &plan(&changes))), [format!("{old} terraform_data.y")]);
}

#[test]
fn only_the_list_in_force_lets_a_renamed_object_differ() {
    let changes = [
        record("aws_instance.x", &["delete"], json!({ "ami": "a", "instance_type": "t" }), Value::Null),
        record("aws_instance.y", &["create"], Value::Null, json!({ "ami": "b", "instance_type": "t" })),
    ];
    let ignoring = |name| block("aws_instance.y", &format!("lifecycle {{\n  ignore_changes = [{name}]\n}}"));
    let scratch = planned(&ignoring("ami"), &plan(&changes));
    assert_eq!(moves(&scratch), ["aws_instance.x aws_instance.y"]);
    scratch.write("override.tf", ignoring("ami, tags"));
    assert_eq!(moves(&scratch).len(), 1);
    scratch.write("override.tf", ignoring("tags"));
    assert!(!scratch.tfsteady(&CHECK).text().contains("moved {"));
}

#[test]
fn a_secret_is_never_a_key() {
    let scratch = series("password", &["hunter1", "hunter2", "hunter3"], &["hunter1", "hunter3"]);
    let text = scratch.tfsteady(&CHECK).says("shifted under count").text();
    assert!(!text.contains("hunter"), "{text}");
}

#[test]
fn a_mock_is_named_unless_the_input_is_the_units_own() {
    let unit = |input: &str| {
        let change =
            changing("module.m.terraform_data.x", json!({ "input": "in vpc-real" }), json!({ "input": "in vpc-mock" }));
        let scratch =
            planned("variable \"id\" {}\nmodule \"m\" {\n  source = \"./m\"\n  text = \"in ${var.id}\"\n}\n", &change);
        scratch
            .write("m/main.tf", format!("variable \"text\" {{}}\n{}", block("terraform_data.x", "input = var.text")));
        let dependency =
            "dependency \"net\" {\n  config_path = \"../net\"\n  mock_outputs = { id = \"vpc-mock\" }\n}\n";
        scratch.write("terragrunt.hcl", format!("{dependency}inputs = {{ id = {input} }}\n"));
        scratch
    };
    assert!(offers_nothing(&unit("dependency.net.outputs.id"), 0).contains("mock_outputs of dependency.net"));
    assert!(!unit("\"vpc-mock\"").tfsteady(&CHECK).text().contains("mock_outputs"));
}

#[test]
fn a_token_that_is_new_in_every_plan_is_followed_through_a_local() {
    let code = "locals {\n  login = data.google_client_config.me.access_token\n}\n".to_owned()
        + &block("helm_release.x", "repository_password = local.login");
    let secret = |text| json!({ "repository_password": text });
    let text = offers_nothing(&planned(&code, &changing("helm_release.x", secret("hunter1"), secret("hunter2"))), 0);
    assert!(text.contains("data.google_client_config.me gives a new token") && !text.contains("hunter"), "{text}");
}

#[test]
fn a_side_effect_of_a_replacement_gets_no_entry() {
    let before = json!({ "credit_specification": [{ "cpu_credits": "standard" }] });
    let change = record("aws_instance.x", &REPLACE, before, json!({ "credit_specification": [] }));
    let text = offers_nothing(&planned(&block("aws_instance.x", ""), &plan(&[change])), 0);
    assert!(text.contains("a side effect of the replacement"), "{text}");
}

#[test]
fn a_json_text_is_adopted_in_part_and_ignored_only_by_name() {
    let body = |size: u32| json!({ "input": json!({ "kind": "pool", "sku": { "size": size } }).to_string() });
    let code = block("terraform_data.x", "input = jsonencode({ kind = \"pool\", sku = { size = 1 } })");
    let scratch = planned(&code, &reverting("terraform_data.x", body(4), body(1)));
    let run = unchanged(&scratch, &["fix", "--plan", "plan.json", "--accept", "*"]).ends_with(1);
    run.says("sku.size: 4 → 1").says("--adopt terraform_data.x:input");
    scratch.tfsteady(&["fix", "--plan", "plan.json", "--accept", "*:input"]).ends_with(0);
    assert!(scratch.read("main.tf").contains("ignore_changes"));
}

#[test]
fn a_revert_is_advised_only_if_an_apply_ends_the_change() {
    let says_revert = |plan: Value, flags: &[&str]| {
        let run = planned(&block("aws_instance.x", ""), &plan).tfsteady(&[&CHECK, flags].concat()).ends_with(1);
        run.prose().contains("should revert")
    };
    let groups = |name| json!({ "vpc_security_group_ids": [name] });
    assert!(says_revert(reverting("aws_instance.x", groups("a"), groups("b")), &[]));
    assert!(!says_revert(changing("aws_instance.x", groups("a"), groups("b")), &["--applied"]));
    let by_case = reverting("aws_instance.x", groups("A"), groups("a"));
    planned(&block("aws_instance.x", ""), &by_case).tfsteady(&CHECK).says("only the letter case differs");
    assert!(!says_revert(by_case, &[]));
}

#[test]
fn an_update_that_deletes_data_is_a_warning() {
    let warns = |address: &str, before: Value, after: Value| {
        planned(&block(address, ""), &changing(address, before, after))
            .tfsteady(&CHECK)
            .ends_with(0)
            .text()
            .contains("WARNING")
    };
    let disk = |label| json!({ "disk": [{ "label": label }] });
    assert!(warns("vsphere_virtual_machine.x", disk("Hard disk 1"), disk("<deleted>")));
    assert!(!warns("vsphere_virtual_machine.x", disk("disk0"), disk("os")));
    assert!(warns(
        "aws_dynamodb_table.x",
        json!({ "replica": [{ "region_name": "eu-west-1" }] }),
        json!({ "replica": [] })
    ));
}

#[test]
fn no_rule_ignores_a_key_whose_private_half_is_destroyed() {
    let (machine, key) =
        ("azurerm_linux_virtual_machine.x", json!({ "admin_ssh_key": [{ "public_key": "ssh-rsa AAAA" }] }));
    let old =
        record("tls_private_key.old", &["delete"], json!({ "public_key_openssh": "ssh-rsa AAAA\n" }), Value::Null);
    let code = block(machine, "admin_ssh_key {\n  public_key = file(\"new.pub\")\n}");
    let replaced =
        record(machine, &REPLACE, key.clone(), json!({ "admin_ssh_key": [{ "public_key": "ssh-rsa BBBB" }] }));
    let scratch = planned(&code, &plan(&[with(replaced, "replace_paths", json!([["admin_ssh_key"]])), old.clone()]));
    assert!(offers_nothing(&scratch, 1).contains("lock you out"));
    unchanged(&scratch, &["fix", "--plan", "plan.json", "--select", "azure-admin-ssh-key"]).ends_with(1);

    let ignored = planned(&code, &plan(&[record(machine, &["no-op"], key.clone(), key), old]));
    ignored.tfsteady(&CHECK).ends_with(0).says("WARNING").says("lock you out");
}

#[test]
fn a_revision_that_a_pipeline_deployed_is_an_outside_change_with_a_rule() {
    let service =
        |revision: u32| json!({ "task_definition": format!("arn:aws:ecs:x:1:task-definition/api:{revision}") });
    let arn = json!({ "arn": service(3)["task_definition"] });
    let code = block("aws_ecs_task_definition.x", "")
        + &block("aws_ecs_service.x", "task_definition = aws_ecs_task_definition.x.arn");
    let deployed = |real| {
        let registered = record("aws_ecs_task_definition.x", &["no-op"], arn.clone(), arn.clone());
        planned(&code, &plan(&[record("aws_ecs_service.x", &["update"], service(real), service(3)), registered]))
    };
    deployed(7)
        .tfsteady(&CHECK)
        .ends_with(1)
        .says("reverts an outside change")
        .says("aws-ecs-deployed-task-definition");
    deployed(2).tfsteady(&CHECK).ends_with(0).says("from the configuration");
}

#[test]
fn a_foreign_tag_on_aws_is_first_offered_to_the_provider() {
    let tags = |tags| json!({ "tags": tags });
    let code = "provider \"aws\" {}\n".to_owned() + &block("aws_vpc.x", "");
    let scratch = planned(&code, &reverting("aws_vpc.x", tags(json!({ "Cost": "4" })), tags(json!({}))));
    let text = scratch.tfsteady(&CHECK).text();
    assert!(
        text.lines().find(|line| line.contains("tfsteady ")).unwrap().ends_with("tfsteady add --tag Cost ."),
        "{text}"
    );
    scratch.tfsteady(&["add", "--tag", "Cost", "."]).ends_with(0);
    assert!(scratch.read("main.tf").contains("ignore_tags"));
}

#[test]
fn the_command_for_a_foreign_tag_reaches_a_provider_that_is_included() {
    let tags = |tags| json!({ "tags": tags });
    let scratch = Scratch::with(&[
        ("root.hcl", &generate("provider", "provider.tf", "overwrite", "provider \"aws\" {\n}\n")),
        ("app/terragrunt.hcl", &include("../root.hcl")),
        ("app/main.tf", &block("aws_vpc.x", "")),
        ("plan.json", &reverting("aws_vpc.x", tags(json!({ "Cost": "4" })), tags(json!({}))).to_string()),
    ]);
    let report = scratch.report(&[&CHECK[..], &["app"]].concat(), 1);
    let command = report["changes"][0]["attributes"][0]["tag_command"].as_str().unwrap();
    scratch.tfsteady(&command.split(' ').skip(1).collect::<Vec<_>>()).ends_with(0);
    assert!(scratch.read("root.hcl").contains("ignore_tags"));
}

#[test]
fn a_rule_covers_what_only_the_imported_object_has() {
    let change = record("aws_instance.x", &["update"], json!({ "user_data": "echo" }), json!({ "user_data": null }));
    let scratch = planned(&block("aws_instance.x", ""), &plan(&[with(change, "importing", json!({ "id": "i" }))]));
    unchanged(&scratch, &["fix", "--plan", "plan.json"]).says("--select aws-instance-user-data");
    scratch.tfsteady(&["fix", "--plan", "plan.json", "--select", "aws-instance-user-data"]).ends_with(0);
    assert!(scratch.read("main.tf").contains("user_data"));
}

#[test]
fn a_plan_from_terraform_0_12_is_not_taken_for_a_targeted_one() {
    let mut old = changing("aws_vpc.x[0]", json!({ "cidr_block": "a" }), json!({ "cidr_block": "b" }));
    old["terraform_version"] = "0.12.31".into();
    old["prior_state"] =
        json!({ "values": { "root_module": { "resources": [{ "address": "aws_vpc.x", "mode": "managed" }] } } });
    assert!(!planned(&block("aws_vpc.x", ""), &old).tfsteady(&CHECK).text().contains("-target"));
}
