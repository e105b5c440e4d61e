//! Unix sockets.

use std::fs::{File, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tokio::net::{UnixListener, UnixStream};

const MAX_PATH_BYTES: usize = 103;

/// A path short enough for a socket's address, good for as long as the open folder is kept.
fn address(socket: &Path) -> io::Result<(PathBuf, Option<File>)> {
    match (socket.parent(), socket.file_name()) {
        _ if socket.as_os_str().len() <= MAX_PATH_BYTES => Ok((socket.to_owned(), None)),
        (Some(folder), Some(name)) if cfg!(target_os = "linux") => {
            let folder = File::open(folder)?;
            Ok((Path::new("/proc/self/fd").join(folder.as_raw_fd().to_string()).join(name), Some(folder)))
        }
        _ => Err(io::Error::other(format!(
            "{} is longer than the {MAX_PATH_BYTES} bytes that a socket allows; set TABREIN_HOME to a shorter path",
            socket.display()
        ))),
    }
}

pub async fn connect(socket: &Path) -> io::Result<UnixStream> {
    let (address, _folder) = address(socket)?;
    match UnixStream::connect(address).await {
        // macOS says the same of a host that has fallen behind as of one that is gone, and its socket must stay.
        #[cfg(target_os = "macos")]
        Err(error) if error.kind() == io::ErrorKind::ConnectionRefused && has_process(socket) => {
            Err(io::Error::other("nothing answers there; if no browser runs, delete the file"))
        }
        outcome => outcome,
    }
}

/// A socket is named after its host's process.
#[cfg(target_os = "macos")]
fn has_process(socket: &Path) -> bool {
    use rustix::process::{Pid, test_kill_process};

    let process =
        socket.file_stem().and_then(|stem| Pid::from_raw(stem.to_str()?.parse::<u32>().ok()?.try_into().ok()?));
    process.is_some_and(|process| test_kill_process(process).is_ok())
}

pub struct Listener(UnixListener);

impl Listener {
    pub fn bind(socket: &Path) -> io::Result<Self> {
        let (address, _folder) = address(socket)?;
        let listener = UnixListener::bind(address)?;
        std::fs::set_permissions(socket, Permissions::from_mode(0o600))?;
        Ok(Self(listener))
    }

    pub async fn accept(&mut self) -> io::Result<UnixStream> {
        Ok(self.0.accept().await?.0)
    }
}
