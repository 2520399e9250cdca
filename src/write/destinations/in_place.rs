//! An entry in a file that several folders read reaches all of them, so all of them have to want it.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::engine::proposal::{Judgement, Stance, Testimony, Write};
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::{AttrPath, ItemId};
use crate::project::{FolderId, Graph, Member};
use crate::write::obstacle::Obstacle;

pub struct Agreement<'a> {
    graph: &'a Graph,
    readers: &'a HashMap<PathBuf, Vec<FolderId>>,
    /// Each tool's reading of a folder testifies by itself.
    stances: HashMap<(PathBuf, ItemId), HashMap<FolderId, Vec<Testimony>>>,
    /// Plans are judged together, and `analyze` has held back what would reach a root without one.
    only_links_count: bool,
    known: HashMap<(PathBuf, ItemId, Claim), Option<Obstacle>>,
}

/// What is to be written.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Claim {
    Paths(Vec<AttrPath>),
    LifecycleFlag(LifecycleFlag, bool),
}

impl<'a> Agreement<'a> {
    pub fn new(
        graph: &'a Graph,
        readers: &'a HashMap<PathBuf, Vec<FolderId>>,
        judgements: &mut [Judgement],
        has_plan: bool,
    ) -> Self {
        let mut stances: HashMap<_, HashMap<_, Vec<_>>> = HashMap::default();
        // A folder with a broken file cannot know what it wants.
        for judgement in judgements.iter_mut().filter(|judgement| judgement.obstacle.is_none()) {
            for testimony in judgement.testimonies.drain(..) {
                let by_folder = stances.entry((testimony.file.clone(), testimony.block)).or_default();
                by_folder.entry(judgement.folder).or_default().push(testimony);
            }
        }
        Self { graph, readers, stances, only_links_count: has_plan, known: HashMap::default() }
    }

    pub fn objection(&mut self, write: &Write, paths: &[AttrPath]) -> Option<Obstacle> {
        let (file, block) = (&write.holder.file.path, write.holder.declaration().block);
        let readers = self.readers.get(file)?;
        let claim =
            write.flag.map_or_else(|| Claim::Paths(paths.to_vec()), |(flag, value)| Claim::LifecycleFlag(flag, value));
        let key = (file.clone(), block, claim);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        if self.only_links_count && !readers.iter().any(|&reader| self.is_linked(reader, file)) {
            return None;
        }
        let stances = self.stances.get(&(file.clone(), block));
        let objection = readers.iter().find_map(|&reader| {
            let other = self.graph[reader].directory.clone();
            let Some(stances) = stances.and_then(|stances| stances.get(&reader)) else {
                return Some(Obstacle::Shared { file: file.clone(), other });
            };
            if let Some((flag, value)) = write.flag {
                let agrees = |each: &Testimony| {
                    each.flags.get(&flag).is_some_and(|wanted| wanted.is_none_or(|wanted| wanted == value))
                };
                return if stances.iter().all(agrees) {
                    None
                } else {
                    Some(Obstacle::Shared { file: file.clone(), other })
                };
            }
            stances.iter().find_map(|testimony| match &testimony.stance {
                Stance::Wants(wanted) | Stance::Shadowed { ignored: wanted, .. }
                    if paths.iter().all(|path| wanted.covers(path)) =>
                {
                    None
                }
                Stance::Wants(_) => Some(Obstacle::Shared { file: file.clone(), other: other.clone() }),
                Stance::Shadowed { is_judged: true, .. } => None,
                Stance::Shadowed { is_judged: false, .. } => Some(Obstacle::Shadowed { unit: other.clone() }),
            })
        });
        self.known.insert(key, objection.clone());
        objection
    }

    fn is_linked(&self, reader: FolderId, file: &Path) -> bool {
        let mut user_files = self.graph[reader].members.iter().filter_map(Member::user_file);
        user_files.any(|user_file| user_file.link.is_some() && user_file.path == file)
    }
}
