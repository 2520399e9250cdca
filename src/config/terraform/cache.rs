//! What has been worked out in the uses of one module, kept for the next question about it.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

use super::frames::{ModuleFrame, ModuleResolver, RootVariables, StartId};
use super::outline::{Outline, SymbolKind};
use super::reads::Assumption;
use crate::language::eval::{Branch, FrameId};
use crate::system::lock::Lock;
use crate::system::shortcuts;

/// A module may have thousands of uses, and what is worked out in each takes far more room than its text.
const MOST_USES: usize = 256;

#[derive(Default)]
pub(super) struct EvaluationCache(Lock<HashMap<UseKey, Evaluations>>);

#[derive(PartialEq, Eq, Hash)]
struct UseKey {
    values: Option<usize>,
    start: Option<StartId>,
    choices: Vec<(Branch, usize)>,
}

struct Evaluations {
    /// It is kept because its address is in the key.
    _given: RootVariables,
    /// By the subject's type.
    frames: HashMap<Option<String>, Vec<ModuleFrame>>,
}

impl EvaluationCache {
    /// The frames of the most similar evaluation, and what was different in it.
    fn nearest(&self, mut key: UseKey, subject_type: Option<&str>) -> Option<(Vec<ModuleFrame>, Vec<Assumption>)> {
        let (mut kept, wanted) = (self.0.lock(), subject_type.map(str::to_owned));
        if let Some(same) = kept.get_mut(&key).and_then(|each| each.frames.remove(&wanted)) {
            return Some((same, Vec::new()));
        }
        let mut changed = Vec::new();
        if kept.get(&key).is_none_or(|each| each.frames.is_empty()) {
            changed.push(Assumption::Branch(key.choices.pop()?.0));
        }
        let all = &kept.get(&key)?.frames;
        let (other_type, frames) = all.get_key_value(&wanted).or_else(|| all.iter().next())?;
        if *other_type != wanted {
            changed.extend([other_type, &wanted].into_iter().flatten().map(|each| Assumption::instances_of(each)));
        }
        Some((frames.clone(), changed))
    }
}

impl ModuleResolver<'_> {
    /// Goes on from an earlier evaluation of the same use, with all of it that still holds.
    pub fn resume(&mut self) {
        let outline = self.outline(FrameId::FIRST);
        let Some((mut frames, changed)) = outline.cache.nearest(self.use_key(), self.subject_type) else { return };
        frames[0].outline = outline;
        if !changed.is_empty() {
            forget_what_assumes(&mut frames, &changed);
        }
        (self.earlier_frames, self.frames) = (frames.len() - 1, frames);
    }

    pub fn keep(mut self) {
        // The outline is going to keep the frames, so they must not keep it.
        static NO_OUTLINE: LazyLock<Arc<Outline>> = LazyLock::new(Arc::default);
        let outline = std::mem::replace(&mut self.frames[0].outline, Arc::clone(&NO_OUTLINE));
        let (mut kept, key) = (outline.cache.0.lock(), self.use_key());
        if shortcuts::are_on() && (kept.len() < MOST_USES || kept.contains_key(&key)) {
            let evaluations =
                kept.entry(key).or_insert_with(|| Evaluations { _given: self.given, frames: HashMap::default() });
            evaluations.frames.insert(self.subject_type.map(str::to_owned), self.frames);
        }
    }

    fn use_key(&self) -> UseKey {
        let (values, start) = match &self.given {
            RootVariables::Values(values) => (Some(Arc::as_ptr(values).addr()), None),
            RootVariables::Start(start) => (None, Some(*start)),
        };
        UseKey { values, start, choices: self.choices.made.clone() }
    }
}

fn forget_what_assumes(frames: &mut [ModuleFrame], changed: &[Assumption]) {
    let mut known = HashMap::default();
    for ModuleFrame { outline, values, instances, links, children, .. } in frames {
        values.retain(|_, (_, reads)| !reads.assumes_any(changed, &mut known));
        links.retain(|_, (_, reads)| !reads.assumes_any(changed, &mut known));
        let before = instances.len();
        instances.retain(|_, (_, reads)| !reads.assumes_any(changed, &mut known));
        if instances.len() < before {
            let block_of = |call: &str| Some(outline.get(SymbolKind::Call, call)?.items().next()?.identity());
            children.retain(|(call, _), _| block_of(call).is_some_and(|block| instances.contains_key(&block)));
        }
    }
}
