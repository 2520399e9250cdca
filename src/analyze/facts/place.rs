//! Where something is reported.

use std::path::{Path, PathBuf};

use crate::address::Address;
use crate::project::Host;
use crate::syntax::{Location, Span, Text};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: PathBuf,
    pub location: Location,
}

/// The resource that a finding is about.
#[derive(Debug, Clone)]
pub struct Subject {
    pub place: Place,
    /// With the calls that lead to it, if the place does not tell it from others.
    pub address: Address,
    /// The bytes of the place's file that stand for it.
    pub extent: Span,
}

impl Place {
    pub fn new(file: &Path, text: &Text, span: &Span) -> Self {
        Self { file: file.to_owned(), location: text.locate(span) }
    }

    pub fn of_host(host: &Host) -> Self {
        Self::new(&host.path, &host.text, &host.span)
    }
}
