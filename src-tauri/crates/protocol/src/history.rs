//! What agents have done, for the user. All of it is redacted, and no agent is given any of it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// One call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HistoryEntry {
    /// That of its event in the activity log.
    pub micros: u64,
    pub agent: String,
    /// Calls of one connection have the same. Empty where that is not known.
    pub connection: String,
    pub tool: String,
    pub site: String,
    /// `ok`, or an error code.
    pub outcome: String,
    /// The title of the page.
    pub page: String,
    /// Such as `Clicked the button "Pay" in the row "INV-1002"`. It never holds what was typed.
    pub sentence: String,
    /// Such as "You allowed it".
    pub notes: Vec<String>,
}

/// Where an agent last worked in one browser.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Work {
    pub agent: String,
    /// When that was.
    #[ts(type = "number")]
    pub micros: u64,
    pub title: String,
    pub site: String,
    /// What it did there last.
    pub sentence: String,
    /// A JPEG in base64. A tab that the browser does not draw has none.
    pub picture: Option<String>,
}
