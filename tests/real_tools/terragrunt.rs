//! Overrides for modules that are not the user's, judged by what a real plan does afterwards.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::{Duration, Instant};

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::planning::{QUIET, findings};
use crate::tools::installed;
use crate::upstream::{Consumer, MODULE, UNIT, call};

const APP: &[(&str, &str)] = &[("app/main.tf", MODULE)];
const INPUT: [&str; 4] = ["--resource", "terraform_data.x", "--ignore", "input"];
const UPDATE: [&str; 1] = ["update terraform_data.x"];

macro_rules! under_terraform_and_tofu {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn terraform() {
                super::$test("terraform");
            }

            #[test]
            fn tofu() {
                super::$test("tofu");
            }
        }
    )*};
}

under_terraform_and_tofu!(
    fix_quiets_the_plan_and_keeps_the_modules_entries,
    child_modules_are_reached,
    fetch_needs_only_one_engine,
    fetch_reports_a_bad_ref,
    a_refresh_follows_the_module_and_keeps_what_was_added,
    remove_and_add_work_in_a_warm_cache,
    a_pattern_picks_one_installed_module,
    a_plan_leads_into_a_unit,
    a_plan_leads_into_an_installed_module,
);

fn fix_quiets_the_plan_and_keeps_the_modules_entries(engine: &'static str) {
    let mut unit = Consumer::unit(engine, APP).with_rule();
    unit.apply();
    unit.drift();
    assert_eq!(unit.plan(), UPDATE);

    assert_eq!(findings(&unit.report(&["fix"], 0)), ["input fixed terraform_data.x"]);
    // Had the override dropped triggers_replace, this would be a replacement.
    assert_eq!(unit.plan(), QUIET);
    unit.tool(&["hcl", "fmt", "--check"]).ends_with(0);

    let fixed = unit.read(UNIT);
    unit.tfsteady(&["fix", "--strict"]).ends_with(0);
    assert_eq!(unit.read(UNIT), fixed);
}

fn child_modules_are_reached(engine: &'static str) {
    let parent = [MODULE, &call("inner", "./inner"), &call("beside", "../beside")].concat();
    let files = [("app/main.tf", parent.as_str()), ("app/inner/main.tf", MODULE), ("beside/main.tf", MODULE)];
    let mut unit = Consumer::unit(engine, &files).with_rule();
    unit.apply();
    unit.drift();
    assert_eq!(unit.plan().len(), 3);

    unit.tfsteady(&["fix"]).ends_with(0);
    assert_eq!(unit.plan(), QUIET);
}

/// Makes PATH a folder that holds git and no other engine. Returns the PATH that it replaces.
fn leave_only(engine: &str, unit: &mut Consumer) -> String {
    let bin = unit.root.join(".bin");
    fs::create_dir(&bin).unwrap();
    symlink(installed("current/bin").join(engine), bin.join(engine)).unwrap();
    let path = unit.env["PATH"].clone();
    // `git submodule` is a shell script, which needs the last three.
    for program in ["git", "basename", "sed", "uname"] {
        let found = std::env::split_paths(&path).map(|directory| directory.join(program)).find(|file| file.exists());
        symlink(found.unwrap_or_else(|| panic!("{program} is not on PATH")), bin.join(program)).unwrap();
    }
    unit.set("PATH", bin.to_str().unwrap());
    path
}

fn fetch_needs_only_one_engine(engine: &'static str) {
    let mut unit = Consumer::unit(engine, APP).with_rule();
    let path = leave_only(engine, &mut unit);
    unit.tfsteady(&["check", "--strict"]).ends_with(1).says("--fetch");

    assert_eq!(findings(&unit.report(&["fix", "--fetch"], 0)), ["input fixed terraform_data.x"]);
    assert_eq!(unit.files().into_keys().collect::<Vec<_>>(), [".tfsteady.hcl", UNIT]);
    // As CI sees it: no cache, and the same pinned source.
    unit.tfsteady(&["check", "--strict"]).ends_with(0);

    unit.set("PATH", &path);
    unit.apply();
    unit.drift();
    assert_eq!(unit.plan(), QUIET);
}

fn fetch_reports_a_bad_ref(engine: &'static str) {
    let mut unit = Consumer::unit(engine, APP).with_rule();
    leave_only(engine, &mut unit);
    unit.pin("v9.9.9");
    let before = unit.files();

    let report = unit.report(&["fix", "--fetch", "--strict"], 1);
    let reason = report["unexamined"][0]["reason"].as_str().unwrap();
    assert!(reason.starts_with("the download failed"), "{reason}");
    assert_eq!(unit.files(), before);
}

