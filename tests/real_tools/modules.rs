//! Shared blocks, stacks, vendored copies and downloads, judged by real plans.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use pretty_assertions::assert_eq;

use crate::planning::{QUIET, findings};
use crate::support::hcl::{include, source};
use crate::support::{Scratch, files_in};
use crate::upstream::{Consumer, MODULE, UNIT, call};

const APP: &[(&str, &str)] = &[("app/main.tf", MODULE)];
const REMOVE: [&str; 5] = ["remove", "--resource", "terraform_data", "--ignore", "input"];
const UPDATE: [&str; 1] = ["update terraform_data.x"];

#[test]
fn a_shared_block_holds_through_its_whole_life_in_warm_caches() {
    let mut estate = Consumer::unit("terraform", APP).with_rule();
    let units = ["unit", "other"];
    estate.write("app.hcl", estate.read(UNIT));
    for unit in units {
        estate.write(&format!("{unit}/terragrunt.hcl"), include("../app.hcl"));
        estate.tool_in(unit, &["apply", "-auto-approve"]).ends_with(0);
    }
    estate.drift();
    let step = |arguments: &[&str], expected: &[&str]| {
        estate.tfsteady(arguments).ends_with(0);
        units.iter().for_each(|unit| assert_eq!(estate.plan_in(unit), expected, "{arguments:?}"));
    };
    step(&["fix"], &QUIET);
    step(&["fix", "--shared"], &QUIET);
    estate.tool_in(".", &["hcl", "fmt", "--check"]).ends_with(0);
    step(&REMOVE, &UPDATE);
    step(&["fix", "--shared"], &QUIET);

    estate.publish("v2.0.0", &[("app/main.tf", &MODULE.replace("[triggers_replace]", "[triggers_replace, output]"))]);
    estate.write(UNIT, estate.read(UNIT) + &source(&estate.source().replace("v1.0.0", "v2.0.0")));
    step(&["fix", "--fetch"], &QUIET);
    assert!(!estate.read("app.hcl").contains("ignore_changes"));
    step(&REMOVE, &UPDATE);
}

#[test]
fn a_nested_stack_gets_the_templates_block() {
    let mut estate = Consumer::unit("tofu", APP).with_rule();
    estate.replace(UNIT, "v1.0.0", "${values.version}");
    let block = |kind, source: &str, version| {
        format!(
            "{kind} \"a\" {{\n  source = \"{}/{source}\"\n  path = \"a\"\n  values = {{ version = {version} }}\n}}\n",
            estate.root.display()
        )
    };
    estate.write("pair/terragrunt.stack.hcl", block("unit", "unit", "values.version"));
    estate.write("live/terragrunt.stack.hcl", block("stack", "pair", "\"v1.0.0\""));
    let generated = "live/.terragrunt-stack/a/.terragrunt-stack/a";
    estate.tool_in("live", &["stack", "generate"]).ends_with(0);
    estate.tool_in(generated, &["apply", "-auto-approve"]).ends_with(0);
    estate.drift();
    assert_eq!(estate.plan_in(generated), UPDATE);

    let report = estate.report(&["fix", "--plan", "plan.json", generated], 0);
    assert_eq!(
        (findings(&report), &report["findings"][0]["file"]),
        (vec!["input fixed terraform_data.x".to_owned()], &UNIT.into())
    );
    estate.tool_in("live", &["stack", "generate"]).ends_with(0);
    assert_eq!(estate.plan_in(generated), QUIET);
    estate.tfsteady(&["check", "--strict"]).ends_with(0);
}

#[test]
fn settle_vendors_and_remove_undoes_it() {
    for engine in ["terraform", "tofu"] {
        let mut root = Consumer::root(engine, &["one"]).with_rule();
        let original = root.read("main.tf");
        root.apply();
        root.drift();
        assert_eq!(root.report(&["settle", "--vendor", "--tool", engine], 0)["settled"], true);
        root.tool(&["fmt", "-check", "-recursive"]).ends_with(0);

        root.tfsteady(&REMOVE).ends_with(0);
        assert_eq!(root.read("main.tf"), original);
        root.tool(&["init"]).ends_with(0);
        assert_eq!(root.plan(), ["update module.one.terraform_data.x"]);
    }
}

#[test]
fn the_modules_only_entry_can_be_forced_out() {
    let mut unit = Consumer::unit("terraform", APP).with_rule();
    unit.apply();
    unit.drift();
    unit.tfsteady(&["remove", "--force", "--resource", "terraform_data", "--ignore", "triggers_replace"]).ends_with(0);
    assert_eq!(unit.plan(), ["replace terraform_data.x"]);
}

#[test]
fn runs_share_the_downloads_and_reach_remote_modules_inside() {
    let unit = Consumer::unit("terraform", APP).with_rule();
    unit.publish("v2.0.0", &[("app/calls.tf", &call("inner", &unit.source()))]);
    unit.pin("v2.0.0");
    let expected = ["input fixable terraform_data.x", "input manual module.inner.terraform_data.x"];
    let check = |unit: &Consumer| assert_eq!(findings(&unit.report(&["check", "--fetch"], 1)), expected);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| check(&unit));
        }
    });
    assert_eq!(fs::read_dir(format!("{}/tfsteady/modules", unit.env["XDG_CACHE_HOME"])).unwrap().count(), 2);

    let mut unit = unit;
    unit.set("PATH", "");
    check(&unit);
}

