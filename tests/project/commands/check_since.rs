//! `--since`, and the rules' care not to swallow an edit.

use std::fs;

use pretty_assertions::assert_eq;

use super::check_values::ROOT;
use crate::support::hcl::{BARE, REPOSITORY, call, remote, source};
use crate::support::{Scratch, lines_of, project};
use crate::{mapped, unchanged};

const MASKED: &str =
    "resource \"terraform_data\" \"x\" {\n  input = 1\n  lifecycle {\n    ignore_changes = [input]\n  }\n}\n";
const POOL: &str =
    "resource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {\n  node_count = 3\n  auto_scaling_enabled = true\n}\n";
const SINCE_HEAD: [&str; 3] = ["check", "--since", "HEAD"];

fn git(scratch: &Scratch, arguments: &[&str]) -> String {
    let author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    scratch.run("git", &[&author, arguments].concat()).ends_with(0).stdout
}

fn committed(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(files);
    scratch.publish("first");
    scratch
}

/// Each masked edit, as `FILE LINE`.
#[track_caller]
fn masked(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let run = scratch.tfsteady(&[arguments, &["--format", "json"]].concat());
    assert!(run.status < 2, "{}", run.text());
    let mut report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    report["findings"].as_array_mut().unwrap().retain(|finding| finding["rule"] == "masked-edit");
    lines_of(&report["findings"], &["file", "line"])
}

/// A case starts with `=== NAME`, and each of its files with `--- PATH`. A line that starts with `-` is only in the
/// commit, and one with `+` or `!` only in the work tree. The findings are at the lines with `!` and `>`.
fn run_cases(group: &str) {
    let text = fs::read_to_string(project(&format!("testdata/edits/{group}.txt"))).unwrap().replace('\r', "");
    for case in text.split("=== ").skip(1) {
        let (name, files) = case.split_once("\n--- ").unwrap();
        let files: Vec<_> = files.split("\n--- ").map(|file| file.split_once('\n').unwrap()).collect();
        let scratch = Scratch::new();
        let write = |marks: &str, line_end: &str| {
            let mut expected = Vec::new();
            for (path, lines) in &files {
                let lines: Vec<_> =
                    lines.lines().filter(|line| line.starts_with(|mark| marks.contains(mark))).collect();
                let _ = fs::remove_file(scratch.root.join(path));
                if lines.is_empty() {
                    let _ = fs::remove_dir(scratch.root.join(path).parent().unwrap());
                    continue;
                }
                scratch.write(path, lines.iter().flat_map(|line| [&line[1..], line_end]).collect::<String>());
                let marked = (1..).zip(&lines).filter(|(_, line)| line.starts_with(['!', '>']));
                expected.extend(marked.map(|(number, _)| format!("{path} {number}")));
            }
            expected
        };
        write(" ->", "\n");
        scratch.publish("first");
        for line_end in ["\n", "\r\n"] {
            let expected = write(" +!>", line_end);
            assert_eq!(masked(&scratch, &SINCE_HEAD), expected, "{name}, with {line_end:?}");
        }
    }
}

#[test]
fn values() {
    run_cases("values");
}

#[test]
fn instances() {
    run_cases("instances");
}

#[test]
fn variables() {
    run_cases("variables");
}

#[test]
fn values_that_are_known_in_part() {
    run_cases("unknown");
}

#[test]
fn templates_and_data_files() {
    run_cases("files");
}

#[test]
fn units() {
    run_cases("units");
}

#[test]
fn the_finding_names_the_entry_and_its_command_lets_the_edit_through() {
    let scratch = committed(&[("main.tf", MASKED)]);
    scratch.replace("main.tf", "= 1", "= 2");
    let command = "tfsteady remove --resource terraform_data.x --ignore input main.tf";
    unchanged(&scratch, &["fix", "--since", "HEAD"]).ends_with(1).says("main.tf:4").says(command);
    scratch.tfsteady(&["check"]).ends_with(0);
    scratch.tfsteady(&["check", "--since", "HEAD", "--disable", "masked-edit"]).ends_with(0);

    scratch.tfsteady(&command.split(' ').skip(1).collect::<Vec<_>>()).ends_with(0);
    scratch.tfsteady(&SINCE_HEAD).ends_with(0);
}

