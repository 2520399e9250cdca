//! Reading and writing files.

mod read;
mod write;

pub use read::{Disk, Entry, EntryKind, ReadError, is_stdin, read_dump, read_stdin, visible_files};
pub use write::{Change, write_all};
