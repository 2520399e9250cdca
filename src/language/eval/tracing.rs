//! What the evaluator does in addition when it traces: it gives each result a [`Trail`](super::trail::Trail).
//!
//! A value that an expression only passes on keeps its trail. Any other result is computed from the expression's
//! operands. So a function that this file does not name can hide no reader, and ends the trail.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use hcl_edit::expr::{BinaryOperator, Expression, FuncCall, Traversal, TraversalOperator};
use hcl_edit::template::Element;
use hcl_edit::visit::Visit;
use hcl_edit::{Decorated, Span as _};

use super::collections::{is_blank, merge};
use super::computation::Computation;
use super::evaluator::{Bindings, Evaluator, Resolver};
use super::mentions::Mention;
use super::partial::Piece;
use super::trail::{Anchor, Derivation, ItemKey, TrailNode, ValuePlace, WriteKind, WritePlace};
use super::types::{Type, set_of};
use super::unresolved::{FrameId, Unknown, Unresolved};
use super::value::{CollectionKind, Eval, Namespace, Value};
use crate::language::syntax::expression::scalar;
use crate::language::syntax::{Item, Reference, Step};
use crate::system::digest::digest;

/// What is added to one of their arguments shows in the result.
const JOINING: [&str; 7] = ["merge", "concat", "flatten", "compact", "distinct", "sort", "setunion"];
/// The set of their result does not depend on the order of their one argument.
const KEEPING_ELEMENTS: [&str; 4] = ["flatten", "distinct", "compact", "sort"];
/// They return a scalar argument, or convert it.
const PASSING: [&str; 4] = ["tostring", "tonumber", "tobool", "nonsensitive"];
/// They compare a text with their other argument, or with its keys or elements.
const COMPARING: [&str; 8] =
    ["lookup", "contains", "index", "startswith", "endswith", "strcontains", "regex", "regexall"];
/// The later arguments of `merge` in which a key could win over an earlier one.
const MOST_MASKING_MAPS: usize = 4;

#[derive(Default)]
pub(super) struct Tracer {
    argument: Option<TracedArgument>,
    /// The place of the expression that is being evaluated, if it can be edited.
    place: Option<ValuePlace>,
    /// The place of the member that a list or an object evaluates next.
    next_member: Option<ValuePlace>,
    /// The results that the present expression has used so far.
    operands: Vec<Value>,
    /// Whether the operands are all that the present expression's unknown result is computed from.
    has_all_operands: bool,
    /// Where the key could be added whose absence has last made a reference fail.
    missed: Vec<WritePlace>,
    /// By the function and the file. Each instance of a block may decode the same file.
    decoded: HashMap<(bool, Arc<Path>), Value>,
}

#[derive(Clone, Copy)]
struct TracedArgument {
    key: ItemKey,
    /// The address of its whole expression.
    root: usize,
    /// False in JSON, in a heredoc and in a template file, whose expressions do not know where they are.
    has_spans: bool,
    /// Whether it calls `jsondecode` or `yamldecode`.
    decodes: bool,
}

/// A file that an expression reads, and whose path or contents are not known.
#[derive(Clone)]
pub struct UnknownRead {
    pub path: Vec<Piece>,
    pub place: Option<ValuePlace>,
    pub read_as: ReadAs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReadAs {
    Text,
    /// JSON or YAML.
    Data,
    /// A Terragrunt file.
    Configuration,
}

impl<H: Resolver> Evaluator<H> {
    /// An evaluator whose values say where they come from. It also keeps a value whose type is uncertain, since
    /// its place is of use all the same.
    pub fn tracing(resolver: H) -> Self {
        let mut evaluator = Self::new(resolver);
        evaluator.tracer = Some(Box::default());
        evaluator
    }

    pub fn is_tracing(&self) -> bool {
        self.tracer.is_some()
    }

    /// Where a key could be added so that the last reference would not have failed.
    pub fn take_missed(&mut self) -> Vec<WritePlace> {
        self.tracer.as_mut().map(|tracer| std::mem::take(&mut tracer.missed)).unwrap_or_default()
    }

