//! A proposal, with what becomes of it.

use std::sync::Arc;

use serde::Serialize;

use super::advice::Advice;
use super::cause::{Cause, Staleness};
use super::grounds::Grounds;
use super::place::{BlockName, Subject};
use super::proposal::{Action, Proposal, RuleOrCheck};
use crate::language::address::Address;
use crate::language::lifecycle::Lifecycle;
use crate::project::Graph;
use crate::rules::{Check, Decision};
use crate::write::{Change, Fix, FollowUp, Obstacle, Route};

#[derive(Debug)]
pub struct Finding {
    pub rule_or_check: RuleOrCheck,
    pub subject: Arc<Subject>,
    pub lifecycle: Lifecycle,
    pub cause: Cause,
    pub grounds: Grounds,
    pub remedy: Remedy,
    pub status: Status,
    /// Empty until [`Outcome::add_fixes`](super::Outcome::add_fixes) is called.
    pub fixes: Vec<Fix>,
}

#[derive(Debug)]
pub enum Remedy {
    Write(Vec<Change>, Route),
    CannotWrite(Vec<Change>, Obstacle),
    Decide(Advice),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Manual,
    Fixable,
    Fixed,
}

impl Finding {
    /// `route` is that of the proposal's changes.
    pub(super) fn new(proposal: Proposal, route: Result<Route, Obstacle>) -> Self {
        let Proposal { rule_or_check, subject, lifecycle, cause, action, grounds, .. } = proposal;
        let (remedy, status) = match (action, route) {
            (Action::Decide(advice), _) => (Remedy::Decide(advice), Status::Manual),
            (Action::Change(changes), Err(obstacle)) => (Remedy::CannotWrite(changes, obstacle), Status::Manual),
            (Action::Change(changes), Ok(route)) => (Remedy::Write(changes, route), Status::Fixable),
        };
        Self { rule_or_check, subject, lifecycle, cause, grounds, remedy, status, fixes: Vec::new() }
    }

    pub(super) fn of_follow_up(graph: &Graph, FollowUp { unit, outdated, route }: FollowUp) -> Option<Self> {
        let node = &graph.units[unit.0];
        let (id, check, resource, lifecycle, cause, change) = match outdated {
            Some((id, list)) => {
                let (resource, paths) = (list.address.clone(), [&list.missing[..], &list.gone].concat());
                let cause = Cause::Stale(vec![Staleness::List(list)]);
                (id, Check::STALE_OVERRIDE, resource, Lifecycle::ignoring(paths), cause, Some(Change::RefreshOverride))
            }
            None => {
                let (id, ours) = node.folders.iter().find_map(|&id| Some((id, &graph[id].ours()?.file)))?;
                let first = ours.file.resources.first()?;
                (id, Check::UNSHARED_OVERRIDE, first.address.clone(), ours.lifecycle(first), Cause::Evident, None)
            }
        };
        let address = Address { module: graph[id].paths.first().cloned().unwrap_or_default(), resource };
        let subject = Subject::of_reported(&node.reported_at, BlockName::Resource(address));
        let action = match route {
            Some(_) => Action::Change(change.into_iter().collect()),
            None => Action::decide(Decision::RefreshUnit(node.unit.path.clone())),
        };
        Some(Self::new(
            Proposal::new(id, check, subject, lifecycle, cause, action),
            route.unwrap_or(Ok(Route::default())),
        ))
    }
}
