//! `init`: what one resource ignores.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::habit::{SurveyedResource, UsableEntry};
use super::habits;
use crate::config::terraform::{Evidence, skip};
use crate::engine::{Analysis, Candidate, Log, ModuleView};
use crate::language::syntax::AttrPath;
use crate::project::FolderId;
use crate::rules::RuleState;

/// `is_wanted` picks the entries that may become a habit.
pub fn surveyed_resource(candidate: Candidate, is_wanted: impl Fn(&AttrPath) -> bool) -> Option<SurveyedResource> {
    let Candidate { module, resource, rules, .. } = candidate;
    if !resource.is_declared() || candidate.skips(skip::ALL) {
        return None;
    }
    let (listed, query) = (resource.ignored().paths(), candidate.query());
    let (mut usable, mut explained) = (Vec::new(), Vec::new());
    for path in listed.clone().filter(|path| is_wanted(path)) {
        if !matches!(module.evidence(resource, path), Evidence::Exists | Evidence::None) {
            continue;
        }
        let known = rules.about(resource.resource_type()).filter(|(rule, _)| rule.explains(query, path));
        let known: Vec<_> = known.collect();
        if known.iter().any(|(_, state)| matches!(state, RuleState::On | RuleState::Named)) {
            explained.push(path.clone());
            continue;
        }
        let condition = known.iter().find_map(|(rule, _)| rule.condition_for(query, path));
        usable.push(UsableEntry { path: path.clone(), protected: candidate.protection(path, None), condition });
    }
    Some(SurveyedResource {
        directory: candidate.place().file.parent()?.to_owned(),
        address: candidate.address(),
        is_users: !candidate.is_someone_elses(resource.list_part()),
        ignores_all: resource.ignored().is_all(),
        listed: listed.cloned().collect(),
        usable,
        explained,
    })
}

/// Whether `init` would write a rule, for the hint that ends a run which found nothing.
pub fn has_habits(analysis: &Analysis) -> bool {
    let graph = analysis.graph;
    let folders = graph.plain.values().filter(|&&id| analysis.focus.is_judged(id) && graph[id].settings.path.is_none());
    let (mut by_type, mut listing) = (HashMap::<_, Vec<_>>::default(), BTreeMap::<_, usize>::new());
    for &id in folders {
        for declaration in graph[id].members.iter().flat_map(|member| &member.file.resources) {
            let resource_type = declaration.address.resource_type();
            by_type.entry(resource_type).or_default().push(id);
            declaration.list.paths().for_each(|path| *listing.entry((resource_type, path)).or_default() += 1);
        }
    }
    // Counting the lists rules out nearly all. The rest get the survey that `init` makes.
    listing.into_iter().any(|((resource_type, path), count)| {
        let folders = &by_type[resource_type];
        habits::is_habit(count, count, folders.len())
            && !habits::find(&survey(analysis, folders, resource_type, path), |_| false).is_empty()
    })
}

/// `folders` has each folder once for each of its resources of the type.
fn survey(analysis: &Analysis, folders: &[FolderId], resource_type: &str, path: &AttrPath) -> Vec<SurveyedResource> {
    let mut surveyed = Vec::new();
    for &id in folders.iter().collect::<BTreeSet<_>>() {
        let Some(rules) = analysis.rules(analysis.focus.settings(id), &mut Log::default()) else { continue };
        let view = &ModuleView::new(analysis, id, None);
        view.with_readings(|readings| {
            for module in readings {
                let of_type = module.resources.iter().filter(|each| each.resource_type() == resource_type);
                for resource in of_type.filter(|each| view.file(each.first).is_reported) {
                    let candidate = Candidate {
                        view,
                        module,
                        resource,
                        rules,
                        writes_comments: false,
                        is_counted: false,
                        differs_by_dialect: false,
                        known_subject: &OnceCell::new(),
                    };
                    surveyed.extend(surveyed_resource(candidate, |listed| listed == path));
                }
            }
        });
    }
    surveyed
}
