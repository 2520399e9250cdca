//! What is known of a value, with no trace of the locals, variables and files that it has passed through.

use std::collections::BTreeMap;

use super::evaluation::{AddressStep, BlockInModule, RootEvaluation};
use crate::language::eval::{CollectionKind, Derivation, FrameId, Namespace, Value, Whole, spellings};
use crate::language::syntax::AttrPath;
use crate::plan::decoded;
use crate::project::trace::matching::is_block;
use crate::system::limits;
use crate::system::paths::slashed;

/// Stands for an unknown part of a text.
pub(super) const HOLE: &str = "\0";
/// The unknown values that are followed for one attribute. Those that share their inputs multiply.
const MOST_FOLLOWED: usize = 10_000;
/// Their results tell nothing of the values in a collection.
const MEASURING: [&str; 3] = ["keys", "length", "contains"];
/// The arguments of these data sources say where something is kept, and not what it is.
const LOCATED_DATA: [&str; 5] =
    ["terraform_remote_state", "local_file", "local_sensitive_file", "archive_file", "external"];
/// It is valid JSON inside a string and outside, and stands in no real text.
const HOLE_IN_JSON: &str = "7304619582";

/// `"${aws_vpc.main.id}-${local.suffix}"` is the text `…-web` with one hole, which is an attribute of a resource.
pub(super) struct Parts {
    pub form: Form,
    /// The value itself, and then those that it is reached through. Their trails lead to the code.
    pub values: Vec<Value>,
}

pub(super) enum Form {
    /// Nothing sets it.
    Absent,
    /// A null, an empty text or an empty list. Providers take one for another.
    Empty,
    Scalar(String),
    List(Vec<Parts>),
    Object(BTreeMap<String, Parts>),
    /// An unknown key picks one of these.
    OneOf(BTreeMap<String, Parts>),
    /// Each way in which a template may turn out, and what goes into its holes.
    Text(Vec<String>, Vec<Parts>),
    /// A function, an operator or a data source, with its operands.
    Operation(String, Vec<Parts>),
    /// An attribute that the provider computes.
    Computed(ReferredAttribute),
    Unknown,
}

pub(super) struct ReferredAttribute {
    pub address: Vec<AddressStep>,
    pub name: String,
}

/// `None` is a key that is not known.
type Steps<'s> = &'s [Option<String>];

struct PartsReader<'r, 'a> {
    root: &'r mut RootEvaluation<'a>,
    followed: usize,
    depth: usize,
}

impl Parts {
    /// Of one attribute, or of them all.
    pub fn of_block(root: &mut RootEvaluation, block: &BlockInModule, path: Option<&AttrPath>) -> Self {
        let value = root.attributes(block, path.map(AttrPath::root));
        let steps: Vec<_> = path.iter().flat_map(|path| path.steps()).map(|step| Some(step.as_key())).collect();
        PartsReader { root, followed: 0, depth: 0 }.parts(&value, &steps)
    }
}

impl From<Form> for Parts {
    fn from(form: Form) -> Self {
        Self { form, values: Vec::new() }
    }
}

impl PartsReader<'_, '_> {
    fn parts(&mut self, value: &Value, steps: Steps) -> Parts {
        if self.depth == limits::NESTING {
            return Form::Unknown.into();
        }
        self.depth += 1;
        let mut parts = self.read(value, steps);
        self.depth -= 1;
        parts.values.push(value.clone());
        parts
    }

    fn all(&mut self, values: &[Value], steps: Steps) -> Vec<Parts> {
        values.iter().map(|value| self.parts(value, steps)).collect()
    }

    fn read(&mut self, value: &Value, steps: Steps) -> Parts {
        if let Some(inside) = value.before_encoding() {
            return self.parts(inside, steps);
        }
        let merged = match value.form() {
            Some(CollectionKind::Open(rest)) => Some(Value::Unresolved(rest.clone())),
            _ => None,
        };
        match value.plain() {
            Value::Unresolved(_) => self.unknown(value, steps),
            _ if let Some(merged) = merged.filter(|merged| merged.computation().is_some()) => {
                self.unknown(&merged, steps)
            }
            Value::Namespace(frame, namespace) => {
                self.in_namespace(*frame, namespace, steps).unwrap_or(Form::Unknown.into())
            }
            Value::List(_) | Value::Object(_) => self.collection(value, steps),
            Value::Null => Form::Empty.into(),
            _ if !steps.is_empty() => Form::Unknown.into(),
            scalar => {
                let text = scalar.text().unwrap_or_default();
                match decoded(&text) {
                    Some(json) => self.parts(&Value::from_json(&json), &[]),
                    None if text.is_empty() => Form::Empty.into(),
                    None => Form::Scalar(self.plain_text(&text)).into(),
                }
            }
        }
    }

