//! Changes a setting for every browser. A pause, and writes off, take effect even if they cannot be saved.

use std::path::Path;

use futures_util::future::join_all;
use serde_json::Value;
use tabrein_messages::t;
use tabrein_protocol::socket::{FromHost, ToHost};
use tabrein_protocol::worker::SwitchName;
use tabrein_settings::{Home, Settings, SettingsError, SettingsFile};

use crate::connection::{Connection, PROMPT};
use crate::{settings_changed, transport};

/// A change that is not in the settings file.
#[derive(Debug, thiserror::Error)]
pub enum NotSaved {
    #[error("{0}")]
    Refused(SettingsError),
    #[error("{}", t!(held_message(*name), cause = cause.to_string()))]
    Held { name: SwitchName, cause: SettingsError },
    #[error("{}", t!("unsaved-no-browser", cause = cause.to_string()))]
    NoBrowser { cause: SettingsError },
    #[error("{}", t!("unsaved-unheard", cause = cause.to_string()))]
    Unheard { cause: SettingsError },
}

fn held_message(name: SwitchName) -> &'static str {
    match name {
        SwitchName::Paused => "unsaved-paused",
        SwitchName::Writes => "unsaved-read-only",
    }
}

/// Returns once every host has taken the change in. A `paused_until` that is still to come replaces any other pause.
pub async fn change_setting(home: &Home, key: &str, value: Value) -> Result<(), NotSaved> {
    match (key, value.as_bool(), value.as_i64().and_then(|time| u64::try_from(time).ok())) {
        ("paused", Some(on), _) => set_switch(home, SwitchName::Paused, on).await,
        ("writes", Some(on), _) => set_switch(home, SwitchName::Writes, on).await,
        ("paused_until", _, Some(time)) if time > tabrein_store::now() => {
            announce(home, SwitchName::Paused, true, SettingsFile::new(home).pause_until(time).err()).await
        }
        _ => {
            let saved = SettingsFile::new(home).set(key, value);
            settings_changed(home).await;
            saved.map_err(NotSaved::Refused)
        }
    }
}

/// Only a stop is ever held in memory: one that the file has is not lifted without the file.
pub async fn set_switch(home: &Home, name: SwitchName, on: bool) -> Result<(), NotSaved> {
    let file = SettingsFile::new(home);
    let (key, is_so): (_, fn(&Settings, bool) -> bool) = match name {
        // A pause that ends by itself is neither of the two.
        SwitchName::Paused => ("paused", |saved, on| saved.paused == on && saved.pause_left().is_none()),
        SwitchName::Writes => ("writes", |saved, on| saved.writes == on),
    };
    let failure = file.set(key, on.into()).err().filter(|_| !file.load().is_ok_and(|saved| is_so(&saved, on)));
    announce(home, name, on, failure).await
}

async fn announce(home: &Home, name: SwitchName, on: bool, failure: Option<SettingsError>) -> Result<(), NotSaved> {
    match failure {
        None => {
            tell_hosts(home, name, false).await;
            Ok(())
        }
        Some(cause) if name.stops(on) => Err(match &tell_hosts(home, name, true).await[..] {
            [] => NotSaved::NoBrowser { cause },
            answered if answered.contains(&false) => NotSaved::Unheard { cause },
            _ => NotSaved::Held { name, cause },
        }),
        Some(cause) => {
            settings_changed(home).await;
            Err(NotSaved::Refused(cause))
        }
    }
}

/// For each host that runs, whether it has answered.
async fn tell_hosts(home: &Home, name: SwitchName, held: bool) -> Vec<bool> {
    let tell = async |socket: &Path| {
        let Ok(connection) = Connection::open(socket).await.transpose()? else { return Some(false) };
        Some(matches!(connection.ask(ToHost::Hold { name, held }, PROMPT).await, Ok(FromHost::Status(_))))
    };
    let Ok(sockets) = transport::sockets(home) else { return vec![false] };
    join_all(sockets.iter().map(|socket| tell(socket))).await.into_iter().flatten().collect()
}