    /// Evaluates `inside` as a part of this argument, whose whole expression is `root`.
    pub fn in_argument<T>(&mut self, argument: Item, root: &Expression, inside: impl FnOnce(&mut Self) -> T) -> T {
        let Some(tracer) = &mut self.tracer else { return inside(self) };
        let outer = tracer.argument.replace(TracedArgument {
            key: argument.identity(),
            root: std::ptr::from_ref(root).addr(),
            has_spans: !argument.document.is_json() && !root.is_heredoc_template(),
            decodes: memchr::memmem::find(argument.body_bytes(), b"decode").is_some(),
        });
        let operands = std::mem::take(&mut tracer.operands);
        let result = inside(self);
        if let Some(tracer) = &mut self.tracer {
            (tracer.argument, tracer.operands) = (outer, operands);
        }
        result
    }

    /// Evaluates `inside` in a file that the present argument reads as a template.
    pub(super) fn in_template_file<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let Some(tracer) = &mut self.tracer else { return inside(self) };
        let outer = tracer.argument;
        tracer.argument = outer.map(|argument| TracedArgument { has_spans: false, ..argument });
        let result = inside(self);
        if let Some(tracer) = &mut self.tracer {
            tracer.argument = outer;
        }
        result
    }

    /// An unknown value that is computed from all that the argument's text names. For an argument that has no value.
    pub fn unknown_by_references(&mut self, frame: FrameId, argument: Item, bindings: &Bindings) -> Unresolved {
        let (mut inputs, mut reads_a_file) = (Vec::new(), false);
        for reference in argument.references() {
            match reference {
                Reference::Names(names) => {
                    let bound =
                        bindings.iter().rfind(|(name, _)| *name == names[0]).map(|(_, value)| Ok(value.clone()));
                    let start = bound.unwrap_or_else(|| H::variable(self, frame, &names[0]));
                    let value = names[1..].iter().fold(start, |value, name| {
                        let value = value?;
                        self.attribute(value.clone(), name).or_else(|unresolved| match unresolved {
                            Unresolved::Fault(_) => Ok(value),
                            other => Err(other),
                        })
                    });
                    inputs.push(value.unwrap_or_else(Value::Unresolved));
                }
                Reference::Call(name) => reads_a_file |= reads_files(&name),
            }
        }
        let place = Some(ValuePlace::of(Anchor::Argument(argument.identity())));
        if reads_a_file {
            let read = UnknownRead { path: vec![Piece::Hole], place: place.clone(), read_as: ReadAs::Data };
            self.resolver.note_unknown_read(read);
        }
        let formula = FixedState::default().hash_one(argument.body_bytes());
        let trail = TrailNode { end: place, formula, ..TrailNode::new(Derivation::Computed, inputs) }.into();
        let reason = format!("`{}` cannot be evaluated", argument.name()).into();
        Unknown { reason, may_be_null: true, trail, ..Unknown::default() }.into()
    }

    pub(super) fn evaluate_traced(&mut self, frame: FrameId, expression: &Expression) -> Eval {
        let Some(tracer) = &mut self.tracer else { return self.evaluate_checked(frame, expression) };
        let place = tracer.place_of(expression);
        let end = place.clone().or_else(|| Some(ValuePlace::of(Anchor::Argument(tracer.argument?.key))));
        let outer = (std::mem::replace(&mut tracer.place, place), std::mem::take(&mut tracer.operands));

        let result = match self.evaluate_checked(frame, expression) {
            // The locals of another Terragrunt file may be passed on whole, and would lose their trails on the way.
            Ok(locals @ Value::Namespace(_, Namespace::Locals)) if expression.is_traversal() => self.force(locals),
            result => result,
        };
        let result = Value::member(result.map_err(as_unknown));
        let Some(tracer) = &mut self.tracer else { return result?.known() };
        let (has_all_operands, used) = (std::mem::take(&mut tracer.has_all_operands), tracer.operands.len());
        if matches!(result, Ok(Value::Unresolved(_))) && !has_all_operands {
            self.read_what_was_passed_over(frame, expression, end.as_ref());
        }
        let operands = self.tracer.as_mut().map(|tracer| std::mem::take(&mut tracer.operands)).unwrap_or_default();
        // The first operand of a `for` is its collection, of which only what the passes read counts.
        let first = usize::from(expression.is_for_expr() && !has_all_operands);
        let used = operands.get(first..used).unwrap_or_default();
        let computation =
            result.as_ref().ok().and_then(|value| self.computation(frame, (expression, value), used, &operands));

        let Some(tracer) = &mut self.tracer else { return result?.known() };
        let place = std::mem::replace(&mut tracer.place, outer.0);
        tracer.operands = outer.1;
        if let [left, right, ..] = &operands[..]
            && compares(expression)
        {
            self.note_comparison(left, right);
            self.note_comparison(right, left);
        }
        let value = traced(expression, result?, operands, [place, end], computation);
        if let Some(tracer) = &mut self.tracer {
            tracer.operands.push(value.clone());
        }
        value.known()
    }

