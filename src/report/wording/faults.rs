//! The errors of an analysis.

use super::words::{self, Words};
use crate::engine::{Fault, FaultKind};
use crate::language::fields::Mistake;
use crate::system::problem::Problem;

impl Words<'_> {
    pub(super) fn fault(self, fault: Fault) -> Problem {
        let problem = match fault.kind {
            FaultKind::Found(problem) => problem,
            FaultKind::UnknownSkip(unknown) => Problem::new(unknown),
            FaultKind::Unrefreshed { file, error } => Problem::in_file(&file, error),
            FaultKind::Refused { rule, path, resource_type, refusal, repair } => {
                let asker = rule.map_or_else(|| "add".to_owned(), |id| format!("rule {id}"));
                let message = format!("{asker} cannot ignore `{path}` on {resource_type}: {refusal}");
                Problem::new(Mistake::new(message, words::repair(&repair)))
            }
            FaultKind::RemotePattern(pattern) if self.run.options.vendors => Problem::new(Mistake::new(
                format!(
                    "`{pattern}` leads into a module that --vendor cannot copy, because its source is not a remote address"
                ),
                "For a source under .terraform, use --installed in its place. For an absolute path, run on that folder.",
            )),
            FaultKind::RemotePattern(pattern) => Problem::new(Mistake::new(
                format!("`{pattern}` leads into a remote module, which needs --installed or --vendor"),
                "With --vendor, the change can be committed. With --installed, it goes under .terraform.",
            )),
            FaultKind::NamedTwice(address, path) => Problem::new(Mistake::new(
                format!("both --accept and --adopt name the change to {path} of {address}"),
                "Choose one answer for it. Narrow the other flag, with an exact ADDRESS or with ADDRESS:PATH.",
            )),
            FaultKind::MalformedSkip => Problem::new(Mistake::new(
                "a skip comment takes rule ids",
                "Write # tfsteady-skip: ID[, ID] or # tfsteady-skip: all. A note can follow after ` -- `.",
            )),
            FaultKind::WrongRoot { plan, root, missing } => {
                let message = format!("does not belong to `{}`, which has no {missing}", self.path(&root));
                let help = "As PATH, pass the root module or unit in which the plan was made. If the code has changed since, plan again.";
                Problem::in_file(&plan, Mistake::new(message, help))
            }
            FaultKind::NoRoot { plan, root } => {
                let message = format!(
                    "is taken for the plan of `{}`, but there is no root module or unit there",
                    self.path(&root)
                );
                let help = "As PATH, pass the root module or unit in which the plan was made. With --plan DIR, DIR/<path>/tfplan.json is the plan of PATH/<path>.";
                Problem::in_file(&plan, Mistake::new(message, help))
            }
            FaultKind::UnreadableChange { plan, address } => {
                let message = format!("has a change to {address} that cannot be read");
                Problem::in_file(&plan, Mistake::new(message, "Make the file again with `terraform show -json`."))
            }
        };
        match fault.place {
            Some(place) => Problem { file: Some(place.file), location: Some(place.location.into()), ..problem },
            None => problem,
        }
    }
}
