//! Commands to the page script that tell what a page and its user are doing.

use serde::Deserialize;
use ts_rs::TS;

use crate::editing::Copied;
use crate::model::NodeId;
use crate::script::ScriptCommand;
use crate::typescript::commands;

commands! {
    ScriptCommand;
    /// Starts to note changes, timers and animations, for `WaitForIdle`. With `requests`, also fetches. False if the
    /// probe that sees the page's timers is not there yet.
    Watch { requests: bool } -> bool;
    Unwatch {} -> ();
    WaitForIdle {} -> IdleState;
    /// Answers at the next change to the document, or after `limit_ms`.
    NextChange { limit_ms: u32 } -> ();
    /// Whether the user is typing in this document. If that is in `node`, it waits a moment for them to pause.
    IsUserTyping { node: Option<NodeId> } -> bool;
}

#[derive(Deserialize, TS)]
pub struct IdleState {
    /// The document has begun to navigate away.
    pub leaving: bool,
    pub busy: bool,
    /// How long after the question the last frame began, in which nothing changed.
    pub still_from_ms: f64,
    pub copied: Option<Copied>,
}
