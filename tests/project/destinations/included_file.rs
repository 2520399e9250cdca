//! One block in an included file, through its whole life.

use pretty_assertions::assert_eq;

use crate::support::Scratch;
use crate::support::hcl::{BARE, MODULE, REPOSITORY, call, generate, ignoring, include, remote, source};
use crate::{holders, in_force, mapped, unchanged, with_rule};

const UNITS: [&str; 3] = ["u/terragrunt.hcl", "v/terragrunt.hcl", "w/terragrunt.hcl"];

fn estate() -> Scratch {
    let scratch = with_rule(&[
        ("app.hcl", &remote("v1")),
        (".code/app/main.tf", MODULE),
        (".code/other/main.tf", &BARE.replace("\"x\"", "\"y\"")),
    ]);
    UNITS.iter().for_each(|unit| scratch.write(unit, include("../app.hcl")));
    scratch
}

fn shared() -> Scratch {
    let scratch = estate();
    scratch.tfsteady(&mapped(&["fix", "--shared"])).ends_with(0);
    assert_eq!(holders(&scratch), ["app.hcl"]);
    scratch
}

fn append(scratch: &Scratch, file: &str, text: &str) {
    scratch.write(file, scratch.read(file) + text);
}

#[track_caller]
fn assert_settled(scratch: &Scratch) {
    unchanged(scratch, &mapped(&["fix", "--strict"])).ends_with(0);
    scratch.tfsteady(&["check", "--strict"]).ends_with(0);
}

#[test]
fn folding_gives_what_sharing_from_the_start_gives() {
    let scratch = estate();
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0).says("--shared");
    assert_eq!(holders(&scratch), UNITS);
    assert_eq!(
        scratch.findings(&mapped(&["check", "--shared"]), 1)[0],
        "unshared-override fixable u/terragrunt.hcl terraform_data.x"
    );
    scratch.tfsteady(&mapped(&["fix", "--shared"])).ends_with(0);
    assert!(scratch.files() == shared().files());
    unchanged(&scratch, &mapped(&["fix", "--shared"])).ends_with(0);
}

#[test]
fn the_file_with_the_fewest_units_is_taken() {
    let scratch = estate();
    scratch.write("root.hcl", "");
    scratch.write("x/terragrunt.hcl", remote("v1"));
    for unit in UNITS.iter().chain(&["x/terragrunt.hcl"]) {
        scratch.write(
            unit,
            scratch.read(unit).replace("include {", "include \"app\" {")
                + "include \"root\" {\n  path = \"../root.hcl\"\n}\n",
        );
    }
    scratch.tfsteady(&mapped(&["fix", "--shared"])).ends_with(0);
    assert_eq!(holders(&scratch), ["app.hcl", "x/terragrunt.hcl"]);
    assert_settled(&scratch);
}

#[test]
fn nothing_is_shared_with_a_unit_that_was_not_judged() {
    let doubts = [
        "# tfsteady-skip: all\n".to_owned(),
        source("git::https://example.com/unmapped.git?ref=v1"),
        source("${run_cmd(\"x\")}"),
        "broken {".to_owned(),
    ];
    for doubt in doubts {
        let scratch = estate();
        append(&scratch, UNITS[2], &doubt);
        scratch.tfsteady(&mapped(&["fix", "--shared"]));
        assert_eq!(holders(&scratch), UNITS[..2], "{doubt}");
    }
}

#[test]
fn another_version_that_fits_adds_its_stamp() {
    for paths in [&[][..], &["--exclude", "u"]] {
        let scratch = shared();
        append(&scratch, UNITS[2], &remote("v2"));
        assert_eq!(scratch.findings(&["check"], 1), ["stale-override manual w/terragrunt.hcl terraform_data.x"]);
        scratch.tfsteady(&mapped(&[&["fix"], paths].concat())).ends_with(0);
        assert_eq!(holders(&scratch), ["app.hcl"]);
        assert_eq!(scratch.read("app.hcl").matches("# tfsteady-source: ").count(), 2);
        assert_settled(&scratch);
    }
}

#[test]
fn a_unit_that_does_not_fit_ends_the_sharing_only_when_all_are_seen() {
    let scratch = shared();
    append(&scratch, UNITS[2], &source(&format!("{REPOSITORY}//other?ref=v1")));
    unchanged(&scratch, &mapped(&["fix", "w"])).ends_with(1).says("app.hcl and all the units that include it");
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0).says("each gets its own");
    assert_eq!(holders(&scratch), UNITS);
    assert_eq!(in_force(&scratch, &mapped(&["w"])), ["terraform_data.y input"]);
    assert_settled(&scratch);

    scratch.replace(UNITS[2], "//other", "//app");
    scratch.tfsteady(&mapped(&["fix", "--shared"])).ends_with(0);
    assert_eq!(holders(&scratch), ["app.hcl"]);
    assert_eq!(scratch.read("app.hcl").matches("generate ").count(), 1);
    assert_settled(&scratch);
}

