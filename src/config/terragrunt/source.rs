//! A module's address, taken apart: `ROOT//SUBDIRECTORY?QUERY`.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use crate::config::version::Version;
use crate::language::secrets::redact;
use crate::system::paths::{RealPath, relative, slashed};

/// The `source` of a unit or of a `module` block: a folder on this machine, or something to download.
#[derive(Debug, Clone)]
pub enum ModuleSource {
    /// Terragrunt copies `root`, and runs in `module`.
    Local {
        root: PathBuf,
        module: PathBuf,
    },
    Remote(Remote),
}

/// A source that has to be downloaded, such as `git::https://example.com/modules.git//app?ref=v1`.
#[derive(Debug, Clone)]
pub struct Remote {
    written: String,
    pub(super) root: String,
    pub subdirectory: PathBuf,
    pub(super) query: String,
    /// Whether a `//` sets the subdirectory apart.
    pub(super) has_separator: bool,
    /// Whether a `module` block names it. Terraform reads some addresses differently from Terragrunt.
    pub(super) is_of_call: bool,
}

/// The root, the subdirectory and the query.
fn parts(written: &str) -> (&str, Option<&str>, &str) {
    let (address, query) = written.split_once('?').unwrap_or((written, ""));
    let after_scheme = address.find("://").map_or(0, |scheme| scheme + 3);
    match address[after_scheme..].find("//").map(|slashes| address.split_at(after_scheme + slashes)) {
        Some((root, subdirectory)) => (root, Some(subdirectory.trim_start_matches('/')), query),
        None => (address, None, query),
    }
}

/// Where in its download Terragrunt runs a source.
pub(super) fn subdirectory_of(written: &str) -> &Path {
    Path::new(parts(written).1.unwrap_or_default())
}

impl ModuleSource {
    pub fn parse(written: &str, unit_directory: &Path) -> Self {
        let (root, separated, query) = parts(written);
        let subdirectory = separated.unwrap_or_default();
        if let Some(path) = local_path(root) {
            let root = unit_directory.join(path).clean();
            let module = root.join(subdirectory).clean();
            // The unit's own path has no links, so only the rest can.
            let has_link =
                module.ancestors().take_while(|part| !unit_directory.starts_with(part)).any(Path::is_symlink);
            let real = has_link.then(|| module.real_path().ok()).flatten();
            return Self::Local { module: real.unwrap_or(module), root };
        }
        let subdirectory = Path::new(subdirectory).clean();
        Self::Remote(Remote {
            written: written.to_owned(),
            root: absolute_repository(root, unit_directory).unwrap_or_else(|| root.to_owned()),
            has_separator: separated.is_some(),
            subdirectory,
            query: query.to_owned(),
            is_of_call: false,
        })
    }

    /// What an override records: the same on every machine, and without credentials.
    pub fn label(&self, unit_directory: &Path) -> String {
        match self {
            Self::Local { module, .. } => relative(module, unit_directory),
            Self::Remote(remote) => remote.label(),
        }
    }
}

/// `git::../modules` is a repository on this machine, which Terragrunt looks for from the unit.
fn absolute_repository(root: &str, unit_directory: &Path) -> Option<String> {
    let (getter, path) = root.split_once("::")?;
    let is_path = path.starts_with(['.', '/']);
    is_path.then(|| format!("{getter}::file://{}", slashed(&unit_directory.join(path).clean())))
}

/// Spells out an address that Terragrunt clones with git, and that Terraform rejects or takes for a web page.
fn git_address(root: &str) -> Option<String> {
    let (scheme, address) = root.split_once("://").unwrap_or(("", root.trim_start_matches("git::")));
    match (&*scheme.to_lowercase(), &address.splitn(4, '/').collect::<Vec<_>>()[..]) {
        ("ssh" | "git", _) => Some(format!("git::{root}")),
        ("", ["github.com" | "bitbucket.org", ..]) => None,
        ("" | "http" | "https", [host @ ("github.com" | "gitlab.com" | "bitbucket.org"), owner, name, rest @ ..]) => {
            // All that follows the repository's name is a folder in it.
            let folder =
                rest.first().filter(|rest| !rest.is_empty()).map(|rest| format!("//{rest}")).unwrap_or_default();
            Some(format!("git::https://{host}/{owner}/{}.git{folder}", name.trim_end_matches(".git")))
        }
        _ => None,
    }
}

fn local_path(root: &str) -> Option<&str> {
    let host = root.split('/').next().unwrap_or_default();
    let is_hosted = ["github.com", "gitlab.com", "bitbucket.org", "amazonaws.com", "googleapis.com"]
        .iter()
        .any(|known| host.ends_with(known));
    let is_remote =
        root.contains("://") || host.contains("::") || host.contains('@') && host.contains(':') || is_hosted;
    root.strip_prefix("file://").or((!is_remote).then_some(root))
}

