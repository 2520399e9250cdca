//! A short, stable name for a text.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha1::{Digest, Sha1};

/// SHA-1 in URL-safe base64, which is how Terragrunt names the folders of its cache.
pub fn digest(text: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(Sha1::digest(text))
}
