//! Each test gives a file, the edits, and the file that a careful person would have made of it.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::language::edit::argument::NestedBlock;
use crate::language::edit::error::Unwritable;
use crate::language::edit::{Argument, ArgumentEdit, BlockEdit, EditError, Edits, ListEdit, apply, preview, rewrite};
use crate::language::syntax::{AttrPath, Document};
use crate::system::text::Text;

fn scan(text: &str) -> Document {
    let blocks = |_: &str, name: &str| ["resource", "variable", "lifecycle"].contains(&name).then_some(0);
    let text = Text::new(text);
    if text.starts_with(b"{") { Document::json(&text, blocks) } else { Document::native(&text) }.unwrap()
}

fn set(value: Value) -> ArgumentEdit {
    ArgumentEdit::Set(value, None)
}

fn argument(blocks: &[(&'static str, usize)], name: &'static str) -> Argument {
    let blocks = blocks.iter().map(|&(name, index)| NestedBlock::new(name, index)).collect();
    Argument { blocks, name: name.into() }
}

fn merged(edits: impl IntoIterator<Item = (Argument, ArgumentEdit)>) -> BlockEdit {
    let mut all = BlockEdit::default();
    edits.into_iter().for_each(|(argument, edit)| all.merge(BlockEdit::of(argument, edit)));
    all
}

/// Edits the first block, and requires the preview to do the same.
fn in_block(text: &str, edits: impl IntoIterator<Item = (Argument, ArgumentEdit)>) -> Result<String, EditError> {
    let (document, edit) = (scan(text), merged(edits));
    let block = document.items().next().unwrap();
    let made = rewrite(&document, &Edits::from([(block.id(), edit.clone())]))?;
    assert_eq!(apply(&document.text, vec![preview(block, &edit).unwrap()]).whole(), made.whole());
    Ok(made.whole().into_owned())
}

/// Sets `a` in a block that has nothing else. `old` and the result are indented as at the top of a file.
fn new_value(old: &str, value: Value) -> Result<String, Unwritable> {
    let (start, end) = ("resource {\na = ", "\n}\n");
    match in_block(&format!("{start}{old}{end}"), [(argument(&[], "a"), set(value))]) {
        Ok(new) => Ok(new[start.len()..new.len() - end.len()].to_owned()),
        Err(EditError::Value { cause, .. }) => Err(cause),
        Err(error) => panic!("{error}: {old}"),
    }
}

fn assert_values<const N: usize>(cases: [(&str, Value, &str); N]) {
    for (old, value, new) in cases {
        assert_eq!(new_value(old, value).as_deref(), Ok(new), "{old}");
    }
}

#[test]
fn the_spelling_of_a_type_is_kept() {
    assert_values([
        ("30", json!("45"), "45"),
        ("30", json!("045"), "\"045\""),
        ("1.50", json!(1.5), "1.50"),
        ("-2.5e+3", json!(1e21), "1000000000000000000000"),
        ("\"25\"", json!(100), "\"100\""),
        ("\"auto\"", json!(100), "100"),
        ("true", json!("false"), "false"),
        ("[80]", json!(["80", "443"]), "[80, 443]"),
        ("jsonencode({ b = 1 })", json!(r#"{"b":"1"}"#), "jsonencode({ b = \"1\" })"),
    ]);
}

#[test]
fn a_string_stays_text() {
    assert_values([("\"a\"", json!("${x} %{if} \"q\" \\ é\n\u{1}"), r#""$${x} %%{if} \"q\" \\ é\n\u0001""#)]);
    let edited = in_block(r#"{"resource": {"a": 1}}"#, [(argument(&[], "a"), set(json!({"${k}": "%{v}"})))]);
    assert_eq!(edited.unwrap(), r#"{"resource": {"a": {"$${k}": "%%{v}"}}}"#);
    let edited = in_block(r#"{"variable": {"default": "a"}}"#, [(argument(&[], "default"), set(json!("${b}")))]);
    assert_eq!(edited.unwrap(), r#"{"variable": {"default": "${b}"}}"#);
}

#[test]
fn a_heredoc_stays_one_if_it_can() {
    assert_values([
        ("<<-EOT\n    a\n  EOT", json!("b\n\n  ${c}\n"), "<<-EOT\n    b\n\n      $${c}\n  EOT"),
        ("<<-EOT\n  a\nEOT", json!("  b\n"), "<<EOT\n  b\nEOT"),
        ("<<EOT\na\nEOT", json!(" EOT\n"), "<<EOT_\n EOT\nEOT_"),
        ("<<EOT\na\nEOT", json!("no line break"), "\"no line break\""),
        ("<<EOT\na\nEOT", json!("b\r\n"), "\"b\\r\\n\""),
    ]);
}

#[test]
fn json_in_a_string_keeps_its_layout() {
    assert_values([(
        "<<EOT\n{\n    \"b\": [1],\n    \"c\": 2\n}\nEOT",
        json!({"c": 2, "b": [1, 3], "d": {"e": "${f}"}}),
        "<<EOT\n{\n    \"b\": [1, 3],\n    \"c\": 2,\n    \"d\": {\n        \"e\": \"$${f}\"\n    }\n}\nEOT",
    )]);
}

#[test]
fn only_the_elements_that_differ_are_written() {
    assert_values([
        ("[1, 2, 3]", json!([0, 1, 3, 4]), "[0, 1, 3, 4]"),
        ("[1,2,]", json!([1, 2, 3]), "[1,2,3,]"),
        ("[1, 2]", json!([]), "[]"),
        ("toset([1 /* b */, 2])", json!([1, 5]), "toset([1 /* b */, 5])"),
        ("[\n  1, # b\n  2, # c\n  2, # d\n]", json!([2, 2, 2]), "[\n  2, # b\n  2, # c\n  2, # d\n]"),
        ("[\n  1, # b\n  2  # c\n]", json!([2, 300]), "[\n  2, # c\n  300\n]"),
        ("[\n  1,\n  2\n]", json!([1]), "[\n  1\n]"),
        ("[\n  # b\n  1,\n]", json!([0, 1]), "[\n  0,\n  # b\n  1,\n]"),
        ("[\n  # none\n]", json!([1]), "[\n  # none\n  1,\n]"),
        ("[\n  <<EOT\nb\nEOT\n]", json!(["b\n", "c"]), "[\n  <<EOT\nb\nEOT\n  ,\n  \"c\"\n]"),
        ("[{\n  b = 1\n  }, {\n  b = 2\n}]", json!([{"b": 1}]), "[{\n  b = 1\n}]"),
    ]);
}

#[test]
fn only_the_keys_that_differ_are_written() {
    assert_values([
        ("{ b = 1, c = 2 }", json!({"c": 2, "d e": 3}), "{ c = 2, \"d e\" = 3 }"),
        ("{ b = 1 }", json!({"for": 2}), "{ \"for\" = 2 }"),
        ("{ b = 1 }", json!({}), "{}"),
        ("{}", json!({"b": 1, "cc": [2]}), "{\n  b  = 1\n  cc = [2]\n}"),
        (
            "{\n  b = 1 # c\n  d = 2 # e\n}",
            json!({"d": 2, "b": 10, "long": 3}),
            "{\n  b    = 10 # c\n  d    = 2  # e\n  long = 3\n}",
        ),
        ("{\n  b    = 1\n  long = 2\n}", json!({"b": 1}), "{\n  b = 1\n}"),
        ("{\n  \"b\" : 1,\n}", json!({"b": 1, "c": 2}), "{\n  \"b\" : 1,\n  \"c\" : 2,\n}"),
        ("{\n  b = { c = 1 }\n}", json!({"b": {"c": 1}, "d": {"c": 2}}), "{\n  b = { c = 1 }\n  d = { c = 2 }\n}"),
    ]);
}

#[test]
fn a_computed_value_is_replaced_only_where_it_is_named() {
    assert_values([("var.b * 2", json!(3), "3")]);
    for old in ["{ b = var.c }", "{ (var.b) = 1 }", "{ b = \"${c}\" }", "jsonencode(var.b)"] {
        assert_eq!(new_value(old, json!({"b": 1})), Err(Unwritable::Computed), "{old}");
    }
}

#[test]
fn a_new_argument_follows_the_others() {
    let cases = [
        ("resource {}\n", "resource {\n  size = 1\n}\n"),
        ("resource { a = 1 }", "resource {\n  a    = 1\n  size = 1\n}"),
        ("resource {\n  a = 1 # b\n\n  c {}\n}\n", "resource {\n  a    = 1 # b\n  size = 1\n\n  c {}\n}\n"),
        ("resource {\n  c {}\n}\n", "resource {\n  size = 1\n\n  c {}\n}\n"),
        (
            "resource {\n  a = 1\n\n  depends_on = []\n}\n",
            "resource {\n  a    = 1\n  size = 1\n\n  depends_on = []\n}\n",
        ),
        ("\u{feff}resource {\r\n\ta = 1\r\n}\r\n", "\u{feff}resource {\r\n\ta    = 1\r\n\tsize = 1\r\n}\r\n"),
        ("{\"resource\": {\n  \"a\": 1\n}}", "{\"resource\": {\n  \"a\": 1,\n  \"size\": 1\n}}"),
    ];
    for (old, new) in cases {
        assert_eq!(in_block(old, [(argument(&[], "size"), set(json!(1)))]).unwrap(), new);
    }
}

#[test]
fn nested_blocks_are_counted_and_made() {
    let edits = || {
        [
            (argument(&[("rule", 0)], "port"), set(json!(2))),
            (argument(&[("rule", 1)], "port"), set(json!(3))),
            (argument(&[("rule", 1), ("log", 0)], "on"), set(json!(true))),
            (argument(&[("rule", 1)], "id"), set(json!("b"))),
        ]
    };
    assert_eq!(
        in_block("resource {\n  rule {\n    port = 1\n  }\n\n  lifecycle {}\n}\n", edits()).unwrap(),
        "resource {\n  rule {\n    port = 2\n  }\n\n  rule {\n    port = 3\n    id   = \"b\"\n\n    log {\n      on = true\n    }\n  }\n\n  lifecycle {}\n}\n"
    );
    assert_eq!(
        in_block(r#"{"resource": {"rule": {"port": 1}}}"#, edits()).unwrap(),
        r#"{"resource": {"rule": [{"port": 2}, {"port": 3, "log": {"on": true}, "id": "b"}]}}"#
    );
}

#[test]
fn an_emptied_block_stays_unless_it_holds_settings() {
    let unset = [(argument(&[("versioning", 0)], "a"), ArgumentEdit::Unset)];
    assert_eq!(in_block("resource {\n  versioning { a = 1 }\n}\n", unset).unwrap(), "resource {\n  versioning {}\n}\n");
}

#[test]
fn values_and_settings_are_edited_together() {
    let list = ArgumentEdit::List(ListEdit::adding(&[AttrPath::attribute("b")], None));
    assert_eq!(
        in_block("resource { a = 1 }\n", [(Argument::IGNORE_CHANGES, list), (argument(&[], "a"), set(json!(2)))])
            .unwrap(),
        "resource {\n  a = 2\n\n  lifecycle {\n    ignore_changes = [b]\n  }\n}\n"
    );
}
