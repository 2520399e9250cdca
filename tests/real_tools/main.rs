//! Tests that need the real Terraform, OpenTofu, Terragrunt, providers and clients. They fail if
//! `scripts/install-tools` has not been run, and they talk only to loopback.

#[path = "../support/mod.rs"]
mod support;
mod tools;

mod editing;
