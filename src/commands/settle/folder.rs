//! The root module or unit that is settled, and the places where the tool keeps files for it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::shared_files::PLUGIN_CACHE;
use crate::config::document::read_document;
use crate::config::overrides::is_our_file_name;
use crate::config::terraform::{FileName, LockFile, TERRAGRUNT_SIGNATURE};
use crate::config::terragrunt::{
    Context, Environment, GeneratedContents, UNIT_FILE, Unit, cache_folders, has_unit_file,
};
use crate::language::syntax::{Document, Item};
use crate::project::Options;
use crate::system::disk::Disk;

pub(super) struct PlanFolder {
    pub directory: PathBuf,
    pub is_unit: bool,
    /// `None` for a unit that cannot be read, too. Terragrunt then says what is wrong with it.
    unit: Option<Unit>,
    download_dir: Option<PathBuf>,
    data_dir: PathBuf,
}

impl PlanFolder {
    pub fn new(directory: &Path, options: &Options) -> Self {
        // Terragrunt is going to run with this very environment.
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect();
        let (disk, file) = (Disk::default(), directory.join(UNIT_FILE));
        let read = |document: Document| {
            Unit::new(&Environment::new(&disk, &variables), &Context::default(), &file, document.into())
        };
        Self {
            directory: directory.to_owned(),
            is_unit: has_unit_file(directory),
            unit: read_document(&disk, &file).ok().map(read),
            download_dir: options.code_locations.download_dir.clone(),
            data_dir: options.data_dir.clone().unwrap_or_else(|| ".terraform".into()),
        }
    }

    /// Whether it needs `init` although a plan might not say so. Terragrunt runs hooks around `init`, and a backend that
    /// it passes in flags can change without Terraform knowing.
    pub fn needs_init_first(&self) -> bool {
        let has_no_file = |block: Item| block.argument("generate").is_none();
        self.documents().any(|document| document.blocks("remote_state").any(has_no_file))
            || self.is_unit && !self.working_directories().iter().any(|each| each.join(&self.data_dir).is_dir())
    }

    pub fn reads_other_units(&self) -> bool {
        self.documents().any(|document| document.blocks("dependency").next().is_some())
    }

    /// Whether the unit names a plugin cache for Terraform.
    pub fn sets_plugin_cache(&self) -> bool {
        self.documents().any(|document| document.text.whole().contains(PLUGIN_CACHE))
    }

    /// The versions of the providers that `init` has chosen.
    pub fn locked_providers(&self) -> Option<LockFile> {
        let read = |directory: &PathBuf| read_document(&Disk::default(), &directory.join(LockFile::NAME)).ok();
        let document = read(&self.directory).or_else(|| self.working_directories().iter().find_map(read))?;
        Some(LockFile::read(&document))
    }

    /// The unit's own file, and those that it includes.
    fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.unit.iter().flat_map(|unit| unit.parents.iter().map(|(_, document)| document).chain([&unit.document]))
    }

    /// Whether its backend is `cloud` or `remote`, by its code or by what `init` has recorded.
    pub fn has_remote_runs(&self) -> bool {
        let disk = Disk::default();
        let files = disk.list(&self.directory).unwrap_or_default();
        let mut code = files.iter().filter(|entry| FileName::parse(&entry.name).is_some());
        let mut generated = self.unit.iter().flat_map(Unit::generated_files);
        let is_remote = |directory: &PathBuf| {
            let record = fs::read(directory.join(&self.data_dir).join("terraform.tfstate")).unwrap_or_default();
            let record: serde_json::Value = serde_json::from_slice(&record).unwrap_or_default();
            matches!(record["backend"]["type"].as_str(), Some("cloud" | "remote"))
        };
        code.any(|entry| read_document(&disk, &entry.path).is_ok_and(|document| names_remote_backend(&document)))
            || generated
                .any(|file| matches!(&file.contents, GeneratedContents::Known(file, _) if names_remote_backend(&file.document)))
            || self.working_directories().iter().any(is_remote)
    }

    /// A plan has put the unit's overrides into its cache, where they would stay in force after their blocks are gone.
    /// Terragrunt generates those again that the unit still has.
    pub fn clear_generated_overrides(&self) {
        let disk = Disk::default();
        for directory in self.working_directories().iter().filter(|_| self.is_unit) {
            for entry in disk.list(directory).unwrap_or_default().iter().filter(|entry| is_our_file_name(&entry.name)) {
                // A vendored copy has an override of the same name, which nothing would bring back.
                if disk.read(&entry.path).is_ok_and(|text| text.starts_with(TERRAGRUNT_SIGNATURE)) {
                    let _ = fs::remove_file(&entry.path);
                }
            }
        }
    }

    /// Those in which Terraform may run, and their modules. An older Terragrunt runs a unit without a source in place.
    fn working_directories(&self) -> Vec<PathBuf> {
        let caches = self.unit.iter().flat_map(|unit| cache_folders(unit, self.download_dir.as_deref()));
        let is_code = |entry: &walkdir::DirEntry| entry.file_type().is_dir() && entry.file_name() != ".git";
        let inside = caches.flat_map(|cache| WalkDir::new(cache).into_iter().filter_entry(is_code)).flatten();
        inside.map(walkdir::DirEntry::into_path).chain([self.directory.clone()]).collect()
    }
}

fn names_remote_backend(document: &Document) -> bool {
    let is_remote = |item: Item| {
        item.is_named("cloud") || item.is_named("backend") && item.label(0).is_some_and(|kind| kind == "remote")
    };
    document.blocks("terraform").flat_map(Item::children).any(is_remote)
}