#[test]
fn a_remote_modules_own_list_and_our_override_count() {
    let module = "variable \"a\" {}\nvariable \"b\" {}\nresource \"terraform_data\" \"x\" {\n  input = var.a\n  triggers_replace = var.b\n  lifecycle {\n    ignore_changes = [input]\n  }\n}\n";
    let unit = remote("v1") + "inputs = {\n  a = 1\n  b = 1\n}\n";
    let scratch = committed(&[(".code/app/main.tf", module), ("u/terragrunt.hcl", &unit)]);
    let line_of = |text| {
        format!(
            "u/terragrunt.hcl {}",
            1 + scratch.read("u/terragrunt.hcl").lines().position(|line| line == text).unwrap()
        )
    };

    scratch.replace("u/terragrunt.hcl", "a = 1", "a = 2");
    scratch.replace("u/terragrunt.hcl", "b = 1", "b = 2");
    assert_eq!(masked(&scratch, &mapped(&SINCE_HEAD)), [line_of("  a = 2")]);
    scratch
        .tfsteady(&mapped(&["add", "--resource", "terraform_data.x", "--ignore", "triggers_replace", "u"]))
        .ends_with(0);
    assert_eq!(masked(&scratch, &mapped(&SINCE_HEAD)), [line_of("  a = 2"), line_of("  b = 2")]);
}

#[test]
fn an_installed_module_counts_and_one_of_another_version_is_not_examined() {
    let module = format!("variable \"a\" {{}}\n{}", MASKED.replace("= 1", "= var.a"));
    let list = r#"{"Modules": [{"Key": "m", "Source": "registry.terraform.io/acme/m/aws", "Version": "2.0.0", "Dir": ".terraform/modules/m"}]}"#;
    let call = "module \"m\" {\n  source = \"acme/m/aws\"\n  version = \"1.0.0\"\n  a = 5\n}\n";
    let scratch = committed(&[("main.tf", call)]);
    scratch.write(".terraform/modules/m/main.tf", module);
    scratch.write(".terraform/modules/modules.json", list);

    scratch.replace("main.tf", "1.0.0", "2.0.0");
    assert!(scratch.report(&SINCE_HEAD, 0)["unexamined"].to_string().contains("--since cannot compare"));
    git(&scratch, &["commit", "--all", "--message", "Upgrade"]);
    scratch.replace("main.tf", "a = 5", "a = 6");
    assert_eq!(masked(&scratch, &SINCE_HEAD), ["main.tf 4"]);
}

#[test]
fn a_plain_root_needs_no_init_if_the_modules_code_can_be_had() {
    let module = format!("variable \"a\" {{}}\n{}", MASKED.replace("= 1", "= var.a"));
    let call = format!("module \"m\" {{\n  source = \"{REPOSITORY}//app?ref=v1\"\n  a = 5\n}}\n");
    let scratch = committed(&[(".code/app/main.tf", &module), ("prod/main.tf", &call)]);
    scratch.replace("prod/main.tf", "a = 5", "a = 6");
    assert_eq!(masked(&scratch, &mapped(&SINCE_HEAD)), ["prod/main.tf 3"]);
}

#[test]
fn edited_inputs_of_a_unit_whose_code_is_not_at_hand_are_not_examined() {
    let scratch =
        Scratch::with(&[(".code/app/main.tf", BARE), ("u/terragrunt.hcl", &(remote("v1") + "inputs = { a = 1 }\n"))]);
    scratch.tfsteady(&mapped(&["add", "--resource", "terraform_data.x", "--ignore", "input", "u"])).ends_with(0);
    scratch.publish("first");
    let is_told = || scratch.report(&SINCE_HEAD, 0)["unexamined"].to_string().contains("--since cannot compare");
    scratch.replace("u/terragrunt.hcl", "inputs", "# The size.\ninputs");
    assert!(!is_told());
    scratch.replace("u/terragrunt.hcl", "a = 1", "a = 2");
    assert!(is_told());
}

#[test]
fn an_edited_line_of_text_is_not_shown() {
    let reading = |value: &str| MASKED.replace("= 1", &format!("= {value}"));
    let (of_file, of_heredoc) = (reading("file(\"boot.sh\")"), reading("<<EOT\nlogin old\nEOT"));
    let scratch = committed(&[("a/main.tf", &of_file), ("a/boot.sh", "login old\n"), ("b/main.tf", &of_heredoc)]);
    scratch.replace("a/boot.sh", "old", "hunter2");
    scratch.replace("b/main.tf", "old", "hunter2");
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let run = scratch.tfsteady(&["check", "--since", "HEAD", "--format", format]).ends_with(1);
        let text = run.says("boot.sh").says("b/main.tf").text();
        assert!(!text.contains("hunter2"), "{text}");
    }
}