impl Remote {
    /// The source of a `module` block. `None` for a local one.
    pub fn of_call(source: &str, version: Option<&str>, directory: &Path) -> Option<Self> {
        let package = source.split("//").next().unwrap_or(source);
        let is_name =
            |part: &str| !part.is_empty() && part.chars().all(|each| each.is_alphanumeric() || "-_".contains(each));
        let version = version.map(|version| {
            form_urlencoded::byte_serialize(version.trim_start_matches(['=', ' ']).as_bytes()).collect::<String>()
        });
        let version = version.map(|version| format!("?version={version}")).unwrap_or_default();
        let written = match package.split('/').collect::<Vec<_>>()[..] {
            [namespace, name, provider] if [namespace, name, provider].into_iter().all(is_name) => {
                format!("tfr:///{source}{version}")
            }
            [host, namespace, name, provider]
                if [namespace, name, provider].into_iter().all(is_name)
                    && !host.starts_with('.')
                    && host.contains('.')
                    && local_path(package).is_some() =>
            {
                format!("tfr://{source}{version}")
            }
            _ => source.to_owned(),
        };
        match ModuleSource::parse(&written, directory) {
            ModuleSource::Remote(remote) => Some(Self { is_of_call: true, ..remote }),
            ModuleSource::Local { .. } => None,
        }
    }

    /// Writes out Terragrunt's shorthands, so that Terraform downloads from the same place. `registry_host` is where
    /// `tfr:///` leads, if not to the public registry.
    pub(super) fn expanded(&self, registry_host: Option<&str>) -> Self {
        let root = match (self.root.strip_prefix("tfr:///"), registry_host) {
            _ if self.is_of_call => None,
            (Some(module), Some(host)) => Some(format!("tfr://{host}/{module}")),
            _ => git_address(&self.root),
        };
        Self { root: root.unwrap_or_else(|| self.root.clone()), ..self.clone() }
    }

    /// What a source map has to name. It has no credentials.
    pub fn mappable(&self) -> String {
        redact(&self.root)
    }

    pub fn label(&self) -> String {
        redact(&self.written)
    }

