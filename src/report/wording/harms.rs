//! Why no entry is offered for a change, and what to do in its place.

use std::path::Path;

use super::planned::data_address;
use crate::commands::check::Relocation;
use crate::language::syntax::expression::quote;
use crate::plan::DestroyedCredential;
use crate::report::model::{MoveReason, WordedMove};
use crate::rules::Harm;
use crate::system::prose::some_of;

/// A few words, for the line of the change.
pub(super) fn harm_cause(harm: &Harm) -> Option<String> {
    Some(match harm {
        Harm::Shifted(_) => "the instances have shifted under count".to_owned(),
        Harm::MockOutput { dependency, is_applied: false } => {
            format!("comes from the mock_outputs of dependency.{dependency}")
        }
        Harm::MockOutput { dependency, is_applied: true } => {
            format!("replaces a value from the mock_outputs of dependency.{dependency}")
        }
        Harm::NewToken { source, .. } => format!("comes from {}", data_address(source)),
        Harm::SideEffect => "a side effect of the replacement".to_owned(),
        Harm::LocksOut(_) | Harm::WholeDocument { .. } => return None,
    })
}

/// `list` are the paths that an entry would have.
pub(super) fn harm_advice(harm: &Harm, list: &str) -> String {
    let then = |cure: &Option<&str>| cure.map(|cure| format!(" {cure}")).unwrap_or_default();
    match harm {
        Harm::Shifted(counted) => format!(
            "The instances of {counted} have shifted under count. With an entry for {list}, Terraform would keep and destroy the wrong objects. Use for_each and `moved` blocks."
        ),
        Harm::MockOutput { is_applied: false, .. } => format!(
            "The new {list} is from mock_outputs, so do not apply this plan. Apply the dependency first, and take out skip_outputs if it is set."
        ),
        Harm::MockOutput { is_applied: true, .. } => format!(
            "An earlier apply took {list} from mock_outputs, and an entry would keep that value. Apply this plan, and set mock_outputs_allowed_terraform_commands."
        ),
        Harm::LocksOut(DestroyedCredential { address, what }) => format!(
            "An entry could lock you out. The plan destroys the old {what} in {address}, and with {list} ignored, the resource would take only that one. Keep {address} as it is, or let the change through."
        ),
        Harm::NewToken { source, cure } => format!(
            "{} gives a new token in every plan, so no apply ends this. An entry for {list} would keep an old token, which expires.{}",
            data_address(source),
            then(cure)
        ),
        Harm::SideEffect => {
            format!("{list} differs only because the resource is replaced. Deal with what forces that.")
        }
        Harm::WholeDocument { cure } => format!(
            "{list} is one JSON text, and an entry hides changes to all of it. So none is written unless --accept names it as ADDRESS:PATH.{}",
            then(cure)
        ),
    }
}

pub(super) fn relocation(relocation: &Relocation, root: &Path) -> WordedMove {
    let (reason, blocks, advice) = match relocation {
        Relocation::Renamed(rename) => {
            let rest = match &rename.different[..] {
                [] => String::new(),
                names => format!(" A plan will still change {}.", some_of(names)),
            };
            let advice = format!(
                "{} and {} look like one object.{rest} To keep it, add this to the root module:",
                rename.old, rename.new
            );
            (MoveReason::Renamed, &rename.blocks, advice)
        }
        Relocation::Shifted { counted, keys, blocks } => {
            let cure = if blocks.is_empty() {
                "Put the list back in its old order, or use for_each with a `moved` block for each instance that stays."
                    .to_owned()
            } else {
                let keys: Vec<_> = keys.iter().map(|key| quote(key)).collect();
                format!(
                    "To keep them, replace count with for_each over the keys {}, and add this to the root module:",
                    some_of(&keys)
                )
            };
            let advice = format!(
                "The instances of {counted} have shifted under count, so the plan changes objects that only got another index. {cure}"
            );
            (MoveReason::Shifted, blocks, advice)
        }
    };
    WordedMove { root: root.to_owned(), reason, advice, blocks: blocks.clone() }
}
