//! Terragrunt refuses a unit that has a `generate` block of the same name as a file that it merges shallowly.

use std::path::Path;

use super::generated::GeneratedFile;
use super::unit::Unit;
use crate::config::overrides::{OverrideFile, heredoc_of, is_block_name_below};
use crate::language::address::ModulePath;
use crate::language::syntax::Item;
use crate::language::syntax::expression::unescape_template;

/// A block that the unit has or inherits, and whose name another included file uses too. One of the two is ours.
pub struct Duplicate<'a> {
    pub own: &'a GeneratedFile,
    pub parent: &'a Path,
    /// Whether the included block writes the same file, and does all that the unit's own does.
    pub is_needless: bool,
}

pub fn duplicates(unit: &Unit) -> Vec<Duplicate<'_>> {
    let is_shallow = |include: Item| {
        include
            .argument("merge_strategy")
            .is_none_or(|strategy| strategy.string().is_some_and(|name| name == "shallow"))
    };
    let ours = unit
        .generated_files()
        .iter()
        .filter(|file| file.ours().is_some() || is_block_name_below(&ModulePath::ROOT, &file.block.name));
    let mut duplicates = Vec::new();
    for own in ours {
        let includes = unit.document.blocks("include").zip(unit.includes.iter().flatten());
        let merged = includes.filter(|(block, _)| is_shallow(*block)).map(|(_, path)| path);
        let others = merged.filter(|path| **path != own.block.file);
        let mut parents = others.filter_map(|path| unit.parents.iter().find(|(parent, _)| parent == path));
        duplicates.extend(parents.find_map(|(parent, document)| {
            let is_namesake = |block: &Item| block.label(0).is_some_and(|label| label == own.block.name);
            let theirs = document.blocks("generate").find(is_namesake)?;
            Some(Duplicate { own, parent, is_needless: !own.block.is_inherited && takes_the_place_of(theirs, own) })
        }));
    }
    duplicates
}

fn takes_the_place_of(theirs: Item, own: &GeneratedFile) -> bool {
    let contents = heredoc_of(theirs).map(|body| theirs.document.text.str(body));
    let file = contents.and_then(|text| OverrideFile::read(&own.path, &unescape_template(&text)?));
    let has_same_path = theirs.argument("path").and_then(Item::string).is_some_and(|path| path == own.block.path);
    let is_alike = |file: OverrideFile| {
        own.is_retired() || own.ours().is_some_and(|ours| file.is_like(ours) && file.has_sources_of(ours))
    };
    has_same_path && theirs.argument("disable").is_none() && file.is_some_and(is_alike)
}
