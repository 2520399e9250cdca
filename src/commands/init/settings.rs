//! The `.tfsteady.hcl` that `init` writes.

use std::path::Path;

use super::habit::{Habit, HabitShare};
use crate::language::edit::aligned;
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::expression::quote;
use crate::rules::{ListElement, NewRule, list_argument};
use crate::system::disk::FileChange;
use crate::system::paths::relative;
use crate::system::text::Text;

const WITH_RULES: &str =
    "# Settings for tfsteady. Each rule holds new code to what most resources of a type ignore already.\n";
const WITHOUT_RULES: &str = "# Settings for tfsteady. `tfsteady rules` lists the rules that `select` can turn on.\n";

/// `None` if the file would say nothing.
pub fn first_settings(file: &Path, outer: Option<&Path>, excludes: &[String], habits: &[Habit]) -> Option<FileChange> {
    if habits.is_empty() && excludes.is_empty() {
        return None;
    }
    let base = file.parent().unwrap_or(file);
    let mut settings: String =
        outer.iter().map(|outer| format!("extend = {}\n", quote(&relative(outer, base)))).collect();
    if !excludes.is_empty() {
        settings +=
            &list_argument("", "exclude", &excludes.iter().map(|glob| ListElement::string(glob)).collect::<Vec<_>>());
    }
    if habits.is_empty() {
        settings += "select = []\n";
    }
    let heading = if habits.is_empty() { WITHOUT_RULES } else { WITH_RULES };
    let parts = [heading.to_owned(), settings].into_iter().chain(habits.iter().map(|habit| rule(habit, base)));
    let text = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
    Some(FileChange::new(file, None, Some(aligned(&Text::new(text)))))
}

fn rule(habit: &Habit, base: &Path) -> String {
    let listed = |HabitShare { resource_type, followers, total }: &HabitShare| {
        ListElement(quote(resource_type), (habit.shares.len() > 1).then(|| format!("{followers} of {total}")))
    };
    let subject = if habit.paths.len() > 1 { "these" } else { "this" };
    let mut comment = format!("# {} of {} resources ignore {subject}.\n", habit.followers(), habit.total());
    if habit.protected.is_some() {
        comment +=
            "# It may hide a change to credentials, access or a safeguard, so it is off until `select` names it.\n";
    }
    let rule = NewRule {
        id: &habit.id,
        is_sensitive: habit.protected.is_some(),
        resources: habit.shares.iter().map(listed).collect(),
        when: habit.condition.as_deref(),
        lifecycle: &Lifecycle::ignoring(habit.paths.clone()),
        reason: &format!("We ignore {subject} on resources of this type."),
        except: habit
            .exceptions
            .iter()
            .map(|(directory, address)| format!("{}:{address}", relative(directory, base)))
            .collect(),
    };
    comment + &rule.text()
}
