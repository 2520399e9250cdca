//! Where an edit to a block goes.

pub mod generate_block;
pub mod in_place;
pub mod shared_override;
pub mod unit_override;

use super::obstacle::{Obstacle, Overriding, Role};
use crate::engine::proposal::{Holder, Judgement};
use crate::language::syntax::ItemId;

#[derive(Debug)]
pub enum Destination {
    InPlace,
    /// Into the heredoc of a `generate` block that a person wrote.
    Handwritten(ItemId),
    /// Into the override of ours: a unit's block, or a file in a copy of a module.
    Override,
    Nowhere(Obstacle),
}

impl Destination {
    /// For a change to what the block has.
    pub fn of_edit(judgement: &Judgement, holder: &Holder) -> Self {
        match (&judgement.obstacle, &holder.role) {
            (Some(obstacle), _) | (None, Role::Locked(obstacle)) => Self::Nowhere(obstacle.clone()),
            (None, Role::Own) => Self::InPlace,
            (None, Role::Handwritten(block)) => Self::Handwritten(*block),
            (None, Role::Managed(_)) => Self::of_override(judgement),
            (None, Role::Foreign) => Self::Nowhere(Obstacle::ModulesOwnList { file: holder.file.name.full.clone() }),
        }
    }

    /// For new entries and flags. If the block that decides may not be written, an override can take its place.
    pub fn of_entries(judgement: &Judgement, holder: &Holder, differs_by_dialect: bool) -> Self {
        if judgement.obstacle.is_some() || holder.role.is_writable() {
            return Self::of_edit(judgement, holder);
        }
        match &judgement.overriding {
            Overriding::Never | Overriding::OnlyExisting => Self::of_edit(judgement, holder),
            Overriding::Possible if differs_by_dialect => Self::Nowhere(Obstacle::Dialects),
            Overriding::Possible | Overriding::Blocked(_) => Self::of_override(judgement),
        }
    }

    pub fn of_override(judgement: &Judgement) -> Self {
        match (&judgement.obstacle, &judgement.overriding) {
            (Some(obstacle), _) | (None, Overriding::Blocked(obstacle)) => Self::Nowhere(obstacle.clone()),
            _ => Self::Override,
        }
    }
}
