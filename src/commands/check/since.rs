//! Edits that `ignore_changes` swallows: those that an entry masks, and those that a rule's new entry would.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashMap;
use miette::Diagnostic;
use thiserror::Error;

use crate::config::terraform::FileLine;
use crate::engine::{
    Action, Advice, Analysis, BlockName, Candidate, Cause, Finding, Gap, GapCause, Log, MaskingEntry, NoteKind, Place,
    Proposal, Reach, Remedy, RuleOrCheck, Subject, SuggestedCommand, SuggestedEdit,
};
use crate::language::address::{Address, ModulePath, ResourceAddress, ResourcePattern};
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::AttrPath;
use crate::project::trace::since::{Baseline, EditedValue, EntryInForce, Watch, edited_values, starts};
use crate::project::{FileOrigin, FolderId};
use crate::rules::{Check, Decision};
use crate::system::git::{HEAD, work_tree_of};
use crate::system::problem::Problem;

const HIDDEN_LINE: &str = "…";

#[derive(Debug, Error, Diagnostic)]
#[error("is not in a git work tree, so --since has nothing to compare it with")]
#[diagnostic(help("Run tfsteady in a clone of the repository, or leave --since out."))]
struct NoWorkTree;

/// Which edits a run looks for. By default, only those since HEAD that a new entry would swallow.
///
/// It keeps what git has answered, and so do its clones.
#[derive(Default, Clone)]
pub struct Since {
    baseline: Baseline,
    reports_masked_edits: bool,
    git: GitUse,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum GitUse {
    /// What cannot be compared is reported.
    #[default]
    Expected,
    /// An editor passes over that in silence, since half-typed text often cannot be.
    IfPossible,
    Never,
}

/// The attributes that rules want to ignore, and that have been edited since the baseline.
#[derive(Default)]
pub(super) struct JustEdited {
    reference: String,
    values: HashMap<(FolderId, ResourceAddress), Vec<EditedValue>>,
}

impl Since {
    /// What `--since` asks for.
    pub fn reference(reference: &str) -> Self {
        Self { baseline: Baseline::new(reference), reports_masked_edits: true, git: GitUse::Expected }
    }

    /// The edits since HEAD. A repository's settings can make git run any program, so that takes trust.
    pub fn in_editor(is_trusted: bool) -> Self {
        Self { git: if is_trusted { GitUse::IfPossible } else { GitUse::Never }, ..Self::reference(HEAD) }
    }

    /// Only what keeps a rule from swallowing an edit.
    pub fn without_masked_edits(&self) -> Self {
        Self { reports_masked_edits: false, ..self.clone() }
    }

    pub(super) fn reports_masked_edits(&self) -> bool {
        self.reports_masked_edits
    }

    /// Returns the masked edits too. `proposed` is what the rules want.
    pub(super) fn edits(
        &self,
        analysis: &Analysis,
        proposed: &[Proposal],
        log: &mut Log,
    ) -> (JustEdited, Vec<Proposal>) {
        let log = match self.git {
            GitUse::Expected => log,
            GitUse::IfPossible => &mut Log::default(),
            GitUse::Never => return Default::default(),
        };
        let graph = analysis.graph;
        let mut watch = Watch::new(analysis.run.schemas, analysis.focus.scope, self.reports_masked_edits);

        let mut directories = if self.reports_masked_edits { analysis.focus.scope.folders() } else { BTreeSet::new() };
        for directory in directories.iter().filter(|directory| work_tree_of(directory).is_none()) {
            log.fail(&Problem::in_file(directory, NoWorkTree));
        }
        for proposal in proposed.iter().filter(|each| matches!(each.rule_or_check, RuleOrCheck::Rule(_))) {
            if let BlockName::Resource(address) = &proposal.subject.block
                && proposal.adds_something()
                && !proposal.lifecycle.paths.is_empty()
            {
                watch.add(proposal.folder, &address.resource, &proposal.lifecycle.paths);
                directories.extend(proposal.subject.place.file.parent());
            }
        }
        let work_trees = directories.into_iter().filter_map(work_tree_of).collect();
        let changed = self.baseline.changed_files(&work_trees, graph, analysis.run.options);
        for problem in &changed.problems {
            if self.reports_masked_edits {
                log.fail(problem);
            } else {
                log.note(None, NoteKind::EditsUnknown(Box::new(problem.clone())));
            }
        }

        let edits = edited_values(analysis.uses, analysis.run.options, &changed, &watch);
        let (masked, not_yet): (Vec<_>, Vec<_>) = edits.values.into_iter().partition(|edit| edit.entry.is_some());
        let mut just_edited = JustEdited { reference: self.baseline.reference.clone(), ..JustEdited::default() };
        for edit in not_yet {
            just_edited.values.entry((edit.root, edit.address.resource.clone())).or_default().push(edit);
        }
        if !self.reports_masked_edits || changed.skipped.contains(Check::MASKED_EDIT.id) {
            return (just_edited, Vec::new());
        }
        for file in edits.not_compared.into_iter().map(|root| file_of_root(analysis, root)) {
            if analysis.focus.scope.touches(file) {
                log.gaps.push(Gap { file: file.to_owned(), source: None, cause: GapCause::NotCompared });
            }
        }
        (just_edited, masked_edits(analysis, masked, log))
    }
}

impl JustEdited {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// What a person has to decide, if an entry for the path would swallow an edit.
    pub fn decision(&self, candidate: Candidate, path: &AttrPath) -> Option<Decision> {
        let Candidate { view, resource, .. } = candidate;
        let roots = if self.is_empty() { Vec::new() } else { starts(view.analysis.uses, view.id) };
        let is_this_block = |edit: &&EditedValue| {
            edit.member.user_file().is_none_or(|_| edit.member.file.path == resource.first.file.path)
        };
        let in_roots = roots.into_iter().filter_map(|root| self.values.get(&(root, resource.address().clone())));
        let edit = in_roots.flatten().filter(is_this_block).find(|edit| edit.path == *path)?;
        let Place { file, location } = place_of(edit);
        Some(Decision::JustEdited { at: FileLine { file, line: location.line }, since: self.reference.clone() })
    }
}

/// Such a finding ends only with a commit.
pub(super) fn is_about_an_edit(finding: &Finding) -> bool {
    let Remedy::Decide(advice) = &finding.remedy else { return false };
    matches!(advice.decision, Decision::JustEdited { .. } | Decision::GetEditThrough { .. })
}

fn file_of_root<'a>(analysis: &Analysis<'a>, root: FolderId) -> &'a Path {
    analysis.graph.unit_of(root).map_or(&analysis.graph[root].directory, |node| &node.reported_at.path)
}

/// One finding for each edited line and block, however many instances and roots the edit reaches.
fn masked_edits(analysis: &Analysis, edits: Vec<EditedValue>, log: &mut Log) -> Vec<Proposal> {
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
fn place_of(edit: &EditedValue) -> Place {
    if let Some(line) = &edit.line {
        let mut place = Place::of_line(&line.at.file, &line.text, line.at.line);
        if !line.is_code() {
            (place.location.excerpt, place.location.mark) = (HIDDEN_LINE.to_owned(), (0, HIDDEN_LINE.len()));
        }
        return place;
    }
    let block = edit.member.file.document.item(edit.block);
    let attribute = block.children().find(|item| item.is_named(edit.path.root()));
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
