//! An override repeats its module's list. So an edit to a local module has to reach the overrides of its units too.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::drafts::{Drafts, OverrideDraft, UnitDraft};
use super::finding::{Finding, Remedy, Status, Written};
use crate::analyze::{BlockName, Cause, Decision, RuleOrCheck, Staleness, Subject};
use crate::config::overrides::{ListChange, OverrideFile};
use crate::config::schema::Schemas;
use crate::config::terraform::{ConfigFile, Module, Surroundings};
use crate::language::address::{Address, ResourceAddress};
use crate::language::edit::rewrite;
use crate::project::{Folder, Graph, UnitId, UnitNode};
use crate::rules::Check;

/// A file as the run leaves it, and the resources that the run edits in it.
struct Edited<'a> {
    file: Arc<ConfigFile>,
    resources: Vec<&'a ResourceAddress>,
}

/// Returns a finding for each override that the edits in `drafts` put out of date. Those of open units are refreshed.
pub(super) fn follow_edits(
    graph: &Graph,
    drafts: &Drafts,
    units: &mut BTreeMap<UnitId, UnitDraft>,
    open_units: &HashSet<UnitId>,
) -> Vec<Finding> {
    let (mut findings, mut known) = (Vec::new(), HashMap::<&Path, Option<Edited>>::default());
    let is_wanted = |node: &UnitNode| !node.unit.skips.iter().any(|skip| skip.names(Check::STALE_OVERRIDE.id));
    for (unit, node) in (0..).map(UnitId).zip(&graph.units).filter(|(_, node)| is_wanted(node)) {
        for (id, folder) in
            node.folders.iter().map(|&id| (id, &graph[id])).filter(|(_, each)| each.override_location.is_some())
        {
            let paths = || folder.members.iter().map(|member| member.file.path.as_path());
            if !paths().any(|path| drafts.files.contains_key(path)) {
                continue;
            }
            for path in paths() {
                known.entry(path).or_insert_with(|| edited(drafts, path));
            }
            let draft = units.get(&unit).and_then(|draft| draft.overrides.get(&id));
            // An edit that fails is reported where it is made.
            let Ok(file) = draft.cloned().unwrap_or_default().finish(folder) else { continue };
            let Some((file, changes)) = following(&file, folder, &known) else { continue };
            let is_open = open_units.contains(&unit);
            if is_open {
                let draft = OverrideDraft { refreshed: Some(file), edits: Vec::new() };
                units.entry(unit).or_default().overrides.insert(id, draft);
            }
            findings.extend(changes.into_iter().map(|change| finding(node, is_open.then_some(unit), folder, change)));
        }
    }
    findings
}

fn edited<'a>(drafts: &'a Drafts, path: &Path) -> Option<Edited<'a>> {
    let (old, edits) = drafts.files.get(path)?;
    let file = ConfigFile::parse(path, old.name.clone(), &rewrite(&old.document, edits).ok()?).ok()?;
    let resources = old.resources.iter().filter(|each| edits.contains_key(&each.block)).map(|each| &each.address);
    Some(Edited { file: Arc::new(file), resources: resources.collect() })
}

/// `None` if the override stays right.
fn following(
    ours: &OverrideFile,
    folder: &Folder,
    known: &HashMap<&Path, Option<Edited>>,
) -> Option<(OverrideFile, Vec<ListChange>)> {
    let (mut files, mut resources) = (Vec::new(), HashSet::default());
    for member in &folder.members {
        let edited = known.get(member.file.path.as_path()).and_then(Option::as_ref);
        files.push(edited.map_or(&member.file, |edited| &edited.file));
        resources.extend(edited.iter().flat_map(|edited| &edited.resources));
    }
    let surroundings = Surroundings { schemas: &Schemas::default(), configurations: &[] };
    let readings = Module::readings(&files, &surroundings);
    ours.repeating(&readings, &resources).ok().filter(|(_, changes)| !changes.is_empty())
}

/// `unit` is given if its override is refreshed.
fn finding(node: &UnitNode, unit: Option<UnitId>, folder: &Folder, change: ListChange) -> Finding {
    let module = folder.paths.first().cloned().unwrap_or_default();
    let block = BlockName::Resource(Address { module, resource: change.address.clone() });
    let (remedy, status) = match unit {
        Some(_) => (Remedy::Write(Written::Refresh), Status::Fixable),
        None => (Remedy::Decide(Decision::RefreshUnit(node.unit.path.clone())), Status::Manual),
    };
    Finding {
        rule_or_check: RuleOrCheck::Check(Check::STALE_OVERRIDE),
        subject: Subject::of_reported(&node.reported_at, block).into(),
        paths: [&change.missing[..], &change.gone].concat(),
        set: Default::default(),
        cause: Cause::Stale(vec![Staleness::List(change)]),
        sources: Vec::new(),
        remedy,
        status,
        targets: unit.iter().map(|_| node.unit.path.clone()).collect(),
        unit,
        fixes: Vec::new(),
    }
}
