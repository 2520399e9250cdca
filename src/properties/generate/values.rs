//! Values, and files of each kind that hold them in any layout.

use fastrand::Rng;
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{awkward_text, in_any_form, one_of};
use crate::language::edit::aligned;
use crate::language::syntax::expression::quote;
use crate::properties::setting::{ValueFile, ValueToSet};
use crate::system::text::Text;

/// Strings that one notation or another would read as something else.
#[rustfmt::skip]
const AMBIGUOUS: &[&str] = &[
    "yes", "No", "n", "on", "true", "null", "~", "1.10", "25", "-1", "010", "0x1F", "0o7", "0b1", "1_000", "1e3", ".5", ".inf",
    "1:30", "2020-01-01", "2020-1-1 1:2:3", "1.2.3", "a: b", "a:", "a #b", "- a", "[a]", "*a", "&a", "!a", "|", "'", "<", "=",
    "for", "a, b", "a?", "é", "a\nb\n", "  a\n  b\n", "a\n\n b\n  \nc\n", "EOT\n", "${a}\n", "a\n\n", "a\tb", "a\r\n", "10GB",
];

fn string() -> BoxedStrategy<String> {
    prop_oneof![one_of(AMBIGUOUS), awkward_text()].boxed()
}

fn value_of(string: BoxedStrategy<String>, key: BoxedStrategy<String>) -> BoxedStrategy<Value> {
    let other = prop::sample::select(vec![json!(null), json!(true), json!(1), json!(2), json!(-30), json!(0.25)]);
    let scalar = prop_oneof![string.prop_map(Value::from), other];
    let collection = move |inner: BoxedStrategy<Value>| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((key.clone(), inner), 0..4).prop_map(Value::from_iter)
        ]
    };
    scalar.prop_recursive(3, 16, 3, collection).boxed()
}

pub fn value() -> BoxedStrategy<Value> {
    value_of(string(), string())
}

pub fn request() -> impl Strategy<Value = ValueToSet> {
    let keys = vec(prop_oneof![string(), one_of(&["b", "a_long_name"])], 1..4);
    (vec(any::<u8>(), 60), keys, vec(value(), 1..5)).prop_map(|(choices, keys, values)| ValueToSet {
        choices,
        keys,
        values,
    })
}

pub fn file(kind: ValueFile) -> BoxedStrategy<String> {
    let old = value_of(one_of(&["a", "b c", "25", "é # ]", "a\nb\n"]), one_of(&["a", "b", "long_name", "c d", "é"]));
    let arguments = vec((one_of(&["a", "b", "long_name", "other"]), old), 1..4).prop_map(Value::from_iter);
    let file = (arguments, any::<u64>()).prop_map(move |(root, seed): (Value, u64)| {
        let mut layout = RandomLayout(Rng::with_seed(seed));
        match kind {
            ValueFile::Tfvars => aligned(&Text::new(layout.lines(&root, "", false))).whole().into_owned(),
            ValueFile::Json => layout.json(&root, "") + "\n",
            ValueFile::Yaml => layout.pick(&["", "", "---\n", "# note\n"]).to_owned() + &layout.yaml_block(&root, ""),
        }
    });
    if kind != ValueFile::Yaml {
        // The parser that the result is compared with misreads `<<-` with CRLF.
        let readable = |file: String| if file.contains('\r') { file.replace("<<-", "<<") } else { file };
        return in_any_form(file).prop_map(readable).boxed();
    }
    // YAML takes no tabs, and a block scalar at the end needs its line break.
    let in_form = |(file, form): (String, u8)| match form {
        0 => format!("\u{feff}{file}"),
        1 => file.replace('\n', "\r\n"),
        2 if !file.contains('|') => file.trim_end().to_owned(),
        _ => file,
    };
    (file, 0..6u8).prop_map(in_form).boxed()
}

/// A file in which a few characters are taken out, and a few marks put in.
pub fn damaged_file() -> impl Strategy<Value = (ValueFile, String)> {
    let marks = one_of(&[
        "", "\n", " ", ",", "#", "/**/", "-", "- ", ": ", "? ", "&a ", "*a", "!a ", "|+\n", "(", "\"", "\t", "...",
    ]);
    let damage = vec((any::<prop::sample::Index>(), 0..2usize, marks), 1..4);
    let kind = prop::sample::select(&[ValueFile::Tfvars, ValueFile::Json, ValueFile::Yaml, ValueFile::Yaml][..]);
    (kind.prop_flat_map(|kind| (Just(kind), file(kind))), damage).prop_map(|((kind, mut file), damage)| {
        for (place, length, mark) in damage {
            let start = file.floor_char_boundary(place.index(file.len() + 1));
            file.replace_range(start..file.floor_char_boundary(start + length), &mark);
        }
        (kind, file)
    })
}

struct RandomLayout(Rng);

fn members(value: &Value) -> Vec<(Option<&str>, &Value)> {
    match value {
        Value::Object(members) => members.iter().map(|(key, each)| (Some(key.as_str()), each)).collect(),
        Value::Array(elements) => elements.iter().map(|each| (None, each)).collect(),
        _ => Vec::new(),
    }
}