#[test]
fn a_branch_that_is_named_like_a_version_is_downloaded_again() {
    let unit = Consumer::unit("terraform", APP).with_rule();
    unit.start_branch("2.0");
    unit.pin("2.0");
    assert_eq!(findings(&unit.report(&["check", "--fetch"], 1)), ["input fixable terraform_data.x"]);
    unit.publish("later", &[("app/main.tf", &MODULE.replace("\"x\"", "\"y\""))]);
    assert_eq!(findings(&unit.report(&["check", "--fetch"], 1)), ["input fixable terraform_data.y"]);
}

#[test]
fn a_download_that_times_out_leaves_no_process() {
    let mut unit = Consumer::unit("terraform", APP);
    let record = unit.root.join("pid");
    unit.write(".bin/terraform", format!("#!/bin/sh\nsleep 60 &\necho $! > {}\nwait\n", record.display()));
    fs::set_permissions(unit.root.join(".bin/terraform"), fs::Permissions::from_mode(0o755)).unwrap();
    unit.set("PATH", &format!("{}:{}", unit.root.join(".bin").display(), unit.env["PATH"]));
    unit.tfsteady(&["check", "--fetch", "--fetch-timeout", "2"]).says("--fetch-timeout");
    let state = fs::read_to_string(format!("/proc/{}/stat", unit.read("pid").trim())).unwrap_or_default();
    assert!(state.is_empty() || state.contains(") Z "), "{state}");
}

#[test]
fn a_cache_that_the_environment_moved_is_found() {
    let mut unit = Consumer::unit("terraform", APP).with_rule();
    unit.set("TG_DOWNLOAD_DIR", &unit.root.join("downloads").to_string_lossy());
    unit.apply();
    assert_eq!(findings(&unit.report(&["fix", "--strict"], 0)), ["input fixed terraform_data.x"]);
}

#[test]
fn a_download_is_made_again_if_it_is_damaged_or_its_tag_has_moved() {
    let unit = Consumer::unit("terraform", APP).with_rule();
    unit.apply();
    unit.tfsteady(&["fix", "--fetch"]).ends_with(0);
    let store = Path::new(&unit.env["XDG_CACHE_HOME"]);
    let stored = files_in(store).into_keys().find(|name| name.ends_with("main.tf")).unwrap();
    fs::write(store.join(stored), "locals {}\n").unwrap();
    unit.tfsteady(&["check", "--fetch", "--strict"]).ends_with(0);

    unit.delete_tag("v1.0.0");
    unit.publish("v1.0.0", &[("app/main.tf", &MODULE.replace("[triggers_replace]", "[triggers_replace, output]"))]);
    assert_eq!(findings(&unit.report(&["fix", "--fetch"], 0)), ["stale-override fixed terraform_data.x"]);
    // Terragrunt's cache still holds the old commit.
    assert_eq!(findings(&unit.report(&["fix"], 1)), ["stale-override manual terraform_data.x"]);
}

#[test]
fn an_override_that_git_took_back_is_cleared_from_the_cache() {
    let mut unit = Consumer::unit("terraform", APP);
    let original = unit.read(UNIT);
    unit.apply();
    unit.drift();
    unit.tfsteady(&["add", "--resource", "terraform_data", "--ignore", "input"]).ends_with(0);
    assert_eq!(unit.plan(), QUIET);
    unit.tfsteady(&["check", "--strict"]).ends_with(0);
    unit.write(UNIT, original);
    assert_eq!(unit.plan(), QUIET);
    assert_eq!(findings(&unit.report(&["fix"], 0)), ["leftover-override fixed terraform_data.x"]);
    assert_eq!(unit.plan(), UPDATE);
}

#[test]
fn a_fresh_clone_of_a_vendored_copy_plans_as_the_download_did() {
    let reading = r#"resource "terraform_data" "files" {
  input = [
    file("${path.module}/files/.github/ci.yml"),
    file(format("%s/%s/a.json", path.module, "test")),
    templatefile("${dirname(path.module)}/examples/motd.tpl", { a = 1 }),
    { for name in fileset("${path.module}/src", "**") : name => filemd5("${path.module}/src/${name}") },
  ]
}
"#;
    let data =
        ["files/.github/ci.yml", "test/a.json", "../examples/motd.tpl", "src/.env", "src/.gitignore", "src/a.zip"];
    let root = Consumer::root("terraform", &["one"]).with_rule();
    let names = data.map(|name| format!("app/{name}"));
    let files = names.iter().map(|name| (name.as_str(), "*.bak\n"));
    root.publish(
        "v2.0.0",
        &files.chain([("app/files.tf", reading), (".gitignore", "*_override.tf\n")]).collect::<Vec<_>>(),
    );
    root.replace("main.tf", "v1.0.0", "v2.0.0");
    root.write(".gitignore", ".terraform\n*.zip\n.env\n");
    root.tool(&["init"]).ends_with(0);
    root.apply();

    root.tfsteady(&["fix", "--vendor"]).ends_with(0);
    Scratch::publish(&root, "vendored");
    root.run("git", &["clone", ".", "clone"]).ends_with(0);
    root.tool_in("clone", &["init"]).ends_with(0);
    root.tool_in("clone", &["plan", "-detailed-exitcode", "-var=a=2"]).ends_with(0);
}
