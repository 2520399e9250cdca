//! What an analysis returns. None of it is a sentence.

mod habit;
mod place;
mod role;

mod planned;

mod observations;
mod proposal;

pub use habit::{Habit, Share, SurveyedResource, UsableEntry};
pub use observations::{
    Fault, FaultKind, Gap, GapCause, ListedEntry, ListedSetting, Needs, Note, NoteKind, Observations, Signs,
    StaysIgnored, Suggestion, Tally, VendorEvent, VendorNote, Withheld,
};
pub use place::{BlockName, Place, Subject};
pub use planned::{
    Acceptance, Command, DataSource, Entries, Hesitation, PlannedAttribute, PlannedChange, Reach, Unplanned,
};
pub use proposal::{
    Action, Cause, Decision, EntryFault, Held, Holder, Judgement, Proposal, ProviderEdit, ProviderText, Reason,
    RepairStep, RuleOrCheck, Staleness, Stance, Testimony, Write,
};
pub use role::{Obstacle, Overriding, Role, Unwanted};
