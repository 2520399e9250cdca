//! One file for each command, or for each side of a large one.

mod add;
mod add_lifecycle;
mod adopt;
mod audit;
mod check_advice;
mod check_coverage;
mod check_entries;
mod check_plan;
mod check_plan_explained;
mod check_since;
mod check_unknown_callers;
mod check_values;
mod check_versions;
mod init;
