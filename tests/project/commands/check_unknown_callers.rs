//! Whatever may use a module and is not understood counts against the proof. Some files can object, but not prove.

use pretty_assertions::assert_eq;
use serde_json::json;

use super::check_values::{POOL, ROOT, call, caller, project};
use crate::support::hcl::{generate, include, source};
use crate::support::{Scratch, lines_of};

type Files<'a> = &'a [(&'a str, &'a str)];

/// Whether `fix` writes the entry into the module `m`, or into the root's own file.
#[track_caller]
fn is_written(files: Files) -> bool {
    let scratch = project(files);
    scratch.write(".git/HEAD", "");
    let before = scratch.files();
    let run = scratch.tfsteady(&["fix"]);
    assert!(run.status < 2, "{}", run.text());
    scratch.files() != before
}

/// The same, beside a root that autoscales.
#[track_caller]
fn objects(files: Files) -> bool {
    !is_written(&[&[("prod/main.tf", &*caller("true"))], files].concat())
}

fn calling(source: &str, on: bool) -> String {
    format!(
        "{ROOT}variable \"d\" {{}}\nlocals {{\n  d = \"..\"\n}}\nmodule \"m\" {{\n  source = {source}\n  on = {on}\n}}\n"
    )
}

fn unit(source: &str) -> String {
    format!("locals {{\n  s = \"${{run_cmd(\"pwd\")}}/m\"\n}}\nterraform {{\n  source = {source}\n}}\n")
}

#[test]
fn a_source_that_is_computed_from_locals_is_followed() {
    assert!(objects(&[("dev/main.tf", &calling("\"${local.d}/m\"", false))]));
    assert!(is_written(&[("dev/main.tf", &calling("\"${local.d}/m\"", true))]));
}

#[test]
fn a_source_that_is_known_in_part_may_lead_to_each_module_that_fits() {
    for (source, fits) in [
        ("\"${var.d}/m\"", true),
        ("\"../${var.d}\"", true),
        ("var.d", true),
        ("var.d == \"\" ? \"../m\" : \"a/b/aws\"", true),
        ("\"${var.d}/other\"", false),
        ("\"git::https://example.test/${var.d}//m\"", false),
    ] {
        assert_eq!(objects(&[("dev/main.tf", &calling(source, true))]), fits, "{source}");
    }
    for (source, fits) in [
        ("local.s", true),
        ("\"${get_env(\"MODULES\")}//m\"", true),
        ("\"${get_env(\"MODULES\", \"../elsewhere\")}/m\"", true),
        ("\"../../../m\"", true),
        ("\"${get_env(\"MODULES\")}//m?ref=v1\"", true),
        ("\"${local.s}/other\"", false),
    ] {
        assert_eq!(objects(&[("dev/terragrunt.hcl", &unit(source))]), fits, "{source}");
    }
    assert!(objects(&[("dev/terragrunt.hcl", "include {\n  path = run_cmd(\"pwd\")\n}\n")]));
}

#[test]
fn the_report_names_the_file_that_objects() {
    let scratch = project(&[("prod/main.tf", &caller("true"))]);
    scratch.write("dev/main.tf", calling(&json!(scratch.root.join("m")).to_string(), true));
    scratch.tfsteady(&["check", "--verbose"]).ends_with(0).says("dev/main.tf may use this module");
}

#[test]
fn a_kind_of_caller_that_is_not_known_objects() {
    let block = "novel \"x\" {\n  source = \"../m\"\n}\n";
    for file in ["dev/c.tfcomponent.hcl", "dev/next.hcl", ".dev/x.tm.hcl", "dev/main.tf"] {
        assert!(objects(&[(file, block)]), "{file}");
        assert!(!objects(&[(file, &block.replace("../m", "../other"))]), "{file}");
    }
    assert!(!objects(&[("image.pkr.hcl", "build {\n  source = var.file\n}\n")]));
}

#[test]
fn examples_and_hidden_or_ignored_roots_object_but_do_not_prove() {
    for file in ["test/main.tf", "examples/main.tf", ".dev/main.tf", "scratch/main.tf"] {
        let with = |on| [(".gitignore", "scratch\n".to_owned()), (file, caller(on))];
        let (yes, no) = (with("true"), with("false"));
        let (yes, no) = (yes.each_ref().map(|(a, b)| (*a, &**b)), no.each_ref().map(|(a, b)| (*a, &**b)));
        assert!(objects(&no) && !objects(&yes) && !is_written(&yes), "{file}");
    }
}

