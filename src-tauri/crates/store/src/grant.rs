//! What the user has allowed an agent on a site, and the buttons that say so.

use serde::{Deserialize, Serialize};
use tabrein_protocol::{Choice, Irreversible, Verdict};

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
            Need::Read => "read pages".to_owned(),
            Need::Write => "read and act on pages".to_owned(),
            Need::Browse => "open and close pages without asking".to_owned(),
            Need::Unattended => "click, type and act without asking each time".to_owned(),
            Need::Tool(tool) if tool == "secret" => "type secrets".to_owned(),
            Need::Tool(tool) => format!("use {tool}"),
            Need::CrossSite => "enter what it has seen on other sites".to_owned(),
            Need::Irreversible(kind) => format!("{} without asking", kind.verb()),
        }
    }

    /// Such as "until you revoke it".
    pub fn duration(&self) -> &'static str {
        match self.until {
            None => "until you revoke it",
            Some(Until::Disconnected) => "until it disconnects",
            Some(Until::Idle) => "while it is connected, and for an hour after its last call",
        }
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
        let (label, meaning) = match (verdict, tool) {
            (Verdict::Deny, "ask_user") => ("Decline", "The agent is told that you said no.".to_owned()),
            (Verdict::Once, "ask_user") => ("Done", "The agent goes on, and reads your answer.".to_owned()),
            (Verdict::Deny, _) => ("Deny", "This is not done.".to_owned()),
            (Verdict::Always, _) => ("Always allow", sentence(&self.always)),
            (Verdict::Once, _) if self.for_now.is_empty() => {
                ("Allow once", "Only this, and only this time.".to_owned())
            }
            (Verdict::Once, _) => ("Allow for now", sentence(&self.for_now)),
        };
        Choice { verdict, label: label.to_owned(), meaning }
    }
}

fn sentence(grants: &[Grant]) -> String {
    let clause = |grant: &Grant| match grant.site.as_str() {
        "" => format!("This agent may {}, {}.", grant.describe(), grant.duration()),
        site => format!("On {site}, this agent may {}, {}.", grant.describe(), grant.duration()),
    };
    grants.iter().map(clause).collect::<Vec<_>>().join(" ")
}
