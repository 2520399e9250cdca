//! The command line: arguments become a checked request, and the outcome a report and a status.

mod args;
mod commands;
mod invocation;
mod job;
mod output;
mod request;
mod settle;

pub use commands::run;
