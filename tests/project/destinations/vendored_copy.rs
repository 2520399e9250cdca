//! A vendored copy, from its making to its undoing.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use pretty_assertions::assert_eq;

use crate::support::hcl::{BARE, MODULE, REPOSITORY, RULE, call, moved, source};
use crate::support::{Scratch, files_in};
use crate::{in_force, mapped, unchanged, with_rule};

const REMOVE: [&str; 5] = ["remove", "--resource", "terraform_data", "--ignore", "input"];
const OVERRIDE: &str = "vendor/m/app/zz_tfsteady_override.tf";

fn remote_call(name: &str) -> String {
    call(name, &format!("{REPOSITORY}//app?ref=v1"))
}

fn root() -> Scratch {
    let others =
        [".code/LICENSE", ".code/app/examples/a.tf", ".code/app/tests/a.tftest.hcl", ".code/unrelated/main.tf"]
            .map(|name| (name, ""));
    with_rule(&[&[("main.tf", &*remote_call("m")), (".code/app/main.tf", MODULE)][..], &others].concat())
}

fn vendored() -> Scratch {
    let scratch = root();
    scratch.tfsteady(&mapped(&["fix", "--vendor"])).ends_with(0).says("terraform init");
    scratch
}

fn copied(scratch: &Scratch) -> Vec<String> {
    scratch.files().into_keys().filter_map(|name| Some(name.strip_prefix("vendor/m/")?.to_owned())).collect()
}

#[test]
fn the_copy_holds_what_the_module_needs_and_goes_with_its_last_entry() {
    let scratch = vendored();
    assert_eq!(
        copied(&scratch),
        [".gitignore", ".tfsteady-vendored", "LICENSE", "app/main.tf", "app/zz_tfsteady_override.tf"]
    );
    assert_eq!(
        in_force(&scratch, &[]),
        ["module.m.terraform_data.x input", "module.m.terraform_data.x triggers_replace"]
    );
    unchanged(&scratch, &["fix", "--strict"]).ends_with(0).says("nothing to do");
    scratch.tfsteady(&REMOVE).ends_with(0);
    assert!(scratch.files() == root().files() && !scratch.root.join("vendor").exists());
}

#[test]
fn a_module_that_needs_no_entry_is_not_copied() {
    let scratch = root();
    scratch.write(".tfsteady.hcl", "");
    unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(0);
    unchanged(&scratch, &["fix", "--vendor", "--strict"]).ends_with(1).says("--fetch");
}

#[test]
fn the_diff_shows_the_call_and_the_override() {
    let run = unchanged(&root(), &mapped(&["fix", "--vendor", "--diff"])).ends_with(1);
    let files: Vec<_> = run.stdout.lines().filter_map(|line| line.strip_prefix("+++ b/")).collect();
    assert_eq!(files, ["main.tf", OVERRIDE]);
    run.says("4 files").says("do not apply it");
}

#[test]
fn the_callers_own_resources_and_several_calls_change_together() {
    let scratch = root();
    scratch.write("main.tf", [&remote_call("m"), BARE, &remote_call("n")].concat().replace('\n', "\r\n"));
    scratch.tfsteady(&mapped(&["fix", "--vendor"])).ends_with(0);
    let text = scratch.read("main.tf");
    assert_eq!((text.matches("tfsteady-vendored").count(), text.matches("ignore_changes").count()), (2, 1));
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
}

#[test]
fn an_upgrade_follows_the_module_and_deletes_what_it_lost() {
    let scratch = vendored();
    fs::remove_file(scratch.root.join(".code/app/main.tf")).unwrap();
    scratch
        .write(".code/app/new.tf", MODULE.replace("\"x\"", "\"y\"") + &moved("terraform_data.x", "terraform_data.y"));
    scratch.replace("main.tf", "ref=v1", "ref=v2");
    assert_eq!(scratch.findings(&["fix"], 1), ["stale-override manual main.tf module.m.terraform_data.x"]);
    scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
    assert_eq!(copied(&scratch)[3], "app/new.tf");
    assert_eq!(in_force(&scratch, &[])[0], "module.m.terraform_data.y input");
    unchanged(&scratch, &["fix", "--strict"]).ends_with(0);
}

