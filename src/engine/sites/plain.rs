//! A directory of the user's own Terraform files.

use super::{Use, installed, own_files};
use crate::engine::batch::Batch;
use crate::engine::folder::{Folder, Role};
use crate::engine::judge::judge;
use crate::engine::session::Session;
use crate::problem::Problem;
use crate::terraform::Surroundings;
use crate::terragrunt::{UNIT_FILE, Unit};
use crate::workspace::Directory;

/// `uses` are those of this directory. `is_installed_above` if some root's `modules.json` lists it.
pub(in crate::engine) fn examine_plain(
    session: &Session,
    directory: &Directory,
    uses: &[Use],
    is_installed_above: bool,
    batch: &mut Batch,
) -> Result<(), Problem> {
    let Some(members) = own_files::read(session, directory, batch) else { return Ok(()) };
    if !uses.is_empty() && uses.iter().all(|each| each.is_overridden) {
        return Ok(());
    }
    let request = session.request;
    if request.looks_into_installed || request.plan.is_some() {
        installed::examine(session, directory, &members, is_installed_above, batch)?;
    } else {
        let wanted = members.iter().filter(|member| !matches!(member.role, Role::Context(_)));
        batch.outcome.tally.remote_module_calls +=
            wanted.flat_map(|member| member.file.module_calls()).filter(|call| call.local_source().is_none()).count();
    }
    if members.iter().all(|member| member.file.resources.is_empty()) && request.plan.is_none() {
        return Ok(());
    }

    // The roots that use a module decide its provider versions, if they all say.
    let do_all_say = !uses.is_empty() && uses.iter().all(|each| each.lock.is_some());
    let locks = if do_all_say {
        session.locks(uses.iter().map(|each| &each.lock))?
    } else {
        session.locks([&directory.lock])?
    };
    let has_literal_input = |name: &str| {
        let mut direct = uses.iter().filter(|each| !each.is_overridden && each.calls.contains(&String::new()));
        direct.any(|each| {
            Unit::load(session.environment, &each.root.join(UNIT_FILE)).is_ok_and(|unit| unit.has_literal_input(name))
        })
    };
    let folder = Folder {
        members,
        calls: uses.iter().filter(|_| request.plan.is_some()).flat_map(|each| each.calls.clone()).collect(),
        surroundings: Surroundings {
            schemas: &request.schemas,
            locks,
            caller: Vec::new(),
            has_literal_input: &has_literal_input,
        },
        settings: &directory.settings,
        skips: &[],
    };
    judge(session, &folder, batch);
    Ok(())
}
