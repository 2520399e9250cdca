//! `settle` on a folder that has never been initialised, with real plans.

use std::fs;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::moto::{Account, PROVIDER};
use crate::support::{Scratch, lines_of};
use crate::tools::{installed, scratch};

const DISK: &str = r#"variable "name" {}

variable "size" {
  default = 8
}

resource "aws_ebs_volume" "this" {
  availability_zone = "us-east-1a"
  size              = var.size
  tags              = { Name = var.name }
}
"#;

const FIREWALL: &str = r#"variable "name" {}

resource "aws_security_group" "this" {
  name = var.name
  tags = { Name = var.name }

  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
}
"#;

const STATE_BESIDE_THE_ESTATE: &str = r#"remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_parent_terragrunt_dir()}/../states/${basename(get_terragrunt_dir())}.tfstate" }
}
"#;

const INCLUDE: &str = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n";

const OUTSIDE: &str = r#"
ec2 = client("ec2")
ids = {tag["Value"]: tag["ResourceId"] for tag in ec2.describe_tags()["Tags"] if tag["Key"] == "Name"}
ec2.create_tags(Resources=list(ids.values()), Tags=[{"Key": "CostCenter", "Value": "42"}])
ec2.modify_volume(VolumeId=ids["prod-db"], Size=100)
ec2.authorize_security_group_ingress(GroupId=ids["dev-web"], IpProtocol="tcp", FromPort=22, ToPort=22, CidrIp="0.0.0.0/0")
"#;

fn module_of(name: &str) -> &'static str {
    if name.ends_with("web") { "firewall" } else { "disk" }
}

fn call(label: &str, name: &str) -> String {
    format!("module \"{label}\" {{\n  source = \"../../modules/{}\"\n  name   = \"{name}\"\n}}\n", module_of(name))
}

/// Each start of the provider takes seconds. So one apply creates everything, and its state is dealt out.
fn deploy(account: &Account, units: &[String], roots: &[&str]) {
    let names = units.iter().map(String::as_str).chain(roots.iter().copied());
    account.apply_root("setup/all", &names.map(|name| call(name, name)).collect::<String>());
    let mut state: Value = serde_json::from_str(&account.scratch.read("setup/all/terraform.tfstate")).unwrap();
    for mut resource in state["resources"].take().as_array().unwrap().clone() {
        let module = resource.as_object_mut().unwrap().remove("module").unwrap();
        let name = module.as_str().unwrap().trim_start_matches("module.");
        let mut file = format!("states/{name}.tfstate");
        if roots.contains(&name) {
            (resource["module"], file) = (json!("module.disk"), format!("live/{name}/terraform.tfstate"));
        }
        state["resources"] = json!([resource]);
        account.scratch.write(&file, state.to_string());
    }
    fs::remove_dir_all(account.scratch.root.join("setup")).unwrap();
}

#[test]
fn one_command_settles_twelve_units_and_two_roots() {
    let (account, upstream) = (Account::empty("terraform"), Scratch::new());
    let scratch = &account.scratch;
    for each in [scratch, &upstream] {
        each.write("modules/disk/main.tf", DISK);
        each.write("modules/firewall/main.tf", FIREWALL);
    }
    upstream.publish("v1");
    let of_stage = |stage| ["cache", "db", "logs", "web"].map(|part| format!("{stage}-{part}"));
    let (units, roots) = (["dev", "prod", "test"].map(of_stage).concat(), ["backup", "tools"]);
    deploy(&account, &units, &roots);

    let provider = format!(
        "generate \"aws\" {{\n  path = \"aws.tf\"\n  if_exists = \"overwrite\"\n  contents = <<EOF\n{PROVIDER}EOF\n}}\n"
    );
    scratch.write(".tfsteady.hcl", "");
    scratch.write("live/root.hcl", format!("{STATE_BESIDE_THE_ESTATE}{provider}"));
    let file_of = |unit: &str| format!("live/{unit}/terragrunt.hcl");
    for name in &units {
        let source = format!("git::file://{}//modules/{}?ref=v1", upstream.root.display(), module_of(name));
        let inputs = format!("inputs = {{\n  name = \"{name}\"\n}}\n");
        scratch.write(&file_of(name), format!("{INCLUDE}terraform {{\n  source = \"{source}\"\n}}\n{inputs}"));
    }
    for name in roots {
        scratch.write(&format!("live/{name}/main.tf"), format!("{PROVIDER}{}", call("disk", name)));
    }
    account.change_from_outside(OUTSIDE);
    scratch.replace(&file_of("test-logs"), "name = ", "nane = ");
    let broken = scratch.read(&file_of("test-logs"));

    let run = account.run("tfsteady", &["settle", "live", "--adopt", "*:size", "--jobs", "2", "--format", "json"]);
    let run = run.ends_with(2);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();

    let errors = lines_of(&report["errors"], &["message"]);
    assert!(matches!(&errors[..], [only] if only.starts_with("live/test-logs cannot be planned")), "{}", run.text());
    assert_eq!(scratch.read(&file_of("test-logs")), broken);
    let with_entries = units.iter().filter(|name| *name != "test-logs").map(|name| file_of(name));
    for file in with_entries.chain(["modules/disk/main.tf".to_owned()]) {
        assert!(scratch.read(&file).contains("tags[\"CostCenter\"]"), "{file}\n{}", run.text());
    }
    let resized: Vec<_> = units.iter().filter(|name| scratch.read(&file_of(name)).contains("size = 100")).collect();
    assert_eq!(resized, ["prod-db"]);

    // The last plans change nothing but the port.
    assert_eq!(lines_of(&report["changes"], &["root", "address"]), ["live/dev-web aws_security_group.this"]);
    assert_eq!(lines_of(&report["changes"][0]["attributes"], &["path"]), ["ingress"]);
    let mut open = lines_of(&report["findings"], &["status", "rule", "file"]);
    open.retain(|finding| !finding.starts_with("fixed"));
    assert_eq!(open, ["manual protected-change live/dev-web/terragrunt.hcl"]);
    assert_eq!(report["settled"], false);
    assert_eq!(run.stderr.matches("providers schema").count(), 1, "{}", run.stderr);
}