#[test]
fn a_copy_that_was_edited_is_neither_replaced_nor_deleted() {
    for file in ["vendor/m/app/main.tf", "vendor/m/app/added.tf"] {
        let scratch = vendored();
        let edited = fs::read_to_string(scratch.root.join(file)).unwrap_or_default() + "# Ours.\n";
        scratch.write(file, &edited);
        scratch.replace("main.tf", "ref=v1", "ref=v2");
        unchanged(&scratch, &mapped(&["fix"])).ends_with(1).says(file);
        scratch.tfsteady(&REMOVE).ends_with(0).says("changed by hand");
        assert!(
            scratch.read(file) == edited
                && scratch.read("main.tf").contains("./vendor/m/app")
                && !scratch.root.join(OVERRIDE).exists()
        );
    }
}

#[test]
fn line_endings_that_git_changed_are_no_edit() {
    let scratch = vendored();
    copied(&scratch)
        .iter()
        .map(|name| format!("vendor/m/{name}"))
        .for_each(|name| scratch.write(&name, scratch.read(&name).replace('\n', "\r\n")));
    scratch.tfsteady(&REMOVE).ends_with(0);
    assert!(copied(&scratch).is_empty());
}

#[test]
fn a_copy_that_another_call_uses_is_left_alone() {
    for other in [call("n", "./vendor/m/app"), vendored().read("main.tf").replace("\"m\"", "\"n\"")] {
        let scratch = vendored();
        scratch.write("other.tf", other);
        unchanged(&scratch, &REMOVE).ends_with(1).says("a copy of its own");
    }
}

#[test]
fn a_folder_that_git_ignores_takes_the_setting() {
    let scratch = root();
    scratch.write(".gitignore", "vendor/\n");
    unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(1).says("`vendor`");
    scratch.write(".tfsteady.hcl", scratch.read(".tfsteady.hcl") + "vendor = \"third_party\"\n");
    scratch.tfsteady(&mapped(&["fix", "--vendor"])).ends_with(0);
    assert!(scratch.read("main.tf").contains("\"./third_party/m/app\""));
}

