//! What the text of a call such as `file("${path.module}/boot.sh")` says about the path that it reads.

use std::path::{Path, PathBuf};

use memchr::memmem;
use path_clean::PathClean;

use crate::language::syntax::{Kind, Lexer};
use crate::system::paths::{RealPath, slashed};
use crate::system::text::{Text, lossy};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum ReadPath {
    FromModule(String),
    FromRoot(String),
    /// Only the end of the file's name is written out, or nothing is.
    Ending(String),
}

/// What only looks like a call, as in a comment, counts too.
pub(super) fn in_text(text: &Text) -> Vec<ReadPath> {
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

/// Whether a path that goes on as `text` starts, such as `../shared/${name}`, may lead to one of the files.
pub(super) fn may_lead_to(text: &[u8], directory: &Path, files: &[&Path]) -> bool {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(byte)).count();
    let written = lossy(&text[..length]);
    let after_last_up = written.rsplit("..").next().unwrap_or_default();
    let names: Vec<_> = after_last_up.split('/').filter(|name| !["", "."].contains(name)).collect();
    let (names, through_links) = (names.join("/"), directory.join(written.trim_start_matches('/')).real_path());
    let fits = |file: &&Path| {
        slashed(file).contains(&names) || through_links.as_ref().is_ok_and(|real| file.starts_with(real))
    };
    files.iter().any(fits)
}

impl ReadPath {
    /// `directories` are those of the module and of its root, if Terraform runs where they are.
    pub fn may_be_among(&self, files: &[&Path], directories: Option<(&Path, &Path)>) -> bool {
        let is_among = |path: PathBuf| {
            [Ok(path.clean()), path.real_path()].into_iter().flatten().any(|path| files.contains(&path.as_path()))
        };
        match (self, directories) {
            (Self::FromModule(path), Some((module, _))) => is_among(module.join(path)),
            (Self::FromRoot(path), Some((_, root))) => is_among(root.join(path)),
            (Self::FromModule(path) | Self::FromRoot(path) | Self::Ending(path), _) => {
                let ending = path.rsplit('/').next().unwrap_or_default();
                files.iter().any(|file| file.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
            }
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

    #[test]
    fn a_way_up_leads_only_to_the_files_that_have_its_names() {
        let leads =
            |text: &str| may_lead_to(text.as_bytes(), Path::new("/repo/a"), &[Path::new("/repo/shared/prod.yaml")]);
        assert!(
            ["../shared/./prod.yaml\"", "../sha${x}", "/../${x}", "../x/../shared\"", "\"..\""].into_iter().all(leads)
        );
        assert!(!["../shared/dev.yaml\"", "/../scripts/${x}"].into_iter().any(leads));
    }
}
