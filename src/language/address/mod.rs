//! Addresses of resources and modules, and patterns that match them. Each is parsed once.

mod full;
mod instance;
mod module;
mod pattern;
mod resource;

pub use full::{Address, Endpoint, keyed_names, split_outside_keys, without_keys};
pub use instance::InstanceAddress;
pub use module::ModulePath;
pub use pattern::ResourcePattern;
pub use resource::ResourceAddress;
