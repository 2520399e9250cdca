//! One file for each place that a change can be written to, or for each side of a large one.

mod included_file;
mod own_file;
mod provider_ignore_tags;
mod stack_template;
mod unit_block;
mod unit_caches;
mod unit_upgrades;
mod unit_working_directory;
mod vendored_copy;
