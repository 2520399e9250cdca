//! `add --tag` and `remove --tag`, and what rules and plans make of `ignore_tags`.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::hcl::{call, generate, include, remote};
use crate::support::plans::reverting;
use crate::support::{Scratch, lines_of};
use crate::{in_force, mapped, unchanged};

const ADD: [&str; 3] = ["add", "--tag", "CostCenter"];
const REMOVE: [&str; 3] = ["remove", "--tag", "CostCenter"];
const PROVIDER: &str = "provider \"aws\" {\n  region = \"eu-west-1\"\n}\n";
const VPC: &str = "resource \"aws_vpc\" \"x\" {\n  tags = var.tags\n}\n\nvariable \"tags\" {\n  type = map(string)\n  default = {}\n}\n";
const GROUP: &str = "resource \"azurerm_resource_group\" \"x\" {\n}\n";

fn with_lines(lines: &str) -> String {
    PROVIDER.replace("\n}", &format!("\n{lines}\n}}"))
}

fn generating(provider: &str) -> Scratch {
    let unit = include("../root.hcl");
    let root = generate("provider", "provider.tf", "overwrite", provider);
    Scratch::with(&[
        ("root.hcl", &root),
        ("a/terragrunt.hcl", &unit),
        ("a/main.tf", VPC),
        ("b/terragrunt.hcl", &unit),
        ("b/main.tf", VPC),
        (".tfsteady.hcl", ""),
    ])
}

#[test]
fn a_key_stays_text_in_every_syntax_and_comes_out_again() {
    let tags = ["--tag", "a\"${b}%{c}", "--tag", "team/*"];
    let json = "{\"provider\": {\"aws\": [{\"region\": \"a\"}, {\"alias\": \"us\", \"region\": \"b\"}]}}\n";
    let templated = PROVIDER.replace("eu-west-1", "${get_env(\"R\", \"eu-west-1\")}");
    for scratch in
        [Scratch::with(&[("main.tf", PROVIDER)]), Scratch::with(&[("main.tf.json", json)]), generating(&templated)]
    {
        let before = scratch.files();
        scratch
            .tfsteady(&[&["add", "--reason", "Billing ${sets} it."], &tags[..]].concat())
            .ends_with(0)
            .says("Added to ignore_tags");
        unchanged(&scratch, &[&["add", "--tag", "team/web"], &tags[..]].concat()).ends_with(0);
        scratch.tfsteady(&[&["remove"], &tags[..]].concat()).ends_with(0);
        assert_eq!(scratch.files(), before);
    }
}

#[test]
fn a_generated_provider_is_reported_once_and_may_have_directives() {
    let scratch = generating(&with_lines("  %{ if true ~}\n  profile = \"${\"a\"}\"\n  %{ endif ~}"));
    unchanged(&scratch, &[&ADD[..], &["a"]].concat()).ends_with(1).says("add root.hcl to the PATHs");
    assert_eq!(scratch.findings(&ADD, 0), ["add fixed root.hcl provider.aws"]);
    assert!(scratch.read("root.hcl").contains("  %{ endif ~}\n\n  ignore_tags {\n    keys = [\"CostCenter\"]\n  }\n}"));
    scratch.tfsteady(&REMOVE).ends_with(0);
    let conditional = with_lines("  %{ if true }\n  ignore_tags {\n    keys = []\n  }\n  %{ endif }");
    unchanged(&generating(&conditional), &ADD).ends_with(1).says("by hand");
}

#[test]
fn the_included_file_can_be_named_beside_a_unit() {
    let scratch = generating(PROVIDER);
    unchanged(&scratch, &[&ADD[..], &["root.hcl"]].concat()).ends_with(2);
    scratch.write("other.hcl", "");
    scratch.tfsteady(&["check", "a", "other.hcl"]).ends_with(2);
    assert_eq!(scratch.findings(&[&ADD[..], &["a", "root.hcl"]].concat(), 0), ["add fixed root.hcl provider.aws"]);
    scratch.tfsteady(&[&REMOVE[..], &["a", "root.hcl"]].concat()).ends_with(0).says("next apply");
}

