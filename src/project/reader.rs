//! Reads and scans the files of one directory.

use std::path::Path;
use std::sync::Arc;

use super::directory::{BrokenFile, Directory, FoundBy, ScannedFile, UnitFile, UserFile};
use super::inherited::{Inheritance, Inherited, is_cache};
use super::options::Options;
use super::unknown::{UnknownUse, called_directories, included_units, may_hold_uses};
use crate::config::document::read_document;
use crate::config::terraform::{ConfigFile, FileName, LockFile, is_variable_file};
use crate::config::terragrunt::{Autoinclude, CACHE_FOLDER, Context, Environment, STACK_FILE, UNIT_FILE, Unit};
use crate::system::disk::{DirectoryEntry, Disk, EntryKind, Listing};
use crate::system::paths::RealPath;
use crate::system::problem::Problem;
use crate::system::text::Text;

const AUTOINCLUDE_FILE: &str = "terragrunt.autoinclude.hcl";
const JSON_UNIT_FILE: &str = "terragrunt.hcl.json";

pub(super) fn is_configuration(name: &str) -> bool {
    [UNIT_FILE, JSON_UNIT_FILE, STACK_FILE].contains(&name) || FileName::parse(name).is_some()
}

pub(super) struct Reader<'a> {
    pub disk: &'a Disk,
    pub inheritance: Inheritance<'a>,
    pub environment: Environment<'a>,
    options: &'a Options,
}

impl<'a> Reader<'a> {
    pub fn new(options: &'a Options) -> Self {
        let environment = Environment::new(&options.disk, &options.variables);
        Self { disk: &options.disk, inheritance: Inheritance::new(options), environment, options }
    }

    /// Whether it is a cache, or the `modules` folder of some root's `TF_DATA_DIR`. `has` says what it holds.
    pub fn holds_copies(&self, directory: &Path, has: impl Fn(&str) -> bool) -> bool {
        let is_data_dir = || directory.ancestors().skip(1).any(|root| self.options.modules_of(root) == directory);
        has("modules.json") && is_data_dir() || is_cache(directory, has)
    }

    /// A directory that no walk has led to.
    pub fn directory_at(&self, path: &Path, found_by: FoundBy) -> Result<Directory, Problem> {
        let listing = self.disk.listing(path)?;
        Ok(self.directory(path, found_by, &self.inheritance.at(path), &listing))
    }

    pub fn directory(&self, path: &Path, found_by: FoundBy, inherited: &Inherited, listing: &Listing) -> Directory {
        let (entries, has) = (listing.entries(), |name: &str| listing.has(name));
        let is_subdirectory =
            |entry: &DirectoryEntry| entry.kind == EntryKind::Directory && !is_cache(&entry.path, |_| false);
        let mut directory = Directory {
            path: path.to_owned(),
            found_by,
            settings: Arc::clone(&inherited.settings),
            lock: inherited.lock.clone(),
            has_subdirectories: entries.iter().any(is_subdirectory),
            was_run_in: has(LockFile::NAME) || has(CACHE_FOLDER),
            ..Directory::default()
        };
        directory.files.reserve_exact(entries.iter().filter(|entry| entry.name.ends_with(".tf")).count());
        for entry in entries.iter().filter(|entry| entry.is_file()) {
            if let Some(name) = FileName::parse(&entry.name) {
                let user_file = self.user_file(entry, inherited);
                let text = if user_file.link.is_some() {
                    self.disk.read(&user_file.path)
                } else {
                    self.disk.read_entry(listing, entry)
                };
                directory.files.push(self.scanned(name, user_file, text, path));
            } else if is_variable_file(&entry.name) {
                directory.variable_files.push(entry.path.clone());
            } else if entry.name == UNIT_FILE && !has(JSON_UNIT_FILE) {
                // Where there are both, Terragrunt reads the one in JSON.
                self.add_unit(&mut directory, self.user_file(entry, inherited), has(AUTOINCLUDE_FILE));
            } else if entry.name == STACK_FILE {
                directory.stack = Some(Arc::new(self.user_file(entry, inherited)));
            } else if entry.name == JSON_UNIT_FILE {
                let text = self.text_or_nothing(&entry.path);
                directory.generate_block_files.extend(included_units(&text, path));
                // Without a source, it runs the files beside it.
                let (file, text_with_own) = (entry.path.as_path().into(), format!("{text}\nsource = \".\""));
                directory.unknown_uses.extend(UnknownUse::in_text(&text_with_own, &file));
                directory.unclear_text += &text;
                directory.json_unit = Some(Arc::new(self.user_file(entry, inherited)));
            } else if may_hold_uses(&entry.name) {
                directory.other_files.push(entry.path.clone());
            }
        }
        let unit = directory.unit.iter().filter_map(|file| file.content.as_ref().err());
        for broken in directory.files.iter().filter_map(|file| file.content.as_ref().err()).chain(unit) {
            let file = broken.user_file.path.as_path();
            let uses = UnknownUse::in_text(&self.text_or_nothing(file), &file.into());
            // Many resources have an argument named `source`.
            directory
                .unknown_uses
                .extend(uses.into_iter().filter(|each| file.ends_with(UNIT_FILE) || each.pattern.name().is_some()));
        }
        directory
    }

