//! The Terraform files that a unit's `generate` blocks write.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use crate::engine::folder::{Host, Member, Role};
use crate::engine::session::Session;
use crate::overrides::{BlockEdits, OverrideFile};
use crate::syntax::Text;
use crate::terraform::{ConfigFile, FileName};
use crate::terragrunt::{Generate, UNKNOWN_TEXT};

pub(super) struct GeneratedFile<'a> {
    pub block: &'a Generate,
    /// Relative to the directory that Terragrunt runs in.
    pub directory: PathBuf,
    pub member: Member,
}

/// The block may write an override, but there is no telling what is in it.
pub(super) struct Obscure;

/// `None` if the block writes nothing that bears on a resource.
pub(super) fn read<'a>(
    session: &Session,
    block: &'a Generate,
    unit_directory: &Path,
) -> Result<Option<GeneratedFile<'a>>, Obscure> {
    if block.is_disabled == Some(true) {
        return Ok(None);
    }
    let path = relative_path(block, unit_directory);
    let written_name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(name) = FileName::parse(&written_name) else {
        return if written_name.ends_with(UNKNOWN_TEXT) { Err(Obscure) } else { Ok(None) };
    };
    let may_override = name.is_override() || name.stem().ends_with(UNKNOWN_TEXT);

    let is_unclear = |file: &ConfigFile| {
        let mut names = file
            .resources
            .iter()
            .flat_map(|each| each.list.paths().map(ToString::to_string).chain([each.address.clone()]));
        !file.resources.is_empty() && (block.is_disabled.is_none() || block.path.contains(UNKNOWN_TEXT))
            || names.any(|text| text.contains(UNKNOWN_TEXT))
    };
    let file =
        match ConfigFile::parse(&path, name, &Text::new(block.contents.as_str())).ok().filter(|file| !is_unclear(file))
        {
            Some(file) => file,
            None if may_override => return Err(Obscure),
            None => return Ok(None),
        };

    let item = block.document.item(block.item);
    let heredoc = BlockEdits::heredoc_of(item);
    let template = heredoc
        .clone()
        .filter(|_| !block.is_inherited && file.name.is_override())
        .map(|body| Text::new(&block.document.text[body]));
    let role = match template {
        Some(template) if let Some(ours) = managed(&file, &template) => Role::Managed(ours),
        Some(template) if has_same_lists(&file, &template) => Role::Handwritten(block.item),
        _ => Role::Context(format!(
            "edit generate \"{}\" in {} by hand, or run with --override. It holds the list in force.",
            block.name,
            session.shown(&block.file)
        )),
    };
    let host = Host {
        path: block.file.clone(),
        text: block.document.text.clone(),
        is_heredoc: heredoc.is_some(),
        span: heredoc.unwrap_or(item.header()),
    };
    let directory = path.parent().unwrap_or(&path).clean();
    Ok(Some(GeneratedFile { block, directory, member: Member { file: Arc::new(file), role, host: Some(host) } }))
}

pub(super) fn relative_path(block: &Generate, unit_directory: &Path) -> PathBuf {
    let path = Path::new(&block.path);
    path.strip_prefix(unit_directory).unwrap_or(path).clean()
}

/// An override of ours stays ours for as long as nobody interpolates anything into it.
fn managed(file: &ConfigFile, template: &Text) -> Option<OverrideFile> {
    crate::syntax::expression::unescape_template(&template.str(0..template.len()))?;
    OverrideFile::read(&file.path, &file.document.text.str(0..file.document.text.len()))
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
