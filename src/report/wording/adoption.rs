//! Adopting a real value, and why that cannot be done.

use indexmap::IndexSet;

use super::words::Words;
use crate::config::terraform::FileLine;
use crate::engine::{AdoptionOffer, Place, SuggestedCommand};
use crate::plan::{Difference, differing_elements};
use crate::project::trace::{NotAdoptable, NotAdoptableCause, OtherReader, ReaderKind};
use crate::report::model::Offer;
use crate::system::prose::some_of;

impl Words<'_> {
    pub(super) fn line(self, at: &FileLine) -> String {
        format!("{}:{}", self.path(&at.file), at.line)
    }

    /// The lines that an adoption changes.
    pub(super) fn edited_lines<'p>(self, places: impl Iterator<Item = &'p Place>) -> String {
        let lines: IndexSet<_> =
            places.map(|place| format!("{}:{}", self.path(&place.file), place.location.line)).collect();
        some_of(&lines.into_iter().collect::<Vec<_>>())
    }

    pub(super) fn to_adopt(self, AdoptionOffer { patterns, places }: &AdoptionOffer) -> Offer {
        let command = SuggestedCommand::Adopt(patterns.clone());
        let (lines, flags) = (self.edited_lines(places.iter()), self.more_flags(&command).join(" "));
        let sentence = format!("To write the real value in {lines}, pass `{flags}`.");
        Offer { sentence, is_adoption: true, ..self.offer(format!("To adopt it in {lines}"), &command) }
    }

    pub(super) fn not_adoptable(self, NotAdoptable { cause, at }: &NotAdoptable) -> String {
        let place = at.as_ref().map_or_else(|| "the code".to_owned(), |at| self.line(at));
        match cause {
            NotAdoptableCause::Shared(readers) => {
                let readers: IndexSet<_> = readers.iter().map(|reader| self.reader(reader)).collect();
                let readers = some_of(&readers.into_iter().collect::<Vec<_>>());
                format!("The value in {place} also reaches {readers}. If only this one should change, give it a value of its own by hand.")
            }
            NotAdoptableCause::Computed => format!("The value is computed in {place}. Change that expression, or what goes into it, by hand."),
            NotAdoptableCause::FromResource => format!("In {place}, the value comes from another resource, a data source or a dependency. Change it there, or write the real value in its place by hand."),
            NotAdoptableCause::CommandLine => format!("The variable in {place} got its value from -var or TF_VAR_, or the plan is older than the code. Change the value where it is passed."),
            NotAdoptableCause::Environment => format!("In {place}, the value comes from the environment. Change it where that variable is set."),
            NotAdoptableCause::RemoteModule => format!("The value is fixed inside a remote module, in {place}, and no input changes it. Ask for an input in that module, or ignore the attribute."),
            NotAdoptableCause::GeneratedFile => format!("The value is in generated code, in {place}. Change what generates it."),
            NotAdoptableCause::OutsideProject => format!("The value is in {place}, which is outside this project. Edit it there by hand."),
            NotAdoptableCause::SeveralVariableFiles(files) => {
                let files = some_of(&files.iter().map(|file| self.path(file)).collect::<Vec<_>>());
                format!("The plan's variables fit each of {files}. Edit the right one by hand, or run `tfsteady settle` with its -var-file.")
            }
            NotAdoptableCause::Sensitive => format!("The value in {place} is sensitive, and a secret is never written. Change it by hand."),
            NotAdoptableCause::BrokenFile(file) => format!("{} has a syntax error or cannot be read, so the value in {place} is not known. Correct that file first.", self.path(file)),
            NotAdoptableCause::NoCode => "The code of this instance is not at hand. Run `terraform init`, or correct the files that cannot be read.".to_owned(),
            NotAdoptableCause::NotAsPlanned => format!("The value in {place} is not the one in the plan. Either the plan is older than the code, or the provider stores something else than it is given. Plan again, or edit it by hand."),
            NotAdoptableCause::Unwritable => format!("No simple edit to {place} gives the attribute its real value. Edit it by hand."),
            NotAdoptableCause::Invalid => format!("The real value would fail the condition in {place}. Change that first, or let the next apply revert the value."),
        }
    }

    fn reader(
        self,
        OtherReader { kind, name, root, variable_file, is_in_other_workspace, .. }: &OtherReader,
    ) -> String {
        let what = match kind {
            ReaderKind::Attribute => format!("another attribute of {name}"),
            ReaderKind::Count => format!("the instances of {name}"),
            ReaderKind::Call => format!("{name}, whose code is not at hand"),
            ReaderKind::Unreadable => format!("perhaps {name}, which cannot be read"),
            _ => name.clone(),
        };
        let root = root.as_ref().map(|root| format!(" in `{}`", self.path(root))).unwrap_or_default();
        let file = variable_file.as_ref().map(|file| format!(" with {}", self.path(file))).unwrap_or_default();
        let workspace = if *is_in_other_workspace { " in other workspaces" } else { "" };
        what + workspace + &root + &file
    }
}

/// What a finding says about a real value that is asked for.
pub(super) fn adopted(difference: &Difference, is_unset: bool, is_written: bool) -> String {
    let Difference { path, before, after, .. } = difference;
    let (says, does, has) = if is_written { ("said", "did", "had") } else { ("says", "does", "has") };
    match (before.as_str(), after.as_str()) {
        _ if !difference.parts.is_empty() => {
            format!("The real {path} is not what the code {says}: {}.", some_of(&difference.parts))
        }
        _ if before == after => format!("The real {path} is not what the code {says}."),
        _ if is_unset => format!("The real {path} is {before}, which the code {does} not say."),
        _ if let Some(lacking) = differing_elements(after)
            && !lacking.is_empty()
            && differing_elements(before) == Some("") =>
        {
            format!("The real {path} lacks {lacking}, which the code {has}.")
        }
        _ if differing_elements(after) == Some("") => {
            format!(
                "The real {path} also has {}, which the code {does} not.",
                differing_elements(before).unwrap_or(before)
            )
        }
        ("null", _) => format!("The real resource has no {path}, and the code {says} {after}."),
        (_, "null") => format!("The real {path} is {before}, and the code {does} not set it."),
        _ if difference.is_unknown => format!("The real {path} is {before}, and the plan gives it a new value."),
        _ => format!("The real {path} is {before}, and the code {says} {after}."),
    }
}
