//! The folders of one unit's working directory.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use path_clean::PathClean;

use super::draft::{FolderDraft, PendingEdge, add_paths};
use super::loader::Loader;
use super::overrides;
use crate::config::terraform::FileName;
use crate::config::terragrunt::{Copied, GeneratedContents, Layer, NoCode, WorkingDirectory, copied_files};
use crate::language::address::ModulePath;
use crate::language::eval::Unresolved;
use crate::language::syntax::{Item, Reference};
use crate::project::directory::{Directory, ScannedFile};
use crate::project::graph::{
    CallTarget, FileOrigin, Folder, FolderId, Member, MissingCode, Relation, ReportedAt, UnitNode,
};
use crate::system::paths::relative;

/// The directory that Terraform runs in. The others are named by their path from there.
const ROOT: &str = ".";

/// Where a unit's module is. Terragrunt copies the unit's own files over it.
pub(super) enum UnitCode {
    /// The unit has no source.
    Own,
    Local {
        root: PathBuf,
        module: PathBuf,
    },
    Foreign {
        root: PathBuf,
        module: PathBuf,
        is_cache: bool,
    },
    /// The root module's files, from the table of well-known modules.
    Outline(Arc<[ScannedFile]>),
    Unknown,
}

/// The folders of one unit, and the positions of the `generate` blocks that could not be worked out.
pub(super) struct AssembledFolders {
    pub drafts: Vec<(PathBuf, FolderDraft)>,
    pub unknown_overrides: Vec<usize>,
    pub unread: Vec<usize>,
}

/// Assembles a unit's root module, and then each local module that it calls.
pub(super) struct FolderAssembler<'a, 'l> {
    loader: &'a Loader<'l>,
    own: &'a Directory,
    node: &'a UnitNode,
    code: &'a UnitCode,
    working: WorkingDirectory<'a>,
    gets_overrides: bool,
    unknown_overrides: BTreeSet<usize>,
    unread: BTreeSet<usize>,
}

/// What is copied into one directory.
#[derive(Default)]
struct CopiedFiles {
    source: Vec<ScannedFile>,
    /// The directory of `source`, if that is the user's.
    base: Option<Arc<Directory>>,
    own: Vec<ScannedFile>,
    overlay: Option<PathBuf>,
    /// Whether a file of the base that declares something is not copied.
    has_omission: bool,
    /// Files that Terragrunt generated into its cache, and that stay there until something removes them.
    leftovers: Vec<FileName>,
}

impl<'a, 'l> FolderAssembler<'a, 'l> {
    pub fn new(
        loader: &'a Loader<'l>,
        own: &'a Directory,
        node: &'a UnitNode,
        code: &'a UnitCode,
        gets_overrides: bool,
    ) -> Self {
        let working = WorkingDirectory::of(&node.unit);
        Self {
            loader,
            own,
            node,
            code,
            working,
            gets_overrides,
            unknown_overrides: BTreeSet::new(),
            unread: BTreeSet::new(),
        }
    }

    pub fn assemble_all(mut self) -> Result<AssembledFolders, MissingCode> {
        let root = self.draft(Path::new(ROOT))?;
        if self.is_empty(&root)? {
            return Err(MissingCode::Remote(NoCode::Empty));
        }
        let mut drafts = IndexMap::from([(PathBuf::from(ROOT), root)]);
        let mut next = 0;
        while next < drafts.len() {
            self.follow_calls(next, &mut drafts)?;
            next += 1;
        }
        add_paths(&mut drafts, ModulePath::ROOT);
        // An override may lie where the module no longer has code.
        for file in self.node.unit.generated_files().iter().filter(|file| file.may_be_override()) {
            let directory = file.directory();
            if !drafts.contains_key(&directory) && !self.working.generated_in(&directory).is_empty() {
                let draft = self.assemble(&directory, &CopiedFiles::default());
                drafts.insert(directory, draft);
            }
        }
        Ok(AssembledFolders {
            drafts: drafts.into_iter().collect(),
            unknown_overrides: self.unknown_overrides.into_iter().collect(),
            unread: self.unread.into_iter().collect(),
        })
    }

