//! No entry is lost when a unit's module changes.

use pretty_assertions::assert_eq;

use crate::support::Scratch;
use crate::support::hcl::{BARE, MODULE, REPOSITORY, call, ignoring, moved, remote, source};
use crate::{in_force, mapped, unchanged, with_rule};

const UNIT: &str = "u/terragrunt.hcl";

fn put_code(scratch: &Scratch, files: &[(&str, &str)]) {
    let _ = std::fs::remove_dir_all(scratch.root.join(".code"));
    files.iter().for_each(|(name, text)| scratch.write(&format!(".code/app/{name}"), text));
}

/// A unit that was given `input` on the code `before`, and now has the source of the code `after`.
fn upgraded(before: &[(&str, &str)], after: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(&[(UNIT, &remote("v1"))]);
    put_code(&scratch, before);
    scratch.tfsteady(&mapped(&["add", "--resource", "terraform_data", "--ignore", "input"])).ends_with(0);
    put_code(&scratch, after);
    scratch.replace(UNIT, "ref=v1\"", "ref=v2\"");
    scratch
}

#[track_caller]
fn refreshed(before: &[(&str, &str)], after: &[(&str, &str)]) -> Vec<String> {
    let scratch = upgraded(before, after);
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    scratch.tfsteady(&mapped(&["check"])).ends_with(0);
    in_force(&scratch, &mapped(&[]))
}

#[test]
fn an_entry_follows_a_chain_of_moves() {
    let moves = moved("terraform_data.y", "terraform_data.z") + &moved("terraform_data.x", "terraform_data.y");
    let after = BARE.replace("\"x\"", "\"z\"") + &moves;
    assert_eq!(refreshed(&[("main.tf", BARE)], &[("main.tf", &after)]), ["terraform_data.z input"]);
}

#[test]
fn an_entry_follows_into_a_child_module_and_repeats_its_list() {
    let parent = call("inner", "./inner") + &moved("terraform_data.x", "module.inner.terraform_data.x[0]");
    let entries = refreshed(&[("main.tf", BARE)], &[("main.tf", &parent), ("inner/main.tf", MODULE)]);
    assert_eq!(entries, ["module.inner.terraform_data.x input", "module.inner.terraform_data.x triggers_replace"]);
}

#[test]
fn an_entry_follows_out_of_a_child_module() {
    let after = BARE.to_owned() + &moved("module.inner.terraform_data.x", "terraform_data.x");
    let before = [("main.tf", &*call("inner", "./inner")), ("inner/main.tf", BARE)];
    assert_eq!(refreshed(&before, &[("main.tf", &after)]), ["terraform_data.x input"]);
}

#[test]
fn an_entry_follows_a_renamed_call_and_a_move_inside_it() {
    let before = [("main.tf", &*call("a", "./a")), ("a/main.tf", &call("deep", "./deep")), ("a/deep/main.tf", BARE)];
    let parent = call("b", "./b") + &moved("module.a", "module.b");
    let deep = BARE.replace("\"x\"", "\"y\"") + &moved("terraform_data.x", "terraform_data.y");
    let after = [("main.tf", &*parent), ("b/main.tf", &call("deep", "./deep")), ("b/deep/main.tf", &deep)];
    assert_eq!(refreshed(&before, &after), ["module.b.module.deep.terraform_data.y input"]);
}

#[test]
fn an_entry_that_cannot_follow_is_named_and_nothing_is_written() {
    let moves = moved("terraform_data.x", "module.one.terraform_data.x");
    let into_remote = call("one", "a/b/aws") + &moves;
    let into_shared = call("one", "./inner") + &call("two", "./inner") + &moves;
    for parent in [into_remote, into_shared] {
        let scratch = upgraded(&[("main.tf", BARE)], &[("main.tf", &parent), ("inner/main.tf", BARE)]);
        unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says("its entries cannot follow it: input");
    }
}

#[test]
fn both_tools_keep_their_entries() {
    let scratch = upgraded(&[("main.tf", BARE)], &[("main.tf", MODULE), ("main.tofu", &ignoring("x", "id"))]);
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    assert!(scratch.read(UNIT).contains("# tfsteady-module-entries: [triggers_replace, id]"), "{}", scratch.read(UNIT));
}

#[test]
fn an_empty_folder_is_not_the_module() {
    let scratch = upgraded(&[("main.tf", BARE)], &[("README.md", "")]);
    unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says("stale-override");
}

#[test]
fn an_empty_folder_is_not_a_child_module() {
    let parent = call("inner", "./inner");
    let scratch =
        upgraded(&[("main.tf", &parent), ("inner/main.tf", BARE)], &[("main.tf", &parent), ("inner/README.md", "")]);
    unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says("cannot follow");
}

