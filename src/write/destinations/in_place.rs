//! The user's own file, in HCL or JSON, or a data file in YAML.
//!
//! A link or a unit can make several folders read one file. A change to it reaches them all, so all have to need it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rayon::prelude::*;

use crate::language::edit::{EditError, Edits, rewrite};
use crate::language::lifecycle::{Lifecycle, LifecycleFlag};
use crate::language::syntax::{Document, Item, ItemId, PathSet};
use crate::project::{Focus, FolderId, Member, UserFile};
use crate::system::disk::FileChange;
use crate::system::text::Text;
use crate::write::batch::{Batch, Batches};
use crate::write::change::{ArgumentChange, ListEntry, Operation, TargetBlock, TargetKind};
use crate::write::obstacle::Obstacle;

pub fn accept_file(focus: &Focus, folder: FolderId, member: &Member, file: &UserFile) -> Result<(), Obstacle> {
    let listed = file.listed();
    if member.file.is_generated {
        Err(Obstacle::Generated(listed.path.clone()))
    } else if file.link.is_some() && focus.covers(file) {
        Ok(())
    } else if !focus.covers_in(folder, listed) && focus.is_reported_for_a_unit(folder, member) {
        Err(Obstacle::ModuleOutside(listed.path.parent().unwrap_or(&listed.path).to_owned()))
    } else if !focus.covers_in(folder, listed) {
        Err(Obstacle::not_covered(listed))
    } else if file.link.is_some() {
        Err(Obstacle::LinkLeadsOut { link: listed.path.clone(), target: file.path.clone() })
    } else {
        Ok(())
    }
}

pub fn accept_provider(change: &ArgumentChange) -> Result<(), Obstacle> {
    if change.is_written_out_in(change.block.item(), None) {
        Ok(())
    } else {
        Err(Obstacle::ComputedProvider(change.block.path().to_owned()))
    }
}

/// A value is written wherever in the project its trace ends, since that has found all that reads it.
pub fn accept_value(block: &TargetBlock) -> Result<(), Obstacle> {
    match &block.kind {
        TargetKind::Value { file, left_out: Some(why) } => Err(Obstacle::ValueLeftOut(file.path.clone(), *why)),
        _ => Ok(()),
    }
}

/// What one folder needs in a `resource` block that other folders read too.
#[derive(Debug)]
pub struct BlockNeeds {
    pub folder: FolderId,
    pub file: PathBuf,
    pub block: ItemId,
    pub entries: NeededEntries,
    /// `None` where a later block sets the flag, so that this block's value does not matter.
    pub flags: BTreeMap<LifecycleFlag, Option<bool>>,
}

#[derive(Debug)]
pub enum NeededEntries {
    /// An entry in the block would be in force in the folder, which needs these.
    These(PathSet),
    /// A later list takes the block's place, and ignores these. `is_judged` if this run reports on that list.
    Shadowed { ignored: PathSet, is_judged: bool },
}

/// Finds out whether all folders that read a block need what is to be added to it.
pub struct Agreement<'a> {
    focus: &'a Focus<'a>,
    /// Terraform's and OpenTofu's readings of a folder each have their own needs.
    needs: HashMap<(&'a Path, ItemId, FolderId), Vec<&'a BlockNeeds>>,
    /// Each of a thousand readers would otherwise ask all the others.
    known: HashMap<(PathBuf, ItemId, Lifecycle), Result<(), Obstacle>>,
}

impl<'a> Agreement<'a> {
    pub fn new(focus: &'a Focus<'a>, all: &'a [BlockNeeds]) -> Self {
        let mut needs: HashMap<_, Vec<_>> = HashMap::default();
        // A folder with a broken file cannot know what it needs.
        for each in all.iter().filter(|each| focus.graph[each.folder].broken.is_empty()) {
            needs.entry((each.file.as_path(), each.block, each.folder)).or_default().push(each);
        }
        Self { focus, needs, known: HashMap::default() }
    }

    pub fn accept(&mut self, change: &ArgumentChange) -> Result<(), Obstacle> {
        let (file, block) = (change.block.path(), change.block.item);
        let readers = self.focus.readers_of(file);
        if readers.is_empty() {
            return Ok(());
        }
        let Some(added) = added_by(change) else { return Ok(()) };
        let key = (file.to_owned(), block, added);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        // Plans are judged together, and what would reach a root without one has not become a change.
        let is_settled = self.focus.has_plans() && !readers.iter().any(|&reader| self.is_linked(reader, file));
        let mut asked = readers.iter().filter(|_| !is_settled);
        let answer = asked.try_for_each(|&reader| self.ask(reader, file, block, &key.2));
        self.known.insert(key, answer.clone());
        answer
    }

