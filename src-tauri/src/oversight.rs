//! Requests, grants, secrets and the activity log, as the window shows and changes them.

use serde::Serialize;
use tabrein_protocol::Verdict;
use tabrein_settings::{Home, SiteGlob};
use tabrein_store::{Activity, Answer, Consent, Event, Grant, SecretInfo, Secrets, StoreError};
use tauri::async_runtime::spawn_blocking;
use tauri::{AppHandle, Manager};
use ts_rs::TS;

use crate::Result;
use crate::monitor::Wake;
use crate::shell::Shell;

const MAX_EVENTS: usize = 200;

/// What one of the store's files holds, or why it cannot be read.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Listing<T> {
    pub items: Vec<T>,
    pub problem: Option<String>,
}

impl<T> Listing<T> {
    pub fn of<Stored: Into<T>>(read: std::result::Result<Vec<Stored>, StoreError>) -> Listing<T> {
        let problem = read.as_ref().err().map(ToString::to_string);
        Listing { items: read.into_iter().flatten().map(Into::into).collect(), problem }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Records {
    grants: Listing<Granted>,
    secrets: Listing<Secret>,
    /// The newest first.
    activity: Listing<Deed>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Granted {
    /// What `revoke` takes.
    key: String,
    agent: String,
    site: String,
    /// Such as "read pages".
    may: String,
}

/// The value is in the keyring, and no command gives it out.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Secret {
    name: String,
    sites: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Deed {
    #[ts(type = "number")]
    micros: u64,
    agent: String,
    tool: String,
    site: String,
    outcome: String,
}

impl Records {
    pub fn gather(home: &Home) -> Records {
        let newest = |events: Vec<Event>| events.into_iter().rev().take(MAX_EVENTS).collect::<Vec<_>>();
        Records {
            grants: Listing::of(Consent::new(home).grants()),
            secrets: Listing::of(Secrets::new(home).list()),
            activity: Listing::of(Activity::new(home).events().map(newest)),
        }
    }
}

impl From<Grant> for Granted {
    fn from(grant: Grant) -> Granted {
        Granted {
            key: serde_json::json!(grant).to_string(),
            may: grant.describe(),
            agent: grant.agent,
            site: grant.site,
        }
    }
}

impl From<SecretInfo> for Secret {
    fn from(SecretInfo { name, sites }: SecretInfo) -> Secret {
        Secret { name, sites: sites.iter().map(ToString::to_string).collect() }
    }
}

impl From<Event> for Deed {
    fn from(Event { micros, agent, tool, site, outcome }: Event) -> Deed {
        Deed { micros, agent, tool, site, outcome }
    }
}

pub async fn answer(app: AppHandle, id: String, verdict: Verdict, text: Option<String>) -> Result<()> {
    with_store(&app, "Not answered", move |home| Consent::new(home).answer(&id, Answer { verdict, text })).await
}

pub async fn revoke(app: AppHandle, key: String) -> Result<()> {
    let grant: Grant = serde_json::from_str(&key)?;
    with_store(&app, "Not revoked", move |home| Consent::new(home).revoke(&grant)).await
}

/// `sites` are apart by commas or spaces.
pub async fn add_secret(app: AppHandle, name: String, sites: String, value: String) -> Result<()> {
    let sites = sites.split([',', ' ']).filter(|site| !site.is_empty()).map(str::parse::<SiteGlob>);
    let sites = sites.collect::<std::result::Result<_, _>>().map_err(|problem| format!("Not stored: {problem}."))?;
    with_store(&app, "Not stored", move |home| Secrets::new(home).set(name.trim(), sites, &value)).await
}

pub async fn remove_secret(app: AppHandle, name: String) -> Result<()> {
    with_store(&app, "Not removed", move |home| Secrets::new(home).remove(&name)).await
}

/// The store waits for locks, and the keyring for its password, so the work gets a thread of its own.
async fn with_store(
    app: &AppHandle,
    refusal: &str,
    work: impl FnOnce(&Home) -> std::result::Result<(), StoreError> + Send + 'static,
) -> Result<()> {
    let home = app.state::<Shell>().home.clone();
    let outcome = spawn_blocking(move || work(&home)).await?;
    app.state::<Shell>().wake(Wake::Store);
    outcome.map_err(|error| format!("{refusal}: {error}").into())
}
