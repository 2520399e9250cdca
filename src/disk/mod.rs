//! Reading and writing files.

mod read;
mod write;

pub use read::{Disk, Entry, EntryKind, ReadError, read_dump, read_stdin};
pub use write::{Change, write_all};
