//! What a command can look at.

use std::sync::OnceLock;

use super::log::Log;
use super::placement::Placement;
use super::run::Run;
use crate::config::terraform::ConfigFile;
use crate::project::values::Uses;
use crate::project::{Focus, FolderId, FolderKind, Graph, Member, Settings};
use crate::rules::{Check, RuleSet, Rulebook};
use crate::write::StaleOverrides;

/// The project as one run sees it. A command makes its proposals from this alone.
pub struct Analysis<'a> {
    pub run: Run<'a>,
    pub graph: &'a Graph,
    pub focus: &'a Focus<'a>,
    pub uses: &'a Uses<'a>,
    pub rulebook: &'a Rulebook,
    /// Where the resources of the plans are declared.
    pub placement: Option<Placement<'a>>,
    pub stale: StaleOverrides,
    inspected: OnceLock<Vec<FolderId>>,
}

impl<'a> Analysis<'a> {
    pub(super) fn new(
        run: Run<'a>,
        focus: &'a Focus<'a>,
        uses: &'a Uses<'a>,
        rulebook: &'a Rulebook,
        placement: Option<Placement<'a>>,
        stale: StaleOverrides,
    ) -> Self {
        Self { run, graph: focus.graph, focus, uses, rulebook, placement, stale, inspected: OnceLock::new() }
    }

    /// `None` if the settings have a mistake, which is then reported.
    pub fn rules(&self, settings: &Settings, log: &mut Log) -> Option<&'a RuleSet> {
        self.rulebook.get(settings)?.map_err(|problem| log.fail(problem)).ok()
    }

    /// Whether the settings that the folder is judged by leave the check on.
    pub fn is_on(&self, id: FolderId, check: Check, log: &mut Log) -> bool {
        self.rules(self.focus.settings(id), log).is_some_and(|rules| !rules.disables(check))
    }

    /// The folders whose files the run counts and checks, whether they have resources or not.
    pub(super) fn inspected(&self) -> &[FolderId] {
        self.inspected.get_or_init(|| {
            let (graph, focus) = (self.graph, self.focus);
            let mut is_inspected = vec![false; graph.folders.len()];
            for id in graph.ids() {
                is_inspected[id.0] |= focus.is_judged(id) || !focus.has_plans() && focus.has_wanted_file(id);
                // Under a plan, these are the only directories of a unit that the run is about.
                if focus.is_judged(id) || focus.unit_reading(id).is_some() {
                    let used = graph[id].overlay.into_iter().chain(graph[id].base.map(|base| base.folder));
                    used.filter(|&used| focus.has_wanted_file(used)).for_each(|used| is_inspected[used.0] = true);
                }
            }
            graph.ids().filter(|id| is_inspected[id.0]).collect()
        })
    }

    /// The files in one directory that the run is about.
    pub(super) fn files_in(&self, id: FolderId) -> impl Iterator<Item = &'a ConfigFile> {
        let (folder, focus) = (&self.graph[id], self.focus);
        let is_covered =
            move |member: &&Member| member.user_file().is_some_and(|file| focus.covers_in(id, file.listed()));
        folder
            .members
            .iter()
            .filter(|_| folder.kind == FolderKind::Plain)
            .filter(is_covered)
            .map(|member| &*member.file)
    }

    /// The user's files that the run is about, without those that a generator wrote.
    pub fn files(&self) -> impl Iterator<Item = &'a ConfigFile> {
        self.inspected().iter().flat_map(|&id| self.files_in(id)).filter(|file| !file.is_generated)
    }
}