    /// What the workspace's name is compared with tells which other workspaces the code knows.
    fn note_comparison(&mut self, text: &Value, other: &Value) {
        let (true, Value::String(text)) = (text.is_from_workspace(), text.plain()) else { return };
        let rivals = match other.plain() {
            _ if other.is_from_workspace() && other.form().is_none() => return,
            Value::Object(object) => object.items.keys().cloned().collect(),
            Value::List(list) => list.items.iter().filter_map(|each| each.text().ok()).collect(),
            // It may be a pattern such as `^(dev|test)$`.
            Value::String(rival) => {
                rival.split(|each: char| !each.is_alphanumeric() && !"-_".contains(each)).map(str::to_owned).collect()
            }
            _ => return,
        };
        self.resolver.note_workspace_rivals(text, rivals);
    }

    /// The evaluator gives up on some forms before it has looked at all that they read.
    fn read_what_was_passed_over(&mut self, frame: FrameId, expression: &Expression, end: Option<&ValuePlace>) {
        match expression {
            Expression::FuncCall(call) if reads_files(call.name.name.as_str()) => {
                let Some(path) = call.args.get(0) else { return };
                let path = self.as_speculation(|evaluator| evaluator.pieces(frame, path));
                let decodes = self.tracer.as_ref().and_then(|tracer| tracer.argument).is_some_and(|each| each.decodes);
                let read_as = match call.name.name.as_str() {
                    "read_terragrunt_config" => ReadAs::Configuration,
                    _ if decodes => ReadAs::Data,
                    _ => ReadAs::Text,
                };
                self.resolver.note_unknown_read(UnknownRead { path, place: end.cloned(), read_as });
            }
            Expression::StringTemplate(_) if only_interpolation(expression) => {}
            Expression::StringTemplate(_)
            | Expression::HeredocTemplate(_)
            | Expression::ForExpr(_)
            | Expression::BinaryOp(_) => {
                let mut reads = Reading::default();
                reads.visit_expr(expression);
                for each in &reads.0 {
                    self.in_template_file(|evaluator| evaluator.speculate(frame, each));
                }
            }
            _ => {}
        }
    }

    /// A `for` that has been through all of its collection is computed from what the passes have read of it.
    pub(super) fn after_all_passes(&mut self) {
        if let Some(tracer) = self.tracer.as_mut().filter(|tracer| !tracer.operands.is_empty()) {
            tracer.operands.remove(0);
            tracer.has_all_operands = true;
        }
    }

    /// Says that the next expression is this member of the list or object that is being evaluated.
    pub(super) fn before_member(&mut self, step: impl FnOnce() -> Option<Step>) {
        if let Some(tracer) = &mut self.tracer {
            tracer.next_member = tracer.place.as_ref().zip(step()).map(|(place, step)| place.below(&[step]));
        }
    }

