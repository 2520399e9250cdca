//! `.tfsteady.hcl`. Its rules are read by `rules`, from the same document.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use path_clean::PathClean;

use super::exclude::Excludes;
use super::options::Options;
use super::scope::PathScope;
use crate::config::document::read_document;
use crate::config::schema::Schemas;
use crate::config::terragrunt::SourceMap;
use crate::language::fields::{FieldResult, Fields, Mistake};
use crate::language::syntax::Document;
use crate::system::memo::Memo;
use crate::system::paths::{RealPath, relative};
use crate::system::problem::Problem;

pub const CONFIG_FILE: &str = ".tfsteady.hcl";
const KEYS: [&str; 9] = ["select", "disable", "exclude", "comments", "env", "source_map", "schema", "vendor", "extend"];

/// What one `.tfsteady.hcl` says, together with the files that it extends.
///
/// ```hcl
/// extend  = "../.tfsteady.hcl"
/// exclude = ["examples/**"]
/// select  = ["azure-tags"]
/// ```
#[derive(Debug)]
pub struct Settings {
    /// `None` for the defaults.
    pub path: Option<PathBuf>,
    pub writes_comments: bool,
    pub schemas: Option<Arc<Schemas>>,
    pub(super) excludes: Vec<Excludes>,
    pub(super) variables: Arc<HashMap<String, String>>,
    /// The source maps. The first that matches wins.
    pub(super) source_maps: Vec<SourceMap>,
    pub(super) vendor: Option<PathBuf>,
    /// Whether they apply outside their own directory too, as the defaults and a file from `--config` do.
    holds_everywhere: bool,
    /// The files, each after those that it extends.
    files: Result<Vec<SettingsFile>, Problem>,
}

#[derive(Debug)]
struct SettingsFile {
    path: PathBuf,
    document: Document,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            path: None,
            writes_comments: true,
            schemas: None,
            excludes: Vec::new(),
            variables: Arc::default(),
            source_maps: Vec::new(),
            vendor: None,
            holds_everywhere: true,
            files: Ok(Vec::new()),
        }
    }
}

impl Settings {
    /// Those of `--schema` take the place of its own.
    pub fn schemas_or<'s>(&'s self, given: &'s Schemas) -> &'s Schemas {
        self.schemas.as_deref().filter(|_| given.is_empty()).unwrap_or(given)
    }

    /// Hands `read` each file with its directory, from the one that all others extend to this one.
    pub fn read(&self, mut read: impl FnMut(&Fields, &Path) -> FieldResult<()>) -> Result<(), Problem> {
        self.files
            .as_ref()
            .map_err(Problem::clone)?
            .iter()
            .try_for_each(|file| file.read(|fields| read(fields, file.base())))
    }

    pub fn may_hold_in(&self, scope: &PathScope) -> bool {
        self.holds_everywhere || self.path.as_deref().and_then(Path::parent).is_some_and(|base| scope.touches(base))
    }

    /// Takes in what a file says, and returns its `schema`. Its paths are from `base`.
    fn take_in(&mut self, fields: &Fields, base: &Path) -> FieldResult<Option<PathBuf>> {
        let path = |name, example| Ok(fields.get::<String>(name, example)?.map(|written| base.join(written).clean()));
        let map = |name, example| Ok(fields.get::<BTreeMap<String, String>>(name, example)?.unwrap_or_default());
        let globs = fields.strings("exclude", "[\"examples/**\"]", |text| Excludes::glob(text, base))?;
        self.excludes
            .extend(globs.map(|globs| Excludes::new(base, globs)).transpose().map_err(|mistake| mistake.at(0..0))?);
        self.writes_comments = fields.get("comments", "false")?.unwrap_or(self.writes_comments);
        Arc::make_mut(&mut self.variables).extend(map("env", "{ NAME = \"value\" }")?);
        let maps = map("source_map", "{ \"github.com/org/modules\" = \"../modules\" }")?;
        self.source_maps
            .splice(..0, maps.iter().map(|(source, directory)| SourceMap::new(source, base.join(directory).clean())));
        self.vendor = path("vendor", "\"third_party\"")?.or(self.vendor.take());
        path("schema", "\"schema.json\"")
    }
}

