//! `--adopt` makes real drift quiet by editing the user's own lines: the aws provider against moto.
//!
//! The remote modules are shaped like the popular ones for a network, an Auto Scaling group and a function.

use pretty_assertions::assert_eq;

use crate::moto::{Account, PROVIDER};
use crate::planning::findings;
use crate::support::{Scratch, project};

/// Publishes the modules. The text is their address up to the name of a folder.
fn publish_modules() -> (Scratch, String) {
    let upstream = Scratch::new();
    upstream.copy(&project("testdata/drift/modules"));
    upstream.write("function/code.zip", [b"PK\x05\x06".as_slice(), &[0; 18]].concat());
    upstream.publish("v1");
    let address = format!("git::file://{}/", upstream.root.display());
    (upstream, address)
}

/// The lines that differ from the last commit, each file's under its name. What the tools leave behind is ignored.
fn changed_lines(scratch: &Scratch) -> String {
    scratch.run("git", &["add", "--intent-to-add", "."]).ends_with(0);
    let diff = scratch.run("git", &["diff", "--unified=0", "--no-prefix", "--no-color", "--no-ext-diff"]).ends_with(0);
    let lines = diff.stdout.lines().filter(|line| line.starts_with(['+', '-']) && !line.starts_with("--- "));
    lines.map(|line| format!("{}\n", line.trim_start_matches("+++ "))).collect()
}

fn commit(scratch: &Scratch) {
    scratch.write(".gitignore", ".terra*\n*.tfstate*\nmoto.log\ntfplan\nplan.json\n");
    scratch.publish("deployed");
}

const SIZE_RETENTION_TAG_AND_SUBNET: &str = r#"
ec2 = client("ec2")
(vpc,) = ec2.describe_vpcs(Filters=[{"Name": "cidr", "Values": ["10.7.0.0/16"]}])["Vpcs"]
(subnet,) = ec2.describe_subnets(Filters=[{"Name": "cidr-block", "Values": ["10.7.2.0/24"]}])["Subnets"]
ec2.create_tags(Resources=[vpc["VpcId"]], Tags=[{"Key": "Owner", "Value": "platform"}])
ec2.create_tags(Resources=[subnet["SubnetId"]], Tags=[{"Key": "Name", "Value": "databases"}])
client("autoscaling").update_auto_scaling_group(AutoScalingGroupName="workers", MaxSize=8)
client("logs").put_retention_policy(logGroupName="/aws/lambda/api", retentionInDays=90)
client("lambda").update_function_configuration(FunctionName="api", MemorySize=512)
"#;

#[test]
fn a_root_adopts_what_changed_in_remote_modules() {
    const ROOT: &str = r#"variable "max_workers" {}
variable "functions" {
  type = map(object({ memory = number, log_days = optional(number, 14) }))
}

locals {
  zones = ["us-east-1a", "us-east-1b"]
  tags  = { Environment = "prod" }
}

module "network" {
  source = "MODULES/network?ref=v1"

  name         = "main"
  cidr         = "10.7.0.0/16"
  zones        = local.zones
  subnets      = ["10.7.1.0/24", "10.7.2.0/24"]
  subnet_names = ["apps", "data"]
  tags         = local.tags
  vpc_tags     = { Owner = "network" }
}

module "workers" {
  source = "MODULES/scaling?ref=v1"

  name     = "workers"
  zones    = local.zones
  max_size = var.max_workers
  tags     = local.tags
}

module "function" {
  source   = "MODULES/function?ref=v1"
  for_each = var.functions

  name        = each.key
  memory_size = each.value.memory
  log_days    = each.value.log_days
  tags        = local.tags
}
"#;
    const VALUES: &str = "max_workers = 5 # At the peak.\n\nfunctions = {\n  \
        api  = { memory = 256, log_days = 30 }\n  jobs = { memory = 256, log_days = 30 }\n}\n";
    let ((_upstream, modules), account) = (publish_modules(), Account::empty("terraform"));
    account.scratch.write("terraform.tfvars", VALUES);
    account.apply_root(".", &ROOT.replace("MODULES", &modules));
    commit(&account.scratch);
    account.change_from_outside(SIZE_RETENTION_TAG_AND_SUBNET);

    assert_eq!(account.report(&["settle", "--adopt", "*"], 0)["settled"], true);
    assert_eq!(
        changed_lines(&account.scratch),
        r#"main.tf
-  subnet_names = ["apps", "data"]
+  subnet_names = ["apps", "databases"]
-  vpc_tags     = { Owner = "network" }
+  vpc_tags     = { Owner = "platform" }
terraform.tfvars
-max_workers = 5 # At the peak.
+max_workers = 8 # At the peak.
-  api  = { memory = 256, log_days = 30 }
+  api  = { memory = 512, log_days = 90 }
"#
    );
    account.run("terraform", &["plan", "-detailed-exitcode"]).ends_with(0);
}