    fn collection(&mut self, value: &Value, steps: Steps) -> Parts {
        let form = match (value, steps) {
            (Value::List(list), []) if list.items.is_empty() => Form::Empty,
            (Value::List(list), []) => Form::List(self.all(&list.items, &[])),
            (Value::Object(object), []) => {
                Form::Object(object.items.iter().map(|(key, member)| (key.clone(), self.parts(member, &[]))).collect())
            }
            (Value::List(list), [Some(step), rest @ ..]) => match (step.parse::<usize>(), &list.items[..]) {
                (Ok(index), elements) if let Some(element) = elements.get(index) => return self.parts(element, rest),
                // A block of which there can be only one is named without an index.
                (Err(_), [only]) if is_block(only) => return self.parts(only, steps),
                _ => Form::Absent,
            },
            (Value::Object(object), [Some(step), rest @ ..]) => match object.items.get(step) {
                Some(member) => return self.parts(member, rest),
                // JSON has a single block as an object.
                None if step == "0" && !rest.is_empty() => return self.collection(value, rest),
                None => Form::Absent,
            },
            (_, [_, rest @ ..]) => {
                let pairs = value.pairs().unwrap_or_default();
                let keyed = pairs.iter().filter_map(|(key, member)| Some((key.text().ok()?, member)));
                Form::OneOf(keyed.map(|(key, member)| (key, self.parts(member, rest))).collect())
            }
            _ => Form::Unknown,
        };
        form.into()
    }

    fn unknown(&mut self, value: &Value, steps: Steps) -> Parts {
        self.followed += 1;
        let Some(node) = value.trail().filter(|_| self.followed < MOST_FOLLOWED) else { return Form::Unknown.into() };
        let Some(computation) = &node.computation else {
            return match (&node.derivation, &node.inputs[..]) {
                (Derivation::Reference { frame, block, steps: own }, _) => {
                    let own = own.iter().map(|step| Some(step.clone()).filter(|step| !step.is_empty()));
                    let steps: Vec<_> = own.chain(steps.iter().cloned()).collect();
                    self.of_resource(*frame, block, &steps).unwrap_or(Form::Unknown.into())
                }
                // It has only been converted to a type.
                (Derivation::Pending, [original]) => self.parts(original, steps),
                _ => Form::Unknown.into(),
            };
        };
        let steps = &[&computation.steps, steps].concat();
        match &*computation.whole {
            Whole::Value(whole) => self.parts(whole, steps),
            Whole::Text(..) if !steps.is_empty() => Form::Unknown.into(),
            Whole::Text(pieces, read) => self.text(&spellings(pieces, HOLE), read),
            Whole::Operation(name, operands) => self.operation(name, operands, steps),
        }
    }

    fn text(&mut self, spellings: &[String], holes: &[Value]) -> Parts {
        let compact = |text: &String| {
            let json =
                decoded(&text.replace(HOLE, HOLE_IN_JSON)).map(|json| json.to_string().replace(HOLE_IN_JSON, HOLE));
            self.plain_text(json.as_ref().unwrap_or(text))
        };
        let mut texts: Vec<_> = spellings.iter().map(compact).collect();
        texts.sort();
        // The text of a template in a hole is among the pieces already.
        let inner = |hole: Parts| if let Form::Text(_, holes) = hole.form { holes } else { vec![hole] };
        Form::Text(texts, self.all(holes, &[]).into_iter().flat_map(inner).collect()).into()
    }

    /// Without the line ends that git has checked it out with, and without the folders that `path.module` has put into it.
    fn plain_text(&self, text: &str) -> String {
        let mut text = text.replace("\r\n", "\n");
        for root in
            self.root.view.version.uses.graph.roots.iter().map(|root| slashed(root) + "/").filter(|root| root != "/")
        {
            while let Some(start) = text.find(&root) {
                let rest = &text[start + root.len()..];
                let path =
                    rest.split(|each: char| each.is_whitespace() || "\"'".contains(each)).next().unwrap_or_default();
                let end = start + root.len() + path.rfind('/').map_or(0, |slash| slash + 1);
                text.replace_range(start..end, "");
            }
        }
        text
    }

