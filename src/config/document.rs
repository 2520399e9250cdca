//! Reads a file in native syntax.

use std::path::Path;

use crate::language::syntax::Document;
use crate::system::disk::Disk;
use crate::system::problem::Problem;

pub fn read_document(disk: &Disk, path: &Path) -> Result<Document, Problem> {
    let text = disk.read(path)?;
    Document::native(&text).map_err(|error| Problem::at(path, &text, error))
}
