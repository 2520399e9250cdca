//! Why a path cannot go into `ignore_changes`.

use thiserror::Error;

use crate::language::syntax::AttrPath;

#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum Refusal {
    #[error("the type has no `{0}`")]
    Missing(AttrPath),

    #[error("`{0}` is computed by the provider, so ignoring it has no effect")]
    ComputedOnly(AttrPath),

    #[error("`{whole}` is a set, which can only be ignored whole")]
    InsideSet { whole: AttrPath },

    #[error("`{whole}` has no such part as `{written}`")]
    NoSuchPart { written: AttrPath, whole: AttrPath },

    #[error("`{written}` does not do what it seems to; the spelling that works is `{right}`")]
    Misspelt { written: AttrPath, right: AttrPath, terraform_rejects: bool },

    #[error("`{whole}` is an object, so `{written}` would ignore all of it, and no spelling ignores only that key")]
    KeyOfObject { written: AttrPath, whole: AttrPath },

    #[error("a key has no wildcards, so `{0}` would ignore only a key with a `*` in its name")]
    WildcardKey(AttrPath),

    #[error("`{0}` is a meta-argument, not an attribute")]
    MetaArgument(AttrPath),
}
