//! Where a value is written, and why a condition is undecided.

use super::words::Words;
use crate::commands::check::Suggestion;
use crate::config::terraform::FileLine;
use crate::report::model::Undecided;
use crate::rules::Doubt;

const LISTED: usize = 4;

impl Words<'_> {
    pub(super) fn places(self, sources: &[FileLine]) -> String {
        let places = sources.iter().take(LISTED).map(|source| self.line(source));
        let more = if sources.len() > LISTED { " and elsewhere" } else { "" };
        places.into_iter().collect::<Vec<_>>().join(", ") + more
    }

    pub(super) fn undecided(self, suggestion: &Suggestion) -> Option<Undecided> {
        let side =
            |sources: &[FileLine]| if sources.is_empty() { "another use".to_owned() } else { self.places(sources) };
        let reason = match suggestion.doubt.as_ref()? {
            Doubt::Unknown(reason) => format!("It is undecided because {reason}."),
            Doubt::Disagreement(yes, no) => {
                format!("The module's callers disagree: the rule applies to {}, and not to {}.", side(yes), side(no))
            }
            Doubt::TooMany => "It has more callers and possible values than tfsteady tries.".to_owned(),
        };
        Some(Undecided {
            rule: suggestion.rule.clone(),
            place: suggestion.subject.place.clone(),
            block: suggestion.subject.block.clone(),
            reason,
        })
    }
}
