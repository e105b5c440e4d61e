//! Commands to the page script that tell what a page and its user are doing.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Raw;
use crate::editing::Copied;
use crate::model::NodeId;
use crate::script::ScriptCommand;
use crate::typescript::commands;
use crate::worker::Destination;

commands! {
    ScriptCommand;
    /// Starts to note changes, timers, animations and errors, for `WaitForIdle`, and does what `Contain` does. With
    /// `requests`, it notes fetches too. False if the probe that sees the page's timers is not there yet.
    Watch { requests: bool, containment: Containment } -> bool;
    /// Keeps what an action starts in this document from disturbing the user. False if the probe is not there yet.
    Contain { containment: Containment } -> bool;
    /// Whether this frame may have a reason against its tab's leaving that the top frame cannot see.
    HasStake {} -> bool;
    /// For the rest of the action, holds each navigation of this document, so that the worker can ask its frames.
    HoldNavigations {} -> ();
    TakeReport {} -> Report;
    /// Ends `Watch` and `Contain`.
    Unwatch {} -> ();
    /// Whether the user has given this document a file, as far as it shows.
    HasFiles {} -> bool;
    HasUnsavedText {} -> bool;
    /// Answers once the user may have typed in this document, which may be never.
    WhenUserTypes {} -> ();
    /// Runs the page's `beforeunload` handlers. `to` is given to the top frame only.
    AskToLeave { to: Option<Destination> } -> Stance;
    /// Lets the document's next navigation through, whatever the page says. False if the probe is not there yet.
    AllowLeaving {} -> bool;
    /// Starts again the navigation that was held.
    ResumeLeaving {} -> ();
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
}

#[derive(Clone, Serialize, TS)]
pub struct Containment {
    /// The worker can open a link's new tab in the page's place.
    pub opens_links: bool,
    /// The tab's window does not have the focus.
    pub is_behind: bool,
}

/// What has happened in a document since it was last asked.
#[derive(Deserialize, TS)]
pub struct Report {
    pub events: Vec<(EventKind, Raw)>,
    /// What the protected fields hold, if there are events.
    pub private: Vec<Raw>,
    pub copied: Option<Copied>,
    /// The addresses to open in new tabs, each with that of its document and whether to keep that from the site.
    pub links: Vec<(Raw, Raw, bool)>,
    pub held: Option<Hold>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Download,
    Print,
    Permission,
    /// The browser refuses the permission without asking.
    PermissionRefused,
    Login,
    Error,
    /// An address for another program, such as `mailto:`.
    ExternalLink,
    BlockedPopup,
}

/// Why a navigation was held.
#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    UnsavedText,
    PageObjects,
    /// Other frames have yet to be asked.
    Unasked,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    Agrees,
    Objects,
    /// The destination is within this document.
    Stays,
}
