//! `.tfvars` files, in both syntaxes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::sources::Sources;
use crate::config::terraform::{FileLine, ModuleEvaluator, ModuleResolver};
use crate::language::eval::{FrameId, Unresolved, Value};
use crate::language::syntax::{Document, Item, ItemId};
use crate::system::memo::Memo;
use crate::system::text::Text;

pub(super) struct VariableFile {
    pub path: PathBuf,
    contents: ScannedVariables,
    values: Memo<ItemId, Value>,
}

enum ScannedVariables {
    Read(Document, HashMap<String, ItemId>),
    /// With its text, if that much could be read.
    Broken(Option<Text>),
}

/// Whether Terraform loads the file by itself, and where that puts it in the order: the last one wins.
pub fn loading_order(path: &Path) -> Option<(bool, &str)> {
    let name = path.file_name()?.to_str()?;
    let native = name.strip_suffix(".json").unwrap_or(name);
    if native == "terraform.tfvars" || native.ends_with(".auto.tfvars") {
        Some((native != "terraform.tfvars", name))
    } else {
        None
    }
}

impl VariableFile {
    pub fn read(sources: &dyn Sources, path: &Path) -> Self {
        let text = sources.file(path).ok().flatten();
        let is_json = path.extension().is_some_and(|extension| extension == "json");
        let scan = |text| if is_json { Document::json(text, |_, _| None) } else { Document::native(text) };
        let contents = match text.as_ref().map(scan) {
            Some(Ok(document)) if !document.items().any(Item::is_block) => {
                let names = document.items().map(|item| (item.name().into_owned(), item.id())).collect();
                ScannedVariables::Read(document, names)
            }
            _ => ScannedVariables::Broken(text),
        };
        Self { path: path.to_owned(), contents, values: Memo::default() }
    }

    pub fn broken_path(&self) -> Option<&Path> {
        matches!(self.contents, ScannedVariables::Broken(_)).then_some(&self.path)
    }

    /// Those that it is known to set.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let names = if let ScannedVariables::Read(_, names) = &self.contents { Some(names.keys()) } else { None };
        names.into_iter().flatten()
    }

    /// Whether it sets the variable, or may.
    pub fn sets(&self, name: &str) -> bool {
        match &self.contents {
            ScannedVariables::Read(_, names) => names.contains_key(name),
            // UTF-16 and encrypted files do not show the names that they set.
            ScannedVariables::Broken(Some(text)) => {
                text.contains(&0) || memchr::memmem::find(text, name.as_bytes()).is_some()
            }
            ScannedVariables::Broken(None) => true,
        }
    }

    /// `None` if the file does not set the variable.
    pub fn get(&self, name: &str) -> Option<(Value, FileLine)> {
        let ScannedVariables::Read(document, names) = &self.contents else {
            let unknown = Unresolved::unknown(format!("`var.{name}` may be set in a .tfvars file that cannot be read"));
            return self
                .sets(name)
                .then(|| (Value::Unresolved(unknown), FileLine { file: self.path.clone(), line: 1 }));
        };
        let item = document.item(*names.get(name)?);
        let evaluate = || {
            // A string in JSON is taken as it is here, and not as a template.
            let literal =
                if document.is_json() { serde_json::from_slice::<hcl::Value>(item.body_bytes()).ok() } else { None };
            let evaluated =
                || ModuleEvaluator::new(ModuleResolver::alone(Arc::default())).remembered(FrameId::FIRST, item);
            literal.map_or_else(evaluated, Value::from)
        };
        let line = document.text.line_index(item.span().start) + 1;
        Some((self.values.get(item.id(), evaluate), FileLine { file: self.path.clone(), line }))
    }
}