#[test]
fn units_adopt_what_changed_in_remote_modules() {
    const SHARED: &str = r#"inputs = {
  zones    = ["us-east-1a", "us-east-1b"]
  log_days = 30
  tags     = { Environment = "prod" }
}
"#;
    const NETWORK: &str = r#"  name         = "main"
  cidr         = "10.7.0.0/16"
  subnets      = ["10.7.1.0/24", "10.7.2.0/24"]
  subnet_names = ["apps", "data"]
  vpc_tags     = { Owner = "network" }
"#;
    const WORKERS: &str = "  name     = \"workers\"\n  \
        max_size = yamldecode(file(find_in_parent_folders(\"sizes.yaml\"))).workers\n";
    let ((_upstream, modules), account) = (publish_modules(), Account::empty("terraform"));
    let scratch = &account.scratch;
    let generate = "generate \"provider\" {\n  path      = \"providers.tf\"\n  if_exists = \"overwrite\"\n";
    scratch.write("root.hcl", format!("{generate}  contents  = <<EOF\n{PROVIDER}EOF\n}}\n\n{SHARED}"));
    scratch.write("sizes.yaml", "workers: 5 # At the peak.\nbuilders: 5\n");
    for (unit, module, inputs) in [
        ("network", "network", NETWORK),
        ("workers", "scaling", WORKERS),
        ("api", "function", "  name = \"api\"\n"),
        ("jobs", "function", "  name = \"jobs\"\n"),
    ] {
        let include = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n";
        let source = format!("terraform {{\n  source = \"{modules}/{module}?ref=v1\"\n}}\n");
        scratch.write(&format!("{unit}/terragrunt.hcl"), format!("{include}\n{source}\ninputs = {{\n{inputs}}}\n"));
    }
    // `jobs` is only there to share the retention with `api`.
    let deployed = ["network", "workers", "api"];
    for unit in deployed {
        account.run("terragrunt", &["apply", "--working-dir", unit, "-auto-approve"]).ends_with(0);
    }
    commit(scratch);
    account.change_from_outside(SIZE_RETENTION_TAG_AND_SUBNET);

    for unit in deployed {
        assert_eq!(account.report(&["settle", unit, "--adopt", "*"], 0)["settled"], true, "{unit}");
    }
    assert_eq!(
        changed_lines(scratch),
        r#"api/terragrunt.hcl
-  name = "api"
+  name        = "api"
+  memory_size = 512
+  log_days    = 90
network/terragrunt.hcl
-  subnet_names = ["apps", "data"]
-  vpc_tags     = { Owner = "network" }
+  subnet_names = ["apps", "databases"]
+  vpc_tags     = { Owner = "platform" }
sizes.yaml
-workers: 5 # At the peak.
+workers: 8 # At the peak.
"#
    );
}

#[test]
fn a_port_that_was_opened_by_hand_needs_its_path() {
    const GROUP: &str = r#"resource "aws_security_group" "web" {
  name = "web"

  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["0.0.0.0/0"]
  }
}
"#;
    let account = Account::applied(GROUP);
    let scratch = &account.scratch;
    account.change_from_outside(
        r#"client("ec2").authorize_security_group_ingress(
    GroupName="web", IpProtocol="tcp", FromPort=22, ToPort=22, CidrIp="10.0.0.0/8"
)"#,
    );
    assert_eq!(account.plan(), ["update aws_security_group.web"]);
    for pattern in ["*", "aws_security_group.web"] {
        let report = scratch.report(&["fix", "--plan", "plan.json", "--adopt", pattern], 1);
        assert_eq!(findings(&report), ["protected-change manual aws_security_group.web"]);
        assert_eq!(scratch.read("main.tf"), GROUP);
    }

    let report = scratch.report(&["fix", "--plan", "plan.json", "--adopt", "aws_security_group.web:ingress"], 0);
    assert_eq!(findings(&report), ["adopted-value fixed aws_security_group.web"]);
    let text = scratch.read("main.tf");
    assert!(text.starts_with(GROUP.strip_suffix("}\n").unwrap()) && text.contains("10.0.0.0/8"), "{text}");
    account.run("terraform", &["fmt", "-check"]).ends_with(0);
    account.run("terraform", &["plan", "-detailed-exitcode"]).ends_with(0);
}
