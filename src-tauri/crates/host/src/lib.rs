//! The native messaging host. Chrome starts one for each profile, and it lives as long as the extension's port.
//!
//! A call comes in through [`server`], passes the gate in [`call`], and runs as a [`job::Job`] in [`tools`], which
//! reaches the browser over the [`link`]. Everything runs on one thread; no borrow is held across an await.

mod action;
mod agents;
mod call;
mod consent;
mod fault;
mod fill;
mod host;
mod job;
mod link;
#[cfg(test)]
mod link_tests;
mod measure;
mod pointer;
mod reading;
mod records;
mod refs;
mod report;
mod resolve;
mod retype;
mod rules;
mod server;
mod sites;
mod summary;
mod tabs;
mod tools;
mod typing;

use std::io;
use std::rc::Rc;

use tabrein_client::transport::Listener;
use tabrein_protocol::worker::Notice;
use tabrein_settings::Home;
use tokio::sync::mpsc;
use tokio::task::{LocalSet, spawn_local};

use crate::host::Host;
use crate::link::Link;

/// Serves the extension on standard input and output, until the browser closes them.
pub async fn run(home: Home) -> io::Result<()> {
    LocalSet::new().run_until(serve(home)).await
}

async fn serve(home: Home) -> io::Result<()> {
    let (link, mut notices) = Link::start(tokio::io::stdin(), tokio::io::stdout());
    let Some(Notice::Hello { profile, browser, version }) = notices.recv().await else {
        return Err(io::Error::other("the extension did not introduce itself"));
    };
    let host = Rc::new(Host::new(home, link, &profile, browser, version).await?);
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
    loop {
        tokio::select! {
            notice = notices.recv() => match notice {
                Some(notice) => host.take_notice(notice).await,
                None => break,
            },
            channel = listener.accept() => match channel {
                Ok(channel) => drop(spawn_local(server::serve(host.clone(), channel))),
                Err(error) => {
                    tracing::warn!(%error, "a client could not connect");
                    // Out of file descriptors, the next try would fail at once too.
                    tokio::time::sleep(std::time::Duration::from_millis(100)).await;
                }
            },
            Some(()) = changes.recv() => host.changed(),
        }
    }
    tracing::info!(browser = host.id, "the browser closed the port");
    Ok(())
}
