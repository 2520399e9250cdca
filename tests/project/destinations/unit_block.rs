//! A unit's `generate` block: one run leaves it right, and what a person has written in it stays.

use pretty_assertions::assert_eq;

use crate::support::Scratch;
use crate::support::hcl::{BARE, MODULE, REPOSITORY, call, include, remote, source};
use crate::{holders, in_force, mapped, unchanged, with_rule};

const A: &str = "a/terragrunt.hcl";
const B: &str = "b/terragrunt.hcl";

fn edit<'a>(verb: &'a str, path: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    mapped(&[&[verb, "--resource", "terraform_data", "--ignore", path], more].concat())
}

/// The unit `a` reaches the module `m` through an override, and `b` uses it as it is.
fn overridden() -> Scratch {
    let scratch = Scratch::with(&[("m/main.tf", MODULE), (A, &source("../m")), (B, &source("../m"))]);
    scratch.write(".tfsteady.hcl", "");
    scratch.write(".code/README", "");
    scratch.tfsteady(&edit("add", "input", &["--override", "a"])).ends_with(0);
    scratch
}

fn two_units() -> Scratch {
    let unit = include("../root.hcl");
    Scratch::with(&[("root.hcl", &remote("v1")), (A, &unit), (B, &unit), (".code/app/main.tf", MODULE)])
}

#[test]
fn an_edit_in_place_reaches_the_override_that_repeats_the_list() {
    let scratch = overridden();
    let run = scratch.tfsteady(&edit("remove", "triggers_replace", &[])).ends_with(0).says(A);
    assert!(!run.text().contains("stays ignored"), "{}", run.text());
    assert!(!scratch.read(A).contains("triggers_replace"));
    unchanged(&scratch, &["fix", "--strict"]).ends_with(0);
}

#[test]
fn an_edit_in_place_names_the_override_that_the_run_may_not_write() {
    let scratch = overridden();
    assert_eq!(
        scratch.findings(&edit("add", "store", &["m"]), 1),
        ["stale-override manual a/terragrunt.hcl terraform_data.x", "add fixed m/main.tf terraform_data.x"]
    );
    let run = scratch.tfsteady(&["fix", "a"]).ends_with(0).says("so the override repeats that");
    assert!(!run.text().contains("drops"), "{}", run.text());
}

#[test]
fn a_block_that_the_included_file_has_too_goes_or_is_reported() {
    let joined = |other_entry: bool| {
        let scratch = two_units();
        scratch.write("c/terragrunt.hcl", remote("v1"));
        scratch.tfsteady(&edit("add", "input", &["--shared"])).ends_with(0);
        if other_entry {
            scratch.tfsteady(&edit("add", "store", &["c"])).ends_with(0);
        }
        scratch.replace("c/terragrunt.hcl", &remote("v1"), &include("../root.hcl"));
        scratch
    };
    let scratch = joined(false);
    assert_eq!(scratch.findings(&["check"], 1), ["stale-override fixable c/terragrunt.hcl generate.tfsteady"]);
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    assert_eq!(holders(&scratch), ["root.hcl"]);
    unchanged(&scratch, &["fix", "--strict"]).ends_with(0);

    let scratch = joined(true);
    unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says("two blocks of one name");
    scratch.replace("c/terragrunt.hcl", "root.hcl\"\n", "root.hcl\"\n  merge_strategy = \"deep\"\n");
    scratch.tfsteady(&["check"]).ends_with(0);
}

#[test]
fn two_included_files_with_a_block_of_one_name_are_reported() {
    let scratch = two_units();
    scratch.tfsteady(&edit("add", "input", &["--shared"])).ends_with(0);
    scratch.write("other.hcl", scratch.read("root.hcl"));
    let named = |name: &str| include(&format!("../{name}.hcl")).replace("include", &format!("include \"{name}\""));
    scratch.write(A, named("root") + &named("other"));
    unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says("two blocks of one name");
}

#[test]
fn blocks_that_differ_only_in_order_and_comments_are_shared() {
    let scratch = two_units();
    for (unit, paths) in [("a", ["input", "store"]), ("b", ["store", "input"])] {
        for path in paths {
            scratch.tfsteady(&edit("add", path, &["--reason", unit, unit])).ends_with(0);
        }
    }
    scratch.replace(B, "          store,\n", "          store, # On the entry.\n");
    scratch.replace(B, "generate \"tfsteady\" {\n", "generate \"tfsteady\" {\n  // In the block.\n");
    let before = in_force(&scratch, &mapped(&["b"]));
    scratch.tfsteady(&mapped(&["fix", "--shared"])).ends_with(0);
    assert_eq!((holders(&scratch), in_force(&scratch, &mapped(&["b"]))), (vec!["root.hcl".to_owned()], before));
    assert_eq!(scratch.read(B), include("../root.hcl") + "// In the block.\n# On the entry.\n");
}

