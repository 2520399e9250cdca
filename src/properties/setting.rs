//! A value that is set is there for another parser too, and the rest of the file is as it was.

use hcl::eval::{Context, Evaluate};
use hcl_edit::Span as _;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::visit::{Visit, visit_expr};
use serde_json::{Value, json};

use super::editing::read_by_both;
use super::reference::{self, Meaning};
use crate::language::edit::{Argument, ArgumentEdit, BlockEdit, Edits, NestedBlock, aligned, refusals, rewrite};
use crate::language::syntax::{DataFormat, Document, Item, ItemId, Step, expression};
use crate::system::text::{Span, Text};

/// A kind of file that is one value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueFile {
    Tfvars,
    Json,
    Yaml,
}

/// What is to be done somewhere in a value. The numbers choose the place and the edits.
#[derive(Debug, Clone)]
pub struct ValueToSet {
    pub choices: Vec<u8>,
    /// The keys and the values to write. Neither is empty.
    pub keys: Vec<String>,
    pub values: Vec<Value>,
}

impl ValueFile {
    fn scan(self, bytes: &[u8]) -> Option<Document> {
        let text = Text::new(bytes);
        match self {
            Self::Tfvars => Document::native(&text).ok(),
            Self::Json => Document::data(&text, DataFormat::Json).ok(),
            Self::Yaml => Document::data(&text, DataFormat::Yaml).ok(),
        }
    }

    /// The file's value, as another parser reads it.
    fn value(self, bytes: &[u8]) -> Option<Value> {
        match self {
            Self::Tfvars if reference::misreads_indented_heredoc(bytes) => None,
            Self::Tfvars => {
                let body = hcl::Body::from(reference::native(bytes)?);
                let argument = |item: &hcl::Structure| {
                    let argument = item.as_attribute()?;
                    Some((argument.key().to_owned(), json!(argument.expr().evaluate(&Context::new()).ok()?)))
                };
                body.iter().map(argument).collect()
            }
            Self::Json => reference::json(bytes).filter(|value| !reference::repeats_a_key(bytes, value)),
            Self::Yaml => reference::yaml(bytes),
        }
    }
}

/// Chooses edits, and makes them to the value as well.
struct EditChooser<'a> {
    request: &'a ValueToSet,
    used: usize,
    edits: BlockEdit,
    removes: bool,
}

impl EditChooser<'_> {
    fn choose(&mut self, count: usize) -> usize {
        self.used += 1;
        usize::from(self.request.choices.get(self.used - 1).copied().unwrap_or_default()) % count
    }

    fn any_value(&mut self) -> Value {
        self.request.values[self.choose(self.request.values.len())].clone()
    }

    /// `path` is `None` inside a value that is set as a whole.
    fn record(&mut self, path: Option<&[Step]>, edit: ArgumentEdit) {
        if let Some(path) = path {
            self.edits.merge(BlockEdit::of(Argument::data().below(path.iter().cloned()), edit));
        }
    }

    /// `None` if the value is taken out.
    fn member(&mut self, old: &Value, path: Option<&[Step]>) -> Option<Value> {
        let new = match self.choose(8) {
            0..=2 => return Some(old.clone()),
            3 | 4 => return Some(self.members(old, path)),
            5 => Some(self.members(old, None)),
            6 => Some(self.any_value()),
            _ => None,
        };
        self.removes |= new.is_none() || old.is_array() || old.is_object();
        self.record(path, new.clone().map_or(ArgumentEdit::Unset, |new| ArgumentEdit::Set(new, None)));
        new
    }

    fn members(&mut self, old: &Value, path: Option<&[Step]>) -> Value {
        let below = |step: Step| path.map(|path| [path, &[step]].concat());
        match old {
            Value::Array(elements) => {
                let mut new = Vec::new();
                for (index, element) in (0..).zip(elements) {
                    if path.is_none() && self.choose(4) == 3 {
                        new.push(self.any_value());
                    }
                    new.extend(self.member(element, below(Step::Index(index)).as_deref()));
                }
                for index in (elements.len() as u64..).take(self.choose(3)) {
                    let value = self.any_value();
                    self.record(below(Step::Index(index)).as_deref(), ArgumentEdit::Set(value.clone(), None));
                    new.push(value);
                }
                new.into()
            }
            Value::Object(members) => {
                let mut new = serde_json::Map::new();
                for (key, member) in members {
                    new.extend(
                        self.member(member, below(Step::Key(key.clone())).as_deref()).map(|each| (key.clone(), each)),
                    );
                }
                for count in 0..self.choose(3) {
                    // At the top of a `.tfvars` file, a key has to be a name.
                    let key = match path {
                        Some([]) => format!("new_{count}"),
                        _ => self.request.keys[self.choose(self.request.keys.len())].clone(),
                    };
                    if !members.contains_key(&key) && !new.contains_key(&key) {
                        let value = self.any_value();
                        self.record(below(Step::Key(key.clone())).as_deref(), ArgumentEdit::Set(value.clone(), None));
                        new.insert(key, value);
                    }
                }
                new.into()
            }
            scalar => scalar.clone(),
        }
    }
}