#[test]
fn only_the_edits_that_a_path_leads_to_are_reported() {
    let scratch = committed(&[("a/main.tf", MASKED), ("b/main.tf", MASKED)]);
    scratch.replace("a/main.tf", "= 1", "= 2");
    assert_eq!(masked(&scratch, &["check", "--since", "HEAD", "a/main.tf"]), ["a/main.tf 2"]);
    assert_eq!(masked(&scratch, &["check", "--since", "HEAD", "b"]), [""; 0]);
    assert_eq!(masked(&scratch, &["check", "--since", "HEAD", "--exclude", "a"]), [""; 0]);
}

#[test]
fn a_branch_is_compared_with_where_it_began_and_a_trailer_lets_it_pass() {
    let scratch = committed(&[("a/main.tf", MASKED), ("b/main.tf", MASKED)]);
    scratch.replace("a/main.tf", "= 1", "= 2");
    scratch.publish("trunk");
    git(&scratch, &["switch", "--create", "work", "first"]);
    scratch.replace("b/main.tf", "= 1", "= 2");
    git(&scratch, &["commit", "--all", "--message", "Edit"]);
    assert_eq!(masked(&scratch, &["check", "--since", "trunk"]), ["b/main.tf 2"]);

    git(&scratch, &["commit", "--allow-empty", "--message", "Squashed\n\n  tfsteady-skip: other, masked-edit\n\nMore"]);
    assert_eq!(masked(&scratch, &["check", "--since", "trunk"]), [""; 0]);
}

#[test]
fn a_submodule_is_compared_with_its_earlier_commit() {
    let (module, scratch) = (committed(&[("main.tf", MASKED)]), Scratch::with(&[("main.tf", &call("m", "./m"))]));
    git(&scratch, &["init"]);
    git(&scratch, &["-c", "protocol.file.allow=always", "submodule", "add", module.root.to_str().unwrap(), "m"]);
    scratch.publish("first");
    scratch.replace("m/main.tf", "= 1", "= 2");
    assert_eq!(masked(&scratch, &SINCE_HEAD), ["m/main.tf 2"]);
    git(&scratch, &["-C", "m", "commit", "--all", "--message", "Edit"]);
    assert_eq!(masked(&scratch, &SINCE_HEAD), ["m/main.tf 2"]);
}

#[test]
fn git_is_only_read() {
    let scratch = committed(&[("main.tf", MASKED), ("other.tf", "")]);
    scratch.replace("main.tf", "= 1", "= 2");
    // A file that is saved again as it was makes `git diff` and `git status` write the index.
    fs::remove_file(scratch.root.join("other.tf")).unwrap();
    scratch.write("other.tf", "");
    let index = || fs::read(scratch.root.join(".git/index")).unwrap();
    let before = index();
    unchanged(&scratch, &SINCE_HEAD).ends_with(1);
    assert_eq!(index(), before);
}

#[test]
fn a_ref_that_cannot_be_compared_is_an_error_that_says_what_to_do() {
    let scratch = Scratch::with(&[("main.tf", MASKED)]);
    scratch.tfsteady(&SINCE_HEAD).ends_with(2).says("not in a git work tree");
    git(&scratch, &["init"]);
    scratch.tfsteady(&SINCE_HEAD).ends_with(0);
    scratch.publish("first");
    scratch.tfsteady(&["check", "--since", "nowhere"]).ends_with(2).says("`nowhere`").says("git fetch");
    scratch.tfsteady(&["check", "--since=--output=written"]).ends_with(2);
    assert!(!scratch.root.join("written").exists());

    scratch.publish("second");
    let (clone, url) = (Scratch::new(), format!("file://{}", scratch.root.display()));
    git(&clone, &["clone", "--depth=1", &url, "."]);
    git(&clone, &["fetch", "--depth=1", "origin", "tag", "first"]);
    clone.tfsteady(&["check", "--since", "first"]).ends_with(2).says("git fetch --unshallow");
    git(&clone, &["fetch", "--unshallow"]);
    clone.tfsteady(&["check", "--since", "first"]).ends_with(0);
}

