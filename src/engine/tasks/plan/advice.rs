//! The words and commands that explain a planned change.

use crate::disk::is_stdin;
use crate::engine::folder::{Role, Site};
use crate::engine::tasks::Candidate;
use crate::plan::{Block, Difference, Origin, Plan};
use crate::syntax::AttrPath;
use crate::terraform::Mention;

const DEFERRED: &str =
    "which is read only at apply because something that it depends on changes (depends_on on a module does that)";

#[derive(Clone, Copy)]
pub(super) struct Advisor<'c, 'a> {
    pub candidate: Candidate<'c, 'a>,
    pub plan: &'c Plan,
}

pub(super) fn summary(difference: &Difference) -> String {
    let Difference { path, before, after, .. } = difference;
    let effect = if difference.forces_replacement { ", which forces a replacement" } else { "" };
    match difference.origin {
        _ if difference.is_foreign_key => {
            format!("{path} was added outside Terraform, and the plan removes it{effect}.")
        }
        Origin::Configuration => format!("The plan changes {path} from {before} to {after}{effect}."),
        _ if before == after => format!("{path} was changed outside Terraform, and the plan overwrites it{effect}."),
        _ => format!("{path} became {before} outside Terraform, and the plan sets it to {after}{effect}."),
    }
}

pub(super) fn shell_word(word: &str) -> std::borrow::Cow<'_, str> {
    shlex::try_quote(word).unwrap_or_default()
}

impl Advisor<'_, '_> {
    /// The command of this run, as `fix` and with more flags.
    pub fn fix(&self, flags: &[&str]) -> String {
        let root = self.candidate.session.request.paths.first().map(|path| path.to_string_lossy()).unwrap_or_default();
        let command = self.command(&[&["fix", "--plan", &self.plan.path.to_string_lossy()], flags].concat(), &root);
        if is_stdin(&self.plan.path) { format!("terraform show -json tfplan | {command}") } else { command }
    }

    pub fn add(&self, path: &AttrPath) -> String {
        let Candidate { session, folder, resource, .. } = self.candidate;
        let file = session.shown(&self.candidate.place().file);
        let address =
            if folder.site == Site::Installed { folder.address(resource.first) } else { resource.address().to_owned() };
        self.command(&["add", "--resource", &address, "--ignore", &path.to_string()], &file)
    }

    /// With the flags that it takes to reach the resource.
    fn command(&self, words: &[&str], path: &str) -> String {
        let Candidate { session, folder, resource, .. } = self.candidate;
        let is_outside_paths =
            folder.site == Site::Unit && matches!(self.candidate.role(resource.first), Role::Locked(_));
        let mut words = [&["tfsteady"], words].concat();
        words.extend((folder.site == Site::Installed).then_some("--installed"));
        words.extend((session.request.overrides_local_modules || is_outside_paths).then_some("--override"));
        words.extend(session.request.fetch_timeout.map(|_| "--fetch"));
        words.extend((path != ".").then_some(path));
        words.into_iter().map(shell_word).collect::<Vec<_>>().join(" ")
    }

    /// Names the data source that a new value comes from, and says if the plan could not read it.
    pub fn data_source(&self, difference: &Difference) -> Option<String> {
        let Candidate { folder, module, resource, .. } = self.candidate;
        if difference.origin != Origin::Configuration || !(difference.is_unknown || difference.forces_replacement) {
            return None;
        }
        let found = module.lookup(resource, &difference.path);
        let mentions: Vec<_> = found.iter().flat_map(|found| module.mentions(found).certain).collect();
        let references: Vec<_> = mentions.iter().filter_map(Mention::reference).collect();

        let is_used_here =
            |read: &&Block| folder.calls.contains(&read.call) && references.contains(&read.address.as_str());
        let may_be_passed_on = |read: &&Block| {
            let is_in_a_caller = folder.calls.iter().any(|call| *call != read.call && call.starts_with(&read.call));
            references.iter().any(|name| {
                is_in_a_caller && name.starts_with("var.") || name.starts_with("module.") && read.call.ends_with(name)
            })
        };
        let deferred = || self.plan.deferred_reads.iter().filter(|_| difference.is_unknown);
        match (deferred().find(is_used_here), deferred().find(may_be_passed_on)) {
            (Some(read), _) => Some(format!("comes from {read}, {DEFERRED}")),
            (None, Some(read)) => Some(format!("may come from {read}, {DEFERRED}")),
            (None, None) => {
                references.iter().find(|name| name.starts_with("data.")).map(|name| format!("comes from {name}"))
            }
        }
    }
}
