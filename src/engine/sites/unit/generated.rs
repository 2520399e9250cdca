//! The Terraform files that a unit's `generate` blocks write.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use super::code::Obstacle;
use crate::engine::folder::{Host, Member, Role};
use crate::engine::session::Session;
use crate::overrides::{BlockEdits, OverrideFile};
use crate::syntax::Text;
use crate::syntax::expression::unescape_template;
use crate::terraform::{ConfigFile, FileName};
use crate::terragrunt::{Generate, UNKNOWN_TEXT, Unit};

pub(super) struct Generated {
    pub blocks: Vec<Generate>,
    /// Those that bear on a resource, last name first.
    pub files: Vec<GeneratedFile>,
    /// Why there may be an override that is not among them.
    pub obstacle: Option<Obstacle>,
}

pub(super) struct GeneratedFile {
    /// Its position in `blocks`.
    pub block: usize,
    /// Relative to the directory that Terragrunt runs in.
    pub directory: PathBuf,
    pub member: Member,
}

impl Generated {
    pub fn read(session: &Session, unit: &Unit) -> Self {
        let (blocks, mut obstacle) = match unit.generates() {
            Ok(blocks) => (blocks, None),
            Err(stop) => (Vec::new(), Some(Obstacle::from_stop("what the unit generates", stop))),
        };
        let mut files = Vec::new();
        for (position, block) in blocks.iter().enumerate() {
            let path = relative_path(block, unit.directory());
            let directory = path.parent().unwrap_or(&path).clean();
            match member(session, block, &path) {
                Ok(member) => files.extend(member.map(|member| GeneratedFile { block: position, directory, member })),
                Err(Obscure) => {
                    let reason = format!("generate \"{}\" may write an override that cannot be worked out", block.name);
                    obstacle = Some(Obstacle::Unknown {
                        reason,
                        help: "Write its path and contents out plainly, or pass --env.".to_owned(),
                    });
                }
            }
        }
        files.sort_by(|a, b| b.member.file.name.full.cmp(&a.member.file.name.full));
        Self { blocks, files, obstacle }
    }

    pub fn ours(&self) -> impl Iterator<Item = &OverrideFile> {
        self.files.iter().filter_map(GeneratedFile::managed)
    }
}

impl GeneratedFile {
    pub fn managed(&self) -> Option<&OverrideFile> {
        match &self.member.role {
            Role::Managed(ours) => Some(ours),
            _ => None,
        }
    }
}

/// The block may write an override, but there is no telling what is in it.
struct Obscure;

/// `None` if the block writes nothing that bears on a resource.
fn member(session: &Session, block: &Generate, path: &Path) -> Result<Option<Member>, Obscure> {
    if block.is_disabled == Some(true) {
        return Ok(None);
    }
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
    let file = match ConfigFile::parse(path, name, &Text::new(block.contents.as_str()))
        .ok()
        .filter(|file| !is_unclear(file))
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
    Ok(Some(Member { file: Arc::new(file), role, host: Some(host) }))
}

pub(super) fn relative_path(block: &Generate, unit_directory: &Path) -> PathBuf {
    let path = Path::new(&block.path);
    path.strip_prefix(unit_directory).unwrap_or(path).clean()
}

/// An override of ours stays ours for as long as nobody interpolates anything into it.
fn managed(file: &ConfigFile, template: &Text) -> Option<OverrideFile> {
    unescape_template(&template.whole())?;
    OverrideFile::read(&file.path, &file.document.text.whole())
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
