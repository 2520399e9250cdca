//! After `audit --fix`, what is in force is what the repairs left.

use foldhash::HashMap;
use similar::{Algorithm, capture_diff_slices};

use super::inventory::ListedEntry;
use crate::system::disk::FileChange;
use crate::system::text::Text;

pub fn bring_up_to_date(entries: &mut Vec<ListedEntry>, written: &[FileChange]) {
    if entries.is_empty() {
        return;
    }
    let line_maps = written
        .iter()
        .filter_map(|change| Some((&change.path, new_lines(change.before.as_ref()?, change.after.as_ref()?))));
    let line_maps: HashMap<_, _> = line_maps.collect();
    entries.retain_mut(|entry| {
        let Some(lines) = line_maps.get(&entry.place.file) else { return true };
        let line = &mut entry.place.location.line;
        *line = lines.get(*line - 1).map_or(*line, |index| index + 1);
        match entry.repaired.take() {
            Some(None) => return false,
            Some(respelled) => entry.path = respelled,
            None => {}
        }
        true
    });
}

/// For each line of the old text, the line of the new one that it became, or the nearest to that.
fn new_lines(before: &Text, after: &Text) -> Vec<usize> {
    // A repair takes quotes away or adds them, so lines are compared by their words.
    let words = |text: &Text| -> Vec<Vec<u8>> {
        text.split(|&byte| byte == b'\n')
            .map(|line| line.iter().copied().filter(u8::is_ascii_alphanumeric).collect())
            .collect()
    };
    let steps = capture_diff_slices(Algorithm::Patience, &words(before), &words(after));
    let lines = steps.into_iter().flat_map(|step| {
        let new = step.new_range();
        (0..step.old_range().len()).map(move |offset| new.start + offset.min(new.len().saturating_sub(1)))
    });
    lines.collect()
}