#[test]
fn a_rule_does_not_write_the_entry_that_would_swallow_an_edit() {
    let scratch = committed(&[("main.tf", POOL), ("other/main.tf", POOL)]);
    scratch.replace("main.tf", "= 3", "= 5");
    let statuses =
        |arguments: &[&str], status| lines_of(&scratch.report(arguments, status)["findings"], &["status", "file"]);
    assert_eq!(statuses(&["check"], 1), ["manual main.tf", "fixable other/main.tf"]);
    assert_eq!(statuses(&["fix"], 1), ["manual main.tf", "fixed other/main.tf"]);
    scratch.publish("second");
    unchanged(&scratch, &["fix", "--since", "first"]).ends_with(1).says("main.tf:2");
    assert_eq!(statuses(&["fix"], 0), ["fixed main.tf"]);
}

#[test]
fn an_edit_in_one_unit_holds_back_the_entry_in_the_module_that_it_shares() {
    let module = format!("variable \"size\" {{}}\n{}", POOL.replace("= 3", "= var.size"));
    let unit = source("../m") + "inputs = { size = 3 }\n";
    let scratch = committed(&[("m/main.tf", &module), ("a/terragrunt.hcl", &unit), ("b/terragrunt.hcl", &unit)]);
    scratch.replace("b/terragrunt.hcl", "= 3", "= 5");
    unchanged(&scratch, &["fix", "m"]).ends_with(1).says("b/terragrunt.hcl:");
}

#[test]
fn an_edit_holds_back_the_entry_wherever_the_value_is_written() {
    let module = format!("variable \"size\" {{}}\n{}", POOL.replace("= 3", "= var.size"));
    let root = |size: &str| {
        format!(
            "{ROOT}variable \"size\" {{\n  default = 3\n}}\nmodule \"m\" {{\n  source = \"../[m]\"\n  size = {size}\n}}\n"
        )
    };
    // The file is new unless it has an earlier text.
    for (size, file, earlier, later) in [
        ("var.size", "live/terraform.tfvars", None, "size = 5\n"),
        ("var.size", "live/env/prod.tfvars", Some("size = 3\n"), "size = 5\n"),
        ("var.size", "values/prod.tfvars", Some("size = 3\n"), "size = 5\n"),
        ("3", "live/override.tf", None, "module \"m\" {\n  size = 5\n}\n"),
        ("3", "[m]/main.tf", Some(&*module), &module.replace("= var.size", "= 5")),
        ("jsondecode(file(\"data/size.json\"))", "live/data/size.json", Some("3"), "5"),
        ("jsondecode(file(\"../size.json\"))", "size.json", Some("3"), "5"),
    ] {
        let scratch = Scratch::with(&[("[m]/main.tf", &module), ("live/main.tf", &root(size))]);
        earlier.into_iter().for_each(|text| scratch.write(file, text));
        scratch.publish("first");
        assert_eq!(statuses(&scratch), ["fixable"], "{file}");
        scratch.write(file, later);
        assert_eq!(statuses(&scratch), ["manual"], "{file}");
        git(&scratch, &["add", "--all"]);
        assert_eq!(statuses(&scratch), ["manual"], "{file}, staged");
    }
}

#[test]
fn an_edit_in_one_repository_holds_back_the_entry_in_a_module_of_another() {
    let module = format!("variable \"size\" {{}}\n{}", POOL.replace("= 3", "= var.size"));
    let root = format!("{ROOT}module \"m\" {{\n  source = \"../modules\"\n  size = 3\n}}\n");
    let scratch = Scratch::with(&[("modules/main.tf", &module), ("live/main.tf", &root)]);
    for repository in ["modules", "live"] {
        for step in [&["init"][..], &["add", "--all"], &["commit", "--message", "first"]] {
            git(&scratch, &[&["-C", repository], step].concat());
        }
    }
    scratch.replace("live/main.tf", "= 3", "= 5");
    unchanged(&scratch, &["fix", "live", "modules"]).ends_with(1).says("live/main.tf:6");
}

fn statuses(scratch: &Scratch) -> Vec<String> {
    lines_of(&scratch.report(&["check"], 1)["findings"], &["status"])
}

