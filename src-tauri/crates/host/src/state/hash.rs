//! Hashes that stand for a call in files, so they must not change between releases.

use serde_json::Value;
use sha2::{Digest, Sha256};

/// The SHA-256, in hex, of `("one", "two")`: each part as a JSON string.
pub fn hash_of(parts: &[&str]) -> String {
    let parts: Vec<_> = parts.iter().map(|&part| Value::from(part).to_string()).collect();
    format!("{:x}", Sha256::digest(format!("({})", parts.join(", "))))
}
