//! A `generate` block of ours in a unit's file, or in the template of a stack. It writes an override file.
//!
//! ```hcl
//! generate "tfsteady" {
//!   path      = "zz_tfsteady_override.tf"
//!   if_exists = "overwrite_terragrunt"
//!   contents  = <<-EOT
//!     resource "aws_instance" "this" {
//!       lifecycle { ignore_changes = [ami] }
//!     }
//!   EOT
//! }
//! ```

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use rayon::prelude::*;

use super::shared_override::{self, SharedOverrides, Sharing};
use crate::project::{Focus, FolderId, UnitId, UnitNode, UserFile};
use crate::write::batch::Batch;
use crate::write::generate_blocks::FileGroup;
use crate::write::obstacle::Obstacle;
use crate::write::override_draft::{Overrides, StaleOverrides};
use crate::write::unit_files::{UnitDraft, UnitOverrides};

/// Whether the unit's file may be written at all.
pub fn accept_file(focus: &Focus, folder: FolderId, node: &UnitNode) -> Result<(), Obstacle> {
    // The plan of a generated unit stands for its template.
    let is_covered = if focus.has_plans() && node.stack_use.is_some() {
        node.user_file.left_out.is_none()
    } else {
        focus.covers_in(folder, &node.user_file)
    };
    if let Some(source) = remote_template(node) {
        Err(Obstacle::RemoteTemplate(source.clone()))
    } else if node.user_file.link.is_some() {
        Err(Obstacle::UnitIsLink)
    } else if let Some(other) = &node.inheriting_unit {
        Err(Obstacle::UnitIsReadBy(other.clone()))
    } else if !is_covered {
        Err(Obstacle::not_covered(&UserFile { path: node.unit.path.clone(), ..(*node.user_file).clone() }))
    } else {
        Ok(())
    }
}

fn remote_template(node: &UnitNode) -> Option<&String> {
    node.stack_use.as_ref()?.remote_template.as_ref()
}

/// Whether an override is how the folder gets new entries. It is not for a module that is edited in place, and a new
/// list has to repeat the module's, which takes the module's code.
pub fn takes_new_entries(focus: &Focus, folder: FolderId, node: &UnitNode) -> bool {
    match focus.graph[folder].override_location {
        Some(_) => node.missing_code.is_none() || accept_file(focus, folder, node).is_err(),
        None => remote_template(node).is_some(),
    }
}

/// The units of which the run has seen all that it needs, and whose overrides it may write. Only they can be given
/// another override for the sake of other units.
pub fn writable_units(focus: &Focus, overrides: &Overrides, stale: StaleOverrides) -> HashSet<UnitId> {
    let graph = focus.graph;
    let is_seen =
        |id: &FolderId| !graph[*id].has_unknown_files && graph[*id].broken.is_empty() && !overrides.stuck.contains(id);
    let is_writable = |unit: &&UnitId| {
        let (node, root) = (&graph.units[unit.0], graph.units[unit.0].folders[0]);
        graph[root].override_location.is_some()
            && accept_file(focus, root, node).is_ok()
            && (node.missing_code.is_none() || stale == StaleOverrides::EditAsTheyAre)
            && !node.unit.is_exempt()
            && node.folders.iter().all(is_seen)
    };
    focus.units.iter().filter(is_writable).copied().collect()
}

/// Which Terragrunt file holds the override of each unit that changes.
#[derive(Default)]
pub struct Arrangement<'g> {
    pub shared: SharedOverrides<'g>,
    pub own: Vec<FileGroup<'g>>,
    /// The units whose changes no file can take.
    pub refused: HashMap<UnitId, Obstacle>,
}

impl<'g> Arrangement<'g> {
    pub fn new(
        focus: &Focus<'g>,
        mut drafts: BTreeMap<UnitId, UnitDraft>,
        is_writable: impl Fn(UnitId, bool) -> bool + Sync,
        sharing: Sharing,
    ) -> Self {
        let (graph, mut arrangement) = (focus.graph, Self::default());
        let has_overrides = || graph.units.iter().flat_map(|node| &node.folders).any(|&id| graph[id].ours().is_some());
        if drafts.is_empty() && (sharing == Sharing::Never || !has_overrides()) {
            return arrangement;
        }
        let mut by_file: IndexMap<_, Vec<_>> = IndexMap::new();
        for (id, node) in (0..).map(UnitId).zip(&graph.units) {
            by_file.entry(node.unit.path.as_os_str()).or_default().push((id, drafts.remove(&id).unwrap_or_default()));
        }
        let by_file: Vec<_> = by_file.into_iter().collect();
        let needs = by_file.into_par_iter().map(|(path, units)| (path, UnitOverrides::new(graph, units, &is_writable)));
        let mut unit_files = Vec::new();
        for (path, unit_file) in needs.collect::<Vec<_>>() {
            match unit_file {
                Ok(unit_file) => unit_files.push(unit_file),
                Err(error) => arrangement.own.push(FileGroup { head: path.into(), files: Err(error) }),
            }
        }
        arrangement.shared = SharedOverrides::decide(focus, &unit_files, sharing);
        for unit_file in unit_files.iter().filter(|unit_file| unit_file.is_changed) {
            if let Err(obstacle) = arrangement.add_own(unit_file) {
                arrangement.refused.extend(unit_file.ids.iter().map(|id| (*id, obstacle.clone())));
            }
        }
        arrangement
    }

    fn add_own(&mut self, unit_file: &UnitOverrides<'g>) -> Result<(), Obstacle> {
        if !unit_file.units_agree {
            return Err(Obstacle::TemplateUses(unit_file.path().to_owned()));
        }
        if !self.shared.parents.contains_key(&unit_file.ids[0]) {
            shared_override::accept_own_block(unit_file)?;
            let files = unit_file.own_blocks(|needed| needed.is_changed).map(|blocks| vec![blocks]);
            self.own.push(FileGroup { head: unit_file.path().to_owned(), files });
        }
        Ok(())
    }

    pub fn finish(self) -> Vec<Batch> {
        self.shared.groups.into_par_iter().chain(self.own).map(FileGroup::finish).collect()
    }
}
