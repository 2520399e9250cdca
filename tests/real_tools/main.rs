//! Tests that need the real Terraform, OpenTofu, Terragrunt, providers and clients. They fail if
//! `scripts/install-tools` has not been run, and they talk only to loopback.

#[path = "../support/mod.rs"]
mod support;
mod tools;

mod bases;
mod clients;
mod generated;
mod moto;
mod planning;
mod providers;
mod release;
mod rule_names;
mod runner;
mod upstream;

mod action;
mod adopt;
mod adopt_generated;
mod adopt_imports;
mod argument_limits;
mod drift;
mod editing;
mod estates;
mod fetch;
mod lifecycle;
mod manual;
mod masked_edits;
mod modules;
mod moves;
mod neovim;
mod packaging;
mod pre_commit;
mod recipes;
mod schemas;
mod settle;
mod settle_folder;
mod settle_tools;
mod terragrunt;
mod workflows;
mod working_directory;
