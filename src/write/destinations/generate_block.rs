//! A `generate` block that a person wrote. What its heredoc holds is edited like a file.
//!
//! ```hcl
//! generate "provider" {
//!   path      = "provider.tf"
//!   if_exists = "overwrite"
//!   contents  = <<-EOT
//!     provider "aws" {}
//!   EOT
//! }
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::unit_override;
use crate::config::overrides::{BlockEdits, Template};
use crate::config::terraform::UNKNOWN_TEXT;
use crate::config::terragrunt::{Authorship, GeneratedContents, GeneratedFile};
use crate::language::edit::{BlockEdit, EditError, Edits};
use crate::language::syntax::{Document, Item, ItemId};
use crate::project::{FileOrigin, Focus, FolderId, UnitNode};
use crate::system::text::Text;
use crate::write::batch::Batches;
use crate::write::change::{ArgumentChange, Change, TargetKind, written_list};
use crate::write::obstacle::Obstacle;

/// For the resources in the unit's generated file at `position`.
pub fn accept_resources(focus: &Focus, folder: FolderId, node: &UnitNode, position: usize) -> Result<(), Obstacle> {
    let GeneratedFile { block, contents, .. } = &node.unit.generated_files()[position];
    match contents {
        GeneratedContents::Known(_, Authorship::Handwritten) => unit_override::accept_file(focus, folder, node),
        GeneratedContents::Known(_, Authorship::WrittenOnce) => Err(Obstacle::WrittenOnce(block.name.clone())),
        _ => Err(Obstacle::GenerateBlock { name: block.name.clone(), file: block.file.clone() }),
    }
}

/// A provider is usually inherited, and often has interpolations. Neither keeps it from being edited.
pub fn accept_provider(
    focus: &Focus,
    folder: FolderId,
    node: &UnitNode,
    position: usize,
    change: &ArgumentChange,
) -> Result<(), Obstacle> {
    let generated = &node.unit.generated_files()[position];
    let (block, computed) = (&generated.block, || Obstacle::ComputedProvider(generated.block.file.clone()));
    if block.keeps_existing_file != Some(false) {
        return Err(Obstacle::ProviderWrittenOnce(block.name.clone()));
    }
    if block.is_inherited {
        match focus.graph.parents.iter().find(|parent| parent.user_file.path == block.file) {
            Some(parent) if !parent.is_link && focus.is_users_file(&block.file) => {
                if !focus.covers(&parent.user_file) {
                    return Err(Obstacle::not_covered(&parent.user_file));
                }
            }
            Some(_) if !focus.scope.contains(&block.file) => return Err(Obstacle::OutsidePaths(block.file.clone())),
            _ => return Err(computed()),
        }
    } else if let Err(obstacle) = unit_override::accept_file(focus, folder, node)
        // A unit that takes this block gets the same provider, as one that includes it would.
        && !matches!(obstacle, Obstacle::UnitIsReadBy(_))
    {
        return Err(obstacle);
    }
    edit_in_heredoc(generated, change).map(drop).ok_or_else(computed)
}

pub fn accept_deletion(focus: &Focus, folder: FolderId) -> Result<(), Obstacle> {
    focus.graph.unit_of(folder).map_or(Ok(()), |node| unit_override::accept_file(focus, folder, node))
}

/// The `generate` block whose heredoc holds the change's block, the id of that block there, and the edit to it.
pub fn heredoc_edit<'g>(node: &'g UnitNode, change: &ArgumentChange) -> Option<(&'g GeneratedFile, ItemId, BlockEdit)> {
    let FileOrigin::Generated(position) = change.block.member()?.origin else { return None };
    let generated = &node.unit.generated_files()[position];
    let (block, edit) = edit_in_heredoc(generated, change)?;
    Some((generated, block, edit))
}

/// `None` unless the block as it is written shows all that bears on the change.
fn edit_in_heredoc(generated: &GeneratedFile, change: &ArgumentChange) -> Option<(ItemId, BlockEdit)> {
    if matches!(change.block.kind, TargetKind::Resource { .. }) {
        return Some((change.block.item, change.edit()?));
    }
    let (template, provider) = (Template::of(generated.item())?, change.block.item());
    let made: Vec<_> = provider.document.blocks("provider").map(Item::id).collect();
    let written: Vec<_> = template.document.blocks("provider").collect();
    let block =
        *written.get(made.iter().position(|&id| id == provider.id())?).filter(|_| written.len() == made.len())?;
    let has_its_own = |block: Item| block.blocks("ignore_tags").count();
    // A template part may turn a list into a `for` expression.
    let lists = |block: Item| block.blocks("ignore_tags").flat_map(Item::children).filter_map(written_list).count();
    let is_unclear = template.has_interpolated_lines(block)
        && provider.children().any(|item| item.name().contains(UNKNOWN_TEXT))
        || has_its_own(block) != has_its_own(provider)
        || lists(block) > lists(provider)
        || block.blocks("ignore_tags").any(|inner| !template.is_fixed(block, inner));
    if is_unclear || !change.is_written_out_in(block, Some(&template)) {
        return None;
    }
    Some((block.id(), change.edit_of(block, Some(&template))?))
}

/// The edits to the heredocs of one Terragrunt file, by the name of each `generate` block.
pub type HeredocEdits = BTreeMap<String, Edits>;

/// By Terragrunt file.
#[derive(Default)]
pub struct GenerateDrafts<'g>(BTreeMap<&'g Path, GenerateDraft<'g>>);

struct GenerateDraft<'g> {
    text: &'g Text,
    edits: HeredocEdits,
    deleted: BTreeSet<String>,
}

impl<'g> GenerateDrafts<'g> {
    /// Returns the file that changes.
    pub fn take(&mut self, node: &'g UnitNode, change: &Change) -> Option<&'g Path> {
        if let Change::DeleteGenerateBlock(name) = change {
            self.of_file(&node.unit.path, &node.unit.document.text).deleted.insert(name.clone());
            return Some(&node.unit.path);
        }
        let (GeneratedFile { block, .. }, item, edit) = heredoc_edit(node, change.argument()?)?;
        let edits = &mut self.of_file(&block.file, &block.document.text).edits;
        edits.entry(block.name.clone()).or_default().entry(item).or_default().merge(edit);
        Some(&block.file)
    }

    fn of_file(&mut self, path: &'g Path, text: &'g Text) -> &mut GenerateDraft<'g> {
        self.0.entry(path).or_insert(GenerateDraft { text, edits: HeredocEdits::new(), deleted: BTreeSet::new() })
    }

    /// `batches` may have changed our own blocks in the same files.
    pub fn finish(self, batches: &mut Batches) {
        for (path, draft) in self.0 {
            let batch = batches.of_file(path);
            let amended = batch.amend(path, draft.text, |text| draft.applied_to(text));
            batch.add(path, amended.map(|()| None));
        }
    }
}

impl GenerateDraft<'_> {
    /// The blocks are found by their names, since others may have been added or taken away by now.
    fn applied_to(&self, text: &Text) -> Result<Text, EditError> {
        let document = Document::native(text).map_err(|_| EditError::Unreadable)?;
        let named = |name: &str| {
            let block = document.blocks("generate").find(|block| block.label(0).is_some_and(|label| label == name));
            block.map(Item::id).ok_or(EditError::Unreadable)
        };
        let mut blocks = BlockEdits::new(&document);
        for (name, edits) in &self.edits {
            blocks.edit_handwritten(named(name)?, edits.clone())?;
        }
        for name in &self.deleted {
            blocks.delete(named(name)?);
        }
        Ok(blocks.finish()?.unwrap_or_else(|| text.clone()))
    }
}