    /// `operators` begin with the one that has given `result` for `holder`.
    pub(super) fn after_step(&mut self, holder: Value, operators: &[Decorated<TraversalOperator>], result: &mut Eval) {
        if operators.first().is_some_and(|operator| matches!(operator.value(), TraversalOperator::Index(_)))
            && let Some(key) = self.tracer.as_ref().and_then(|tracer| tracer.operands.last()).cloned()
        {
            self.note_comparison(&key, &holder);
        }
        let Some(tracer) = &mut self.tracer else { return };
        match result {
            Err(Unresolved::Fault(_)) if matches!(holder.plain(), Value::Object(_) | Value::Null) => {
                let mut names = operators.iter().enumerate().map(|(position, operator)| match operator.value() {
                    TraversalOperator::GetAttr(name) => Some(Step::Key(name.to_string())),
                    TraversalOperator::Index(Expression::String(key)) => Some(Step::Key(key.value().clone())),
                    TraversalOperator::Index(_) if position == 0 => {
                        Some(Step::Key(tracer.operands.last()?.text().ok()?))
                    }
                    _ => None,
                });
                let (first, rest) = (names.next().flatten(), names.collect::<Option<Vec<_>>>());
                if let Some((first, rest)) = first.zip(rest) {
                    tracer.missed = holder.places_for(first).iter().map(|place| place.below(&rest)).collect();
                }
            }
            Err(unresolved) if is_new(&Value::Unresolved(unresolved.clone())) => {
                let key = match operators.first().map(Decorated::value) {
                    Some(TraversalOperator::GetAttr(name)) => Some(name.to_string()),
                    Some(TraversalOperator::LegacyIndex(index)) => Some(index.value().to_string()),
                    _ => tracer.operands.last().and_then(|key| key.text().ok()),
                };
                *result = Value::Unresolved(unresolved.clone()).into_part_of(&holder, key).known();
                tracer.operands.extend(holder.form().is_some().then_some(holder));
            }
            _ => {}
        }
    }

    /// The object that a namespace has been turned into takes its place among the operands.
    pub(super) fn after_forcing(&mut self, namespace: &Value, object: Value) -> Value {
        let Some(tracer) = &mut self.tracer else { return object };
        let object = object.completed(TrailNode::new(Derivation::Computed, Vec::new()));
        if let Some(operand) = tracer.operands.last_mut().filter(|operand| *operand == namespace) {
            *operand = object.clone();
        }
        object
    }

    /// The result of a conditional. In `var.size != null ? var.size : 25`, the variable could be set instead.
    pub(super) fn taken_branch(&mut self, frame: FrameId, value: Value, [taken, other]: [&Expression; 2]) -> Value {
        self.take_missed();
        let other_value = self.speculate(frame, other);
        let places = match &other_value {
            Value::Unresolved(Unresolved::Fault(_)) => self.take_missed(),
            _ if is_blank(&other_value) && scalar(other).is_none() => other_value.places().to_vec(),
            _ => Vec::new(),
        };
        let examples = [self.example(frame, taken, &value), self.example(frame, other, &other_value)];
        let is_typed =
            !examples.contains(&Value::Null) && !matches!(value.plain(), Value::String(_) | Value::Namespace(..));
        if is_typed { converted_if_certain(&value, &examples) } else { value }.also_at(&places)
    }

    /// The functions that do something special with trails. For any other it returns `None`, and takes the trails off
    /// the scalar arguments.
    pub(super) fn traced_call(&mut self, frame: FrameId, call: &FuncCall, arguments: &mut [Value]) -> Option<Eval> {
        let name = call.name.name.as_str();
        match (name, &*arguments) {
            ("merge", maps) => return Some(merge_traced(maps, H::MERGED_KEY)),
            ("sensitive", [value]) => return Some(Ok(value.amended(&|node, _| node.is_sensitive = true))),
            ("jsonencode", [value]) => return Some(Ok(value.encoded())),
            ("coalesce", values) if let Some(first) = values.iter().position(|each| !is_blank(each)) => {
                let places: Vec<_> = values[..first].iter().flat_map(Value::places).cloned().collect();
                if !matches!(values[first], Value::Unresolved(_)) {
                    let examples = self.examples(frame, call, values);
                    return Some(Ok(converted_if_certain(&values[first], &examples).preferably_at(&places)));
                }
            }
            ("file", [path]) => {
                if let Ok((path, text)) = self.read(frame, path) {
                    return Some(Ok(Value::String(text).with_trail(text_of_file(path))));
                }
            }
            ("fileset", [directory, pattern]) if let Some(files) = self.file_set(frame, directory, pattern) => {
                return Some(Ok(files));
            }
            ("jsondecode", [text]) if let Some(value) = text.before_encoding() => return Some(Ok(value.clone())),
            ("jsondecode" | "yamldecode", [text]) if let Some(path) = file_of(text) => {
                return Some(self.decoded_file(frame, name, text, path));
            }
            (_, [path, ..]) if name == "templatefile" || name.starts_with("file") && reads_files(name) => {
                self.add_file_to_operands(frame, path);
            }
            _ if PASSING.contains(&name) => return None,
            _ => {}
        }
        arguments.iter_mut().for_each(|argument| *argument = argument.plain().clone());
        None
    }

