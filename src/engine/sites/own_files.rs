//! Reads the files of a directory that the walk found.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use crate::engine::batch::Batch;
use crate::engine::folder::{Member, Role};
use crate::engine::session::Session;
use crate::outcome::{Note, Place};
use crate::problem::Problem;
use crate::rules::{Mistake, UnknownRule};
use crate::syntax::Text;
use crate::terraform::skip::{self, Skip};
use crate::terraform::{ConfigFile, FileName};
use crate::wildcard::Wildcard;
use crate::workspace::{Directory, Listed, Settings, Standing};

/// `None` if a file is broken. Then what is in force cannot be known, and nothing is judged.
pub(super) fn read(session: &Session, directory: &Directory, batch: &mut Batch) -> Option<Vec<Member>> {
    let mut members = Vec::with_capacity(directory.files.len());
    let errors_before = batch.outcome.errors.len();
    for (name, listed) in &directory.files {
        match member(session, name, listed) {
            Ok(member) => members.push(member),
            // Only an override can change what is in force in the files that are wanted.
            Err(_) if listed.standing != Standing::Wanted && !name.is_override() && !session.admits(&listed.path) => {}
            Err(problem) => batch.fail(problem),
        }
    }
    for member in &members {
        let file = &member.file;
        match member.role {
            Role::Context(_) => batch.outcome.tally.generated_files += usize::from(file.is_generated()),
            _ => {
                batch.outcome.tally.files += 1;
                check_skips(&file.path, &file.document.text, &file.skips, &directory.settings, batch);
                note_stray_skips(file, batch);
            }
        }
    }
    (batch.outcome.errors.len() == errors_before).then_some(members)
}

fn member(session: &Session, name: &FileName, listed: &Listed) -> Result<Member, Problem> {
    let text = session.request.disk.read(&listed.path)?;
    let is_buffer = session.request.disk.buffers.contains_key(&listed.path);
    let target = (listed.is_link && !is_buffer).then(|| listed.path.canonicalize().ok()).flatten();
    let (path, stray_target) = match &target {
        Some(target) if session.scope.contains(target) && session.admits(target) => (target, None),
        other => (&listed.path, other.as_ref()),
    };
    let file = ConfigFile::parse(path, name.clone(), &text)?;
    let shown = || session.shown(&listed.path);
    let role = match (listed.standing, stray_target) {
        (Standing::LeftOut(why), _) => {
            Role::Context(format!("edit {} by hand. It holds the list in force, and {why}.", shown()))
        }
        _ if file.is_generated() => {
            Role::Context(format!("change what generates {}, which holds the list in force.", shown()))
        }
        (_, Some(target)) => Role::Locked(format!(
            "edit {} by hand, or run on it too. {} is a link to it, and it is outside the PATHs or excluded.",
            session.shown(target),
            shown()
        )),
        _ if target.as_ref().is_some_and(|target| is_judged_at_home(target)) => Role::Locked(format!(
            "edit {} by hand. {} is a link to it, and other modules would get the change too.",
            session.shown(path),
            shown()
        )),
        _ => Role::Own,
    };
    Ok(Member { file: Arc::new(file), role, host: None })
}

/// Whether a link's target is examined in its own directory, whose settings and errors then decide.
fn is_judged_at_home(target: &Path) -> bool {
    let is_hidden = target.components().any(|part| part.as_os_str().as_encoded_bytes().starts_with(b"."));
    !is_hidden
        && target.file_name().and_then(|name| FileName::parse(name.to_str()?)).is_some_and(|name| !name.is_override())
}

/// A misspelt id would quietly fail to keep a rule away.
pub(super) fn check_skips(path: &Path, text: &Text, skips: &[Skip], settings: &Settings, batch: &mut Batch) {
    for skip in skips {
        for id in skip.ids.iter().filter(|id| *id != skip::ALL) {
            let checked = match Wildcard::new(id) {
                id if id.as_str().is_empty() || id.as_str().contains(['*', ' ']) => Err(Mistake::new(
                    "a skip comment takes rule ids",
                    "Write # tfsteady-skip: ID[, ID] or # tfsteady-skip: all. A note can follow after ` -- `.",
                )),
                id => UnknownRule::check(&id, settings.rules.all()).map_err(Mistake::from_error),
            };
            if let Err(mistake) = checked {
                batch.fail(Problem::at(path, text, mistake.at(skip.span.clone())));
            }
        }
    }
}

fn note_stray_skips(file: &ConfigFile, batch: &mut Batch) {
    if file.skips.is_empty() {
        return;
    }
    let attached: HashSet<_> =
        file.resources.iter().flat_map(|resource| &resource.skips).map(|skip| skip.span.start).collect();
    for skip in file.skips.iter().filter(|skip| !attached.contains(&skip.span.start)) {
        batch.outcome.notes.push(Note {
            place: Some(Place { file: file.path.clone(), location: file.document.text.locate(&skip.span) }),
            message: "This skip comment has no effect. Put it directly above a resource, or inside one.".to_owned(),
        });
    }
}