    /// The steps lead into whichever operand the result is taken from.
    fn operation(&mut self, name: &str, operands: &[Value], steps: Steps) -> Parts {
        let operands = match (name, operands) {
            (_, [collection, ..]) if MEASURING.contains(&name) && !collection.is_scalar() => {
                return Form::Unknown.into();
            }
            ("format", [spec, values @ ..])
                if let Some((text, holes)) = formatted(spec, values).filter(|_| steps.is_empty()) =>
            {
                return self.text(&[text], &holes);
            }
            ("concat", lists) if steps.is_empty() => return concatenated(self.all(lists, steps)),
            ("merge", maps) => return merged(self.all(maps, steps), steps),
            ("lookup" | "element", [collection, key, default @ ..]) => {
                let picked = self.parts(collection, &[&[key.text().ok()], steps].concat());
                [picked].into_iter().chain(self.all(default, steps)).collect()
            }
            _ => self.all(operands, steps),
        };
        Form::Operation(name.to_owned(), operands).into()
    }

    fn in_namespace(&mut self, frame: FrameId, namespace: &Namespace, steps: Steps) -> Option<Parts> {
        let [Some(name), rest @ ..] = steps else { return None };
        match namespace {
            Namespace::Data(Some(data_type)) if !LOCATED_DATA.contains(&data_type.as_str()) => {
                self.of_data(frame, data_type, name, rest)
            }
            Namespace::Outputs => {
                let output = self.root.evaluator.attribute(Value::Namespace(frame, Namespace::Outputs), name);
                Some(self.parts(&output.unwrap_or_else(Value::Unresolved), rest))
            }
            _ => None,
        }
    }

    /// If the instances cannot be told apart, the one that stands for all.
    fn instance(&mut self, frame: FrameId, block: &str, key: &Option<String>) -> Option<BlockInModule> {
        let step = |key| AddressStep { block: block.to_owned(), key };
        self.root.instance(frame, &step(key.clone())).or_else(|| self.root.instance(frame, &step(None)))
    }

    /// A data source gives the same for the same arguments.
    fn of_data(&mut self, frame: FrameId, data_type: &str, name: &str, steps: Steps) -> Option<Parts> {
        let block = format!("data.{data_type}.{name}");
        let (key, steps) = if self.root.is_repeated(frame, &block) { steps.split_first()? } else { (&None, steps) };
        let instance = self.instance(frame, &block, key)?;
        let arguments = self.root.attributes(&instance, None);
        Some(Form::Operation(format!("data.{data_type} {steps:?}"), vec![self.parts(&arguments, &[])]).into())
    }

    /// The first step is the instance's key.
    fn of_resource(&mut self, frame: FrameId, block: &str, steps: Steps) -> Option<Parts> {
        let ([key, Some(name), ..], false) = (steps, block.starts_with("module.")) else { return None };
        let instance = self.instance(frame, block, key)?;
        let attributes = self.root.attributes(&instance, Some(name));
        let written = self.parts(&attributes, &steps[1..]);
        if !matches!(written.form, Form::Absent | Form::Empty) {
            return Some(written);
        }
        Some(Form::Computed(ReferredAttribute { address: self.root.address_of(&instance), name: name.clone() }).into())
    }
}

/// What `format` gives as a template, if it has only the plain verbs.
fn formatted(spec: &Value, values: &[Value]) -> Option<(String, Vec<Value>)> {
    let spec = spec.text().ok()?;
    let mut pieces = spec.split('%');
    let (mut text, mut holes, mut values) = (pieces.next()?.to_owned(), Vec::new(), values.iter());
    for piece in pieces {
        let value = values.next()?;
        match value.text() {
            Ok(known) => text += &known,
            Err(_) => {
                text += HOLE;
                holes.push(value.clone());
            }
        }
        text += piece.strip_prefix(['s', 'd', 'v'])?;
    }
    Some((text, holes))
}

/// The elements that are known come first, however they were grouped, and then the lists that are not known.
fn concatenated(lists: Vec<Parts>) -> Parts {
    let (mut elements, mut values, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for list in lists {
        match list.form {
            Form::List(own) => {
                elements.extend(own);
                values.extend(list.values);
            }
            Form::Empty => {}
            _ => others.push(list),
        }
    }
    let known = Parts { form: Form::List(elements), values };
    Form::Operation("concat".to_owned(), [known].into_iter().chain(others).collect()).into()
}

/// A map that is not known is taken to replace none of the keys that are.
fn merged(maps: Vec<Parts>, steps: Steps) -> Parts {
    let mut telling = maps.into_iter().filter(|map| !matches!(map.form, Form::Absent | Form::Empty | Form::Unknown));
    if !steps.is_empty() {
        return telling.next_back().unwrap_or(Form::Absent.into());
    }
    let (mut members, mut others) = (BTreeMap::new(), Vec::new());
    for map in telling {
        match map.form {
            Form::Object(own) => members.extend(own),
            _ => others.push(map),
        }
    }
    // No key that is written is a hole, so this one is free for the maps that are known in part.
    members.insert(HOLE.to_owned(), Form::Operation("merge".to_owned(), others).into());
    Form::Object(members).into()
}
