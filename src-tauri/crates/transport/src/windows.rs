//! Named pipes. Their names are shared by every user of the computer, so each end makes sure of the other: the pipe
//! admits one user, and a client speaks only into a pipe that its own user owns.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;
use std::time::Duration;

use tabrein_win32::User;
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer};
use tokio::time::{Instant, sleep};

const PREFIX: &str = r"\\.\pipe\tabrein-";
const ERROR_PIPE_BUSY: i32 = 231;
/// A pipe is busy from one client's arrival until the host has made the next instance.
const BUSY_LIMIT: Duration = Duration::from_secs(3);

pub async fn connect(socket: &Path) -> io::Result<NamedPipeClient> {
    connect_to(&User::current()?, socket).await
}

async fn connect_to(user: &User, socket: &Path) -> io::Result<NamedPipeClient> {
    let name = std::fs::read_to_string(socket)?;
    // Any other name could open a file, or sign in to another computer.
    if !name.strip_prefix(PREFIX).is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())) {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "it names no pipe of Tabrein's; delete it"));
    }
    let pipe = open(&name).await?;
    // Once a host is killed, anyone may take its pipe's name, and would be sent all that an agent types.
    match User::owning(&pipe)? {
        owner if owner == *user => Ok(pipe),
        owner => Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            format!("its pipe belongs to another user ({owner}), and was told nothing; delete the file"),
        )),
    }
}

/// The default options let the pipe's owner learn who connected, but not act as them.
async fn open(name: &str) -> io::Result<NamedPipeClient> {
    let give_up = Instant::now() + BUSY_LIMIT;
    loop {
        match ClientOptions::new().open(name) {
            Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY) && Instant::now() < give_up => {
                sleep(Duration::from_millis(5)).await;
            }
            outcome => return outcome,
        }
    }
}

pub struct Listener {
    user: User,
    name: String,
    next: NamedPipeServer,
}

impl Listener {
    pub fn bind(socket: &Path) -> io::Result<Self> {
        let (user, name) = (User::current()?, format!("{PREFIX}{:016x}", RandomState::new().hash_one(socket)));
        let next = user.create_pipe(&name, true)?;
        std::fs::write(socket, &name)?;
        Ok(Self { user, name, next })
    }

    pub async fn accept(&mut self) -> io::Result<NamedPipeServer> {
        let arrival = self.next.connect().await;
        // An instance that failed would fail for ever, so it is replaced too. The new one comes first: with none, the
        // name would be free.
        let used = std::mem::replace(&mut self.next, self.user.create_pipe(&self.name, false)?);
        arrival.map(|()| used)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_pipe_of_another_user_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("1.sock");
        let _listener = Listener::bind(&socket).unwrap();
        let error = connect_to(&User::system(), &socket).await.unwrap_err();
        assert!(error.to_string().contains(&format!("another user ({})", User::current().unwrap())), "{error}");
    }

    #[tokio::test]
    async fn a_file_that_names_anything_but_our_pipe_opens_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("1.sock");
        for name in ["", socket.to_str().unwrap(), r"\\.\pipe\tabrein-0\..\tabrein-1"] {
            std::fs::write(&socket, name).unwrap();
            assert_eq!(connect(&socket).await.unwrap_err().kind(), io::ErrorKind::InvalidData, "{name}");
        }
    }
}
