//! Between paths and URIs.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::system::paths::slashed;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const NEVER_IN_URIS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// `path` has `/` between its parts.
pub fn encode_path(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED_IN_PATHS).to_string()
}

/// Escapes what people and editors leave unescaped, and no more.
pub fn made_valid(uri: &str) -> String {
    utf8_percent_encode(uri, NEVER_IN_URIS).to_string()
}

pub fn of_file(file: &Path) -> String {
    let path = slashed(file);
    // On Windows, a resolved path begins with `\\?\`.
    format!("file:///{}", encode_path(path.trim_start_matches("//?/").trim_start_matches('/')))
}

/// `None` unless the URI names a file.
pub fn to_file(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let (host, path) =
        rest.strip_prefix("//").map_or(Some(("", &*rest)), |rest| Some(rest.split_at(rest.find('/')?)))?;
    match (host, cfg!(windows)) {
        ("" | "localhost", false) => Some(path.into()),
        ("" | "localhost", true) => Some(path.trim_start_matches('/').into()),
        (_, true) => Some(format!("//{host}{path}").into()),
        (_, false) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_reads_back() {
        let file = std::path::absolute("a b/[größe]#1%.tf").unwrap();
        assert_eq!(to_file(&of_file(&file)), Some(file));
        assert_eq!(to_file("untitled:Untitled-1"), None);
    }
}
