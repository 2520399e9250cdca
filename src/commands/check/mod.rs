pub mod drift;
pub mod plan;
