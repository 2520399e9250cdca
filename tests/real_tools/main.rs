//! Tests that need the real Terraform, OpenTofu, Terragrunt, providers and clients. They fail if
//! `scripts/install-tools` has not been run, and they talk only to loopback.

#[path = "../support/mod.rs"]
mod support;
mod tools;

mod clients;
mod runner;

mod action;
mod drift;
mod editing;
mod moto;
mod neovim;
mod packaging;
mod planning;
mod pre_commit;
mod providers;
mod rule_names;
mod schemas;
mod terragrunt;
mod upstream;
mod workflows;
