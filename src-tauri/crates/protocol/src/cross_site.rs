//! What the guard between sites asks of the browser: signs of a sign-in, and a say in each page load.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Raw;
use crate::script::ScriptCommand;
use crate::typescript::commands;
use crate::worker::TabId;

commands! {
    ScriptCommand;
    /// The entries of local and session storage, and the names of databases. No value leaves the page.
    StorageNames {} -> Vec<StorageName>;
}

pub use of_worker::{AnswerLoad, FindCredentials, FindStorageNames};

pub(crate) mod of_worker {
    use super::*;
    use crate::worker::WorkerCommand;

    commands! {
        WorkerCommand;
        /// For a domain with its subdomains. Nothing if the browser withholds that from the extension.
        FindCredentials { domain: String } -> Option<Credentials>;
        /// Empty if the document has left, or does not answer at once.
        FindStorageNames { tab: TabId, document: String } -> Vec<StorageName>;
        AnswerLoad { id: u32, allow: bool } -> ();
    }
}

#[derive(Deserialize, TS)]
pub struct StorageName {
    pub name: Raw,
    pub holds_token: bool,
}

#[derive(Default, Deserialize, TS)]
pub struct Credentials {
    pub cookies: Vec<CookieSign>,
    /// A request has been seen to go there with an `Authorization` header.
    pub is_authorized: bool,
}

#[derive(Deserialize, TS)]
pub struct CookieSign {
    pub name: Raw,
    pub http_only: bool,
    /// A hash of the value, which only tells whether that has changed.
    pub digest: u32,
}

/// With this, the worker puts each page load in a tab to the host before it is sent. Where it cannot hold a load, as in
/// a popup, it has the browser refuse by these lists, and asks afterwards.
#[derive(Clone, Serialize, TS)]
pub struct LoadRules {
    /// Domains, each with its subdomains, and with `:port` if only that is blocked.
    pub blocked: Vec<String>,
    /// If given, no other domain is loaded unasked.
    pub permitted: Option<Vec<String>>,
}

/// A page load that waits for `AnswerLoad`.
#[derive(Debug, Deserialize, TS)]
pub struct PageLoad {
    pub id: u32,
    pub tab: TabId,
    /// The tab that the agent acted in, if that has opened this one.
    pub opener: Option<TabId>,
    pub url: Raw,
    /// Where the load began, before any redirect.
    pub first_url: Raw,
    /// The addresses of the frames of the tab that it comes from, the top one first.
    pub sources: Vec<Raw>,
    /// A page has started it, and not the browser.
    pub is_by_page: bool,
    /// The browser has refused it already, and keeps its address in the tab's history.
    pub is_in_history: bool,
    pub is_frame: bool,
    pub is_get: bool,
}
