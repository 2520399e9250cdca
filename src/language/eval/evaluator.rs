//! The state of one evaluation, and the budget that bounds its time and memory whatever the input.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use hcl_edit::expr::Expression;

use super::tracing::{Tracer, UnknownRead};
use super::trail::WriteKind;
use super::types::Type;
use super::unresolved::{Branch, FrameId, Unknown, Unresolved};
use super::value::{Eval, Namespace, Value};
use crate::language::syntax::Item;
use crate::system::limits;
use crate::system::text::Text;

/// Says what the names in an expression mean: `var.size` in a Terraform module, `include.root` in a Terragrunt file.
pub trait Resolver: Sized {
    /// What a key is that would win over an earlier argument of `merge`.
    const MERGED_KEY: WriteKind = WriteKind::Masking;

    fn variable(evaluator: &mut Evaluator<Self>, frame: FrameId, name: &str) -> Eval;

    fn member(evaluator: &mut Evaluator<Self>, frame: FrameId, namespace: &Namespace, name: &str) -> Eval;

    /// The type that a member is converted to, if it has one.
    fn declared_type(_: &mut Evaluator<Self>, _: FrameId, _: &Namespace, _name: &str) -> Option<Type> {
        None
    }

    /// The names of all members, for a function or a `for` that takes a namespace whole.
    fn member_names(evaluator: &mut Evaluator<Self>, frame: FrameId, namespace: &Namespace) -> Option<Vec<String>>;

    fn local_definition(evaluator: &mut Evaluator<Self>, frame: FrameId, name: &str) -> Option<Arc<Expression>>;

    /// A function of the resolver's own. `None` if it has no such function.
    fn function(
        evaluator: &mut Evaluator<Self>,
        frame: FrameId,
        name: &str,
        arguments: &[Value],
    ) -> Eval<Option<Value>>;

    /// The file that `file()` reads, with its whole path. `None` if it does not exist.
    fn file(&mut self, frame: FrameId, path: &str) -> Eval<Option<(PathBuf, Text)>>;

    /// The way that a branch goes, if the resolver follows it. It then evaluates again for each of the others.
    fn choose(&mut self, _branch: Branch) -> Option<usize> {
        None
    }

    /// What `fileset()` lists. Only a tracing evaluator calls it.
    fn file_set(&mut self, frame: FrameId, directory: &str, pattern: &str) -> Option<Vec<String>>;

    /// Only a tracing evaluator calls it.
    fn note_unknown_read(&mut self, read: UnknownRead);

    /// `text` is made from the workspace's name, and is compared with `rivals`. Only a tracing evaluator calls it.
    fn note_workspace_rivals(&mut self, _text: &str, _rivals: Vec<String>) {}

    /// What tells a frame from all others, in whichever order they were entered.
    fn label(&self, _frame: FrameId) -> u64 {
        0
    }
}

/// Names that a `for`, a `dynamic` block or a repeated resource gives, innermost last.
pub type Bindings = Vec<(String, Value)>;

/// Evaluates expressions such as `lookup(var.sizes, "web", 25)`. It knows the language and its functions, and asks
/// its [`Resolver`] for names and files.
pub struct Evaluator<H> {
    pub resolver: H,
    /// The data files that could not be decoded.
    pub broken_files: Vec<PathBuf>,
    /// Each data file that has been read.
    pub files: HashMap<PathBuf, (Text, Arc<str>)>,
    /// A call to this function is left unknown, so that it shows in what a value is made from.
    pub watched_function: Option<String>,
    /// A part of the present argument of `try` that is not known, and so may fail.
    pub(super) possible_failure: Option<Unresolved>,
    pub(super) bindings: Bindings,
    /// How many calls to `try` are being evaluated.
    pub(super) attempts: usize,
    /// The argument that is being evaluated: its frame's label, the length of its file, and where it starts.
    pub(super) place: (u64, usize, usize),
    pub(super) tracer: Option<Box<Tracer>>,
    budget: usize,
    depth: usize,
}

impl<H: Resolver> Evaluator<H> {
    pub fn new(resolver: H) -> Self {
        Self {
            resolver,
            broken_files: Vec::new(),
            files: HashMap::default(),
            watched_function: None,
            possible_failure: None,
            bindings: Vec::new(),
            attempts: 0,
            place: (0, 0, 0),
            tracer: None,
            budget: limits::EVALUATION_BYTES,
            depth: 0,
        }
    }

