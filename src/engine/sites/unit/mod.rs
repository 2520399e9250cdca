//! A Terragrunt unit: its module's code, with the unit's own and generated files laid over it.

mod blocks;
mod code;
mod generated;
mod layers;
mod site;

use std::path::PathBuf;

use self::code::Obstacle;
use self::generated::Generated;
use self::site::UnitSite;
use super::{Use, own_files};
use crate::engine::batch::Batch;
use crate::engine::session::Session;
use crate::engine::tree::{Tree, child_call};
use crate::outcome::{Note, Unexamined};
use crate::overrides::OverrideFile;
use crate::problem::Problem;
use crate::rules::Check;
use crate::terraform::skip::{self, Skips};
use crate::terragrunt::{Source, Unit};
use crate::workspace::Directory;

#[derive(Default)]
pub(in crate::engine) struct Relations {
    /// The local modules that the unit uses.
    pub uses: Vec<Use>,
    pub included_files: Vec<PathBuf>,
}

pub(in crate::engine) fn examine_unit(
    session: &Session,
    directory: &Directory,
    batch: &mut Batch,
) -> Result<Relations, Problem> {
    let Some(listed) = &directory.unit else { return Ok(Relations::default()) };
    let unit = Unit::load(session.environment, &listed.path)?;
    let uses = examine(session, directory, &unit, listed.is_link, batch).map_err(|problem| batch.fail(problem));
    Ok(Relations { uses: uses.unwrap_or_default(), included_files: unit.included_files() })
}

fn examine(
    session: &Session,
    directory: &Directory,
    unit: &Unit,
    is_link: bool,
    batch: &mut Batch,
) -> Result<Vec<Use>, Problem> {
    let skips = Skips::find(&unit.document).into_all();
    own_files::check_skips(&unit.path, &unit.document.text, &skips, &directory.settings, batch);
    batch.outcome.tally.files += 1;
    let Some(own) = own_files::read(session, directory, batch) else { return Ok(Vec::new()) };
    if skips.iter().any(|skip| skip.names(skip::ALL)) {
        batch.outcome.tally.skipped_by_comment += 1;
        session.record_unfollowed([String::new()]);
        return Ok(Vec::new());
    }
    let (source, unknown_source) = match unit.source() {
        Ok(None) if own.is_empty() && !OverrideFile::is_mentioned_in(&unit.document.text) => return Ok(Vec::new()),
        Ok(source) => (source, None),
        Err(stop) => (None, Some(Obstacle::from_stop("the source", stop))),
    };

    let mut generated = Generated::read(session, unit);
    // A unit that has overrides keeps getting them, without the flag.
    let is_overridden = match source {
        Some(Source::Remote(_)) => true,
        Some(Source::Local { .. }) => session.request.overrides_local_modules || generated.ours().next().is_some(),
        None => false,
    };
    let label = unknown_source
        .is_none()
        .then(|| source.as_ref().map_or("none".to_owned(), |source| source.label(unit.directory())));
    let tree = match (unknown_source.or(generated.obstacle.take().filter(|_| is_overridden)), &source) {
        (Some(obstacle), _) => Err(obstacle),
        (None, Some(source)) => code::find(session, unit, source, is_overridden),
        (None, None) => Ok(Tree::default()),
    };

    let site = UnitSite { session, directory, unit, is_link, skips, own, generated, source, label, is_overridden };
    site.judge(tree.as_ref().ok(), batch)?;
    if batch.is_changing(&unit.path) && unit.is_included_below(session.environment) {
        let message = format!(
            "{} is left as it is: the units below include it, and would all inherit an override.",
            session.shown(&unit.path)
        );
        batch.abandon(Note { place: None, message });
        return Ok(Vec::new());
    }
    match tree {
        Ok(tree) => {
            account_for_calls(&site, &tree, batch);
            local_modules(&site, tree)
        }
        Err(obstacle) => report_missing_code(&site, obstacle, batch).map(|()| Vec::new()),
    }
}

fn report_missing_code(site: &UnitSite, obstacle: Obstacle, batch: &mut Batch) -> Result<(), Problem> {
    site.session.record_unfollowed([String::new()]);
    let unexamined = obstacle.unexamined(site.unit, site.label.as_deref())?;
    let is_reported_stale = batch.outcome.findings.iter().any(|finding| finding.rule == Check::STALE_OVERRIDE.id);
    let ours: Vec<_> = site.generated.ours().collect();
    let known = site.source.as_ref().zip(site.label.as_deref());
    if !is_reported_stale
        && !known.is_some_and(|(source, label)| code::overrides_suffice(site.session, source, label, &ours))
    {
        batch.outcome.unexamined.push(unexamined);
    }
    Ok(())
}

/// The module calls that were not followed are counted or reported, never dropped.
fn account_for_calls(site: &UnitSite, tree: &Tree, batch: &mut Batch) {
    let laid_over = site.own.iter().chain(site.generated.files.iter().map(|file| &file.member));
    let calls: Vec<_> = laid_over.flat_map(|member| member.file.module_calls()).collect();
    site.session.record_unfollowed(calls.iter().map(|call| child_call("", &call.name)));
    batch.outcome.tally.remote_module_calls += calls.iter().filter(|call| !call.is_local()).count();
    // A module that is edited in place accounts for its own calls.
    if site.is_overridden {
        batch.outcome.tally.remote_module_calls += tree.remote_calls.len();
        batch.outcome.unexamined.extend(tree.broken_calls.iter().map(|call| Unexamined {
            file: site.unit.path.clone(),
            reason: format!("the code of {call} is not among what Terragrunt copies"),
            source: site.label.clone(),
            help: "Put the `//` of the source above all the modules that it calls.".to_owned(),
        }));
    }
}

fn local_modules(site: &UnitSite, tree: Tree) -> Result<Vec<Use>, Problem> {
    let session = site.session;
    let mut uses = match site.source {
        Some(Source::Local { .. }) => Use::of_tree(tree, site.directory, site.is_overridden),
        None if session.request.plan.is_some() => {
            Use::of_tree(Tree::explore(session, site.unit.directory(), None, true)?, site.directory, false)
        }
        _ => Vec::new(),
    };
    uses.retain(|each| {
        each.module != site.directory.path
            && (site.source.is_none() || session.request.plan.is_none() || session.scope.contains(&each.module))
    });
    Ok(uses)
}
