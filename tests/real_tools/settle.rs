//! From a noisy plan to one that is quiet, or that still reverts what it should.

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::moto::Account;
use crate::planning::findings;
use crate::support::hcl::{call, source};
use crate::support::{Scratch, lines_of};
use crate::tools::scratch;

#[track_caller]
fn report(account: &Account, arguments: &[&str], status: i32) -> Value {
    serde_json::from_str(
        &account.run("tfsteady", &[arguments, &["--format", "json"]].concat()).ends_with(status).stdout,
    )
    .unwrap()
}

/// The changes share one account, because each start of the provider takes seconds.
fn settles_what_an_apply_absorbed(engine: &'static str) {
    let account = Account::empty(engine);
    account.apply_root(".", include_str!("../../testdata/drift/settle.tf"));
    account.change_from_outside(
        r#"
client("logs").tag_log_group(logGroupName="tagged", tags={"CostCenter": "42"})
client("iam").update_role(RoleName="policy", Description='{"Effect": "Allow", "Action": ["s3:ListBucket", "s3:GetObject"]}')
"#,
    );
    account.run(engine, &["apply", "-refresh-only", "-auto-approve"]).ends_with(0);
    account.change_from_outside(
        r#"
client("logs").delete_log_group(logGroupName="deleted")
client("dynamodb").update_table(TableName="orders", DeletionProtectionEnabled=False)
"#,
    );
    let state = account.scratch.read("terraform.tfstate");
    account.plan();
    let explained = account.scratch.tfsteady(&["check", "--plan", "plan.json"]).ends_with(1);
    explained.says("only the spelling differs").says("aws_cloudwatch_log_group.tagged:tags").says("--applied");

    let settled = report(
        &account,
        &["settle", "--tool", engine, "--applied", "--accept", "aws_iam_role.policy:description", "--accept", "*"],
        1,
    );
    assert_eq!(
        findings(&settled),
        [
            "aws-tags fixed aws_cloudwatch_log_group.tagged",
            "deleted-outside manual aws_cloudwatch_log_group.deleted",
            "lasting-change fixed aws_iam_role.policy",
            "protected-change manual aws_dynamodb_table.orders",
        ]
    );
    assert_eq!((&settled["settled"], account.scratch.read("terraform.tfstate")), (&Value::from(false), state));

    // The better cure, for the policy.
    let spelled = r#""{\"Effect\": \"Allow\", \"Action\": [\"s3:ListBucket\", \"s3:GetObject\"]}""#;
    account.scratch.replace(
        "main.tf",
        r#"jsonencode({ Action = ["s3:GetObject", "s3:ListBucket"], Effect = "Allow" })"#,
        spelled,
    );
    assert_eq!(account.plan(), ["create aws_cloudwatch_log_group.deleted", "update aws_dynamodb_table.orders"]);
}

#[test]
fn terraform_settles_what_an_apply_absorbed() {
    settles_what_an_apply_absorbed("terraform");
}

#[test]
fn tofu_settles_what_an_apply_absorbed() {
    settles_what_an_apply_absorbed("tofu");
}

#[test]
fn a_module_that_drifts_in_one_of_two_roots() {
    let account = Account::empty("terraform");
    let group = "variable \"name\" {}\nvariable \"days\" {}\n\
        resource \"aws_cloudwatch_log_group\" \"x\" {\n  name = var.name\n  retention_in_days = var.days\n}\n";
    account.scratch.write("m/main.tf", group);
    let root =
        |name: &str, days: u8| call("m", "../m").replace("\n}", &format!("\n  name = \"{name}\"\n  days = {days}\n}}"));
    let plan = |name: &str| {
        let directory = format!("-chdir={name}");
        let run = account.run("terraform", &[&directory, "plan", "-out=tfplan", "-detailed-exitcode"]);
        let json = account.run("terraform", &[&directory, "show", "-json", "tfplan"]).ends_with(0).stdout;
        account.scratch.write(&format!("plans/{name}/tfplan.json"), json);
        run.status
    };
    ["a", "b"].iter().for_each(|name| account.apply_root(name, &root(name, 7)));
    account.change_from_outside("client('logs').put_retention_policy(logGroupName='a', retentionInDays=90)");
    account.scratch.write("b/main.tf", root("b", 14));
    assert_eq!([plan("a"), plan("b")], [2, 2]);
    let fix = ["fix", "--plan", "plans", "--accept", "*"];
    assert_eq!(findings(&report(&account, &fix, 1)), ["outside-change manual aws_cloudwatch_log_group.x"]);

    account.scratch.write("b/main.tf", root("b", 7));
    assert_eq!(plan("b"), 0);
    assert_eq!(findings(&report(&account, &fix, 0)), ["outside-change fixed aws_cloudwatch_log_group.x"]);
    assert_eq!(plan("a"), 0);
}

