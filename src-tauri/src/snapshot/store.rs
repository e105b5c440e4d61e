//! Requests, grants and secrets, as the window shows them.

use serde::Serialize;
use tabrein_settings::Home;
use tabrein_store::{Consent, Grant, SecretInfo, Secrets, StoreError};
use ts_rs::TS;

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
    duration: String,
    /// It ends by itself.
    for_now: bool,
}

/// The value is in the keyring, and no command gives it out.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SecretRow {
    name: String,
    sites: Vec<String>,
}

impl StoreContents {
    pub fn gather(home: &Home) -> StoreContents {
        StoreContents {
            grants: Listing::of(Consent::new(home).grants()),
            secrets: Listing::of(Secrets::new(home).list()),
        }
    }

    /// Those that have a grant.
    pub fn agents(&self) -> impl Iterator<Item = &String> {
        self.grants.items.iter().map(|grant| &grant.agent)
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