    fn ask(&self, reader: FolderId, file: &Path, block: ItemId, added: &Lifecycle) -> Result<(), Obstacle> {
        let other = &self.focus.graph[reader].directory;
        let unneeded = || Obstacle::SharedFile { file: file.to_owned(), other: other.clone() };
        for needs in self.needs.get(&(file, block, reader)).ok_or_else(unneeded)? {
            let is_needed =
                |(flag, value)| needs.flags.get(flag).is_some_and(|each| each.as_ref().is_none_or(|own| own == value));
            let covers_all = |paths: &PathSet| added.paths.iter().all(|path| paths.covers(path));
            match &needs.entries {
                _ if !added.set.iter().all(is_needed) => return Err(unneeded()),
                NeededEntries::These(paths) if !covers_all(paths) => return Err(unneeded()),
                NeededEntries::Shadowed { ignored, is_judged: false } if !covers_all(ignored) => {
                    return Err(Obstacle::Shadowed(other.clone()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn is_linked(&self, reader: FolderId, path: &Path) -> bool {
        let mut files = self.focus.graph[reader].members.iter().filter_map(Member::user_file);
        files.any(|file| file.link.is_some() && file.path == path)
    }
}

/// `None` unless the change adds to a `lifecycle` block.
fn added_by(change: &ArgumentChange) -> Option<Lifecycle> {
    match &change.operation {
        Operation::Add(entries) => {
            let path =
                |entry: &ListEntry| if let ListEntry::Attribute(path) = entry { Some(path.clone()) } else { None };
            entries.iter().map(path).collect::<Option<_>>().map(Lifecycle::ignoring)
        }
        Operation::Set(value) => {
            let flag = LifecycleFlag::ALL.into_iter().find(|&flag| change.argument == flag.into())?;
            Some(Lifecycle::setting([(flag, value.as_bool()?)]))
        }
        Operation::Remove(_) | Operation::LeaveOut(_) | Operation::Repair(_) | Operation::Unset => None,
    }
}

/// The changes to the user's files, by file.
#[derive(Default)]
pub struct FileDrafts<'a>(BTreeMap<&'a Path, Vec<&'a ArgumentChange>>);

impl<'a> FileDrafts<'a> {
    pub fn take(&mut self, change: &'a ArgumentChange) {
        self.0.entry(change.block.path()).or_default().push(change);
    }

    /// For a change whose set has been refused after all.
    pub fn give_back(&mut self, change: &ArgumentChange) {
        if let Some(changes) = self.0.get_mut(change.block.path()) {
            changes.retain(|each| !std::ptr::eq(*each, change));
            if changes.is_empty() {
                self.0.remove(change.block.path());
            }
        }
    }

    pub fn changes_in(&self, file: &Path) -> &[&'a ArgumentChange] {
        self.0.get(file).map_or(&[], Vec::as_slice)
    }

    /// `batches` may have changed the `generate` blocks of a unit whose `inputs` change too.
    pub fn finish(self, batches: &mut Batches) {
        let (changed, others): (Vec<_>, Vec<_>) = self.0.into_iter().partition(|(path, _)| batches.changes(path));
        for (path, changes) in changed {
            let (batch, document) = (batches.of_file(path), changes[0].block.item().document);
            let amended = batch.amend(path, &document.text, |text| {
                new_text(&changes, &document.rescan(text).map_err(|_| EditError::Unreadable)?)
            });
            batch.add(path, amended.map(|()| None));
        }
        let batch = |(path, changes): (&Path, Vec<&ArgumentChange>)| {
            let (mut batch, block) = (Batch::beside(path), &changes[0].block);
            let change = |after| [FileChange::new(path, block.text_on_disk().cloned(), Some(after))];
            batch.add(path, new_text(&changes, block.item().document).map(change));
            batch
        };
        batches.extend(others.into_par_iter().map(batch).collect());
    }
}

/// The text of one file after the changes to it. `document` may have other `generate` blocks than they were made for.
pub fn new_text(changes: &[&ArgumentChange], document: &Document) -> Result<Text, EditError> {
    let mut edits = Edits::new();
    for change in changes {
        let block = change.block.item();
        let (id, edit) = same_block_in(document, block).zip(change.edit()).ok_or_else(|| EditError::shape(block))?;
        edits.entry(id).or_default().merge(edit);
    }
    rewrite(document, &edits)
}

fn same_block_in(document: &Document, block: Item) -> Option<ItemId> {
    if block.id() == ItemId::FILE || document.text.as_ptr() == block.document.text.as_ptr() {
        return Some(block.id());
    }
    let name = block.name();
    let position = block.document.blocks(&name).position(|other| other.id() == block.id())?;
    document.blocks(&name).nth(position).map(Item::id)
}
