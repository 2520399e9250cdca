//! `check` on entries that do not work, and whether the command that it names repairs them.

use std::path::Path;

use pretty_assertions::assert_eq;

use crate::support::hcl::{MODULE, generate, ignoring, remote, requires};
use crate::support::{Scratch, TFSTEADY, lines_of};
use crate::{in_force, mapped, unchanged, with_rule};

const POOL: &str =
    "resource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {\n  node_count = 3\n  auto_scaling_enabled = true\n}\n";

fn listing(resource_type: &str, entries: &str) -> String {
    ignoring("x", entries).replace("terraform_data", resource_type)
}

/// `fix` has to leave the one finding, and `audit` has to agree. Runs its command, and returns what is then in force.
#[track_caller]
fn repaired(scratch: &mut Scratch, rule: &str) -> Vec<String> {
    scratch.write(".code/README", "");
    unchanged(scratch, &mapped(&["fix"])).ends_with(1);
    let findings = &scratch.report(&mapped(&["check"]), 1)["findings"];
    assert_eq!(lines_of(findings, &["rule", "status"]), [format!("{rule} manual")]);
    let which = ["rule", "file", "line", "paths"];
    assert_eq!(lines_of(&scratch.report(&mapped(&["audit"]), 1)["findings"], &which), lines_of(findings, &which));

    let message = findings[0]["message"].as_str().unwrap();
    let command = &message[message.find("tfsteady ").unwrap_or_else(|| panic!("no command in {message}"))..];
    scratch.env.insert("PATH".to_owned(), format!("{}:/usr/bin:/bin", Path::new(TFSTEADY).parent().unwrap().display()));
    scratch.run("sh", &["-c", command]).ends_with(0);
    scratch.tfsteady(&mapped(&["check"])).ends_with(0);
    in_force(scratch, &mapped(&[])).iter().map(|entry| entry.split_once(' ').unwrap().1.to_owned()).collect()
}

#[test]
fn the_command_repairs_an_entry_wherever_its_list_is() {
    let cases: [(_, _, _, &[&str]); 6] = [
        ("aws_vpc", "tags.Owner", "ineffective-entry", &["tags[\"Owner\"]"]),
        ("aws_vpc", "tags.Owner, tags[\"Owner\"]", "ineffective-entry", &["tags[\"Owner\"]"]),
        ("aws_vpc", "tags[\"team/*\"], cidr_block", "ineffective-entry", &["cidr_block"]),
        ("aws_instance", "cpu_options[\"core_count\"]", "ineffective-entry", &["cpu_options[0].core_count"]),
        ("azurerm_linux_web_app", "app_settings.DB_PASSWORD", "ineffective-entry", &[]),
        ("azurerm_linux_virtual_machine_scale_set", "os_profile, tags", "unknown-attribute", &["tags"]),
    ];
    for (resource_type, entries, rule, after) in cases {
        let (list, bare) = (listing(resource_type, entries), format!("resource \"{resource_type}\" \"x\" {{}}\n"));
        let unit = remote("v1") + &generate("mine", "my_override.tf", "overwrite", &list);
        let layouts: [&[(&str, &str)]; 3] = [
            &[("a b/main.tf", &list)],
            &[("a/main.tf", &bare), ("a/override.tf", &list)],
            &[(".code/app/main.tf", &bare), ("unit/terragrunt.hcl", &unit)],
        ];
        for files in layouts {
            assert_eq!(repaired(&mut Scratch::with(files), rule), after, "{files:?}");
        }
    }
}

#[test]
fn the_command_repeats_a_shadowed_entry() {
    let other = ignoring("x", "input");
    let unit = remote("v1") + &generate("mine", "my_override.tf", "overwrite", &other);
    let layouts = [
        [("a/main.tf", MODULE), ("a/override.tf", &other)],
        [(".code/app/main.tf", MODULE), ("unit/terragrunt.hcl", &unit)],
    ];
    for files in layouts {
        assert_eq!(repaired(&mut Scratch::with(&files), "shadowed-entry"), ["input", "triggers_replace"]);
    }
}