#[test]
fn fetch_gives_up_after_the_timeout() {
    let mut unit = Consumer::unit("terraform", APP).with_rule();
    unit.write(".bin/terraform", "#!/bin/sh\nexec sleep 60\n");
    fs::set_permissions(unit.root.join(".bin/terraform"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", unit.root.join(".bin").display(), unit.env["PATH"]);
    unit.set("PATH", &path);

    let started = Instant::now();
    let report = unit.report(&["fix", "--fetch", "--fetch-timeout", "2", "--strict"], 1);
    assert!(started.elapsed() < Duration::from_secs(30));
    let reason = report["unexamined"][0]["reason"].as_str().unwrap();
    assert!(reason.contains("--fetch-timeout"), "{reason}");
}

fn a_refresh_follows_the_module_and_keeps_what_was_added(engine: &'static str) {
    let first = MODULE.replace("= var.b", "= \"1\"").replace("[triggers_replace]", "[]");
    let mut unit = Consumer::unit(engine, &[("app/main.tf", &first)]);
    unit.apply();
    unit.tfsteady(&[&["add"], &INPUT[..]].concat()).ends_with(0);

    unit.publish("v2.0.0", APP);
    unit.pin("v2.0.0");
    unit.drift();
    // The cache still holds the first version.
    assert_eq!(findings(&unit.report(&["fix"], 1)), ["stale-override manual terraform_data.x"]);
    // The danger: the old list drops what the module ignores now.
    assert_eq!(unit.plan(), ["replace terraform_data.x"]);

    assert_eq!(findings(&unit.report(&["check"], 1)), ["stale-override fixable terraform_data.x"]);
    unit.tfsteady(&["fix"]).ends_with(0);
    assert_eq!(unit.plan(), QUIET);
    unit.tfsteady(&["check", "--strict"]).ends_with(0);
}

fn remove_and_add_work_in_a_warm_cache(engine: &'static str) {
    let mut unit = Consumer::unit(engine, APP);
    let run = |unit: &Consumer, verb| unit.tfsteady(&[&[verb], &INPUT[..]].concat()).ends_with(0);
    unit.apply();
    unit.drift();
    run(&unit, "add");
    let added = unit.read(UNIT);
    assert_eq!(unit.plan(), QUIET);

    run(&unit, "remove");
    assert_eq!(unit.plan(), UPDATE);
    unit.tool(&["hcl", "fmt", "--check"]).ends_with(0);

    run(&unit, "add");
    assert_eq!(unit.read(UNIT), added);
    assert_eq!(unit.plan(), QUIET);
}

fn a_pattern_picks_one_installed_module(engine: &'static str) {
    let mut root = Consumer::root(engine, &["one", "two"]);
    let run = |root: &Consumer, verb| {
        let request = [verb, "--installed", "--resource", "module.one.terraform_data.x", "--ignore", "input"];
        root.tfsteady(&request).ends_with(0)
    };
    root.apply();
    root.drift();
    run(&root, "add");
    assert_eq!(root.plan(), ["update module.two.terraform_data.x"]);

    run(&root, "remove");
    assert_eq!(root.plan(), ["update module.one.terraform_data.x", "update module.two.terraform_data.x"]);
}

fn a_plan_leads_into_a_unit(engine: &'static str) {
    let mut unit = Consumer::unit(engine, APP).with_rule();
    unit.apply();
    unit.drift();
    assert_eq!(unit.plan(), UPDATE);

    let report = unit.report(&["fix", "--plan", "plan.json", "unit"], 0);
    assert_eq!(findings(&report), ["input fixed terraform_data.x"]);
    assert_eq!(report["findings"][0]["file"], UNIT);
    assert_eq!(unit.plan(), QUIET);
}

fn a_plan_leads_into_an_installed_module(engine: &'static str) {
    let mut root = Consumer::root(engine, &["one"]).with_rule();
    root.apply();
    root.drift();
    assert_eq!(root.plan(), ["update module.one.terraform_data.x"]);

    let report = root.report(&["fix", "--plan", "plan.json", "--installed"], 0);
    assert_eq!(findings(&report), ["input fixed module.one.terraform_data.x"]);
    assert_eq!(report["unexamined"], json!([]));
    assert_eq!(root.plan(), QUIET);
}
