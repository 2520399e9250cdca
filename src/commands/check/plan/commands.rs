//! The commands that a report prints beside a planned change, each of which would ignore it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::judge::PlanJudge;
use super::origin::follows_another_change;
use crate::engine::{AddressInRoot, Candidate, Planned, Reach, SuggestedCommand};
use crate::language::address::InstanceAddress;
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::{AttrPath, Step};
use crate::plan::Difference;
use crate::rules::Decision;

/// The command beside each change names no more module calls than this. The finding that it leads to names all.
const MOST_CALLS: usize = 8;

impl PlanJudge<'_, '_> {
    /// The `--accept ADDRESS:PATH` for a change, unless that would be refused or would treat only a symptom.
    pub fn command_by_path(&self, planned: Planned, difference: &Difference) -> Option<SuggestedCommand> {
        let path = &difference.path;
        let is_refused = self.candidate.ignores(path)
            || self.candidate.protection(path, Some(difference)).is_some()
            || self.objection(path, difference).is_some()
            || self.harms.get(planned, difference).is_some()
            || follows_another_change(self.candidate, difference);
        if is_refused {
            return None;
        }
        let intended = self.intended.get(&planned.root).into_iter().flat_map(|intended| intended.hidden_by(path));
        let others = intended.take(MOST_CALLS).map(|(block, _)| planned.in_root(&block));
        let blocks = others.chain([planned.in_root(&planned.instance.address.block)]).collect();
        Some(SuggestedCommand::AcceptPaths(blocks, vec![path.clone()]))
    }

    /// The aws provider can ignore a foreign tag on all resources at once, also in modules that are not the user's.
    pub fn tag_command(&self, planned: Planned, difference: &Difference) -> Option<SuggestedCommand> {
        let Candidate { module, resource, .. } = self.candidate;
        let [Step::Attr(map), Step::Key(key)] = difference.path.steps() else { return None };
        let is_foreign = map == "tags" && self.foreign_keys.contains(&difference.path) && !key.ends_with('*');
        (is_foreign && module.provider(resource).source.is_aws() && !self.candidate.ignores(&difference.path))
            .then(|| SuggestedCommand::AddTag(key.clone(), paths_with_providers(self.candidate, planned)))
    }

    /// The `add` that writes the entry without a plan, for all who use the block.
    pub fn command_for_all_roots(&self, path: &AttrPath) -> SuggestedCommand {
        let candidate = self.candidate;
        // A command on the calling module's file does not see what a root has installed.
        let is_new_copy =
            candidate.view.analysis.graph.copy_of(candidate.view.id).is_some_and(|copy| copy.on_disk.is_none());
        let mut edit = candidate.suggested_edit(Lifecycle::ignoring(vec![path.clone()]));
        if is_new_copy {
            edit.reach = Reach::Downloaded;
        }
        SuggestedCommand::Add(edit)
    }

    /// Makes a command that accepts a change in one root name every root that the entry reaches.
    pub fn for_reached_roots(&self, command: SuggestedCommand, paths: &[AttrPath]) -> SuggestedCommand {
        let (Some(shared), SuggestedCommand::Accept(_) | SuggestedCommand::AcceptPaths(..), [first, ..]) =
            (&self.shared, &command, paths)
        else {
            return command;
        };
        let mut command = if shared.addresses.len() <= MOST_CALLS {
            SuggestedCommand::AcceptPaths(BTreeSet::clone(&shared.addresses), Vec::new())
        } else {
            self.command_for_all_roots(first)
        };
        command.cover(paths);
        command
    }

    /// Names the instances whose edits stand in the way of a finding, and has its command accept them too.
    pub fn name_edited_instances(&self, why: &mut Decision, command: &mut SuggestedCommand) {
        let (Decision::AlsoEdited { .. } | Decision::EditedOnOthers(_), SuggestedCommand::AcceptPaths(blocks, paths)) =
            (&why, command)
        else {
            return;
        };
        let mut edited = BTreeSet::<&InstanceAddress>::new();
        let are_many = self.candidate.analysis().run.has_folder_of_plans();
        for (&root, intended) in &self.intended {
            let directory = are_many.then(|| self.candidate.view.analysis.graph[root].directory.clone());
            for (block, instances) in paths.iter().flat_map(|path| intended.hidden_by(path)) {
                blocks.insert(AddressInRoot { directory: directory.clone(), address: block.to_owned() });
                edited.extend(instances);
            }
        }
        if let Decision::EditedOnOthers(others) = why {
            *others = edited.into_iter().map(ToString::to_string).collect();
        }
    }
}

pub fn accept_path(planned: Planned, path: &AttrPath) -> SuggestedCommand {
    SuggestedCommand::AcceptPaths([planned.in_root(&planned.instance.address.block)].into(), vec![path.clone()])
}

/// The root or unit, and the folders outside it that may generate its provider, as with an included `root.hcl`.
fn paths_with_providers(candidate: Candidate, planned: Planned) -> BTreeSet<PathBuf> {
    let unit = candidate.analysis().graph.unit_of(planned.root);
    let files = unit.into_iter().flat_map(|node| &node.unit.generate_block_files);
    let outside = files.filter(|file| !file.starts_with(planned.directory)).filter_map(|file| file.parent());
    let mut paths: BTreeSet<_> = outside.map(ToOwned::to_owned).collect();
    if !paths.iter().any(|path| planned.directory.starts_with(path)) {
        paths.insert(planned.directory.to_owned());
    }
    paths
}
