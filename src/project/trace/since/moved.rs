//! The addresses that an instance may have had, by the `moved` blocks on the way to it.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::evaluation::AddressStep;
use crate::config::terraform::{Outline, written_address};

/// `moved` blocks may form a cycle, or one that grows.
const MOST_ADDRESSES: usize = 64;

/// The `moved` blocks of one module, by the first step of their `to`.
#[derive(Default)]
pub(super) struct MovedBlocks(HashMap<AddressStep, Vec<AddressMove>>);

struct AddressMove {
    from: Vec<AddressStep>,
    to: Vec<AddressStep>,
}

impl MovedBlocks {
    pub fn of(outline: &Outline) -> Self {
        let mut all = Self::default();
        for block in outline.files.iter().flat_map(|file| file.document.blocks("moved")) {
            let [from, to] =
                ["from", "to"].map(|end| AddressStep::all_in(&written_address(block, end).unwrap_or_default()));
            if let Some(first) = to.first() {
                all.0.entry(first.clone()).or_default().push(AddressMove { from, to });
            }
        }
        all
    }

    fn sources(&self, address: &[AddressStep]) -> Vec<Vec<AddressStep>> {
        let Some(first) = address.first() else { return Vec::new() };
        let whole = AddressStep { key: None, ..first.clone() };
        let blocks = [first, &whole].into_iter().filter_map(|step| self.0.get(step)).flatten();
        blocks.filter_map(|block| block.source_of(address)).collect()
    }
}

impl AddressMove {
    fn source_of(&self, address: &[AddressStep]) -> Option<Vec<AddressStep>> {
        let (moved, below) = address.split_at_checked(self.to.len())?;
        let (mut from, mut to) = (self.from.clone(), self.to.clone());
        // Without a key at either end, the block moves every instance, and each keeps its key.
        if let (Some(from), Some(to), Some(moved)) = (from.last_mut(), to.last_mut(), moved.last())
            && from.key.is_none()
            && to.key.is_none()
        {
            (from.key, to.key) = (moved.key.clone(), moved.key.clone());
        }
        (to == moved).then(|| [&from, below].concat())
    }
}

/// The address itself comes first. `modules` has the blocks of the root module, and then those of each call on the way.
pub(super) fn former_addresses(address: &[AddressStep], modules: &[&MovedBlocks]) -> IndexSet<Vec<AddressStep>> {
    let mut all = IndexSet::from([address.to_vec()]);
    for (depth, blocks) in modules.iter().enumerate().rev() {
        let mut next = 0;
        while let Some((outer, inner)) = all.get_index(next).and_then(|each| each.split_at_checked(depth))
            && all.len() < MOST_ADDRESSES
        {
            let sources: Vec<_> = blocks.sources(inner).into_iter().map(|inner| [outer, &inner].concat()).collect();
            all.extend(sources);
            next += 1;
        }
    }
    all
}