#[test]
fn a_key_goes_first_in_a_list_that_a_template_fills() {
    let repeated = r#"%{ for k in ["a", "b"] }"${k}",%{ endfor }"#;
    let conditional = r#""b", %{ if run_cmd("x") == "a" }"c",%{ endif }"#;
    for parts in [repeated, conditional, r#"${run_cmd("keys")}"#] {
        for (name, tag, entry) in [("keys", "Team", "\"Team\""), ("key_prefixes", "team/*", "\"team/\"")] {
            let mut layouts = vec![(format!("[{parts}]"), format!("[{entry}, {parts}]"))];
            if !parts.starts_with('$') {
                layouts.push((format!("[\n      {parts}\n    ]"), format!("[\n      {entry},\n      {parts}\n    ]")));
            }
            for (old, new) in layouts {
                let scratch = generating(&with_lines(&format!("  ignore_tags {{\n    {name} = {old}\n  }}")));
                let before = scratch.files();
                scratch.tfsteady(&["add", "--tag", tag, "--reason", "Billing sets it."]).ends_with(0);
                assert!(scratch.read("root.hcl").contains(&new), "{}", scratch.read("root.hcl"));
                unchanged(&scratch, &["add", "--tag", tag]).ends_with(0);
                scratch.tfsteady(&["remove", "--tag", tag]).ends_with(0);
                assert_eq!(scratch.files(), before);
            }
        }
    }
}

#[test]
fn a_list_that_a_template_may_drop_or_compute_is_left_to_a_person() {
    for argument in [r#"%{ if true }keys = ["a"]%{ endif }"#, r#"keys = [${"for k in var.keys : k"}]"#] {
        let provider = with_lines(&format!("  ignore_tags {{\n    {argument}\n  }}"));
        unchanged(&generating(&provider), &ADD).ends_with(1).says("by hand");
    }
}

#[test]
fn a_line_with_two_branches_stays_as_it_is() {
    let line = r#"  %{ if run_cmd("x") == "a" }profile = "a"%{ else }profile = "b"%{ endif }"#;
    let scratch = generating(&with_lines(line));
    let before = scratch.files();
    scratch.tfsteady(&ADD).ends_with(0);
    assert!(scratch.read("root.hcl").contains(&format!("{line}\n\n  ignore_tags {{\n")));
    scratch.tfsteady(&REMOVE).ends_with(0);
    assert_eq!(scratch.files(), before);
    for hiding in ["ignore_tags { keys = [] }", "${run_cmd(\"more\")}"] {
        let line = line.replace("%{ endif }", &format!("%{{ endif }}%{{ if run_cmd(\"y\") }}{hiding}%{{ endif }}"));
        unchanged(&generating(&with_lines(&line)), &ADD).ends_with(1).says("by hand");
    }
}

#[test]
fn an_alias_that_is_not_known_is_shown_as_a_star() {
    let scratch = generating(&with_lines("  alias = \"in_${run_cmd(\"region\")}\""));
    assert_eq!(scratch.findings(&ADD, 0), ["add fixed root.hcl provider.aws.in_*"]);
}

#[test]
fn what_the_text_does_not_show_is_left_to_a_person() {
    let computed = with_lines("  ignore_tags {\n    keys = var.keys\n  }");
    let dynamic = with_lines("  dynamic \"ignore_tags\" {\n    for_each = var.a\n    content {}\n  }");
    let repeated = computed.replace("var.keys", "[for k in var.keys : k]");
    for text in [computed, repeated, dynamic] {
        unchanged(&Scratch::with(&[("main.tf", &text)]), &ADD).ends_with(1).says("by hand");
    }
    unchanged(&generating(&with_lines("  ${run_cmd(\"more\")}")), &ADD).ends_with(1).says("by hand");
}

#[test]
fn a_tag_that_the_configuration_sets_is_not_ignored() {
    let passing = |source| call("m", source).replace('}', "  tags = { CostCenter = \"a\" }\n}");
    let by_default = with_lines("  default_tags {\n    tags = var.defaults\n  }")
        + "variable \"defaults\" {\n  default = { CostCenter = 1 }\n}\n";
    for root in [PROVIDER.to_owned() + &passing("./m"), PROVIDER.to_owned() + &passing("acme/vpc/aws"), by_default] {
        let scratch = Scratch::with(&[("main.tf", &root), ("m/main.tf", VPC)]);
        for key in ["CostCenter", "Cost*"] {
            unchanged(&scratch, &["add", "--tag", key]).ends_with(1).says("itself, at");
        }
    }
    let scratch = generating(PROVIDER);
    scratch.write("b/terragrunt.hcl", include("../root.hcl") + "inputs = {\n  tags = { CostCenter = \"a\" }\n}\n");
    unchanged(&scratch, &ADD).ends_with(1).says("at b/main.tf:1");
}

