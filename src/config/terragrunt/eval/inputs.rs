//! A unit's `inputs`, and where each is written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hcl_edit::expr::{Expression, ObjectKey};

use super::arguments::ExtraArguments;
use super::mocks::MockOutput;
use super::state::{Context, Environment, UnitEvaluator};
use crate::language::eval::{CollectionKind, Eval, FrameId, Members, Unknown, Unresolved, Value, merge, unknown};
use crate::language::syntax::Item;
use crate::system::text::Text;

/// What an `autoinclude` can hold beside `inputs` that changes neither the module nor its variables.
const HARMLESS: [&str; 6] = ["dependency", "dependencies", "feature", "errors", "exclude", "prevent_destroy"];

/// The inputs that Terragrunt merges over a unit's own: from the `autoinclude` block of its stack, or from the
/// `terragrunt.autoinclude.hcl` beside it.
#[derive(Debug, Clone)]
pub struct Autoinclude {
    pub(super) inputs: Value,
    pub(super) place: Option<(PathBuf, Text, usize)>,
}

impl Autoinclude {
    pub fn of_file(environment: &Environment, context: &Context, path: &Path) -> Eval<Self> {
        let document = environment.document(path)?;
        let mut evaluator = UnitEvaluator::of_unit(environment, context, path, Arc::clone(&document));
        evaluator.distrust_defaults();
        evaluator.autoinclude(document.items())
    }
}

#[derive(Debug)]
pub struct Inputs {
    /// An object, as far as it is known.
    pub values: Value,
    /// An error if variables may reach Terraform in a way that cannot be worked out.
    pub arguments: Eval<ExtraArguments>,
    pub mock_outputs: Vec<MockOutput>,
    /// The data files that could not be decoded.
    pub broken_files: Vec<PathBuf>,
    /// The files that the values come from, likeliest first, each with the offset from which to search it.
    places: Vec<(PathBuf, Text, usize)>,
}

impl UnitEvaluator<'_> {
    pub fn inputs(mut self) -> Inputs {
        self.distrust_defaults();
        let autoinclude = self.resolver.context.autoinclude.as_ref();
        let values = self.merged_inputs(FrameId::FIRST).and_then(|own| match autoinclude {
            Some(autoinclude) => merge(&[own, autoinclude.inputs.clone()]),
            None => Ok(own),
        });
        let arguments = self.extra_arguments();
        let mut places: Vec<_> = autoinclude.and_then(|each| each.place.clone()).into_iter().collect();
        for layer in self.layers(FrameId::FIRST).unwrap_or_default() {
            let (path, document) = (self.file_of(layer), self.document(layer));
            places.extend(document.argument("inputs").map(|inputs| (path, document.text.clone(), inputs.span().start)));
        }
        let data: BTreeSet<_> = self.files.keys().collect();
        places.extend(data.into_iter().map(|path| (path.clone(), self.files[path].0.clone(), 0)));
        places.extend(
            self.resolver
                .frames
                .iter()
                .map(|frame| (self.resolver.context.on_disk(&frame.path), frame.document.text.clone(), 0)),
        );
        let mock_outputs = self.mock_outputs();
        Inputs {
            mock_outputs,
            values: values.unwrap_or_else(Value::Unresolved).exported(&|unresolved| unresolved),
            arguments,
            broken_files: self.broken_files,
            places,
        }
    }

    /// `items` are what the block or the file holds.
    pub(super) fn autoinclude<'i>(&mut self, items: impl Iterator<Item = Item<'i>>) -> Eval<Autoinclude> {
        self.renew_budget();
        let mut found = Autoinclude { inputs: Value::record(Members::new()), place: None };
        for item in items.filter(|item| !HARMLESS.iter().any(|name| item.is_named(name))) {
            if !item.is_named("inputs") {
                return unknown(format!("an autoinclude gives it `{}`", item.name()));
            }
            found = Autoinclude {
                inputs: self
                    .inputs_of_layer(FrameId::FIRST, item)
                    .unwrap_or_else(Value::Unresolved)
                    .exported(&|unresolved| unresolved),
                place: Some((self.file_of(FrameId::FIRST), item.document.text.clone(), item.span().start)),
            };
        }
        Ok(found)
    }

    /// One input that cannot be evaluated says nothing about the others.
    pub(super) fn inputs_of_layer(&mut self, layer: FrameId, inputs: Item) -> Eval {
        let whole = Value::member(self.value_of(layer, inputs).and_then(|value| self.force(value)));
        let (Err(_), Ok(expression)) = (&whole, inputs.expression()) else { return whole };
        let Expression::Object(written) = &*expression else { return whole };
        let mut members = Members::new();
        for (key, member) in written {
            let name = match key {
                ObjectKey::Ident(name) => name.to_string(),
                ObjectKey::Expression(key) => self.expression(layer, key, &Vec::new())?.text()?,
            };
            let value = self
                .in_argument(inputs, &expression, |evaluator| evaluator.expression(layer, member.expr(), &Vec::new()));
            let value = Value::member(value).unwrap_or_else(|unresolved| {
                Value::Unresolved(
                    Unknown::past_a_limit(format!("the input `{name}` has an error: {unresolved}")).into(),
                )
            });
            members.insert(name, value);
        }
        Ok(Value::record(members))
    }

    pub(super) fn merged_inputs(&mut self, frame: FrameId) -> Eval {
        if self.is_tracing() {
            return self.traced_inputs(frame);
        }
        let mut maps = vec![Value::record(Members::new())];
        for layer in self.layers(frame)?.into_iter().rev() {
            if let Some(inputs) = self.searched(layer)?.argument("inputs") {
                maps.push(self.inputs_of_layer(layer, inputs)?);
            }
        }
        let is_deep = self.includes(frame)?.iter().any(|include| include.is_deep);
        match merge(&maps)? {
            Value::Object(merged) if is_deep => {
                Ok(without_deep_merges(merged.items.clone(), merged.form.clone(), &maps))
            }
            merged => Ok(merged),
        }
    }
}

