//! Edits that `ignore_changes` swallows: those that an entry masks, and those that a rule's new entry would.

use std::collections::BTreeSet;

use foldhash::HashMap;
use miette::Diagnostic;
use thiserror::Error;

use super::masked::{file_of_root, masked_edits, place_of};
use crate::config::terraform::FileLine;
use crate::engine::{
    Analysis, BlockName, Candidate, Finding, Gap, GapCause, Log, NoteKind, Place, Proposal, Remedy, RuleOrCheck,
};
use crate::language::address::ResourceAddress;
use crate::language::syntax::AttrPath;
use crate::project::FolderId;
use crate::project::trace::since::{Baseline, EditedValue, Watch, WorkTrees, edited_values, starts};
use crate::rules::{Check, Decision};
use crate::system::git::{HEAD, work_tree_of};
use crate::system::problem::Problem;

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
    /// The resources that could not be compared. `None` stands for all of a root.
    maybe: BTreeSet<(FolderId, Option<ResourceAddress>)>,
    /// Whether `--since` has failed, so that anything may have been edited.
    is_unknown: bool,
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
        let (graph, earlier_faults) = (analysis.graph, log.faults.len());
        let mut watch = Watch::new(analysis.run.schemas, analysis.focus.scope, self.reports_masked_edits);

        let mut written_in = BTreeSet::new();
        for proposal in proposed.iter().filter(|each| matches!(each.rule_or_check, RuleOrCheck::Rule(_))) {
            if let BlockName::Resource(address) = &proposal.subject.block
                && proposal.adds_something()
                && !proposal.lifecycle.paths.is_empty()
            {
                watch.add(proposal.folder, &address.resource, &proposal.lifecycle.paths);
                written_in.insert(proposal.folder);
            }
        }
        let mut named = BTreeSet::new();
        for directory in analysis.focus.scope.folders().into_iter().filter(|_| self.reports_masked_edits) {
            match work_tree_of(directory) {
                Some(work_tree) => _ = named.insert(work_tree.to_owned()),
                None => log.fail(&Problem::in_file(directory, NoWorkTree)),
            }
        }
        let work_trees = WorkTrees::new(analysis.uses, analysis.run.options, named, &written_in);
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
        let mut just_edited = JustEdited {
            reference: self.baseline.reference.clone(),
            values: HashMap::default(),
            maybe: edits.maybe_edited,
            is_unknown: self.git == GitUse::Expected && log.faults.len() > earlier_faults,
        };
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
        self.values.is_empty() && self.maybe.is_empty() && !self.is_unknown
    }

    /// What a person has to decide, if an entry for the path would swallow an edit.
    pub fn decision(&self, candidate: Candidate, path: &AttrPath) -> Option<Decision> {
        let Candidate { view, resource, .. } = candidate;
        let roots = if self.is_empty() { Vec::new() } else { starts(view.analysis.uses, view.id) };
        let is_this_block = |edit: &&EditedValue| {
            edit.member.user_file().is_none_or(|_| edit.member.file.path == resource.first.file.path)
        };
        let (address, since) = (resource.address(), || self.reference.clone());
        let in_roots = roots.iter().filter_map(|&root| self.values.get(&(root, address.clone())));
        let Some(edit) = in_roots.flatten().filter(is_this_block).find(|edit| edit.path == *path) else {
            let may_be_edited = |&root: &FolderId| {
                [None, Some(address.clone())].into_iter().any(|each| self.maybe.contains(&(root, each)))
            };
            return (self.is_unknown || roots.iter().any(may_be_edited))
                .then(|| Decision::MaybeEdited { since: since() });
        };
        let Place { file, location } = place_of(edit);
        Some(Decision::JustEdited { at: FileLine { file, line: location.line }, since: since() })
    }
}

/// Such a finding ends only with a commit.
pub(super) fn is_about_an_edit(finding: &Finding) -> bool {
    let Remedy::Decide(advice) = &finding.remedy else { return false };
    matches!(
        advice.decision,
        Decision::JustEdited { .. } | Decision::MaybeEdited { .. } | Decision::GetEditThrough { .. }
    )
}
