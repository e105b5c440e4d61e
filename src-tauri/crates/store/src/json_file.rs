//! A versioned JSON file that several processes change.

use std::marker::PhantomData;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tabrein_settings::{Home, Watcher, create_private_dir, lock_file, write_atomic};

const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{} cannot be used: {source}. Check the disk, and the file's permissions.", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} is damaged ({source}), and was left as it is. Mend or delete it.", path.display())]
    Damaged { path: PathBuf, source: serde_json::Error },
    #[error("{} is from a newer Tabrein, and was left as it is. Upgrade Tabrein.", path.display())]
    Newer { path: PathBuf },
    #[error("no request {0} is waiting. `tabrein approvals` lists those that are.")]
    NoSuchRequest(String),
    #[error("{0} requests are waiting for the user already. Wait until some are answered.")]
    TooManyRequests(usize),
    #[error("there is no secret named {0:?}. `tabrein secret list` shows those that there are.")]
    NoSuchSecret(String),
    #[error("{0}")]
    BadSecret(&'static str),
    #[error(
        "the system's keyring cannot be used, and Tabrein keeps secrets nowhere else. Unlock it, or on Linux start a \
         Secret Service such as gnome-keyring or KeePassXC. (The system says: {0})"
    )]
    Keyring(String),
}

/// Seconds since 1970.
pub fn now() -> u64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

#[derive(Serialize, Deserialize)]
struct Contents<Entries> {
    version: u32,
    entries: Entries,
}

/// Whether this JSON says that it is of a later format. Nothing but `version` is asked of it: all else may change.
pub(crate) fn is_newer(json: &[u8]) -> bool {
    serde_json::from_slice::<serde_json::Value>(json).is_ok_and(|file| file["version"].as_u64() > Some(VERSION.into()))
}

#[derive(Clone, Debug)]
pub(crate) struct JsonFile<T> {
    pub path: PathBuf,
    entries: PhantomData<T>,
}

impl<T> JsonFile<T> {
    pub fn new(home: &Home, name: &str) -> Self {
        Self { path: home.state_dir().join(name), entries: PhantomData }
    }

    pub fn io_error(&self, source: io::Error) -> StoreError {
        StoreError::Io { path: self.path.clone(), source }
    }

    pub fn newer_error(&self) -> StoreError {
        StoreError::Newer { path: self.path.clone() }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, StoreError> {
        match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            bytes => bytes.map_err(|error| self.io_error(error)),
        }
    }

    /// Other processes wait until the answer is dropped.
    pub fn lock(&self) -> Result<fs::File, StoreError> {
        let lock = || {
            self.path.parent().map_or(Ok(()), create_private_dir)?;
            lock_file(&self.path.with_extension("lock"))
        };
        lock().map_err(|error| self.io_error(error))
    }

    pub fn watch(&self, on_change: impl Fn() + Send + 'static) -> Result<Watcher, StoreError> {
        self.path.parent().map_or(Ok(()), create_private_dir).map_err(|error| self.io_error(error))?;
        Watcher::start(self.path.clone(), on_change).map_err(|error| self.io_error(io::Error::other(error)))
    }
}

impl<T: Serialize + DeserializeOwned + Clone + PartialEq> JsonFile<T> {
    pub fn load(&self) -> Result<Vec<T>, StoreError> {
        let bytes = self.bytes()?;
        if bytes.is_empty() {
            return Ok(Vec::new());
        }
        match serde_json::from_slice::<Contents<Vec<T>>>(&bytes) {
            Ok(contents) if contents.version <= VERSION => Ok(contents.entries),
            Err(source) if !is_newer(&bytes) => Err(StoreError::Damaged { path: self.path.clone(), source }),
            _ => Err(self.newer_error()),
        }
    }

    /// Nothing is written if `change` fails, or changes nothing.
    pub fn update<R>(&self, change: impl FnOnce(&mut Vec<T>) -> Result<R, StoreError>) -> Result<R, StoreError> {
        let _lock = self.lock()?;
        let before = self.load()?;
        let mut entries = before.clone();
        let result = change(&mut entries)?;
        if entries != before {
            let json = serde_json::to_vec_pretty(&Contents { version: VERSION, entries }).map_err(io::Error::from);
            json.and_then(|json| write_atomic(&self.path, &json)).map_err(|error| self.io_error(error))?;
        }
        Ok(result)
    }
}
