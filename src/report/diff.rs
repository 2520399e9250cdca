//! Unified diffs that `git apply` takes. They are bytes, since the files need not be UTF-8.

use std::io::{self, Write};
use std::path::Path;

use memchr::{memchr_iter, memrchr_iter};
use similar::{Algorithm, ChangeTag, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

use crate::language::edit::Splice;
use crate::system::disk::FileChange;
use crate::system::paths::relative;

const CONTEXT_LINES: usize = 3;
/// More than the context, since a change may be shown a few lines from where the texts first differ.
const MARGIN_LINES: usize = 100;
const MOST_BYTES_BY_WORD: usize = 16 * 1024;

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

fn compare(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    // Patience anchors on the unique `resource` lines, so an edit stays within its block.
    capture_diff_slices(Algorithm::Patience, old, new)
}

pub fn write_diff(change: &FileChange, working_directory: &Path, out: &mut dyn Write) -> io::Result<()> {
    let path = relative(&change.path, working_directory);
    let name =
        |side: &str, exists: bool| if exists { quoted(&format!("{side}/{path}")) } else { "/dev/null".to_owned() };
    writeln!(out, "--- {}\n+++ {}", name("a", change.before.is_some()), name("b", change.after.is_some()))?;

    let (before, after) = (change.before.as_deref().unwrap_or_default(), change.after.as_deref().unwrap_or_default());
    let (head, tail) = far_from_changes(before, after);
    let skipped_lines = memchr_iter(b'\n', &before[..head]).count();
    let (old, new) = (lines(&before[head..before.len() - tail]), lines(&after[head..after.len() - tail]));
    for hunk in group_diff_ops(compare(&old, &new), CONTEXT_LINES) {
        let Some(first) = hunk.first() else { continue };
        let range =
            |start: usize, length: usize| format!("{},{length}", skipped_lines + start + usize::from(length > 0));
        let (removed, added) =
            hunk.iter().fold((0, 0), |(old, new), op| (old + op.old_range().len(), new + op.new_range().len()));
        writeln!(out, "@@ -{} +{} @@", range(first.old_range().start, removed), range(first.new_range().start, added))?;
        for line in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            let sign = match line.tag() {
                ChangeTag::Equal => b" ",
                ChangeTag::Delete => b"-",
                ChangeTag::Insert => b"+",
            };
            let ending: &[u8] = if line.value().ends_with(b"\n") { b"" } else { b"\n\\ No newline at end of file\n" };
            out.write_all(&[sign, line.value(), ending].concat())?;
        }
    }
    Ok(())
}

/// How many bytes of whole lines at the start and at the end are the same in both texts, and too far
/// from a change to be shown. A list of all lines would take many times the room of a file of short ones.
fn far_from_changes(before: &[u8], after: &[u8]) -> (usize, usize) {
    let changed = Splice::minimal(before, 0..before.len(), after).span;
    let head = memrchr_iter(b'\n', &before[..changed.start]).nth(MARGIN_LINES).map_or(0, |feed| feed + 1);
    let rest = &before[changed.end..];
    (head, memchr_iter(b'\n', rest).nth(MARGIN_LINES).map_or(0, |feed| rest.len() - feed - 1))
}

/// A name as git writes it.
fn quoted(name: &str) -> String {
    if name.contains(|each: char| each.is_control() || "\"\\".contains(each)) {
        let escape = |byte: u8| {
            if byte.is_ascii_alphanumeric() || b"/. ".contains(&byte) {
                char::from(byte).to_string()
            } else {
                format!("\\{byte:03o}")
            }
        };
        return format!("\"{}\"", name.bytes().map(escape).collect::<String>());
    }
    if name.contains(' ') { format!("{name}\t") } else { name.to_owned() }
}

/// The same difference as small splices, which leave an editor's cursor and marks where they are.
pub fn line_splices(before: &[u8], after: &[u8]) -> Vec<Splice> {
    splices(before, 0, &lines(before), &lines(after))
}

/// The same change as `splice`, in pieces that repeat as little as they can of what stays.
pub(super) fn word_splices(before: &[u8], splice: &Splice) -> Vec<Splice> {
    let old = &before[splice.span.clone()];
    if old.is_empty() {
        return vec![splice.clone()];
    }
    let split = if old.len() <= MOST_BYTES_BY_WORD { words } else { lines };
    splices(before, splice.span.start, &split(old), &split(&splice.text))
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    text.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()).collect()
}

/// `old` are the pieces of `before` from `offset` on.
fn splices(before: &[u8], mut offset: usize, old: &[&[u8]], new: &[&[u8]]) -> Vec<Splice> {
    let mut splices = Vec::new();
    for op in compare(old, new) {
        let start = offset;
        offset += old[op.old_range()].iter().map(|piece| piece.len()).sum::<usize>();
        if op.tag() != DiffTag::Equal {
            splices.push(Splice::minimal(before, start..offset, &new[op.new_range()].concat()));
        }
    }
    splices
}
