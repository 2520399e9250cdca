//! A path that is computed leads to a file below its module or its root, unless some text says how to get out of those.

use std::path::Path;

use memchr::memmem;

use crate::project::values::Uses;
use crate::project::{Folder, FolderKind, Options};
use crate::system::paths::{RealPath, slashed};
use crate::system::text::lossy;

/// Whether the folder's code or its `.tfvars` files have a way to one of the files. Without any, to wherever.
pub(super) fn has_way_out(uses: &Uses, options: &Options, folder: &Folder, files: Option<&[&Path]>) -> bool {
    let projects: Vec<_> = uses.graph.roots.iter().map(|root| slashed(root)).collect();
    let has_way = |text: &[u8]| {
        let has = |part: &str| memmem::find(text, part.as_bytes()).is_some();
        let matters = |at: usize| files.is_none_or(|files| may_lead_to(&text[at..], &folder.directory, files));
        ways_up(text).any(matters) || has("dirname(") || projects.iter().any(|absolute| has(absolute))
    };
    let mut passed = folder.variable_files.iter().chain(uses.files_to_pass(Some(&folder.directory)));
    // A unit's inputs may hold any path.
    matches!(folder.kind, FolderKind::Unit { .. })
        || folder.members.iter().any(|member| has_way(&member.file.document.text))
        || passed.any(|file| options.disk.read(file).is_ok_and(|text| has_way(&text)))
}

/// The offset of each `../`, `/..` and `".."` that is not in a module's source.
fn ways_up(text: &[u8]) -> impl Iterator<Item = usize> {
    let start = |at: usize| match (at.checked_sub(1).map(|before| text[before]), text.get(at + 2)) {
        (Some(b'/'), _) | (Some(b'"'), Some(b'"')) => Some(at - 1),
        (_, Some(b'/')) => Some(at),
        _ => None,
    };
    let is_in_source = |at: usize| {
        let line = &text[memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)..at];
        line.trim_ascii_start().starts_with(b"source ") && !line.contains(&b'(')
    };
    memmem::find_iter(text, "..").filter_map(start).filter(move |&at| !is_in_source(at))
}

/// Whether a path that goes on as `text` starts, such as `../shared/${name}`, may lead to one of the files.
fn may_lead_to(text: &[u8], directory: &Path, files: &[&Path]) -> bool {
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

#[cfg(test)]
mod tests {
    use super::*;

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
