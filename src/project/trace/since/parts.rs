//! What is known of a value, with no trace of the locals, variables and files that it has passed through.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::evaluation::RootEvaluation;
use crate::config::terraform::{Instances, Outline, Repetition, SymbolKind};
use crate::language::eval::{CollectionKind, Derivation, FrameId, Namespace, Resolver, Value, Whole, spellings};
use crate::plan::decoded;
use crate::project::trace::matching::is_block;
use crate::system::limits;

/// Stands for an unknown part of a text.
pub(super) const HOLE: &str = "\0";
/// The unknown values that are followed for one attribute. Those that share their inputs multiply.
const MOST_FOLLOWED: usize = 10_000;
/// Their results tell nothing of the values in their arguments.
const MEASURING: [&str; 3] = ["keys", "length", "contains"];
/// Its arguments say where a state is kept, and not what is in it.
const REMOTE_STATE: &str = "terraform_remote_state";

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
    Computed(ReferredResource),
    Unknown,
}

pub(super) struct ReferredResource {
    /// It is the same for one instance of a module in both versions of the code.
    pub module: u64,
    pub address: Arc<str>,
    pub key: Option<String>,
    /// What else there is to refer to.
    pub outline: Arc<Outline>,
    pub instances: Arc<Instances>,
}

/// `None` is a key that is not known.
type Steps<'s> = &'s [Option<String>];

struct PartsReader<'r, 'a> {
    root: &'r mut RootEvaluation<'a>,
    followed: usize,
    depth: usize,
}

impl Parts {
    /// Of the part of `value` that the steps lead to.
    pub fn of(root: &mut RootEvaluation, value: &Value, steps: Steps) -> Self {
        PartsReader { root, followed: 0, depth: 0 }.parts(value, steps)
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
                    None => Form::Scalar(with_plain_line_ends(&text)).into(),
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
            Whole::Text(pieces, read) => {
                let mut texts: Vec<_> = spellings(pieces, HOLE).iter().map(|text| with_plain_line_ends(text)).collect();
                texts.sort();
                // The text of a template in a hole is among the pieces already.
                let inner = |hole: Parts| if let Form::Text(_, holes) = hole.form { holes } else { vec![hole] };
                Form::Text(texts, self.all(read, &[]).into_iter().flat_map(inner).collect()).into()
            }
            Whole::Operation(name, operands) => self.operation(name, operands, steps),
        }
    }

    /// The steps lead into whichever operand the result is taken from.
    fn operation(&mut self, name: &str, operands: &[Value], steps: Steps) -> Parts {
        let operands = match (name, operands) {
            _ if MEASURING.contains(&name) => return Form::Unknown.into(),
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
            Namespace::Data(Some(data_type)) if data_type != REMOTE_STATE => self.of_data(frame, data_type, name, rest),
            Namespace::Outputs => {
                let output = self.root.evaluator.attribute(Value::Namespace(frame, Namespace::Outputs), name);
                Some(self.parts(&output.unwrap_or_else(Value::Unresolved), rest))
            }
            _ => None,
        }
    }

    /// A data source gives the same for the same arguments.
    fn of_data(&mut self, frame: FrameId, data_type: &str, name: &str, steps: Steps) -> Option<Parts> {
        let outline = self.root.outline(frame);
        let blocks = outline.get(SymbolKind::Data, &format!("{data_type}.{name}"))?;
        let instances = self.root.evaluator.instances(frame, &blocks);
        let (key, steps) = match instances.repetition {
            Repetition::Once => (&None, steps),
            Repetition::Count | Repetition::ForEach => steps.split_first()?,
        };
        let instance = self.root.instance(frame, &blocks, if instances.open.is_some() { &None } else { key })?;
        let arguments = self.root.attributes(frame, (&blocks, &instance), |_| true);
        Some(Form::Operation(format!("data.{data_type} {steps:?}"), vec![self.parts(&arguments, &[])]).into())
    }

    /// The first step is the instance's key.
    fn of_resource(&mut self, frame: FrameId, address: &Arc<str>, steps: Steps) -> Option<Parts> {
        let [key, Some(attribute), rest @ ..] = steps else { return None };
        let outline = self.root.outline(frame);
        let blocks = outline.get(SymbolKind::Resource, address)?;
        let instances = self.root.evaluator.instances(frame, &blocks);
        let instance = self.root.instance(frame, &blocks, if instances.open.is_some() { &None } else { key })?;
        let block = self.root.attributes(frame, (&blocks, &instance), |name| name == attribute);
        let written = self.parts(&block, &[&[Some(attribute.clone())], rest].concat());
        if !matches!(written.form, Form::Absent | Form::Empty) {
            return Some(written);
        }
        let (module, address) = (self.root.evaluator.resolver.label(frame), Arc::clone(address));
        Some(
            Form::Computed(ReferredResource {
                module,
                address,
                key: key.clone(),
                outline: Arc::clone(&outline),
                instances,
            })
            .into(),
        )
    }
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

/// Git may have checked the file out with other line ends than it has stored.
fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n")
}
