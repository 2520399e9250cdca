//! Nothing is lost, whatever happens to the run or to the disk.
#![cfg(unix)]

mod support;

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::process::Stdio;

use pretty_assertions::assert_eq;
use support::{Run, Scratch, TFSTEADY, VM};

fn shell(scratch: &Scratch, script: &str) -> Run {
    scratch.run("sh", &["-c", script, TFSTEADY])
}

#[test]
fn a_linked_file_is_edited_once_at_its_target_and_only_within_the_paths() {
    let scratch = Scratch::with(&[("common/main.tf", VM), ("a/x.tf", ""), ("b/x.tf", "")]);
    fs::set_permissions(scratch.root.join("common/main.tf"), fs::Permissions::from_mode(0o640)).unwrap();
    for link in ["a/main.tf", "b/main.tf"] {
        symlink("../common/main.tf", scratch.root.join(link)).unwrap();
    }
    symlink("..", scratch.root.join("a/loop")).unwrap();

    scratch.tfsteady(&["fix", "b"]).ends_with(1).says("common/main.tf");
    assert_eq!(scratch.read("common/main.tf"), VM);
    assert_eq!(scratch.report(&["check"], 1)["findings"].as_array().unwrap().len(), 1);
    assert_eq!(scratch.tfsteady(&["fix", "--diff"]).stdout.matches("+++").count(), 1);

    scratch.tfsteady(&["fix"]).ends_with(0);
    assert_eq!(scratch.read("a/main.tf").matches("ignore_changes").count(), 1);
    assert!(scratch.root.join("a/main.tf").is_symlink());
    assert_eq!(fs::metadata(scratch.root.join("common/main.tf")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_read_only_file_is_refused_and_the_run_goes_on() {
    let scratch = Scratch::with(&[("a/main.tf", VM), ("b/main.tf", VM)]);
    fs::set_permissions(scratch.root.join("a/main.tf"), fs::Permissions::from_mode(0o444)).unwrap();
    scratch.tfsteady(&["fix"]).ends_with(2).says("a/main.tf is read-only");
    assert_eq!(scratch.read("a/main.tf"), VM);
    assert!(scratch.read("b/main.tf").contains("hv_mode"));
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_whole_directory() {
    let large = VM.replace("\"vm\"", "\"large\"") + &"# padding\n".repeat(2000);
    let scratch = Scratch::with(&[("a.tf", VM), ("b.tf", &large)]);
    let before = scratch.files();
    shell(&scratch, "trap '' XFSZ; ulimit -f 8; exec \"$0\" fix").ends_with(2).says("b.tf cannot be written");
    assert_eq!(scratch.files(), before);
}

#[test]
fn of_two_runs_at_once_each_edit_lands_or_is_reported() {
    let scratch = Scratch::new();
    (0..150).for_each(|number| scratch.write(&format!("m{number}/main.tf"), VM));
    let add = |attribute| {
        scratch.tfsteady(&["add", "--resource", "vsphere_virtual_machine", "--ignore", attribute, "--format", "json"])
    };
    let runs = std::thread::scope(|scope| {
        ["first", "second"]
            .map(|attribute| scope.spawn(move || (attribute, add(attribute))))
            .map(|run| run.join().unwrap())
    });

    for (attribute, run) in runs {
        let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        for finding in report["findings"].as_array().unwrap() {
            let is_written = scratch.read(finding["file"].as_str().unwrap()).contains(attribute);
            let is_refused = report["errors"].as_array().unwrap().iter().any(|error| error["file"] == finding["file"]);
            assert_eq!((is_written, is_refused), (finding["status"] == "fixed", finding["status"] != "fixed"));
        }
    }
    assert_eq!(scratch.files().len(), 150);
}

#[test]
fn a_named_pipe_is_an_error_and_not_a_hang() {
    let scratch = Scratch::new();
    shell(&scratch, "mkfifo main.tf && exec \"$0\" check").ends_with(2).says("main.tf is not a regular file");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::with(&[(
        "main.tf",
        &(0..2000).map(|number| VM.replace("\"vm\"", &format!("\"vm{number}\""))).collect::<String>(),
    )]);
    let run = shell(&scratch, "\"$0\" check --format json | head -c 1");
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("{", ""));
}

#[test]
fn each_limit_is_named() {
    let scratch = Scratch::with(&[("deep/main.tf", &format!("a = {}", "[".repeat(100_000))), ("large/main.tf", "")]);
    let grow = |name: &str, size| fs::File::create(scratch.root.join(name)).unwrap().set_len(size).unwrap();
    grow("large/main.tf", (32 << 20) + 1);
    grow("plan.json", (1 << 30) + 1);
    scratch.tfsteady(&["check"]).ends_with(2).says("limit of 256").says("limit of 32 MiB");
    scratch.tfsteady(&["check", "--plan", "plan.json"]).ends_with(2).says("limit of 1024 MiB");

    let include = |number: usize| format!("include {{\n  path = \"{number}.hcl\"\n}}\n");
    (0..40).for_each(|number| scratch.write(&format!("chain/{number}.hcl"), include(number + 1)));
    scratch.write("chain/terragrunt.hcl", include(0));
    scratch.tfsteady(&["check", "chain", "--strict"]).ends_with(1).says("limit of 32");
}

#[test]
fn a_directory_may_have_more_files_than_the_process_has_descriptors() {
    let scratch = Scratch::new();
    (0..400)
        .for_each(|number| scratch.write(&format!("{number}.tf"), VM.replace("\"vm\"", &format!("\"vm{number}\""))));
    shell(&scratch, "ulimit -n 256; exec \"$0\" fix").ends_with(0).says("400 fixed");
}

#[test]
fn a_second_hard_link_gets_a_note() {
    let scratch = Scratch::with(&[("main.tf", VM)]);
    fs::hard_link(scratch.root.join("main.tf"), scratch.root.join("copy")).unwrap();
    scratch.tfsteady(&["fix"]).ends_with(0).says("main.tf had a second hard link");
}

#[test]
fn owner_group_and_extended_attributes_stay() {
    let scratch = Scratch::with(&[("main.tf", VM)]);
    let path = scratch.root.join("main.tf");
    // Only root can give a file away, and not every file system has extended attributes.
    let _ = (chown(&path, Some(4321), Some(4321)), xattr::set(&path, "user.note", b"kept"));
    let facts = || {
        let metadata = fs::metadata(&path).unwrap();
        (metadata.uid(), metadata.gid(), xattr::get(&path, "user.note").ok())
    };
    let before = facts();
    scratch.tfsteady(&["fix"]).ends_with(0).says("1 fixed");
    assert_eq!(facts(), before);
}

#[test]
fn only_regular_files_are_read_for_settings_and_versions() {
    let scratch = Scratch::with(&[("main.tf", VM)]);
    shell(&scratch, "mkfifo .gitignore && timeout 60 \"$0\" fix").ends_with(0).says("1 fixed");
    shell(&scratch, "mkfifo .terraform.lock.hcl && timeout 60 \"$0\" check").ends_with(2).says("not a regular file");
}

#[test]
fn an_interrupt_leaves_no_temporary_file() {
    let scratch = Scratch::new();
    (0..1500)
        .for_each(|number| scratch.write(&format!("{number}.tf"), VM.replace("\"vm\"", &format!("\"vm{number}\""))));
    let is_staging = || {
        fs::read_dir(&scratch.root)
            .unwrap()
            .flatten()
            .any(|entry| entry.file_name().to_string_lossy().starts_with(".tfsteady-"))
    };
    let mut run = scratch.command(TFSTEADY, &["fix"]).stdout(Stdio::null()).spawn().unwrap();
    while !is_staging() && run.try_wait().unwrap().is_none() {}
    shell(&scratch, &format!("kill -TERM {}", run.id()));
    run.wait().unwrap();
    assert_eq!(scratch.files().len(), 1500);
}

#[test]
fn a_file_of_empty_lines_takes_memory_in_proportion() {
    let scratch = Scratch::with(&[("main.tf", &("\n".repeat(6 << 20) + VM))]);
    let stacks = 16 * std::thread::available_parallelism().unwrap().get().min(16);
    shell(&scratch, &format!("ulimit -d {}; exec \"$0\" fix --diff", (180 + stacks) * 1024))
        .ends_with(1)
        .says("+  lifecycle {");
}
