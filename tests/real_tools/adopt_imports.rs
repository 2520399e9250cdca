//! `--adopt` gives an imported block the values that it leaves out, and the provider accepts them.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::moto::{Account, PROVIDER};

/// Makes the objects by hand, and writes an `import` block for each.
const MADE_BY_HAND: &str = r#"
ec2 = client("ec2")
vpc = ec2.create_vpc(CidrBlock="10.7.0.0/16")["Vpc"]["VpcId"]
subnet = ec2.create_subnet(VpcId=vpc, CidrBlock="10.7.1.0/24", AvailabilityZone="us-east-1b")["Subnet"]["SubnetId"]
group = ec2.create_security_group(VpcId=vpc, GroupName="billing", Description="Billing")["GroupId"]
(server,) = ec2.run_instances(
    ImageId="ami-12c6146b", InstanceType="t3.large", SubnetId=subnet, SecurityGroupIds=[group], MinCount=1, MaxCount=1
)["Instances"]
client("s3").create_bucket(Bucket="invoices")
client("s3").put_bucket_versioning(Bucket="invoices", VersioningConfiguration={"Status": "Enabled"})
client("logs").create_log_group(logGroupName="billing")
client("logs").put_retention_policy(logGroupName="billing", retentionInDays=90)
client("sqs").create_queue(QueueName="billing", Attributes={"DelaySeconds": "20"})

ids = {
    "aws_subnet": subnet,
    "aws_security_group": group,
    "aws_instance": server["InstanceId"],
    "aws_s3_bucket": "invoices",
    "aws_cloudwatch_log_group": "billing",
    # The provider takes only this form. It is an id, and the requests still go to moto.
    "aws_sqs_queue": "https://sqs.us-east-1.amazonaws.com/123456789012/billing",
}
with open("imports.tf", "w") as file:
    file.writelines(f'import {{\n  to = {kind}.x\n  id = "{id}"\n}}\n' for kind, id in ids.items())
with open("terraform.tfvars", "w") as file:
    file.write(f'vpc = "{vpc}"\n')
"#;

const BLOCKS: &str = r#"variable "vpc" {}

resource "aws_subnet" "x" {
  vpc_id = var.vpc
}

resource "aws_security_group" "x" {
  description = "Billing"
}

resource "aws_instance" "x" {
  ami           = "ami-12c6146b"
  instance_type = "t3.large"
}

resource "aws_s3_bucket" "x" {
}

resource "aws_cloudwatch_log_group" "x" {
  retention_in_days = 90
}

resource "aws_sqs_queue" "x" {
  delay_seconds    = 20
  max_message_size = 1048576
}
"#;

/// The resource changes of a plan, which must come without a warning such as that of a deprecated argument.
#[track_caller]
fn planned(account: &Account, flags: &[&str]) -> Vec<Value> {
    let run = account.run("terraform", &[&["plan", "-out=tfplan"], flags].concat()).ends_with(0);
    assert!(!run.text().contains("is deprecated"), "{}", run.text());
    let shown = account.run("terraform", &["show", "-json", "tfplan"]).ends_with(0).stdout;
    account.scratch.write("plan.json", &shown);
    serde_json::from_str::<Value>(&shown).unwrap()["resource_changes"].as_array().unwrap().clone()
}

/// Adopts with `plan.json`. Then a plan changes nothing, and a rebuild would make the same objects.
#[track_caller]
fn adopts_what_a_rebuild_needs(account: &Account) {
    let scratch = &account.scratch;
    // A security group is protected, so each of its values needs a PATH.
    let fix = ["fix", "--plan", "plan.json", "--adopt", "*", "--adopt", "aws_security_group.x:name"];
    scratch.tfsteady(&fix).ends_with(0);
    let text = scratch.read("main.tf");
    // The interface goes when the instance does, so a rebuild needs the subnet instead.
    assert!(text.contains("subnet_id") && !text.contains("network_interface"), "{text}");
    account.run("terraform", &["fmt", "-check", "main.tf"]).ends_with(0);
    for resource in planned(account, &[]) {
        assert_eq!(resource["change"]["actions"], json!(["no-op"]), "{}\n{text}", resource["address"]);
    }

    let imports = scratch.read("imports.tf");
    scratch.write("imports.tf", "");
    let rebuilt = planned(account, &["-state=empty.tfstate"]);
    scratch.write("imports.tf", imports);
    for (address, attribute, value) in NEEDED {
        let resource = rebuilt.iter().find(|resource| resource["address"] == address).unwrap();
        assert_eq!(resource["change"]["after"][attribute], value, "{address}\n{text}");
    }
}

const NEEDED: [(&str, &str, &str); 7] = [
    ("aws_subnet.x", "availability_zone", "us-east-1b"),
    ("aws_subnet.x", "cidr_block", "10.7.1.0/24"),
    ("aws_security_group.x", "name", "billing"),
    ("aws_instance.x", "availability_zone", "us-east-1b"),
    ("aws_s3_bucket.x", "bucket", "invoices"),
    ("aws_cloudwatch_log_group.x", "name", "billing"),
    ("aws_sqs_queue.x", "name", "billing"),
];

#[test]
fn an_import_gets_what_it_leaves_out_before_and_after_the_apply() {
    let account = Account::empty("terraform");
    let scratch = &account.scratch;
    scratch.write("providers.tf", PROVIDER.replace("  region ", "  s3_use_path_style = true\n  region "));
    scratch.write("main.tf", BLOCKS);
    account.change_from_outside(MADE_BY_HAND);
    account.run("terraform", &["init"]).ends_with(0);
    planned(&account, &[]);
    adopts_what_a_rebuild_needs(&account);

    scratch.write("main.tf", BLOCKS);
    account.run("terraform", &["apply", "-auto-approve"]).ends_with(0);
    planned(&account, &[]);
    adopts_what_a_rebuild_needs(&account);
}
