//! Asks the task about each resource of a folder, and decides where each change can go.

use std::collections::BTreeMap;

use super::batch::Batch;
use super::folder::{Folder, Role};
use super::request::Task;
use super::session::Session;
use super::tasks::{self, Action, Candidate, Proposal};
use crate::edit::{Edits, ListEdit, preview, rewrite};
use crate::outcome::{Finding, Fix, Outcome, Preview, Status};
use crate::plan::Block;
use crate::syntax::{AttrPath, ItemId, joined};
use crate::terraform::{Module, Part, Resource};

/// The edits that only the caller can carry out. Those to the user's own files are in the batch.
#[derive(Default)]
pub(super) struct Delegated {
    /// By `generate` block.
    pub handwritten: BTreeMap<ItemId, Edits>,
    pub overrides: Vec<OverrideEdit>,
}

pub(super) struct OverrideEdit {
    pub address: String,
    /// The list that the override has to repeat.
    pub beneath: Vec<AttrPath>,
    pub edit: ListEdit,
}

pub(super) fn judge(session: &Session, folder: &Folder, batch: &mut Batch) -> Delegated {
    let readings = folder.readings();
    let mut judge =
        Judge { session, folder, readings: &readings, in_place: BTreeMap::new(), delegated: Delegated::default() };
    for (index, module) in readings.iter().enumerate() {
        for resource in module.resources.iter().filter(|resource| is_reported(session, folder, resource)) {
            // Both dialects read most files. What they both find is counted once.
            let is_repeat = index > 0
                && readings[0]
                    .resources
                    .iter()
                    .any(|other| std::ptr::eq(other.first.declaration, resource.first.declaration));
            let counted = (batch.outcome.tally, is_repeat.then(|| batch.outcome.withheld.clone()));
            batch.outcome.tally.resources += 1;
            let candidate = Candidate { session, folder, module, resource };
            for proposal in tasks::propose(candidate, &mut batch.outcome) {
                judge.place(resource, proposal, &mut batch.outcome);
            }
            if let (tally, Some(withheld)) = counted {
                (batch.outcome.tally, batch.outcome.withheld) = (tally, withheld);
            }
        }
    }
    session.record_reach(|reach| {
        for call in &folder.calls {
            let resources = readings.iter().flat_map(|module| &module.resources);
            reach
                .blocks
                .extend(resources.map(|resource| Block { call: call.clone(), address: resource.address().to_owned() }));
            reach.calls.insert(call.clone());
        }
    });
    for (index, edits) in judge.in_place.iter().filter(|_| batch.wants_texts()).collect::<Vec<_>>() {
        let file = &folder.members[*index].file;
        batch.change(&file.path, Some(&file.document.text), rewrite(&file.document, edits).map(Some));
    }
    judge.delegated
}

fn is_reported(session: &Session, folder: &Folder, resource: &Resource) -> bool {
    let holder = &folder.member(resource.holder()).role;
    if !resource.is_declared() {
        // Rules cannot judge a resource that they do not see, but its list can be edited and audited.
        let has_list = Part::in_force(resource.parts()).is_some();
        return has_list && holder.is_writable() && !matches!(session.request.task, Task::Rules);
    }
    match folder.member(resource.first).role {
        Role::Elsewhere => !matches!(holder, Role::Elsewhere),
        // A plan's change is explained wherever its block is.
        Role::Context(_) => session.request.plan.is_some(),
        _ => true,
    }
}

struct Judge<'j, 'a> {
    session: &'j Session<'j>,
    folder: &'j Folder<'j>,
    readings: &'j [Module<'a>],
    /// By member.
    in_place: BTreeMap<usize, Edits>,
    delegated: Delegated,
}

