//! Judges a folder that is reached through an override of ours, and works out that file's new text.

use std::path::Path;
use std::sync::Arc;

use super::batch::Batch;
use super::folder::{Folder, Host, Member, Role};
use super::judge::{Delegated, judge};
use super::request::Task;
use super::session::Session;
use crate::edit::EditError;
use crate::outcome::{Finding, Preview, Status};
use crate::overrides::{OverrideFile, file_name};
use crate::rules::Check;
use crate::terraform::ConfigFile;

pub(super) struct Target<'a> {
    /// The override as it is, and where it is reported.
    pub existing: Option<(OverrideFile, Host)>,
    /// `None` if the source cannot be worked out.
    pub source: Option<&'a str>,
    pub has_code: bool,
    /// Whether something else writes a file of this name in the folder.
    pub is_taken: &'a dyn Fn(&str) -> bool,
}

pub(super) struct Overridden {
    /// `None` if the override stays as it is. An empty file is to be taken away.
    pub file: Option<OverrideFile>,
    pub delegated: Delegated,
}

pub(super) fn judge_with_override(
    session: &Session,
    mut folder: Folder,
    target: &Target,
    batch: &mut Batch,
) -> Result<Overridden, EditError> {
    let last_override = folder.members.iter().map(|member| &member.file.name).rfind(|name| name.is_override());
    let winning_name = match &target.existing {
        Some((ours, _)) if last_override.is_none_or(|last| last.full < ours.file.name.full) => {
            ours.file.name.full.clone()
        }
        _ => file_name(last_override, target.is_taken),
    };
    let winning_path = Path::new(&winning_name);

    let refreshed = refresh(session, &folder, target, batch)?.map(|file| file.moved_to(winning_path)).transpose()?;
    let current = target.existing.as_ref().map(|(ours, host)| (refreshed.as_ref().unwrap_or(ours), host));
    if let Some((ours, host)) = current {
        folder.put(Member {
            file: Arc::clone(&ours.file),
            role: Role::Managed(ours.clone()),
            host: Some(host.clone()),
        });
    }

    let mut delegated = judge(session, &folder, batch);
    let edits = std::mem::take(&mut delegated.overrides);
    if edits.is_empty() {
        return Ok(Overridden { file: refreshed, delegated });
    }
    let file = match current {
        Some((ours, _)) if matches!(session.request.task, Task::Remove(_)) => ours.clone(),
        Some((ours, _)) => ours.moved_to(winning_path)?,
        None => OverrideFile::empty(winning_path, target.source.ok_or(EditError::Unreadable)?)?,
    };
    Ok(Overridden { file: Some(file.edited(edits)?.pruned()?), delegated })
}

/// Reports a stale override, and returns it refreshed if the code is at hand.
fn refresh(
    session: &Session,
    folder: &Folder,
    target: &Target,
    batch: &mut Batch,
) -> Result<Option<OverrideFile>, EditError> {
    let Some((ours, host)) = &target.existing else { return Ok(None) };
    let is_silenced = folder.settings.rules.disables(Check::STALE_OVERRIDE)
        || folder.skips.iter().any(|skip| skip.names(Check::STALE_OVERRIDE.id));
    let is_asked = matches!(session.request.task, Task::Rules | Task::Add(_));
    let Some(source) = target.source.filter(|_| is_asked && !is_silenced) else { return Ok(None) };
    let mut report = |status, message, help: &str| {
        let addresses = ours.file.resources.iter().map(|declaration| declaration.address.as_str());
        let call = folder.calls.first().filter(|call| !call.is_empty()).map(String::as_str);
        batch.outcome.findings.push(Finding {
            rule: Check::STALE_OVERRIDE.id.to_owned(),
            place: host.place(),
            address: call.into_iter().chain(addresses.take(1)).collect::<Vec<_>>().join("."),
            paths: ours.file.resources.first().map(|declaration| ours.added(declaration)).unwrap_or_default(),
            status,
            message,
            help: help.to_owned(),
            preview: session
                .request
                .wants_previews
                .then(|| Box::new(Preview { extent: 0..host.text.len(), fixes: Vec::new() })),
        });
    };

    let readings = folder.readings();
    let Some(module) = readings.last().filter(|_| target.has_code) else {
        let message = if ours.is_for(source) {
            readings.last().and_then(|module| ours.drops_from(module))
        } else {
            Some(format!(
                "The source is now {source}, which the override was not made for. If that code ignores more, the override drops it."
            ))
        };
        if let Some(message) = message {
            report(
                Status::Manual,
                message,
                "Run `tfsteady fix --fetch` before the next plan, to refresh it from the new code.",
            );
        }
        return Ok(None);
    };
    let mut refreshed = ours.refreshed(source, module)?;
    let later = folder
        .members
        .iter()
        .map(|member| &member.file)
        .filter(|file| file.name.is_override() && file.name.full > ours.file.name.full);
    let outranks =
        |file: &&Arc<ConfigFile>| file.resources.iter().any(|other| ours.declaration(&other.address).is_some());
    refreshed
        .reasons
        .extend(later.filter(outranks).map(|file| format!("{} is applied after the override.", file.name.full)));
    if refreshed.reasons.is_empty() {
        return Ok(None);
    }
    report(Status::Fixable, refreshed.reasons.join(" "), "Refresh the override.");
    Ok(Some(refreshed.file))
}