#[test]
fn a_comment_above_the_stamp_does_not_hide_it() {
    let scratch = upgraded(&[("main.tf", BARE)], &[("main.tf", BARE)]);
    scratch.replace(UNIT, "    # tfsteady-source", "    # For the network team.\n    # tfsteady-source");
    scratch.tfsteady(&["check"]).ends_with(1).says("stale-override");
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    assert!(
        scratch.read(UNIT).contains("team.\n    # tfsteady-source: git::https://example.com/modules.git//app?ref=v2")
    );
}

#[test]
fn a_large_override_is_read_back() {
    let many: String = (0..1000).map(|number| BARE.replace("\"x\"", &format!("\"x{number}\""))).collect();
    let scratch = upgraded(&[("main.tf", &many)], &[("main.tf", &many)]);
    assert!(scratch.read(UNIT).len() > 128 * 1024);
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0).says("Fixed stale-override");
    assert_eq!(in_force(&scratch, &[]).len(), 1000);
}

#[test]
fn a_checkout_is_read_at_the_pinned_ref() {
    let checkout = Scratch::with(&[("app/main.tf", MODULE)]);
    checkout.publish("v1");
    checkout.write("app/main.tf", BARE);
    checkout.publish("v2");
    let map = format!("{REPOSITORY}={}", checkout.root.display());

    let scratch = with_rule(&[(UNIT, &remote("v3"))]);
    unchanged(&scratch, &["fix", "--strict", "--source-map", &map]).ends_with(1).says("git cannot read v3");
    scratch.write(UNIT, remote("v1"));
    scratch.tfsteady(&["fix", "--strict", "--source-map", &map]).ends_with(0);
    assert_eq!(in_force(&scratch, &[]), ["terraform_data.x input", "terraform_data.x triggers_replace"]);
}

#[test]
fn a_source_without_slashes_is_looked_for_under_the_repositorys_name() {
    let scratch = with_rule(&[(UNIT, &source(&format!("{REPOSITORY}?ref=v1"))), (".code/modules/main.tf", BARE)]);
    scratch.tfsteady(&mapped(&["fix", "--strict"])).ends_with(0).says("1 fixed");
    std::fs::rename(scratch.root.join(".code/modules"), scratch.root.join(".code/other")).unwrap();
    unchanged(&scratch, &mapped(&["fix"])).ends_with(0);
}

#[test]
fn instances_that_move_apart_are_left_to_a_person() {
    let named = |name: &str| BARE.replace("\"x\"", &format!("\"{name}\""));
    let peeled = named("z") + &moved("terraform_data.x[1]", "terraform_data.z");
    for rest in [BARE.to_owned(), named("y") + &moved("terraform_data.x[0]", "terraform_data.y")] {
        let scratch = upgraded(&[("main.tf", BARE)], &[("main.tf", &(rest + &peeled))]);
        unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says("single instances");
    }
}

#[test]
fn a_child_module_that_becomes_remote_is_left_to_a_person() {
    let before = [("main.tf", &*call("inner", "./inner")), ("inner/main.tf", BARE)];
    let scratch = upgraded(&before, &[("main.tf", &call("inner", "a/b/aws"))]);
    unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says("cannot follow");
}

#[test]
fn an_entry_stays_with_its_call_when_another_takes_the_folder() {
    let calls = call("p", "./two") + &call("q", "./one");
    let after = [("main.tf", &*calls), ("one/main.tf", BARE), ("two/main.tf", BARE)];
    assert_eq!(
        refreshed(&[("main.tf", &call("p", "./one")), ("one/main.tf", BARE)], &after),
        ["module.p.terraform_data.x input"]
    );
}

#[test]
fn a_later_override_of_the_unit_is_noticed_without_the_code() {
    let scratch = upgraded(&[("main.tf", BARE)], &[("main.tf", BARE)]);
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    scratch.write("u/zzz_override.tf", ignoring("x", "input"));
    scratch.tfsteady(&["check"]).ends_with(1).says("zzz_override.tf is applied after the override");
}

#[test]
fn an_installed_copy_of_another_version_is_not_the_module() {
    let manifest = r#"{"Modules":[{"Key":"m","Source":"git::https://h/r?ref=v1","Dir":".terraform/modules/m"}]}"#;
    let scratch = with_rule(&[
        ("main.tf", &call("m", "git::https://h/r?ref=v2")),
        (".terraform/modules/modules.json", manifest),
        (".terraform/modules/m/main.tf", BARE),
    ]);
    unchanged(&scratch, &["fix", "--installed", "--strict"]).ends_with(1).says("another version");
}
