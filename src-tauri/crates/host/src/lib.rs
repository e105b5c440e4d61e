//! The native messaging host. Chrome starts one for each profile, and it lives as long as the extension's port.
//!
//! A call comes in through [`server`], passes the gate in [`call`], and runs as a [`job::Job`] in [`tools`], which
//! reaches the browser over the [`link`]. Everything runs on one thread; no borrow is held across an await.

mod action;
mod agents;
mod call;
mod consent;
mod disk;
mod fault;
mod fill;
mod host;
mod job;
mod known;
mod link;
#[cfg(test)]
mod link_tests;
mod listing;
mod measure;
mod memory;
mod pointer;
mod press;
mod read_back;
mod reading;
mod records;
mod refs;
mod report;
mod resolve;
mod retype;
mod rules;
mod secrecy;
mod secrets;
mod server;
mod sites;
mod storage;
mod summary;
mod survey;
mod tabs;
mod tools;
mod typing;
mod upgrade;

use std::io;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use tabrein_client::transport::Listener;
use tabrein_protocol::worker::{Notice, SetTimeouts};
use tabrein_settings::{Home, Timeouts};
use tokio::sync::mpsc;
use tokio::task::{LocalSet, spawn_local};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::host::{Browser, Host};
use crate::link::Link;
pub use crate::upgrade::Renewal;

/// For the last words to the clients. One that does not read holds up nobody for longer.
const FAREWELL_LIMIT: Duration = Duration::from_secs(2);

/// What a host needs to know of the browser profile that it serves, and of what is installed for it.
pub trait Installation {
    /// As the browser shows it to the user, who may change it at any time.
    fn profile_name(&self) -> Option<String>;
    /// Whether the profile is Tabrein's own.
    fn is_own_profile(&self) -> bool;
    /// Brings the extension's folder up to date, if the version that runs is not the installed one.
    fn renewal(&self, running: &str) -> Renewal;
}

/// Serves the extension on standard input and output, until the browser closes them or a newer host is installed.
/// `find` is given the random mark that the extension keeps in its profile.
pub async fn run(home: Home, find: impl FnOnce(&str) -> Box<dyn Installation>) -> io::Result<()> {
    let (tasks, closed) = (LocalSet::new(), CancellationToken::new());
    tasks
        .run_until(async {
            let (input, output) = tabrein_client::stdio::open();
            let (link, notices) = Link::start(input, output, closed.clone());
            tokio::select! {
                outcome = serve(home, link, notices, find) => return outcome,
                () = closed.cancelled() => tracing::info!("the browser closed the port"),
                () = told_to_end() => tracing::info!("a signal ended the host"),
            }
            Ok(())
        })
        .await
}

async fn serve(
    home: Home,
    link: Link,
    mut notices: mpsc::UnboundedReceiver<Notice>,
    find: impl FnOnce(&str) -> Box<dyn Installation>,
) -> io::Result<()> {
    let Timeouts { page, load, .. } = Timeouts::from_env().map_err(io::Error::other)?;
    let replaced = upgrade::program_replaced(&home);
    let Some(Notice::Hello { profile, browser, version, protocol }) = notices.recv().await else {
        return Err(io::Error::other("the extension did not introduce itself"));
    };
    let installation = find(&profile);
    let mismatch = upgrade::meet_extension(&home, &link, &*installation, &version, protocol).await;
    // An extension of another protocol does not know the command, and is given no call.
    _ = link.send(SetTimeouts { page_ms: page.as_millis() as u32, load_ms: load.as_millis() as u32 }).await;
    let browser = Browser { mark: profile, brand: browser, extension_version: version, installation, mismatch };
    let host = Rc::new(Host::new(home, link, browser).await?);
    tabrein_client::sweep_sockets(&host.home).await;
    let mut listener = Listener::bind(&host.home)?;
    tracing::info!(version = tabrein_protocol::VERSION, browser = host.id, "connected");

    let (changed, mut changes) = mpsc::channel(1);
    let on_change = move || _ = changed.try_send(());
    let _consent_watchers = host.consent.watch(on_change.clone()).inspect_err(|error| {
        tracing::warn!(%error, "answers from the user are not watched; a repeated call still finds them");
    });
    let _watcher = host.settings_file.watch(on_change).inspect_err(|error| {
        tracing::warn!(%error, "the settings are not watched; each call still reads them");
    });
    spawn_local(host.clone().keep_extension_told());
    let sessions = TaskTracker::new();
    let mut outdated = pin!(async {
        replaced.await;
        host.without_calls().await;
    });
    loop {
        tokio::select! {
            Some(notice) = notices.recv() => drop(spawn_local(host.clone().take_notice(notice))),
            channel = listener.accept() => match channel {
                Ok(channel) => drop(sessions.spawn_local(server::serve(host.clone(), channel))),
                Err(error) => {
                    tracing::warn!(%error, "a client could not connect");
                    // Out of file descriptors, the next try would fail at once too.
                    sleep(Duration::from_millis(100)).await;
                }
            },
            Some(()) = changes.recv() => host.changed(),
            () = &mut outdated => break,
        }
    }
    tracing::info!(browser = host.id, "making way for the host that was installed");
    drop(listener);
    host.leaving.cancel();
    sessions.close();
    _ = timeout(FAREWELL_LIMIT, sessions.wait()).await;
    Ok(())
}

/// Without this, a signal would leave the socket behind.
async fn told_to_end() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let signals = [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()].map(signal);
        if let [Ok(mut terminate), Ok(mut interrupt), Ok(mut hangup)] = signals {
            tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {}, _ = hangup.recv() => {} }
            return;
        }
    }
    std::future::pending().await
}
