//! `.tfsteady.hcl`. Its rules are read by `rules`, from the same document.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::exclude::Excludes;
use super::options::Options;
use super::scope::Scope;
use crate::fields::{Fields, Mistake, Read};
use crate::memo::Memo;
use crate::problem::Problem;
use crate::syntax::Document;

pub const CONFIG_FILE: &str = ".tfsteady.hcl";

#[derive(Debug)]
pub struct Settings {
    /// `None` for the defaults.
    pub path: Option<PathBuf>,
    pub writes_comments: bool,
    pub(super) excludes: Excludes,
    /// From `--config`.
    holds_everywhere: bool,
    document: Result<Option<Document>, Problem>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            path: None,
            writes_comments: true,
            excludes: Excludes::default(),
            holds_everywhere: true,
            document: Ok(None),
        }
    }
}

impl Settings {
    /// A file that is broken still gives settings, so that the rest of the project can be read.
    pub fn new(path: &Path, document: Result<Document, Problem>) -> Self {
        let mut settings = Self {
            path: Some(path.to_owned()),
            holds_everywhere: false,
            document: document.map(Some),
            ..Self::default()
        };
        let base = path.parent().unwrap_or(path);
        let own = settings.read(|fields| {
            let globs = fields.strings("exclude", "[\"examples/**\"]", |text| Excludes::glob(text, base))?;
            let excludes =
                Excludes::new(base, globs.unwrap_or_default()).map_err(|mistake: Mistake| mistake.at(0..0))?;
            Ok((fields.get("comments", "false")?.unwrap_or(true), excludes))
        });
        match own {
            Ok(Some(own)) => (settings.writes_comments, settings.excludes) = own,
            Ok(None) => {}
            Err(problem) => settings.document = Err(problem),
        }
        settings
    }

    /// `None` for the defaults.
    pub fn read<T>(&self, read: impl FnOnce(&Fields) -> Read<T>) -> Result<Option<T>, Problem> {
        let (Some(path), Some(document)) = (&self.path, self.document.as_ref().map_err(Problem::clone)?) else {
            return Ok(None);
        };
        let fields = Fields::new(document.items(), &["select", "disable", "exclude", "comments"], &["rule"]);
        fields.and_then(|fields| read(&fields)).map(Some).map_err(|mistake| Problem::at(path, &document.text, mistake))
    }

    pub fn may_hold_in(&self, scope: &Scope) -> bool {
        self.holds_everywhere || self.path.as_deref().and_then(Path::parent).is_some_and(|base| scope.touches(base))
    }
}

/// Loads each file once.
pub struct SettingsLoader<'a> {
    options: &'a Options,
    loaded: Memo<Option<PathBuf>, Arc<Settings>>,
}

impl<'a> SettingsLoader<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, loaded: Memo::default() }
    }

    pub fn nearest(&self, directory: &Path) -> Arc<Settings> {
        self.load(nearest_file(directory).as_deref())
    }

    /// The settings where `nearest` is the nearest file.
    pub(super) fn load(&self, nearest: Option<&Path>) -> Arc<Settings> {
        let path = self.options.config.as_deref().or(nearest);
        let read = |path| Settings {
            holds_everywhere: self.options.config.is_some(),
            ..Settings::new(path, self.options.disk.document(path))
        };
        self.loaded.get(path.map(Path::to_owned), || Arc::new(path.map(read).unwrap_or_default()))
    }

    pub(super) fn all_loaded(&self) -> Vec<Arc<Settings>> {
        self.loaded.values()
    }
}

/// A link that leads nowhere counts, so that it is an error and not a run with the defaults.
pub(super) fn nearest_file(directory: &Path) -> Option<PathBuf> {
    directory.ancestors().map(|ancestor| ancestor.join(CONFIG_FILE)).find(|path| path.symlink_metadata().is_ok())
}
