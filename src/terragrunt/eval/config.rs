//! The parts of a Terragrunt file: `locals`, `include`, `terraform.source` and `inputs`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use hcl_edit::expr::Expression;
use path_clean::PathClean;

use super::state::{Evaluator, FrameId, Include};
use super::value::{Eval, Stop, Value, fault, unknown};
use crate::syntax::{Item, ItemId, expression};

impl Evaluator<'_> {
    pub(super) fn argument(&mut self, frame: FrameId, argument: Item) -> Eval {
        let parsed = argument
            .expression()
            .map_err(|error| Stop::Unknown(format!("`{}` cannot be read: {error}", argument.name())))?;
        // A `for` in one local binds nothing in the locals that it uses.
        let outer = std::mem::take(&mut self.bindings);
        let value = self.evaluate(frame, &parsed);
        self.bindings = outer;
        value
    }

    pub(super) fn optional(&mut self, frame: FrameId, block: Item, name: &str) -> Eval<Option<Value>> {
        let value = block.argument(name).map(|argument| self.argument(frame, argument)).transpose()?;
        Ok(value.filter(|value| *value != Value::Null))
    }

    fn local_names(&mut self, frame: FrameId) -> &HashMap<String, ItemId> {
        let document = self.document(frame);
        let all = || {
            document
                .blocks("locals")
                .flat_map(Item::children)
                .map(|item| (item.name().into_owned(), item.id()))
                .collect()
        };
        self.frame(frame).local_names.get_or_insert_with(all)
    }

    fn local(&mut self, frame: FrameId, name: &str) -> Eval {
        if let Some(known) = self.frame(frame).locals.get(name) {
            let copy = known.clone().unwrap_or_else(|| unknown(format!("`local.{name}` depends on itself")));
            return self.paid_for(copy);
        }
        let Some(&item) = self.local_names(frame).get(name) else {
            return fault(format!("there is no local `{name}`"));
        };
        self.frame(frame).locals.insert(name.to_owned(), None);
        let document = self.document(frame);
        let value = self.argument(frame, document.item(item));
        self.frame(frame).locals.insert(name.to_owned(), Some(value.clone()));
        value
    }

    pub(super) fn includes(&mut self, frame: FrameId) -> Eval<Vec<Include>> {
        if let Some(known) = self.frame(frame).includes.clone() {
            self.spend(known.iter().flatten().map(|include| size_of::<Include>() + include.name.len()).sum())?;
            return known;
        }
        self.frame(frame).includes = Some(unknown("the path of an include depends on an include"));
        let document = self.document(frame);
        let includes: Eval<Vec<_>> = document.blocks("include").map(|block| self.include(frame, block)).collect();
        self.frame(frame).includes = Some(includes.clone());
        includes
    }

    fn include(&mut self, frame: FrameId, block: Item) -> Eval<Include> {
        let Some(written) = self.optional(frame, block, "path")? else { return fault("an include has no path") };
        let path = self.frame(frame).config_directory.join(written.text()?).clean();
        if !path.is_file() {
            return fault(format!(
                "it includes {}, which does not exist",
                path.file_name().unwrap_or_default().display()
            ));
        }
        if path.extension().is_some_and(|extension| extension == "json") {
            return unknown("it includes a file in JSON");
        }
        let strategy =
            self.optional(frame, block, "merge_strategy")?.map(|value| value.text()).transpose()?.unwrap_or_default();
        Ok(Include {
            name: block.label(0).unwrap_or_default().into_owned(),
            frame: self.open(frame, &path, true)?,
            is_exposed: self.optional(frame, block, "expose")?.map(|value| value.boolean()).transpose()? == Some(true),
            is_merged: strategy != "no_merge",
            is_deep: strategy.starts_with("deep"),
        })
    }

    /// The file and all that it merges in, strongest first.
    pub(super) fn layers(&mut self, frame: FrameId) -> Eval<Vec<FrameId>> {
        self.deeper(|evaluator| {
            let mut layers = vec![frame];
            for include in evaluator.includes(frame)?.iter().rev().filter(|include| include.is_merged) {
                if include.frame == frame {
                    return unknown("a file includes itself");
                }
                let inherited = evaluator.layers(include.frame)?;
                evaluator.spend(size_of_val(inherited.as_slice()))?;
                layers.extend(inherited);
            }
            Ok(layers)
        })
    }

    pub fn included_files(&mut self, frame: FrameId) -> Eval<Vec<PathBuf>> {
        Ok(self.includes(frame)?.iter().map(|include| self.frame(include.frame).path.clone()).collect())
    }

    /// A list of the `terraform` block, such as `exclude_from_copy`.
    pub fn copy_list(&mut self, name: &str) -> Eval<Vec<String>> {
        let mut list = None;
        let includes = self.includes(FrameId::UNIT).unwrap_or_default();
        let merged = includes.iter().rev().filter(|include| include.is_merged);
        for (layer, is_deep) in [(FrameId::UNIT, true)].into_iter().chain(merged.map(|each| (each.frame, each.is_deep)))
        {
            let document = self.searched(layer)?;
            let Some(block) = document.blocks("terraform").next() else { continue };
            let own = self.optional(layer, block, name)?.unwrap_or(Value::List(Vec::new()));
            let own = own.list()?.iter().map(Value::text).collect::<Eval<Vec<_>>>()?;
            // A shallow merge starts from the included block, and takes none of these lists into it.
            list = Some(if is_deep { [list.unwrap_or_default(), own].concat() } else { own });
        }
        Ok(list.unwrap_or_default())
    }

    pub fn source(&mut self, frame: FrameId) -> Eval<Option<String>> {
        // The file's own source wins, so its includes need not even be known.
        if let Some(own) = self.own_source(frame)? {
            return Ok(Some(own));
        }
        self.layers(frame)?.into_iter().skip(1).find_map(|layer| self.own_source(layer).transpose()).transpose()
    }

    fn own_source(&mut self, frame: FrameId) -> Eval<Option<String>> {
        let document = self.searched(frame)?;
        if document.argument("terraform").is_some() {
            return unknown("`terraform` is written as an argument");
        }
        let Some(block) = document.blocks("terraform").next() else { return Ok(None) };
        self.optional(frame, block, "source")?.map(|value| value.text()).transpose()
    }

    /// The variables to which `inputs` gives a value that is known.
    pub fn known_inputs(&mut self) -> BTreeSet<String> {
        let mut inputs = BTreeMap::new();
        for layer in self.layers(FrameId::UNIT).unwrap_or_else(|_| vec![FrameId::UNIT]).into_iter().rev() {
            let document = self.document(layer);
            if let Some(Ok(map)) = document.argument("inputs").map(Item::expression) {
                self.read_members(layer, &map, &mut inputs);
            }
        }
        inputs.retain(|_, value| matches!(value, Value::String(_) | Value::Bool(_) | Value::Number(_)));
        inputs.into_keys().collect()
    }

    /// Each member of a map, whatever is wrong with, or unknown about, the others.
    fn read_members(&mut self, frame: FrameId, map: &Expression, found: &mut BTreeMap<String, Value>) {
        match map {
            Expression::Object(members) => {
                for (key, member) in members {
                    let value = self.evaluate(frame, member.expr()).unwrap_or_else(Value::Stopped);
                    found.extend(expression::key(key).map(|key| (key, value)));
                }
            }
            Expression::FuncCall(call) if call.name.name.as_str() == "merge" => {
                call.args.iter().for_each(|map| self.read_members(frame, map, found));
            }
            other => {
                if let Ok(Value::Object(members)) = self.evaluate(frame, other).and_then(|value| self.force(value)) {
                    found.extend(members);
                }
            }
        }
    }

    pub(super) fn attribute(&mut self, value: Value, name: &str) -> Eval {
        match value {
            Value::Object(mut members) => {
                members.remove(name).map_or_else(|| fault(format!("there is no attribute `{name}`")), Value::known)
            }
            Value::Locals(frame) => self.local(frame, name),
            Value::Includes(frame) => self.exposed(frame, name),
            Value::Config(frame) => self.deeper(|evaluator| evaluator.part(frame, name)),
            other => other.object().map(|_| Value::Null),
        }
    }

    fn exposed(&mut self, frame: FrameId, name: &str) -> Eval {
        let includes = self.includes(frame)?;
        match includes
            .iter()
            .filter(|include| include.is_exposed)
            .find(|include| include.name == name || include.name.is_empty())
        {
            Some(bare) if bare.name != name => self.attribute(Value::Config(bare.frame), name),
            Some(include) => Ok(Value::Config(include.frame)),
            None => fault(format!("there is no exposed include `{name}`")),
        }
    }

    fn part(&mut self, frame: FrameId, name: &str) -> Eval {
        match name {
            "locals" => Ok(Value::Locals(frame)),
            "inputs" => self.inputs(frame),
            "generate" => self.generate_map(frame),
            "remote_state" => {
                let generate = self.backend_file(frame)?.map_or(Value::Null, |(_, _, generate)| generate);
                Ok(Value::Object([("generate".to_owned(), generate)].into()))
            }
            "terraform" => match self.source(frame)? {
                Some(source) => Ok(Value::Object([("source".to_owned(), Value::String(source))].into())),
                None => unknown("it reads the `terraform` block of a file that has no source"),
            },
            _ => unknown(format!("it reads `{name}` of another configuration")),
        }
    }

    fn inputs(&mut self, frame: FrameId) -> Eval {
        if self.includes(frame)?.iter().any(|include| include.is_deep) {
            return unknown("it reads inputs that are merged deeply");
        }
        let mut merged = BTreeMap::new();
        for layer in self.layers(frame)?.into_iter().rev() {
            if let Some(inputs) = self.searched(layer)?.argument("inputs") {
                let value = self.argument(layer, inputs)?;
                merged.extend(self.force(value)?.object()?.clone());
            }
        }
        Ok(Value::Object(merged))
    }

    /// Turns a file's locals into an object, for a function or a `for` that takes them all.
    pub(super) fn force(&mut self, value: Value) -> Eval {
        let Value::Locals(frame) = value else { return Ok(value) };
        let mut names: Vec<_> = self.local_names(frame).keys().cloned().collect();
        names.sort();
        self.spend(names.iter().map(String::len).sum())?;
        let members = names.into_iter().map(|name| {
            let value = self.local(frame, &name);
            (name, value.unwrap_or_else(Value::Stopped))
        });
        Ok(Value::Object(members.collect()))
    }
}
