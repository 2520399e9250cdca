pub mod habit;
pub mod habits;
pub mod settings;
pub mod survey;