/// A root whose pool has this size.
fn root_with_size(size: &str) -> String {
    format!("{ROOT}variable \"v\" {{\n  default = 3\n}}\n{}", POOL.replace("= 3", &format!("= {size}")))
}

#[test]
fn an_edit_around_a_repository_holds_back_the_entry_in_it() {
    for (size, file, text) in [
        ("module.c.n", "sizes/main.tf", "output \"n\" {\n  value = 3\n}\n"),
        ("jsondecode(file(\"../size.json\"))", "size.json", "3"),
    ] {
        let root = root_with_size(size) + &call("c", "../sizes");
        let scratch = Scratch::with(&[("live/main.tf", &root), ("sizes/empty.tf", ""), (file, text)]);
        for step in [&["init"][..], &["add", "--all"], &["commit", "--message", "first"]] {
            git(&scratch, &[&["-C", "live"], step].concat());
        }
        scratch.publish("first");
        assert_eq!(statuses(&scratch), ["fixable"], "{file}");
        scratch.replace(file, "3", "5");
        assert_eq!(statuses(&scratch), ["manual"], "{file}");
    }
}

#[test]
fn an_edit_in_a_repository_inside_this_one_holds_back_the_entry_whatever_the_ref() {
    for (size, file, text) in [
        ("module.c.n", "sizes/main.tf", "output \"n\" {\n  value = 3\n}\n"),
        ("jsondecode(file(\"../sizes/size.json\"))", "sizes/size.json", "3"),
    ] {
        let scratch = committed(&[("live/main.tf", &(root_with_size(size) + &call("c", "../sizes")))]);
        scratch.write("sizes/empty.tf", "");
        scratch.write(file, text);
        for step in [&["init"][..], &["add", "--all"], &["commit", "--message", "first"]] {
            git(&scratch, &[&["-C", "sizes"], step].concat());
        }
        for status in ["fixable", "manual"] {
            assert_eq!(statuses(&scratch), [status], "{file}");
            assert_eq!(lines_of(&scratch.report(&["check", "--since", "first"], 1)["findings"], &["status"]), [status]);
            scratch.write(file, text.replace('3', "5"));
        }
    }
}

#[test]
fn an_edit_holds_back_the_entry_however_the_path_to_it_is_written() {
    for size in [
        "jsondecode(file(var.path))",
        "jsondecode(file(\"HERE/size.json\"))",
        "jsondecode(file(trimspace(\"HERE/size.json\")))",
    ] {
        let scratch = Scratch::with(&[("size.json", "3")]);
        if size.contains("var.path") {
            scratch.write("live/env/prod.tfvars", "path = \"../size.json\"\n");
        }
        let size = size.replace("HERE", &scratch.root.to_string_lossy().replace('\\', "/"));
        scratch.write("live/main.tf", root_with_size(&size) + "variable \"path\" {}\n");
        scratch.publish("first");
        assert_eq!(statuses(&scratch), ["fixable"], "{size}");
        scratch.write("size.json", "5");
        assert_eq!(statuses(&scratch), ["manual"], "{size}");
    }
}

