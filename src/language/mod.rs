//! The Terraform language: its syntax, addresses and expressions, and edits to its text. It opens no file.

pub mod address;
pub mod edit;
pub mod eval;
pub mod fields;
pub mod lifecycle;
pub mod secrets;
pub mod syntax;
pub mod wildcard;