    /// The Terraform files of someone else's module.
    pub fn foreign_files(&self, path: &Path) -> Result<Vec<ScannedFile>, Problem> {
        let entries = self.disk.list(path)?.into_iter().filter(|entry| entry.is_file());
        let read = |entry: DirectoryEntry| {
            Some(self.scanned(
                FileName::parse(&entry.name)?,
                UserFile::plain(&entry.path),
                self.disk.read(&entry.path),
                path,
            ))
        };
        Ok(entries.filter_map(read).collect())
    }

    fn user_file(&self, entry: &DirectoryEntry, inherited: &Inherited) -> UserFile {
        let listed = UserFile { left_out: inherited.leaves_out(&entry.path, false), ..UserFile::plain(&entry.path) };
        // An editor saves its buffer under the name that it opened.
        if entry.kind != EntryKind::Link || self.disk.buffers.contains_key(&entry.path) {
            return listed;
        }
        let Ok(target) = entry.path.real_path() else { return listed };
        let left_out = self.inheritance.at(target.parent().unwrap_or(&target)).leaves_out(&target, false);
        UserFile { path: target, link: Some(Box::new(listed)), left_out }
    }

    fn scanned(
        &self,
        name: FileName,
        user_file: UserFile,
        text: Result<Text, Problem>,
        directory: &Path,
    ) -> ScannedFile {
        let user_file = Arc::new(user_file);
        let content = text.and_then(|text| ConfigFile::parse(&user_file.path, name.clone(), &text));
        ScannedFile {
            name,
            content: content.map(Arc::new).map_err(|problem| self.broken(problem, &user_file, directory)),
            user_file,
        }
    }

    fn add_unit(&self, directory: &mut Directory, user_file: UserFile, has_autoinclude: bool) {
        let (user_file, path) = (Arc::new(user_file), directory.path.join(UNIT_FILE));
        let mut context = Context { variables: Arc::clone(&directory.settings.variables), ..Context::default() };
        let read = || Autoinclude::of_file(&self.environment, &context, &directory.path.join(AUTOINCLUDE_FILE));
        let autoinclude = has_autoinclude.then(read).transpose();
        context.autoinclude = autoinclude.clone().unwrap_or_default();
        let unit = read_document(self.disk, &path).map(|document| {
            let unit = Unit::new(&self.environment, &context, &path, document.into());
            match autoinclude {
                Ok(_) => unit,
                Err(why) => unit.with_unknown_source(why),
            }
        });
        if user_file.link.is_some() {
            directory.generate_block_files.push(user_file.path.clone());
        }
        directory.generate_block_files.extend(unit.iter().flat_map(|unit| unit.generate_block_files.clone()));
        if !unit.as_ref().is_ok_and(|unit| unit.includes.is_ok() && unit.generated.is_ok()) {
            let text = self.text_or_nothing(&path);
            directory.generate_block_files.extend(included_units(&text, &directory.path));
            directory.unclear_text += &text;
        }
        let content = unit.map(Arc::new).map_err(|problem| self.broken(problem, &user_file, &directory.path));
        directory.unit = Some(UnitFile { user_file, content });
    }

    fn broken(&self, problem: Problem, user_file: &Arc<UserFile>, directory: &Path) -> Arc<BrokenFile> {
        let called = called_directories(&self.text_or_nothing(&user_file.path), directory);
        Arc::new(BrokenFile { problem, user_file: Arc::clone(user_file), called })
    }

    pub fn text_or_nothing(&self, path: &Path) -> String {
        self.disk.read(path).map(|text| text.whole().into_owned()).unwrap_or_default()
    }
}