/// Makes the edits that `request` chooses, and returns the new text and its value. It is `Ok(None)` if the other
/// parser does not read the file, and an error that shows the edits if they are refused.
pub fn edits_take_effect(bytes: &[u8], kind: ValueFile, request: &ValueToSet) -> Result<Option<(Text, Value)>, String> {
    let Some((document, old)) = kind.scan(bytes).zip(kind.value(bytes)) else { return Ok(None) };
    let mut chooser = EditChooser { request, used: 0, edits: BlockEdit::default(), removes: false };
    let expected = chooser.members(&old, Some(&[]));
    let new = rewrite(&document, &Edits::from([(ItemId::FILE, chooser.edits.clone())]));
    let new = new.map_err(|error| format!("{error}\n{}\n--- {:?}", document.text.whole(), chooser.edits))?;

    let versions =
        || format!("\n--- old\n{}\n--- new\n{}\n--- {:?}", document.text.whole(), new.whole(), chooser.edits);

    let actual = kind.value(&new).unwrap_or_else(|| panic!("the result cannot be read:{}", versions()));
    assert!(is_equivalent(&actual, &expected), "{actual} is not {expected}:{}", versions());
    let each: Vec<_> = chooser.edits.iter().map(|(argument, edit)| (ItemId::FILE, argument, edit)).collect();
    assert!(refusals(&document, &each).iter().all(Option::is_none), "an edit is refused by itself:{}", versions());

    let count = |text: &Text, pattern: &str| memchr::memmem::find_iter(text, pattern).count();
    let is_crlf = |text: &Text| count(text, "\n") == count(text, "\r\n");
    assert_eq!(new.start(), document.text.start(), "the BOM is not kept:{}", versions());
    assert!(!bytes.contains(&b'\n') || !is_crlf(&document.text) || is_crlf(&new), "CRLF is not kept:{}", versions());
    assert!(
        chooser.removes || count(&new, "# note") >= count(&document.text, "# note"),
        "a comment is lost:{}",
        versions()
    );
    if kind == ValueFile::Tfvars && *aligned(&document.text) == *document.text {
        assert!(*aligned(&new) == *new, "the alignment is not kept:{}", versions());
    }
    Ok(Some((new, expected)))
}

/// Whether the values are equal once Terraform has converted between strings, numbers and booleans, and has decoded
/// the JSON in a string.
pub fn is_equivalent(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_equivalent(one, other))
        }
        (Value::Object(one), Value::Object(other)) => {
            let is_in_other =
                |(key, one): (&String, &Value)| other.get(key).is_some_and(|other| is_equivalent(one, other));
            one.len() == other.len() && one.iter().all(is_in_other)
        }
        (Value::Number(one), Value::Number(other)) => one.as_f64() == other.as_f64(),
        (Value::String(_), Value::String(_)) | (_, Value::Null) | (Value::Null, _) => actual == expected,
        (Value::String(text), other) | (other @ (Value::Number(_) | Value::Bool(_)), Value::String(text)) => {
            serde_json::from_str(text).is_ok_and(|decoded| is_equivalent(&decoded, other))
        }
        _ => actual == expected,
    }
}

