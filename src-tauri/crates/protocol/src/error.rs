use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a call failed. Callers branch on this, never on the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadRequest,
    NotConnected,
    Paused,
    WritesOff,
    SiteBlocked,
    ToolDisabled,
    NeedsPermission,
    Denied,
    ApprovalPending,
    NoSuchTab,
    UnsupportedUrl,
    TabBusy,
    StaleRef,
    NoSuchTarget,
    AmbiguousTarget,
    NotActionable,
    DebuggerUnavailable,
    ProtectedField,
    DialogOpen,
    PageChanged,
    PageUnresponsive,
    LoadFailed,
    Timeout,
    /// The only code that leaves it open whether the action ran.
    OutcomeUnknown,
    RateLimited,
    TooLarge,
    FileRefused,
    ScriptError,
    Internal,
}

impl Code {
    /// `message` says what happened and what to do next.
    pub fn because(self, message: impl Into<String>) -> ToolError {
        ToolError { code: self, message: message.into() }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolError {
    pub code: Code,
    pub message: String,
}

impl ToolError {
    pub fn paused() -> Self {
        Code::Paused.because("the user has paused Tabrein. Ask them to resume it, then call again.")
    }

    pub fn unreadable_settings(cause: &dyn fmt::Display) -> Self {
        Code::Paused.because(format!("Tabrein acts as paused until the user mends its settings. {cause}"))
    }

    pub fn no_such_tab(tab: &str) -> Self {
        let tab: String = tab.chars().take(40).collect();
        Code::NoSuchTab.because(format!("no open tab has the handle {tab:?}. Call list_tabs for the open tabs."))
    }

    pub fn outcome_unknown(cause: &str) -> Self {
        Code::OutcomeUnknown
            .because(format!("{cause}, so the action may or may not have run. Read the page before you repeat it."))
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for ToolError {}
