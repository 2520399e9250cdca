//! Finds the changes to one block for which an entry would do harm, or nothing.

use std::cell::LazyCell;

use foldhash::HashMap;
use serde_json::Value as Json;

use super::changes::Changes;
use super::relocations::{Relocation, Relocations};
use super::sources::ArgumentSources;
use crate::config::terragrunt::MockOutput;
use crate::engine::{Candidate, Planned};
use crate::language::address::InstanceAddress;
use crate::language::eval::Value;
use crate::language::syntax::AttrPath;
use crate::plan::{ChangeOrigin, Difference, KNOWN_VALUES, PlannedAction, ResourceBlock, at};
use crate::project::{FolderId, FolderKind};
use crate::rules::Harm;

/// A shorter mock turns up by chance inside other values.
const SHORTEST_EMBEDDED_MOCK: usize = 6;

pub struct Harms<'c>(HashMap<(FolderId, &'c InstanceAddress), HashMap<AttrPath, Harm>>);

impl<'c> Harms<'c> {
    /// `elsewhere` are the changes to the same block in other folders.
    pub fn new(candidate: Candidate, relocations: &Relocations, changes: &Changes<'c>, elsewhere: &Changes) -> Self {
        // An entry reaches every instance, so one for any of them would hide the shift.
        let mut shifted = HashMap::default();
        for (planned, differences) in changes.iter().chain(elsewhere) {
            if let Some(counted) = shift_of(relocations, *planned) {
                shifted.extend(differences.iter().map(|each| (each.path.clone(), counted)));
            }
        }
        let mut harms: HashMap<_, HashMap<_, _>> = HashMap::default();
        for (planned, differences) in changes {
            for difference in differences {
                let mut prefixes = (1..=difference.path.steps().len()).map(|length| difference.path.prefix(length));
                let counted =
                    shift_of(relocations, *planned).or_else(|| prefixes.find_map(|path| shifted.get(&path).copied()));
                let shift = counted.map(|counted| Harm::Shifted(counted.to_owned()));
                if let Some(harm) = shift.or_else(|| harm(candidate, *planned, difference)) {
                    harms
                        .entry((planned.root, &planned.instance.address))
                        .or_default()
                        .insert(difference.path.clone(), harm);
                }
            }
        }
        Self(harms)
    }

    pub fn get(&self, planned: Planned, difference: &Difference) -> Option<Harm> {
        self.0.get(&(planned.root, &planned.instance.address))?.get(&difference.path).cloned()
    }
}

fn shift_of<'r>(relocations: &'r Relocations, planned: Planned) -> Option<&'r str> {
    match &**relocations.get(planned.directory, &planned.instance.address)? {
        Relocation::Shifted { counted, .. } => Some(counted),
        Relocation::Renamed(_) => None,
    }
}

fn harm(candidate: Candidate, planned: Planned, difference: &Difference) -> Option<Harm> {
    let document = || {
        let attribute = format!("{}.{}", candidate.resource.resource_type(), difference.path.root());
        difference.is_document.then(|| Harm::WholeDocument { cure: KNOWN_VALUES.cure_for_document(&attribute) })
    };
    if matches!(difference.origin, ChangeOrigin::Outside | ChangeOrigin::Conflict) {
        return document();
    }
    let sources = LazyCell::new(|| ArgumentSources::of(candidate, planned, &difference.path));
    let sources = || &*sources;
    mock_output(candidate, planned, difference, sources)
        .or_else(|| lockout(planned, difference, sources))
        .or_else(|| new_token(difference, sources))
        .or_else(|| is_side_effect(candidate, planned, difference).then_some(Harm::SideEffect))
        .or_else(document)
}

fn mock_output<'u>(
    candidate: Candidate,
    planned: Planned,
    difference: &Difference,
    sources: impl Fn() -> &'u ArgumentSources,
) -> Option<Harm> {
    let analysis = candidate.analysis();
    let FolderKind::Unit { unit, .. } = analysis.graph[planned.root].kind else { return None };
    let inputs = analysis.uses.inputs_of(unit);
    inputs.mock_outputs.first()?;
    let (real, wanted) = planned.plan.sides(planned.instance);
    let (real, wanted) = (at(&real, difference.path.steps()), at(&wanted, difference.path.steps()));
    let only_in =
        |one: &Json, other: &Json| inputs.mock_outputs.iter().find(|mock| holds(one, mock) && !holds(other, mock));
    let mock = only_in(wanted, real).or_else(|| only_in(real, wanted))?;
    // An input that is known does not come from a dependency, whatever its value.
    let may_be_an_output = |name: &String| match &inputs.values {
        Value::Object(known) => match known.items.get(name) {
            Some(value) => value.whole().is_err(),
            None => inputs.values.object().is_err(),
        },
        _ => true,
    };
    let harm = Harm::MockOutput { dependency: mock.dependency.clone(), is_applied: holds(real, mock) };
    sources().root_variables.iter().any(may_be_an_output).then_some(harm)
}

fn holds(value: &Json, mock: &MockOutput) -> bool {
    match value {
        Json::String(text) => {
            *text == mock.text || mock.text.len() >= SHORTEST_EMBEDDED_MOCK && text.contains(&mock.text)
        }
        Json::Number(number) => number.as_f64() == mock.text.parse().ok(),
        Json::Array(elements) => elements.iter().any(|each| holds(each, mock)),
        Json::Object(members) => members.values().any(|each| holds(each, mock)),
        Json::Bool(_) | Json::Null => false,
    }
}

fn lockout<'u>(planned: Planned, difference: &Difference, sources: impl Fn() -> &'u ArgumentSources) -> Option<Harm> {
    let by_reference = || {
        let mut destroyed = planned.plan.destroyed_credentials();
        destroyed.find(|each| difference.is_unknown && sources().resources.contains(&each.address.block)).cloned()
    };
    planned.plan.destroyed_credential_at(planned.instance, &difference.path).or_else(by_reference).map(Harm::LocksOut)
}

fn new_token<'u>(difference: &Difference, sources: impl Fn() -> &'u ArgumentSources) -> Option<Harm> {
    // The same local or variable may hold other values beside the token, and those are not secrets.
    if !difference.holds_a_secret && !difference.is_unknown {
        return None;
    }
    sources().data_sources.iter().find_map(|(source, attribute)| {
        let token = KNOWN_VALUES.token.get(source.resource.resource_type())?;
        let is_token = attribute.as_ref().is_none_or(|attribute| token.attributes.contains(attribute));
        is_token.then(|| Harm::NewToken { source: source.clone(), cure: token.cure.as_deref() })
    })
}

/// The old object keeps what the code does not set, and a new one starts without it.
fn is_side_effect(candidate: Candidate, planned: Planned, difference: &Difference) -> bool {
    planned.instance.action == PlannedAction::Replace
        && !planned.instance.is_imported
        && !difference.forces_replacement
        && !difference.is_foreign_key
        && !difference.is_default_tag
        && difference.origin != ChangeOrigin::Both
        && !candidate.writes(&difference.path)
}
