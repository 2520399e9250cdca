//! Files in native syntax.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::{PATHS, in_any_form, one_of};
use crate::language::edit::aligned;
use crate::system::text::Text;

/// Marks where the indentation of an item's first line goes, so that heredocs get none.
const INDENT: &str = "\u{1}";

const TERMS: &[&str] = &[
    "1",
    "-2.5e-3",
    "null",
    "var.a-b[0].c",
    "a[*].b",
    r#""""#,
    r#""} # \" /* é""#,
    r#""$${ %%{ $ % \\""#,
    r#""${lookup({ a = "}" }, "a")}""#,
    r#""%{if a == "\""}x%{else}y%{endif}""#,
    "provider::p::f(a...)",
    "[for k, v in a : k if v != 1]",
    "{ for k, v in a : k => v... }",
];

const HEREDOCS: &[&str] = &[
    "<<NIL\nNIL",
    "<<EOT\n}\nlifecycle {\n\" # /*\nEOT",
    "<<-EOT\n    a = ${f(\"}\")} $${\n\n    not EOT\n  EOT",
    "<<EOT\n%{for a in b~}\n${a}\n%{endfor~}\nEOT",
    "<<EOT\n${f(<<INNER\n}\nINNER\n)}\nEOT",
];

const LINE_ENDS: &[&str] = &["", "", "", "", "", " # note }", " // \"note", " /* note */"];
const BETWEEN: &[&str] =
    &["", "# lifecycle {", "// ]", "/* } */", "/*\n ignore_changes = [a]\n*/", "# Why. (tfsteady)"];

pub fn expression() -> BoxedStrategy<String> {
    one_of(TERMS)
        .prop_recursive(2, 6, 2, |inner| {
            let line = prop_oneof![4 => inner.clone(), 1 => one_of(HEREDOCS)];
            prop_oneof![
                (inner.clone(), one_of(&["+", "/", "<", ">=", "==", "&&"]), inner.clone())
                    .prop_map(|(left, operator, right)| format!("{left} {operator} {right}")),
                (inner.clone(), inner.clone()).prop_map(|(yes, no)| format!("(a ? {yes} : {no})")),
                inner.clone().prop_map(|inner| format!("\"a${{({inner})}}\"")),
                vec(inner, 0..3).prop_map(|elements| format!("[{}]", elements.join(", "))),
                line.clone().prop_map(|argument| format!("f(\n{INDENT}  {argument}\n{INDENT})")),
                line.prop_map(|member| format!("{{\n{INDENT}  key = {member}\n{INDENT}}}")),
            ]
        })
        .boxed()
}

fn argument(name: &'static str) -> BoxedStrategy<String> {
    let value = prop_oneof![4 => (expression(), one_of(LINE_ENDS)).prop_map(|(value, end)| value + &end), 1 => one_of(HEREDOCS)];
    value.prop_map(move |value| format!("{name} = {value}")).boxed()
}

fn lines(items: &[String]) -> String {
    let line = |item: &String| if item.is_empty() { "\n".to_owned() } else { format!("{INDENT}{item}\n") };
    items.iter().map(line).collect()
}

fn between(open: &str, items: &[String], close: &str) -> String {
    format!("{open}\n{}{INDENT}{close}", lines(items).replace(INDENT, &format!("{INDENT}  ")))
}

/// Some of `items` in any order, with comments and blank lines among them.
fn some_of(items: Vec<(f64, BoxedStrategy<String>)>) -> BoxedStrategy<Vec<String>> {
    let items: Vec<_> = items.into_iter().map(|(chance, item)| option::weighted(chance, item)).collect();
    let mixed = (items, vec(one_of(BETWEEN), 0..3));
    mixed.prop_map(|(items, gaps)| items.into_iter().flatten().chain(gaps).collect::<Vec<_>>()).prop_shuffle().boxed()
}

/// `only` is what the block holds when it is written on one line.
fn block(
    header: &'static str,
    items: BoxedStrategy<Vec<String>>,
    only: BoxedStrategy<String>,
) -> BoxedStrategy<String> {
    let body = prop_oneof![
        10 => (one_of(LINE_ENDS), items, one_of(&["}", "}", "}", "}", "/* end */ }"]))
            .prop_map(|(end, items, close)| between(&format!("{{{end}"), &items, &close)),
        2 => only.prop_map(|only| format!("{{ {only} }}")),
        1 => one_of(&["{}", "{ }", "{ /* none */ }"]),
    ];
    (body, one_of(LINE_ENDS)).prop_map(move |(body, end)| format!("{header} {body}{end}")).boxed()
}

