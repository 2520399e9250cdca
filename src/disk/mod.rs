//! Reading and writing files.

mod interrupt;
mod read;
mod write;

pub use interrupt::Interrupts;
pub use read::{Disk, Entry, EntryKind, ReadError, is_stdin, read_dump, read_stdin, visible_files};
pub use write::{Change, has_other_names, write_all};
