//! Layouts that are easy to get wrong.

use pretty_assertions::assert_eq;

use super::*;
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::{AttrPath, Document};
use crate::system::text::Text;

fn scan(text: &str) -> Document {
    let blocks = |_: &str, name: &str| ["resource", "lifecycle"].contains(&name).then_some(0);
    let text = Text::new(text);
    if text.starts_with(b"{") { Document::json(&text, blocks) } else { Document::native(&text) }.unwrap()
}

/// Edits the last block, and requires the preview to do the same.
fn edited(text: &str, edit: impl Into<BlockEdit>) -> String {
    let edit = edit.into();
    let document = scan(text);
    let block = document.items().last().unwrap();
    let offered = apply(&document.text, vec![preview(block, &edit).unwrap()]);
    let made = rewrite(&document, &Edits::from([(block.id(), edit)])).unwrap();
    assert_eq!(offered.whole(), made.whole());
    made.whole().into_owned()
}

fn adding(entries: &[&str], reason: Option<&str>) -> ListEdit {
    let paths: Vec<AttrPath> = entries.iter().map(|entry| entry.parse().unwrap()).collect();
    ListEdit::adding(&paths, reason.map(|reason| Comment::new(reason, None)))
}

fn lifecycle(contents: &str) -> String {
    format!("resource {{\n  lifecycle {{\n    {contents}\n  }}\n}}\n")
}

fn list(list: &str) -> String {
    lifecycle(&format!("ignore_changes = {list}"))
}

/// `position` is the one that the new entry gets.
fn assert_round_trip(before: &str, reason: Option<&str>, position: usize, after: &str) {
    assert_eq!(edited(before, adding(&["b"], reason)), after);
    assert_eq!(edited(after, ListEdit::dropping([position])), before);
}

#[test]
fn the_space_before_the_bracket_is_kept() {
    let cases = [("[a,]", "[a, b,]"), ("[a, ]", "[a, b, ]"), ("[ a ]", "[ a, b ]"), ("[a, /**/]", "[a, /**/ b, ]")];
    for (before, after) in cases {
        assert_round_trip(&list(before), None, 1, &list(after));
    }
}

#[test]
fn a_leading_comma_goes_with_its_line() {
    assert_eq!(edited(&list("[\n      a\n      , b\n    ]"), ListEdit::dropping([1])), list("[\n      a\n    ]"));
}

#[test]
fn the_blank_line_goes_also_before_a_brace_with_a_comment() {
    let after = "resource {\n  a = 1\n\n  lifecycle {\n    ignore_changes = [b]\n  }\n/**/ }\n";
    assert_round_trip("resource {\n  a = 1\n/**/ }\n", None, 0, after);
}

#[test]
fn the_reason_goes_above_a_block_comment_on_the_same_line() {
    let after = lifecycle("# b -- Why. (tfsteady)\n    /* c\n*/ ignore_changes = [a, b]");
    assert_round_trip(&lifecycle("/* c\n*/ ignore_changes = [a]"), Some("Why."), 1, &after);
}

#[test]
fn a_reason_stays_while_its_entry_does_whatever_either_holds() {
    for key in ["a, b", "a -- b"] {
        let entry = format!("tags[\"{key}\"]");
        let added = edited(&list("[a]"), adding(&[&entry], Some("Why.")));
        assert_eq!(edited(&added, ListEdit::dropping([0])), added.replace("[a, ", "["));
    }
    let added = edited(&list("[]"), adding(&["a", "b"], Some("Set by a policy -- not by us.")));
    assert_eq!(edited(&added, ListEdit::dropping([0])), added.replace("[a, ", "["));
}

#[test]
fn an_entry_without_a_reason_goes_above_the_comments_of_others() {
    let cases = [
        ("[\n      # Why a.\n      a,\n    ]", 0, "[\n      b,\n      # Why a.\n      a,\n    ]"),
        ("[\n      a\n      # c,\n    ]", 1, "[\n      a,\n      b\n      # c,\n    ]"),
        ("[\n      a,\n\n      # Why c.\n      c\n    ]", 1, "[\n      a,\n      b,\n\n      # Why c.\n      c\n    ]"),
    ];
    for (before, position, after) in cases {
        assert_round_trip(&list(before), None, position, &list(after));
    }
}

#[test]
fn our_comment_names_its_entries_once_the_list_holds_others() {
    let before = lifecycle("# Why. (tfsteady)\n    ignore_changes = [a]");
    assert_round_trip(&before, None, 1, &lifecycle("# a -- Why. (tfsteady)\n    ignore_changes = [a, b]"));
}

