//! Keeps a connection to each host, over which the host reports its changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tabrein_client::{Survey, transport, watch_host};
use tabrein_protocol::BrowserStatus;
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::{AppHandle, Manager};

use super::Wake;
use crate::shell::Shell;

/// As long as `tabrein doctor` waits for a host.
const PATIENCE: Duration = Duration::from_secs(3);

pub enum News {
    Status(BrowserStatus),
    Unreachable(String),
    Gone,
}

pub struct Hosts {
    app: AppHandle,
    known: BTreeMap<PathBuf, Host>,
    folder_problem: Option<String>,
}

struct Host {
    task: JoinHandle<()>,
    latest: Option<News>,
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
        let home = &self.app.state::<Shell>().home;
        let sockets = transport::sockets(home);
        self.folder_problem =
            sockets.as_ref().err().map(|error| format!("{} cannot be read: {error}.", home.sockets_dir().display()));
        let mut before = std::mem::take(&mut self.known);
        for socket in sockets.unwrap_or_default() {
            let host = match before.remove(&socket) {
                Some(host) if !reconnect && !matches!(host.latest, Some(News::Unreachable(_))) => host,
                old => Host {
                    task: spawn(follow(self.app.clone(), socket.clone())),
                    latest: old.and_then(|mut old| old.latest.take()),
                },
            };
            self.known.insert(socket, host);
        }
    }

    pub fn hear(&mut self, socket: &Path, news: News) {
        if matches!(news, News::Gone) {
            self.known.remove(socket);
        } else if let Some(host) = self.known.get_mut(socket) {
            host.latest = Some(news);
        }
    }

    pub fn survey(&self) -> Survey {
        let mut survey = Survey { browsers: Vec::new(), unreachable: self.folder_problem.iter().cloned().collect() };
        for host in self.known.values() {
            match &host.latest {
                Some(News::Status(status)) => survey.browsers.push(status.clone()),
                Some(News::Unreachable(sentence)) => survey.unreachable.push(sentence.clone()),
                Some(News::Gone) | None => {}
            }
        }
        survey
    }
}

async fn follow(app: AppHandle, socket: PathBuf) {
    let tell = |news| app.state::<Shell>().wake(Wake::Host(socket.clone(), news));
    let heard = AtomicBool::new(false);
    let mut watch = std::pin::pin!(watch_host(&socket, |status| {
        heard.store(true, Ordering::Relaxed);
        tell(News::Status(status));
    }));
    let end = match tokio::time::timeout(PATIENCE, &mut watch).await {
        Ok(end) => end,
        Err(_) => {
            if !heard.load(Ordering::Relaxed) {
                tell(News::Unreachable(format!("The host behind {} does not answer.", socket.display())));
            }
            watch.await
        }
    };
    tell(match end {
        Err(error) if !heard.load(Ordering::Relaxed) => {
            News::Unreachable(format!("{} cannot be opened: {error}.", socket.display()))
        }
        _ => News::Gone,
    });
}
