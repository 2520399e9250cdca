//! What a `generate` block writes, read as Terraform will read it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use super::eval::{Generate, with_unknown_lines_as_arguments};
use crate::config::overrides::{OverrideFile, heredoc_of, is_retired};
use crate::config::terraform::{ConfigFile, Declaration, FileName, UNKNOWN_TEXT};
use crate::language::syntax::Item;
use crate::language::syntax::expression::unescape_template;
use crate::system::text::{Span, Text};

/// The file that one `generate` block writes into a unit's working directory.
///
/// ```hcl
/// generate "provider" {
///   path     = "provider.tf"
///   contents = "provider \"aws\" {}"
/// }
/// ```
#[derive(Debug)]
pub struct GeneratedFile {
    pub block: Generate,
    /// The file's path from the folder that Terraform runs in.
    pub path: PathBuf,
    pub contents: GeneratedContents,
}

#[derive(Debug)]
pub enum GeneratedContents {
    /// Terraform does not read a file of this name.
    Other,
    /// Terraform may read it, and there is no telling what it says about resources.
    Unknown,
    Known(Arc<ConfigFile>, Authorship),
}

/// Whether, and how, the lists of a generated file can be edited.
#[derive(Debug, Clone)]
pub enum Authorship {
    Ours(OverrideFile),
    /// A person wrote it as a heredoc in the unit, and an edit fits that.
    Handwritten,
    /// Terragrunt keeps the file that it generated first, so an edit would not reach a warm cache.
    WrittenOnce,
    /// The block is inherited, or its contents are computed.
    Elsewhere,
}

impl GeneratedFile {
    pub(super) fn new(mut block: Generate, unit_directory: &Path) -> Self {
        let written = Path::new(&block.path);
        let path = written.strip_prefix(unit_directory).unwrap_or(written).clean();
        let text = std::mem::take(&mut block.contents);
        Self { contents: GeneratedContents::read(&block, &path, text), block, path }
    }

    pub fn directory(&self) -> PathBuf {
        self.path.parent().unwrap_or(&self.path).clean()
    }

    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn item(&self) -> Item<'_> {
        self.block.document.item(self.block.item)
    }

    /// The lines of its `contents`, if that is a heredoc.
    pub fn heredoc(&self) -> Option<Span> {
        heredoc_of(self.item())
    }

    pub fn has_provider(&self) -> bool {
        matches!(&self.contents, GeneratedContents::Known(file, _) if file.document.blocks("provider").next().is_some())
    }

    pub fn ours(&self) -> Option<&OverrideFile> {
        match &self.contents {
            GeneratedContents::Known(_, Authorship::Ours(ours)) if self.block.is_disabled == Some(false) => Some(ours),
            _ => None,
        }
    }

    /// Whether it is what is left of an override of ours, so that a new one can take its place.
    pub fn is_retired(&self) -> bool {
        self.item().is_block() && is_retired(self.item())
    }

    pub fn may_be_override(&self) -> bool {
        let name = self.name();
        FileName::parse(name).map_or(name.ends_with(UNKNOWN_TEXT), |name| {
            let known_end = name.stem().rsplit_once(UNKNOWN_TEXT).map(|(_, end)| end);
            name.is_override() || known_end.is_some_and(|end| "_override".ends_with(end))
        })
    }
}

impl GeneratedContents {
    fn read(block: &Generate, path: &Path, text: String) -> Self {
        let written_name = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(name) = FileName::parse(&written_name) else {
            return if written_name.ends_with(UNKNOWN_TEXT) { Self::Unknown } else { Self::Other };
        };
        let has_unknown_text = text.contains(UNKNOWN_TEXT);
        let text = if has_unknown_text { with_unknown_lines_as_arguments(&text) } else { text };
        match ConfigFile::parse(path, name, &Text::new(text)) {
            Ok(file) if has_unknown_text && is_unclear(&file) => Self::Unknown,
            Ok(file) => {
                let authorship = authorship(block, &file);
                Self::Known(Arc::new(file), authorship)
            }
            Err(_) => Self::Unknown,
        }
    }
}

/// Whether an unknown part may stand for a resource, a call, a `lifecycle` block or an entry.
fn is_unclear(file: &ConfigFile) -> bool {
    let is_unknown = |text: &str| text.contains(UNKNOWN_TEXT);
    let has_unknown_child = |block: Item| block.children().any(|item| is_unknown(&item.name()));
    let is_unclear_resource = |declaration: &Declaration| {
        let block = file.document.item(declaration.block);
        is_unknown(declaration.address.as_str())
            || has_unknown_child(block)
            || block.blocks("lifecycle").any(has_unknown_child)
            || declaration.list.paths().any(|path| is_unknown(&path.to_string()))
    };
    file.document.items().any(|item| is_unknown(&item.name()))
        || file.resources.iter().any(is_unclear_resource)
        || file.document.blocks("terraform").flat_map(|block| block.blocks("required_providers")).any(has_unknown_child)
}

fn authorship(block: &Generate, file: &ConfigFile) -> Authorship {
    let item = block.document.item(block.item);
    if !item.is_block() || file.resources.is_empty() && !file.name.is_override() {
        return Authorship::Elsewhere;
    }
    let Some(template) = heredoc_of(item).map(|body| Text::new(&block.document.text[body])) else {
        return Authorship::Elsewhere;
    };
    if block.keeps_existing_file != Some(false) {
        return if block.is_inherited { Authorship::Elsewhere } else { Authorship::WrittenOnce };
    }
    // An override of ours stays ours for as long as nobody interpolates anything into it.
    if file.name.is_override()
        && unescape_template(&template.whole()).is_some()
        && let Some(ours) = OverrideFile::read(&file.path, &file.document.text.whole())
    {
        return Authorship::Ours(ours);
    }
    if !block.is_inherited && has_same_lists(file, &template) { Authorship::Handwritten } else { Authorship::Elsewhere }
}

/// Whether an edit that is planned on the generated text fits the heredoc as it is written.
fn has_same_lists(file: &ConfigFile, template: &Text) -> bool {
    let outline = |file: &ConfigFile| -> Vec<_> {
        file.resources.iter().map(|each| (each.block, each.list.entries().len())).collect()
    };
    !file.name.is_json
        && ConfigFile::parse(&file.path, file.name.clone(), template)
            .is_ok_and(|written| outline(&written) == outline(file))
}