fn list() -> BoxedStrategy<String> {
    let entry = || prop_oneof![8 => one_of(PATHS), 1 => one_of(&["\"sku\"", "\"tags.a\""])];
    let inline = (vec(entry(), 1..4), one_of(&[", ", ", ", ",", ", /* , */ "]), one_of(&["", "", " ", "/* a */"]))
        .prop_flat_map(|parts| (Just(parts), one_of(&["", "", "", ",", " ", ", ", " /* z */", ", /* z */"])))
        .prop_map(|((entries, comma, first), last)| format!("[{first}{}{last}]", entries.join(&comma)));
    let row = (vec(entry(), 1..3), one_of(LINE_ENDS), option::weighted(0.2, one_of(BETWEEN)));
    let multiline =
        (vec(row, 1..4), any::<bool>(), 0..8u8, one_of(LINE_ENDS)).prop_map(|(rows, ends_in_comma, placement, end)| {
            let count = rows.len();
            let (shares_first_line, shares_last_line) = (matches!(placement, 0 | 1), matches!(placement, 1 | 2));
            let mut items = Vec::new();
            for (index, (entries, end, below)) in rows.into_iter().enumerate() {
                let is_last = index + 1 == count;
                let row = entries.join(", ") + if !is_last || ends_in_comma { "," } else { "" };
                items.extend(if is_last && shares_last_line {
                    vec![row]
                } else {
                    [row + &end].into_iter().chain(below).collect()
                });
            }
            let close = if shares_last_line { items.pop().unwrap_or_default() } else { String::new() };
            let open = if shares_first_line && !items.is_empty() { items.remove(0) } else { end };
            between(&format!("[{open}"), &items, &format!("{close}]"))
        });
    let leading_commas = vec(entry(), 1..4).prop_map(|entries| {
        let row = |(index, entry)| if index == 0 { entry } else { format!(", {entry}") };
        between("[", &entries.into_iter().enumerate().map(row).collect::<Vec<_>>(), "]")
    });
    let empty = prop_oneof![
        one_of(&["[]", "[ ]", "[/* none */]", "all"]),
        vec(one_of(BETWEEN), 0..2).prop_map(|items| between("[", &items, "]"))
    ];
    prop_oneof![4 => inline, 6 => multiline, 1 => leading_commas, 2 => empty].boxed()
}

fn resource() -> BoxedStrategy<String> {
    let ignore_changes = (one_of(&["", "", "", "", "", "/* why */ "]), list())
        .prop_map(|(before, list)| format!("{before}ignore_changes = {list}"))
        .boxed();
    let plain = || expression().prop_map(|value| format!("a = {value}")).boxed();
    let nested = |header| block(header, some_of(vec![(0.7, argument("ignore_changes"))]), plain());
    let settings = some_of(vec![
        (0.8, (ignore_changes.clone(), one_of(LINE_ENDS)).prop_map(|(argument, end)| argument + &end).boxed()),
        (0.3, argument("create_before_destroy")),
        (0.2, argument("enabled")),
        (0.2, nested("precondition")),
    ]);
    let lifecycle = block("lifecycle", settings, prop_oneof![ignore_changes, plain()].boxed());
    let items = some_of(vec![
        (0.7, lifecycle),
        (0.6, argument("name")),
        (0.3, argument("tags")),
        (0.2, nested("dynamic \"lifecycle\"")),
    ]);
    prop_oneof![4 => block("resource \"some_type\" \"NAME\"", items.clone(), plain()), 1 => block("resource some_type NAME", items, plain())]
        .boxed()
}

pub fn file() -> impl Strategy<Value = String> {
    let other = block("locals", some_of(vec![(0.8, argument("resource"))]), one_of(&["a = 1"]));
    let items = vec(prop_oneof![5 => resource(), 1 => other, 2 => one_of(BETWEEN)], 1..4);
    in_any_form((items, any::<bool>()).prop_map(|(items, is_aligned)| {
        let named = |(index, item): (usize, &String)| item.replace("NAME", &format!("r{index}"));
        let text = lines(&items.iter().enumerate().map(named).collect::<Vec<_>>()).replace(INDENT, "");
        if is_aligned { String::from_utf8_lossy(&aligned(&Text::new(text))).into_owned() } else { text }
    }))
}
