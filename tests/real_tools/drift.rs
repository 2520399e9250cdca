//! Real drift goes quiet: the aws provider against moto, and plans that the real tools made.

use pretty_assertions::assert_eq;

use crate::moto::Account;
use crate::planning::{self, QUIET, changed_attributes, findings};
use crate::support::Scratch;
use crate::support::hcl::call;
use crate::tools::scratch;

/// The rules share one account, because each start of the provider takes seconds. None needs an
/// `aws_appautoscaling_target`, whose tags moto cannot list.
#[test]
fn aws_rules_quiet_real_drift() {
    let account = Account::applied(include_str!("../../testdata/drift/rules.tf"));
    account.change_from_outside(
        r#"
(vpc,) = client("ec2").describe_vpcs(Filters=[{"Name": "cidr", "Values": ["10.7.0.0/16"]}])["Vpcs"]
client("ec2").create_subnet(VpcId=vpc["VpcId"], CidrBlock="10.7.1.0/24")
client("autoscaling").update_auto_scaling_group(AutoScalingGroupName="workers", MaxSize=8, DesiredCapacity=3)
"#,
    );
    let noisy = ["update aws_autoscaling_group.workers", "update aws_default_network_acl.main", "update aws_vpc.main"];
    assert_eq!(account.plan(), noisy);
    let group = changed_attributes(&account.scratch, "aws_autoscaling_group.workers");
    assert!(["desired_capacity", "max_size"].iter().all(|name| group.contains(&name.to_string())), "{group:?}");

    let fix = ["fix", "--select", "aws-asg-scheduled-bounds", "--select", "aws-ec2-tag-resources"];
    assert_eq!(
        findings(&account.scratch.report(&fix, 0)),
        [
            "aws-asg-autoscaled-capacity fixed aws_autoscaling_group.workers",
            "aws-asg-scheduled-bounds fixed aws_autoscaling_group.workers",
            "aws-default-acl-subnets fixed aws_default_network_acl.main",
            "aws-ec2-tag-resources fixed aws_vpc.main",
        ]
    );
    assert_eq!(account.plan(), QUIET);
}

