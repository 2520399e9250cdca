//! Remarks that do not affect the exit status.

use super::words::{Words, left_out};
use crate::analyze::{self, Acceptance, Command, NoteKind, Reach, StaysIgnored};
use crate::report::model::Note;

impl Words<'_> {
    pub fn note(self, note: analyze::Note) -> Note {
        let message = match note.kind {
            NoteKind::StraySkip => "This skip comment has no effect. Put it directly above a resource, or inside one.".to_owned(),
            NoteKind::NothingMatched => "No resource matches the --resource pattern.".to_owned(),
            NoteKind::LeftOutPath(path, why) => format!("{} {}, so it was not checked.", self.path(&path), left_out(why)),
            NoteKind::OnlyOverridden(module) => format!("{} is left as it is: the units that use it get overrides.", self.path(&module)),
            NoteKind::OnlyIncluded(file) => {
                format!("{} is left as it is: the units below include it, and would all inherit an override.", self.path(&file))
            }
            NoteKind::UnknownType { rule, resource_type, nearest } => {
                let guess = nearest.map(|nearest| format!(" Did you mean `{nearest}`?")).unwrap_or_default();
                format!("The rule {rule} names `{resource_type}`, which is neither in the project nor in a schema.{guess}")
            }
            NoteKind::SetsKey { address, path } => {
                format!("{address} sets {path} itself. Once it is ignored, a change to that value is no longer applied.")
            }
            NoteKind::StaysIgnored { address, path, why } => {
                let why = match why {
                    StaysIgnored::ByModule => "the module itself lists it".to_owned(),
                    StaysIgnored::Under(parent) => format!("{parent} is listed"),
                    StaysIgnored::ByAll => "ignore_changes is `all`".to_owned(),
                };
                format!("{path} stays ignored on {address}, because {why}.")
            }
            NoteKind::ImportUnchecked { resource_type } => {
                format!("No schema covers {resource_type}, so its imported values were not checked. Pass --schema.")
            }
            NoteKind::BrokenValues(file) => format!("{} cannot be read, so the values in it count as unknown.", self.path(&file)),
            NoteKind::RefreshOnlyPlan => {
                "The plan records outside changes but reverts none. If it was made with -refresh-only, make a normal plan.".to_owned()
            }
            NoteKind::PartialPlan(root) => format!(
                "The plan of `{}` leaves resources out, as after -target. Nothing is written on its evidence alone, but --accept ADDRESS:PATH works.",
                self.path(&root)
            ),
            NoteKind::MayBeLasting => format!(
                "A change from the configuration is either an edit, or one that comes back in every plan. --accept ADDRESS:PATH ignores one of them. If you have applied this configuration and changed nothing since, run: {}",
                self.command(&Command::Applied, Reach::Plain)
            ),
            NoteKind::IdleAccept(accept, acceptance) => {
                let why = match acceptance {
                    Acceptance::NoAddress => "matches no address in the plan",
                    Acceptance::NoChange if accept.path.is_some() => "writes nothing, because the plan does not change that attribute",
                    Acceptance::NoChange => "writes nothing, because the plan changes no attribute there",
                    Acceptance::AlreadyIgnored => "writes nothing, because the change is ignored already",
                    Acceptance::FromConfiguration => {
                        "writes nothing, because the change may be an edit of yours. Add --applied, or name the attribute as ADDRESS:PATH"
                    }
                    Acceptance::Held => "writes nothing, because the change needs a decision. Its finding says which",
                    Acceptance::Protected => "writes nothing, because the change is protected",
                };
                format!("--accept {accept} {why}.")
            }
            NoteKind::NoSchemas => "The providers' schemas could not be read, so the bundled ones were used.".to_owned(),
            NoteKind::HardLink(file) => {
                format!("{} had a second hard link. The file was replaced, so its other name keeps the old text.", self.path(&file))
            }
        };
        Note { place: note.place, message }
    }
}
