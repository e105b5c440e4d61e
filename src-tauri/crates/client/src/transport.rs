//! The channel between clients and hosts: one socket for each host, in a folder that only the user can enter.
//!
//! On Windows the file in that folder only names a pipe.

use std::io;
use std::path::{Path, PathBuf};

use tabrein_settings::{Home, create_private_dir};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::codec::{Framed, LengthDelimitedCodec};

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Frames of JSON, each behind its length.
pub type Channel = Framed<Box<dyn Stream>, LengthDelimitedCodec>;

fn channel(stream: impl Stream + 'static) -> Channel {
    let codec = LengthDelimitedCodec::builder().max_frame_length(tabrein_protocol::socket::MAX_REPLY_BYTES).new_codec();
    Framed::new(Box::new(stream), codec)
}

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
pub(crate) async fn connect(socket: &Path) -> io::Result<Option<Channel>> {
    match system::connect(socket).await {
        Ok(stream) => Ok(Some(channel(stream))),
        Err(error) if matches!(error.kind(), io::ErrorKind::ConnectionRefused | io::ErrorKind::NotFound) => {
            _ = std::fs::remove_file(socket);
            Ok(None)
        }
        Err(error) => Err(error),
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

#[cfg(unix)]
mod system {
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
        UnixStream::connect(address).await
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
}

#[cfg(windows)]
mod system {
    use std::hash::{BuildHasher, RandomState};
    use std::io;
    use std::path::Path;
    use std::time::Duration;

    use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions};

    const ERROR_PIPE_BUSY: i32 = 231;

    pub async fn connect(socket: &Path) -> io::Result<NamedPipeClient> {
        let name = std::fs::read_to_string(socket)?;
        for _ in 0..100 {
            match ClientOptions::new().open(&name) {
                Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY) => {
                    tokio::time::sleep(Duration::from_millis(10)).await;
                }
                outcome => return outcome,
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }

    /// Windows' default ACL lets no other user write to the pipe, and a host says nothing until it is asked.
    pub struct Listener {
        name: String,
        next: NamedPipeServer,
    }

    impl Listener {
        pub fn bind(socket: &Path) -> io::Result<Self> {
            let name = format!(r"\\.\pipe\tabrein-{:016x}", RandomState::new().hash_one(socket));
            let next = ServerOptions::new().first_pipe_instance(true).create(&name)?;
            std::fs::write(socket, &name)?;
            Ok(Self { name, next })
        }

        pub async fn accept(&mut self) -> io::Result<NamedPipeServer> {
            self.next.connect().await?;
            Ok(std::mem::replace(&mut self.next, ServerOptions::new().create(&self.name)?))
        }
    }
}