/// A deep merge joins the collections that several layers give for one name.
fn without_deep_merges(mut members: Members, form: CollectionKind, layers: &[Value]) -> Value {
    for (name, member) in members.iter_mut().filter(|(_, member)| !member.is_scalar()) {
        let may_have_it = |layer: &&Value| layer.object().map_or(true, |layer| layer.contains_key(name));
        if layers.iter().filter(may_have_it).count() > 1 {
            *member = Value::Unresolved(Unresolved::unknown("it reads inputs that are merged deeply"));
        }
    }
    Value::mapping(members, form)
}

impl Inputs {
    /// Why the variable's value cannot be told, if something else may win over the inputs and the files.
    pub fn hides(&self, name: &str) -> Option<Unresolved> {
        match &self.arguments {
            Ok(arguments) if !arguments.variables.contains(name) => None,
            Ok(_) => Some(Unresolved::unknown(format!("the unit's extra_arguments set `var.{name}`"))),
            Err(unresolved) => Some(Unresolved::unknown(unresolved.to_string())),
        }
    }

    pub fn names_files(&self) -> bool {
        self.arguments.as_ref().is_ok_and(|arguments| !arguments.files.is_empty())
    }

    /// All that were read for them.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.places.iter().map(|(path, ..)| path.as_path())
    }

    /// The file and the line that set an input, or else those of `inputs` itself.
    pub fn place_of(&self, name: &str) -> Option<(PathBuf, usize)> {
        let sets_it = |text: &Text, at: usize| {
            let is_word = at == 0 || !text[at - 1].is_ascii_alphanumeric() && !b"_-.".contains(&text[at - 1]);
            let after = text[at + name.len()..].iter().find(|byte| !b"\"' \t".contains(byte));
            is_word && matches!(after, Some(b'=' | b':'))
        };
        let found = self.places.iter().find_map(|(path, text, start)| {
            let mut offsets = memchr::memmem::find_iter(&text[*start..], name).map(|offset| start + offset);
            Some((path, text, offsets.find(|&at| sets_it(text, at))?))
        });
        let (path, text, offset) =
            found.or_else(|| self.places.first().map(|(path, text, start)| (path, text, *start)))?;
        Some((path.clone(), text.line_index(offset) + 1))
    }
}
