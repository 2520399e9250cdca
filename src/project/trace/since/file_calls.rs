//! What the text of a call such as `file("${path.module}/boot.sh")` says about the path that it reads.

use std::path::{Path, PathBuf};

use memchr::memmem;
use path_clean::PathClean;

use crate::language::syntax::{Kind, Lexer};
use crate::project::values::Uses;
use crate::project::{FolderId, FolderKind};
use crate::system::paths::RealPath;
use crate::system::text::Text;

/// A file that a call may read when one root is run.
pub(super) enum ReadFile {
    At(PathBuf),
    /// Any whose name ends so.
    Ending(String),
}

#[derive(Debug, PartialEq, Eq)]
enum ReadPath {
    FromModule(String),
    FromRoot(String),
    /// Only the end of the file's name is written out, or nothing is.
    Ending(String),
}

/// What the folder's calls may read, each with the root for which it does. `roots` is called only if it has calls.
pub(super) fn read_by(uses: &Uses, id: FolderId, roots: impl FnOnce() -> Vec<FolderId>) -> Vec<(FolderId, ReadFile)> {
    let (graph, mut files) = (uses.graph, Vec::new());
    let paths: Vec<_> = graph[id].members.iter().flat_map(|member| in_text(&member.file.document.text)).collect();
    for root in if paths.is_empty() { Vec::new() } else { roots() } {
        let is_in_place =
            [id, root].iter().all(|&each| graph[each].kind == FolderKind::Plain) && uses.starts_chains(root);
        let directories = is_in_place.then(|| (&*graph[id].directory, &*graph[root].directory));
        files.extend(paths.iter().flat_map(|path| path.files(directories)).map(|file| (root, file)));
    }
    files
}

/// What only looks like a call, as in a comment, counts too.
fn in_text(text: &Text) -> Vec<ReadPath> {
    let call = |at: usize| {
        let name = text[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
        let open = text.skip_blanks(at + name);
        let is_folder = &text[at..at + name] == b"fileset";
        (text.get(open) == Some(&b'(')).then(|| first_argument(text, open + 1, is_folder))
    };
    memmem::find_iter(text, "file")
        .filter_map(call)
        .map(|path| path.unwrap_or(ReadPath::Ending(String::new())))
        .collect()
}

/// `None` if it tells nothing.
fn first_argument(text: &Text, start: usize, is_folder: bool) -> Option<ReadPath> {
    let mut tokens = Lexer::new(text, start..text.len()).filter(|token| token.kind != Kind::Newline);
    let (path, next) = (tokens.next()?, tokens.next()?);
    if path.kind != Kind::Quoted || !matches!(next.kind, Kind::Comma | Kind::Close(_)) || is_folder {
        return None;
    }
    let path = text.str(path.span);
    let path = path.strip_prefix('"')?.strip_suffix('"').filter(|path| !path.contains('\\'))?;
    let (in_module, in_root) = (path.strip_prefix("${path.module}/"), path.strip_prefix("${path.root}/"));
    let rest = in_module.or(in_root).unwrap_or(path);
    Some(match in_module {
        _ if rest.contains(['{', '~']) => ReadPath::Ending(rest.rsplit(['}', '/']).next()?.to_owned()),
        Some(_) => ReadPath::FromModule(rest.to_owned()),
        None => ReadPath::FromRoot(rest.to_owned()),
    })
}

impl ReadPath {
    /// `directories` are those of the module and of its root, if Terraform runs where they are.
    fn files(&self, directories: Option<(&Path, &Path)>) -> Vec<ReadFile> {
        let at = |path: PathBuf| [Ok(path.clean()), path.real_path()].into_iter().flatten().map(ReadFile::At).collect();
        match (self, directories) {
            (Self::FromModule(path), Some((module, _))) => at(module.join(path)),
            (Self::FromRoot(path), Some((_, root))) => at(root.join(path)),
            (Self::FromModule(path) | Self::FromRoot(path) | Self::Ending(path), _) => {
                vec![ReadFile::Ending(path.rsplit('/').next().unwrap_or_default().to_owned())]
            }
        }
    }
}

impl ReadFile {
    /// `files` are in order.
    pub fn may_be_among(&self, files: &[&Path]) -> bool {
        match self {
            Self::At(path) => files.binary_search(&path.as_path()).is_ok(),
            Self::Ending(ending) => {
                files.iter().any(|file| file.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
            }
        }
    }

    /// Whether the way to it may lead through this link to a directory, if the root is run in `root`.
    pub fn may_be_behind(&self, link: &Path, root: &Path) -> bool {
        match self {
            Self::At(path) => path.starts_with(link),
            Self::Ending(_) => link.starts_with(root),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_written_out_narrows_a_path() {
        let ending = |text: &str| ReadPath::Ending(text.to_owned());
        let cases = [
            (r#"file("../a.json")"#, ReadPath::FromRoot("../a.json".to_owned())),
            ("templatefile(\n  \"${path.module}/a\", {})", ReadPath::FromModule("a".to_owned())),
            (r#"filemd5("${path.module}/${var.name}.zip")"#, ending(".zip")),
            (r#"file("a${var.name}")"#, ending("")),
            (r#"file("a" == var.name ? "b" : "c")"#, ending("")),
            (r#"fileset("a", "*")"#, ending("")),
            ("file(var.path)", ending("")),
        ];
        for (code, path) in cases {
            assert_eq!(in_text(&Text::new(format!("profile = {code}\n"))), [path], "{code}");
        }
    }
}
