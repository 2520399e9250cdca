//! Which directories and files a run is about, and the settings that hold in each.

mod exclude;
mod filter;
mod scope;
mod settings;
mod walk;

pub use exclude::Excludes;
pub use scope::Scope;
pub use settings::{Configurations, Settings};
pub use walk::{Directory, Listed, Standing, Walker};