fn brackets(value: &Value) -> Option<(&'static str, &'static str)> {
    match value {
        Value::Object(_) => Some(("{", "}")),
        Value::Array(_) => Some(("[", "]")),
        _ => None,
    }
}

impl RandomLayout {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.0.usize(..choices.len())]
    }

    fn above(&mut self, indent: &str) -> String {
        self.pick(&["", "", "", "", "\n", "@# note\n"]).replace('@', indent)
    }

    fn line_end(&mut self) -> &'static str {
        self.pick(&["\n", "\n", "\n", " # note\n"])
    }

    fn native_key(key: Option<&str>) -> String {
        key.map(|key| format!("{} = ", if key.contains(' ') { quote(key) } else { key.to_owned() })).unwrap_or_default()
    }

    /// A line for each member, in native syntax.
    fn lines(&mut self, value: &Value, indent: &str, has_commas: bool) -> String {
        let (members, mut lines) = (members(value), String::new());
        let has_trailing_comma = self.0.bool();
        for (index, (key, each)) in members.iter().enumerate() {
            lines += &format!("{}{indent}{}", self.above(indent), Self::native_key(*key));
            if **each == "a\nb\n" && !has_commas && self.0.bool() {
                lines += &self.pick(&["<<EOT\na\nb\nEOT\n", "<<-EOT\n@  a\n@  b\n@EOT\n"]).replace('@', indent);
                continue;
            }
            let comma = if has_commas && (has_trailing_comma || index + 1 < members.len()) { "," } else { "" };
            lines += &format!("{}{comma}{}", self.native(each, Some(indent)), self.line_end());
        }
        lines
    }

    /// Without `indent` it is on one line.
    fn native(&mut self, value: &Value, indent: Option<&str>) -> String {
        let Some((open, close)) = brackets(value) else {
            return value.as_str().map_or_else(|| value.to_string(), quote);
        };
        if let Some(indent) = indent.filter(|_| self.0.u8(..3) > 0) {
            let has_commas = value.is_array() || self.0.u8(..4) == 0;
            let lines = self.lines(value, &format!("{indent}  "), has_commas);
            return format!("{open}{}{lines}{indent}{close}", self.line_end());
        }
        let member = |(key, each): (Option<&str>, &Value)| Self::native_key(key) + &self.native(each, None);
        let members: Vec<_> = members(value).into_iter().map(member).collect();
        match (members.is_empty(), value.is_object()) {
            (true, _) => format!("{open}{close}"),
            (_, true) => format!("{{ {}{} }}", members.join(", "), self.pick(&["", "", "", ","])),
            _ => format!("[{}{}]", members.join(", "), self.pick(&["", "", "", ", "])),
        }
    }

    fn json(&mut self, value: &Value, indent: &str) -> String {
        let Some((open, close)) = brackets(value).filter(|_| self.0.u8(..5) > 0) else { return value.to_string() };
        let inner = format!("{indent}  ");
        let key = |key: Option<&str>| key.map(|key| format!("{}: ", json!(key))).unwrap_or_default();
        let members: Vec<_> =
            members(value).into_iter().map(|(name, each)| key(name) + &self.json(each, &inner)).collect();
        if self.0.bool() {
            return format!("{open}{}{close}", members.join(", "));
        }
        format!("{open}\n{inner}{}\n{indent}{close}", members.join(&format!(",\n{inner}")))
    }

    fn yaml_block(&mut self, value: &Value, indent: &str) -> String {
        let mut lines = String::new();
        for (key, each) in members(value) {
            let lead = key.map_or("-".to_owned(), |key| format!("{key}:"));
            lines += &format!("{}{indent}{lead}", self.above(indent));
            let inner = format!("{indent}  ");
            lines += &match self.0.u8(..4) {
                0 | 1 if each.is_null() => self.line_end().to_owned(),
                0 | 1 if *each == "a\nb\n" => format!(" |{}{inner}a\n{inner}b\n", self.line_end()),
                0 if *each == "b c" => format!(" >-\n{inner}b\n{inner}c\n"),
                1 if *each == "b c" => format!(" b\n{inner}c\n"),
                0 if key.is_some() && each.is_array() && !members(each).is_empty() => {
                    "\n".to_owned() + &self.yaml_block(each, indent)
                }
                0 | 1 if key.is_none() && !members(each).is_empty() => {
                    format!(" {}", self.yaml_block(each, &inner).trim_start())
                }
                0..=2 if !members(each).is_empty() => self.line_end().to_owned() + &self.yaml_block(each, &inner),
                _ => format!(" {}{}", self.yaml_flow(each), self.line_end()),
            };
        }
        lines
    }

    fn yaml_flow(&mut self, value: &Value) -> String {
        match (value.as_str(), brackets(value)) {
            (Some(text @ ("a" | "b c")), _) => self.pick(&["@", "'@'", "\"@\""]).replace('@', text),
            (_, None) => value.to_string(),
            (_, Some((open, close))) => {
                let member = |(key, each): (Option<&str>, &Value)| {
                    key.map(|key| format!("{key}: ")).unwrap_or_default() + &self.yaml_flow(each)
                };
                format!("{open}{}{close}", members(value).into_iter().map(member).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
