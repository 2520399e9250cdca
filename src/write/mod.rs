//! The last three passes: [`route`] gives each proposal one destination, [`verify`] makes the new
//! texts and reads them again, and [`commit`] writes them.

pub mod batch;
pub mod commit;
pub mod destinations;
pub mod drafts;
pub mod fixes;
pub mod following;
pub mod generate_blocks;
pub mod obstacle;
pub mod route;
pub mod unit_files;
pub mod vendoring;