impl SettingsFile {
    fn read<T>(&self, read: impl FnOnce(&Fields) -> FieldResult<T>) -> Result<T, Problem> {
        let fields = Fields::new(self.document.items(), &KEYS, &["rule"]);
        fields.and_then(|fields| read(&fields)).map_err(|mistake| Problem::at(&self.path, &self.document.text, mistake))
    }

    fn base(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// Loads each file once.
pub struct SettingsLoader<'a> {
    options: &'a Options,
    loaded: Memo<Option<PathBuf>, Arc<Settings>>,
    schemas: Memo<PathBuf, Result<Arc<Schemas>, Problem>>,
}

impl<'a> SettingsLoader<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, loaded: Memo::default(), schemas: Memo::default() }
    }

    pub fn nearest(&self, directory: &Path) -> Arc<Settings> {
        self.load(nearest_file(directory).as_deref())
    }

    /// The settings where `nearest` is the nearest file.
    pub(super) fn load(&self, nearest: Option<&Path>) -> Arc<Settings> {
        let path = self.options.config.as_deref().or(nearest);
        self.loaded.get(path.map(Path::to_owned), || Arc::new(path.map(|path| self.read(path)).unwrap_or_default()))
    }

    pub(super) fn all_loaded(&self) -> Vec<Arc<Settings>> {
        self.loaded.values()
    }

    /// A file that is broken still gives settings, so that the rest of the project can be read.
    fn read(&self, path: &Path) -> Settings {
        let mut settings = Settings {
            path: Some(path.to_owned()),
            holds_everywhere: self.options.config.is_some(),
            ..Settings::default()
        };
        settings.files = self.chain(path).and_then(|files| {
            let mut schema = None;
            for file in &files {
                schema = file.read(|fields| settings.take_in(fields, file.base()))?.or(schema);
            }
            settings.schemas =
                schema.map(|path| self.schemas.get(path.clone(), || Schemas::load(&path).map(Arc::new))).transpose()?;
            Ok(files)
        });
        settings
    }

    fn chain(&self, first: &Path) -> Result<Vec<SettingsFile>, Problem> {
        let real = |path: &Path| path.real_path().unwrap_or_else(|_| path.to_owned());
        let (mut files, mut next) = (Vec::<SettingsFile>::new(), Some(first.to_owned()));
        while let Some(path) = next {
            let file = SettingsFile { document: read_document(&self.options.disk, &path)?, path };
            next = file.read(|fields| {
                let Some(written) = fields.get::<String>("extend", "\"../.tfsteady.hcl\"")? else { return Ok(None) };
                let (extended, so_far) =
                    (file.base().join(written).clean(), || files.iter().chain([&file]).map(|each| &each.path));
                if !so_far().any(|path| real(path) == real(&extended)) {
                    return Ok(Some(extended));
                }
                let names: Vec<_> =
                    so_far().chain([&extended]).map(|path| relative(path, first.parent().unwrap_or(first))).collect();
                let mistake =
                    Mistake::new(format!("`extend` makes a cycle: {}", names.join(" → ")), "Take one of them out.");
                Err(mistake.at(fields.argument("extend").map(|argument| argument.body()).unwrap_or_default()))
            })?;
            files.push(file);
        }
        files.reverse();
        Ok(files)
    }
}

/// A link that leads nowhere counts, so that it is an error and not a run with the defaults.
pub(super) fn nearest_file(directory: &Path) -> Option<PathBuf> {
    directory.ancestors().map(|ancestor| ancestor.join(CONFIG_FILE)).find(|path| path.symlink_metadata().is_ok())
}