    /// The file may be a large archive, so its digest stands for it.
    fn add_file_to_operands(&mut self, frame: FrameId, path: &Value) {
        let file = path.text().and_then(|path| self.resolver.file(frame, &path));
        if let (Ok(Some((path, text))), Some(tracer)) = (file, &mut self.tracer) {
            let with_any_line_ends: Vec<_> = text.iter().copied().filter(|&byte| byte != b'\r').collect();
            tracer.operands.push(Value::from(digest(with_any_line_ends)).with_trail(text_of_file(path)));
        }
    }

    /// Data files are often read as `for name in fileset(path.module, "teams/*.yaml")`.
    fn file_set(&mut self, frame: FrameId, directory: &Value, pattern: &Value) -> Option<Value> {
        let names = self.resolver.file_set(frame, &directory.text().ok()?, &pattern.text().ok()?)?;
        self.spend(names.len() * size_of::<Value>()).ok()?;
        set_of(names.into_iter().map(Value::from).collect()).ok()
    }

    fn decoded_file(&mut self, frame: FrameId, function: &str, text: &Value, path: Arc<Path>) -> Eval {
        let is_json = function == "jsondecode" || path.extension().is_some_and(|extension| extension == "json");
        let key = (is_json, Arc::clone(&path));
        if let Some(known) = self.tracer.as_ref().and_then(|tracer| tracer.decoded.get(&key)) {
            return Ok(known.clone());
        }
        let value = self.function(frame, function, std::slice::from_ref(text))?.unwrap_or(Value::Null).known()?;
        let value = value.placed_at(&ValuePlace::of(if is_json { Anchor::Json(path) } else { Anchor::Yaml(path) }));
        if let Some(tracer) = &mut self.tracer {
            tracer.decoded.insert(key, value.clone());
        }
        Ok(value)
    }
}

impl Tracer {
    fn place_of(&mut self, expression: &Expression) -> Option<ValuePlace> {
        if let Some(member) = self.next_member.take() {
            return Some(member);
        }
        let argument = self.argument?;
        let whole = ValuePlace::of(Anchor::Argument(argument.key));
        if std::ptr::from_ref(expression).addr() == argument.root {
            return Some(whole);
        }
        Some(ValuePlace { part: Some(expression.span().filter(|_| argument.has_spans)?), ..whole })
    }
}

impl Value {
    /// What `jsonencode` gives.
    pub fn encoded(&self) -> Self {
        let text = match self.to_json() {
            Ok(json) => Self::from(json.to_string()),
            Err(unresolved) => Self::Unresolved(as_unknown(unresolved).derived(|_| ())),
        };
        text.with_trail(TrailNode::new(Derivation::Encoded, vec![self.clone()]))
    }

    /// The argument of the `jsonencode` that has made this text.
    pub fn before_encoding(&self) -> Option<&Self> {
        self.trail().filter(|node| node.derivation == Derivation::Encoded)?.inputs.first()
    }
}

/// `merge`, where each member could also be written into one of the maps after its own.
pub fn merge_traced(maps: &[Value], kind: WriteKind) -> Eval {
    let with_later_places = |(position, map): (usize, &Value)| {
        let mut map = map.plain().clone();
        let later = || maps[position + 1..].iter().rev().take(MOST_MASKING_MAPS);
        if let Value::Object(object) = &mut map
            && later().any(|each| !each.places().is_empty())
        {
            for (key, member) in &mut Arc::make_mut(object).items {
                let places = later().flat_map(|each| each.places_for(Step::Key(key.clone())));
                *member = member.also_at(&places.map(|place| WritePlace { kind, ..place }).collect::<Vec<_>>());
            }
        }
        map
    };
    merge(&maps.iter().enumerate().map(with_later_places).collect::<Vec<_>>())
}

