//! The fourth pass: gives each proposal one destination, and merges the proposals for each file.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::agreement::Agreement;
use super::destination::Destination;
use super::drafts::{Drafts, OverrideDraft};
use super::finding::{Finding, Fix, Remedy, Status, Written};
use crate::analyze::{Action, Judgement, List, Proposal, Reason, Role};
use crate::edit::{Comment, ListEdit, preview};
use crate::overrides::OverrideEdit;
use crate::project::{FolderId, Graph, Site};
use crate::rules::Check;
use crate::syntax::AttrPath;

/// What the run has a use for beside the findings.
#[derive(Debug, Clone, Copy)]
pub struct Wanted {
    pub texts: bool,
    pub previews: bool,
}

pub struct Routed {
    pub findings: Vec<Finding>,
    pub drafts: Drafts,
}

pub fn route(
    graph: &Graph,
    mut judgements: Vec<Judgement>,
    readers: &HashMap<PathBuf, Vec<FolderId>>,
    has_plan: bool,
    wanted: Wanted,
) -> Routed {
    let agreement = Agreement::new(graph, readers, &mut judgements, has_plan);
    let mut router = Router { graph, agreement, wanted, drafts: Drafts::default() };
    let mut findings = Vec::with_capacity(judgements.iter().map(|judgement| judgement.proposals.len()).sum());
    for mut judgement in judgements {
        if judgement.refreshed.is_some() && matches!(Destination::of_override(&judgement), Destination::Override) {
            router.override_draft(judgement.folder).refreshed = judgement.refreshed.take();
        }
        for proposal in std::mem::take(&mut judgement.proposals) {
            findings.push(router.route(&judgement, proposal));
        }
    }
    Routed { findings, drafts: router.drafts }
}

struct Router<'a> {
    graph: &'a Graph,
    agreement: Agreement<'a>,
    wanted: Wanted,
    drafts: Drafts,
}

/// What the edits for one finding come to.
#[derive(Default)]
struct Receipt {
    targets: Vec<PathBuf>,
    fixes: Vec<Fix>,
}

