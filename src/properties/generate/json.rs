//! Files in HCL's JSON form.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use serde_json::json;

use super::{PATHS, in_any_form, one_of};

const VALUES: &[&str] =
    &["1.5e3", "null", r#""${f(\"}\")}""#, r#""é\u00e9\\""#, r#"{"lifecycle": {"ignore_changes": ["a"]}}"#, "[[], {}]"];

/// Each array and object has a layout of its own.
fn bracketed(open: char, members: impl Strategy<Value = Vec<String>> + 'static, close: char) -> BoxedStrategy<String> {
    let lay_out = move |(members, layout): (Vec<String>, u8)| match layout {
        0 => format!("{open}{}{close}", members.join(",")),
        1 => format!("{open}{}{close}", members.join(", ")),
        2 => format!("{open} {} {close}", members.join(" , ")),
        _ if members.is_empty() => format!("{open}\n{close}"),
        _ => format!("{open}\n  {}\n{close}", members.join(",\n").replace('\n', "\n  ")),
    };
    (members, 0..6u8).prop_map(lay_out).boxed()
}

/// Some of `members` in any order. Where it is a block, it may also be an array that holds it.
fn block(members: Vec<(f64, &'static str, BoxedStrategy<String>)>) -> BoxedStrategy<String> {
    let member = |(chance, name, value): (f64, &'static str, BoxedStrategy<String>)| {
        option::weighted(chance, value.prop_map(move |value| format!("\"{name}\": {value}")))
    };
    let members: Vec<_> = members.into_iter().map(member).collect();
    let object =
        bracketed('{', members.prop_map(|all| all.into_iter().flatten().collect::<Vec<_>>()).prop_shuffle(), '}');
    prop_oneof![5 => object.clone(), 1 => bracketed('[', vec(object, 1), ']')].boxed()
}

pub fn file() -> impl Strategy<Value = String> {
    let note = || (0.2, "//", one_of(&["\"note\""]));
    let entries = vec(one_of(PATHS).prop_map(|path| json!(path).to_string()), 0..4);
    let list = prop_oneof![9 => bracketed('[', entries, ']'), 1 => one_of(&["\"all\""])].boxed();
    let lifecycle = block(vec![(0.7, "ignore_changes", list), (0.4, "prevent_destroy", one_of(&["true"])), note()]);
    let lifecycle = prop_oneof![12 => lifecycle, 1 => one_of(&["[]", "null"])].boxed();
    let resource = block(vec![(0.7, "lifecycle", lifecycle), (0.7, "name", one_of(VALUES)), note()]);
    let names = block(vec![(0.99, "a", resource.clone()), (0.4, "\\u0062", resource), note()]);
    let types = block(vec![(0.99, "some_type", names)]);
    let root = block(vec![(0.99, "resource", types), (0.3, "locals", block(vec![(0.9, "a", one_of(VALUES))])), note()]);
    in_any_form(root.prop_map(|root| root + "\n"))
}