/// Completes the trail of an expression's result. `place` is where it can be edited, and `end` where it is shown.
fn traced(
    expression: &Expression,
    value: Value,
    mut operands: Vec<Value>,
    [place, end]: [Option<ValuePlace>; 2],
    computation: Option<Computation>,
) -> Value {
    let is_unknown = matches!(value, Value::Unresolved(_));
    let is_closed = !is_unknown && !matches!(value.form(), Some(CollectionKind::Open(_)));
    let is_written = matches!(expression, Expression::Array(_) | Expression::Object(_)) || scalar(expression).is_some();
    if is_written && is_closed {
        let node = place.map_or_else(|| TrailNode::new(Derivation::Computed, Vec::new()), TrailNode::written_at);
        let is_from_workspace = operands.iter().any(Value::is_from_workspace);
        return value.with_trail(TrailNode { end, is_from_workspace, ..node });
    }
    if is_unknown && let Some(node) = as_unordered(expression, &value) {
        return value.with_trail(node);
    }
    if !is_new(&value)
        && let Some(pickers) = pickers(expression, &operands)
    {
        return picked(value, pickers, end);
    }

    let places = match expression {
        Expression::Object(_) => place.map(|place| WritePlace::new(place, WriteKind::Existing)).into_iter().collect(),
        Expression::FuncCall(call) if JOINING.contains(&call.name.name.as_str()) => places_of_parts(&operands),
        Expression::ForExpr(_) => operands.first().map(Value::places).unwrap_or_default().to_vec(),
        _ => Vec::new(),
    };
    // A reference is computed from the part that it names, and not from all that it starts with.
    if expression.is_traversal() && !operands.is_empty() {
        operands.remove(0);
    }
    let formula =
        if value.has_unknown_parts() { FixedState::default().hash_one(expression.to_string().trim()) } else { 0 };
    let mut node = TrailNode { end, formula, computation, ..TrailNode::new(Derivation::Computed, operands) };
    if !is_new(&value) {
        node.inputs.push(value.clone());
        return value.with_trail(node);
    }
    let value = value.completed(node);
    match value.trail() {
        Some(node) if is_unknown && !node.is_unreadable && is_call_of(expression, &KEEPING_ELEMENTS) => {
            let node = TrailNode { derivation: Derivation::SameElements, ..node.clone() };
            value.with_trail(node)
        }
        Some(node) if !places.is_empty() && !is_unknown => {
            let node = TrailNode { places, ..node.clone() };
            value.with_trail(node)
        }
        _ => value,
    }
}

/// The trail of an unknown result such as that of `toset(flatten(lists))`, which is the same for any order of `lists`.
fn as_unordered(expression: &Expression, value: &Value) -> Option<TrailNode> {
    // `toset` passes an unknown list on as it is.
    let node = value.trail().filter(|_| is_call_of(expression, &["toset"]))?;
    let (mut list, mut formula) = (value, 0);
    while let Some(inner) = list.trail().filter(|inner| inner.derivation == Derivation::SameElements) {
        (list, formula) = (inner.inputs.first()?, FixedState::default().hash_one((formula, inner.formula)));
    }
    let inputs = list.list().ok()?.to_vec();
    Some(TrailNode { derivation: Derivation::Unordered, inputs, formula, ..node.clone() })
}

fn is_call_of(expression: &Expression, names: &[&str]) -> bool {
    let call = expression.as_func_call().filter(|call| !call.name.is_namespaced() && !call.args.expand_final());
    call.is_some_and(|call| names.contains(&call.name.name.as_str()))
}

/// The value in the type that fits all the examples, or as it is if that type is not known.
pub(super) fn converted_if_certain(value: &Value, examples: &[Value]) -> Value {
    let converted = Type::common(&examples.iter().collect::<Vec<_>>()).and_then(|common| common.convert(value));
    converted.and_then(Value::known).unwrap_or_else(|_| value.clone())
}

