//! A file as `hcl-edit`, `serde_json` or `yaml-rust2` reads it, so that the checks do not rely on the scanner that they check.

use std::collections::BTreeMap;

use hcl_edit::Decorate;
use hcl_edit::expr::Expression;
use hcl_edit::structure::Body;
use hcl_edit::visit_mut::{VisitMut, visit_expr_mut};
use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::expression::{self, Unparsed};
use crate::language::syntax::yaml::plain_scalar;
use crate::system::limits;

/// What `hcl-edit` misreads in the generated files, and text of the same length that it reads.
const REPLACEMENTS: [(&str, &str); 2] = [("<<NIL\nNIL", "\"NIL NIL\""), ("<<NIL\r\nNIL", "\"NIL  NIL\"")];

/// `None` if `hcl-edit` rejects the text, or is known to misread it.
pub fn native(bytes: &[u8]) -> Option<Body> {
    let text = str::from_utf8(bytes).ok()?;
    let text = text.strip_prefix('\u{feff}').map_or(text.to_owned(), |rest| format!("   {rest}"));
    let text = REPLACEMENTS.iter().fold(text, |text, (awkward, plain)| text.replace(awkward, plain));
    let is_refused = matches!(expression::parse(text.as_bytes()), Err(Unparsed::Heredoc | Unparsed::TooLong));
    if is_refused { None } else { text.parse().ok() }
}

/// Whether the text may have a `<<-` heredoc with a CR or a line of white space, whose value `hcl-edit` gets wrong.
pub fn misreads_indented_heredoc(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let is_misread = |line: &str| line.ends_with('\r') || !line.is_empty() && line.trim().is_empty();
    let heredoc_lines = |rest| str::split(rest, '\n').skip(1).take_while(|line| line.trim() != "EOT");
    text.split("<<-").skip(1).flat_map(heredoc_lines).any(is_misread)
}

pub fn json(bytes: &[u8]) -> Option<Value> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).ok()
}

/// `None` also for a document with an alias, a tag, a repeated key or a key that is no string.
pub fn yaml(bytes: &[u8]) -> Option<Value> {
    fn node(event: Event, events: &mut impl Iterator<Item = Event>, depth: usize) -> Option<Value> {
        let is_map = match event {
            Event::Scalar(text, TScalarStyle::Plain, _, None) => return plain_scalar(&text),
            Event::Scalar(text, _, _, None) => return Some(text.into()),
            Event::SequenceStart(_, None) if depth < limits::NESTING => false,
            Event::MappingStart(_, None) if depth < limits::NESTING => true,
            _ => return None,
        };
        let mut children = Vec::new();
        while let Some(event) = events.next().filter(|event| !matches!(event, Event::SequenceEnd | Event::MappingEnd)) {
            children.push(node(event, events, depth + 1)?);
        }
        if !is_map {
            return Some(children.into());
        }
        let member = |pair: &[Value]| Some((pair[0].as_str()?.to_owned(), pair.get(1)?.clone()));
        let members: JsonObject = children.chunks(2).map(member).collect::<Option<_>>()?;
        (members.len() * 2 == children.len()).then_some(members.into())
    }

    let text = str::from_utf8(bytes).ok()?;
    let (mut parser, mut events) = (Parser::new_from_str(text.strip_prefix('\u{feff}').unwrap_or(text)), Vec::new());
    while events.last() != Some(&Event::StreamEnd) {
        events.push(parser.next_token().ok()?.0);
    }
    let mut events = events.into_iter().skip(2);
    node(events.next()?, &mut events, 0)
}

/// What a file means, whatever its layout.
#[derive(Debug, PartialEq)]
pub struct Meaning {
    /// The entries of each resource.
    pub lists: Vec<Vec<String>>,
    /// The values of its flags, by name.
    pub flags: Vec<FlagValues>,
    /// All else, without the `lifecycle` blocks that hold nothing else.
    rest: OtherContents,
}

type FlagValues = BTreeMap<String, String>;

#[derive(Debug, PartialEq)]
enum OtherContents {
    Native(hcl::Body),
    Json(Value),
}

