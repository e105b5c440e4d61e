//! Requests, grants, secrets and the activity log, as the window shows them.

use serde::Serialize;
use tabrein_settings::Home;
use tabrein_store::{Activity, Consent, Event, Grant, SecretInfo, Secrets, StoreError};
use ts_rs::TS;

const MAX_EVENTS: usize = 200;

/// What one of the store's files holds, or why it cannot be read.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Listing<T> {
    pub items: Vec<T>,
    pub problem: Option<String>,
}

impl<T> Listing<T> {
    pub fn of<Stored: Into<T>>(read: Result<Vec<Stored>, StoreError>) -> Listing<T> {
        let problem = read.as_ref().err().map(ToString::to_string);
        Listing { items: read.into_iter().flatten().map(Into::into).collect(), problem }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StoreContents {
    grants: Listing<GrantRow>,
    secrets: Listing<SecretRow>,
    /// The newest first.
    activity: Listing<ActivityRow>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct GrantRow {
    /// What `revoke` takes.
    key: String,
    agent: String,
    site: String,
    /// Such as "read pages".
    may: String,
    /// Such as "until you revoke it".
    duration: &'static str,
    /// It ends by itself.
    for_now: bool,
}

/// The value is in the keyring, and no command gives it out.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SecretRow {
    name: String,
    sites: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ActivityRow {
    #[ts(type = "number")]
    micros: u64,
    agent: String,
    tool: String,
    site: String,
    outcome: String,
}

impl StoreContents {
    pub fn gather(home: &Home) -> StoreContents {
        let newest = |events: Vec<Event>| events.into_iter().rev().take(MAX_EVENTS).collect::<Vec<_>>();
        StoreContents {
            grants: Listing::of(Consent::new(home).grants()),
            secrets: Listing::of(Secrets::new(home).list()),
            activity: Listing::of(Activity::new(home).events().map(newest)),
        }
    }

    pub fn has_grants_for_now(&self) -> bool {
        self.grants.items.iter().any(|grant| grant.for_now)
    }
}

impl From<Grant> for GrantRow {
    fn from(grant: Grant) -> GrantRow {
        GrantRow {
            key: serde_json::json!(grant).to_string(),
            may: grant.describe(),
            duration: grant.duration(),
            for_now: grant.until.is_some(),
            agent: grant.agent,
            site: grant.site,
        }
    }
}

impl From<SecretInfo> for SecretRow {
    fn from(SecretInfo { name, sites }: SecretInfo) -> SecretRow {
        SecretRow { name, sites: sites.iter().map(ToString::to_string).collect() }
    }
}

impl From<Event> for ActivityRow {
    fn from(Event { micros, agent, tool, site, outcome }: Event) -> ActivityRow {
        ActivityRow { micros, agent, tool, site, outcome }
    }
}
