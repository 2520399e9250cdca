//! The changes in a plan for which an entry is not the cure.

use crate::language::address::Address;
use crate::plan::DestroyedCredential;

/// Why an entry for a planned change would do harm, or nothing.
#[derive(Debug, Clone)]
pub enum Harm {
    /// The instances of the block at this address have shifted under `count`.
    Shifted(String),
    /// One of the values is in the `mock_outputs` of this dependency. `is_applied` if that is the real one.
    MockOutput { dependency: String, is_applied: bool },
    /// The resource would keep a credential that the plan destroys.
    LocksOut(DestroyedCredential),
    /// This data source gives a new token in every plan.
    NewToken { source: Address, cure: Option<&'static str> },
    /// It differs only because the instance is replaced.
    SideEffect,
    /// The entry would hide all of a JSON text.
    WholeDocument { cure: Option<&'static str> },
}

impl Harm {
    /// Whether it is so grave that neither a rule nor `--accept ADDRESS:PATH` writes the entry.
    pub fn holds_rules_back(&self) -> bool {
        matches!(self, Self::Shifted(_) | Self::MockOutput { .. } | Self::LocksOut(_))
    }

    /// Whether the real value is as wrong in the code as the entry is. One value inside a JSON text can be adopted.
    pub fn rules_out_adopting(&self) -> bool {
        !matches!(self, Self::WholeDocument { .. })
    }
}
