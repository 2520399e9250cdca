//! The parts of a Terragrunt file: `locals`, `include` and the `terraform` block.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use path_clean::PathClean;

use super::state::{Include, UnitEvaluator, directory_of};
use crate::language::eval::{Eval, FrameId, Namespace, Value, fault, unknown};
use crate::language::syntax::{Document, Item, ItemId};

impl UnitEvaluator<'_> {
    pub(super) fn value_of(&mut self, frame: FrameId, argument: Item) -> Eval {
        self.argument(frame, argument, &Vec::new())
    }

    pub(super) fn optional(&mut self, frame: FrameId, block: Item, name: &str) -> Eval<Option<Value>> {
        let value = block.argument(name).map(|argument| self.value_of(frame, argument)).transpose()?;
        Ok(value.filter(|value| *value != Value::Null))
    }

    pub(super) fn local_names(&mut self, frame: FrameId) -> &BTreeMap<String, ItemId> {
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

    pub(super) fn local(&mut self, frame: FrameId, name: &str) -> Eval {
        if let Some(known) = self.frame(frame).locals.get(name) {
            return known.clone().unwrap_or_else(|| unknown(format!("`local.{name}` depends on itself")));
        }
        let Some(&item) = self.local_names(frame).get(name) else {
            return fault(format!("there is no local `{name}`"));
        };
        self.frame(frame).locals.insert(name.to_owned(), None);
        let document = self.document(frame);
        let value = self.value_of(frame, document.item(item));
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
        if !self.exists(&path) {
            return fault(format!(
                "it includes {}, which does not exist",
                path.file_name().unwrap_or_default().display()
            ));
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
        Ok(self.includes(frame)?.iter().map(|include| self.file_of(include.frame)).collect())
    }

    /// The files whose blocks the unit inherits.
    pub fn parents(&mut self) -> Vec<(PathBuf, Arc<Document>)> {
        let layers = self.layers(FrameId::FIRST).unwrap_or_default();
        layers.into_iter().skip(1).map(|layer| (self.file_of(layer), self.document(layer))).collect()
    }

    /// `None` if it is not set, or cannot be worked out.
    pub fn download_dir(&mut self) -> Option<String> {
        let layers = self.layers(FrameId::FIRST).ok()?;
        let layer = layers.into_iter().find(|&layer| self.document(layer).argument("download_dir").is_some())?;
        let document = self.document(layer);
        self.value_of(layer, document.argument("download_dir")?).ok()?.text().ok()
    }

    /// The directories of the units that this one depends on, without those that cannot be worked out.
    pub fn dependencies(&mut self) -> Vec<PathBuf> {
        let mut written = Vec::new();
        for layer in self.layers(FrameId::FIRST).unwrap_or_else(|_| vec![FrameId::FIRST]) {
            let document = self.document(layer);
            for block in document.blocks("dependency") {
                written.extend(self.optional(layer, block, "config_path").ok().flatten().map(|path| path.text()));
            }
            for block in document.blocks("dependencies") {
                let Ok(Some(paths)) = self.optional(layer, block, "paths") else { continue };
                written.extend(paths.list().iter().flat_map(|paths| paths.iter()).map(Value::text));
            }
        }
        let own = &self.frame(FrameId::FIRST).config_directory;
        let directory = |written: String| {
            let path = own.join(written).clean();
            if path.is_file() { directory_of(&path).to_owned() } else { path }
        };
        written.into_iter().flatten().map(directory).collect()
    }

    /// A list of the `terraform` block, such as `exclude_from_copy`.
    pub fn copy_list(&mut self, name: &str) -> Eval<Vec<String>> {
        let mut list = None;
        let includes = self.includes(FrameId::FIRST).unwrap_or_default();
        let merged = includes.iter().rev().filter(|include| include.is_merged);
        for (layer, is_deep) in
            [(FrameId::FIRST, true)].into_iter().chain(merged.map(|each| (each.frame, each.is_deep)))
        {
            let document = self.searched(layer)?;
            let Some(block) = document.blocks("terraform").next() else { continue };
            let own = self.optional(layer, block, name)?.unwrap_or(Value::tuple(Vec::new()));
            let own = own.list()?.iter().map(Value::text).collect::<Eval<Vec<_>>>()?;
            // A shallow merge starts from the included block, and takes none of these lists into it.
            list = Some(if is_deep { [list.unwrap_or_default(), own].concat() } else { own });
        }
        Ok(list.unwrap_or_default())
    }

    /// A registry source that names no version takes the constraint in the unit's `terraform.version`.
    pub fn with_version(&mut self, source: Option<String>) -> Eval<Option<String>> {
        let Some(address) = source.as_ref().filter(|source| source.starts_with("tfr://") && !source.contains('?'))
        else {
            return Ok(source);
        };
        for layer in self.layers(FrameId::FIRST)? {
            let document = self.searched(layer)?;
            let Some(block) = document.blocks("terraform").next() else { continue };
            if let Some(version) = self.optional(layer, block, "version")? {
                let version = version.text()?;
                let query: String =
                    form_urlencoded::byte_serialize(version.trim_start_matches(['=', ' ']).as_bytes()).collect();
                return Ok(Some(format!("{address}?version={query}")));
            }
        }
        Ok(source)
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
        let Some(source) = self.optional(frame, block, "source")? else { return Ok(None) };
        let source = source.text()?;
        Ok(Some(self.source_in_catalog(frame, block, &source)?.unwrap_or(source)))
    }

    pub(super) fn exposed(&mut self, frame: FrameId, name: &str) -> Eval {
        let includes = self.includes(frame)?;
        match includes
            .iter()
            .filter(|include| include.is_exposed)
            .find(|include| include.name == name || include.name.is_empty())
        {
            Some(bare) if bare.name != name => self.attribute(Value::Namespace(bare.frame, Namespace::Config), name),
            Some(include) => Ok(Value::Namespace(include.frame, Namespace::Config)),
            None => fault(format!("there is no exposed include `{name}`")),
        }
    }

    pub(super) fn part(&mut self, frame: FrameId, name: &str) -> Eval {
        match name {
            "locals" => Ok(Value::Namespace(frame, Namespace::Locals)),
            "inputs" => self.merged_inputs(frame),
            "generate" => self.generate_map(frame),
            "remote_state" => {
                let generate = self.backend_file(frame)?.map_or(Value::Null, |(_, _, generate)| generate);
                Ok(Value::record([("generate".to_owned(), generate)].into()))
            }
            "terraform" => match self.source(frame)? {
                Some(source) => Ok(Value::record([("source".to_owned(), source.into())].into())),
                None => unknown("it reads the `terraform` block of a file that has no source"),
            },
            _ => unknown(format!("it reads `{name}` of another configuration")),
        }
    }
}
