//! The evaluator beside `terraform console`, on generated expressions. It agrees, or it says "unknown".
//!
//! The library does not export its evaluator, so `src/properties` includes this among the unit tests.

#[path = "locals.rs"]
mod locals;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;
use serde_json::{Value, json};

use self::locals::locals;

/// Each form has the kind of its result, and `@` and a letter for each operand: a String, a Number, a
/// Boolean, a List, a Map, Anything, or a text of JSON or YAML. No operand is of the kind T.
#[rustfmt::skip]
const FORMS: &[(char, &str)] = &[
    ('S', "lower(@S)"), ('S', "upper(@S)"), ('S', "trimspace(@S)"), ('S', "chomp(@S)"), ('S', "trim(@S, @S)"),
    ('S', "trimprefix(@S, @S)"), ('S', "trimsuffix(@S, @S)"), ('S', "substr(@S, @N, @N)"), ('S', "replace(@S, @S, @S)"),
    ('S', r#"replace(@S, "/([a-z])-?/", "$1.")"#), ('S', r#"format("%s-%v", @A, @A)"#), ('S', r#"format("%d%%", @N)"#),
    ('S', "basename(@S)"), ('S', "dirname(@S)"), ('S', "join(@S, @L)"), ('S', "tostring(@A)"), ('S', r#""a${@A}b""#),
    ('S', r#""%{if @B}${@S}%{else}no%{endif}""#), ('S', r#""%{for k, v in @A}${k}=${v};%{endfor}""#), ('S', r#"regex("[a-z]+", @S)"#),
    ('S', r#"templatefile("greeting.tpl", { name = @A })"#), ('S', r#"file("greeting.tpl")"#),
    ('N', "length(@A)"), ('N', "tonumber(@A)"), ('N', "abs(@N)"), ('N', "ceil(@N)"), ('N', "floor(@N)"), ('N', "min(@N, @N)"),
    ('N', "max(@L...)"), ('N', "sum(@L)"), ('N', "index(@L, @A)"),
    ('N', r#"index(["b", @S, "a"], "a")"#), ('N', "(@N + @N)"), ('N', "(@N - @N)"), ('N', "(@N * @N)"),
    ('N', "(@N / @N)"), ('N', "(@N % @N)"), ('N', "(-(@N))"), ('N', "(@N + @N * @N - @N)"),
    ('B', "startswith(@S, @S)"), ('B', "endswith(@S, @S)"), ('B', "strcontains(@S, @S)"), ('B', "contains(@L, @A)"),
    ('B', "tobool(@A)"), ('B', "can(@A)"), ('B', "alltrue(@L)"), ('B', "anytrue(@L)"), ('B', "(@A == @A)"), ('B', "(@A != @A)"),
    ('B', "(@N < @N)"), ('B', "(@N >= @N)"), ('B', "(@B && @B)"), ('B', "(@B || @B && @B)"), ('B', "(!@B)"), ('B', r#"fileexists("greeting.tpl")"#),
    ('L', "[@A, @A]"), ('L', "split(@S, @S)"), ('L', "tolist(@L)"), ('L', "toset(@L)"), ('L', "slice(@L, @N, @N)"), ('L', "reverse(@L)"),
    ('L', "compact(@L)"), ('L', "distinct(@L)"), ('L', "sort(@L)"), ('L', "concat(@L, @L)"), ('L', "flatten([@L, @A])"), ('L', "keys(@M)"),
    ('L', "values(@M)"), ('L', "coalescelist(@L, @L)"), ('L', "setunion(@L, @L)"), ('L', "setintersection(@L, @L)"),
    ('L', "setsubtract(@L, @L)"), ('L', "range(@N)"), ('L', "range(@N, @N)"), ('L', r#"regexall("[a-z]", @S)"#), ('T', r#"regexall("([a-z])(\\d)?", @S)"#),
    ('L', "[for k, v in @A : [k, v] if @B]"), ('L', "(@A)[*]"), ('L', "[@M, @M][*].a"), ('L', "(@L).*.a"),
    ('M', "{ a = @A, (@S) = @A }"), ('M', "merge(@M, @M)"), ('M', "tomap(@M)"), ('M', "zipmap(@L, @L)"),
    ('M', "{ for k, v in @A : v => k }"), ('M', "{ for k, v in @A : v => k... }"),
    ('A', "(@B ? @A : @A)"), ('L', "(@B ? @L : @L)"), ('M', "(@B ? @M : @M)"), ('A', "try(@A, @A)"), ('A', "coalesce(@A, @A)"),
    ('A', "element(@L, @N)"), ('A', "one(@L)"), ('A', "lookup(@M, @S, @A)"), ('A', "lookup(@M, @S)"), ('A', "(@L)[@N]"), ('A', "(@M)[@S]"),
    ('A', "(@M).a"), ('A', "nonsensitive(sensitive(@S))"), ('A', "jsondecode(@J)"), ('A', "yamldecode(@J)"), ('A', "yamldecode(@Y)"),
    ('A', r#"yamldecode("a: ${@Y}\n")"#),
];

#[rustfmt::skip]
const LEAVES: &[(char, &[&str])] = &[
    ('S', &[r#""a""#, r#""b""#, r#""""#, r#""1""#, r#""true""#, r#""a-B1/c.d/""#, r#"" a\n""#, r#""é""#, r#""01""#, r#""/""#, "var.text", "var.no_text", "var.object.b"]),
    ('N', &["0", "1", "2", "3", "(-1)", "(-2)", "1.5", "0.1", "10", "var.number", "var.no_number"]),
    ('B', &["true", "false", "var.flag"]),
    ('L', &["[]", r#"["a"]"#, r#"["b", "a", "b", ""]"#, "[2, 1, 10]", r#"[1, "a"]"#, "[true, false]", "[null]", "[{ a = 1 }]", "var.list", "var.set", "var.pools", "var.none", "var.numbers", "var.no_set", "var.no_pools"]),
    ('M', &["{}", "{ a = 1 }", r#"{ a = "x", b = 2 }"#, "{ a = null }", "{ b = [1] }", "{ a = true, b = false }", "var.map", "var.object", "var.anything", "var.empty_map", "var.no_map"]),
    ('J', &[r#""{\"a\": [1, 2.5, null, \"x\"]}""#, r#""true""#, r#""[]""#, r#""12345678901234567890""#, r#""{""#]),
    ('Y', &[
        r#""yes""#, r#""Off""#, r#""n""#, r#""~""#, r#""012""#, r#""0x1F""#, r#""1e3""#, r#""1.2.3""#, r#""1_000""#, r#""2001-12-14""#, r#""-.5""#,
        r#""1.10""#, r#""10Gi""#, r#""12:30""#, r#""'on'""#, r#""[a, 1, no]""#, r#""{on: 1, 2: x}""#, r#""!!str 1""#, r#""+1""#, r#""10.0.0.0/16""#,
        r#""[&x {p: 1}, *x, {<<: *x, p: 2}]""#, r#""|\n  two\n  lines\n""#, r#""nULL""#, r#""1d""#, r#""-""#,
    ]),
];

const VARIABLES: &str = r#"
variable "text" {
  type    = string
  default = 7
}
variable "number" {
  type    = number
  default = "2"
}
variable "flag" {
  type    = bool
  default = "true"
}
variable "list" {
  type    = list(string)
  default = [1, true, "a"]
}
variable "none" {
  type    = list(string)
  default = []
}
variable "numbers" {
  type    = list(number)
  default = [2, 1]
}
variable "set" {
  type    = set(number)
  default = [10, "9", 10]
}
variable "map" {
  type    = map(string)
  default = { a = 1, c = "x" }
}
variable "anything" {
  type    = map(any)
  default = { a = 1, b = "x" }
}
variable "object" {
  type    = object({ a = optional(number, 5), b = optional(string), c = optional(object({ d = optional(bool, true) }), {}) })
  default = { a = null, extra = 1 }
}
variable "no_text" {
  type    = string
  default = null
}
variable "no_number" {
  type    = number
  default = null
}
variable "no_set" {
  type    = set(string)
  default = null
}
variable "no_map" {
  type    = map(number)
  default = null
}
variable "empty_map" {
  type    = map(string)
  default = {}
}
variable "no_pools" {
  type    = list(object({ a = number }))
  default = []
}
variable "pools" {
  type    = list(object({ a = optional(string, 1) }))
  default = [{}, { a = "x" }]
}
"#;

fn expression(random: &mut Rng, kind: char, depth: u8) -> String {
    // Now and then an operand is of the wrong kind, which has to fail or convert as it does in Terraform.
    let kind = if kind == 'A' || "SNBLM".contains(kind) && random.u8(..12) == 0 {
        random.choice(['S', 'N', 'B', 'L', 'M', '0']).unwrap()
    } else {
        kind
    };
    let forms: Vec<_> = FORMS.iter().filter(|(result, _)| *result == kind || *result == 'A').collect();
    match LEAVES.iter().find(|(of, _)| *of == kind) {
        Some((_, leaves)) if depth == 0 || "JY".contains(kind) || random.bool() => {
            (*random.choice(*leaves).unwrap()).to_owned()
        }
        None if depth == 0 || random.bool() => "null".to_owned(),
        _ => {
            let (_, form) = random.choice(forms).unwrap();
            filled(random, form, depth - 1)
        }
    }
}

fn filled(random: &mut Rng, form: &str, depth: u8) -> String {
    let mut parts = form.split('@');
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |text, part| text + &expression(random, part.chars().next().unwrap(), depth) + &part[1..])
}

/// What `terraform console` prints for one expression.
fn console(directory: &Path, expression: &str) -> String {
    terraform(directory, &["console"], expression)
}

/// What Terraform prints. It must succeed.
pub(super) fn terraform(directory: &Path, arguments: &[&str], input: &str) -> String {
    let in_target = || Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools");
    let tools = std::env::var_os("TFSTEADY_TOOLS").map_or_else(in_target, PathBuf::from);
    fs::write(directory.join("input"), input).unwrap();
    let mut command = Command::new(tools.join("current/bin/terraform"));
    command.args(arguments).current_dir(directory).stdin(File::open(directory.join("input")).unwrap());
    command.env("CHECKPOINT_DISABLE", "1").env("TF_CLI_CONFIG_FILE", tools.join("terraformrc"));
    let output = command.output().expect("terraform is missing: run scripts/install-tools");
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

/// `CONSOLE_SEEDS` asks for more rounds.
#[test]
#[ignore = "needs what scripts/install-tools installs"]
fn every_value_is_terraforms_or_unknown() {
    let (mut wrong, mut known_by_form) = (Vec::new(), BTreeMap::new());
    for seed in 0..std::env::var("CONSOLE_SEEDS").map_or(4, |seeds| seeds.parse().unwrap()) {
        let (mut random, scratch) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let cases: Vec<_> = (0..30 * FORMS.len())
            .map(|number| {
                let (_, form) = FORMS[number % FORMS.len()];
                (form, filled(&mut random, form, (number / FORMS.len() % 3) as u8))
            })
            .collect();
        let lines: String = cases
            .iter()
            .enumerate()
            .map(|(number, (_, text))| format!("  e{number} = try([{text}], \"error\")\n"))
            .collect();
        fs::write(scratch.path().join("greeting.tpl"), "Hello, ${name}.\n").unwrap();
        let ours = locals(&format!("{VARIABLES}locals {{\n{lines}}}\n"), scratch.path());

        let attempts: String =
            cases.iter().map(|(_, text)| format!("    try(jsonencode([{text}]), \"\\\"error\\\"\"),\n")).collect();
        fs::write(scratch.path().join("main.tf"), format!("{VARIABLES}locals {{\n  all = [\n{attempts}  ]\n}}\n"))
            .unwrap();
        let question = "base64encode(\"[${join(\",\", [for each in local.all : nonsensitive(sensitive(each))])}]\")\n";
        let printed = console(scratch.path(), question);
        let decoded = STANDARD.decode(printed.trim().trim_matches('"')).unwrap();
        let theirs: Vec<Value> = serde_json::from_slice(&decoded).unwrap();

        for (number, ((form, text), theirs)) in cases.iter().zip(theirs).enumerate() {
            let ours = &ours[format!("e{number}")];
            let ours = ours.get(0).unwrap_or(ours);
            *known_by_form.entry(*form).or_insert(0) += usize::from(ours.is_array());
            if *ours != "unknown" && *ours != theirs {
                wrong.push(format!("{text} is {theirs}, and not {ours}"));
            }
        }
    }
    wrong.sort_by_key(|line| (line.len(), line.clone()));
    wrong.dedup();
    assert!(wrong.is_empty(), "{} are wrong:\n{}", wrong.len(), wrong[..wrong.len().min(70)].join("\n"));
    // A random element is hardly ever in a random list.
    known_by_form.retain(|form, known| *known == 0 && *form != "index(@L, @A)");
    assert!(known_by_form.is_empty(), "never known: {known_by_form:?}");
}

/// Terraform converts by the type of a null or of an empty list. Where that type is declared, the value stays known.
#[test]
fn hidden_types_leave_common_expressions_known() {
    let cases = [
        ("coalesce(1, var.no_text)", json!([["1"]])),
        ("coalesce(var.no_number, 1)", json!([[1]])),
        ("coalesce(var.object.b, 1)", json!([["1"]])),
        ("coalesce(try(var.object.missing, null), 1)", json!([[1]])),
        ("coalesce(lookup({ a = null }, \"a\", 2), 1)", json!([[1]])),
        ("coalesce(one(var.none), 1)", json!("unknown")),
        ("try(coalesce(var.no_text, \"a\"), 0)", json!([["a"]])),
        ("var.no_number != null ? var.no_number : 1", json!([[1]])),
        ("var.flag ? 1 : null", json!([[1]])),
        ("var.flag ? 1 : var.no_text", json!([["1"]])),
        ("var.flag ? 1 : var.object.missing", json!([[1]])),
        ("var.flag ? 1 : \"a${var.object.missing}\"", json!([["1"]])),
        ("var.no_map != null ? var.no_map.a > 0 : false", json!([[false]])),
        ("lookup(var.empty_map, \"a\", false)", json!([["false"]])),
        ("try(join(\",\", var.none), 0)", json!([[""]])),
        ("can(var.no_pools[*].a)", json!([[true]])),
        ("can((var.none).*.a)", json!("unknown")),
    ];

    for (text, expected) in cases {
        let ours = locals(&format!("{VARIABLES}locals {{\n  e = [{text}]\n}}\n"), Path::new("."));
        assert_eq!(ours["e"], expected, "{text}");
    }
}
