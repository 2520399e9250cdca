//! What is not managed, grouped by attribute.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::model::{Report, WordedEntry};
use super::page::Page;
use super::view::View;
use super::wording::protected;
use crate::commands::audit::ListedSetting;
use crate::rules::Protected;
use crate::system::prose::counted;

const LISTED: usize = 3;
/// The attributes after these are only named.
const ATTRIBUTES_WITH_PLACES: usize = 12;

/// Nobody here can change what a remote module lists itself, so by default that is only counted.
fn listed<'v>(view: &'v View) -> impl Iterator<Item = &'v WordedEntry> {
    view.report.entries.iter().filter(|entry| view.is_verbose || !entry.is_remote)
}

/// A sentence about the entries that are not listed.
pub(super) fn only_counted(view: &View) -> Option<String> {
    let count = view.report.entries.len() - listed(view).count();
    (count > 0).then(|| format!("Remote modules have {} of their own, which --verbose lists.", counted(count, "entry")))
}

/// What hides credentials or access comes first, and then what is ignored most.
pub(super) fn by_attribute<'v>(view: &'v View) -> IndexMap<(&'v str, Option<Protected>), Vec<&'v WordedEntry>> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for entry in listed(view) {
        groups.entry((entry.path.as_str(), entry.hides)).or_default().push(entry);
    }
    groups.sort_by_cached_key(|(path, hides), entries| (hides.is_none(), Reverse(entries.len()), *path));
    groups
}

pub(super) fn hiding(hides: Option<Protected>) -> String {
    match hides {
        Some(Protected::Everything) => ", hides every change".to_owned(),
        Some(kind) => format!(", hides changes to {}", protected(kind)),
        None => String::new(),
    }
}

pub(super) fn write_entries(view: &View, page: &mut Page) {
    if !view.report.is_audit {
        return;
    }
    let entries: Vec<_> = listed(view).collect();
    let marked = entries.iter().filter(|entry| entry.hides.is_some()).count();
    let legend = if marked == 0 {
        String::new()
    } else {
        format!(" A ! marks {} that may hide a change to credentials, access or a safeguard.", counted(marked, "entry"))
    };
    page.prose(0, &format!("Found {}.{legend}", counted(entries.len(), "ignore_changes entry")));
    only_counted(view).iter().for_each(|sentence| page.prose(0, sentence));
    page.gap();
    let groups: Vec<_> = by_attribute(view).into_iter().collect();
    let (in_full, _) = view.abridged(&groups, ATTRIBUTES_WITH_PLACES, "attribute");
    for &((path, hides), ref entries) in in_full {
        let mark = if hides.is_some() { "! " } else { "  " };
        page.labelled(mark, &format!("{path} ({}{})", counted(entries.len(), "entry"), hiding(hides)));
        let (shown, rest) = view.abridged(entries, LISTED, "entry");
        for entry in shown {
            let now = match entry.is_hiding {
                Some(true) => "  (the real value differs now)",
                Some(false) => "  (the real value agrees now)",
                None => "",
            };
            page.row(6, &format!("{}  {}{now}", view.place(&entry.place), entry.address));
        }
        rest.iter().for_each(|rest| page.row(6, rest));
    }
    page.gap();
    let named = |((path, hides), entries): &((&str, Option<Protected>), Vec<_>)| {
        format!("{}{path} ({})", if hides.is_some() { "!" } else { "" }, entries.len())
    };
    let others: Vec<_> = groups[in_full.len()..].iter().map(named).collect();
    if !others.is_empty() {
        page.item(
            0,
            &format!("Also ignored, with the number of entries: {}. --verbose says where.", others.join(", ")),
        );
        page.gap();
    }
    write_settings(view, page);
}

pub(super) fn by_setting(report: &Report) -> IndexMap<String, Vec<&ListedSetting>> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for setting in &report.settings {
        let value = setting.value.map_or_else(|| "(computed)".to_owned(), |value| value.to_string());
        groups.entry(format!("{} = {value}", setting.flag)).or_default().push(setting);
    }
    groups
}

fn write_settings(view: &View, page: &mut Page) {
    if view.report.settings.is_empty() {
        return;
    }
    page.prose(0, "Lifecycle settings in force:");
    page.gap();
    for (setting, all) in by_setting(view.report) {
        page.row(2, &format!("{setting} ({})", counted(all.len(), "resource")));
        let (shown, rest) = view.abridged(&all, LISTED, "resource");
        let lines = shown.iter().map(|each| format!("{}  {}", view.place(&each.place), each.address));
        lines.chain(rest).for_each(|line| page.row(6, &line));
    }
    page.gap();
}
