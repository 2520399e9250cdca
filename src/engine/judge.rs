//! Asks the task about each resource of a folder, and decides where each change can go.

use std::collections::{BTreeMap, HashSet};

use super::batch::Batch;
use super::folder::{Folder, Role};
use super::request::Task;
use super::session::Session;
use super::tasks::{self, Action, Candidate, Proposal};
use crate::edit::{Edits, ListEdit, preview, rewrite};
use crate::outcome::{Finding, Fix, Outcome, Preview, Status};
use crate::overrides::OverrideEdit;
use crate::syntax::{AttrPath, ItemId, joined};
use crate::terraform::{Module, Part, Resource};

/// The edits that only the caller can carry out. Those to the user's own files are in the batch.
#[derive(Default)]
pub(super) struct Delegated {
    /// By `generate` block.
    pub handwritten: BTreeMap<ItemId, Edits>,
    pub overrides: Vec<OverrideEdit>,
}

pub(super) fn judge(session: &Session, folder: &Folder, batch: &mut Batch) -> Delegated {
    let readings = folder.readings();
    let mut judge = Judge {
        session,
        folder,
        disputed: disputed(&readings),
        in_place: BTreeMap::new(),
        delegated: Delegated::default(),
    };
    let mut seen = HashSet::new();
    for module in &readings {
        for resource in module.resources.iter().filter(|resource| is_reported(session, folder, resource)) {
            // Both dialects read most files, and a resource is counted once.
            let is_repeat =
                readings.len() > 1 && !seen.insert((resource.first.file_index, resource.first.declaration.block));
            let counts = is_repeat.then(|| (batch.outcome.tally, batch.outcome.withheld.clone()));
            batch.outcome.tally.resources += 1;
            for proposal in tasks::propose(Candidate { session, folder, module, resource }, &mut batch.outcome) {
                judge.place(resource, proposal, &mut batch.outcome);
            }
            if let Some(counts) = counts {
                (batch.outcome.tally, batch.outcome.withheld) = counts;
            }
        }
    }
    batch.has_guessed_version |= readings.iter().any(|module| module.has_guessed_version.get());
    session.record_reached(&folder.calls, readings.iter().flat_map(|module| &module.resources).map(Resource::address));
    if batch.wants_texts() {
        for (&index, edits) in &judge.in_place {
            let file = &folder.members[index].file;
            batch.change(&file.path, Some(&file.document.text), rewrite(&file.document, edits).map(Some));
        }
    }
    judge.delegated
}

/// The addresses that Terraform and OpenTofu do not both have, with the same list.
fn disputed<'a>(readings: &[Module<'a>]) -> HashSet<&'a str> {
    let [terraform, opentofu] = readings else { return HashSet::new() };
    let lists = |module: &Module<'a>| -> HashSet<_> {
        let declared = module.resources.iter().filter(|resource| resource.is_declared());
        declared.map(|resource| (resource.address(), Vec::from_iter(resource.ignored().paths()))).collect()
    };
    lists(terraform).symmetric_difference(&lists(opentofu)).map(|(address, _)| *address).collect()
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

struct Judge<'j> {
    session: &'j Session<'j>,
    folder: &'j Folder<'j>,
    disputed: HashSet<&'j str>,
    /// By member.
    in_place: BTreeMap<usize, Edits>,
    delegated: Delegated,
}

impl Judge<'_> {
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
            if self.disputed.contains(resource.address()) {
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
