//! The words and commands that explain a planned change.

use super::proposal::Candidate;
use crate::disk::is_stdin;
use crate::engine::folder::Role;
use crate::plan::{Difference, Origin, Plan};
use crate::syntax::AttrPath;
use crate::terraform::Mention;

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
        let address = if self.is_installed() { folder.address(resource.first) } else { resource.address().to_owned() };
        self.command(&["add", "--resource", &address, "--ignore", &path.to_string()], &file)
    }

    fn is_installed(&self) -> bool {
        self.candidate.resource.first.file.path.components().any(|part| part.as_os_str() == ".terraform")
            && self.candidate.place().file.extension().is_some_and(|extension| extension != "hcl")
    }

    fn command(&self, words: &[&str], path: &str) -> String {
        let request = self.candidate.session.request;
        let is_outside_paths = matches!(self.candidate.role(self.candidate.resource.first), Role::Locked(_))
            && self.candidate.place().file.ends_with(crate::terragrunt::UNIT_FILE);
        let carried = [
            ("--installed", self.is_installed()),
            ("--override", request.overrides_local_modules || is_outside_paths),
            ("--fetch", request.fetch_timeout.is_some()),
        ];
        let carried = carried.into_iter().filter_map(|(flag, is_needed)| is_needed.then_some(flag));
        let words = ["tfsteady"]
            .into_iter()
            .chain(words.iter().copied())
            .chain(carried)
            .chain(Some(path).filter(|path| *path != "."));
        words.map(shell_word).collect::<Vec<_>>().join(" ")
    }

    /// Names the data source that a new value comes from, and says if the plan could not read it.
    pub fn data_source(&self, difference: &Difference) -> Option<String> {
        let Candidate { folder, module, resource, .. } = self.candidate;
        (difference.origin == Origin::Configuration && (difference.is_unknown || difference.forces_replacement))
            .then_some(())?;
        let mentions: Vec<_> =
            module.lookup(resource, &difference.path).iter().flat_map(|found| module.mentions(found).certain).collect();
        let references = || mentions.iter().filter_map(Mention::reference);
        let deferred = |block: &&crate::plan::Block| {
            let is_here = folder.calls.contains(&block.call) && references().any(|address| address == block.address);
            let is_in_a_caller =
                folder.calls.iter().any(|call| call.len() > block.call.len() && call.starts_with(&block.call));
            let is_in_a_child =
                references().any(|address| address.starts_with("module.") && block.call.ends_with(address));
            (is_here, is_in_a_child || is_in_a_caller && references().any(|address| address.starts_with("var.")))
        };
        let waits = "which is read only at apply because something that it depends on changes (depends_on on a module does that)";
        let reads = || self.plan.deferred_reads.iter().filter(|_| difference.is_unknown);
        match (reads().find(|block| deferred(block).0), reads().find(|block| deferred(block).1)) {
            (Some(block), _) => Some(format!("comes from {block}, {waits}")),
            (None, Some(block)) => Some(format!("may come from {block}, {waits}")),
            (None, None) => {
                references().find(|address| address.starts_with("data.")).map(|address| format!("comes from {address}"))
            }
        }
    }
}
