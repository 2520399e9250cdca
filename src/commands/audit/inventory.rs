//! The entries and flags that are in force.

use foldhash::HashMap;

use super::hiding::is_hiding;
use crate::config::terraform::IgnoreList;
use crate::engine::{Candidate, Place, Proposal};
use crate::language::address::Address;
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::AttrPath;
use crate::rules::Protected;
use crate::write::{Change, Operation};

/// What `audit` returns.
#[derive(Debug, Default)]
pub struct Inventory {
    pub entries: Vec<ListedEntry>,
    pub settings: Vec<ListedSetting>,
    /// Whether the imported values of some resource were compared with its block.
    pub has_imports: bool,
}

#[derive(Debug, Clone)]
pub struct ListedEntry {
    pub place: Place,
    pub address: Address,
    /// `None` for `all`.
    pub path: Option<AttrPath>,
    pub hides: Option<Protected>,
    /// Whether a remote module lists it itself.
    pub is_remote: bool,
    /// With a plan, whether the real value differs from the configuration's, if that can be told.
    pub is_hiding: Option<bool>,
    /// What `audit --fix` makes of it, if it is repaired: nothing, or another spelling.
    pub repaired: Option<Option<AttrPath>>,
}

/// A flag in force.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListedSetting {
    pub flag: LifecycleFlag,
    /// `None` if it is computed.
    pub value: Option<bool>,
    pub place: Place,
    pub address: Address,
}

pub(super) fn list_entries(candidate: Candidate, repairs: &[Proposal], inventory: &mut Inventory) {
    let Candidate { view, resource, .. } = candidate;
    let in_force = resource.list_part();
    let repeated = view.file(in_force).ours.map(|ours| ours.repeated(in_force.declaration)).unwrap_or_default();
    let is_repeated = |path: &AttrPath| view.folder.base.is_none() && repeated.contains(path);
    let entry = |span, path: Option<AttrPath>, hides, repaired| ListedEntry {
        is_remote: candidate.is_someone_elses(in_force) || path.as_ref().is_some_and(is_repeated),
        is_hiding: path.as_ref().and_then(|path| is_hiding(candidate, path)),
        place: view.place(in_force, span),
        address: candidate.address(),
        path,
        hides,
        repaired,
    };
    let entries = match in_force.list() {
        IgnoreList::All(span) => {
            return inventory.entries.push(entry(span, None, Some(Protected::Everything), None));
        }
        IgnoreList::Entries(entries) => entries,
    };
    let mut repaired: HashMap<usize, Option<AttrPath>> = HashMap::default();
    let made = repairs.iter().filter(|proposal| !candidate.is_silenced(&proposal.rule_or_check));
    for change in made.flat_map(Proposal::changes).filter_map(Change::argument) {
        let is_of_list_in_force = change.block.item == in_force.declaration.block
            && change.block.member().is_some_and(|member| std::ptr::eq(&*member.file, in_force.file));
        if is_of_list_in_force && let Operation::Repair(repairs) = &change.operation {
            repaired.extend(repairs.iter().map(|repair| (repair.position, repair.respelled.clone())));
        }
    }
    let is_placeholder =
        |path| view.file(in_force).ours.is_some_and(|ours| ours.is_placeholder(in_force.declaration, path));
    for (position, each) in entries.iter().enumerate().filter(|(_, each)| !is_placeholder(&each.path)) {
        let hides = candidate.protection(&each.path, None);
        inventory.entries.push(entry(&each.span, Some(each.path.clone()), hides, repaired.remove(&position)));
    }
}

pub(super) fn list_settings(candidate: Candidate, inventory: &mut Inventory) {
    for flag in LifecycleFlag::ALL {
        if let Some(setting) = candidate.resource.setting(flag) {
            let (place, address) = (candidate.view.place(setting.part, &setting.argument.span()), candidate.address());
            inventory.settings.push(ListedSetting { flag, value: setting.value, place, address });
        }
    }
}