#[test]
fn nothing_in_a_hidden_folder_is_reported_or_written() {
    let hidden = [(".dev/main.tf", &*(caller("true") + crate::support::VM)), (".dev/broken/main.tf", "resource {")];
    let scratch = project(&[&[("prod/main.tf", &*caller("true"))], &hidden[..]].concat());
    assert_eq!(scratch.findings(&["fix", "--strict"], 0).len(), 1);
    assert_eq!(scratch.read(".dev/main.tf"), hidden[0].1);
}

/// With `folders` more in a hidden one. Many are read only once there is a finding.
fn beside_hidden_folders(folders: usize, files: Files) -> Scratch {
    let scratch = project(files);
    (0..folders).for_each(|number| scratch.write(&format!(".packages/{number}/index.js"), ""));
    scratch
}

#[test]
fn a_hidden_root_objects_to_advice_too_however_much_else_is_hidden() {
    let rule = "rule \"scales\" {\nresources = [\"azurerm_*\"]\nwhen = auto_scaling_enabled == true\nreason = \"R.\"\ncure = \"C.\"\n}\n";
    for folders in [0, 400] {
        for (hidden_value, status, findings) in [("true", 1, 1), ("false", 0, 0)] {
            let (prod, dev) = (caller("true"), caller(hidden_value));
            let files = [(".tfsteady.hcl", rule), ("prod/main.tf", &prod), (".dev/main.tf", &dev)];
            let scratch = beside_hidden_folders(folders, &files);
            assert_eq!(scratch.findings(&["check", "--disable", "azure-*"], status).len(), findings, "{folders}");
        }
    }
}

#[test]
fn a_hidden_module_is_checked_if_visible_code_leads_to_it() {
    let calls = |source: &str| format!("module \"m\" {{\n  source = \"{source}\"\n  on = true\n}}\n");
    for folders in [0, 400] {
        let files = [
            ("prod/main.tf", &*(ROOT.to_owned() + &calls("../.lib/outer"))),
            (".lib/outer/main.tf", &("variable \"on\" {}\n".to_owned() + &calls("../inner"))),
            (".lib/inner/main.tf", POOL),
            (".dev/main.tf", &(ROOT.to_owned() + &calls("../.lib/unused"))),
            (".lib/unused/main.tf", &POOL.replace("var.on", "true")),
        ];
        let report = beside_hidden_folders(folders, &files).report(&["fix"], 0);
        assert_eq!(lines_of(&report["findings"], &["status", "file"]), ["fixed .lib/inner/main.tf"], "{folders}");
    }
}

#[test]
fn hidden_and_ignored_code_adds_nothing_to_a_report() {
    let remote = format!("{ROOT}module \"m\" {{\n  source = \"a/b/aws\"\n}}\n");
    let installed =
        r#"{"Modules":[{"Key":"m","Source":"registry.terraform.io/a/b/aws","Dir":".terraform/modules/m"}]}"#;
    let pool = POOL.replace("var.on", "true");
    let unseen: [Files; 5] = [
        &[
            ("main.tf", &remote),
            (".terraform/modules/modules.json", installed),
            (".terraform/modules/m/main.tf", &pool),
        ],
        &[("main.tf", &remote), (".terraform/modules/modules.json", "{")],
        &[("terragrunt.hcl", "include {\n  path = \"../prod/terragrunt.hcl\"\n}\n")],
        &[("terragrunt.stack.hcl", "unit \"a\" {\n  source = \"../prod\"\n  path = \"a\"\n}\n")],
        &[("main.tf", "module \"m\" {\n  source = \"./m\"\n}\n"), ("m/README.md", ""), (".tfsteady.hcl", "x {")],
    ];
    let visible = [
        (".git/HEAD", ""),
        (".gitignore", "scratch/\n"),
        ("app/main.tf", "resource \"terraform_data\" \"x\" {\n  lifecycle {\n    ignore_changes = [input]\n  }\n}\n"),
        ("prod/terragrunt.hcl", &source("../app")),
    ];
    let reports = |scratch: &Scratch| {
        [&["fix", "--installed", "--strict"][..], &["audit", "--strict"], &["audit", "prod"]]
            .map(|command| scratch.report(command, 0))
    };
    let expected = reports(&Scratch::with(&visible));
    for (files, folder) in unseen.iter().flat_map(|files| [(files, ".old"), (files, "scratch")]) {
        let scratch = Scratch::with(&visible);
        files.iter().for_each(|(name, text)| scratch.write(&format!("{folder}/{name}"), text));
        let before = scratch.files();
        assert_eq!(reports(&scratch), expected, "{folder}: {files:?}");
        assert_eq!(scratch.files(), before);
    }
}

