//! The folder that Terragrunt assembles for Terraform: the source, the unit's own files copied over
//! it, and then the generated files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::eval::IfDisabled;
use super::generated::{GeneratedContents, GeneratedFile};
use super::unit::Unit;
use crate::config::terraform::{ConfigFile, UNKNOWN_TEXT};
use crate::language::wildcard::Wildcard;

/// A file that is copied. `file` is `None` if it cannot be read.
pub struct Copied<'a, T> {
    pub name: &'a str,
    pub file: Option<&'a ConfigFile>,
    pub origin: T,
}

pub enum Layer<'a, T> {
    Copied(Copied<'a, T>),
    /// The file at this position among the unit's generated files.
    Generated(usize),
}

/// One directory of the working directory.
pub struct Assembly<'a, T> {
    /// The files that are there in the end, by name.
    pub files: BTreeMap<&'a str, Layer<'a, T>>,
    /// Generated files that may replace or override what is here, in a way that cannot be told.
    pub unknown_overrides: Vec<usize>,
    /// Generated files that cannot be read, and can only add to what is here.
    pub unread: Vec<usize>,
}

pub struct WorkingDirectory<'a> {
    generated: &'a [GeneratedFile],
    by_directory: HashMap<PathBuf, Vec<usize>>,
    /// The generated files whose directory cannot be worked out.
    anywhere: Vec<usize>,
}

impl<'a> WorkingDirectory<'a> {
    pub fn of(unit: &'a Unit) -> Self {
        let generated = unit.generated_files();
        let mut working = Self { generated, by_directory: HashMap::default(), anywhere: Vec::new() };
        for (position, file) in
            generated.iter().enumerate().filter(|(_, file)| !matches!(file.contents, GeneratedContents::Other))
        {
            let directory = file.directory();
            if directory.to_string_lossy().contains(UNKNOWN_TEXT) || file.name() == UNKNOWN_TEXT {
                working.anywhere.push(position);
            } else {
                working.by_directory.entry(directory).or_default().push(position);
            }
        }
        working
    }

    /// Whether a block writes into another directory than the root module's, or may.
    pub fn reaches_child_modules(&self) -> bool {
        !self.anywhere.is_empty() || self.by_directory.keys().any(|directory| directory != Path::new("."))
    }

    /// The blocks that write into this directory for certain.
    pub fn generated_in(&self, directory: &Path) -> &[usize] {
        self.by_directory.get(directory).map_or(&[], Vec::as_slice)
    }

    /// `directory` is relative to the root module. Of two copied files with one name, the later wins.
    pub fn assemble<T>(&self, directory: &Path, copied: impl Iterator<Item = Copied<'a, T>>) -> Assembly<'a, T> {
        let files = copied.map(|file| (file.name, Layer::Copied(file))).collect();
        let mut assembly = Assembly { files, unknown_overrides: Vec::new(), unread: Vec::new() };
        for &position in self.generated_in(directory).iter().chain(&self.anywhere) {
            if self.generated[position].block.path.contains(UNKNOWN_TEXT) {
                self.generate_somewhere(position, &mut assembly);
            } else {
                self.generate(position, &mut assembly);
            }
        }
        assembly
    }

    fn generate<T>(&self, position: usize, assembly: &mut Assembly<'a, T>) {
        let generated = &self.generated[position];
        let (block, name) = (&generated.block, generated.name());
        let existing = assembly.files.get(name);
        let replaces_something = existing.is_some_and(|layer| self.bears_on_resources(layer));
        if block.is_disabled == Some(true) {
            let is_signed = |layer: &Layer<T>| match layer {
                Layer::Copied(copied) => copied.file.is_some_and(ConfigFile::is_signed_by_terragrunt),
                Layer::Generated(_) => true,
            };
            match block.if_disabled {
                Some(IfDisabled::Remove) => {
                    assembly.files.remove(name);
                }
                Some(IfDisabled::RemoveSigned) if existing.is_some_and(is_signed) => {
                    assembly.files.remove(name);
                }
                None if replaces_something => assembly.unknown_overrides.push(position),
                _ => {}
            }
            return;
        }
        if existing.is_some() && block.keeps_existing_file == Some(true) {
            return;
        }
        // Terragrunt runs the blocks in no fixed order.
        let is_in_a_race = matches!(existing, Some(Layer::Generated(_)));
        let is_certain =
            block.is_disabled.is_some() && !is_in_a_race && (existing.is_none() || block.keeps_existing_file.is_some());
        let is_unknown = matches!(generated.contents, GeneratedContents::Unknown)
            || !is_certain && self.bears_on_resources(&Layer::<T>::Generated(position));
        if !is_certain && replaces_something || is_unknown && generated.may_be_override() {
            assembly.unknown_overrides.push(position);
        } else if is_unknown {
            assembly.files.remove(name);
            assembly.unread.push(position);
        } else {
            assembly.files.insert(name, Layer::Generated(position));
        }
    }

    /// Applies a block whose path is partly unknown.
    fn generate_somewhere<T>(&self, position: usize, assembly: &mut Assembly<'a, T>) {
        let generated = &self.generated[position];
        if generated.block.is_disabled == Some(true) && generated.block.if_disabled == Some(IfDisabled::Skip) {
            return;
        }
        let pattern = Wildcard::new(&generated.name().replace(UNKNOWN_TEXT, "*"));
        let may_replace =
            assembly.files.iter().any(|(name, layer)| pattern.matches(name) && self.bears_on_resources(layer));
        let matters = self.bears_on_resources(&Layer::<T>::Generated(position));
        if may_replace || matters && generated.may_be_override() {
            assembly.unknown_overrides.push(position);
        } else if matters {
            assembly.unread.push(position);
        } else {
            assembly.files.insert(generated.name(), Layer::Generated(position));
        }
    }

    fn bears_on_resources<T>(&self, layer: &Layer<T>) -> bool {
        match layer {
            Layer::Copied(copied) => copied.file.is_none_or(ConfigFile::has_resources_or_calls),
            Layer::Generated(position) => match &self.generated[*position].contents {
                GeneratedContents::Known(file, _) => file.has_resources_or_calls(),
                GeneratedContents::Unknown => true,
                GeneratedContents::Other => false,
            },
        }
    }
}
