//! What `init` wrote, and the resources that are worth a look.

use super::page::Page;
use super::view::View;
use super::wording::protected;
use crate::language::syntax::joined;
use crate::system::prose::counted;
use crate::write::Mode;

const LISTED: usize = 10;

pub(super) fn write(view: &View, page: &mut Page) {
    let Some((file, habits)) = &view.report.init else { return };
    let (verb, file) = (if view.mode == Mode::Diff { "Would write" } else { "Wrote" }, view.path(file));
    let why = "no attribute is ignored by three resources of a type and by two thirds of them, unless a rule asks for it already";
    let heading = match (habits.is_empty(), view.report.changes.is_empty()) {
        (true, true) if view.report.errors.is_empty() => format!("There is no rule to write: {why}."),
        (_, true) => return,
        (true, false) => format!("{verb} {file} without rules: {why}."),
        (false, false) => format!("{verb} {file} with {}.", counted(habits.len(), "rule")),
    };
    page.prose(0, &heading);
    page.gap();
    for habit in habits {
        let types = match &habit.shares[..] {
            [only] => only.resource_type.clone(),
            all => counted(all.len(), "type"),
        };
        let (followers, total, paths) = (habit.followers(), habit.total(), joined(&habit.paths));
        page.item(0, &format!("{}: {followers} of {total} resources of {types} ignore {paths}.", habit.id));
        if habit.condition.is_some() {
            page.prose(2, "They have a known cause of drift, so its `when` asks for that cause.");
        }
        if let Some(kind) = habit.protected {
            page.prose(2, &format!("It is off, because it hides changes to {}.", protected(kind)));
        }
        if !habit.exceptions.is_empty() {
            page.prose(2, "These do not, so `except` lists them. Take out any that only forgot:");
        }
        let (shown, rest) = view.abridged(&habit.exceptions, LISTED, "resource");
        let lines = shown.iter().map(|(directory, address)| format!("{}:{address}", view.path(directory)));
        lines.chain(rest).for_each(|line| page.row(4, &line));
        page.gap();
    }
}
