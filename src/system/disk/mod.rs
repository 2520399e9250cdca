//! Reading and writing files.

mod interrupt;
mod modes;
mod open;
mod read;
mod spill;
mod write;

pub use interrupt::Interrupts;
pub use modes::{is_executable, private_directory, set_executable};
pub use open::{DirectoryEntry, EntryKind};
pub use read::{Disk, Listing, ReadError, read_dump, read_stdin, visible_files};
pub use spill::{SpillFile, StoredBytes};
pub use write::{FileChange, FileKind, has_other_names, is_staged_file, write_all};
