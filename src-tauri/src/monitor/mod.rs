//! Sleeps until something changes, then takes a snapshot and hands it to the tray and the window.

mod files;
mod hosts;

use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::{io, iter, thread};

use tauri::{AppHandle, Emitter, Manager};

use self::files::FileWatch;
use self::hosts::{Hosts, News};
use crate::shell::{Shell, locked};
use crate::snapshot::Snapshot;
use crate::tray::Tray;
use crate::{autostart, window};

pub enum Wake {
    /// A file may have changed, or which files matter.
    Files,
    /// The same, and the round trips are to be measured anew.
    Recheck,
    Host(PathBuf, News),
}

pub fn start(app: &AppHandle, mut tray: Option<Tray>, inbox: Receiver<Wake>) -> io::Result<()> {
    let app = app.clone();
    let watch = move || {
        let shell = app.state::<Shell>();
        let (mut files, mut hosts) = (FileWatch::new(&app), Hosts::new(&app));
        shell.wake(Wake::Files);
        while let Ok(first) = inbox.recv() {
            let (mut rescan, mut remeasure) = (false, false);
            for wake in iter::once(first).chain(inbox.try_iter()) {
                match wake {
                    Wake::Files => rescan = true,
                    Wake::Recheck => (rescan, remeasure) = (true, true),
                    Wake::Host(socket, news) => hosts.hear(&socket, news),
                }
            }
            let has_window = window::is_open(&app);
            if rescan {
                // Watching comes before reading, so that no change falls between the two.
                if let Err(error) = files.follow(has_window) {
                    locked(&shell.notes).failure.get_or_insert(error.to_string());
                }
                hosts.scan(remeasure);
            }
            let snapshot = Snapshot::take(&shell, &hosts.survey(), autostart::is_on(&app), has_window);
            let before = locked(&shell.shown).replace(snapshot.clone());
            // The wizard has moved on, behind the browser in which the user loaded the extension.
            if has_window && before.is_some_and(|it| it.notes.awaiting_extension) && !snapshot.browsers.is_empty() {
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