/// Gives each resource a new argument and a new nested block, and takes both out again. Returns the text with them,
/// or `None` unless both parsers read the file.
pub fn add_then_remove_items(bytes: &[u8], is_json: bool, value: &Value) -> Option<Text> {
    let old = read_by_both(bytes, is_json).filter(|_| memchr::memmem::find(bytes, b"adopted").is_none())?;
    let edited = |document: &Document, edit: &BlockEdit| {
        let edits = document.blocks("resource").map(|resource| (resource.id(), edit.clone())).collect();
        let new = rewrite(document, &edits).unwrap_or_else(|error| panic!("{error}:\n{}", document.text.whole()));
        read_by_both(&new, is_json).unwrap_or_else(|| panic!("the result cannot be read:\n{}", new.whole()))
    };
    let both = |argument: ArgumentEdit, block: ArgumentEdit| {
        let mut edit = BlockEdit::of(Argument::named("adopted"), argument);
        edit.merge(BlockEdit::of(Argument::block([NestedBlock::new("adopted_block", 0)]), block));
        edit
    };
    let additions = both(ArgumentEdit::Set(value.clone(), None), ArgumentEdit::Set(json!({ "a": value }), None));
    let new = edited(&old.document, &additions);
    let has_argument = |resource: Item| resource.argument("adopted").is_some();
    assert!(new.document.blocks("resource").all(has_argument), "nothing is added:\n{}", new.document.text.whole());
    assert!(*edited(&new.document, &additions).document.text == *new.document.text, "a second run is not quiet");
    let restored = edited(&new.document, &both(ArgumentEdit::Unset, ArgumentEdit::Unset));
    let text = &restored.document.text;
    assert!(Meaning::of(text, is_json) == Meaning::of(bytes, is_json), "the file is not restored:\n{}", text.whole());
    Some(new.document.text.clone())
}

/// Sets each literal of an expression by the span that `hcl-edit` gives it. Returns whether both parsers read it.
pub fn each_literal_can_be_set(expression: &str) -> bool {
    struct LiteralSpans(Vec<Span>);
    impl Visit for LiteralSpans {
        fn visit_expr(&mut self, node: &Expression) {
            if expression::scalar(node).is_some() {
                self.0.extend(node.span());
            } else {
                visit_expr(self, node);
            }
        }

        fn visit_object_key(&mut self, _: &ObjectKey) {}
    }

    let Ok(document) = Document::native(&Text::new(format!("a = {expression}\n"))) else { return false };
    let Some(parsed) = document.argument("a").and_then(|argument| argument.expression().ok()) else { return false };
    let mut spans = LiteralSpans(Vec::new());
    // The parts of a heredoc that is the whole expression are counted from its first line.
    if !expression.starts_with("<<") {
        visit_expr(&mut spans, &parsed);
    }
    for span in spans.0 {
        let edit = BlockEdit::of(Argument::named("a").part(Some(span.clone())), ArgumentEdit::Set(json!("new"), None));
        let new = rewrite(&document, &Edits::from([(ItemId::FILE, edit)]));
        let new = new.unwrap_or_else(|error| panic!("{error}: {span:?} of {expression}"));
        let expected = format!("a = {}\"new\"{}\n", &expression[..span.start], &expression[span.end..]);
        assert!(new.whole().split_whitespace().eq(expected.split_whitespace()), "{}\nis not\n{expected}", new.whole());
    }
    true
}

/// For a fuzzer, whose input is only the file: its bytes choose the edits too. Any edit may be refused.
#[cfg(any(fuzzing, test))]
pub fn set_somehow(bytes: &[u8], kind: ValueFile) {
    let request = ValueToSet {
        choices: bytes.iter().rev().copied().collect(),
        keys: ["b", "no", "c: ${d}"].map(str::to_owned).into(),
        values: vec![
            json!(-1.5),
            json!("yes"),
            json!("a\n${b}\n"),
            json!(null),
            json!([1, {}]),
            json!({"a": {"b": "#"}}),
        ],
    };
    let _ = edits_take_effect(bytes, kind, &request);
}
