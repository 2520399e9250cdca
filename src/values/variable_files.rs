//! `.tfvars` files, in both syntaxes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::sources::Sources;
use crate::eval::{FrameId, Unknown, Value};
use crate::syntax::{Document, Item, ItemId, Text};
use crate::terraform::{Evaluator, Scope, Source};

pub(super) struct VariableFile {
    path: PathBuf,
    contents: Contents,
}

enum Contents {
    Read(Document, HashMap<String, ItemId>),
    /// With its text, if that much could be read.
    Broken(Option<Text>),
}

/// Whether Terraform loads the file by itself, and where that puts it in the order: the last one wins.
pub(super) fn loading_order(path: &Path) -> Option<(bool, &str)> {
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
                Contents::Read(document, names)
            }
            _ => Contents::Broken(text),
        };
        Self { path: path.to_owned(), contents }
    }

    pub fn broken_path(&self) -> Option<&Path> {
        matches!(self.contents, Contents::Broken(_)).then_some(&self.path)
    }

    /// `None` if the file does not set the variable.
    pub fn get(&self, name: &str) -> Option<(Value, Source)> {
        let (document, item) = match &self.contents {
            Contents::Read(document, names) => (document, document.item(*names.get(name)?)),
            // UTF-16 and encrypted files do not show the names that they set.
            Contents::Broken(Some(text))
                if !text.contains(&0) && memchr::memmem::find(text, name.as_bytes()).is_none() =>
            {
                return None;
            }
            Contents::Broken(_) => {
                let reason = format!("`var.{name}` may be set in a .tfvars file that cannot be read");
                let unknown = Unknown { reason, may_be_null: true, ..Unknown::default() };
                return Some((Value::Stopped(unknown.into()), Source { file: self.path.clone(), line: 1 }));
            }
        };
        // A string in JSON is taken as it is here, and not as a template.
        let literal =
            if document.is_json() { serde_json::from_slice::<hcl::Value>(item.body_bytes()).ok() } else { None };
        let value = literal
            .map_or_else(|| Evaluator::new(Scope::alone(Arc::default())).remembered(FrameId::FIRST, item), Value::from);
        Some((value, Source { file: self.path.clone(), line: document.text.line_index(item.span().start) + 1 }))
    }
}