#[test]
fn resources_without_a_provider_in_sight_are_not_passed_over() {
    let proxy = "provider \"aws\" {\n  alias = \"us\"\n}\n";
    let scratch = Scratch::with(&[(".tfsteady.hcl", ""), ("m/main.tf", VPC)]);
    assert_eq!(lines_of(&scratch.report(&ADD, 0)["unexamined"], &["file"]), ["m"]);
    scratch.write("m/proxy.tf", proxy);
    scratch.write("live/main.tf", PROVIDER.to_owned() + &call("m", "../m"));
    assert_eq!(scratch.findings(&[&ADD[..], &["m"]].concat(), 1), ["add manual live/main.tf provider.aws"]);
    assert_eq!(scratch.findings(&ADD, 0), ["add fixed live/main.tf provider.aws"]);
}

#[test]
fn one_unit_gets_both_forms_in_one_run() {
    let unit = remote("v1") + &generate("provider", "provider.tf", "overwrite", PROVIDER);
    let google = "resource \"google_storage_bucket\" \"x\" {\n}\n";
    let scratch = Scratch::with(&[("terragrunt.hcl", &unit), (".code/app/main.tf", &[VPC, GROUP, google].concat())]);
    scratch.tfsteady(&mapped(&ADD)).ends_with(0).says("Google Cloud");
    assert!(scratch.read("terragrunt.hcl").contains("keys = [\"CostCenter\"]"));
    assert_eq!(in_force(&scratch, &mapped(&[])), ["azurerm_resource_group.x tags[\"CostCenter\"]"]);
    scratch.tfsteady(&mapped(&REMOVE)).ends_with(0);
    assert!(!scratch.read("terragrunt.hcl").contains("CostCenter"));
}

#[test]
fn with_a_pattern_aws_resources_get_entries() {
    let scratch = Scratch::with(&[("main.tf", &[PROVIDER, VPC].concat())]);
    assert_eq!(scratch.findings(&[&ADD[..], &["--resource", "aws_vpc"]].concat(), 0), ["add fixed main.tf aws_vpc.x"]);
}

#[test]
fn rules_and_plans_want_no_entry_for_a_key_that_every_provider_ignores() {
    let rule =
        "rule \"cost\" {\n  resources = [\"aws_*\"]\n  ignore = [tags[\"CostCenter\"]]\n  reason = \"Billing.\"\n}\n";
    let root = PROVIDER.to_owned() + &call("m", "../m");
    let plan = reverting("module.m.aws_vpc.x", json!({ "tags": { "CostCenter": "a" } }), json!({ "tags": {} }));
    let scratch = Scratch::with(&[
        (".tfsteady.hcl", rule),
        ("m/main.tf", VPC),
        ("a/main.tf", &root),
        ("b/main.tf", &root),
        ("plan.json", &plan.to_string()),
    ]);
    scratch.tfsteady(&["add", "--tag", "Cost*", "a"]).ends_with(0);
    scratch.tfsteady(&["check"]).ends_with(1);
    scratch.tfsteady(&ADD).ends_with(0);
    scratch.tfsteady(&["check"]).ends_with(0);
    scratch.tfsteady(&["check", "--plan", "plan.json", "a"]).ends_with(0);
}

#[test]
fn a_tag_is_set_also_by_tag_blocks_and_on_volumes() {
    for (resource_type, body) in [
        ("aws_autoscaling_group", "tag {\n  key = \"CostCenter\"\n}"),
        (
            "aws_autoscaling_group",
            "dynamic \"tag\" {\n  for_each = { CostCenter = 1 }\n  content {\n    key = tag.key\n  }\n}",
        ),
        ("aws_instance", "volume_tags = { CostCenter = 1 }"),
        ("aws_instance", "root_block_device {\n  tags = { CostCenter = 1 }\n}"),
    ] {
        let scratch =
            Scratch::with(&[("main.tf", &format!("{PROVIDER}resource \"{resource_type}\" \"x\" {{\n{body}\n}}\n"))]);
        unchanged(&scratch, &ADD).ends_with(1).says("itself");
    }
}

#[test]
fn the_inputs_of_a_unit_without_code_set_a_tag() {
    let scratch = generating(PROVIDER);
    scratch
        .write("c/terragrunt.hcl", include("../root.hcl") + &remote("v1") + "inputs = { tags = { CostCenter = 1 } }\n");
    unchanged(&scratch, &ADD).ends_with(1).says("c/terragrunt.hcl");
}

#[test]
fn an_alias_does_not_configure_a_resource_that_names_none() {
    let scratch = Scratch::with(&[("main.tf", &(with_lines("  alias = \"us\"") + VPC))]);
    scratch.tfsteady(&[&ADD[..], &["--strict"]].concat()).ends_with(1).says("no provider");
    scratch.replace("main.tf", "  tags = var.tags", "  provider = aws.us");
    scratch.tfsteady(&[&ADD[..], &["--strict"]].concat()).ends_with(0);
}

