//! The finding `masked-edit`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::config::terraform::{FileLine, sets};
use crate::engine::{
    Action, Advice, Analysis, BlockName, Cause, Log, MaskingEntry, Place, Proposal, Reach, Subject, SuggestedCommand,
    SuggestedEdit,
};
use crate::language::address::{Address, ModulePath, ResourcePattern};
use crate::language::lifecycle::Lifecycle;
use crate::project::trace::since::{EditedValue, EntryInForce};
use crate::project::{FileOrigin, FolderId};
use crate::rules::{Check, Decision};

const HIDDEN_LINE: &str = "…";

/// One finding for each edited line and block, however many instances and roots the edit reaches.
pub(super) fn masked_edits(analysis: &Analysis, edits: Vec<EditedValue>, log: &mut Log) -> Vec<Proposal> {
    let mut by_line: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for edit in edits {
        let place = place_of(&edit);
        if is_reported(analysis, &edit, &place) && analysis.is_on(edit.root, Check::MASKED_EDIT, log) {
            let block = (edit.member.user_file().map(|file| file.path.clone()), edit.address.resource.clone());
            by_line.entry((place, block)).or_default().push(edit);
        }
    }
    by_line.into_iter().map(|((place, _), edits)| masked_edit(analysis, place, &edits)).collect()
}

fn is_reported(analysis: &Analysis, edit: &EditedValue, place: &Place) -> bool {
    let of_unit = analysis.graph.unit_of(edit.root).into_iter().flat_map(|node| &node.unit.skips);
    let files = [&place.file, &edit.member.file.path, file_of_root(analysis, edit.root)];
    files.into_iter().any(|file| analysis.focus.scope.contains(file))
        && edit.member.user_file().is_none_or(|file| file.listed().left_out.is_none())
        && !edit.skips.iter().chain(of_unit).any(|skip| skip.names(Check::MASKED_EDIT.id))
}

/// The edited line, or else the attribute's own.
pub(super) fn place_of(edit: &EditedValue) -> Place {
    if let Some(line) = &edit.line {
        let mut place = Place::of_line(&line.at.file, &line.text, line.at.line);
        if !line.may_be_shown() {
            (place.location.excerpt, place.location.mark) = (HIDDEN_LINE.to_owned(), (0, HIDDEN_LINE.len()));
        }
        return place;
    }
    let block = edit.member.file.document.item(edit.block);
    let attribute = block.children().find(|item| sets(*item, edit.path.root()));
    Place::in_member(&edit.member, &attribute.unwrap_or(block).header())
}

/// `edits` is not empty.
fn masked_edit(analysis: &Analysis, place: Place, edits: &[EditedValue]) -> Proposal {
    let first = &edits[0];
    let paths: BTreeSet<_> = edits.iter().map(|edit| edit.path.clone()).collect();
    let entries: BTreeSet<_> = edits.iter().filter_map(|edit| edit.entry.as_ref()).map(masking_entry).collect();
    let roots: BTreeSet<_> = edits.iter().map(|edit| analysis.graph[edit.root].directory.clone()).collect();
    let is_modules_own = entries.iter().any(|entry| matches!(entry, MaskingEntry::OfModule { .. }));
    let advice = Advice {
        decision: Decision::GetEditThrough { is_modules_own },
        command: removal(analysis, edits).map(SuggestedCommand::Remove),
        adoption: None,
    };
    let extent = place.location.offset..place.location.offset;
    let subject = Subject { place, block: BlockName::Resource(first.address.clone()), extent };
    let (lifecycle, cause) = (Lifecycle::ignoring(paths.into_iter().collect()), Cause::Masked { entries, roots });
    Proposal::new(first.root, Check::MASKED_EDIT, subject, lifecycle, cause, Action::Decide(advice))
}

fn masking_entry(EntryInForce { written, member, span }: &EntryInForce) -> MaskingEntry {
    let is_all = written.is_none();
    if matches!(member.origin, FileOrigin::Foreign) {
        let line = member.file.document.text.line_index(span.start) + 1;
        return MaskingEntry::OfModule { file: member.file.name.full.clone(), line, is_all };
    }
    let Place { file, location } = Place::in_member(member, span);
    MaskingEntry::Own { at: FileLine { file, line: location.line }, is_all }
}

/// The `remove` that lets the edits through, if one command does.
fn removal(analysis: &Analysis, edits: &[EditedValue]) -> Option<Box<SuggestedEdit>> {
    let target = |edit: &EditedValue| {
        let member = &edit.entry.as_ref()?.member;
        let in_any_call = Address { module: ModulePath::ROOT, ..edit.address.clone() };
        match member.origin {
            FileOrigin::Own(_) | FileOrigin::Module(_) => Some((in_any_call, member.file.path.clone())),
            FileOrigin::Generated(_) => Some((edit.address.clone(), file_of_root(analysis, edit.root).to_owned())),
            FileOrigin::Foreign => None,
        }
    };
    let (address, file) = target(edits.first()?)?;
    if edits.iter().any(|edit| target(edit).is_none_or(|other| other.1 != file)) {
        return None;
    }
    let paths: BTreeSet<_> = edits.iter().map(|edit| edit.entry.as_ref()?.written.clone()).collect::<Option<_>>()?;
    let (resources, lifecycle) =
        (ResourcePattern::of_block(&address), Lifecycle::ignoring(paths.into_iter().collect()));
    Some(Box::new(SuggestedEdit { resources, lifecycle, file, reach: Reach::Plain }))
}

pub(super) fn file_of_root<'a>(analysis: &Analysis<'a>, root: FolderId) -> &'a Path {
    analysis.graph.unit_of(root).map_or(&analysis.graph[root].directory, |node| &node.reported_at.path)
}
