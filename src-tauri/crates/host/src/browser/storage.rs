//! What must outlive the host, kept by the extension. A `durable` entry is on disk, and holds nothing of any page; the
//! others are in the browser's memory.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tabrein_protocol::worker::{Load, LoadAll, Store};

use crate::browser::error::Outcome;
use crate::browser::link::Link;

pub async fn load<T: DeserializeOwned + Default>(link: &Link, key: &str, durable: bool) -> Outcome<T> {
    let stored = link.send(Load { key: key.to_owned(), durable }).await?;
    Ok(stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
}

pub async fn load_all<T: DeserializeOwned>(link: &Link, prefix: &str, durable: bool) -> Outcome<Vec<T>> {
    let stored = link.send(LoadAll { prefix: prefix.to_owned(), durable }).await?;
    Ok(stored.iter().filter_map(|json| serde_json::from_str(json).ok()).collect())
}

pub async fn store(link: &Link, key: &str, durable: bool, value: impl Serialize) -> Outcome<()> {
    link.send(Store { key: key.to_owned(), durable, value: serde_json::json!(value).to_string() }).await
}
