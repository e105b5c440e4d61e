//! Standard input and output for a server. Tokio's own pass each read and write through another thread, which costs
//! more than a short message's whole way. So a pipe or a socket is read directly where the system allows that.

use tokio::io::{AsyncRead, AsyncWrite};

pub type Input = Box<dyn AsyncRead + Send + Unpin>;
pub type Output = Box<dyn AsyncWrite + Send + Unpin>;

/// Call it once, within the runtime. From then on, nothing else may use either stream.
pub fn open() -> (Input, Output) {
    let input = direct::input().unwrap_or_else(|| Box::new(tokio::io::stdin()));
    (input, direct::output().unwrap_or_else(|| Box::new(tokio::io::stdout())))
}

#[cfg(unix)]
mod direct {
    use std::fs::File;
    use std::io::{stdin, stdout};
    use std::os::fd::{AsFd, OwnedFd};
    use std::os::unix::fs::FileTypeExt;

    use tokio::net::UnixStream;
    use tokio::net::unix::pipe::{Receiver, Sender};

    use super::{Input, Output};

    pub fn input() -> Option<Input> {
        match socket(stdin()) {
            Some(socket) => Some(Box::new(socket)),
            None => Some(Box::new(Receiver::from_owned_fd(copy(stdin())?).ok()?)),
        }
    }

    pub fn output() -> Option<Output> {
        match socket(stdout()) {
            Some(socket) => Some(Box::new(socket)),
            None => Some(Box::new(Sender::from_owned_fd(copy(stdout())?).ok()?)),
        }
    }

    fn copy(stream: impl AsFd) -> Option<OwnedFd> {
        stream.as_fd().try_clone_to_owned().ok()
    }

    /// Node gives its children sockets, not pipes.
    fn socket(stream: impl AsFd) -> Option<UnixStream> {
        let file = File::from(copy(stream)?);
        file.metadata().ok().filter(|metadata| metadata.file_type().is_socket())?;
        let socket = std::os::unix::net::UnixStream::from(OwnedFd::from(file));
        socket.set_nonblocking(true).ok()?;
        UnixStream::from_std(socket).ok()
    }
}

#[cfg(not(unix))]
mod direct {
    pub fn input() -> Option<super::Input> {
        None
    }

    pub fn output() -> Option<super::Output> {
        None
    }
}
