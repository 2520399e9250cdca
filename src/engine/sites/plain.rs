//! A directory of the user's own Terraform files.

use std::path::PathBuf;

use super::{Use, installed, own_files};
use crate::engine::batch::Batch;
use crate::engine::folder::{Folder, Member, Role, Site};
use crate::engine::judge::judge;
use crate::engine::session::Session;
use crate::problem::Problem;
use crate::terraform::Surroundings;
use crate::terragrunt::{UNIT_FILE, Unit};
use crate::workspace::Directory;

/// `uses` are those of this directory, and `is_installed_above` if some root's `modules.json` lists
/// it. Returns the local modules that it calls.
pub(in crate::engine) fn examine_plain(
    session: &Session,
    directory: &Directory,
    uses: &[Use],
    is_installed_above: bool,
    batch: &mut Batch,
) -> Result<Vec<PathBuf>, Problem> {
    let Some(members) = own_files::read(session, directory, batch) else { return Ok(Vec::new()) };
    let wanted = members.iter().filter(|member| !matches!(member.role, Role::Context(_)));
    let calls: Vec<_> = wanted.flat_map(|member| member.file.module_calls().map(move |call| (member, call))).collect();
    let called: Vec<_> = calls.iter().filter_map(|(_, call)| call.local_module(&directory.path)).collect();

    let has_plan = session.request.plan.is_some();
    if session.request.looks_into_installed || has_plan {
        installed::examine(session, directory, &members, &calls, is_installed_above, batch)?;
    } else {
        batch.outcome.tally.remote_module_calls += calls.len() - called.len();
    }
    if has_plan || members.iter().any(|member| !member.file.resources.is_empty()) {
        judge_members(session, directory, members, uses, batch)?;
    }
    Ok(called)
}

fn judge_members(
    session: &Session,
    directory: &Directory,
    members: Vec<Member>,
    uses: &[Use],
    batch: &mut Batch,
) -> Result<(), Problem> {
    let request = session.request;
    let in_place = || uses.iter().filter(|each| !each.is_overridden);
    let root = |each: &Use| {
        let callers = if each.root == directory.path { None } else { session.code(&each.root, true).ok() };
        session.root(each.lock.as_ref().or(directory.lock.as_ref()), callers.as_deref().unwrap_or_default().to_vec())
    };
    let mut roots = in_place().map(root).collect::<Result<Vec<_>, _>>()?;
    // A lock file of its own says that the directory is a root too.
    if roots.is_empty() || directory.lock.as_ref().is_some_and(|lock| lock.parent() == Some(&directory.path)) {
        roots.push(session.root(directory.lock.as_ref(), Vec::new())?);
    }
    let has_literal_input = |name: &str| {
        let units = in_place().filter(|each| each.calls.contains(&String::new())).map(|each| each.root.join(UNIT_FILE));
        units.filter_map(|path| Unit::load(session.environment, &path).ok()).any(|unit| unit.has_literal_input(name))
    };
    let folder = Folder {
        site: Site::Plain,
        members,
        calls: uses.iter().filter(|_| request.plan.is_some()).flat_map(|each| each.calls.clone()).collect(),
        surroundings: Surroundings { schemas: &request.schemas, roots, has_literal_input: &has_literal_input },
        settings: &directory.settings,
        skips: &[],
    };
    judge(session, &folder, batch);
    Ok(())
}
