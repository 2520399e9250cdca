//! What a directory inherits from those above it: `.gitignore` rules, excludes, settings and the
//! lock file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::directory::{FoundLockFile, LeftOut};
use super::exclude::Excludes;
use super::options::Options;
use super::settings::{CONFIG_FILE, Settings, SettingsLoader};
use crate::config::document::read_document;
use crate::config::terraform::LockFile;
use crate::config::terragrunt::{CACHE_FOLDER, TrackedFiles};
use crate::config::vendor::RECORD_FILE;
use crate::system::memo::Memo;
use crate::system::paths::repository_root_by;

/// Folders that tools fill with copies of other people's code.
const CACHES: [&str; 3] = [".terraform", CACHE_FOLDER, ".terragrunt-stack"];

/// A folder with one of these files is such a copy too, wherever it lies.
const COPY_MARKS: [&str; 3] = [".terragrunt-source-version", ".terragrunt-stack-manifest", RECORD_FILE];

/// Whether Terraform, Terragrunt or `--vendor` has filled the directory. `has` says whether it has an entry of a name.
pub(super) fn is_cache(directory: &Path, has: impl Fn(&str) -> bool) -> bool {
    directory.file_name().is_some_and(|name| CACHES.iter().any(|cache| name == *cache))
        || COPY_MARKS.into_iter().any(has)
}

/// What holds in one directory because of the files in it and above it.
#[derive(Clone)]
pub(super) struct Inherited<'a> {
    pub settings: Arc<Settings>,
    pub lock: Option<Arc<FoundLockFile>>,
    /// Whether the directory itself is left out, and with it all below.
    pub left_out: Option<LeftOut>,
    flag_excludes: &'a Excludes,
    /// The `.gitignore` files that apply, outermost first.
    gitignores: Vec<Arc<Gitignore>>,
}

/// Works out what each directory inherits.
pub struct Inheritance<'a> {
    pub(super) settings: SettingsLoader<'a>,
    options: &'a Options,
    known: Memo<PathBuf, Inherited<'a>>,
    has_git: Memo<OsString, bool>,
    /// By the root of each repository, the lists of ignored files that are not committed.
    private_lists: Memo<PathBuf, Arc<[Gitignore]>>,
    /// By the root of each repository, the files in git's index.
    tracked: Memo<PathBuf, Option<Arc<TrackedFiles>>>,
}

