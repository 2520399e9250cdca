//! A plan's changes.

use super::words::Words;
use crate::address::Address;
use crate::analyze::{self, DataSource};
use crate::report::model::{PlannedAttribute, PlannedChange};

const DEFERRED: &str =
    "which is read only at apply because something that it depends on changes (depends_on on a module does that)";

impl Words<'_> {
    pub fn planned(self, change: analyze::PlannedChange) -> PlannedChange {
        let analyze::PlannedChange { action, address, place, reason, attributes } = change;
        let attributes = attributes.into_iter().map(|attribute| PlannedAttribute {
            difference: attribute.difference,
            cause: attribute.data_source.as_ref().map(data_source),
            command: attribute.command.map(|(command, reach)| self.command(&command, reach)),
            is_settled: attribute.is_settled,
        });
        PlannedChange { action, address, place, reason, attributes: attributes.collect() }
    }
}

fn data_source(source: &DataSource) -> String {
    let spelled = |Address { module, resource }: &Address| {
        format!("{module}{}data.{resource}", if module.is_root() { "" } else { "." })
    };
    match source {
        DataSource::Read(address) => format!("comes from data.{address}"),
        DataSource::Deferred(address) => format!("comes from {}, {DEFERRED}", spelled(address)),
        DataSource::MaybeDeferred(address) => format!("may come from {}, {DEFERRED}", spelled(address)),
    }
}
