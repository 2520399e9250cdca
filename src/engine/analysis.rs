//! The third pass: turns the graph and a question into proposals and observations.
//!
//! It is a function of its inputs. It touches no disk, and what it returns are facts that `report`
//! puts into words. Where a proposal goes is decided by `fix`.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::log::{NoteKind, Observations};
use super::proposal::{Action, Decision, Judgement, Proposal};
use crate::commands::request::{Question, Task};
use crate::project::focus::Focus;
use crate::project::{FolderId, Graph, UnitId};

#[derive(Debug, Default)]
pub struct Analysis {
    pub judgements: Vec<Judgement>,
    /// For each file that several folders read, those folders.
    pub readers: HashMap<PathBuf, Vec<FolderId>>,
    /// The units that were judged whole, and whose files may be written.
    pub open_units: HashSet<UnitId>,
    pub observations: Observations,
}

impl Analysis {
    /// Whether anything in it would be written, or says that something can be taken out.
    pub fn may_write(&self) -> bool {
        let is_left_to_a_person = |proposal: &Proposal| matches!(proposal.action, Action::Decide(Decision::Held(_)));
        self.judgements.iter().any(|each| each.refreshed.is_some() || !each.proposals.iter().all(is_left_to_a_person))
    }
}

const BATCHES: usize = 128;

pub fn analyze(graph: &Graph, question: &Question) -> Analysis {
    let mut observations = Observations::default();
    let Some(focus) = Focus::new(graph, question, &mut observations) else {
        return Analysis { observations, ..Analysis::default() };
    };
    let judge_site = |(mut judgements, mut observations): (Vec<_>, Observations), folders: &Vec<FolderId>| {
        judgements.extend(crate::engine::walk::judge_site(&focus, folders, &mut observations));
        (judgements, observations)
    };
    let sites = focus.sites();
    // Modules that are slow to judge tend to lie side by side, so no thread takes many at once.
    let batch = sites.len().div_ceil(BATCHES).max(1);
    let (judged, ()) = rayon::join(
        || sites.par_iter().with_max_len(batch).fold(Default::default, judge_site).collect::<Vec<_>>(),
        || {
            crate::engine::files::inspect(&focus, &mut observations);
            crate::engine::coverage::account(&focus, &mut observations);
        },
    );
    let mut judgements = Vec::new();
    for (more, observed) in judged {
        judgements.extend(more);
        observations.append(observed);
    }
    judgements.extend(crate::engine::overrides::leftovers::report(&focus, &mut observations));
    judgements.extend(crate::commands::check::plan::losses::report(&focus, &mut observations));
    if question.lints_calls || matches!(question.task, Task::Audit) {
        judgements.extend(crate::commands::audit::calls::lint(&focus, &mut observations));
    }
    judgements.extend(crate::commands::tags::providers::judge(&focus, &mut observations));
    if matches!(question.task, Task::Init(_)) {
        let is_taken = |id: &str| question.rulebook.rules.iter().any(|rule| rule.id == id);
        observations.habits =
            crate::commands::init::habits::find(&std::mem::take(&mut observations.surveyed), is_taken);
    } else if question.wants_signs && judgements.iter().all(|judgement| judgement.proposals.is_empty()) {
        observations.signs.has_habits = crate::commands::init::habits::are_present(&focus);
    }
    question.uses.broken_files().into_iter().for_each(|file| observations.note(None, NoteKind::BrokenValues(file)));
    for id in question.uses.past_the_limit() {
        observations.note(None, NoteKind::TooManyCases(graph[id].directory.clone()));
    }
    crate::engine::coverage::conclude(&focus, &judgements, &mut observations);
    Analysis { judgements, open_units: focus.open_units(), readers: focus.into_readers(), observations }
}
