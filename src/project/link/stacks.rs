//! The units that the project's stacks generate. Each is its template, seen from where Terragrunt would put it.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::loader::Loader;
use crate::config::terraform::UNKNOWN_TEXT;
use crate::config::terragrunt::{
    Code, CodeRequest, Context, Generation, ModuleSource, NoCode, STACK_FILE, UNIT_FILE, Unit,
};
use crate::language::eval::Unresolved;
use crate::language::syntax::{Document, Item};
use crate::project::directory::{Directory, FoundBy, UnitFile, UserFile};
use crate::project::graph::{MissingCode, NoUnit, ReportedAt};
use crate::project::scope::PathScope;
use crate::project::shared_code::StackUse;
use crate::project::unknown::{UnknownUse, Used};
use crate::system::limits;

#[derive(Default)]
pub(super) struct Stacks {
    pub units: Vec<GeneratedUnit>,
    pub files_without_unit: Vec<(Arc<UserFile>, NoUnit)>,
    /// What the blocks that cannot be followed may use.
    pub unknown_uses: Vec<UnknownUse>,
    /// The directories that Terragrunt generates.
    pub generated: BTreeSet<PathBuf>,
    /// The files of units and of stacks that are used as templates.
    pub templates: HashSet<PathBuf>,
}

pub(super) struct GeneratedUnit {
    /// The template's directory, with the generated unit in the place of its own.
    pub directory: Directory,
    pub used: StackUse,
    /// The block of the user's stack that leads to it.
    pub block: Arc<ReportedAt>,
}

/// The expansion of one of the user's stacks.
struct Expansion<'a, 'l> {
    loader: &'a Loader<'l>,
    home: &'a Directory,
    user_file: &'a Arc<UserFile>,
    is_wanted: bool,
    found: Stacks,
}

/// How far an expansion has come.
#[derive(Clone)]
struct StackLevel {
    context: Context,
    /// Where Terragrunt reads this level's file.
    location: PathBuf,
    block: Option<Arc<ReportedAt>>,
    remote_template: Option<String>,
    /// A stack on the way has an `include` block, or an `autoinclude` block for a stack. Neither is followed.
    is_amended: bool,
}

impl Stacks {
    pub fn of<'d>(loader: &Loader, directories: impl Iterator<Item = &'d Arc<Directory>>, scope: &PathScope) -> Self {
        let expand = |home: &&Arc<Directory>| {
            let user_file = home.stack.as_ref()?;
            let is_wanted = scope.touches(&home.path) && user_file.listed().left_out.is_none();
            let mut expansion = Expansion { loader, home, user_file, is_wanted, found: Self::default() };
            let context = Context { variables: Arc::clone(&home.settings.variables), ..Context::default() };
            let level = StackLevel {
                context,
                location: home.path.join(STACK_FILE),
                block: None,
                remote_template: None,
                is_amended: false,
            };
            if let Err(missing) = expansion.add_stack(&level) {
                expansion.found.files_without_unit.push((Arc::clone(user_file), NoUnit::Stack(missing, None)));
            }
            Some((home.found_by, level.location, expansion.found))
        };
        let homes: Vec<_> = directories.filter(|each| each.stack.is_some()).collect();
        let each: Vec<_> = homes.par_iter().with_max_len(1).filter_map(expand).collect();
        let mut all = Self::default();
        for (found_by, file, found) in &each {
            // What a hidden stack uses stays a unit or a stack by itself, if it is visible.
            let is_only_template = |template: &&PathBuf| {
                let is_visible = || template.parent().is_some_and(|directory| loader.is_walked(directory));
                *template != file && !(*found_by == FoundBy::WiderWalk && is_visible())
            };
            all.templates.extend(found.templates.iter().filter(is_only_template).cloned());
            all.generated.extend(found.generated.iter().cloned());
        }
        // A nested stack's directories lie in that of its own block.
        let mut outermost: Vec<_> = all.generated.into_iter().collect();
        outermost.dedup_by(|inner, outer| inner.starts_with(outer));
        all.generated = outermost.into_iter().collect();
        for (_, file, found) in each {
            if !all.templates.contains(&file) && !all.is_generated(&file) {
                all.units.extend(found.units);
                all.files_without_unit.extend(found.files_without_unit);
                all.unknown_uses.extend(found.unknown_uses);
            }
        }
        all
    }

    /// Drops the directories that Terragrunt generates. They are in order, so those in one of them lie together.
    pub fn drop_generated<T>(&self, directories: &mut Vec<T>, path_of: impl Fn(&T) -> &PathBuf) {
        let mut is_generated = vec![false; directories.len()];
        for generated in &self.generated {
            let start = directories.partition_point(|each| path_of(each) < generated);
            let count = directories[start..].iter().take_while(|each| path_of(each).starts_with(generated)).count();
            is_generated[start..start + count].fill(true);
        }
        let mut is_generated = is_generated.into_iter();
        directories.retain(|_| is_generated.next() == Some(false));
    }

    fn is_generated(&self, path: &Path) -> bool {
        let before = self.generated.range::<Path, _>((Bound::Unbounded, Bound::Included(path))).next_back();
        before.is_some_and(|generated| path.starts_with(generated))
    }
}

