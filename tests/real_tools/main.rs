//! Tests that need the real Terraform, OpenTofu, Terragrunt, providers and clients. They fail if
//! `scripts/install-tools` has not been run, and they talk only to loopback.

mod action;
mod adopt;
mod adopt_generated;
mod adopt_imports;
mod argument_limits;
mod bases;
mod clients;
mod drift;
mod editing;
mod estates;
mod fetch;
mod generated;
mod lifecycle;
mod manual;
mod masked_edits;
mod modules;
mod moto;
mod moves;
mod neovim;
mod packaging;
mod planning;
mod pre_commit;
mod providers;
mod recipes;
mod release;
mod rule_names;
mod runner;
mod schemas;
mod settle;
mod settle_folder;
mod settle_tools;
#[path = "../support/mod.rs"]
mod support;
mod terragrunt;
mod tools;
mod upstream;
mod workflows;
mod working_directory;
