//! Keeps a connection to each host, over which the host reports its changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tabrein_client::{Discovery, transport, watch_host};
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::{AppHandle, Manager};

use crate::state::{AppState, HostEvent, Wake};

/// As long as `tabrein doctor` waits for a host.
const STATUS_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Hosts {
    app: AppHandle,
    known: BTreeMap<PathBuf, Host>,
    folder_problem: Option<String>,
}

struct Host {
    task: JoinHandle<()>,
    latest: Option<HostEvent>,
}

impl Drop for Host {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Hosts {
    pub fn new(app: &AppHandle) -> Hosts {
        Hosts { app: app.clone(), known: BTreeMap::new(), folder_problem: None }
    }

    /// Follows the sockets that are there now. A host measures its round trip for each new connection.
    pub fn scan(&mut self, reconnect: bool) {
        let home = &self.app.state::<AppState>().home;
        let sockets = transport::sockets(home);
        self.folder_problem =
            sockets.as_ref().err().map(|error| format!("{} cannot be read: {error}.", home.sockets_dir().display()));
        let mut before = std::mem::take(&mut self.known);
        for socket in sockets.unwrap_or_default() {
            let host = match before.remove(&socket) {
                Some(host) if !reconnect && !matches!(host.latest, Some(HostEvent::Unreachable(_))) => host,
                old => Host {
                    task: spawn(follow(self.app.clone(), socket.clone())),
                    latest: old.and_then(|mut old| old.latest.take()),
                },
            };
            self.known.insert(socket, host);
        }
    }

    pub fn update(&mut self, socket: &Path, event: HostEvent) {
        if matches!(event, HostEvent::Gone) {
            self.known.remove(socket);
        } else if let Some(host) = self.known.get_mut(socket) {
            host.latest = Some(event);
        }
    }

    pub fn discovery(&self) -> Discovery {
        let mut discovery =
            Discovery { browsers: Vec::new(), unreachable: self.folder_problem.iter().cloned().collect() };
        for host in self.known.values() {
            match &host.latest {
                Some(HostEvent::Status(status)) => discovery.browsers.push(status.clone()),
                Some(HostEvent::Unreachable(sentence)) => discovery.unreachable.push(sentence.clone()),
                Some(HostEvent::Gone) | None => {}
            }
        }
        discovery
    }
}

async fn follow(app: AppHandle, socket: PathBuf) {
    let tell = |event| app.state::<AppState>().wake(Wake::Host(socket.clone(), event));
    let heard = AtomicBool::new(false);
    let mut watch = std::pin::pin!(watch_host(&socket, |status| {
        heard.store(true, Ordering::Relaxed);
        tell(HostEvent::Status(status));
    }));
    let end = match tokio::time::timeout(STATUS_TIMEOUT, &mut watch).await {
        Ok(end) => end,
        Err(_) => {
            if !heard.load(Ordering::Relaxed) {
                tell(HostEvent::Unreachable(format!("The host behind {} does not answer.", socket.display())));
            }
            watch.await
        }
    };
    tell(match end {
        Err(error) if !heard.load(Ordering::Relaxed) => {
            HostEvent::Unreachable(format!("{} cannot be opened: {error}.", socket.display()))
        }
        _ => HostEvent::Gone,
    });
}
