//! What `init` wrote, and the resources that are worth a look.

use std::io::{self, Write};

use super::view::{View, counted, printable};
use super::wording::protected;
use crate::language::syntax::joined;
use crate::write::Mode;

const LISTED: usize = 10;

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let Some((file, habits)) = &view.report.init else { return Ok(()) };
    let verb = if view.mode == Mode::Diff { "Would write" } else { "Wrote" };
    let why = "no attribute is ignored by three resources of a type and by two thirds of them, unless a rule asks for it already";
    match (habits.is_empty(), view.report.changes.is_empty()) {
        (true, true) if view.report.errors.is_empty() => return writeln!(out, "There is no rule to write: {why}.\n"),
        (_, true) => return Ok(()),
        (true, false) => return writeln!(out, "{verb} {} without rules: {why}.\n", printable(&view.path(file))),
        (false, false) => {}
    }
    writeln!(out, "{verb} {} with {}.\n", printable(&view.path(file)), counted(habits.len(), "rule"))?;
    for habit in habits {
        let types = match &habit.shares[..] {
            [only] => only.resource_type.clone(),
            all => counted(all.len(), "type"),
        };
        let mut lines = vec![format!(
            "{}: {} of {} resources of {types} ignore {}.",
            habit.id,
            habit.followers(),
            habit.total(),
            joined(&habit.paths)
        )];
        if habit.condition.is_some() {
            lines.push("  They have a known cause of drift, so its `when` asks for that cause.".to_owned());
        }
        lines.extend(
            habit.protected.map(|kind| format!("  It is off, because it hides changes to {}.", protected(kind))),
        );
        if !habit.exceptions.is_empty() {
            lines.push("  These do not, so `except` lists them. Take out any that only forgot:".to_owned());
        }
        let (shown, rest) = view.abridged(&habit.exceptions, LISTED);
        lines.extend(
            shown
                .iter()
                .map(|(directory, address)| format!("    {}:{address}", view.path(directory)))
                .chain(rest.map(|rest| format!("    {rest}"))),
        );
        lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    }
    writeln!(out)
}