fn compares(expression: &Expression) -> bool {
    match expression {
        Expression::BinaryOp(binary) => matches!(*binary.operator, BinaryOperator::Eq | BinaryOperator::NotEq),
        Expression::FuncCall(call) => COMPARING.contains(&call.name.name.as_str()),
        _ => false,
    }
}

pub(super) fn is_new(value: &Value) -> bool {
    value.trail().is_none_or(|node| node.derivation == Derivation::Pending)
}

/// The operands that decide which value the expression passes on. `None` if it passes none on.
fn pickers<'v>(expression: &Expression, operands: &'v [Value]) -> Option<&'v [Value]> {
    let range = match expression {
        Expression::Variable(_) | Expression::Parenthesis(_) => 0..0,
        Expression::StringTemplate(_) if only_interpolation(expression) => 0..0,
        Expression::Traversal(_) => 1..operands.len(),
        Expression::Conditional(_) => 0..1,
        Expression::FuncCall(call) if ["lookup", "element"].contains(&call.name.name.as_str()) => 1..2,
        // These return a known value of their arguments, or an unknown one that is new.
        Expression::FuncCall(call) if call.name.name.as_str() != "templatefile" => 0..0,
        _ => return None,
    };
    Some(operands.get(range).unwrap_or_default())
}

/// A collection stays as it is, since a copy for each instance that picks from it would take quadratic time.
fn picked(value: Value, pickers: &[Value], end: Option<ValuePlace>) -> Value {
    match value.trail() {
        Some(node) if value.form().is_none() && (!pickers.is_empty() || node.end.is_none()) => {
            let mut node = node.clone();
            node.inputs.extend_from_slice(pickers);
            node.end = node.end.or(end);
            value.with_trail(node)
        }
        _ => value,
    }
}

/// Those that exist come first, and among them the later ones, which tend to be the more specific.
fn places_of_parts(parts: &[Value]) -> Vec<WritePlace> {
    let mut places: Vec<_> = parts.iter().rev().flat_map(Value::places).cloned().collect();
    places.sort_by_key(|place| place.kind != WriteKind::Existing);
    places
}

fn only_interpolation(expression: &Expression) -> bool {
    let single = expression.as_string_template().and_then(|template| template.as_single_element());
    matches!(single, Some(Element::Interpolation(_)))
}

fn text_of_file(path: PathBuf) -> TrailNode {
    TrailNode { derivation: Derivation::FileText, ..TrailNode::written_at(ValuePlace::of(Anchor::Json(path.into()))) }
}

fn file_of(text: &Value) -> Option<Arc<Path>> {
    match &text.trail().filter(|node| node.derivation == Derivation::FileText)?.end.as_ref()?.anchor {
        Anchor::Json(path) => Some(Arc::clone(path)),
        _ => None,
    }
}

pub(super) fn reads_files(function: &str) -> bool {
    function == "read_terragrunt_config" || function.contains("file") && !["fileexists", "fileset"].contains(&function)
}

/// Only an unknown value can have a trail.
fn as_unknown(unresolved: Unresolved) -> Unresolved {
    let unknown = Unknown { may_be_null: true, ..Unknown::default() };
    match unresolved {
        Unresolved::NeedsEnv(_) => {
            let certain = Mention::Function("get_env".to_owned()).into();
            Unknown { reason: unresolved.to_string().into(), certain, ..unknown }.into()
        }
        Unresolved::Broken(_) => Unknown { reason: unresolved.to_string().into(), ..unknown }.into(),
        other => other,
    }
}

/// The outermost references in an expression, and its calls that read a file.
#[derive(Default)]
struct Reading(Vec<Expression>);

impl Visit for Reading {
    fn visit_traversal(&mut self, traversal: &Traversal) {
        self.0.push(traversal.clone().into());
    }

    fn visit_expr(&mut self, expression: &Expression) {
        match expression {
            Expression::Variable(_) => self.0.push(expression.clone()),
            Expression::FuncCall(call) if reads_files(call.name.name.as_str()) => self.0.push(expression.clone()),
            _ => hcl_edit::visit::visit_expr(self, expression),
        }
    }
}