#[test]
fn emptying_an_override_does_not_uncover_other_keys() {
    let ignoring = |keys: &str| with_lines(&format!("  ignore_tags {{\n    keys = [{keys}]\n  }}"));
    let scratch = Scratch::with(&[("main.tf", &ignoring("\"Owner\"")), ("override.tf", &ignoring("\"CostCenter\""))]);
    unchanged(&scratch, &REMOVE).ends_with(1).says("Owner");
}

#[test]
fn any_map_of_tags_that_goes_to_unread_code_sets_its_keys() {
    for (argument, is_set) in [
        ("private_subnet_tags = { CostCenter = 1 }", true),
        ("subnet_tags_per_az = { a = { CostCenter = 1 } }", true),
        ("node_groups = { a = { tags = { CostCenter = 1 } } }", true),
        ("tags = [{ key = \"CostCenter\", value = 1 }]", true),
        ("stages = { CostCenter = 1 }", false),
    ] {
        let root = PROVIDER.to_owned() + &call("m", "acme/vpc/aws").replace('}', &format!("  {argument}\n}}"));
        let unit = generating(PROVIDER);
        unit.write(
            "c/terragrunt.hcl",
            include("../root.hcl") + &remote("v1") + &format!("inputs = {{ {argument} }}\n"),
        );
        for scratch in [Scratch::with(&[("main.tf", &root)]), unit] {
            assert_eq!(scratch.tfsteady(&ADD).text().contains("itself"), is_set, "{argument}");
        }
    }
}

#[test]
fn a_tag_goes_into_the_maps_from_which_the_provider_would_remove_it() {
    let resources = [
        ("google_storage_bucket", ""),
        ("google_sql_database_instance", "  settings {\n  }\n"),
        ("google_container_node_pool", "  node_config {\n  }\n"),
        ("google_monitoring_notification_channel", ""),
        ("oci_core_vcn", ""),
        ("azurerm_key_vault_secret", ""),
        ("azurerm_app_configuration_key", ""),
    ];
    let resources: String =
        resources.iter().map(|(of_type, body)| format!("resource \"{of_type}\" \"x\" {{\n{body}}}\n")).collect();
    for (version, on_bucket) in [("~> 4.28", true), ("~> 5.0", false), (">= 4.0", false)] {
        let pin =
            format!("terraform {{\n  required_providers {{\n    google = {{ version = \"{version}\" }}\n  }}\n}}\n");
        let scratch = Scratch::with(&[("main.tf", &(pin + &resources))]);
        let before = scratch.files();
        scratch.tfsteady(&["add", "--tag", "env"]).ends_with(0).says("Key Vault");
        let mut expected = vec![
            r#"google_container_node_pool.x node_config[0].resource_labels["env"]"#,
            r#"google_monitoring_notification_channel.x user_labels["env"]"#,
            r#"google_sql_database_instance.x settings[0].user_labels["env"]"#,
            r#"google_storage_bucket.x labels["env"]"#,
            r#"oci_core_vcn.x freeform_tags["env"]"#,
        ];
        expected.retain(|entry| on_bucket || !entry.contains("bucket"));
        assert_eq!(in_force(&scratch, &[]), expected, "{version}");
        let named = ["add", "--tag", "env", "--resource", "azurerm_key_vault_secret"];
        assert_eq!(scratch.findings(&named, 0), ["add fixed main.tf azurerm_key_vault_secret.x"]);
        scratch.tfsteady(&["remove", "--tag", "env"]).ends_with(0);
        assert_eq!(scratch.files(), before);
    }
}

#[test]
fn tags_that_reach_unread_code_from_a_variable_file_are_set() {
    for (argument, of_type, value) in [
        ("subnet_tags_per_az", "any", "{ a = { CostCenter = 1 } }"),
        ("node_groups", "map(object({ tags = map(string) }))", "{ a = { tags = { CostCenter = 1 } } }"),
    ] {
        let passing = call("m", "acme/vpc/aws").replace('}', &format!("  {argument} = var.a\n}}"));
        let root = format!("{PROVIDER}{passing}variable \"a\" {{\n  type = {of_type}\n}}\n");
        let scratch = Scratch::with(&[("main.tf", &root), ("terraform.tfvars", &format!("a = {value}\n"))]);
        unchanged(&scratch, &ADD).ends_with(1).says("itself");
    }
}