    /// An empty folder is not the module. But a unit may lay all its code over an empty local one.
    fn is_empty(&self, root: &FolderDraft) -> Result<bool, MissingCode> {
        let Folder { members, broken, has_unknown_files, .. } = &root.folder;
        let declares = |member: &Member| member.file.has_resources_or_calls() && !member.file.name.is_override();
        let needs_source = match self.code {
            UnitCode::Foreign { .. } => true,
            UnitCode::Local { module, .. } => {
                *module != self.own.path && !members.iter().any(declares) && broken.is_empty() && !has_unknown_files
            }
            UnitCode::Own | UnitCode::Outline(_) | UnitCode::Unknown => false,
        };
        Ok(needs_source && self.copies(Path::new(ROOT))?.source.is_empty())
    }

    fn module(&self) -> &'a Path {
        match self.code {
            UnitCode::Local { module, .. } | UnitCode::Foreign { module, .. } => module,
            UnitCode::Own | UnitCode::Outline(_) | UnitCode::Unknown => &self.own.path,
        }
    }

    /// Whether the source's code is reached through overrides, and not edited in place.
    fn is_overridden(&self) -> bool {
        self.gets_overrides && !matches!(self.code, UnitCode::Own)
    }

    fn has_remote_template(&self) -> bool {
        self.node.stack_use.as_ref().is_some_and(|used| used.remote_template.is_some())
    }

    /// Whether every child module is as its plain folder has it, so that many units can share that.
    fn shares_children(&self) -> bool {
        let has_exclusions = self.node.unit.copy_rules.as_ref().is_ok_and(|rules| rules.has_exclusions());
        let lays_subdirectories = self.own.has_subdirectories && !matches!(self.code, UnitCode::Own);
        !self.is_overridden()
            && !self.working.reaches_child_modules()
            && !lays_subdirectories
            && !has_exclusions
            && !self.is_wholly_unknown()
    }

    /// A unit that Terragrunt itself would fail on, such as a template, shadows nothing.
    fn is_wholly_unknown(&self) -> bool {
        self.node
            .unknown
            .as_ref()
            .is_some_and(|(_, stop)| !matches!(stop, Unresolved::Fault(_)) || self.is_overridden())
    }

    fn follow_calls(&mut self, caller: usize, drafts: &mut IndexMap<PathBuf, FolderDraft>) -> Result<(), MissingCode> {
        let Some((path, draft)) = drafts.get_index_mut(caller) else { return Ok(()) };
        let stands_in = draft.edges.iter().any(|edge| matches!(edge, PendingEdge::Base(_, Relation::StandsIn)));
        if matches!(self.code, UnitCode::Unknown) || stands_in && (self.shares_children() || self.node.unit.is_exempt())
        {
            return Ok(());
        }
        let local_calls = draft.read_calls(&self.module().join(path).clean());
        if self.shares_children() {
            draft.point_to(local_calls);
            return Ok(());
        }
        for (position, directory) in local_calls {
            drafts[caller].folder.calls[position].target = self.child(&directory, drafts)?;
        }
        Ok(())
    }

    fn child(
        &mut self,
        directory: &Path,
        drafts: &mut IndexMap<PathBuf, FolderDraft>,
    ) -> Result<CallTarget, MissingCode> {
        if let UnitCode::Local { root, .. } | UnitCode::Foreign { root, .. } = self.code
            && self.is_overridden()
            && !directory.starts_with(root)
        {
            return Ok(CallTarget::NotCopied);
        }
        let path = PathBuf::from(relative(directory, self.module()));
        if let Some(position) = drafts.get_index_of(&path) {
            return Ok(CallTarget::Folder(FolderId(position)));
        }
        let draft = self.draft(&path)?;
        let has_code = draft.folder.members.iter().any(|member| !member.file.name.is_override());
        if !has_code && draft.folder.broken.is_empty() {
            return Ok(CallTarget::Missing);
        }
        Ok(CallTarget::Folder(FolderId(drafts.insert_full(path, draft).0)))
    }

    fn draft(&mut self, path: &Path) -> Result<FolderDraft, MissingCode> {
        let copies = self.copies(path)?;
        if self.is_overridden()
            && let Some(broken) = copies.source.iter().find_map(|listed| listed.content.as_ref().err())
        {
            return Err(MissingCode::Broken(Box::new(broken.problem.clone())));
        }
        Ok(self.assemble(path, &copies))
    }

    fn copies(&self, path: &Path) -> Result<CopiedFiles, MissingCode> {
        let (mut copies, is_root) = (CopiedFiles::default(), path == Path::new(ROOT));
        let below = |directory: &Path| if is_root { directory.to_owned() } else { directory.join(path).clean() };
        let (in_source, in_unit) = (below(self.module()), below(&self.own.path));
        let copied = |folder: &Path, directory: &Path, listed: &ScannedFile| {
            let rules = self.node.unit.copy_rules.as_ref().ok();
            !listed.is_broken_and_left_out()
                && rules.is_none_or(|rules| rules.copies(folder, &directory.join(&listed.name.full)))
        };
        match self.code {
            UnitCode::Own | UnitCode::Local { .. } if is_root && in_source == in_unit => {}
            UnitCode::Own | UnitCode::Local { .. } => {
                let root = if let UnitCode::Local { root, .. } = self.code { root } else { &self.own.path };
                copies.base = self.loader.directory(&in_source);
                let files = copies.base.iter().flat_map(|base| &base.files);
                let (kept, omitted): (Vec<_>, Vec<_>) = files.partition(|listed| copied(root, &in_source, listed));
                copies.has_omission =
                    omitted.iter().flat_map(|listed| &listed.content).any(|file| file.has_resources_or_calls());
                copies.source = kept.into_iter().cloned().collect();
            }
            UnitCode::Foreign { is_cache, .. } => {
                let files =
                    self.loader.foreign_files(&in_source).map_err(|problem| MissingCode::Broken(problem.into()))?;
                copies.source = files.to_vec();
                if *is_cache {
                    let is_signed = |listed: &mut ScannedFile| {
                        listed.content.as_ref().is_ok_and(|file| file.is_signed_by_terragrunt())
                    };
                    copies.leftovers = copies.source.extract_if(.., is_signed).map(|listed| listed.name).collect();
                    // The next run takes the unit's files out again, and copies those that it should.
                    let from_unit = copied_files(&in_source);
                    copies.source.retain(|listed| !from_unit.contains(&listed.name.full));
                }
            }
            UnitCode::Outline(files) if is_root => copies.source = files.to_vec(),
            UnitCode::Outline(_) | UnitCode::Unknown => {}
        }

        let has_overlay = self.own.has_subdirectories && in_unit.starts_with(&self.own.path) && in_unit != in_source;
        let subdirectory = if has_overlay && !is_root { self.loader.directory(&in_unit) } else { None };
        if let Some(own) = if is_root { Some(self.own) } else { subdirectory.as_deref() } {
            copies.own = own.files.iter().filter(|listed| copied(&self.own.path, &in_unit, listed)).cloned().collect();
            copies.overlay = (!self.has_remote_template()).then(|| own.path.clone());
        }
        Ok(copies)
    }

    fn assemble(&mut self, path: &Path, copies: &CopiedFiles) -> FolderDraft {
        let source = copies.source.iter().map(|listed| (listed, true));
        let copied = source.chain(copies.own.iter().map(|listed| (listed, false))).map(|(listed, is_source)| Copied {
            name: &listed.name.full,
            file: listed.content.as_deref().ok(),
            origin: (listed, is_source),
        });
        let assembly = self.working.assemble(path, copied);

        let mut draft = FolderDraft::in_directory(self.own);
        draft.folder.has_unknown_files = self.is_wholly_unknown() || !assembly.unknown_overrides.is_empty();
        if draft.folder.has_unknown_files || !assembly.unread.is_empty() {
            draft.folder.unread_constraints = Some(self.node.unit.path.as_path().into());
        }
        let declares = |listed: &ScannedFile| listed.content.as_ref().is_ok_and(|file| file.has_resources_or_calls());
        let mut is_amended = draft.folder.has_unknown_files || copies.has_omission;
        let (mut kept_declarations, mut has_additions) = (0, false);
        for layer in assembly.files.values() {
            match layer {
                Layer::Copied(Copied { origin: (listed, is_source), .. }) => {
                    kept_declarations += usize::from(*is_source && declares(listed));
                    has_additions |= !is_source && declares(listed);
                    is_amended |= !is_source && listed.content.is_err();
                    self.add_copy(&mut draft, listed, *is_source);
                }
                Layer::Generated(position) => {
                    let member = self.generated_member(*position);
                    has_additions |= member.as_ref().is_some_and(|member| member.file.has_resources_or_calls());
                    draft.folder.members.extend(member);
                }
            }
        }
        is_amended |= kept_declarations < copies.source.iter().filter(|listed| declares(listed)).count();
        self.unknown_overrides.extend(assembly.unknown_overrides);
        self.unread.extend(assembly.unread);

        if let Some(base) = &copies.base {
            let is_plain_root = path == Path::new(ROOT) && !self.gets_overrides && !is_amended;
            draft.folder.adds_to_base = has_additions && is_plain_root && additions_stand_alone(&draft.folder.members);
            is_amended |= has_additions && !draft.folder.adds_to_base;
            let relation = match (self.is_overridden(), is_amended) {
                _ if self.node.unit.is_exempt() => Relation::StandsIn,
                (true, _) => Relation::Overridden,
                (false, true) => Relation::Amended,
                (false, false) => Relation::StandsIn,
            };
            draft.folder.lock = draft.folder.lock.take().or_else(|| base.lock.clone());
            draft.edges.push(PendingEdge::Base(base.path.clone(), relation));
        }
        draft.edges.extend(copies.overlay.clone().map(PendingEdge::Overlay));
        // Without a source, Terragrunt copies nothing that lies above the unit.
        if self.is_overridden() || self.gets_overrides && !path.starts_with("..") {
            draft.folder.override_location = Some(overrides::of_unit(
                self.node,
                self.working.generated_in(path),
                &mut draft.folder.members,
                &copies.leftovers,
            ));
        }
        draft
    }

    fn add_copy(&self, draft: &mut FolderDraft, listed: &ScannedFile, is_source: bool) {
        let file = match &listed.content {
            Ok(file) => Arc::clone(file),
            Err(broken) => return draft.add_broken(broken),
        };
        let user_file = Arc::clone(&listed.user_file);
        draft.folder.members.push(match (is_source, self.is_overridden()) {
            (false, _) if !self.has_remote_template() => {
                Member { file, origin: FileOrigin::Own(user_file), reported_at: None }
            }
            (true, false) => Member { file, origin: FileOrigin::Module(user_file), reported_at: None },
            _ => Member { file, origin: FileOrigin::Foreign, reported_at: Some(Arc::clone(&self.node.reported_at)) },
        });
    }

    fn generated_member(&self, position: usize) -> Option<Member> {
        let generated = &self.node.unit.generated_files()[position];
        let GeneratedContents::Known(file, _) = &generated.contents else { return None };
        let (block, heredoc) = (&generated.block, generated.heredoc());
        // What an inherited block declares is reported for each unit, at the unit.
        let reported_at = if block.is_inherited && !file.name.is_override() || self.has_remote_template() {
            Arc::clone(&self.node.reported_at)
        } else {
            let (is_heredoc, span) = (heredoc.is_some(), heredoc.unwrap_or_else(|| generated.item().header()));
            Arc::new(ReportedAt { path: block.file.clone(), text: block.document.text.clone(), span, is_heredoc })
        };
        Some(Member { file: Arc::clone(file), origin: FileOrigin::Generated(position), reported_at: Some(reported_at) })
    }
}

/// Whether the unit's own files cannot bear on a resource of its local module.
fn additions_stand_alone(members: &[Member]) -> bool {
    let (module, added): (Vec<_>, Vec<_>) =
        members.iter().partition(|member| matches!(member.origin, FileOrigin::Module(_)));
    added.iter().all(|member| {
        let file = &member.file;
        let all: Vec<_> = file.document.items().flat_map(Item::references).collect();
        let references: BTreeSet<_> = all.iter().filter_map(Reference::start).map(|(start, _)| start).collect();
        let mut declared = module.iter().flat_map(|member| &member.file.resources);
        !file.name.is_override()
            && file
                .document
                .items()
                .all(|item| !item.is_named("module") && !item.is_named("locals") && !item.is_named("import"))
            && !references.contains("local")
            && !references.contains("module")
            && !declared.any(|each| references.contains(each.address.resource_type()))
    })
}