impl Expansion<'_, '_> {
    fn document(&self, level: &StackLevel) -> Result<Arc<Document>, MissingCode> {
        let read = self.loader.reader.environment.shared_document(&level.context.on_disk(&level.location));
        read.map_err(|problem| MissingCode::Broken(problem.into()))
    }

    fn add_stack(&mut self, level: &StackLevel) -> Result<(), MissingCode> {
        let file: Arc<Path> = level.context.on_disk(&level.location).into();
        let document = self.document(level).inspect_err(|_| {
            self.found.unknown_uses.extend(UnknownUse::of_source(UNKNOWN_TEXT, None, Used::Template, &file));
        })?;
        let directory = level.location.parent().unwrap_or(&level.location);
        let all = Generation::all(&self.loader.reader.environment, &level.context, &level.location, &document);
        let source = |generation: &Generation| ModuleSource::parse(&generation.source, directory);
        let remotes =
            all.iter().flat_map(|(_, each)| each).filter(|_| self.is_wanted).filter_map(|each| match source(each) {
                ModuleSource::Remote(remote) => Some((remote, self.code_request())),
                ModuleSource::Local { .. } => None,
            });
        self.loader.locator.prefetch(remotes);

        let has_includes = document.blocks("include").next().is_some();
        if has_includes {
            let missing = MissingCode::UnknownSource(Unresolved::unknown("the stack includes another file"));
            self.found.files_without_unit.push((Arc::clone(self.user_file), NoUnit::Stack(missing, None)));
        }
        for (block, generation) in all {
            let item = document.item(block);
            let own = || ReportedAt {
                path: self.user_file.path.clone(),
                text: document.text.clone(),
                span: item.header(),
                is_heredoc: false,
            };
            let is_amended = level.is_amended || has_includes;
            let level = StackLevel {
                block: level.block.clone().or_else(|| Some(Arc::new(own()))),
                is_amended,
                ..level.clone()
            };
            let is_unclear = generation.as_ref().is_ok_and(|each| each.autoinclude.is_err());
            let is_guess = generation.as_ref().is_ok_and(|each| each.is_guess);
            let generation = generation.map(|each| (source(&each), each));
            let source = generation.as_ref().ok().map(|(source, _)| source.clone());
            let added = generation
                .map_err(MissingCode::UnknownSource)
                .and_then(|(source, generation)| self.add(&level, generation, source, item.is_named("stack")));
            // A known source is not among what is unknown, but the values may name a module.
            let is_unknown = |inner: &Item| match source {
                Some(_) if !is_guess => (is_unclear || added.is_err()) && !inner.is_named("source"),
                _ => true,
            };
            for inner in item.children().filter(is_unknown) {
                self.found.unknown_uses.extend(UnknownUse::in_text(&document.text.str(inner.span()), &file));
            }
            if let Err(missing) = added {
                self.found.files_without_unit.push((Arc::clone(self.user_file), NoUnit::Stack(missing, source)));
            }
        }
        Ok(())
    }

