//! What any program needs from the machine: files and their text, paths, processes, and errors.

pub mod digest;
pub mod disk;
pub mod git;
pub mod limits;
mod lines;
pub mod lock;
pub mod memo;
pub mod memory;
pub mod paths;
pub mod problem;
pub mod process;
pub mod progress;
pub mod prose;
pub mod shortcuts;
pub mod text;
pub mod uri;