    pub(super) fn parameter(&self, name: &str) -> Option<String> {
        form_urlencoded::parse(self.query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    /// `[HOST/]NAMESPACE/NAME/PROVIDER`, for a module in a registry.
    pub(super) fn registry_address(&self) -> Option<&str> {
        self.root.strip_prefix("tfr://").map(|address| address.trim_matches('/'))
    }

    pub(super) fn revision(&self) -> Option<String> {
        self.parameter(if self.registry_address().is_some() { "version" } else { "ref" })
    }

    /// Whether the address names a version or a commit. A branch moves while its name does not.
    pub fn is_pinned(&self) -> bool {
        // Monorepos tag each module: `vpc/v1.2.0`, `vpc-1.2.0`. `release/1.2` is more likely a branch.
        let is_prefixed = |revision: &str| {
            let mut suffixes = revision.match_indices(['/', '-', '_', '@']).map(|(at, _)| &revision[at + 1..]);
            suffixes.any(|suffix| suffix.matches('.').count() >= 2 && Version::parse(suffix).is_some())
        };
        let is_version =
            |revision: &str| Version::parse(revision).is_some() && (revision.contains('.') || !revision.contains('-'));
        self.parameter("checksum").is_some()
            || self
                .revision()
                .is_some_and(|revision| is_version(&revision) || is_commit(&revision) || is_prefixed(&revision))
    }

    /// Whether the address names its code for good. A tag can be moved.
    pub fn is_immutable(&self) -> bool {
        let is_for_good = self.registry_address().is_some() || self.revision().is_none_or(|name| is_commit(&name));
        is_for_good && self.is_pinned()
    }

    /// Whether the two name one folder at one ref. `terraform init` records a source in a spelling of its own.
    pub fn is_same_module(&self, other: &Self) -> bool {
        let place = |remote: &Self| {
            let repository = remote.repository().to_lowercase();
            // A bucket's name moves from the host into the path, so only the object's name can be compared.
            let is_in_bucket = repository.contains(".amazonaws.com/") || repository.contains(".googleapis.com/");
            let kept = if is_in_bucket { repository.rsplit('/').next().unwrap_or_default() } else { &repository };
            Path::new(kept).join(slashed(&remote.subdirectory).to_lowercase()).clean()
        };
        place(self) == place(other) && self.parameter("ref") == other.parameter("ref")
    }

    /// The root as `HOST/PATH`, however it was spelled.
    pub fn repository(&self) -> String {
        repository(&self.root)
    }
}

fn is_commit(revision: &str) -> bool {
    revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn repository(root: &str) -> String {
    let address = root.rsplit("::").next().unwrap_or(root);
    let address = address.split_once("://").map_or_else(|| address.replacen(':', "/", 1), |(_, rest)| rest.to_owned());
    let host_end = address.find('/').unwrap_or(address.len());
    let start = address[..host_end].rfind('@').map_or(0, |user| user + 1);
    let address = address[start..].trim_end_matches('/').trim_end_matches(".git");
    let in_registry =
        ["registry.terraform.io/", "registry.opentofu.org/"].iter().find_map(|host| address.strip_prefix(host));
    in_registry.or(root.strip_prefix("tfr:///")).unwrap_or(address).trim_end_matches('/').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn remote(written: &str) -> Remote {
        match ModuleSource::parse(written, Path::new("/unit")) {
            ModuleSource::Remote(remote) => remote,
            local => panic!("{written} is {local:?}"),
        }
    }

    #[test]
    fn spellings_of_one_repository_agree() {
        for written in [
            "github.com/a/b//m?ref=v1",
            "git::https://u:p@github.com/a/b.git//m",
            "git@github.com:a/b.git//m",
            "git::ssh://git@github.com/a/b//m/",
        ] {
            let remote = remote(written);
            assert_eq!(
                (remote.repository().as_str(), remote.subdirectory.as_path()),
                ("github.com/a/b", Path::new("m"))
            );
        }
    }

    #[test]
    fn a_calls_source_may_be_in_a_registry() {
        let of_call = |source, version| Remote::of_call(source, version, Path::new("/root"));
        let pinned = of_call("a/b/aws//modules/c", Some("= 1.2.3")).unwrap();
        assert_eq!((pinned.repository(), pinned.is_pinned()), ("a/b/aws".to_owned(), true));
        assert!(!of_call("a/b/aws", Some("~> 1.2")).unwrap().is_pinned());
        assert_eq!(of_call("host.test/a/b/aws", None).unwrap().registry_address(), Some("host.test/a/b/aws"));
        assert_eq!(of_call("github.com/a/b/c", None).unwrap().registry_address(), None);
        assert!(of_call("../a/b/c", None).is_none());
    }

    #[test]
    fn only_terragrunts_own_shorthands_are_expanded() {
        for (written, expanded) in [
            ("https://github.com/a/b.git//m?ref=v1", "git::https://github.com/a/b.git"),
            ("HTTP://bitbucket.org/a/b", "git::https://bitbucket.org/a/b.git"),
            ("gitlab.com/a/b/c/d", "git::https://gitlab.com/a/b.git//c/d"),
            ("git::gitlab.com/a/b", "git::https://gitlab.com/a/b.git"),
            ("ssh://git@example.com/a.git", "git::ssh://git@example.com/a.git"),
            ("tfr:///a/b/aws", "tfr://host.test/a/b/aws"),
            ("tfr://other.test/a/b/aws", "tfr://other.test/a/b/aws"),
            ("git::https://gitlab.com/a/b/c.git", "git::https://gitlab.com/a/b/c.git"),
            ("https://example.com/a/b.zip", "https://example.com/a/b.zip"),
        ] {
            assert_eq!(remote(written).expanded(Some("host.test")).root, expanded);
        }
        for source in ["https://github.com/a/b/archive/v1.zip", "a/b/aws"] {
            let called = Remote::of_call(source, None, Path::new("/root")).unwrap();
            assert_eq!(called.expanded(Some("host.test")).root, called.root);
        }
    }

    #[test]
    fn a_relative_repository_is_found_from_the_unit() {
        assert_eq!(remote("git::../modules//app?ref=v1").root, "git::file:///modules");
    }

    #[test]
    fn only_versions_and_commits_are_pinned() {
        let is_pinned = |revision| remote(&format!("git::https://h/r?ref={revision}")).is_pinned();
        assert!(["v1", "1.2.3-rc.1", "0a0278d907aa", "vpc/v1.2.0"].into_iter().all(is_pinned));
        assert!(!["main", "release/1.2", "123-fix-tags", "v1.x", ""].into_iter().any(is_pinned));
    }

    #[test]
    fn a_source_is_the_same_module_as_terraforms_spelling_of_it() {
        let remote = |source| Remote::of_call(source, None, Path::new("/root")).unwrap();
        for (written, recorded, is_same) in [
            ("a/b/aws//modules/c", "registry.opentofu.org/a/b/aws//modules/c", true),
            ("github.com/a/b/c?ref=x/y", "git::https://github.com/a/b.git//c?ref=x%2Fy", true),
            ("git@example.com:a/b.git", "git::ssh://git@example.com/a/b.git", true),
            ("a.s3-eu-west-1.amazonaws.com/b.zip", "s3::https://s3-eu-west-1.amazonaws.com/a/b.zip", true),
            ("github.com/a/b//new?ref=v1", "git::https://github.com/a/b.git//old?ref=v1", false),
            ("github.com/fork/b?ref=v1", "git::https://github.com/a/b.git?ref=v1", false),
            ("github.com/a/b?ref=v2", "git::https://github.com/a/b.git?ref=v1", false),
        ] {
            assert_eq!(remote(written).is_same_module(&remote(recorded)), is_same, "{written}");
        }
    }
}
