//! The snippet in docs/editor.md, as the whole configuration of a headless Neovim.

use pretty_assertions::assert_eq;

use crate::clients::{ENTRIES, SERVICE, TASKS, UNIT, commit, repository, set_env, snippet};
use crate::support::{Run, Scratch, VM, project};
use crate::tools::scratch;

/// Before the place of the edit, bytes, characters and UTF-16 units all count differently.
const WIDE: &str = r#"resource "vsphere_virtual_machine" "größe" {
  name = "日本語 🚀"

  lifecycle {
    ignore_changes = [custom_attributes["🚀 größe 日本"]]
  }
}
"#;

const QUICK_FIX: &str = "user.sees_diagnostics(1) user.picks_action('ept_rvi_mode') user.sees_diagnostics(0)";

#[track_caller]
fn edit(name: &str, text: &str, lua: &str) -> (String, Run) {
    let scratch = scratch();
    scratch.write(name, text);
    edit_in(scratch, name, lua)
}

/// Opens the file, runs the Lua with `user` from neovim.lua, and saves.
#[track_caller]
fn edit_in(mut scratch: Scratch, name: &str, lua: &str) -> (String, Run) {
    let home = Scratch::new();
    for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] {
        set_env(&mut scratch, &[(variable, home.root.to_str().unwrap())]);
    }
    let user = project("tests/real_tools/neovim.lua");
    scratch.write("init.lua", snippet("docs/editor.md", "Neovim", "lua"));
    scratch.write("test.lua", format!("local user = dofile({user:?})\nvim.cmd.edit({name:?})\n{lua}\nvim.cmd.write()"));
    let run = scratch.run("nvim", &["--headless", "-u", "init.lua", "-l", "test.lua"]).ends_with(0);
    (scratch.read(name), run)
}

fn fixed(name: &str, text: &str, flags: &[&str]) -> String {
    let scratch = Scratch::with(&[(name, text)]);
    scratch.tfsteady(&[&["fix"], flags].concat()).ends_with(0);
    assert_ne!(scratch.read(name), text);
    scratch.read(name)
}

#[test]
fn unsaved_text_in_a_new_file_gets_a_diagnostic() {
    let lua =
        format!("vim.api.nvim_paste([==[{WIDE}]==], false, -1) user.sees_diagnostics(1) user.reads_diagnostics()");
    for name in ["main.tf", "main.tofu"] {
        edit(name, "", &lua).1.says(r#"vsphere-cpu-virtualization <resource "vsphere_virtual_machine" "größe">"#);
    }
}

#[test]
fn the_quick_fix_is_the_edit_that_fix_makes() {
    for text in [WIDE, &WIDE.replace('\n', "\r\n")] {
        assert_eq!(edit("main.tf", text, QUICK_FIX).0, fixed("main.tf", text, &[]));
    }
}

#[test]
fn a_unit_gets_its_override() {
    assert_eq!(edit("terragrunt.hcl", UNIT, QUICK_FIX).0, fixed("terragrunt.hcl", UNIT, &[]));
}

#[test]
fn a_rule_can_be_skipped() {
    let (text, _) = edit("main.tf", VM, "user.sees_diagnostics(1) user.picks_action('Skip') user.sees_diagnostics(0)");
    assert_eq!(text, format!("# tfsteady-skip: vsphere-cpu-virtualization\n{VM}"));
}

#[test]
fn a_rule_that_is_off_can_be_applied() {
    let (text, _) = edit("main.tf", VM, "user.sees_diagnostics(1) user.picks_action('vsphere-tags, which is off')");
    assert_eq!(text, fixed("main.tf", VM, &["--select=vsphere-tags", "--disable=vsphere-cpu-virtualization"]));
}

#[test]
fn the_command_fixes_the_whole_buffer() {
    let text = format!("{WIDE}\n{VM}");
    let lua = "user.sees_diagnostics(2) user.edits_with('TfsteadyFix') user.sees_diagnostics(0)";
    assert_eq!(edit("main.tf", &text, lua).0, fixed("main.tf", &text, &[]));
}

#[test]
fn hover_explains_a_finding_and_an_entry() {
    let on_the_entry = "user.edits_with('TfsteadyFix') vim.fn.search('hv_mode]')";
    for steps in ["", on_the_entry] {
        let (text, run) = edit("main.tf", VM, &format!("user.sees_diagnostics(1) {steps} user.reads_hover()"));
        run.says("vsphere-cpu-virtualization").says("restarts the VM");
        assert_eq!(text.contains(ENTRIES), steps == on_the_entry);
    }
}

#[test]
fn an_ignored_argument_has_a_hint_and_a_hover() {
    let lua = "user.reads_hints(1) vim.fn.search('desired_count = ') user.reads_hover()";
    edit("main.tf", SERVICE, lua).1.says("desired_count = var.tasks <ignored>").says("The autoscaler owns it.");
}

#[test]
fn an_ignored_edit_is_a_warning_until_it_is_committed() {
    let lua =
        "vim.cmd('2s/1/0/') user.sees_diagnostics(1) user.reads_diagnostics() user.commits() user.sees_diagnostics(0)";
    for (name, text) in [("prod.tfvars", TASKS), ("terragrunt.hcl", "inputs = {\n  tasks = 1\n}\n")] {
        let scratch = repository(&[("main.tf", SERVICE), (name, text)]);
        commit(&scratch);
        edit_in(scratch, name, lua).1.says("masked-edit <tasks = 0>");
    }
}
