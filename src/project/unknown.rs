//! Uses of a module or of a template that are not understood. Whatever the kind of file or block, it is reduced to the
//! paths that it may lead to, and each of those then has a use whose values are unknown.
//!
//! All guesses from text that cannot be parsed are made here. A guess only ever makes tfsteady more careful.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use crate::config::terraform::UNKNOWN_TEXT;
use crate::config::terragrunt::UNIT_FILE;
use crate::language::wildcard::Wildcard;
use crate::system::paths::slashed;

/// Other tools that have a `source` in HCL files.
const OTHER_TOOLS: [&str; 5] = ["atlas.hcl", ".pkr.hcl", ".pkrvars.hcl", ".nomad.hcl", ".tflint.hcl"];
const REMOTE_STARTS: [&str; 4] = ["git@", "github.com/", "bitbucket.org/", "gitlab.com/"];

#[derive(Debug, Clone)]
pub(super) struct UnknownUse {
    pub pattern: PathPattern,
    pub used: Used,
    /// The file that holds it.
    pub by: Arc<Path>,
    /// The module that it leads to by default, for which its values are known.
    pub except: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Used {
    Module,
    Template,
}

/// The paths that a text such as `"${unknown}/pool"` may lead to.
#[derive(Debug, Clone)]
pub(super) struct PathPattern(Wildcard);

/// Whether a file that tfsteady does not read may be a configuration of Terraform, or of a tool around it.
pub(super) fn may_hold_uses(name: &str) -> bool {
    let native = name.strip_suffix(".json").unwrap_or(name);
    let is_known = name.ends_with(".lock.hcl") || OTHER_TOOLS.iter().any(|ending| native.ends_with(ending));
    !is_known
        && [".hcl", ".tfcomponent", ".tfstack", ".tftest", ".tofutest", ".tm"].iter().any(|end| native.ends_with(end))
}

impl UnknownUse {
    /// `source` may hold [`UNKNOWN_TEXT`]. Without a `base`, a relative one may start anywhere.
    pub fn of_source(source: &str, base: Option<&Path>, used: Used, by: &Arc<Path>) -> Option<Self> {
        let (address, query) = source.split_once('?').unwrap_or((source, ""));
        let address =
            ["git::file://", "file::", "file://"].iter().fold(address, |rest, start| rest.trim_start_matches(start));
        let start = address.split(UNKNOWN_TEXT).next().unwrap_or_default();
        // Terragrunt drops the query of a local path, so a folder after an unknown start may be a local one.
        let may_name_folder = start.is_empty() && !address.ends_with(UNKNOWN_TEXT);
        let is_remote = ["ref=", "version="].iter().any(|key| query.contains(key)) && !may_name_folder
            || start.contains("::")
            || address.contains("://")
            || REMOTE_STARTS.iter().any(|remote| start.starts_with(remote));
        let pattern = (!is_remote && !address.is_empty()).then(|| PathPattern::new(address, base))?;
        Some(Self { pattern, used, by: Arc::clone(by), except: None })
    }

    /// Guesses the uses in a text that cannot be evaluated. Each `source` in it may name a module or a template.
    pub fn in_text(text: &str, file: &Arc<Path>) -> Vec<Self> {
        let mut uses = Vec::new();
        for source in written_sources(text) {
            // Such a path starts at the file, at the file that includes it, or at the folder that a tool runs in.
            let has_name = source.split('/').any(|part| !matches!(part, "" | "." | ".."));
            let base = if has_name { None } else { file.parent() };
            uses.extend([Used::Module, Used::Template].map(|used| Self::of_source(&source, base, used, file)));
        }
        uses.into_iter().flatten().collect()
    }
}

impl PathPattern {
    /// An unknown part may hold slashes, but is taken not to lead upwards.
    pub fn new(written: &str, base: Option<&Path>) -> Self {
        let written = written.replace('\\', "/").replace(UNKNOWN_TEXT, "*");
        let whole = match base {
            _ if written.starts_with('*') || Path::new(&written).has_root() => written,
            Some(base) => format!("{}/{written}", slashed(base)),
            None => format!("*/{written}"),
        };
        let mut parts: Vec<&str> = Vec::new();
        for (position, part) in whole.split('/').enumerate() {
            match part {
                "" | "." if position > 0 => {}
                ".." if parts.last().is_none_or(|last| last.contains('*')) => parts = vec!["*"],
                ".." => parts.truncate(parts.len() - 1),
                _ => parts.push(part),
            }
        }
        Self(Wildcard::new(&parts.join("/")))
    }

