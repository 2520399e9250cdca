//! What is taken for a secret, and how text that may hold one is made safe to print.

mod names;
mod shapes;

mod addresses;
mod commands;

mod lines;

pub use addresses::redact;
pub use commands::passes_a_secret;
pub use lines::{mask_output, mask_values};
pub use names::{has_secret_name, has_secret_reference, is_secret_name, secret_value_start, words};
pub use shapes::{has_token, hide_opaque};
