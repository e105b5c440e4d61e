//! Keeps a connection to each host, over which the host reports its changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tabrein_client::{Discovery, requests_of_host, transport, watch_host};
use tabrein_messages::t;
use tabrein_protocol::UserRequest;
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::{AppHandle, Manager};
use tokio::sync::Notify;

use crate::snapshot::Reports;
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
    requests: Vec<UserRequest>,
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
        self.folder_problem = sockets.as_ref().err().map(|error| {
            t!("connection-unlisted", path = home.sockets_dir().to_string_lossy(), cause = error.to_string())
        });
        let mut before = std::mem::take(&mut self.known);
        for socket in sockets.unwrap_or_default() {
            let host = match before.remove(&socket) {
                Some(host) if !reconnect && !matches!(host.latest, Some(HostEvent::Unreachable(_))) => host,
                mut old => Host {
                    task: spawn(follow(self.app.clone(), socket.clone())),
                    requests: old.as_mut().map(|old| std::mem::take(&mut old.requests)).unwrap_or_default(),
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

    pub fn set_requests(&mut self, socket: &Path, requests: Vec<UserRequest>) {
        if let Some(host) = self.known.get_mut(socket) {
            host.requests = requests;
        }
    }

    pub fn reports(&self) -> Reports {
        let mut discovery =
            Discovery { browsers: Vec::new(), unreachable: self.folder_problem.iter().cloned().collect() };
        for host in self.known.values() {
            match &host.latest {
                Some(HostEvent::Status(status)) => discovery.browsers.push(status.clone()),
                Some(HostEvent::Unreachable(sentence)) => discovery.unreachable.push(sentence.clone()),
                Some(HostEvent::Gone) | None => {}
            }
        }
        Reports { discovery, requests: self.known.values().flat_map(|host| host.requests.clone()).collect() }
    }
}

async fn follow(app: AppHandle, socket: PathBuf) {
    let changed = Notify::new();
    tokio::select! {
        () = follow_status(&app, &socket, &changed) => {}
        () = follow_requests(&app, &socket, &changed) => {}
    }
}

/// A host reports its status whenever it makes a request, so that is when to ask for them.
async fn follow_requests(app: &AppHandle, socket: &Path, changed: &Notify) {
    let state = app.state::<AppState>();
    let mut told = None;
    loop {
        changed.notified().await;
        match requests_of_host(&state.home, socket).await {
            Some(requests) if told.as_ref() == Some(&requests) => {}
            Some(requests) => state.wake(Wake::Requests(socket.to_owned(), told.insert(requests).clone())),
            None => {
                tokio::time::sleep(STATUS_TIMEOUT).await;
                changed.notify_one();
            }
        }
    }
}

async fn follow_status(app: &AppHandle, socket: &Path, changed: &Notify) {
    let tell = |event| app.state::<AppState>().wake(Wake::Host(socket.to_owned(), event));
    let heard = AtomicBool::new(false);
    let mut watch = std::pin::pin!(watch_host(socket, |status| {
        heard.store(true, Ordering::Relaxed);
        tell(HostEvent::Status(status));
        changed.notify_one();
    }));
    let end = match tokio::time::timeout(STATUS_TIMEOUT, &mut watch).await {
        Ok(end) => end,
        Err(_) => {
            if !heard.load(Ordering::Relaxed) {
                tell(HostEvent::Unreachable(t!("connection-silent", path = socket.to_string_lossy())));
            }
            watch.await
        }
    };
    tell(match end {
        Err(error) if !heard.load(Ordering::Relaxed) => HostEvent::Unreachable(t!(
            "connection-unopened",
            path = socket.to_string_lossy(),
            cause = error.to_string()
        )),
        _ => HostEvent::Gone,
    });
}
