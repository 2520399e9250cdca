//! `--tag`: where each provider keeps its tags, and who sets them.

pub mod providers;
pub mod resources;
pub mod setters;
