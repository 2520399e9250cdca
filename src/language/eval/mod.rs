//! The one evaluator of HCL expressions, for Terraform and for Terragrunt.
//!
//! It is lazy, and what it cannot know is unknown. It runs no command and reads no environment: names
//! and files come from its [`Resolver`]. The evaluator of `hcl-rs` does not fit, because it evaluates
//! arguments eagerly and has no way to say "unknown".

mod mentions;
mod unresolved;

mod trail;
mod value;

mod types;
mod typing;

mod collections;
mod decode;
mod numbers;
mod operators;
mod strings;

mod evaluator;

mod branch;
mod hidden_types;

mod calls;
mod computation;
mod expression;
mod members;
mod partial;
mod patterns;
mod template;
mod tracing;
mod traversal;

pub use collections::merge;
pub use computation::Whole;
pub use evaluator::{Bindings, Evaluator, Resolver};
pub use mentions::Mention;
pub use partial::{Piece, spellings};
pub use tracing::{ReadAs, UnknownRead, merge_traced};
pub use trail::{Anchor, Derivation, ItemKey, TrailNode, ValuePlace, WriteKind, WritePlace};
pub use types::Type;
pub use unresolved::{Branch, FrameId, Unknown, Unresolved, fault, unknown};
pub use value::{CollectionKind, Eval, Members, Namespace, Value};
