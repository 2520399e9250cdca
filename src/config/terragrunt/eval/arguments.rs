//! The variables that a unit passes to Terraform through `extra_arguments`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use indexmap::IndexMap;
use path_clean::PathClean;

use super::state::UnitEvaluator;
use crate::language::eval::{Eval, FrameId, Value, unknown};
use crate::language::syntax::Item;

#[derive(Debug, Default)]
pub struct ExtraArguments {
    /// What `-var-file` names, weakest first.
    pub files: Vec<PathBuf>,
    /// Those that `-var` or `TF_VAR_` sets.
    pub variables: BTreeSet<String>,
}

impl UnitEvaluator<'_> {
    pub(super) fn extra_arguments(&mut self) -> Eval<ExtraArguments> {
        // A unit's block takes the place of an included one of the same name.
        let mut blocks = IndexMap::new();
        for layer in self.layers(FrameId::FIRST)?.into_iter().rev() {
            let document = self.searched(layer)?;
            for block in document.blocks("terraform").flat_map(|block| block.blocks("extra_arguments")) {
                blocks.insert(block.label(0).unwrap_or_default().into_owned(), (layer, block.id()));
            }
        }
        let mut all = ExtraArguments::default();
        for (layer, block) in blocks.into_values() {
            let document = self.document(layer);
            let (block, mut own) = (document.item(block), ExtraArguments::default());
            let read = self.read_arguments(layer, block, &mut own);
            if read.is_ok() && own.files.is_empty() && own.variables.is_empty() {
                continue;
            }
            let commands = self.texts(layer, block, "commands")?;
            match ["plan", "apply"].map(|command| commands.iter().any(|each| each == command)) {
                [false, false] => continue,
                [true, true] => read?,
                _ => return unknown("the unit's extra_arguments pass other variables to plan than to apply"),
            }
            all.files.append(&mut own.files);
            all.variables.append(&mut own.variables);
        }
        Ok(all)
    }

    fn read_arguments(&mut self, layer: FrameId, block: Item, found: &mut ExtraArguments) -> Eval<()> {
        let mut required = Vec::new();
        let mut words = self.texts(layer, block, "arguments")?.into_iter();
        while let Some(word) = words.next() {
            let word = word.trim_start_matches('-');
            let (flag, attached) = word.split_once(['=', ' ']).map_or((word, None), |(flag, rest)| (flag, Some(rest)));
            let mut value = || attached.map(str::to_owned).or_else(|| words.next()).unwrap_or_default();
            match flag {
                "var-file" => required.push(value()),
                "var" => found.variables.extend(value().split('=').next().map(|name| name.trim().to_owned())),
                _ => {}
            }
        }
        required.extend(self.texts(layer, block, "required_var_files")?);
        let optional = self.texts(layer, block, "optional_var_files")?;
        let directory = self.frame(FrameId::FIRST).config_directory.clone();
        for (written, is_required) in
            required.iter().map(|each| (each, true)).chain(optional.iter().map(|each| (each, false)))
        {
            let path = self.resolver.context.on_disk(&directory.join(written).clean());
            // Terraform runs in a copy of the unit's folder, from which `..` leads somewhere else.
            let is_there = self.resolver.environment.disk.is_file(&path) && !written.starts_with("..");
            if is_there {
                found.files.push(path);
            } else if is_required || self.resolver.environment.disk.is_file(&path) {
                return unknown("the unit's extra_arguments name a file of variables that cannot be found");
            }
        }
        let environment = self.optional(layer, block, "env_vars")?;
        for name in
            environment.iter().map(Value::object).collect::<Eval<Vec<_>>>()?.into_iter().flat_map(|each| each.keys())
        {
            if name.starts_with("TF_CLI_ARGS") {
                return unknown(format!("the unit's extra_arguments set {name}"));
            }
            found.variables.extend(name.strip_prefix("TF_VAR_").map(str::to_owned));
        }
        Ok(())
    }

    fn texts(&mut self, layer: FrameId, block: Item, name: &str) -> Eval<Vec<String>> {
        let Some(list) = self.optional(layer, block, name)? else { return Ok(Vec::new()) };
        list.list()?.iter().map(Value::text).collect()
    }
}