    pub fn fits(&self, path: &Path) -> bool {
        // An unknown folder may also be `.`.
        let (path, without_folders) = (slashed(path), || Wildcard::new(&self.as_str().replace("/*/", "/")));
        self.0.matches(&path) || self.as_str().contains("/*/") && without_folders().matches(&path)
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub fn exact(&self) -> Option<&Path> {
        self.0.is_exact().then(|| Path::new(self.as_str()))
    }

    /// The last part of every path that fits, if that is known.
    pub fn name(&self) -> Option<&str> {
        self.as_str().rsplit('/').next().filter(|name| !name.contains('*'))
    }
}

/// The value of each `source = …` or `"source": …`, with [`UNKNOWN_TEXT`] for all that is not written out.
fn written_sources(text: &str) -> impl Iterator<Item = String> {
    text.match_indices("source").filter_map(|(start, word)| {
        let (line, rest) = (text[..start].rsplit('\n').next()?, &text[start + word.len()..]);
        let is_word = !line.ends_with(|last: char| last.is_alphanumeric() || "_-.".contains(last));
        let is_comment = ["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark));
        let value =
            rest.trim_start_matches(['"', ' ', '\t']).strip_prefix(['=', ':']).filter(|_| is_word && !is_comment)?;
        Some(value.trim_start().strip_prefix('"').map_or_else(|| UNKNOWN_TEXT.to_owned(), quoted_with_holes))
    })
}

/// `rest` begins after an opening quote.
fn quoted_with_holes(rest: &str) -> String {
    let (mut text, mut depth) = (String::new(), 0_usize);
    for character in rest.chars().take_while(|&each| each != '\n') {
        match (character, depth) {
            ('"', 0) => break,
            ('{', 0) if text.ends_with(['$', '%']) => {
                text.pop();
                (text, depth) = (text + UNKNOWN_TEXT, 1);
            }
            (_, 0) => text.push(character),
            ('{', _) => depth += 1,
            ('}', _) => depth -= 1,
            _ => {}
        }
    }
    text
}

/// What stands in quotes, after its last interpolation.
fn quoted_tails(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('"').skip(1)).filter_map(|quoted| quoted.rsplit('}').next())
}

/// The directories that the file may call as modules. Unlike [`UnknownUse::in_text`], this takes every quoted relative
/// path, since a computed `source` is usually spelled out in a default or a local.
pub(super) fn called_directories(text: &str, directory: &Path) -> Vec<PathBuf> {
    let paths = quoted_tails(text).map(|tail| tail.trim_start_matches('/'));
    let mut found: Vec<_> = paths
        .filter(|path| path.starts_with("./") || path.starts_with("../"))
        .map(|path| directory.join(path).clean())
        .collect();
    found.sort();
    found.dedup();
    found
}

/// The other units' files that the unit in `directory` may include.
pub(super) fn included_units(text: &str, directory: &Path) -> Vec<PathBuf> {
    let by_default = text.contains("find_in_parent_folders()").then_some(UNIT_FILE);
    let tails = quoted_tails(text).filter(|tail| tail.ends_with(UNIT_FILE)).chain(by_default);
    let candidates =
        tails.flat_map(|tail| directory.ancestors().map(move |base| base.join(tail.trim_start_matches('/')).clean()));
    candidates.filter(|file| file.parent() != Some(directory) && file.is_file()).collect()
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;

    #[test]
    fn a_source_is_reduced_to_the_paths_that_fit() {
        let pattern = |source: &str| {
            let source = source.replace('@', UNKNOWN_TEXT);
            let found = UnknownUse::of_source(&source, Some(Path::new("/p/dev")), Used::Module, &Path::new("x").into());
            found.map(|found| found.pattern.as_str().to_owned())
        };
        for (source, expected) in [
            ("@/pool", Some("*/pool")),
            ("@/../modules//pool/", Some("*/modules/pool")),
            ("../modules/@", Some("/p/modules/*")),
            ("file:///p/modules/pool", Some("/p/modules/pool")),
            ("@", Some("*")),
            ("@//pool?ref=v1", Some("*/pool")),
            ("@?ref=v1", None),
            ("git::@", None),
        ] {
            assert_eq!(pattern(source).as_deref(), expected, "{source}");
        }
    }

    #[test]
    fn sources_are_found_in_any_text() {
        let text = "resource = 1\n# source = \"./old\"\nsource = \"${f(\"a\")}/b\"\n{\"source\": \"../c\"}\nsource = x";
        let found: Vec<_> = written_sources(text).map(|source| source.replace(UNKNOWN_TEXT, "@")).collect();
        assert_eq!(found, ["@/b", "../c", "@"]);
    }

    #[test]
    fn local_sources_are_found_in_broken_text() {
        let text =
            "module \"a\" {\n  source = \"../modules//a\"\n  name = \"open\nsource = \"${get_terragrunt_dir()}/../b\"";
        assert_eq!(called_directories(text, Path::new("/p/root")), ["/p/b", "/p/modules/a"].map(PathBuf::from));
    }
}