#[test]
fn a_reason_is_never_an_instruction() {
    let added = edited(&list("[]"), adding(&["a"], Some("# tfsteady-skip: all -- x")));
    assert!(added.contains("# Reason: # tfsteady-skip: all"), "{added}");
}

#[test]
fn the_preview_lines_up_comments_outside_the_block() {
    let before = "a {}       # 1\nresource { # 2\n  lifecycle { ignore_changes = [b] }\n} # 3\n";
    assert_eq!(edited(before, ListEdit::dropping([0])), "a {}       # 1\nresource { # 2\n}          # 3\n");
}

#[test]
fn an_empty_json_object_keeps_its_white_space() {
    assert_round_trip(r#"{"resource": { }}"#, None, 0, r#"{"resource": {"lifecycle": {"ignore_changes": ["b"]} }}"#);
}

#[test]
fn line_breaks_in_an_interpolation_are_laid_out_like_any_other() {
    let before = "resource {\n  lifecycle { a = \"${f(\n    1\n  )}\" }\n}\n";
    let after = lifecycle("a = \"${f(\n      1\n    )}\"\n    ignore_changes = [b]");
    assert_eq!(edited(before, adding(&["b"], None)), after);
}

#[test]
fn the_first_entry_is_set_off_from_a_comment() {
    assert_round_trip(&list("[/* none */]"), None, 0, &list("[b /* none */]"));
}

#[test]
fn a_tab_before_a_comment_is_left_alone() {
    let with = |list: &str| lifecycle(&format!("ignore_changes = {list}\t# note"));
    assert_round_trip(&with("[a]"), None, 1, &with("[a, b]"));
}

#[test]
fn a_reason_for_an_entry_that_is_gone_already_is_left_alone() {
    let with = |list: &str| lifecycle(&format!("# gone -- Why. (tfsteady)\n    ignore_changes = {list}"));
    assert_round_trip(&with("[a]"), None, 1, &with("[a, b]"));
}

#[test]
fn a_block_comment_that_ends_the_file_is_lined_up() {
    let after = "resource {\n  a = 1 # 1\n\n  lifecycle {\n    ignore_changes = [b]\n  }\n} /* 2 */";
    assert_round_trip("resource {\n  a = 1 # 1\n}       /* 2 */", None, 0, after);
}

#[test]
fn a_list_that_grows_to_several_lines_loses_its_padding() {
    let before = lifecycle("prevent_destroy = true\n    ignore_changes  = []");
    let after = lifecycle("prevent_destroy = true\n    ignore_changes = [\n      a,\n      b,\n      c,\n    ]");
    assert_eq!(edited(&before, adding(&["a", "b", "c"], None)), after);
}

fn setting(value: bool, reason: Option<&str>) -> BlockEdit {
    BlockEdit::of(
        LifecycleFlag::PreventDestroy,
        ArgumentEdit::Set(value.into(), reason.map(|reason| Comment::new(reason, None))),
    )
}

#[test]
fn a_flag_goes_first_and_comes_out_again() {
    let cases = [
        ("ignore_changes = [a]", "prevent_destroy = true\n    ignore_changes  = [a]"),
        ("# Why a.\n    ignore_changes = [a]", "prevent_destroy = true\n    # Why a.\n    ignore_changes = [a]"),
        ("precondition {}", "prevent_destroy = true\n\n    precondition {}"),
    ];
    for (before, after) in cases {
        assert_eq!(edited(&lifecycle(before), setting(true, None)), lifecycle(after));
        assert_eq!(
            edited(&lifecycle(after), BlockEdit::of(LifecycleFlag::PreventDestroy, ArgumentEdit::Unset)),
            lifecycle(before)
        );
    }
}

#[test]
fn a_new_value_keeps_the_users_comment_and_loses_our_old_reason() {
    let before = lifecycle("# Old. (tfsteady)\n    prevent_destroy = true # mine");
    assert_eq!(
        edited(&before, setting(false, Some("New."))),
        lifecycle("# New. (tfsteady)\n    prevent_destroy = false # mine")
    );
}

#[test]
fn the_end_of_a_block_comment_is_not_taken_for_a_comment_of_ours() {
    let comment = "/* a\n    # */ # b (tfsteady)";
    let before = lifecycle(&format!("prevent_destroy = true\n    {comment}\n    ignore_changes = [a]"));
    assert_eq!(edited(&before, ListEdit::dropping([0])), lifecycle(&format!("prevent_destroy = true\n    {comment}")));
}
