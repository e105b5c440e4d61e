//! Sleeps until something changes, then takes a snapshot and hands it to the tray and the window.

mod files;
mod hosts;
mod store;

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{io, iter, thread};

use tauri::{AppHandle, Emitter, Manager};

use self::files::FileWatch;
use self::hosts::Hosts;
use crate::common::locked;
use crate::state::{AppState, Wake};
use crate::tray::Tray;
use crate::{autostart, window};

/// A request or a grant for now lapses with no change to any file, so while one is shown the lists are read again.
const EXPIRY_CHECK_INTERVAL: Duration = Duration::from_secs(30);

pub fn start(app: &AppHandle, mut tray: Option<Tray>, inbox: Receiver<Wake>) -> io::Result<()> {
    let app = app.clone();
    let watch = move || {
        let state = app.state::<AppState>();
        let (mut files, mut hosts) = (FileWatch::new(&app), Hosts::new(&app));
        let (mut store_watchers, mut may_lapse) = (Vec::new(), false);
        state.wake(Wake::Files);
        while let Some(first) = next(&inbox, may_lapse) {
            let (mut rescan, mut remeasure) = (false, false);
            for wake in iter::once(first).chain(inbox.try_iter()) {
                match wake {
                    Wake::Files => rescan = true,
                    Wake::Recheck => (rescan, remeasure) = (true, true),
                    Wake::Store => {}
                    Wake::Host(socket, event) => hosts.update(&socket, event),
                    Wake::Requests(socket, requests) => hosts.set_requests(&socket, requests),
                }
            }
            let has_window = window::is_open(&app);
            if rescan {
                // Watching comes before reading, so that no change falls between the two.
                if let Err(error) = files.follow(has_window) {
                    locked(&state.flags).failure.get_or_insert(error.to_string());
                }
                // A folder that was replaced has lost its watches.
                store_watchers.clear();
                match store::watch(&app, has_window) {
                    Ok(watchers) => store_watchers.extend(watchers),
                    Err(error) => _ = locked(&state.flags).failure.get_or_insert(error.to_string()),
                }
                hosts.scan(remeasure);
            }
            let snapshot = state.take_snapshot(&hosts.reports(), autostart::is_on(&app), has_window);
            may_lapse = snapshot.may_lapse();
            let before = locked(&state.snapshot).replace(snapshot.clone());
            // The wizard has moved on, behind the browser in which the user loaded the extension.
            if has_window && before.is_some_and(|it| it.flags.awaiting_extension) && !snapshot.browsers.is_empty() {
                window::open(&app);
            }
            match tray.as_mut().map(|tray| tray.show(&snapshot)) {
                // The event loop has ended.
                Some(Err(tauri::Error::FailedToReceiveMessage)) => return,
                Some(Err(error)) => eprintln!("Cannot update the tray: {error}"),
                _ => {}
            }
            if has_window && let Err(error) = app.emit("snapshot", &snapshot) {
                eprintln!("Cannot update the window: {error}");
            }
        }
    };
    thread::Builder::new().name("monitor".into()).spawn(watch).map(drop)
}

fn next(inbox: &Receiver<Wake>, may_lapse: bool) -> Option<Wake> {
    if !may_lapse {
        return inbox.recv().ok();
    }
    match inbox.recv_timeout(EXPIRY_CHECK_INTERVAL) {
        Err(RecvTimeoutError::Timeout) => Some(Wake::Store),
        wake => wake.ok(),
    }
}