impl Router<'_> {
    fn route(&mut self, judgement: &Judgement, proposal: Proposal) -> Finding {
        let Proposal { ground, subject, paths, cause, action, sources } = proposal;
        let mut receipt = Receipt::default();
        let remedy = match action {
            Action::Decide(decision) => Remedy::Decide(decision),
            Action::Ignore { list, is_own, reason, differs_by_dialect } => {
                let destination = self.destination_of_entries(judgement, &list, &paths, differs_by_dialect);
                self.deliver(
                    judgement,
                    &destination,
                    &list,
                    || ListEdit::adding(&paths, reason.map(comment)),
                    &mut receipt,
                );
                let other_list = |is_generated| Written::OtherList { file: list.file.name.full.clone(), is_generated };
                match destination {
                    Destination::Nowhere(obstacle) => Remedy::CannotIgnore(obstacle),
                    Destination::Override => Remedy::Write(Written::Override),
                    _ if is_own => Remedy::Write(Written::OwnList),
                    Destination::InPlace => Remedy::Write(other_list(false)),
                    Destination::Handwritten(_) => Remedy::Write(other_list(true)),
                }
            }
            Action::Remove(edits) => self.edit_all(judgement, edits, Written::Removal, &mut receipt),
            Action::Repair(list, edit, steps) => {
                self.edit_all(judgement, vec![(list, edit)], Written::Repairs(steps), &mut receipt)
            }
            Action::Refresh => match Destination::of_override(judgement) {
                Destination::Nowhere(obstacle) => Remedy::CannotEdit(obstacle),
                _ => {
                    receipt.targets.push(self.holder_of_override(judgement.folder));
                    Remedy::Write(Written::Refresh)
                }
            },
        };
        let status = if matches!(remedy, Remedy::Write(_)) { Status::Fixable } else { Status::Manual };
        Finding {
            ground,
            subject,
            paths,
            cause,
            sources,
            remedy,
            status,
            targets: receipt.targets,
            fixes: receipt.fixes,
        }
    }

    fn destination_of_entries(
        &mut self,
        judgement: &Judgement,
        list: &List,
        paths: &[AttrPath],
        differs_by_dialect: bool,
    ) -> Destination {
        match Destination::of_entries(judgement, list, differs_by_dialect) {
            Destination::InPlace => {
                self.agreement.objection(list, paths).map_or(Destination::InPlace, Destination::Nowhere)
            }
            other => other,
        }
    }

    /// Either every one of the lists is edited, or none is.
    fn edit_all(
        &mut self,
        judgement: &Judgement,
        edits: Vec<(List, ListEdit)>,
        written: Written,
        receipt: &mut Receipt,
    ) -> Remedy {
        for (list, _) in &edits {
            if let Destination::Nowhere(obstacle) = Destination::of_edit(judgement, list) {
                return Remedy::CannotEdit(obstacle);
            }
        }
        for (list, edit) in edits {
            self.deliver(judgement, &Destination::of_edit(judgement, &list), &list, || edit, receipt);
        }
        Remedy::Write(written)
    }

    fn deliver(
        &mut self,
        judgement: &Judgement,
        destination: &Destination,
        list: &List,
        edit: impl FnOnce() -> ListEdit,
        receipt: &mut Receipt,
    ) {
        if !self.wanted.texts && !self.wanted.previews {
            return;
        }
        let (folder, declaration, edit) = (judgement.folder, list.declaration(), edit());
        match (destination, &self.graph[folder].site) {
            (Destination::InPlace, _) => {
                let (path, document) = (&list.file.path, &list.file.document);
                if self.wanted.previews {
                    let splice = preview(document.item(declaration.block), &edit);
                    receipt.fixes.extend(splice.map(|splice| Fix {
                        file: path.clone(),
                        before: document.text.clone(),
                        splice,
                    }));
                }
                if self.wanted.texts {
                    let (_, edits) = self
                        .drafts
                        .files
                        .entry(path.clone())
                        .or_insert_with(|| (Arc::clone(&list.file), Default::default()));
                    edits.entry(declaration.block).or_default().merge(edit);
                    receipt.targets.push(path.clone());
                }
            }
            (Destination::Handwritten(block), Site::Unit { unit, .. }) => {
                let edits = self.drafts.units.entry(*unit).or_default().handwritten.entry(*block).or_default();
                edits.entry(declaration.block).or_default().merge(edit);
                receipt.targets.push(self.holder_of_override(folder));
            }
            (Destination::Override, _) => {
                let is_ours = matches!(list.role, Role::Managed(_));
                let beneath = if is_ours { Vec::new() } else { declaration.list.paths().cloned().collect() };
                self.override_draft(folder).edits.push(OverrideEdit {
                    address: declaration.address.clone(),
                    beneath,
                    edit,
                });
                receipt.targets.push(self.holder_of_override(folder));
            }
            (Destination::Handwritten(_) | Destination::Nowhere(_), _) => {}
        }
    }

    fn override_draft(&mut self, folder: FolderId) -> &mut OverrideDraft {
        match self.graph[folder].site {
            Site::Unit { unit, .. } => self.drafts.units.entry(unit).or_default().overrides.entry(folder).or_default(),
            Site::Plain | Site::Installed { .. } => self.drafts.installed.entry(folder).or_default(),
        }
    }

    fn holder_of_override(&self, folder: FolderId) -> PathBuf {
        self.graph.unit_of(folder).map_or(&self.graph[folder].directory, |node| &node.unit.path).clone()
    }
}

fn comment(reason: Reason) -> Comment {
    match reason {
        Reason::Rule(rule) => Comment::new(&rule.reason, Some(&rule.id)),
        Reason::Given(text) => Comment::new(&text, None),
        Reason::AddedOutside(rule) => Comment::new("Added outside Terraform.", Some(&rule.id)),
        Reason::ChangedOutside => Comment::new("Changed outside Terraform.", Some(Check::OUTSIDE_CHANGE.id)),
        Reason::Lasting => Comment::new("Changes in every plan.", Some(Check::LASTING_CHANGE.id)),
        Reason::Conflict => Comment::new("Another resource manages this.", Some(Check::RESOURCE_CONFLICT.id)),
    }
}