#[test]
fn fixing_a_plan_leaves_the_intended_and_the_protected_changes() {
    let account = Account::applied(include_str!("../../testdata/drift/plan.tf"));
    let scratch = &account.scratch;
    account.change_from_outside(
        r#"
client("logs").tag_log_group(logGroupName="api", tags={"CostCenter": "42"})
client("logs").put_retention_policy(logGroupName="api", retentionInDays=90)
client("ec2").authorize_security_group_ingress(
    GroupName="web", IpProtocol="tcp", FromPort=22, ToPort=22, CidrIp="0.0.0.0/0"
)
"#,
    );
    scratch.write("main.tf", scratch.read("main.tf").replace("= 14", "= 30"));
    let (intended, protected) = ("update aws_cloudwatch_log_group.jobs", "update aws_security_group.web");
    assert_eq!(account.plan(), ["update aws_cloudwatch_log_group.api", intended, protected]);

    assert_eq!(
        findings(&scratch.report(&["check", "--plan", "plan.json"], 1)),
        [
            "aws-tags fixable aws_cloudwatch_log_group.api",
            "outside-change manual aws_cloudwatch_log_group.api",
            "protected-change manual aws_security_group.web",
        ]
    );
    assert_eq!(
        findings(&scratch.report(&["fix", "--plan", "plan.json", "--accept", "*"], 1)),
        [
            "aws-tags fixed aws_cloudwatch_log_group.api",
            "outside-change fixed aws_cloudwatch_log_group.api",
            "protected-change manual aws_security_group.web",
        ]
    );
    assert!(scratch.read("main.tf").contains(r#"tags["CostCenter"]"#), "only the foreign key is ignored");
    assert_eq!(account.plan(), [intended, protected]);
    assert_eq!(changed_attributes(scratch, "aws_cloudwatch_log_group.jobs"), ["retention_in_days"]);
    assert_eq!(changed_attributes(scratch, "aws_security_group.web"), ["ingress"]);
}

#[test]
fn a_plan_from_tofu_is_fixed_only_where_a_rule_covers_it() {
    let scratch = scratch();
    let configuration = |value: &str| {
        format!(
            "resource \"terraform_data\" \"stamp\" {{\n  for_each = toset([\"a.b\", \"c[0]\"])\n  input    = timestamp()\n}}\n\n\
             resource \"terraform_data\" \"meant\" {{\n  input = \"{value}\"\n}}\n"
        )
    };
    let rule =
        "resources = [\"terraform_data\"]\nwhen = calls(input, \"timestamp\")\nignore = [input]\nreason = \"A date.\"";
    scratch.write(".tfsteady.hcl", format!("rule \"stamp\" {{\n{rule}\n}}\n"));
    scratch.write("main.tf", configuration("old"));
    scratch.run("tofu", &["apply", "-auto-approve"]).ends_with(0);
    scratch.write("main.tf", configuration("new"));
    let plan = || planning::save(&scratch, |arguments| scratch.run("tofu", arguments));
    assert_eq!(plan().len(), 3);

    assert_eq!(findings(&scratch.report(&["fix", "--plan", "plan.json"], 0)), ["stamp fixed terraform_data.stamp"]);
    assert_eq!(plan(), ["update terraform_data.meant"]);
}

#[test]
fn a_replacement_is_traced_to_a_deferred_read() {
    const ROOT: &str = r#"
variable "release" {}

resource "terraform_data" "first" {
  input = var.release
}

module "app" {
  source     = "./app"
  depends_on = [terraform_data.first]
}
"#;
    const APP: &str = r#"
data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "network/terraform.tfstate" }
}

resource "terraform_data" "server" {
  triggers_replace = data.terraform_remote_state.network.outputs.subnet
}
"#;
    for engine in ["terraform", "tofu"] {
        let scratch = scratch();
        scratch.write("network/main.tf", "output \"subnet\" {\n  value = \"subnet-1\"\n}\n");
        scratch.write("main.tf", ROOT);
        scratch.write("app/main.tf", APP);
        scratch.write("terraform.tfvars", "release = 1\n");
        for step in [&["-chdir=network", "apply", "-auto-approve"][..], &["init"], &["apply", "-auto-approve"]] {
            scratch.run(engine, step).ends_with(0);
        }
        scratch.write("terraform.tfvars", "release = 2\n");
        let plan = planning::save(&scratch, |arguments| scratch.run(engine, arguments));
        assert!(plan.contains(&"replace module.app.terraform_data.server".to_owned()), "{engine}: {plan:?}");

        // The configuration asks for it, so it is explained and is no finding.
        let report = scratch.tfsteady(&["check", "--plan", "plan.json"]).ends_with(0);
        report.says("triggers_replace").says("module.app.data.terraform_remote_state.network").says("depends_on");
    }
}

#[test]
fn the_provider_leaves_a_tag_alone_inside_a_remote_module() {
    let upstream =
        Scratch::with(&[("main.tf", "resource \"aws_vpc\" \"main\" {\n  cidr_block = \"10.9.0.0/16\"\n}\n")]);
    upstream.publish("v1");
    let account = Account::applied(&call("network", &format!("git::file://{}?ref=v1", upstream.root.display())));
    account.change_from_outside(
        r#"
(vpc,) = client("ec2").describe_vpcs(Filters=[{"Name": "cidr", "Values": ["10.9.0.0/16"]}])["Vpcs"]
client("ec2").create_tags(Resources=[vpc["VpcId"]], Tags=[{"Key": "CostCenter", "Value": "7"}, {"Key": "scan/last", "Value": "1"}])
"#,
    );
    assert_eq!(account.plan(), ["update module.network.aws_vpc.main"]);
    account.scratch.tfsteady(&["add", "--tag", "CostCenter", "--tag", "scan/*"]).ends_with(0);
    assert_eq!(account.plan(), QUIET);
}