impl Meaning {
    pub fn of(bytes: &[u8], is_json: bool) -> Option<Self> {
        if is_json {
            let (mut root, mut taken) = (json(bytes)?, (Vec::new(), Vec::new()));
            for types in objects(&mut root).into_iter().filter_map(|root| root.get_mut("resource")) {
                taken.extend(labelled(types).flat_map(labelled).flat_map(objects).map(take_json_list));
            }
            return Some(Self { lists: taken.0, flags: taken.1, rest: OtherContents::Json(root) });
        }
        let mut body = native(bytes)?;
        Unindent.visit_body_mut(&mut body);
        let mut body = hcl::Body::from(body);
        let (lists, flags) =
            body.blocks_mut().filter(|block| block.identifier() == "resource").map(take_native_list).collect();
        Some(Self { lists, flags, rest: OtherContents::Native(body) })
    }

    /// An entry in the form that [`Self::lists`] has.
    pub fn entry(written: &str, is_json: bool) -> String {
        if is_json {
            return Value::from(written).to_string();
        }
        format!("{:?}", hcl::Expression::from(hcl_edit::parser::parse_expr(written).expect("an entry parses")))
    }
}

/// `hcl-rs` keeps a template as it is written, with the layout of an interpolation that spans lines.
struct Unindent;

impl VisitMut for Unindent {
    fn visit_expr_mut(&mut self, expression: &mut Expression) {
        expression.decor_mut().clear();
        match expression.as_string_template().map(|_| expression.to_string()) {
            Some(written) if written.contains('\n') => {
                *expression = written.split_whitespace().collect::<Vec<_>>().join(" ").into();
            }
            _ => visit_expr_mut(self, expression),
        }
    }
}

fn take_native_list(resource: &mut hcl::Block) -> (Vec<String>, FlagValues) {
    let (mut entries, mut flags) = (Vec::new(), FlagValues::new());
    resource.body.0.retain_mut(|item| {
        let Some(lifecycle) = item.as_block_mut().filter(|block| block.identifier() == "lifecycle") else {
            return true;
        };
        lifecycle.body.0.retain(|item| match item.as_attribute().map(|argument| (argument.key(), argument.expr())) {
            Some(("ignore_changes", hcl::Expression::Array(list))) => {
                entries.extend(list.iter().map(|entry| format!("{entry:?}")));
                false
            }
            Some((name, value)) if name.parse::<LifecycleFlag>().is_ok() => {
                flags.insert(
                    name.to_owned(),
                    if let hcl::Expression::Bool(value) = value { value.to_string() } else { format!("{value:?}") },
                );
                false
            }
            _ => true,
        });
        !lifecycle.body.0.is_empty()
    });
    (entries, flags)
}

type JsonObject = serde_json::Map<String, Value>;

fn take_json_list(resource: &mut JsonObject) -> (Vec<String>, FlagValues) {
    let Some(lifecycle) = resource.get_mut("lifecycle") else { return Default::default() };
    let (mut entries, mut flags) = (Vec::new(), FlagValues::new());
    for block in objects(lifecycle) {
        flags.extend(
            LifecycleFlag::ALL
                .into_iter()
                .filter_map(|flag| Some((flag.to_string(), block.shift_remove(flag.name())?.to_string()))),
        );
        if let Some(Value::Array(list)) = block.get("ignore_changes") {
            entries.extend(list.iter().map(Value::to_string));
            block.shift_remove("ignore_changes");
        }
    }
    if objects(lifecycle).iter().all(|block| block.is_empty()) {
        resource.shift_remove("lifecycle");
    }
    (entries, flags)
}

fn objects(value: &mut Value) -> Vec<&mut JsonObject> {
    match value {
        Value::Array(elements) => elements.iter_mut().filter_map(Value::as_object_mut).collect(),
        other => other.as_object_mut().into_iter().collect(),
    }
}

fn labelled(value: &mut Value) -> impl Iterator<Item = &mut Value> {
    objects(value).into_iter().flatten().filter(|(label, _)| *label != "//").map(|(_, inner)| inner)
}

/// Whether an object repeats a key. Terraform reads both members, and `serde_json` only the last.
pub fn repeats_a_key(bytes: &[u8], value: &Value) -> bool {
    fn colons(value: &Value) -> usize {
        match value {
            Value::String(text) => text.matches(':').count(),
            Value::Array(elements) => elements.iter().map(colons).sum(),
            Value::Object(members) => {
                members.iter().map(|(key, each)| 1 + key.matches(':').count() + colons(each)).sum()
            }
            _ => 0,
        }
    }
    colons(value) != memchr::memchr_iter(b':', bytes).count()
}