#[test]
fn the_installed_modules_of_an_excluded_root_are_left_alone() {
    let installed =
        r#"{"Modules":[{"Key":"m","Source":"registry.terraform.io/a/b/aws","Dir":".terraform/modules/m"}]}"#;
    let scratch = Scratch::with(&[
        ("prod/main.tf", ROOT),
        ("old/main.tf", &format!("{ROOT}module \"m\" {{\n  source = \"a/b/aws\"\n}}\n")),
        ("old/.terraform/modules/modules.json", installed),
        ("old/.terraform/modules/m/main.tf", &POOL.replace("var.on", "true")),
    ]);
    assert_eq!(scratch.findings(&["check", "--installed"], 1).len(), 1);
    assert_eq!(scratch.findings(&["check", "--installed", "--exclude", "old"], 0).len(), 0);
}

#[test]
fn a_template_in_a_hidden_folder_is_written_if_a_visible_stack_uses_it() {
    for folders in [0, 400] {
        let files = [
            ("live/terragrunt.stack.hcl", "unit \"a\" {\n  source = \"../.units/vm\"\n  path = \"a\"\n}\n"),
            (".units/vm/terragrunt.hcl", &*source("tfr:///Terraform-VMWare-Modules/vm/vsphere?version=3.8.0")),
        ];
        let scratch = beside_hidden_folders(folders, &files);
        scratch.tfsteady(&["fix"]).ends_with(0);
        assert!(scratch.read(".units/vm/terragrunt.hcl").contains("hv_mode"), "{folders}");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_written_unless_its_hidden_folder_is_run_too() {
    for (beside_it, status) in [("", 0), (ROOT, 1)] {
        let pool = POOL.replace("var.on", "true");
        let scratch = Scratch::with(&[("prod/main.tf", ROOT), (".shared/pool.tf", &pool), (".shared/x.tf", beside_it)]);
        std::os::unix::fs::symlink("../.shared/pool.tf", scratch.root.join("prod/pool.tf")).unwrap();
        scratch.tfsteady(&["fix"]).ends_with(status);
        assert_eq!(scratch.read(".shared/pool.tf").contains("ignore_changes"), status == 0);
    }
}

#[test]
fn a_pattern_starts_at_a_visible_root_even_if_a_hidden_one_calls_that() {
    let scratch = project(&[("prod/main.tf", &caller("true")), (".test/main.tf", &call("prod", ""))]);
    let request = ["add", "--resource", "module.m.azurerm_kubernetes_cluster_node_pool.x", "--ignore", "tags"];
    assert_eq!(lines_of(&scratch.report(&request, 0)["findings"], &["status", "file"]), ["fixed m/main.tf"]);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_not_examined_even_if_its_modules_call_one_another() {
    let scratch = Scratch::with(&[
        ("app/main.tf", &crate::support::hcl::call("inner", "./inner")),
        ("app/inner/main.tf", POOL),
        ("repo/.git/HEAD", ""),
        ("repo/main.tf", ROOT),
    ]);
    std::os::unix::fs::symlink("../app", scratch.root.join("repo/app")).unwrap();

    assert_eq!(lines_of(&scratch.report(&["check", "repo"], 0)["unexamined"], &["file"]), ["repo/app"]);
}

#[test]
fn the_default_of_a_root_is_no_proof() {
    let root = [("m/backend.tf", ROOT)];
    let with = |files: Files| is_written(&[&root, files].concat());
    assert!(!with(&[]));
    project(&root).tfsteady(&["check", "--verbose"]).says("it rests on the default of `var.on`");
    assert!(with(&[("m/terraform.tfvars", "on = true")]));
    assert!(with(&[("m/env/a.tfvars", "on = true"), ("m/env/backend.tfvars", "bucket = \"b\"")]));
    assert!(is_written(&[("u/terragrunt.hcl", &source("../m"))]));
}

#[test]
fn a_default_that_rules_a_rule_out_still_does() {
    let scratch = project(&[("m/backend.tf", ROOT), ("m/main.tf", &POOL.replace("true", "false"))]);
    assert_eq!(scratch.report(&["check", "--select", "azure-aks-autoscaled-count"], 0)["undecided"], json!([]));
}

#[test]
fn the_variables_of_a_plan_are_proof() {
    let (before, after) = (json!({ "node_count": 5 }), json!({ "node_count": 3 }));
    let change = |before, after| {
        json!([{
            "address": "azurerm_kubernetes_cluster_node_pool.x", "mode": "managed", "name": "x",
            "type": "azurerm_kubernetes_cluster_node_pool",
            "change": { "actions": ["update"], "before": before, "after": after },
        }])
    };
    for (on, rules) in [(true, 1), (false, 0)] {
        let plan = json!({
            "variables": { "on": { "value": on } },
            "resource_changes": change(&before, &after),
            "resource_drift": change(&after, &before),
        });
        let scratch = project(&[("plan.json", &plan.to_string())]);
        let findings = scratch.findings(&["check", "m", "--plan", "plan.json"], 1);
        let by_rule = findings.iter().filter(|line| line.starts_with("azure-aks-autoscaled-count fixable"));
        assert_eq!(by_rule.count(), rules, "{findings:?}");
    }
}

#[test]
fn a_variable_file_is_one_alternative() {
    let root = format!("{}variable \"a\" {{}}\nvariable \"b\" {{}}\nvariable \"c\" {{}}\n", caller("var.a == var.b"));
    let with = |files: Files| is_written(&[&[("r/main.tf", &*root)], files].concat());
    let (dev, prod) = (("r/dev.tfvars", "a = 1\nb = 1"), ("r/prod.tfvars", "a = 2\nb = 2"));
    assert!(with(&[dev, prod]));
    assert!(!with(&[dev, prod, ("r/other.tfvars", "c = 1")]));
    assert!(!with(&[("vars/dev.tfvars", dev.1), ("vars/other.tfvars", "c = 1")]));
}

#[test]
fn hidden_and_ignored_values_object_but_do_not_prove() {
    let with =
        |files: Files| is_written(&[&[("m/backend.tf", ROOT), (".gitignore", "*.auto.tfvars\nmy*\n")], files].concat());
    let tracked = ("m/terraform.tfvars", "on = true");
    for file in ["m/.env/prod.tfvars", "m/.prod.tfvars", "m/x.auto.tfvars", "m/my-env/prod.tfvars"] {
        assert!(!with(&[tracked, (file, "on = false")]), "{file}");
        assert!(with(&[tracked, (file, "on = true")]), "{file}");
        assert!(!with(&[(file, "on = true")]), "{file}");
    }
    assert!(!with(&[tracked, (".git/info/exclude", "terraform.tfvars\n")]));

    let ignoring = |files: Files| is_written(&[&[(".gitignore", "my*\n")], files].concat());
    assert!(!ignoring(&[("a/main.tf", &caller("local.on")), ("a/my.tf", "locals {\n  on = true\n}\n")]));
    assert!(!ignoring(&[("a/main.tf", &caller("jsondecode(file(\"my.json\"))")), ("a/my.json", "true")]));
    let unit = source("../m") + "inputs = jsondecode(file(\"my.json\"))\n";
    assert!(!ignoring(&[("u/terragrunt.hcl", &unit), ("u/my.json", "{\"on\": true}")]));
}

#[test]
fn extra_arguments_pass_variables() {
    let with = |arguments: &str, file: &str| {
        let block = format!(
            "extra_arguments \"x\" {{\n  commands = get_terraform_commands_that_need_vars()\n  {arguments}\n}}\n}}"
        );
        let unit = source("../m").replace("\n}", &format!("\n{block}")) + "inputs = { on = true }\n";
        is_written(&[("u/terragrunt.hcl", &unit), ("env.json", file)])
    };
    let path = "${get_terragrunt_dir()}/../env.json";
    for arguments in [format!("required_var_files = [\"{path}\"]"), format!("arguments = [\"-var-file={path}\"]")] {
        assert!(with(&arguments, "{\"on\": true}") && !with(&arguments, "{\"on\": false}"), "{arguments}");
    }
    assert!(with("optional_var_files = [\"${get_terragrunt_dir()}/absent.tfvars\"]", ""));
    assert!(with("arguments = [\"-lock=false\", \"-var\", \"other=1\"]", ""));
    for arguments in [
        "arguments = [\"-var\", \"on=false\"]",
        "env_vars = { TF_VAR_on = \"false\" }",
        "optional_var_files = [get_env(\"FILE\", \"a\")]",
    ] {
        assert!(!with(arguments, ""), "{arguments}");
    }
}

#[test]
fn an_autoinclude_gives_inputs() {
    let template = ("t/terragrunt.hcl", &*source("${get_repo_root()}/m"));
    for on in [true, false] {
        let inputs = format!("dependency \"d\" {{}}\ninputs = {{ on = {on} }}\n");
        let stack = format!("unit \"u\" {{\n  source = \"../t\"\n  path = \"u\"\n  autoinclude {{\n{inputs}}}\n}}\n");
        assert_eq!(is_written(&[template, ("live/terragrunt.stack.hcl", &stack)]), on);
        assert_eq!(is_written(&[template, ("t/terragrunt.autoinclude.hcl", &inputs)]), on);
    }
    assert!(objects(&[template, ("t/terragrunt.autoinclude.hcl", "generate \"x\" {}\n")]));
}

#[test]
fn a_source_that_terragrunt_updates_starts_at_its_template() {
    let updated = "update_source_with_cas = true";
    let template = format!("terraform {{\n  source = \"../..//m\"\n  {updated}\n}}\ninputs = {{ on = values.on }}\n");
    let inner =
        format!("unit \"u\" {{\n  source = \"../..//units/u\"\n  path = \"u\"\n  {updated}\n  values = values\n}}\n");
    for on in [true, false] {
        let outer =
            format!("stack \"s\" {{\n  source = \"../stacks/s\"\n  path = \"s\"\n  values = {{ on = {on} }}\n}}\n");
        let files = [
            ("units/u/terragrunt.hcl", &*template),
            ("stacks/s/terragrunt.stack.hcl", &inner),
            ("live/terragrunt.stack.hcl", &outer),
        ];
        assert_eq!(is_written(&files), on);
    }
}

#[test]
fn a_unit_reads_the_values_file_beside_it() {
    let unit = source("../${values.module}") + "inputs = { on = values.on }\n";
    for on in [true, false] {
        let values = format!("module = \"m\"\non = {on}\n");
        assert_eq!(is_written(&[("u/terragrunt.hcl", &unit), ("u/terragrunt.values.hcl", &values)]), on);
    }
}

#[test]
fn a_stack_that_is_not_understood_may_use_a_template() {
    let stack = |source: &str| {
        format!("unit \"u\" {{\n  source = \"{source}\"\n  path = \"u\"\n  values = {{ on = true }}\n}}\n")
    };
    let (template, known) = (source("${get_repo_root()}/m") + "inputs = values\n", stack("../t"));
    let with = |other: &str| {
        is_written(&[
            ("t/terragrunt.hcl", &template),
            ("a/terragrunt.stack.hcl", &known),
            ("b/terragrunt.stack.hcl", other),
        ])
    };
    assert!(!with(&stack("${run_cmd(\"pwd\")}/t")));
    assert!(with(&stack("${run_cmd(\"pwd\")}/other")));
}

#[test]
fn unknown_parts_of_a_generated_file_do_not_hide_the_rest() {
    let gaps = |contents: &str| {
        let scratch = Scratch::with(&[("root.hcl", &generate("g", "g.tf", "overwrite", contents))]);
        for unit in ["a", "b"] {
            scratch.write(&format!("{unit}/terragrunt.hcl"), include("../root.hcl"));
            scratch.write(&format!("{unit}/main.tf"), "resource \"aws_vpc\" \"x\" {}\n");
        }
        let gaps = lines_of(&scratch.report(&["check"], 0)["unexamined"], &["file"]);
        scratch.tfsteady(&["add", "--tag", "Owner"]);
        (gaps, scratch.read("root.hcl").matches("\"Owner\"").count())
    };
    let optional = |block: &str| format!("%{{ if get_env(\"A\") == \"b\" ~}}\n{block}\n%{{ endif ~}}\n");
    let provider =
        format!("provider \"aws\" {{\n  region = \"${{run_cmd(\"r\")}}\"\n{}}}\n", optional("profile = \"p\""));
    let second = optional("provider \"aws\" {\n  alias = \"b\"\n  region = \"r\"\n}");
    assert_eq!(gaps(&(provider.clone() + &second)), (vec![], 2));
    assert_eq!(gaps(&(provider.clone() + &optional("terraform {\n  backend \"s3\" {}\n}"))), (vec![], 1));
    for unclear in [optional("resource \"aws_vpc\" \"y\" {}"), "${run_cmd(\"more\")}\n".to_owned()] {
        assert_eq!(gaps(&(provider.clone() + &unclear)).0, ["root.hcl"], "{unclear}");
    }
}

#[test]
fn a_rule_that_is_off_counts_what_selecting_it_finds() {
    let database = "variable \"s\" {}\nresource \"aws_db_instance\" \"x\" {\n  snapshot_identifier = var.s\n}\n";
    let root = ROOT.to_owned() + &call("m", "s = data.aws_db_snapshot.latest.id");
    let scratch = project(&[("m/main.tf", database), ("a/main.tf", &root)]);
    let mut suggested = lines_of(&scratch.report(&["check"], 0)["suggestions"], &["rule"]);
    suggested.retain(|rule| rule.contains("snapshot"));
    let found = lines_of(&scratch.report(&["check", "--select", "aws-*snapshot"], 1)["findings"], &["rule"]);
    assert_eq!(suggested, ["aws-restored-from-snapshot"]);
    assert_eq!(found, suggested);
}

#[test]
fn unknown_conditions_that_a_rule_does_not_read_cost_nothing() {
    let optional: String =
        (0..40).map(|n| format!("data.a.b.c{n} ? {{ K{n} = data.a.b.d{n} ? 1 : 2 }} : {{}}, ")).collect();
    let app = format!(
        "resource \"azurerm_linux_web_app\" \"x\" {{\n  app_settings = merge({{ APPINSIGHTS_INSTRUMENTATIONKEY = \"k\" }}, {optional}{{}})\n}}\n"
    );
    assert!(is_written(&[("m/main.tf", &app)]));
}

#[test]
fn a_limit_that_is_reached_is_said() {
    let digits: String = (0..14).map(|n| format!("${{data.a.b.c{n} ? 1 : 2}}")).collect();
    let scratch = project(&[("a/main.tf", &caller(&format!("\"{digits}\" != \"\"")))]);
    let run = scratch.tfsteady(&["check"]).ends_with(0).says("The module in m has more callers and possible values");
    run.says("1 resource for which an automatic rule is undecided");
}

#[cfg(unix)]
#[test]
fn a_linked_folder_and_an_ignored_path_are_not_examined() {
    let scratch = project(&[(".gitignore", "m\n"), ("envs/dev/main.tf", ROOT), ("other/main.tf", ROOT)]);
    std::os::unix::fs::symlink("../other", scratch.root.join("envs/prod")).unwrap();
    let gaps = |path, status| lines_of(&scratch.report(&["check", "--strict", path], status)["unexamined"], &["file"]);
    assert_eq!(gaps("m", 1), ["m"]);
    assert_eq!(gaps("envs", 1), ["envs/prod"]);
    assert_eq!(gaps(".", 0), [""; 0]);
}

#[test]
fn a_default_of_get_env_proves_nothing_wherever_it_stands() {
    let generated = |on: &str| {
        let call = format!("module \"m\" {{\n  source = \"../m\"\n  on = {on}\n}}");
        format!(
            "generate \"g\" {{\n  path = \"g.tf\"\n  if_exists = \"overwrite\"\n  contents = <<EOF\n{call}\nEOF\n}}\n"
        )
    };
    assert!(objects(&[("u/terragrunt.hcl", &generated("${get_env(\"ON\", \"true\")}"))]));
    assert!(!objects(&[("u/terragrunt.hcl", &generated("${\"true\"}"))]));

    let including = |name: &str| format!("include {{\n  path = \"../{name}.hcl\"\n}}\n{}", source("../m"));
    let inputs = ("prod.hcl", "inputs = { on = true }\n");
    assert!(objects(&[("u/terragrunt.hcl", &including("${get_env(\"E\", \"prod\")}")), inputs]));
    assert!(!objects(&[("u/terragrunt.hcl", &including("prod")), inputs]));
}

#[test]
fn a_unit_whose_file_has_another_name_objects() {
    let unit = source("../m") + "inputs = { on = true }\n";
    let other = "include {\n  path = \"terragrunt.hcl\"\n}\ninputs = { on = false }\n";
    assert!(objects(&[("u/terragrunt.hcl", &unit), ("u/other.hcl", other)]));
    assert!(!objects(&[("u/terragrunt.hcl", &unit), ("u/other.hcl", "inputs = { on = false }\n")]));
}

#[test]
fn generated_contents_that_are_not_known_at_all_may_call_any_module() {
    let block = "generate \"g\" {\n  path = \"g.tf\"\n  if_exists = \"overwrite\"\n  contents = run_cmd(\"x\")\n}\n";
    assert!(objects(&[("u/terragrunt.hcl", block)]));
}

#[test]
fn a_file_of_variables_that_terragrunt_does_not_copy_is_no_proof() {
    let unit = |exclusion: &str| {
        format!(
            "terraform {{\n  source = \"../m\"\n  exclude_from_copy = [{exclusion}]\n}}\ninputs = {{ on = false }}\n"
        )
    };
    assert!(objects(&[("u/terragrunt.hcl", &unit("\"*.tfvars\"")), ("u/terraform.tfvars", "on = true\n")]));
    assert!(objects(&[("u/terragrunt.hcl", &unit("")), ("u/.a.auto.tfvars", "on = true\n")]));
    assert!(!objects(&[("u/terragrunt.hcl", &unit("")), ("u/terraform.tfvars", "on = true\n")]));
}

#[test]
fn a_file_of_variables_objects_elsewhere_if_its_root_does_not_declare_them() {
    let (declared, passing) = (format!("{ROOT}variable \"on\" {{}}\n"), calling("\"../m\"", true));
    let passing = passing.replace("on = true", "on = var.on") + "variable \"on\" {}\n";
    let with = |other: &str| {
        let own = [("a/main.tf", &*passing), ("a/prod.tfvars", "on = true\n")];
        is_written(&[&own[..], &[("main.tf", other), ("envs/dev.tfvars", "on = false\n")]].concat())
    };
    assert!(with(&declared));
    assert!(!with(ROOT));
}

#[test]
fn a_called_module_with_a_provider_and_values_is_a_root_too() {
    assert!(objects(&[("m/provider.tf", "provider \"azurerm\" {}\n"), ("m/terraform.tfvars", "on = false\n")]));
}

#[test]
fn a_checkout_in_a_hidden_folder_objects() {
    assert!(objects(&[(".x/.git/HEAD", ""), (".x/main.tf", &caller("false"))]));
}

#[test]
fn a_clone_of_the_project_itself_objects() {
    let cloning = |query: &str| source(&format!("git::file://${{get_repo_root()}}//m{query}"));
    assert!(objects(&[("u/terragrunt.hcl", &cloning(""))]));
    assert!(!objects(&[("u/terragrunt.hcl", &cloning("?ref=v1"))]));
}

#[cfg(unix)]
#[test]
fn a_source_that_is_known_in_part_may_lead_through_a_link() {
    let scratch =
        project(&[("prod/main.tf", &caller("true")), ("u/terragrunt.hcl", &unit("\"${run_cmd(\"pwd\")}/current\""))]);
    assert_eq!(scratch.tfsteady(&["check"]).status, 1);
    std::os::unix::fs::symlink("m", scratch.root.join("current")).unwrap();
    assert_eq!(scratch.tfsteady(&["check"]).status, 0);
}