#[test]
fn one_units_entry_goes_on_top_and_stays_its_own() {
    let scratch = shared();
    let request = |verb, path| mapped(&[verb, "--resource", "terraform_data", "--ignore", "store", path]);
    scratch.tfsteady(&request("add", "u")).ends_with(0);
    assert_eq!(holders(&scratch), ["app.hcl", UNITS[0]]);
    assert_eq!((in_force(&scratch, &mapped(&["u"])).len(), in_force(&scratch, &mapped(&["v"])).len()), (3, 2));
    assert_settled(&scratch);

    scratch.tfsteady(&request("add", ".")).ends_with(0);
    assert_eq!(holders(&scratch), ["app.hcl"]);
    assert_eq!(in_force(&scratch, &mapped(&["v"])).len(), 3);
}

#[test]
fn the_last_entry_leaves_one_retired_block_and_needs_no_code() {
    let scratch = shared();
    let request = |path| ["remove", "--resource", "terraform_data", "--ignore", "input", path];
    unchanged(&scratch, &request("u")).ends_with(1);
    scratch.tfsteady(&request(".")).ends_with(0);
    assert!(holders(&scratch).is_empty() && scratch.read("app.hcl").contains("remove_terragrunt"));
    assert_eq!(scratch.read(UNITS[0]), include("../app.hcl"));
}

#[test]
fn the_shared_file_sorts_after_every_units_overrides_and_reaches_child_modules() {
    let scratch = estate();
    scratch.write(".code/app/calls.tf", call("inner", "./inner"));
    scratch.write(".code/app/inner/main.tf", MODULE);
    append(&scratch, UNITS[1], &generate("mine", "zzz_override.tf", "overwrite", "terraform {}\n"));
    scratch.tfsteady(&mapped(&["fix", "--shared"])).ends_with(0);
    let text = scratch.read("app.hcl");
    assert!(
        text.contains("\"zzz_tfsteady_override.tf\"") && text.contains("\"inner/zz_tfsteady_override.tf\""),
        "{text}"
    );
    assert_settled(&scratch);
}

#[test]
fn units_whose_modules_have_other_lists_do_not_share() {
    let scratch = estate();
    scratch.write(".code/other/main.tf", ignoring("x", "store"));
    append(&scratch, UNITS[2], &source(&format!("{REPOSITORY}//other?ref=v1")));
    scratch.tfsteady(&mapped(&["fix", "--shared"])).ends_with(0);
    assert_eq!(holders(&scratch), UNITS);
}

#[test]
fn a_unit_in_a_hidden_folder_keeps_a_block_out_of_the_file_that_it_includes() {
    let scratch = estate();
    scratch.write(".bootstrap/state/terragrunt.hcl", include("../../app.hcl") + &source("."));
    scratch.tfsteady(&mapped(&["fix", "--shared"])).ends_with(0);
    assert_eq!(holders(&scratch), UNITS);
}

#[test]
fn so_does_a_unit_that_is_ignored_or_linked_or_whose_include_is_unknown() {
    let other = include("../app.hcl") + &source(".");
    let ignored = estate();
    ignored.write(".gitignore", "x\n");
    ignored.write("x/terragrunt.hcl", &other);
    let unknown = estate();
    unknown.write("x/terragrunt.hcl", include("${run_cmd(\"which\")}"));
    let (linked, outside) = (estate(), Scratch::with(&[("terragrunt.hcl", &other)]));
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside.root, linked.root.join("x")).unwrap();
    for scratch in [ignored, unknown, linked].iter().filter(|scratch| scratch.root.join("x").exists()) {
        scratch.tfsteady(&mapped(&["fix", "--shared"])).ends_with(0);
        assert_eq!(holders(scratch), UNITS);
    }
}

#[test]
fn a_skipped_unit_whose_override_is_for_another_source_gets_a_warning() {
    let scratch = shared();
    append(&scratch, UNITS[2], "# tfsteady-skip: all\n");
    assert!(!scratch.tfsteady(&["check"]).text().contains("another source"));
    append(&scratch, UNITS[2], &remote("v2"));
    unchanged(&scratch, &mapped(&["fix"])).says("w/terragrunt.hcl has an override that was made for another source");
}

#[test]
fn nothing_is_shared_in_a_file_that_the_environment_may_have_a_unit_include() {
    for (path, default) in
        [("../${get_env(\"KIND\", \"db\")}.hcl", "db.hcl"), ("../${get_env(\"DIR\", \"db\")}/app.hcl", "db/app.hcl")]
    {
        let scratch = estate();
        scratch.write(default, "");
        scratch.write("x/terragrunt.hcl", include(path));
        scratch.tfsteady(&mapped(&["fix", "--shared"])).ends_with(0);
        assert_eq!(holders(&scratch), UNITS, "{path}");
    }
}
