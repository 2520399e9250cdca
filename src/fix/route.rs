//! The fourth pass: gives each proposal one destination, and merges the proposals for each file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::agreement::Agreement;
use super::destination::Destination;
use super::drafts::{Drafts, OverrideDraft, UnitDraft};
use super::finding::{Finding, Fix, Remedy, Status, Written};
use super::following::follow_edits;
use super::outcomes::apply_arrangement;
use super::sharing::{Sharing, arrange};
use super::unit_files::Sight;
use crate::analyze::{
    Action, Holder, Judgement, NoteKind, Overriding, Proposal, ProviderEdit, ProviderText, Reason, Role, Write,
};
use crate::config::overrides::OverrideEdit;
use crate::config::terraform::ConfigFile;
use crate::language::edit::{ArgumentEdit, BlockEdit, Comment, ListEdit, preview};
use crate::language::syntax::{AttrPath, ItemId};
use crate::project::{FolderId, FolderKind, Graph, PathScope, UnitId, UnitNode};
use crate::rules::Check;

/// What the run is like, and what it has a use for beside the findings.
#[derive(Debug, Clone, Copy)]
pub struct Routing<'a> {
    pub scope: &'a PathScope,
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
        if let (Overriding::Blocked(_), FolderKind::Unit { unit, .. }) =
            (&judgement.overriding, &graph[judgement.folder].kind)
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
    findings.extend(follow_edits(graph, &router.drafts, &mut router.units, &open_units));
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
        let Proposal { rule_or_check, subject, paths, set, cause, action, sources } = proposal;
        let mut receipt = Receipt::default();
        let remedy = match action {
            Action::Decide(decision) => Remedy::Decide(decision),
            Action::Write { writes, reason, differs_by_dialect } => {
                let destinations: Vec<_> =
                    writes.iter().map(|write| self.destination(judgement, write, &paths, differs_by_dialect)).collect();
                let remedy = self.remedy(judgement, &writes, &destinations);
                if matches!(remedy, Remedy::Write(_)) {
                    let edits = writes.iter().zip(&destinations).map(|(write, destination)| {
                        (destination, &write.holder, || edit_for(write, &paths, reason.as_ref()))
                    });
                    self.deliver_all(judgement, edits, &mut receipt);
                }
                remedy
            }
            Action::Remove(edits) => self.edit_all(judgement, edits, Written::Removal, &mut receipt),
            Action::Force { list, edit, removed, differs_by_dialect } => {
                match Destination::of_entries(judgement, &list, differs_by_dialect) {
                    Destination::Nowhere(obstacle) => Remedy::CannotEdit(obstacle),
                    _ => {
                        self.edit_override(judgement.folder, &list, edit.into(), removed, &mut receipt);
                        Remedy::Write(Written::Removal)
                    }
                }
            }
            Action::Repair(list, edit, steps) => {
                self.edit_all(judgement, vec![(list, edit.into())], Written::Repairs(steps), &mut receipt)
            }
            Action::EditProvider { edit: Err(obstacle), is_removal: false } => Remedy::CannotIgnore(obstacle),
            Action::EditProvider { edit: Err(obstacle), is_removal: true } => Remedy::CannotEdit(obstacle),
            Action::EditProvider { edit: Ok(edit), is_removal } => {
                self.edit_provider(edit, &mut receipt);
                Remedy::Write(Written::Provider { is_removal })
            }
            Action::ClearLeftovers => {
                for leftover in self.graph.unit_of(judgement.folder).iter().flat_map(|node| &node.leftovers) {
                    self.drafts.leftovers.insert(leftover.path.clone(), leftover.text.clone());
                    receipt.targets.push(leftover.path.clone());
                }
                Remedy::Write(Written::ClearedLeftovers)
            }
            Action::DeleteBlock(name) => self.delete_block(judgement, name, &mut receipt),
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
            rule_or_check,
            subject,
            paths,
            set,
            cause,
            sources,
            remedy,
            status,
            targets: receipt.targets,
            unit: receipt.unit,
            fixes: receipt.fixes,
        }
    }

    fn destination(
        &mut self,
        judgement: &Judgement,
        write: &Write,
        paths: &[AttrPath],
        differs_by_dialect: bool,
    ) -> Destination {
        match Destination::of_entries(judgement, &write.holder, differs_by_dialect) {
            Destination::InPlace => {
                self.agreement.objection(write, paths).map_or(Destination::InPlace, Destination::Nowhere)
            }
            other => other,
        }
    }

    /// The first obstacle, or else the destination that is furthest from the resource's own block.
    fn remedy(&self, judgement: &Judgement, writes: &[Write], destinations: &[Destination]) -> Remedy {
        let mut written = Written::OwnList;
        for (write, destination) in writes.iter().zip(destinations) {
            let other = |is_generated| Written::OtherList { file: write.holder.file.name.full.clone(), is_generated };
            written = match destination {
                Destination::Nowhere(obstacle) => return Remedy::CannotIgnore(obstacle.clone()),
                Destination::Override => self
                    .graph
                    .copy_of(judgement.folder)
                    .map_or(Written::Override, |copy| Written::VendoredOverride(copy.root.clone())),
                _ if write.is_own || !matches!(written, Written::OwnList) => written,
                Destination::InPlace => other(false),
                Destination::Handwritten(_) => other(true),
            };
        }
        Remedy::Write(written)
    }

    /// Either every one of the blocks is edited, or none is.
    fn edit_all(
        &mut self,
        judgement: &Judgement,
        edits: Vec<(Holder, BlockEdit)>,
        written: Written,
        receipt: &mut Receipt,
    ) -> Remedy {
        let destinations: Vec<_> = edits.iter().map(|(holder, _)| Destination::of_edit(judgement, holder)).collect();
        for destination in &destinations {
            if let Destination::Nowhere(obstacle) = destination {
                return Remedy::CannotEdit(obstacle.clone());
            }
        }
        let edits =
            edits.iter().zip(&destinations).map(|((holder, edit), destination)| (destination, holder, || edit.clone()));
        self.deliver_all(judgement, edits, receipt);
        Remedy::Write(written)
    }

    /// The edits to one block are delivered as one, so that an editor is offered no fixes that overlap.
    fn deliver_all<'e>(
        &mut self,
        judgement: &Judgement,
        edits: impl Iterator<Item = (&'e Destination, &'e Holder, impl FnOnce() -> BlockEdit)>,
        receipt: &mut Receipt,
    ) {
        let mut by_block: Vec<(&Destination, &Holder, BlockEdit)> = Vec::new();
        let needs_texts = self.routing.wants_texts || self.routing.wants_previews;
        for (destination, holder, edit) in
            edits.filter(|(destination, ..)| needs_texts || !matches!(destination, Destination::InPlace))
        {
            match by_block
                .iter_mut()
                .find(|(_, other, _)| Arc::ptr_eq(&other.file, &holder.file) && other.position == holder.position)
            {
                Some((.., merged)) => merged.merge(edit()),
                None => by_block.push((destination, holder, edit())),
            }
        }
        for (destination, holder, edit) in by_block {
            self.deliver(judgement.folder, destination, holder, edit, receipt);
        }
    }

    fn deliver(
        &mut self,
        folder: FolderId,
        destination: &Destination,
        holder: &Holder,
        edit: BlockEdit,
        receipt: &mut Receipt,
    ) {
        let declaration = holder.declaration();
        match (destination, &self.graph[folder].kind) {
            (Destination::InPlace, _) => self.edit_in_place(&holder.file, declaration.block, edit, receipt),
            (Destination::Handwritten(block), FolderKind::Unit { unit, .. }) => {
                let edits = self.units.entry(*unit).or_default().handwritten.entry(*block).or_default();
                edits.entry(declaration.block).or_default().merge(edit);
                self.note_holder(folder, receipt);
            }
            (Destination::Override, _) => self.edit_override(folder, holder, edit, Vec::new(), receipt),
            (Destination::Handwritten(_) | Destination::Nowhere(_), _) => {}
        }
    }

    fn delete_block(&mut self, judgement: &Judgement, name: String, receipt: &mut Receipt) -> Remedy {
        if let Some(obstacle) = &judgement.obstacle {
            return Remedy::CannotEdit(obstacle.clone());
        }
        if let Some(UnitNode { unit, .. }) = self.graph.unit_of(judgement.folder) {
            let entry = self.drafts.deleted_blocks.entry(unit.path.clone());
            entry.or_insert_with(|| (unit.document.text.clone(), Vec::new())).1.push(name);
            receipt.targets.push(unit.path.clone());
        }
        Remedy::Write(Written::DeletedBlock)
    }

    fn edit_provider(&mut self, ProviderEdit { text, block, edit }: ProviderEdit, receipt: &mut Receipt) {
        match text {
            ProviderText::File(file) => self.edit_in_place(&file, block, edit, receipt),
            ProviderText::Generated { path, text, name } => {
                let (_, by_name) = self.drafts.templates.entry(path.clone()).or_insert_with(|| (text, BTreeMap::new()));
                by_name.entry(name).or_default().entry(block).or_default().merge(edit);
                receipt.targets.push(path);
            }
        }
    }

    fn edit_in_place(&mut self, file: &Arc<ConfigFile>, block: ItemId, edit: BlockEdit, receipt: &mut Receipt) {
        let (path, document) = (&file.path, &file.document);
        if self.routing.wants_previews {
            let splice = preview(document.item(block), &edit);
            receipt.fixes.extend(splice.map(|splice| Fix {
                file: path.clone(),
                before: document.text.clone(),
                splice,
            }));
        }
        if self.routing.wants_texts {
            let (_, edits) =
                self.drafts.files.entry(path.clone()).or_insert_with(|| (Arc::clone(file), Default::default()));
            edits.entry(block).or_default().merge(edit);
        }
        receipt.targets.push(path.clone());
    }

    fn edit_override(
        &mut self,
        folder: FolderId,
        holder: &Holder,
        edit: BlockEdit,
        removed: Vec<AttrPath>,
        receipt: &mut Receipt,
    ) {
        let declaration = holder.declaration();
        let beneath = if matches!(holder.role, Role::Managed(_)) {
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
        let overrides = match self.graph[folder].kind {
            FolderKind::Unit { unit, .. } => &mut self.units.entry(unit).or_default().overrides,
            FolderKind::Vendored(position) => self.drafts.copies.entry(position).or_default(),
            FolderKind::Plain | FolderKind::Installed { .. } | FolderKind::Nested(_) => &mut self.drafts.installed,
        };
        overrides.entry(folder).or_default()
    }

    fn note_holder(&self, folder: FolderId, receipt: &mut Receipt) {
        receipt.targets.push(match self.graph[folder].kind {
            FolderKind::Unit { unit, .. } => {
                receipt.unit = Some(unit);
                self.graph.units[unit.0].unit.path.clone()
            }
            FolderKind::Vendored(position) => self.graph.copies[position].root.clone(),
            FolderKind::Plain | FolderKind::Installed { .. } | FolderKind::Nested(_) => {
                self.graph[folder].directory.clone()
            }
        });
    }
}

fn edit_for(write: &Write, paths: &[AttrPath], reason: Option<&Reason>) -> BlockEdit {
    match write.flag {
        Some((flag, value)) => BlockEdit::of(flag, ArgumentEdit::Set(value.into(), reason.map(comment))),
        None => ListEdit::adding(paths, reason.map(comment)).into(),
    }
}

fn comment(reason: &Reason) -> Comment {
    match reason {
        Reason::Rule(rule) => Comment::new(&rule.reason, Some(&rule.id)),
        Reason::Given(text) => Comment::new(text, None),
        Reason::AddedOutside(rule) => Comment::new("Added outside Terraform.", Some(&rule.id)),
        Reason::ChangedOutside => Comment::new("Changed outside Terraform.", Some(Check::OUTSIDE_CHANGE.id)),
        Reason::Lasting => Comment::new("Changes in every plan.", Some(Check::LASTING_CHANGE.id)),
        Reason::Imported => Comment::new("The imported value stays.", Some(Check::LASTING_CHANGE.id)),
        Reason::Conflict => Comment::new("Another resource manages this.", Some(Check::RESOURCE_CONFLICT.id)),
    }
}