#[test]
fn links_out_of_the_module_are_left_behind_and_scripts_stay_executable() {
    let scratch = root();
    scratch.write("secret.txt", "hush");
    symlink("../../secret.txt", scratch.root.join(".code/app/notes.txt")).unwrap();
    scratch.write(".code/app/run.sh", "");
    fs::set_permissions(scratch.root.join(".code/app/run.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    scratch.write(".code/app/script.tf", "locals {\n  script = \"${path.module}/run.sh\"\n}\n");
    scratch.tfsteady(&mapped(&["fix", "--vendor"])).ends_with(0).says("app/notes.txt").says("path.module");
    assert!(!copied(&scratch).contains(&"app/notes.txt".to_owned()));
    assert_ne!(fs::metadata(scratch.root.join("vendor/m/app/run.sh")).unwrap().permissions().mode() & 0o100, 0);
}

#[test]
fn a_failure_leaves_the_call_as_it_was() {
    let scratch = root();
    scratch.write("vendor", "a file in the way");
    unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(2);

    let scratch = root();
    fs::set_permissions(scratch.root.join("main.tf"), fs::Permissions::from_mode(0o444)).unwrap();
    unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(2);
    assert!(!scratch.root.join("vendor").exists());
}

#[test]
fn a_module_that_may_read_a_file_gets_all_of_its_download() {
    for path in ["path.module", "path . /* here */ module"] {
        let scratch = root();
        for name in
            ["app/.env", "app/files/.github/ci.yml", "app/policy.tfstate.json", "test/.terraformrc", ".git/HEAD"]
        {
            scratch.write(&format!(".code/{name}"), name);
        }
        scratch.write(".code/app/motd.tf", format!("output \"all\" {{\n  value = fileset({path}, var.pattern)\n}}\n"));
        scratch.replace("main.tf", REPOSITORY, "git::https://example.com/installed.git");
        let module = serde_json::json!({ "Key": "m", "Source": "git::https://example.com/installed.git//app?ref=v1", "Dir": ".terraform/modules/m/app" });
        scratch.write(".terraform/modules/modules.json", serde_json::json!({ "Modules": [module] }).to_string());
        fs::rename(scratch.root.join(".code"), scratch.root.join(".terraform/modules/m")).unwrap();
        scratch.tfsteady(&["fix", "--vendor"]).ends_with(0);

        let mut copy = files_in(&scratch.root.join("vendor/m"));
        copy.retain(|name, _| ![".gitignore", ".tfsteady-vendored", "app/zz_tfsteady_override.tf"].contains(&&**name));
        assert!(copy == files_in(&scratch.root.join(".terraform/modules/m")), "{:?}", copy.keys());
        assert!(!scratch.root.join("vendor/m/.git").exists());
    }
}

#[test]
fn git_keeps_the_whole_copy_whatever_the_modules_own_lists_say() {
    let scratch = root();
    scratch.write(".gitignore", "*.zip\n");
    scratch.write(".code/.gitignore", "build/");
    scratch.write(".code/app/.gitignore", "*_override.tf\n");
    scratch.write(".code/app/template/.gitignore", "*_override.tf\n");
    scratch.write(".code/app/build/a b.zip", "");
    scratch.write(".code/app/motd.tf", "output \"a\" {\n  value = file(\"${path.module}/.gitignore\")\n}\n");
    unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(1).says("reads its app/.gitignore");

    scratch.replace(".code/app/motd.tf", ".gitignore", "template/.gitignore");
    scratch.tfsteady(&mapped(&["fix", "--vendor"])).ends_with(0);
    assert_eq!(scratch.read("vendor/m/app/template/.gitignore"), "*_override.tf\n");
    scratch.publish("v1");
    assert_eq!(scratch.run("git", &["status", "--short", "--ignored", "vendor"]).ends_with(0).stdout, "");
}

#[test]
fn an_upgrade_follows_modes_and_files_that_become_folders() {
    let scratch = root();
    let (script, data) = (scratch.root.join(".code/app/run.sh"), scratch.root.join(".code/app/data"));
    scratch.write(".code/app/run.sh", "");
    scratch.write(".code/app/data", "a file");
    scratch.tfsteady(&mapped(&["fix", "--vendor"])).ends_with(0);
    let upgrade = |from: &str, to: &str, mode| {
        fs::set_permissions(&script, fs::Permissions::from_mode(mode)).unwrap();
        scratch.replace("main.tf", from, to);
        scratch.tfsteady(&mapped(&["fix"])).ends_with(0);
        let copied = fs::metadata(scratch.root.join("vendor/m/app/run.sh")).unwrap();
        assert_eq!(copied.permissions().mode() & 0o100, mode & 0o100);
    };
    fs::remove_file(&data).unwrap();
    scratch.write(".code/app/data/deep/file", "in a folder");
    upgrade("ref=v1", "ref=v2", 0o755);
    assert_eq!(scratch.read("vendor/m/app/data/deep/file"), "in a folder");
    fs::remove_dir_all(&data).unwrap();
    scratch.write(".code/app/data", "a file again");
    upgrade("ref=v2", "ref=v3", 0o644);
    assert_eq!(scratch.read("vendor/m/app/data"), "a file again");
}

/// Puts `scratch` in each state that a killed run of `command` can leave, and runs the command again.
fn survives_a_kill(scratch: &Scratch, command: &[&str], order: &[&str]) {
    let before = scratch.files();
    scratch.tfsteady(command).ends_with(0);
    let after = scratch.files();
    for done in 0..order.len() {
        fs::remove_dir_all(scratch.root.join("vendor")).unwrap();
        let mut state = before.clone();
        for &name in &order[..done] {
            state.remove(name);
            state.extend(after.get_key_value(name).map(|(name, text)| (name.clone(), text.clone())));
        }
        state.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch.write("vendor/m/app/.tfsteady-Ab12Cd", "half");
        scratch.tfsteady(command).ends_with(0);
        assert!(scratch.files() == after, "after {:?}: {:?}", &order[..done], scratch.files().keys());
    }
}

#[test]
fn the_run_after_a_killed_one_finishes_the_copy() {
    let (record, code) = ("vendor/m/.tfsteady-vendored", "vendor/m/app/main.tf");
    let first = [record, "vendor/m/.gitignore", "vendor/m/LICENSE", code, OVERRIDE, "main.tf"];
    for setting in ["", "vendor = \"vendor\"\n"] {
        let scratch = root();
        scratch.write(".tfsteady.hcl", format!("{RULE}{setting}"));
        survives_a_kill(&scratch, &mapped(&["fix", "--vendor"]), &first);
    }

    let scratch = vendored();
    scratch.write(".code/app/main.tf", MODULE.to_owned() + "# New.\n");
    scratch.write(".code/app/new.tf", "");
    fs::remove_file(scratch.root.join(".code/LICENSE")).unwrap();
    scratch.replace("main.tf", "ref=v1", "ref=v2");
    survives_a_kill(&scratch, &mapped(&["fix"]), &[code, "vendor/m/app/new.tf", OVERRIDE, "vendor/m/LICENSE", record]);
}

#[test]
fn a_folder_with_other_files_is_not_taken_for_a_copy() {
    for file in ["vendor/m/notes.txt", "vendor/m/LICENSE"] {
        let scratch = root();
        scratch.write(file, "Ours.");
        unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(1).says("move vendor/m away");
    }
}

#[test]
fn a_call_that_could_not_be_put_back_is_not_vendored() {
    let computed = remote_call("m").replace("\n}", "\n  version = local.version\n}");
    let pinning = "module \"m\" {\n  version = \"1.0.0\"\n}\n";
    for (name, text) in [("main.tf", &*computed), ("override.tf", pinning), ("main.tofu", &remote_call("m"))] {
        let scratch = root();
        scratch.write(name, text);
        unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(1).says("in one module block");
    }
}

#[test]
fn the_clones_own_list_of_ignored_files_counts_for_a_copy() {
    let scratch = root();
    scratch.write(".git/info/exclude", "vendor/\n");
    unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(1).says("Git would ignore");
}

#[test]
fn an_installed_copy_of_another_source_is_not_vendored() {
    let scratch = root();
    let module = serde_json::json!({ "Key": "m", "Source": format!("{REPOSITORY}//old?ref=v1"), "Dir": ".terraform/modules/m/old" });
    scratch.write(".terraform/modules/modules.json", serde_json::json!({ "Modules": [module] }).to_string());
    scratch.write(".terraform/modules/m/old/main.tf", BARE);
    scratch.tfsteady(&mapped(&["fix", "--vendor"])).ends_with(0);
    assert!(scratch.read("main.tf").contains("\"./vendor/m/app\""));
}

#[test]
fn what_was_written_into_the_download_goes_into_the_copy() {
    let scratch = root();
    let (download, source) = (".terraform/modules/m/app", format!("{REPOSITORY}//app?ref=v1"));
    let modules = serde_json::json!({ "Modules": [
        { "Key": "m", "Source": source, "Dir": download },
        { "Key": "m.inner", "Source": "./inner", "Dir": format!("{download}/inner") },
    ] });
    scratch.write(".terraform/modules/modules.json", modules.to_string());
    scratch.write(
        &format!("{download}/main.tf"),
        [MODULE, &BARE.replace("\"x\"", "\"y\""), &call("inner", "./inner")].concat(),
    );
    scratch.write(&format!("{download}/inner/main.tf"), BARE);
    let edit = |verb, flag, resource, more: &[&str]| {
        scratch.tfsteady(&[&[verb, flag, "--resource", resource], more].concat()).ends_with(0)
    };
    edit("add", "--installed", "terraform_data", &["--ignore", "store", "--set", "prevent_destroy=true"]);
    edit("remove", "--installed", "module.m.terraform_data.x", &["--ignore", "triggers_replace", "--force"]);

    edit("add", "--vendor", "module.m.terraform_data.x", &["--ignore", "input"]);
    fs::remove_dir_all(scratch.root.join(".terraform")).unwrap();
    assert_eq!(
        in_force(&scratch, &[]),
        [
            "module.m.module.inner.terraform_data.x store",
            "module.m.terraform_data.x input",
            "module.m.terraform_data.x store",
            "module.m.terraform_data.y store"
        ]
    );
    assert_eq!(scratch.read(OVERRIDE).matches("prevent_destroy = true").count(), 2);
    assert!(scratch.read(OVERRIDE).contains("# tfsteady-removed: [triggers_replace]"));
}

#[test]
fn a_folder_beside_the_module_comes_along_however_the_path_is_written() {
    for (path, file) in [
        ("format(\"%s/../files/motd\", path.module)", "files/motd"),
        ("\"${dirname(path.module)}/files/motd\"", "files/motd"),
        ("join(\"/\", [path.module, \"..\", \"files\", \"motd\"])", "files/motd"),
        ("\"${path.module}/../tests/motd\"", "tests/motd"),
        ("\"${path.module}/test${var.suffix}/motd\"", "app/test/motd"),
    ] {
        let scratch = root();
        scratch.write(&format!(".code/{file}"), "");
        scratch.write(".code/app/motd.tf", format!("output \"motd\" {{\n  value = file({path})\n}}\n"));
        scratch.tfsteady(&mapped(&["fix", "--vendor"])).ends_with(0);
        assert!(copied(&scratch).contains(&file.to_owned()), "{path}");
    }
}

#[test]
fn private_files_of_a_checkout_are_not_copied() {
    let scratch = root();
    scratch.write(".code/app/terraform.tfstate.backup", "hush");
    scratch.write(".code/app/.env", "hush");
    scratch.tfsteady(&mapped(&["fix", "--vendor"])).ends_with(0);
    assert_eq!(copied(&scratch), copied(&vendored()));

    let (scratch, checkout) = (root(), Scratch::with(&[("app/main.tf", MODULE), (".gitignore", "*.pem\n")]));
    checkout.publish("v1");
    checkout.write("app/key.pem", "hush");
    scratch.replace("main.tf", "?ref=v1", "");
    scratch
        .tfsteady(&["fix", "--vendor", "--source-map", &format!("{REPOSITORY}={}", checkout.root.display())])
        .ends_with(0);
    assert_eq!(copied(&scratch)[2..], ["app/main.tf", "app/zz_tfsteady_override.tf"]);
}

#[test]
fn a_call_that_another_folder_links_to_is_not_vendored() {
    let scratch = root();
    scratch.write("other/outputs.tf", "");
    symlink("../main.tf", scratch.root.join("other/main.tf")).unwrap();
    unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(1).says("linked to");
}

#[test]
fn a_copy_that_is_a_units_source_is_left_alone() {
    let scratch = vendored();
    scratch.write("unit/terragrunt.hcl", source("../vendor/m//app"));
    unchanged(&scratch, &REMOVE).ends_with(1).says("a copy of its own");
}

#[test]
fn a_copy_that_terragrunt_would_leave_behind_is_not_made() {
    let reads_hidden = "output \"motd\" {\n  value = file(\"${path.module}/.motd\")\n}\n";
    for (file, text) in [
        (".tfsteady.hcl", &*format!("{RULE}vendor = \"third_party\"\n")),
        (".tfsteady.hcl", &format!("{RULE}vendor = \"unit/.modules\"\n")),
        ("unit/terragrunt.hcl", "terraform {\n  exclude_from_copy = [\"vendor\"]\n}\n"),
        (".code/app/motd.tf", reads_hidden),
    ] {
        let scratch = with_rule(&[
            ("unit/terragrunt.hcl", ""),
            ("unit/main.tf", &remote_call("m")),
            (".code/app/main.tf", MODULE),
            (".code/app/.motd", ""),
        ]);
        scratch.tfsteady(&mapped(&["fix", "--vendor", "--diff"])).says("would get a copy");
        scratch.write(file, text);
        unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(1).says("Terragrunt would not copy");
    }
}

#[test]
fn advice_on_a_source_that_cannot_be_copied_comes_to_an_end() {
    let scratch = root();
    let (inner, absolute) = ("./.terraform/modules/m/app", scratch.root.join(".code/app"));
    scratch.write("more.tf", call("inner", inner) + &call("absolute", absolute.to_str().unwrap()));
    for pattern in ["module.inner.terraform_data.x", "module.absolute.terraform_data.x"] {
        let add = ["add", "--vendor", "--resource", pattern, "--ignore", "input"];
        unchanged(&scratch, &add).ends_with(2).says("--vendor cannot copy");
    }
    unchanged(&scratch, &mapped(&["fix", "--vendor"])).ends_with(1).says("more.tf reads this call's download");
}

#[test]
fn a_download_that_is_a_clone_is_copied_only_whole_and_without_what_was_added() {
    let upstream = Scratch::with(&[("app/main.tf", &format!("{MODULE}# path.module\n")), ("app/data", "")]);
    upstream.publish("v1");
    let scratch = with_rule(&[("main.tf", &remote_call("m"))]);
    let (source, download) = (format!("{REPOSITORY}//app?ref=v1"), ".terraform/modules/m");
    scratch.run("git", &["clone", upstream.root.to_str().unwrap(), download]).ends_with(0);
    let module = serde_json::json!({ "Key": "m", "Source": source, "Dir": format!("{download}/app") });
    scratch.write(".terraform/modules/modules.json", serde_json::json!({ "Modules": [module] }).to_string());

    fs::rename(scratch.root.join(download).join("app/data"), scratch.root.join(download).join("app/key.pem")).unwrap();
    unchanged(&scratch, &["fix", "--vendor", "--strict"]).ends_with(1).says("app/data is missing");
    scratch.write(&format!("{download}/app/data"), "");
    scratch.tfsteady(&["fix", "--vendor", "--strict"]).ends_with(0);
    assert_eq!(copied(&scratch)[2..], ["app/data", "app/main.tf", "app/zz_tfsteady_override.tf"]);
}