impl<'a> Inheritance<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            settings: SettingsLoader::new(options),
            options,
            known: Memo::default(),
            has_git: Memo::default(),
            private_lists: Memo::default(),
            tracked: Memo::default(),
        }
    }

    /// Whether git ignores a path. Unlike the walk, this also heeds git's index and the lists that are not committed.
    pub fn is_ignored(&self, path: &Path, is_directory: bool) -> bool {
        self.is_in_a_list(path, is_directory) && (is_directory || !self.is_tracked(path))
    }

    /// Why a file that no walk has led to is not the run's to write, if it is not. It need not exist yet.
    pub fn left_out(&self, file: &Path) -> Option<LeftOut> {
        match self.at(file.parent()?).leaves_out(file, false) {
            None | Some(LeftOut::Ignored) => self.is_ignored(file, false).then_some(LeftOut::Ignored),
            other => other,
        }
    }

    /// Whether the `.gitignore` files above `root` match a file in it. Those inside `root` are left aside.
    pub(super) fn is_listed_above(&self, root: &Path, file: &Path) -> bool {
        let inherited = self.at(root.parent().unwrap_or(root));
        file.ancestors().take_while(|path| path.starts_with(root)).any(|path| inherited.ignores(path, path != file))
    }

    fn repository_root<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        repository_root_by(path, |git| self.has_git.get(git.clone().into(), || git.exists()))
    }

    /// Git keeps a file that it tracks, whatever its lists say.
    fn is_tracked(&self, path: &Path) -> bool {
        let in_index = |root: &Path| {
            let tracked = self.tracked.get(root.to_owned(), || TrackedFiles::read(root).map(Arc::new))?;
            let inside = path.strip_prefix(root).ok()?;
            Some(tracked.has(inside) && tracked.lists_contents_of(inside.parent()?))
        };
        self.repository_root(path).and_then(in_index).unwrap_or(false)
    }

    fn is_in_a_list(&self, path: &Path, is_directory: bool) -> bool {
        let repository = self.repository_root(path);
        let mut inside = path.ancestors().take_while(|each| Some(*each) != repository);
        let is_listed =
            |each: &Path| each.parent().is_some_and(|up| self.at(up).ignores(each, is_directory || each != path));
        if inside.any(is_listed) {
            return true;
        }
        let Some(repository) = repository else { return false };
        let lists = self.private_lists.get(repository.to_owned(), || {
            let mut own = GitignoreBuilder::new(repository);
            own.add(repository.join(".git/info/exclude"));
            own.build().into_iter().chain([GitignoreBuilder::new(repository).build_global().0]).collect()
        });
        let inside = path.strip_prefix(repository).unwrap_or(Path::new(""));
        lists.iter().any(|list| list.matched_path_or_any_parents(inside, is_directory).is_ignore())
    }

    /// What holds in a directory that no walk has led to.
    pub(super) fn at(&self, directory: &Path) -> Inherited<'a> {
        self.known.get(directory.to_owned(), || {
            let outer = directory.parent().map_or_else(|| self.outermost(), |parent| self.at(parent));
            let left_out = outer.leaves_out(directory, true);
            self.inside(&outer, directory, left_out, |name| directory.join(name).symlink_metadata().is_ok())
        })
    }

    fn outermost(&self) -> Inherited<'a> {
        let (settings, flag_excludes) = (self.settings.load(None), &self.options.excludes);
        Inherited { settings, lock: None, left_out: None, flag_excludes, gitignores: Vec::new() }
    }

    /// What holds in a subdirectory. `has` says whether that has an entry of a name.
    pub(super) fn inside(
        &self,
        outer: &Inherited<'a>,
        directory: &Path,
        left_out: Option<LeftOut>,
        has: impl Fn(&str) -> bool,
    ) -> Inherited<'a> {
        let mut inherited = Inherited { left_out, ..outer.clone() };
        if has(CONFIG_FILE) {
            inherited.settings = self.settings.load(Some(&directory.join(CONFIG_FILE)));
        }
        // What lies above a repository has no say in it.
        if has(".git") {
            (inherited.gitignores, inherited.lock) = (Vec::new(), None);
            if left_out == Some(LeftOut::Ignored) {
                inherited.left_out = None;
            }
        }
        if is_cache(directory, &has) {
            inherited.left_out.get_or_insert(LeftOut::Cached);
        }
        if has(".gitignore") {
            inherited.gitignores.extend(self.gitignore(directory));
        }
        if has(LockFile::NAME) {
            let path = directory.join(LockFile::NAME);
            let content = read_document(&self.options.disk, &path).map(|document| Arc::new(LockFile::read(&document)));
            inherited.lock = Some(Arc::new(FoundLockFile { path, content }));
        }
        inherited
    }

    /// Reads a directory's `.gitignore`. Like git, it passes over invalid lines and a file that cannot be read.
    fn gitignore(&self, directory: &Path) -> Option<Arc<Gitignore>> {
        // Each pass asks again, and compiling the patterns takes far longer than reading them.
        type Compiled = Memo<(PathBuf, String), Option<Arc<Gitignore>>>;
        static COMPILED: LazyLock<Compiled> = LazyLock::new(Memo::default);
        let text = self.options.disk.read(&directory.join(".gitignore")).ok()?;
        let text = text.str(text.start()..text.len());
        COMPILED.get((directory.to_owned(), text.to_string()), || {
            let mut builder = GitignoreBuilder::new(directory);
            for line in text.lines() {
                let _ = builder.add_line(None, line);
            }
            builder.build().ok().map(Arc::new)
        })
    }
}

impl Inherited<'_> {
    /// Why an entry of this directory is left out, if it is.
    pub fn leaves_out(&self, path: &Path, is_directory: bool) -> Option<LeftOut> {
        if self.left_out.is_some() {
            self.left_out
        } else if self.flag_excludes.matches(path)
            || self.settings.excludes.iter().any(|excludes| excludes.matches(path))
        {
            Some(LeftOut::Excluded)
        } else if is_directory && is_cache(path, |_| false) {
            Some(LeftOut::Cached)
        } else {
            self.ignores(path, is_directory).then_some(LeftOut::Ignored)
        }
    }

    /// Whether the `.gitignore` files that apply here match this very path.
    pub fn ignores(&self, path: &Path, is_directory: bool) -> bool {
        let mut verdicts = self.gitignores.iter().rev().map(|gitignore| gitignore.matched(path, is_directory));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
