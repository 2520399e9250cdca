pub mod providers;
pub mod resources;
pub mod setters;
