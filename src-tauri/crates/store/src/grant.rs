//! What the user has allowed an agent on a site, and the buttons that say so.

use serde::{Deserialize, Serialize};
use tabrein_messages::{message, t};
use tabrein_protocol::{CATALOGUE, Choice, Irreversible, Verdict};

/// Follows a tool's name in a grant that also covers the values that it can read.
pub const WITH_VALUES: &str = " with values";

/// Something that an agent may do on a site.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    Read,
    Write,
    /// Opens, loads and closes pages without the approval that `manual` and `plan` ask for.
    Browse,
    /// Writes without that approval.
    Unattended,
    /// Uses this protected tool.
    Tool(String),
    /// Gives the site what it makes up, though it has seen a private page of another.
    CrossSite,
    Irreversible(Irreversible),
}

/// When a grant for now ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Until {
    Disconnected,
    /// The agent is not connected, and its last call was an hour ago.
    Idle,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grant {
    pub agent: String,
    /// A host, with its port if that is not the scheme's own. For [`Need::CrossSite`], a registrable domain.
    pub site: String,
    pub need: Need,
    /// Without it, the grant lasts until it is revoked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<Until>,
}

impl Grant {
    /// Such as "read pages".
    pub fn describe(&self) -> String {
        match &self.need {
            Need::Read => t!("may-read"),
            Need::Write => t!("may-write"),
            Need::Browse => t!("may-browse"),
            Need::Unattended => t!("may-unattended"),
            Need::Tool(tool) if tool == "secret" => t!("may-secret"),
            Need::Tool(tool) => match tool.strip_suffix(WITH_VALUES) {
                Some(tool) => t!("may-tool-with-values", tool = tool_in_words(tool)),
                None => t!("may-tool", tool = tool_in_words(tool)),
            },
            Need::CrossSite => t!("may-cross-site"),
            Need::Irreversible(kind) => t!("may-irreversible", kind = format!("{kind:?}")),
        }
    }

    /// Such as "until you revoke it".
    pub fn duration(&self) -> String {
        t!(match self.until {
            None => "until-revoked",
            Some(Until::Disconnected) => "until-disconnected",
            Some(Until::Idle) => "until-idle",
        })
    }

    pub fn covers(&self, wanted: &Self) -> bool {
        let is_wider =
            matches!((&self.need, &wanted.need), (Need::Write, Need::Read) | (Need::Unattended, Need::Browse));
        (self.need == wanted.need || is_wider) && self.agent == wanted.agent && self.site == wanted.site
    }
}

/// What the answers to one request grant, beyond the call that it is about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    #[serde(rename = "grants")]
    pub always: Vec<Grant>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub for_now: Vec<Grant>,
}

impl Offer {
    /// The buttons of a request that `tool` has made.
    pub fn choices(&self, tool: &str) -> Vec<Choice> {
        let is_offered = |verdict: &Verdict| *verdict != Verdict::Always || !self.always.is_empty();
        let verdicts = [Verdict::Deny, Verdict::Always, Verdict::Once].into_iter().filter(is_offered);
        verdicts.map(|verdict| self.choice(tool, verdict)).collect()
    }

    pub(crate) fn choice(&self, tool: &str, verdict: Verdict) -> Choice {
        let (message, grants) = match (verdict, tool) {
            (Verdict::Deny, "ask_user") => (message!("choice-decline"), None),
            (Verdict::Once, "ask_user") => (message!("choice-done"), None),
            (Verdict::Deny, _) => (message!("choice-deny"), None),
            (Verdict::Always, _) => (message!("choice-always"), Some(&self.always)),
            (Verdict::Once, _) if self.for_now.is_empty() => (message!("choice-once"), None),
            (Verdict::Once, _) => (message!("choice-for-now"), Some(&self.for_now)),
        };
        let meaning = grants.map_or_else(|| message.attribute("meaning"), |grants| sentence(grants));
        Choice { verdict, label: message.text(), meaning }
    }
}

/// A stored name may be that of a tool from another release.
pub fn tool_in_words(name: &str) -> String {
    if CATALOGUE.iter().any(|tool| tool.name == name) { t!(format!("tool-{name}")) } else { name.to_owned() }
}

fn sentence(grants: &[Grant]) -> String {
    let clause = |grant: &Grant| {
        let id = if grant.site.is_empty() { "grant-anywhere" } else { "grant-on-site" };
        t!(id, site = &grant.site, may = grant.describe(), until = grant.duration())
    };
    grants.iter().map(clause).collect::<Vec<_>>().join(" ")
}
