//! Each test gives a file, the edits, and the file that a careful person would have made of it.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::target::{NodeEdit, Target};
use super::{confirm, read};
use crate::language::edit::NestedBlock;
use crate::language::edit::error::Unwritable;
use crate::language::edit::locate;
use crate::language::edit::refusals;
use crate::language::edit::{Argument, ArgumentEdit, BlockEdit, EditError, Edits, ListEdit, apply, preview, rewrite};
use crate::language::syntax::{AttrPath, DataFormat, Document, ItemId, Step};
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
    let blocks = blocks.iter().map(|&(name, index)| NestedBlock::new(name, index));
    Argument::nested(blocks, name)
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
fn a_heredoc_in_a_crlf_file_has_crlf_in_its_value() {
    let edited =
        |value| in_block("b {\r\n  a = <<-EOT\r\n    [1]\r\n  EOT\r\n}\r\n", [(argument(&[], "a"), set(value))]);
    assert_eq!(edited(json!([2])).unwrap(), "b {\r\n  a = <<-EOT\r\n    [2]\r\n  EOT\r\n}\r\n");
    assert_eq!(edited(json!("[1]\n")).unwrap(), "b {\r\n  a = \"[1]\\n\"\r\n}\r\n");
}

#[test]
fn a_letter_and_its_marks_take_one_column() {
    assert_values([("{}", json!({"e\u{301}": 1, "b": 2}), "{\n  \"e\u{301}\" = 1\n  b   = 2\n}")]);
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
fn comments_stay_lined_up_when_an_equals_sign_moves_one() {
    let (old, new) = ("{   # b\n  c = 1 # d\n  e = 2\n}", "{     # b\n  c   = 1 # d\n  e   = 2\n  fgh = 3\n}");
    assert_values([(old, json!({"c": 1, "e": 2, "fgh": 3}), new)]);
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

/// The keys of a path such as `a.0.b`.
fn at(path: &str) -> Argument {
    let step = |key: &str| key.parse().map_or_else(|_| Step::Key(key.to_owned()), Step::Index);
    Argument::data().below(path.split_terminator('.').map(step))
}

fn yaml(text: &str) -> Document {
    Document::data(&Text::new(text), DataFormat::Yaml).unwrap()
}

fn in_file(
    document: &Document,
    edits: impl IntoIterator<Item = (Argument, ArgumentEdit)>,
) -> Result<String, Unwritable> {
    match rewrite(document, &Edits::from([(ItemId::FILE, merged(edits))])) {
        Ok(new) => Ok(new.whole().into_owned()),
        Err(EditError::Value { cause, .. }) => Err(cause),
        Err(error) => panic!("{error}: {}", document.text.whole()),
    }
}

fn assert_yaml<const N: usize>(cases: [(&str, &str, ArgumentEdit, &str); N]) {
    for (old, path, edit, new) in cases {
        assert_eq!(in_file(&yaml(old), [(at(path), edit)]).as_deref(), Ok(new), "{old}");
    }
}

#[test]
fn a_part_names_a_literal_anywhere_in_an_expression() {
    let expression = r#"a ? merge(b, { c = 1 }) : lookup(d, "e", -2) + "${try(f, 3)}""#;
    let part = |text: &str| Argument::named("a").part(expression.find(text).map(|start| start..start + text.len()));
    let edits = [
        (part("{ c = 1 }").below([Step::Key("g".into())]), set(json!(4))),
        (part("1"), set(json!(-5))),
        (part("-2"), set(json!("6"))),
        (part("3"), set(json!("h"))),
    ];
    let document = scan(&format!("a = {expression}"));
    assert_eq!(
        in_file(&document, edits).unwrap(),
        r#"a = a ? merge(b, { c = -5, g = 4 }) : lookup(d, "e", 6) + "${try(f, "h")}""#
    );
    assert_eq!(in_file(&document, [(part("erge"), set(json!(1)))]), Err(Unwritable::NoSuchPlace));
}

#[test]
fn keys_lead_past_computed_neighbours() {
    let old = "a = jsonencode({\n  b = [var.c, 1]\n  d = var.e\n  f = 2\n  g = null\n})\n";
    let edits = [
        (at("a.b.9"), set(json!(4))),
        (at("a.b.2"), set(json!(3))),
        (at("a.b.1"), ArgumentEdit::Unset),
        (at("a.f"), ArgumentEdit::Unset),
        (at("a.g.h"), set(json!(5))),
    ];
    let new = "a = jsonencode({\n  b = [var.c, 3, 4]\n  d = var.e\n  g = {\n    h = 5\n  }\n})\n";
    assert_eq!(in_file(&scan(old), edits).unwrap(), new);
    assert_eq!(in_file(&scan(old), [(at("a.d.x"), set(json!(1)))]), Err(Unwritable::Computed));
}

#[test]
fn a_file_gets_a_new_argument_at_its_end() {
    let inputs = "inputs = {\n  size = 1\n}";
    for (old, new) in [
        ("", format!("{inputs}\n")),
        ("# a", format!("# a\n{inputs}\n")),
        ("include {\n}\n", format!("include {{\n}}\n\n{inputs}\n")),
        ("a = 1", format!("a = 1\n{inputs}")),
    ] {
        assert_eq!(in_file(&scan(old), [(at("inputs.size"), set(json!(1)))]).unwrap(), new);
    }
}

#[test]
fn an_argument_is_taken_out_of_a_file() {
    for (old, new) in [
        ("\u{feff}a = 1\n\nb = 2\n", "\u{feff}b = 2\n"),
        ("b = 2\n\na = 1\n\nc = 3\n", "b = 2\n\nc = 3\n"),
        ("b = 2\r\na = 1", "b = 2"),
    ] {
        assert_eq!(in_file(&scan(old), [(Argument::named("a"), ArgumentEdit::Unset)]).unwrap(), new);
    }
}

#[test]
fn whole_blocks_are_added_and_taken_out() {
    let rule = |index| Argument::block([NestedBlock::new("rule", index)]);
    let edits = || [(rule(0), ArgumentEdit::Unset), (rule(2), set(json!({"a": 3}))), (rule(3), set(json!({})))];
    assert_eq!(
        in_block("resource {\n  rule { a = 1 }\n\n  rule { a = 2 }\n}\n", edits()).unwrap(),
        "resource {\n  rule { a = 2 }\n\n  rule {\n    a = 3\n  }\n\n  rule {}\n}\n"
    );
    assert_eq!(
        in_block(r#"{"resource": {"rule": [{"a": 1}, {"a": 2}]}}"#, edits()).unwrap(),
        r#"{"resource": {"rule": [{"a": 2}, {"a": 3}, {}]}}"#
    );
}

#[test]
fn an_existing_argument_is_named_from_its_top_level_block() {
    let document = scan("a = 1\nb {\n  c {}\n  d {}\n  c {\n    e = 2\n  }\n}\n");
    let block = document.items().last().unwrap();
    let nested = block.children().last().unwrap().argument("e").unwrap();
    assert_eq!(Argument::of(nested), (block.id(), argument(&[("c", 1)], "e")));
    assert_eq!(Argument::of(document.argument("a").unwrap()), (ItemId::FILE, Argument::named("a")));
}

#[test]
fn strings_in_a_data_file_are_no_templates() {
    let document = Document::data(&Text::new("{\n    \"a\": \"${b}\"\n}"), DataFormat::Json).unwrap();
    let new = in_file(&document, [(Argument::named("a"), set(json!("${c}"))), (at("d.e"), set(json!(1)))]);
    assert_eq!(new.unwrap(), "{\n    \"a\": \"${c}\",\n    \"d\": {\n        \"e\": 1\n    }\n}");
}

#[test]
fn a_yaml_string_stays_a_string() {
    for string in
        ["yes", "n", "1.10", "null", "a: b", "a #b", "", "~", "0x1F", "1_000", "2020-01-01", "- a", "*a", "<<", "a\nb"]
    {
        let new = in_file(&yaml("a: b # c\n"), [(at("a"), set(json!(string)))]);
        assert_eq!(new.unwrap(), format!("a: {} # c\n", json!(string)));
    }
    assert_yaml([
        ("a: b", "a", set(json!("t3.large ${c}")), "a: t3.large ${c}"),
        ("a: [b]", "a.0", set(json!("c, d")), "a: [\"c, d\"]"),
        ("a: 'b'", "a", set(json!("it's")), "a: 'it''s'"),
        ("\"n\": 3", "n", set(json!("8")), "\"n\": 8"),
        ("a: | # b\n    c\nd: 1\n", "a", set(json!("e\n\n f")), "a: |- # b\n    e\n\n     f\nd: 1\n"),
        ("a: > # b\n  c\n", "a", set(json!(" d")), "a: \" d\" # b\n"),
    ]);
}

#[test]
fn yaml_members_are_added_and_taken_out() {
    assert_yaml([
        (
            "a:\n    b: 1 # c\n# d\ne: 2\n",
            "a.y.f",
            set(json!([1])),
            "a:\n    b: 1 # c\n    \"y\":\n        f:\n            - 1\n# d\ne: 2\n",
        ),
        ("a:\n- 1\n- 3\n", "a", set(json!([0, 1, 2])), "a:\n- 0\n- 1\n- 2\n"),
        ("a:\n- 1\n", "a.0", ArgumentEdit::Unset, "a: []\n"),
        ("- a: 1\n  b: 2\n  c: 3\n", "0", set(json!({"c": 3})), "- c: 3\n"),
        ("a: # b\nc: 1", "a.d", set(json!(2)), "a: # b\n  d: 2\nc: 1"),
        ("a: {b: 1}\r\n", "c", set(json!(2)), "a: {b: 1}\r\nc: 2\r\n"),
        ("---\na: |+\n  b\n\n", "c", set(json!(2)), "---\na: |+\n  b\n\nc: 2\n"),
        ("# a\n", "b", set(json!(1)), "# a\nb: 1\n"),
    ]);
}

#[test]
fn what_a_yaml_alias_shares_is_refused() {
    let old = "a: &x\n  b: 1\n  c: {d: 1}\ne: *x\nf:\n  <<: *x\ng: &unused 1\nh: !!str 1\n";
    for (path, edit, cause) in [
        ("a.b", set(json!(2)), Unwritable::Shared),
        ("a", ArgumentEdit::Unset, Unwritable::Shared),
        ("e.b", set(json!(2)), Unwritable::Shared),
        ("f.c.d", set(json!(2)), Unwritable::Shared),
        ("f.b", ArgumentEdit::Unset, Unwritable::Shared),
        ("", set(json!(1)), Unwritable::Shared),
        ("h", set(json!(2)), Unwritable::Layout),
        ("g", set(json!({"<<": 1})), Unwritable::Layout),
    ] {
        assert_eq!(refusals(&yaml(old), &[(ItemId::FILE, &at(path), &edit)]), [Some(cause)], "{path}");
        assert_eq!(in_file(&yaml(old), [(at(path), edit)]), Err(cause), "{path}");
    }
    assert_yaml([
        (old, "f.b", set(json!(2)), &old.replace("<<: *x\n", "<<: *x\n  b: 2\n")),
        (old, "g", set(json!(2)), &old.replace("&unused 1", "&unused 2")),
    ]);
    assert_eq!(in_file(&yaml("a: 1\n---\nb: 2\n"), [(at("a"), set(json!(2)))]), Err(Unwritable::Layout));
}

#[test]
fn edits_that_contradict_each_other_are_refused() {
    let document = scan("a = { b = 1 }\n");
    for paths in [["a", "a.b"], ["a.b", "a"], ["c.d", "c.0"]] {
        assert_eq!(in_file(&document, paths.map(|path| (at(path), set(json!(2))))), Err(Unwritable::Overlap));
    }
}

#[test]
fn a_value_is_located_or_else_the_nearest_thing_around_it() {
    let document = yaml("é: 1\na:\n  b: 22\n");
    let spans = locate(&document, &[(ItemId::FILE, &at("a.b")), (ItemId::FILE, &at("a.c.d"))]);
    let found: Vec<_> = spans.into_iter().map(|span| document.text.str(span.unwrap())).collect();
    assert_eq!(found, ["22", "b: 22"]);
}

#[test]
fn anything_but_the_intended_edit_does_not_read_back() {
    let document = scan("a = { b = 1, c = f(2) }\n");
    let (old, mut edit) = (read::document(&document).unwrap(), NodeEdit::default());
    for path in ["a.b", "a.d"] {
        edit.add(&Target::find(&old, document.item(ItemId::FILE), &at(path)).unwrap(), &set(json!(3))).unwrap();
    }
    let is_confirmed = |new: &str| confirm::is_edited(&old, &edit, &read::document(&scan(new)).unwrap()).is_ok();
    assert!(is_confirmed("a = {\n  b = 3\n  c = f(2)\n  d = 3\n}"));
    for new in [
        "a = { b = 1, c = f(2), d = 3 }",
        "a = { b = 3, c = f(2) }",
        "a = { b = 3, c = g(2), d = 3 }",
        "a = { b = 3, c = f(3), d = 3 }",
        "a = { b = 3, d = 3 }",
        "a = { b = 3, c = f(2), d = 3 }\ne = 4",
    ] {
        assert!(!is_confirmed(new), "{new}");
    }
}