#[cfg(unix)]
#[test]
fn an_edit_behind_a_link_holds_back_the_entry() {
    for (size, link, target, text) in [
        ("jsondecode(file(\"size.json\"))", "live/size.json", "../shared/size", "3"),
        ("jsondecode(file(\"${path.module}/data/${\"size\"}\"))", "live/data", "../shared", "3"),
        ("jsondecode(file(\"up/shared/size\"))", "live/up", "..", "3"),
        ("jsondecode(file(\"${\"size\"}.json\"))", "live/size.json", "../shared/size", "3"),
        ("var.v", "live/prod.tfvars", "../shared/size", "v = 3\n"),
        ("var.v", "prod.tfvars", "shared/size", "v = 3\n"),
    ] {
        let scratch = Scratch::with(&[("live/main.tf", &root_with_size(size)), ("shared/size", text)]);
        std::os::unix::fs::symlink(target, scratch.root.join(link)).unwrap();
        scratch.publish("first");
        assert_eq!(statuses(&scratch), ["fixable"], "{link}");
        scratch.replace("shared/size", "3", "5");
        assert_eq!(statuses(&scratch), ["manual"], "{link}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_elsewhere_holds_back_the_entry_and_is_not_compared() {
    let link = |scratch: &Scratch, name: &str, target: &str| {
        let _ = fs::remove_file(scratch.root.join(name));
        std::os::unix::fs::symlink(target, scratch.root.join(name)).unwrap();
    };
    for file in ["", "/main.tf"] {
        let module = |size: &str| POOL.replace("= 3", size) + MASKED;
        let scratch =
            Scratch::with(&[("live/main.tf", ROOT), ("v1/main.tf", &module("= 3")), ("v2/main.tf", &module("= 5"))]);
        link(&scratch, "current", &format!("v1{file}"));
        match file {
            "" => scratch.write("live/call.tf", call("m", "../current")),
            _ => link(&scratch, "live/pool.tf", "../current"),
        }
        scratch.publish("first");
        link(&scratch, "current", &format!("v2{file}"));
        scratch.tfsteady(&["fix"]).ends_with(1);
        assert_eq!(scratch.read("v2/main.tf"), module("= 5"), "{file}");
        let report = scratch.report(&SINCE_HEAD, 1);
        assert!(report["unexamined"].to_string().contains("cannot compare"), "{file}: {report}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_other_data_holds_back_the_entry_only_if_a_file_is_read_through_it() {
    for (size, status) in [("3", "fixable"), ("jsondecode(file(\"latest/size\"))", "manual")] {
        let scratch = Scratch::with(&[("main.tf", &root_with_size(size)), ("v1/size", "3"), ("v2/size", "5")]);
        let link = scratch.root.join("latest");
        std::os::unix::fs::symlink("v1", &link).unwrap();
        scratch.publish("first");
        fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink("v2", &link).unwrap();
        assert_eq!(statuses(&scratch), [status], "{size}");
    }
}

#[test]
fn a_rule_writes_nothing_where_the_earlier_value_cannot_be_had() {
    let scratch = committed(&[("main.tf", &POOL.replace('}', ""))]);
    scratch.write("main.tf", POOL);
    unchanged(&scratch, &["fix"]).ends_with(1).says("may have been edited");
    scratch.publish("second");
    unchanged(&scratch, &["fix", "--since", "nowhere"]).ends_with(2);
}

#[test]
fn a_new_version_of_a_module_holds_back_an_entry_only_with_new_inputs() {
    let module = format!("variable \"size\" {{}}\n{}", POOL.replace("= 3", "= var.size"));
    let unit = source("git::https://example.com/other.git//app?ref=v1") + "inputs = { size = 3 }\n";
    let scratch = committed(&[(".code/app/main.tf", &module), ("u/terragrunt.hcl", &unit)]);
    let statuses = || lines_of(&scratch.report(&mapped(&["check"]), 1)["findings"], &["status"]);
    scratch.replace("u/terragrunt.hcl", "other.git", "modules.git");
    assert_eq!(statuses(), ["fixable"]);
    scratch.replace("u/terragrunt.hcl", "= 3", "= 5");
    assert_eq!(statuses(), ["manual"]);
}

#[test]
fn a_sensitive_number_is_not_shown() {
    let main = format!("variable \"pin\" {{\n  sensitive = true\n}}\n{}", MASKED.replace("= 1", "= var.pin"));
    let scratch = committed(&[("main.tf", &main), ("terraform.tfvars", "pin = 4441\n")]);
    scratch.replace("terraform.tfvars", "4441", "4442");
    assert!(!scratch.tfsteady(&SINCE_HEAD).ends_with(1).says("terraform.tfvars").text().contains("4442"));
}

#[test]
fn a_new_resource_and_an_edit_beside_the_attribute_get_their_entries() {
    let scratch = committed(&[("a/main.tf", &POOL.replace("true", "false"))]);
    scratch.write("a/main.tf", POOL);
    scratch.write("b/main.tf", POOL);
    assert_eq!(scratch.report(&["fix"], 0)["summary"]["files_written"], 2);
}

#[test]
fn git_is_started_only_for_something_to_write_and_its_absence_is_told() {
    let mut scratch = committed(&[("clean/main.tf", MASKED), ("drifting/main.tf", POOL)]);
    scratch.env.insert("PATH".to_owned(), String::new());
    assert_eq!(scratch.report(&["fix", "clean"], 0)["notes"], serde_json::json!([]));
    assert!(scratch.report(&["fix", "drifting"], 0)["notes"].to_string().contains("git cannot be run"));
    scratch.tfsteady(&SINCE_HEAD).ends_with(2).says("git cannot be run");
}