    fn code_request(&self) -> CodeRequest<'_> {
        CodeRequest { source_maps: &self.home.settings.source_maps, unit: None, needs_all_files: false }
    }

    fn add(
        &mut self,
        outer: &StackLevel,
        generation: Generation,
        source: ModuleSource,
        is_stack: bool,
    ) -> Result<(), MissingCode> {
        if outer.context.copies.len() == limits::INCLUDE_CHAIN || self.found.generated.len() == limits::STACK_UNITS {
            return Err(MissingCode::UnknownSource(Unresolved::unknown(
                "its stacks nest too deeply, or make too many units",
            )));
        }
        self.found.generated.insert(generation.directory.clone());
        let mut level = outer.clone();
        let template = match source {
            ModuleSource::Local { module, .. } => {
                let on_disk = outer.context.on_disk(&module);
                // A remote stack may use a template of the project's.
                level.remote_template =
                    level.remote_template.filter(|_| on_disk != module || generation.is_beside_stack);
                self.loader.real_directory(&on_disk).ok_or(MissingCode::NoLocalFolder)?
            }
            ModuleSource::Remote(_) if !self.is_wanted => return Err(MissingCode::NotLookedFor),
            ModuleSource::Remote(remote) => {
                level.remote_template = Some(remote.label());
                match self.loader.locator.locate(&remote, self.code_request()).map_err(MissingCode::Remote)? {
                    Code::OnDisk { module, .. } => module,
                    Code::Outline(_) => return Err(MissingCode::Remote(NoCode::Absent)),
                }
            }
        };
        let name = if is_stack { STACK_FILE } else { UNIT_FILE };
        let file = template.join(name);
        // Any other failure is reported when the file is read.
        if matches!(file.try_exists(), Ok(false)) {
            return Err(MissingCode::NoTemplateFile(name));
        }
        self.found.templates.insert(file);
        level.location = generation.directory.join(name);
        level.context.values = Some(generation.values);
        level.context.copies.push((generation.directory, template.clone()));
        if is_stack {
            level.is_amended |= !matches!(generation.autoinclude, Ok(None));
            return self.add_stack(&level);
        }
        level.context.autoinclude = generation.autoinclude.clone().unwrap_or_default();
        self.add_unit(&level, &template, generation.autoinclude.err())
    }

    /// `unknown_part` says why the unit may be other than its template, if it may.
    fn add_unit(
        &mut self,
        level: &StackLevel,
        template: &Path,
        unknown_part: Option<Unresolved>,
    ) -> Result<(), MissingCode> {
        let document = self.document(level)?;
        let template = self.loader.directory(template).ok_or(MissingCode::NoLocalFolder)?;
        let (file, block) = template.unit.as_ref().zip(level.block.clone()).ok_or(MissingCode::NoLocalFolder)?;
        let mut unit = Unit::new(&self.loader.reader.environment, &level.context, &level.location, document);
        let is_in_remote_catalog = level.remote_template.is_some()
            && unit.document.blocks("terraform").any(|block| block.argument("update_source_with_cas").is_some());
        if let Some(why) = unknown_part {
            unit = unit.with_unknown_source(why);
        } else if level.is_amended {
            unit = unit
                .with_unknown_source(Unresolved::unknown("its stack includes another file, or is given other units"));
        } else if is_in_remote_catalog {
            unit =
                unit.with_unknown_source(Unresolved::unknown("its module lies in the repository of a remote template"));
        }
        let mut user_file = Arc::clone(&file.user_file);
        if level.remote_template.is_some() {
            (unit.path, user_file) = (self.user_file.path.clone(), Arc::clone(self.user_file));
        }
        let directory = Directory {
            path: template.path.clone(),
            found_by: self.home.found_by,
            settings: Arc::clone(&self.home.settings),
            files: template.files.clone(),
            generate_block_files: unit.generate_block_files.clone(),
            lock: template.lock.clone().filter(|_| template.has_own_lock()),
            has_subdirectories: template.has_subdirectories,
            unit: Some(UnitFile { user_file, content: Ok(Arc::new(unit)) }),
            ..Directory::default()
        };
        let used = StackUse { stack: Arc::clone(self.user_file), remote_template: level.remote_template.clone() };
        self.found.units.push(GeneratedUnit { directory, used, block });
        Ok(())
    }
}
