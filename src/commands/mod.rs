//! One module for each command. Each implements [`Command`](crate::engine::Command), and returns its own result.

mod imported;
mod request;
mod tags;

pub mod add;
pub mod audit;
pub mod ignored;
pub mod init;
pub mod remove;

pub mod check;

pub mod settle;

#[cfg(test)]
mod tests;

pub use request::EditRequest;
