//! Bytes that are kept for later without taking memory.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Arc;

use crate::system::lock::Lock;

/// A temporary file without a name. No other program can find it, and it is gone however the process ends.
#[derive(Debug)]
pub struct SpillFile(Lock<File>);

/// Bytes in memory, or in a part of a [`SpillFile`].
#[derive(Debug)]
pub enum StoredBytes {
    InMemory(Vec<u8>),
    Spilled { file: Arc<SpillFile>, start: u64 },
}

impl SpillFile {
    pub fn new() -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self(Lock::new(tempfile::tempfile()?))))
    }
}

impl Default for StoredBytes {
    fn default() -> Self {
        Self::InMemory(Vec::new())
    }
}

impl StoredBytes {
    pub fn spill(&mut self, file: &Arc<SpillFile>) -> io::Result<()> {
        if let Self::InMemory(bytes) = self {
            let mut open = file.0.lock();
            let start = open.seek(SeekFrom::End(0))?;
            open.write_all(bytes)?;
            *self = Self::Spilled { file: Arc::clone(file), start };
        }
        Ok(())
    }

    /// `None` if they cannot be read back.
    pub fn get(&self, range: &Range<usize>) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::InMemory(bytes) => bytes.get(range.clone()).map(Cow::Borrowed),
            Self::Spilled { file, start } => {
                let (mut bytes, mut open) = (vec![0; range.len()], file.0.lock());
                open.seek(SeekFrom::Start(start + range.start as u64))
                    .and_then(|_| open.read_exact(&mut bytes))
                    .ok()?;
                Some(Cow::Owned(bytes))
            }
        }
    }
}
