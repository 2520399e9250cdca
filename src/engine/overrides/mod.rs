pub mod leftovers;
pub mod moves;
pub mod refresh;
