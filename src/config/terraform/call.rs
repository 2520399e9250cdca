//! `module` blocks.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use crate::language::secrets::redact;
use crate::language::syntax::{Item, ItemId};
use crate::system::text::Span;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModuleCall {
    pub name: String,
    /// `None` if it is missing or computed.
    pub source: Option<String>,
    pub version: Option<String>,
    /// What `source` and `version` were before the module was vendored.
    pub vendored: Option<Upstream>,
    pub block: ItemId,
}

/// A remote module, as a call names it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Upstream {
    /// It may hold credentials.
    pub source: String,
    pub version: Option<String>,
}

impl Upstream {
    const MARK: &str = "# tfsteady-vendored: ";

    /// The comment in a `module` block that records one.
    pub fn comment_in(block: Item) -> Option<Span> {
        let (document, mark) = (block.document, Self::MARK.as_bytes());
        memchr::memmem::find(block.body_bytes(), mark).filter(|_| !document.is_json())?;
        document.comments(block.body()).find(|span| document.text[span.clone()].starts_with(mark))
    }

    fn read(block: Item) -> Option<Self> {
        let comment = block.document.text.str(Self::comment_in(block)?);
        let written = comment[Self::MARK.len()..].trim();
        let (source, version) = written
            .split_once(char::is_whitespace)
            .map_or((written, None), |(source, version)| (source, Some(version)));
        Some(Self { source: source.to_owned(), version: version.map(|version| version.trim().to_owned()) })
    }

    pub fn comment(&self) -> String {
        Self::MARK.to_owned() + &self.spelled()
    }

    /// Without credentials.
    pub fn label(&self) -> String {
        redact(&self.spelled())
    }

    fn spelled(&self) -> String {
        self.version.iter().fold(self.source.clone(), |source, version| format!("{source} {version}"))
    }
}

impl ModuleCall {
    pub(super) fn read(block: Item) -> Option<Self> {
        let source = block.argument("source").and_then(Item::string);
        Some(Self {
            name: block.label(0)?.into_owned(),
            source,
            version: block.argument("version").and_then(Item::string),
            vendored: Upstream::read(block),
            block: block.id(),
        })
    }

    /// The directory of a module that is not downloaded, given the caller's.
    pub fn local_module(&self, caller: &Path) -> Option<PathBuf> {
        Self::local_module_at(self.source.as_ref()?, caller)
    }

    pub fn local_module_at(source: &str, caller: &Path) -> Option<PathBuf> {
        let is_local = ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start));
        // `./.terraform/modules/all/vpc` is a way to call a part of a module that has been downloaded.
        if !is_local || source.contains(".terraform/modules/") {
            return None;
        }
        Some(caller.join(source.replace('\\', "/")).clean())
    }
}
