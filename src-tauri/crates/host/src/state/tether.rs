//! Ends the host when Tabrein is uninstalled.
//!
//! An uninstall removes the program, then the hosts' sockets, and only then any rule. So a host that still finds its
//! socket after reading the rules has read the user's own, even if it was stopped for the whole of the uninstall.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, io, process};

use tabrein_settings::{Home, Watcher, mark_in_use};

/// The host's socket, for as long as it should be there.
#[derive(Clone, Default)]
pub struct Tether(Arc<Mutex<Option<PathBuf>>>);

/// Dropped before the host takes its socket away itself.
pub struct Tied {
    tether: Tether,
    _watcher: Option<Watcher>,
    _in_use: Option<File>,
}

impl Tether {
    /// For a host that has just begun to listen.
    pub fn tie(&self, home: &Home) -> io::Result<Tied> {
        let (program, socket) = (env::current_exe()?, home.sockets_dir().join(format!("{}.sock", process::id())));
        let in_use = mark_in_use(&program);
        // The uninstall may have cleared the sockets just before this one came.
        if !program.exists() {
            return Err(io::Error::other("its program was removed or replaced while it started"));
        }
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(socket.clone());
        let tether = self.clone();
        let watcher = Watcher::start(socket, move || tether.end_if_cut()).inspect_err(|error| {
            tracing::warn!(%error, "the socket is not watched; each call still looks for it");
        });
        self.end_if_cut();
        Ok(Tied { tether: self.clone(), _watcher: watcher.ok(), _in_use: in_use })
    }

    /// Nothing is wound up, since a call that ended in order would write to the home again. Clients and the extension
    /// take it as they take a host that was killed.
    pub fn end_if_cut(&self) {
        let socket = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if socket.as_ref().is_some_and(|socket| socket.try_exists().is_ok_and(|exists| !exists)) {
            process::exit(0);
        }
    }
}

impl Drop for Tied {
    fn drop(&mut self) {
        self.tether.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}