#[test]
fn the_command_takes_out_an_obsolete_entry() {
    let layouts: [&[(&str, &str)]; 2] = [
        &[("a/main.tf", POOL)],
        &[("a/main.tf", POOL), ("a/override.tf", &listing("azurerm_kubernetes_cluster_node_pool", "tags"))],
    ];
    for files in layouts {
        let mut scratch = Scratch::with(files);
        scratch.tfsteady(&["fix"]).ends_with(0);
        scratch.tfsteady(&["check"]).ends_with(0);
        scratch.replace("a/main.tf", "= true", "= false");
        assert!(!repaired(&mut scratch, "obsolete-entry").contains(&"node_count".to_owned()));
    }
}

#[test]
fn what_is_only_untidy_is_left_to_audit() {
    for entries in ["\"tags\"", "tags, tags", "arn", "tags, tags.Owner"] {
        let scratch = Scratch::with(&[("main.tf", &listing("aws_vpc", entries))]);
        scratch.tfsteady(&["check"]).ends_with(0);
        scratch.tfsteady(&["audit"]).ends_with(1);
    }
}

#[test]
fn a_provider_that_is_newer_than_the_index_may_have_the_attribute() {
    let text = listing("azurerm_resource_group", "brand_new");
    for (version, status) in [("~> 4.0", 1), ("~> 4.999", 0)] {
        let scratch = Scratch::with(&[("main.tf", &text), ("versions.tf", &requires("azurerm", version))]);
        scratch.tfsteady(&["check"]).ends_with(status);
        scratch.tfsteady(&["audit"]).ends_with(1).says("--schema");
    }
}

#[test]
fn they_can_be_turned_off_like_any_finding() {
    let text = listing("aws_vpc", "tags.Owner");
    Scratch::with(&[("main.tf", &text)]).tfsteady(&["check", "--disable", "ineffective-entry"]).ends_with(0);
    let settings = (".tfsteady.hcl", "disable = [\"ineffective-entry\"]\n");
    Scratch::with(&[("main.tf", &text), settings]).tfsteady(&["check"]).ends_with(0);
    let skipped = format!("# tfsteady-skip: ineffective-entry\n{text}");
    Scratch::with(&[("main.tf", &skipped)]).tfsteady(&["check"]).ends_with(0);
}

#[test]
fn what_the_same_run_cures_is_not_reported() {
    let shadowed =
        with_rule(&[("main.tf", &ignoring("x", "input")), ("override.tf", &ignoring("x", "triggers_replace"))]);
    assert_eq!(shadowed.findings(&["fix"], 0), ["input fixed main.tf terraform_data.x"]);
    let covered = Scratch::with(&[("main.tf", &listing("aws_vpc", "tags.Owner"))]);
    assert_eq!(covered.findings(&["fix", "--select", "aws-tags"], 0), ["aws-tags fixed main.tf aws_vpc.x"]);
}

#[test]
fn audit_only_counts_what_a_remote_module_lists_itself() {
    let scratch = with_rule(&[(".code/app/main.tf", MODULE), ("unit/terragrunt.hcl", &remote("v1"))]);
    let audit = |more: &[&str]| scratch.tfsteady(&mapped(&[&["audit"], more].concat())).ends_with(0);
    let entries = || lines_of(&scratch.report(&mapped(&["audit"]), 0)["entries"], &["path", "remote"]);
    assert_eq!(entries(), ["triggers_replace true"]);
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    assert_eq!(entries(), ["triggers_replace true", "input false"]);
    for format in ["text", "markdown"] {
        let short = audit(&["--format", format]).says("input").says("1 entry of their own");
        assert!(!short.text().contains("triggers_replace"));
        audit(&["--format", format, "--verbose"]).says("triggers_replace");
    }
}

#[test]
fn remove_says_what_the_next_apply_does_if_the_entry_worked() {
    for (entries, removed, is_said) in [
        ("cidr_block", "cidr_block", true),
        ("tags.Owner", "tags.Owner", false),
        ("tags, tags[\"Owner\"]", "tags[\"Owner\"]", false),
    ] {
        let scratch = Scratch::with(&[("main.tf", &listing("aws_vpc", entries))]);
        let run = scratch.tfsteady(&["remove", "--resource", "aws_vpc", "--ignore", removed]).ends_with(0);
        assert_eq!(run.text().contains("next apply"), is_said, "{}", run.text());
    }
}
