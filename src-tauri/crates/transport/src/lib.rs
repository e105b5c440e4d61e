//! The channel between clients and hosts: one socket for each host, in a folder that only the user can enter.
//!
//! On Windows the file in that folder only names a pipe. [`stdio`] is the channel to a parent process.

mod frames;
mod silence;
pub mod stdio;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use tabrein_settings::{Home, create_private_dir};

use self::frames::channel;
pub use self::frames::{Channel, Stream};
pub use self::silence::silence;

/// The sockets of the hosts that run, or that ran and were killed.
pub fn sockets(home: &Home) -> io::Result<Vec<PathBuf>> {
    let entries = match std::fs::read_dir(home.sockets_dir()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let paths = entries.flatten().map(|entry| entry.path());
    let mut sockets: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "sock")).collect();
    sockets.sort();
    Ok(sockets)
}

/// `None` if the host behind the socket is gone, in which case its socket is cleared away.
pub async fn connect(socket: &Path) -> io::Result<Option<Channel>> {
    match system::connect(socket).await {
        Ok(stream) => Ok(Some(channel(stream))),
        Err(error) if matches!(error.kind(), io::ErrorKind::ConnectionRefused | io::ErrorKind::NotFound) => {
            _ = std::fs::remove_file(socket);
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// Clears away the sockets of hosts that were killed.
pub async fn sweep_sockets(home: &Home) {
    for socket in sockets(home).unwrap_or_default() {
        _ = connect(&socket).await;
    }
}

/// A host's socket. It is removed when this is dropped.
pub struct Listener {
    inner: system::Listener,
    path: PathBuf,
}

impl Listener {
    pub fn bind(home: &Home) -> io::Result<Self> {
        create_private_dir(&home.sockets_dir())?;
        let path = home.sockets_dir().join(format!("{}.sock", std::process::id()));
        // It gets its name only once it listens: a client would take it for a dead host's before that.
        let early = path.with_extension("new");
        _ = std::fs::remove_file(&early);
        let inner = system::Listener::bind(&early)?;
        std::fs::rename(&early, &path)?;
        Ok(Self { inner, path })
    }

    pub async fn accept(&mut self) -> io::Result<Channel> {
        self.inner.accept().await.map(channel)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}
