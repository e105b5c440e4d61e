//! What the user is asked, as the tray app, the extension's panel, the command line and an MCP client show it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::worker::TabId;

/// Only `id`, `agent`, `site` and `tool` are ever written to disk. The rest is in the memory of the host that asks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct UserRequest {
    pub id: String,
    pub agent: String,
    /// Several are joined by commas. A question about no tab has none.
    pub site: String,
    /// `ask_user` for a question, which takes an answer in words.
    pub tool: String,
    /// What the agent wants to do, such as `click the button "Pay"`, or its question. What stands in quotation marks is
    /// the page's or the agent's. It may have many lines.
    pub summary: String,
    /// Whether "always" is among the choices.
    pub can_always: bool,
    /// Why the user is asked, in Tabrein's own words.
    pub reasons: Vec<String>,
    /// What the page shows of the matter. All of it is the page's own words, which may be untrue.
    pub page: Vec<Quote>,
    /// The buttons, in the order in which they stand.
    pub choices: Vec<Choice>,
    /// A small redacted JPEG, in base64, with the control marked.
    pub picture: Option<String>,
    /// The tab that Show tab leads to.
    pub tab: Option<TabId>,
}

/// Such as the page's title, the record, an amount, or a field with its value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Quote {
    pub label: String,
    /// It may be long, and have many lines.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Choice {
    pub verdict: Verdict,
    /// Such as "Allow for now".
    pub label: String,
    /// A sentence on what it grants, and for how long.
    pub meaning: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Once,
    Always,
    Deny,
}

/// A kind of action that cannot be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Irreversible {
    Pay,
    /// Publishing and posting too.
    Send,
    Delete,
    /// Giving someone access.
    Grant,
}

impl Irreversible {
    pub const ALL: [Self; 4] = [Self::Pay, Self::Send, Self::Delete, Self::Grant];

    /// What follows "to" or "may".
    pub fn verb(self) -> &'static str {
        match self {
            Self::Pay => "pay",
            Self::Send => "send or publish",
            Self::Delete => "delete",
            Self::Grant => "grant access",
        }
    }
}