#[test]
fn init_shares_a_plugin_cache_reaches_a_dependency_and_leaves_lock_files_alone() {
    let random = "resource \"random_id\" \"x\" {\n  byte_length = 2\n}\noutput \"id\" {\n  value = \"a\"\n}\n";
    let reading = |path: &str| {
        format!("dependency \"it\" {{\n  config_path = \"{path}\"\n}}\ninputs = {{ id = dependency.it.outputs.id }}\n")
    };
    for programs in ["current/bin", "old-programs/bin"] {
        let mut scratch = scratch();
        let path = format!("{}:{}", installed(programs).display(), scratch.env["PATH"]);
        scratch.write("plugins/.keep", "");
        scratch.env.insert("PATH".to_owned(), path);
        scratch.env.insert("TERRAGRUNT_TFPATH".to_owned(), "terraform".to_owned());
        scratch.env.insert("TF_PLUGIN_CACHE_DIR".to_owned(), scratch.root.join("plugins").display().to_string());
        scratch.write("module/main.tf", random);
        // The network lies outside PATH, and only its own working directory gives its outputs.
        let backend = format!(
            "terraform {{\n  backend \"local\" {{\n    path = \"{}/state\"\n  }}\n}}\n",
            scratch.root.display()
        );
        let unit = "terraform {\n  source = \"../../module\"\n}\n";
        scratch.write("base/network/terragrunt.hcl", unit);
        scratch.write("base/network/backend.tf", backend);
        scratch
            .run("sh", &["-c", "cd base/network && terragrunt apply -auto-approve && rm -r .terragrunt-cache"])
            .ends_with(0);

        // Terraform would take out the provider that nothing uses.
        let lock = scratch.read("base/network/.terraform.lock.hcl");
        let outdated =
            format!("{lock}provider \"registry.terraform.io/hashicorp/helm\" {{\n  version = \"3.1.2\"\n}}\n");
        let locks =
            [("base/network", &outdated), ("live/unit", &lock), ("live/root", &lock), ("live/outdated", &outdated)];
        for (directory, text) in locks {
            scratch.write(&format!("{directory}/.terraform.lock.hcl"), text);
        }
        scratch.write("live/unit/terragrunt.hcl", format!("{unit}{}", reading("../../base/network")));
        scratch.write("live/root/main.tf", "module \"m\" {\n  source = \"../../module\"\n}\n");
        scratch.write("live/outdated/main.tf", random);

        let report = scratch.report(&["settle", "live"], 2);
        assert_eq!(lines_of(&report["errors"], &["file"]), ["live/outdated"], "{programs}");
        for (directory, text) in locks {
            assert_eq!(&scratch.read(&format!("{directory}/.terraform.lock.hcl")), text, "{programs} {directory}");
        }
    }
}

#[test]
fn init_migrates_no_state_whatever_the_environment_says() {
    let mut scratch = scratch();
    let code = "resource \"terraform_data\" \"x\" {}\n";
    scratch.write("main.tf", code);
    scratch.run("terraform", &["apply", "-auto-approve"]).ends_with(0);
    let state = scratch.read("terraform.tfstate");
    scratch.write("backend.tf", "terraform {\n  backend \"local\" {\n    path = \"moved.tfstate\"\n  }\n}\n");
    scratch.env.insert("TF_CLI_ARGS_init".to_owned(), "-upgrade -migrate-state -force-copy".to_owned());
    for tool in ["terraform", "tofu"] {
        scratch.tfsteady(&["settle", "--tool", tool]).ends_with(2).says(" init` failed");
        assert!(!scratch.root.join("moved.tfstate").exists());
        assert_eq!(scratch.read("terraform.tfstate"), state);
    }
}

#[test]
fn a_value_is_adopted_in_a_stack_and_proved_in_the_unit_that_it_generates() {
    let scratch = scratch();
    let stack = |size: &str| {
        format!(
            "unit \"app\" {{\n  source = \"../../units/app\"\n  path   = \"app\"\n  values = {{ size = \"{size}\" }}\n}}\n"
        )
    };
    scratch.write(".tfsteady.hcl", "");
    scratch.write("live/root.hcl", STATE_BESIDE_THE_ESTATE);
    scratch.write("units/app/terragrunt.hcl", format!("{INCLUDE}inputs = {{ size = values.size }}\n"));
    scratch.write(
        "units/app/main.tf",
        "variable \"size\" {}\nresource \"terraform_data\" \"x\" {\n  input = var.size\n}\n",
    );
    scratch.write("live/prod/terragrunt.stack.hcl", stack("large"));
    scratch.run("sh", &["-c", "cd live/prod && terragrunt stack run apply && rm -r .terragrunt-stack"]).ends_with(0);
    scratch.write("live/prod/terragrunt.stack.hcl", stack("small"));

    assert_eq!(scratch.report(&["settle", "live", "--applied", "--adopt", "*"], 0)["settled"], true);
    assert_eq!(scratch.read("live/prod/terragrunt.stack.hcl"), stack("large"));
}
