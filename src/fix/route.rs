//! The fourth pass: gives each proposal one destination, and merges the proposals for each file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::agreement::Agreement;
use super::destination::Destination;
use super::drafts::{Drafts, OverrideDraft, UnitDraft};
use super::finding::{Finding, Fix, Remedy, Status, Written};
use super::outcomes::apply_arrangement;
use super::sharing::{Sharing, arrange};
use super::tenants::Sight;
use crate::analyze::{Action, Judgement, List, NoteKind, Overriding, Proposal, Reason, Role};
use crate::edit::{Comment, ListEdit, preview};
use crate::overrides::OverrideEdit;
use crate::project::{FolderId, Graph, Scope, Site, UnitId};
use crate::rules::Check;
use crate::syntax::AttrPath;

/// What the run is like, and what it has a use for beside the findings.
#[derive(Debug, Clone, Copy)]
pub struct Routing<'a> {
    pub scope: &'a Scope,
    pub has_plan: bool,
    pub is_removal: bool,
    pub sharing: Sharing,
    pub wants_texts: bool,
    pub wants_previews: bool,
}

pub struct Routed<'g> {
    pub findings: Vec<Finding>,
    pub drafts: Drafts<'g>,
    pub notes: Vec<NoteKind>,
}

pub fn route<'g>(
    graph: &'g Graph,
    mut judgements: Vec<Judgement>,
    readers: &HashMap<PathBuf, Vec<FolderId>>,
    mut open_units: HashSet<UnitId>,
    routing: Routing,
) -> Routed<'g> {
    let agreement = Agreement::new(graph, readers, &mut judgements, routing.has_plan);
    let mut router = Router { graph, agreement, routing, drafts: Drafts::default(), units: BTreeMap::new() };
    let mut findings = Vec::with_capacity(judgements.iter().map(|judgement| judgement.proposals.len()).sum());
    for mut judgement in judgements {
        if let (Overriding::Blocked(_), Site::Unit { unit, .. }) =
            (&judgement.overriding, &graph[judgement.folder].site)
        {
            open_units.remove(unit);
        }
        if judgement.refreshed.is_some() && matches!(Destination::of_override(&judgement), Destination::Override) {
            router.override_draft(judgement.folder).refreshed = judgement.refreshed.take();
        }
        for proposal in std::mem::take(&mut judgement.proposals) {
            findings.push(router.route(&judgement, proposal));
        }
    }
    let sight = Sight { open_units: &open_units, is_removal: routing.is_removal };
    let arrangement = arrange(graph, router.units, routing.scope, &sight, routing.sharing);
    apply_arrangement(graph, &arrangement, &mut findings);
    let drafts = if routing.wants_texts || routing.wants_previews {
        Drafts { groups: arrangement.groups, ..router.drafts }
    } else {
        Drafts::default()
    };
    Routed { findings, drafts, notes: arrangement.notes }
}

struct Router<'a, 'g> {
    graph: &'g Graph,
    agreement: Agreement<'a>,
    routing: Routing<'a>,
    drafts: Drafts<'g>,
    units: BTreeMap<UnitId, UnitDraft>,
}

/// What the edits for one finding come to.
#[derive(Default)]
struct Receipt {
    targets: Vec<PathBuf>,
    unit: Option<UnitId>,
    fixes: Vec<Fix>,
}

impl Router<'_, '_> {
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
                    Destination::Override => Remedy::Write(
                        self.graph
                            .copy_of(judgement.folder)
                            .map_or(Written::Override, |copy| Written::VendoredOverride(copy.root.clone())),
                    ),
                    _ if is_own => Remedy::Write(Written::OwnList),
                    Destination::InPlace => Remedy::Write(other_list(false)),
                    Destination::Handwritten(_) => Remedy::Write(other_list(true)),
                }
            }
            Action::Remove(edits) => self.edit_all(judgement, edits, Written::Removal, &mut receipt),
            Action::Force { list, edit, removed, differs_by_dialect } => {
                match Destination::of_entries(judgement, &list, differs_by_dialect) {
                    Destination::Nowhere(obstacle) => Remedy::CannotEdit(obstacle),
                    _ => {
                        self.edit_override(judgement.folder, &list, edit, removed, &mut receipt);
                        Remedy::Write(Written::Removal)
                    }
                }
            }
            Action::Repair(list, edit, steps) => {
                self.edit_all(judgement, vec![(list, edit)], Written::Repairs(steps), &mut receipt)
            }
            Action::Refresh => match Destination::of_override(judgement) {
                Destination::Nowhere(obstacle) => Remedy::CannotEdit(obstacle),
                _ => {
                    self.override_draft(judgement.folder);
                    self.note_holder(judgement.folder, &mut receipt);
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
            unit: receipt.unit,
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
        let (folder, declaration, Routing { wants_texts, wants_previews, .. }) =
            (judgement.folder, list.declaration(), self.routing);
        match (destination, &self.graph[folder].site) {
            (Destination::InPlace, _) if wants_texts || wants_previews => {
                let edit = edit();
                let (path, document) = (&list.file.path, &list.file.document);
                if wants_previews {
                    let splice = preview(document.item(declaration.block), &edit);
                    receipt.fixes.extend(splice.map(|splice| Fix {
                        file: path.clone(),
                        before: document.text.clone(),
                        splice,
                    }));
                }
                if wants_texts {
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
                let edits = self.units.entry(*unit).or_default().handwritten.entry(*block).or_default();
                edits.entry(declaration.block).or_default().merge(edit());
                self.note_holder(folder, receipt);
            }
            (Destination::Override, _) => self.edit_override(folder, list, edit(), Vec::new(), receipt),
            (Destination::InPlace | Destination::Handwritten(_) | Destination::Nowhere(_), _) => {}
        }
    }

    fn edit_override(
        &mut self,
        folder: FolderId,
        list: &List,
        edit: ListEdit,
        removed: Vec<AttrPath>,
        receipt: &mut Receipt,
    ) {
        let declaration = list.declaration();
        let beneath = if matches!(list.role, Role::Managed(_)) {
            Vec::new()
        } else {
            declaration.list.paths().cloned().collect()
        };
        self.override_draft(folder).edits.push(OverrideEdit {
            address: declaration.address.clone(),
            beneath,
            edit,
            removed,
        });
        self.note_holder(folder, receipt);
    }

    fn override_draft(&mut self, folder: FolderId) -> &mut OverrideDraft {
        let overrides = match self.graph[folder].site {
            Site::Unit { unit, .. } => &mut self.units.entry(unit).or_default().overrides,
            Site::Vendored(position) => self.drafts.copies.entry(position).or_default(),
            Site::Plain | Site::Installed { .. } | Site::Nested(_) => &mut self.drafts.installed,
        };
        overrides.entry(folder).or_default()
    }

    fn note_holder(&self, folder: FolderId, receipt: &mut Receipt) {
        receipt.targets.push(match self.graph[folder].site {
            Site::Unit { unit, .. } => {
                receipt.unit = Some(unit);
                self.graph.units[unit.0].unit.path.clone()
            }
            Site::Vendored(position) => self.graph.copies[position].root.clone(),
            Site::Plain | Site::Installed { .. } | Site::Nested(_) => self.graph[folder].directory.clone(),
        });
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
