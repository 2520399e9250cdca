//! Work that makes no value of its size is paid for too. Unpaid, each of these grows with the
//! product of a loop's length and something large.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Context, Environment, UnitEvaluator};
use crate::language::eval::{Eval, FrameId};
use crate::language::syntax::Document;
use crate::system::disk::Disk;
use crate::system::text::Text;

/// `local.big` is a string of a megabyte. `rest` follows in the unit, beside an empty `other.hcl`.
fn source(expression: &str, locals: &str, rest: &str) -> Eval<Option<String>> {
    let big = format!("part = \"{}\"\nbig = \"{}\"", "x".repeat(10_000), "${local.part}".repeat(100));
    let text = format!("locals {{\n{big}\n{locals}\n}}\nterraform {{\nsource = {expression}\n}}\n{rest}");
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("other.hcl"), "a {}\n".repeat(40_000)).unwrap();
    let (disk, variables) = (Disk::default(), HashMap::default());
    let environment = Environment::new(&disk, &variables);
    let document = Arc::new(Document::native(&Text::new(text)).unwrap());
    UnitEvaluator::of_unit(&environment, &Context::default(), &directory.path().join("unit.hcl"), document)
        .source(FrameId::FIRST)
}

fn assert_too_costly(body: &str, locals: &str, rest: &str) {
    let looped = |times: usize| source(&format!("length([for i in [{}] : {body}])", "1,".repeat(times)), locals, rest);
    assert_eq!(looped(1), Ok(Some("1".to_owned())));
    assert!(looped(1000).unwrap_err().to_string().contains("past the limit of 32 MiB"));
}

#[test]
fn copies_that_are_thrown_away() {
    assert_too_costly("length(local.map)", "map = { small = 1, big = local.big }", "");
    assert_too_costly(&format!("can(\"{}${{local.missing}}\")", "x".repeat(50_000)), "", "");
}

#[test]
fn the_text_of_a_stop() {
    assert_too_costly("local.unset", "unset = get_env(local.big)", "");
    assert_too_costly(&"x".repeat(50_000), "", "");
}

#[test]
fn searches_through_a_file() {
    assert_too_costly("local.other.generate", "other = read_terragrunt_config(\"other.hcl\")", "");
    assert_too_costly("can(include.missing)", "", &"include { path = \"other.hcl\" }\n".repeat(1000));
}

#[test]
fn regular_expressions() {
    assert_too_costly(r#"can(regex("(a{30}){30}b", "a"))"#, "", "");
    let many_searches = format!(r#"replace("{}", "/(a*){{50}}b|a/", "")"#, "a".repeat(4000));
    assert!(source(&many_searches, "", "").unwrap_err().to_string().contains("past the limit"));
    assert_eq!(source(r#"replace("a-v12", "/v([0-9]{1,3})/", "$1")"#, "", ""), Ok(Some("a-12".to_owned())));
}

#[test]
fn trimming_many_characters_from_long_text() {
    assert_eq!(source(&format!("trim(local.big, \"{}x\")", "y".repeat(100_000)), "", ""), Ok(Some(String::new())));
}
