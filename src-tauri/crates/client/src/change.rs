//! Changes a setting for every browser. A pause, and writes off, take effect even if they cannot be saved.

use std::path::Path;

use futures_util::future::join_all;
use serde_json::Value;
use tabrein_protocol::socket::{FromHost, ToHost};
use tabrein_protocol::worker::SwitchName;
use tabrein_settings::{Home, SettingsError, SettingsFile};

use crate::connection::{Connection, PROMPT};
use crate::{settings_changed, transport};

/// A change that is not in the settings file.
#[derive(Debug, thiserror::Error)]
pub enum NotSaved {
    #[error("{0}")]
    Refused(SettingsError),
    #[error("{state}, but that is not saved: it holds only until the browser quits. {cause}")]
    Held { state: &'static str, cause: SettingsError },
    #[error("{cause} No browser is connected, so nothing was stopped: agents can work in the next one that starts.")]
    NoBrowser { cause: SettingsError },
    #[error("{cause} A browser did not answer either, and agents may go on in it: quit that browser to stop them.")]
    Unheard { cause: SettingsError },
}

/// Returns once every host has taken the change in.
pub async fn change_setting(home: &Home, key: &str, value: Value) -> Result<(), NotSaved> {
    match (key, value.as_bool()) {
        ("paused", Some(on)) => set_switch(home, SwitchName::Paused, on).await,
        ("writes", Some(on)) => set_switch(home, SwitchName::Writes, on).await,
        _ => {
            let saved = SettingsFile::new(home).set(key, value);
            settings_changed(home).await;
            saved.map_err(NotSaved::Refused)
        }
    }
}

/// Only a stop is ever held in memory: one that the file has is not lifted without the file.
pub async fn set_switch(home: &Home, name: SwitchName, on: bool) -> Result<(), NotSaved> {
    let (key, state) = match name {
        SwitchName::Paused => ("paused", "Paused"),
        SwitchName::Writes => ("writes", "Writes are off"),
    };
    let file = SettingsFile::new(home);
    let failure = file.set(key, on.into()).err().filter(|_| !file.get(Some(key)).is_ok_and(|saved| saved == on));
    match failure {
        None => {
            tell_hosts(home, name, false).await;
            Ok(())
        }
        Some(cause) if name.stops(on) => Err(match &tell_hosts(home, name, true).await[..] {
            [] => NotSaved::NoBrowser { cause },
            answered if answered.contains(&false) => NotSaved::Unheard { cause },
            _ => NotSaved::Held { state, cause },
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