    /// The value of an argument, which sees `bindings` and no others.
    pub fn argument(&mut self, frame: FrameId, argument: Item, bindings: &Bindings) -> Eval {
        let expression = match argument.expression() {
            Ok(expression) => expression,
            Err(_) if self.is_tracing() => return Err(self.unknown_by_references(frame, argument, bindings)),
            Err(_) => {
                let reason = format!("`{}` is too long or too unusual to evaluate", argument.name());
                return Err(Unknown::past_a_limit(reason).into());
            }
        };
        let place = (self.resolver.label(frame), argument.document.text.len(), argument.body().start);
        let outer = std::mem::replace(&mut self.place, place);
        let value =
            self.in_argument(argument, &expression, |evaluator| evaluator.expression(frame, &expression, bindings));
        self.place = outer;
        value
    }

    pub fn expression(&mut self, frame: FrameId, expression: &Expression, bindings: &Bindings) -> Eval {
        let outer = std::mem::replace(&mut self.bindings, bindings.clone());
        // A resolver may remember the result, so it must not depend on why it was asked for.
        let attempts = std::mem::take(&mut self.attempts);
        let value = self.evaluate(frame, expression);
        (self.bindings, self.attempts) = (outer, attempts);
        value
    }

    /// Lets another question have a whole budget. The answers that the resolver remembers stay.
    pub fn renew_budget(&mut self) {
        self.budget = limits::EVALUATION_BYTES;
    }

    pub fn work_done(&self) -> usize {
        limits::EVALUATION_BYTES - self.budget
    }

    /// Every value made and every search is paid for.
    pub fn spend(&mut self, bytes: usize) -> Eval<()> {
        self.budget = self.budget.saturating_sub(bytes);
        if self.budget == 0 { Err(too_large()) } else { Ok(()) }
    }

    pub fn deeper<T>(&mut self, inside: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        if self.depth == limits::NESTING {
            return Err(too_deep());
        }
        self.spend(size_of::<Value>())?;
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        result
    }

    /// An unresolved result counts against the budget too, since `try` and collections go on after one.
    pub(super) fn within_limits(&mut self, result: Eval) -> Eval {
        let value =
            result.and_then(Value::known).or_else(|unresolved| self.spend(unresolved.bytes()).and(Err(unresolved)))?;
        match value.size() {
            (bytes, _) if bytes > limits::EVALUATION_BYTES => Err(too_large()),
            (_, depth) if depth > limits::NESTING => Err(too_deep()),
            _ => Ok(value),
        }
    }

    pub(super) fn speculate(&mut self, frame: FrameId, expression: &Expression) -> Value {
        let value = self.as_speculation(|evaluator| evaluator.evaluate(frame, expression));
        value
            .and_then(|value| self.as_speculation(|evaluator| evaluator.force(value)))
            .unwrap_or_else(Value::Unresolved)
    }

    /// Evaluates something that Terraform may not evaluate, so a failure in it does not count for an enclosing `try`.
    pub(super) fn as_speculation<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let possible_failure = self.possible_failure.take();
        let result = inside(self);
        self.possible_failure = possible_failure;
        result
    }

    /// Turns a namespace into an object, if its resolver can list the members.
    pub fn force(&mut self, value: Value) -> Eval {
        let Value::Namespace(frame, namespace) = &value else { return Ok(value) };
        let Some(names) = H::member_names(self, *frame, namespace) else { return value.whole().cloned() };
        self.spend(names.iter().map(|name| size_of::<Value>() + name.len()).sum())?;
        let members = names.into_iter().map(|name| {
            let member = self.deeper(|evaluator| H::member(evaluator, *frame, namespace, &name));
            (name, member.unwrap_or_else(Value::Unresolved))
        });
        let members = members.collect();
        let object = self.within_limits(Ok(Value::record(members)))?;
        Ok(self.after_forcing(&value, object))
    }
}

fn too_large() -> Unresolved {
    Unknown::past_a_limit(format!("its values grow past the limit of {} MiB", limits::EVALUATION_BYTES >> 20)).into()
}

fn too_deep() -> Unresolved {
    Unknown::past_a_limit(format!("its expressions depend on one another past the limit of {} levels", limits::NESTING))
        .into()
}
