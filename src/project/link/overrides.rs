//! Finds the override of ours among a folder's files, and takes it out of them.

use std::path::Path;

use crate::config::overrides::{OverrideFile, file_name, is_our_file_name};
use crate::config::terraform::{Declaration, FileName};
use crate::project::graph::{ExistingOverride, FileOrigin, Member, OverrideLocation, UnitNode};

/// `blocks` are the positions of the `generate` blocks that write into the folder. `leftovers` are in its cache.
pub(super) fn of_unit(
    node: &UnitNode,
    blocks: &[usize],
    members: &mut Vec<Member>,
    leftovers: &[FileName],
) -> OverrideLocation {
    let generated = node.unit.generated_files();
    // A unit follows the shared blocks of one file.
    let parent =
        generated.iter().find(|file| file.block.is_inherited && file.ours().is_some()).map(|file| &file.block.file);
    let last_ours = |members: &[Member], is_inherited: bool| {
        members.iter().enumerate().rev().find_map(|(index, member)| {
            let FileOrigin::Generated(position) = member.origin else { return None };
            let block = &generated[position].block;
            let is_wanted = block.is_inherited == is_inherited && (!is_inherited || Some(&block.file) == parent);
            Some((index, position, generated[position].ours().filter(|_| is_wanted)?))
        })
    };
    let own = last_ours(members, false)
        .map(|(index, _, file)| ExistingOverride { file: file.clone(), member: members.remove(index) });
    let shared = last_ours(members, true)
        .filter(|(_, _, shared)| own.as_ref().is_none_or(|own| stands_alone(&own.file, shared)));
    let inherited =
        shared.map(|(index, _, file)| ExistingOverride { file: file.clone(), member: members.remove(index) });

    let others = members.iter().map(|member| &member.file.name);
    let others = others.chain(leftovers.iter().filter(|name| !is_our_file_name(&name.full)));
    // Two blocks with one path would race.
    let is_taken = |name: &str| {
        let mut same = blocks.iter().map(|&position| &generated[position]).filter(|file| file.name() == name);
        same.any(|file| file.block.is_inherited || !file.is_retired())
    };
    let mut location = OverrideLocation::new(own, node.label.clone(), others, is_taken);
    if let Some(inherited) = inherited {
        if location.name.as_str() <= inherited.file.name() {
            location.name = file_name(Some(&inherited.file.file.name), is_taken);
        }
        location.existing.get_or_insert(inherited);
    }
    OverrideLocation { shared: shared.map(|(_, position, _)| position), ..location }
}

/// Whether the unit's own override says all by itself. If it only builds on the inherited one, that counts as the user's.
fn stands_alone(own: &OverrideFile, shared: &OverrideFile) -> bool {
    let repeats_none = |theirs: &Declaration| {
        let repeated = own.declaration(&theirs.address).map(|ours| own.repeated(ours));
        repeated.is_some_and(|repeated| !shared.added(theirs).iter().any(|path| repeated.contains(path)))
    };
    own.name() > shared.name() && own.shadows(shared) && shared.file.resources.iter().all(repeats_none)
}

/// Finds the override in a copy of a module, where it is a file. A copy that is yet to be made has no `directory`.
pub(super) fn of_copy(directory: Option<&Path>, members: &mut Vec<Member>, source: String) -> OverrideLocation {
    let existing = take_ours(members);
    OverrideLocation::new(existing, Some(source), members.iter().map(|member| &member.file.name), |name| {
        directory.is_some_and(|directory| directory.join(name).exists())
    })
}

pub(super) fn take_ours(members: &mut Vec<Member>) -> Option<ExistingOverride> {
    let named_like_ours =
        members.iter().enumerate().rev().filter(|(_, member)| is_our_file_name(&member.file.name.full));
    let mut read = named_like_ours
        .map(|(index, member)| (index, OverrideFile::read(&member.file.path, &member.file.document.text.whole())));
    let ours = read.find_map(|(index, file)| Some((index, file?)));
    ours.map(|(index, file)| ExistingOverride { file, member: members.remove(index) })
}
