//! One piece of configuration at a time: a Terraform module, a Terragrunt unit or stack, a provider's schema, and
//! the forms in which tfsteady stores an override or a vendored copy.

pub mod document;
pub mod overrides;
pub mod schema;
pub mod terraform;
pub mod terragrunt;
pub mod vendor;
pub mod version;