impl Judge<'_, '_> {
    fn place(&mut self, resource: &Resource, proposal: Proposal, outcome: &mut Outcome) {
        let Proposal { rule, paths, message, action, at } = proposal;
        let mut fixes = Vec::new();
        let placed = match action {
            Action::Manual(help) => Err(help),
            Action::Ignore { comment } => self.ignore(resource, &paths, ListEdit::adding(&paths, comment), &mut fixes),
            Action::Edit { edits, help } => match edits.iter().find_map(|(part, _)| self.obstacle(*part)) {
                Some(obstacle) => Err(obstacle),
                None => {
                    edits.into_iter().for_each(|(part, edit)| self.edit(part, edit, &mut fixes));
                    Ok(help)
                }
            },
        };
        let part = at.unwrap_or(resource.first);
        let member = self.folder.member(part);
        let extent = self.folder.extent(part);
        let (status, help) = placed.map_or_else(|help| (Status::Manual, help), |help| (Status::Fixable, help));
        outcome.findings.push(Finding {
            rule,
            place: member.place(&part.block().header()),
            address: self.folder.address(part),
            paths,
            status,
            message,
            help,
            preview: self.session.request.wants_previews.then(|| Box::new(Preview { extent, fixes })),
        });
    }

    /// Returns what is written, or else what a person has to do.
    fn ignore(
        &mut self,
        resource: &Resource,
        paths: &[AttrPath],
        edit: ListEdit,
        fixes: &mut Vec<Fix>,
    ) -> Result<String, String> {
        let (holder, list) = (resource.holder(), joined(paths));
        let holder_role = &self.folder.member(holder).role;
        if matches!(self.folder.member(resource.first).role, Role::Foreign)
            && !matches!(holder_role, Role::Own | Role::Handwritten(_))
        {
            if !self.readings.iter().all(|reading| reading.resources.iter().any(|other| is_alike(resource, other))) {
                return Err("The module has other code for OpenTofu than for Terraform, so no one override is safe. Write one by hand.".to_owned());
            }
            let beneath = holder.list().paths().cloned().collect();
            self.delegated.overrides.push(OverrideEdit { address: resource.address().to_owned(), beneath, edit });
            return Ok(format!("Ignore {list} through an override."));
        }
        if let Some(obstacle) = self.obstacle(holder) {
            return Err(format!("To ignore {list}: {obstacle}"));
        }
        self.edit(holder, edit, fixes);
        Ok(match holder_role {
            _ if holder.file_index == resource.first.file_index => format!("Add {list} to ignore_changes."),
            Role::Own => format!("Add {list} to the list in force, in {}.", holder.file.name.full),
            _ => format!("Add {list} to the list in force, in the generated {}.", holder.file.name.full),
        })
    }

    fn obstacle(&self, part: Part) -> Option<String> {
        match &self.folder.member(part).role {
            Role::Own | Role::Handwritten(_) | Role::Managed(_) => None,
            Role::Context(advice) | Role::Locked(advice) => Some(advice.clone()),
            Role::Elsewhere | Role::Foreign => {
                Some(format!("the list is the module's own, in its {}.", part.file.name.full))
            }
        }
    }

    fn edit(&mut self, part: Part, edit: ListEdit, fixes: &mut Vec<Fix>) {
        let edits = match &self.folder.member(part).role {
            Role::Handwritten(block) => self.delegated.handwritten.entry(*block).or_default(),
            Role::Managed(_) => {
                return self.delegated.overrides.push(OverrideEdit {
                    address: part.declaration.address.clone(),
                    beneath: Vec::new(),
                    edit,
                });
            }
            _ => {
                let splice = self.session.request.wants_previews.then(|| preview(part.block(), &edit)).flatten();
                fixes.extend(splice.map(|splice| Fix {
                    file: part.file.path.clone(),
                    before: part.file.document.text.clone(),
                    splice,
                }));
                self.in_place.entry(part.file_index).or_default()
            }
        };
        edits.entry(part.declaration.block).or_default().merge(edit);
    }
}

fn is_alike(resource: &Resource, other: &Resource) -> bool {
    other.is_declared()
        && other.address() == resource.address()
        && other.ignored().paths().eq(resource.ignored().paths())
}
