//! A unit's `inputs`, and where each is written.

use std::collections::BTreeSet;
use std::path::PathBuf;

use hcl_edit::expr::{Expression, ObjectKey};

use super::state::Evaluator;
use crate::eval::{Eval, Form, FrameId, Members, Stop, Unknown, Value, merge, unknown};
use crate::syntax::{Item, Text};

/// What would pass Terraform a variable in another way.
const VARIABLE_FLAGS: [&str; 4] = ["\"-var\"", "-var=", "-var ", "TF_VAR_"];

#[derive(Debug)]
pub struct Inputs {
    /// An object, as far as it is known.
    pub values: Value,
    /// The data files that could not be decoded.
    pub broken_files: Vec<PathBuf>,
    /// The files that the values come from, likeliest first, each with the offset from which to search it.
    places: Vec<(PathBuf, Text, usize)>,
}

impl Evaluator<'_> {
    pub fn inputs(mut self) -> Inputs {
        // A default is good enough to find a module. What a rule writes must not rest on one.
        self.includes(FrameId::FIRST).ok();
        self.host.trusts_defaults = false;
        self.host.frames.iter_mut().for_each(|frame| frame.locals.clear());
        let values = self.check_extra_arguments().and_then(|()| self.merged_inputs(FrameId::FIRST));

        let mut places = Vec::new();
        for layer in self.layers(FrameId::FIRST).unwrap_or_default() {
            let (path, document) = (self.file_of(layer), self.document(layer));
            places.extend(document.argument("inputs").map(|inputs| (path, document.text.clone(), inputs.span().start)));
        }
        let data: BTreeSet<_> = self.files.keys().collect();
        places.extend(data.into_iter().map(|path| (path.clone(), self.files[path].0.clone(), 0)));
        places.extend(
            self.host
                .frames
                .iter()
                .map(|frame| (self.host.context.on_disk(&frame.path), frame.document.text.clone(), 0)),
        );
        Inputs {
            values: values.unwrap_or_else(Value::Stopped).sealed(&|stop| stop),
            broken_files: self.broken_files,
            places,
        }
    }

    fn check_extra_arguments(&mut self) -> Eval<()> {
        for layer in self.layers(FrameId::FIRST)? {
            let document = self.searched(layer)?;
            let mut blocks = document.blocks("terraform").flat_map(|block| block.blocks("extra_arguments"));
            if blocks.any(|block| VARIABLE_FLAGS.iter().any(|flag| document.text.str(block.body()).contains(flag))) {
                return unknown("the unit's extra_arguments may set it");
            }
        }
        Ok(())
    }

    /// One input that cannot be evaluated says nothing about the others.
    fn inputs_of_layer(&mut self, layer: FrameId, inputs: Item) -> Eval {
        let whole = Value::member(self.value_of(layer, inputs).and_then(|value| self.force(value)));
        let (Err(_), Ok(expression)) = (&whole, inputs.expression()) else { return whole };
        let Expression::Object(written) = &*expression else { return whole };
        let mut members = Members::new();
        for (key, member) in written {
            let name = match key {
                ObjectKey::Ident(name) => name.to_string(),
                ObjectKey::Expression(key) => self.expression(layer, key, &Vec::new())?.text()?,
            };
            let value = Value::member(self.expression(layer, member.expr(), &Vec::new())).unwrap_or_else(|stop| {
                Value::Stopped(Unknown::past_a_limit(format!("the input `{name}` has an error: {stop}")).into())
            });
            members.insert(name, value);
        }
        Ok(Value::record(members))
    }

    pub(super) fn merged_inputs(&mut self, frame: FrameId) -> Eval {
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
fn without_deep_merges(mut members: Members, form: Form, layers: &[Value]) -> Value {
    for (name, member) in members.iter_mut().filter(|(_, member)| !member.is_scalar()) {
        let may_have_it = |layer: &&Value| layer.object().map_or(true, |layer| layer.contains_key(name));
        if layers.iter().filter(may_have_it).count() > 1 {
            *member = Value::Stopped(Stop::unknown("it reads inputs that are merged deeply"));
        }
    }
    Value::mapping(members, form)
}

impl Inputs {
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