#[test]
fn comments_outlive_their_resource_and_their_block() {
    for newline in ["\n", "\r\n"] {
        let scratch = two_units();
        scratch.write(".code/app/y.tf", BARE.replace("\"x\"", "\"y\""));
        scratch.tfsteady(&edit("add", "input", &["a"])).ends_with(0);
        let y = "    resource \"terraform_data\" \"y\" {\n";
        scratch.replace(A, y, &format!("    # Above y.\n{y}      # tfsteady-skip: some-rule -- Why.\n"));
        scratch.replace(A, "    resource", "    /* Above\n       x. */\n    resource");
        scratch.replace(A, "  if_exists", "  # In the block.\n  if_exists");
        scratch.write(A, scratch.read(A).replace("some-rule", "timestamp-in-argument").replace('\n', newline));

        scratch.tfsteady(&mapped(&["remove", "--resource", "terraform_data.y", "--ignore", "input", "a"])).ends_with(0);
        scratch.tfsteady(&edit("remove", "input", &["a"])).ends_with(0);
        scratch.replace(A, "  disable", &format!("  # In the retired block.{newline}  disable"));
        scratch.tfsteady(&edit("add", "input", &["a"])).ends_with(0);
        let text = scratch.read(A);
        for comment in ["# Above y.", "# Was: # tfsteady-skip", "/* Above x. */", "# In the block.", "# In the retired"]
        {
            assert_eq!(text.matches(comment).count(), 1, "{comment} in:\n{text}");
        }
        assert_eq!(text.matches('\n').count(), text.matches(newline).count());
    }
}

#[test]
fn a_comment_in_a_vendored_override_keeps_the_copy() {
    let scratch =
        Scratch::with(&[("main.tf", &call("m", &format!("{REPOSITORY}//app?ref=v1"))), (".code/app/main.tf", BARE)]);
    let file = "vendor/m/app/zz_tfsteady_override.tf";
    scratch.tfsteady(&edit("add", "input", &["--vendor"])).ends_with(0);
    scratch.replace(file, "  lifecycle", "  # Ours.\n  lifecycle");
    scratch.tfsteady(&edit("remove", "input", &[])).ends_with(0).says("changed by hand");
    assert!(scratch.read(file).ends_with(")\n# Ours.\n") && in_force(&scratch, &[]).is_empty());
    unchanged(&scratch, &["fix", "--strict"]).ends_with(0);
}

#[test]
fn a_unit_in_json_wins_over_the_one_beside_it() {
    let scratch = with_rule(&[(A, &remote("v1")), ("a/terragrunt.hcl.json", "{}"), (".code/app/main.tf", BARE)]);
    unchanged(&scratch, &mapped(&["fix", "--strict"])).ends_with(1).says("terragrunt.hcl.json");
}

#[test]
fn a_unit_whose_blocks_another_unit_takes_gets_none() {
    let by_reading = "generate = read_terragrunt_config(\"../u/terragrunt.hcl\").generate\n".to_owned();
    let broken = include("${get_terragrunt_dir()}/../u/terragrunt.hcl") + "locals {\n";
    for other in [include("../u/terragrunt.hcl"), by_reading, broken] {
        let scratch = with_rule(&[
            ("u/terragrunt.hcl", &remote("v1")),
            ("v/terragrunt.hcl", &other),
            (".code/app/main.tf", BARE),
        ]);
        unchanged(&scratch, &mapped(&["fix", "--strict", "u"])).ends_with(1);
    }
}

#[test]
fn a_unit_that_another_is_a_link_to_gets_no_block() {
    let scratch = with_rule(&[("u/terragrunt.hcl", &remote("v1")), ("v/notes", ""), (".code/app/main.tf", BARE)]);
    std::os::unix::fs::symlink("../u/terragrunt.hcl", scratch.root.join("v/terragrunt.hcl")).unwrap();
    unchanged(&scratch, &mapped(&["fix", "u"])).ends_with(1).says("`v` would get");
}