const NOISY: &str = "resource \"terraform_data\" \"x\" {\n  input = { at = timestamp(), name = \"a\" }\n}\n";

#[test]
fn a_targeted_plan_is_known_from_either_tool() {
    for engine in ["terraform", "tofu"] {
        let scratch = scratch();
        scratch.write("main.tf", NOISY.to_owned() + &NOISY.replace("\"x\"", "\"y\""));
        scratch.run(engine, &["apply", "-auto-approve"]).ends_with(0);
        scratch.run(engine, &["plan", "-target=terraform_data.x", "-out=tfplan"]).ends_with(0);
        scratch.write("plan.json", scratch.run(engine, &["show", "-json", "tfplan"]).stdout);
        scratch.tfsteady(&["fix", "--plan", "plan.json", "--applied", "--accept", "*"]).ends_with(1).says("-target");

        let settled = scratch.report(&["settle", "--tool", engine, "--applied", "--accept", "*"], 0);
        assert_eq!(lines_of(&settled["findings"], &["paths"]), [r#"["input.at"]"#; 2]);
        assert_eq!(settled["settled"], true);
    }
}

#[test]
fn a_missing_variable_and_a_folder_without_code_each_get_their_own_next_step() {
    for tool in ["terraform", "tofu"] {
        let scratch = scratch();
        scratch.write("root/main.tf", "variable \"a\" {}\n");
        scratch.tfsteady(&["settle", "--tool", tool]).ends_with(2).says("holds no root module");
        scratch.tfsteady(&["settle", "--tool", tool, "root"]).ends_with(2).says("Pass variables after");
    }
}

#[test]
fn a_unit_is_settled_through_an_override_and_a_failure_takes_that_out_of_the_cache() {
    let (upstream, scratch) = (Scratch::with(&[("main.tf", NOISY)]), scratch());
    upstream.publish("v1");
    let hook = "\n  before_hook \"check\" {\n    commands = [\"plan\"]\n    \
        execute = [\"sh\", \"-c\", \"! ls ${get_terragrunt_dir()}/fail *_override.tf\"]\n  }\n}";
    let unit = source(&format!("git::file://{}?ref=v1", upstream.root.display())).replace("\n}", hook);
    scratch.write("terragrunt.hcl", &unit);
    scratch.run("terragrunt", &["apply", "-auto-approve"]).ends_with(0);
    let settle = ["settle", "--applied", "--accept", "*"];

    scratch.write("fail", "");
    scratch.tfsteady(&settle).ends_with(2).says("put back");
    assert_eq!(scratch.read("terragrunt.hcl"), unit);
    scratch.run("terragrunt", &["plan", "-detailed-exitcode"]).ends_with(2);

    std::fs::remove_file(scratch.root.join("fail")).unwrap();
    let settled = scratch.report(&settle, 0);
    assert_eq!((&settled["settled"], &settled["notes"]), (&Value::from(true), &Value::Array(Vec::new())));
}

#[test]
fn the_command_for_a_piped_plan_of_a_unit_works_when_pasted() {
    for (folder, path) in [("live/a", "."), (".", "live/a")] {
        let scratch = scratch();
        scratch.write("live/a/main.tf", NOISY);
        scratch.write("live/a/terragrunt.hcl", "");
        let shell = |script: &str| scratch.run("sh", &["-e", "-c", &format!("cd {folder}\n{script}")]);
        shell(&format!("terragrunt apply --working-dir {path} -auto-approve")).ends_with(0);
        shell(&format!("terragrunt plan --working-dir {path} -out=\"$PWD/tfplan\"")).ends_with(0);
        let show = format!("terragrunt show --working-dir {path} -json \"$PWD/tfplan\"");
        let run = shell(&format!("{show} | tfsteady check --plan - {path}")).ends_with(0);

        shell(&run.command_after("did not change it")).ends_with(0).says("1 fixed");
        shell(&format!("terragrunt plan --working-dir {path} -detailed-exitcode")).ends_with(0);
    }
}
