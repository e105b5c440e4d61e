//! What the user is asked, as the tray app, the extension's panel and the command line show it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct UserRequest {
    pub id: String,
    pub agent: String,
    /// Several are joined by commas. A question about no tab has none.
    pub site: String,
    /// `ask_user` for a question, which takes an answer in words.
    pub tool: String,
    /// What the agent wants to do, such as `click the button "Pay"`, or its question. It may quote a page.
    pub summary: String,
    /// Whether "always" means more than "once" here.
    pub can_always: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Once,
    Always,
    Deny,
}
