//! Asks the hosts about themselves, without being an agent.

use std::io;
use std::path::Path;

use bytes::Bytes;
use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use tabrein_messages::t;
use tabrein_protocol::BrowserStatus;
use tabrein_protocol::socket::{FromHost, Numbered, ToHost};
use tabrein_settings::Home;

use crate::connection::{Broken, Connection, PROMPT};
use crate::transport;

/// The hosts that are running.
#[derive(Clone, Debug, Default)]
pub struct Discovery {
    pub browsers: Vec<BrowserStatus>,
    /// A sentence for each socket that is there but cannot be used.
    pub unreachable: Vec<String>,
}

pub async fn discover(home: &Home) -> Discovery {
    let mut discovery = Discovery::default();
    let sockets = transport::sockets(home).unwrap_or_else(|error| {
        discovery.unreachable.push(t!(
            "connection-unlisted",
            path = home.sockets_dir().display().to_string(),
            cause = error.to_string()
        ));
        Vec::new()
    });
    for outcome in join_all(sockets.iter().map(|socket| status_of(socket))).await {
        match outcome {
            Ok(status) => discovery.browsers.extend(status),
            Err(sentence) => discovery.unreachable.push(sentence),
        }
    }
    discovery
}

async fn status_of(socket: &Path) -> Result<Option<BrowserStatus>, String> {
    let path = || socket.display().to_string();
    let opened = Connection::open(socket)
        .await
        .map_err(|error| t!("connection-unopened", path = path(), cause = error.to_string()));
    let Some(connection) = opened? else { return Ok(None) };
    match connection.status().await {
        Ok(status) => Ok(Some(status)),
        Err(Broken::Late) => Err(t!("connection-silent", path = path())),
        Err(_) => Ok(None),
    }
}

/// Returns once every host acts on the settings file as it is now. A host that does not answer reads the file itself
/// before it next touches a page.
pub async fn settings_changed(home: &Home) {
    let tell = async |socket: &Path| {
        if let Ok(Some(connection)) = Connection::open(socket).await {
            _ = connection.ask(ToHost::SettingsChanged, PROMPT).await;
        }
    };
    let sockets = transport::sockets(home).unwrap_or_default();
    join_all(sockets.iter().map(|socket| tell(socket))).await;
}

/// Reports the status of the host behind one of [`transport::sockets`] now and at each change, until the host ends.
pub async fn watch_host(socket: &Path, mut on_status: impl FnMut(BrowserStatus)) -> io::Result<()> {
    let Some(mut channel) = transport::connect(socket).await? else { return Ok(()) };
    channel.send(serde_json::to_vec(&Numbered { id: 0, body: ToHost::Watch }).map(Bytes::from)?).await?;
    while let Some(frame) = channel.next().await {
        if let Numbered { body: FromHost::Status(status), .. } = serde_json::from_slice(&frame?)? {
            on_status(status);
        }
    }
    Ok(())
}
