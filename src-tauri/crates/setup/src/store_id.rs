//! The ids that a store has given the extension, which the host allows beside the pinned one.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tabrein_messages::t;

use crate::EXTENSION_ORIGIN;

/// Set by `cargo xtask package --store-id`, so that a store's users need type nothing.
const BUILT_IN: Option<&str> = option_env!("TABREIN_STORE_IDS");

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct StoreId(String);

#[derive(Debug, thiserror::Error)]
#[error("{}", t!("setup-bad-store-id"))]
pub struct BadStoreId;

impl TryFrom<String> for StoreId {
    type Error = BadStoreId;

    fn try_from(id: String) -> Result<StoreId, BadStoreId> {
        let is_id = id.len() == 32 && id.bytes().all(|letter| (b'a'..=b'p').contains(&letter));
        if is_id { Ok(StoreId(id)) } else { Err(BadStoreId) }
    }
}

impl FromStr for StoreId {
    type Err = BadStoreId;

    fn from_str(id: &str) -> Result<StoreId, BadStoreId> {
        id.to_owned().try_into()
    }
}

/// A host manifest's `allowed_origins`.
pub(crate) fn origins(chosen: &[StoreId]) -> Vec<String> {
    let built_in = BUILT_IN.unwrap_or_default().split(',').filter_map(|id| id.parse().ok());
    let mut origins = vec![EXTENSION_ORIGIN.to_owned()];
    for StoreId(id) in built_in.chain(chosen.iter().cloned()) {
        let origin = format!("chrome-extension://{id}/");
        if !origins.contains(&origin) {
            origins.push(origin);
        }
    }
    origins
}
