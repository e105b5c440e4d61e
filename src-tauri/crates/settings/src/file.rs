//! Reads and changes `settings.toml`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use serde_json::{Value, json};
use toml_edit::DocumentMut;

use crate::changes::{self, Change, path_of};
use crate::last_good::{LastGood, save_broken};
use crate::parse::parse;
use crate::{Home, Settings, SettingsError, Watcher, create_private_dir, edit, lock_file, write_atomic};

#[derive(Debug)]
pub struct SettingsFile {
    home: Home,
    path: PathBuf,
    last_good: LastGood,
    last: Mutex<Parsed>,
}

/// The bytes last parsed, and what they meant.
#[derive(Debug, Default)]
struct Parsed {
    bytes: Vec<u8>,
    settings: Arc<Settings>,
    /// Each new try would wake whoever watches the folder, who would load the settings and try again.
    copy_failed: bool,
}

impl SettingsFile {
    pub fn new(home: &Home) -> SettingsFile {
        let (path, last_good) = (home.settings_file(), LastGood::new(home));
        SettingsFile { home: home.clone(), path, last_good, last: Mutex::default() }
    }

    /// The settings now in force. A missing or empty file means the defaults. While the file is unchanged, the
    /// same `Arc` comes back, except during a pause that ends by itself: then `paused` is set in a copy.
    pub fn load(&self) -> Result<Arc<Settings>, SettingsError> {
        // Bytes are compared because a timestamp misses two changes within one tick of the clock.
        let bytes = self.read()?;
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if last.bytes != bytes {
            let (settings, _) = self.parse(&bytes)?;
            *last = Parsed { bytes, settings: Arc::new(settings), copy_failed: false };
        }
        // Also if nothing seems changed: another process may have copied a version that this one never saw.
        last.copy_failed = last.copy_failed || self.keep_copy(&last.bytes).is_err();
        Ok(match last.settings.pause_left() {
            Some(_) => Arc::new(Settings { paused: true, ..Settings::clone(&last.settings) }),
            None => Arc::clone(&last.settings),
        })
    }

    /// The value of a dotted key or of a table, or with no key all the settings.
    pub fn get(&self, key: Option<&str>) -> Result<Value, SettingsError> {
        let settings = self.load()?;
        key.map_or_else(|| Ok(json!(settings)), |key| changes::value_at(&settings, &path_of(key)))
    }

    /// Sets a dotted key. Given a table's name and an object, sets the keys in that object together. Under `agents`,
    /// null removes a key or a table.
    pub fn set(&self, key: &str, value: Value) -> Result<(), SettingsError> {
        let path = path_of(key);
        let changes = changes::checked(&path, value)?;
        self.edit(|document| {
            apply(document, changes);
            // Pausing and resuming both end a pause for a time.
            if path == ["paused"] {
                edit::unset(document, "paused_until", 0.into());
            }
        })
    }

    /// Pauses until this time, in seconds since 1970, in place of any other pause.
    pub fn pause_until(&self, time: u64) -> Result<(), SettingsError> {
        let mut changes = changes::checked(&path_of("paused"), false.into())?;
        changes.extend(changes::checked(&path_of("paused_until"), time.into())?);
        self.edit(|document| apply(document, changes))
    }

    /// As [`Self::set`], in an agent's own rules. With no value, that key no longer narrows anything. An empty key
    /// stands for all of its rules.
    pub fn set_for_agent(&self, agent: &str, key: &str, value: Option<Value>) -> Result<(), SettingsError> {
        let mut path = vec!["agents".to_owned(), agent.to_owned()];
        path.extend(if key.is_empty() { Vec::new() } else { path_of(key) });
        let changes = changes::checked(&path, value.unwrap_or_default())?;
        self.edit(|document| apply(document, changes))
    }

    /// Whether the file has a mistake in it, and there is an earlier one to go back to.
    pub fn can_restore(&self) -> bool {
        matches!(self.load(), Err(SettingsError::Invalid { restorable: true, .. }))
    }

    /// Puts the last file that could be read in place of one with a mistake, and says where that one is kept.
    pub fn restore(&self) -> Result<PathBuf, SettingsError> {
        // Locking creates the home, so that waits until there is a reason.
        self.broken_and_good()?;
        let _lock = self.lock()?;
        let (broken, good) = self.broken_and_good()?;
        let kept = save_broken(&self.home, &broken).map_err(|source| self.cannot_write(source))?;
        if let Err(source) = write_atomic(&self.path, &good) {
            _ = fs::remove_file(&kept);
            return Err(self.cannot_write(source));
        }
        Ok(kept)
    }

    fn broken_and_good(&self) -> Result<(Vec<u8>, Vec<u8>), SettingsError> {
        let (bytes, path) = (self.read()?, self.path.clone());
        match self.parse(&bytes) {
            Ok(_) => Err(SettingsError::NotBroken { path }),
            Err(SettingsError::Invalid { .. }) => {
                Ok((bytes, self.good_copy().ok_or(SettingsError::NoGoodCopy { path })?))
            }
            Err(newer) => Err(newer),
        }
    }

    /// Another release may have made the copy, so it is checked.
    fn good_copy(&self) -> Option<Vec<u8>> {
        self.last_good.read().filter(|bytes| parse(&self.path, bytes).is_ok())
    }

    /// A load takes no lock, so a slow process may have put older settings over another's copy. It looks again.
    fn keep_copy(&self, bytes: &[u8]) -> io::Result<()> {
        let mut written = self.last_good.keep(bytes)?;
        while written && let Some(now) = self.read().ok().filter(|now| now == bytes || parse(&self.path, now).is_ok()) {
            written = self.last_good.keep(&now)?;
        }
        Ok(())
    }

    /// For the bytes that are in the file.
    fn parse(&self, bytes: &[u8]) -> Result<(Settings, DocumentMut), SettingsError> {
        parse(&self.path, bytes).map_err(|mut error| {
            if let SettingsError::Invalid { restorable, .. } = &mut error {
                self.last_good.note_broken();
                *restorable = self.good_copy().is_some();
            }
            error
        })
    }

    fn edit(&self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), SettingsError> {
        let _lock = self.lock()?;
        let original = self.read()?;
        let (_, mut document) = self.parse(&original)?;
        change(&mut document);
        let text = edit::render(&document, &original);
        if text.as_bytes() != original {
            // A file that does not read back would stop every agent.
            parse(&self.path, text.as_bytes())?;
            write_atomic(&self.path, text.as_bytes()).map_err(|source| self.cannot_write(source))?;
        }
        _ = self.keep_copy(text.as_bytes());
        Ok(())
    }

    fn lock(&self) -> Result<fs::File, SettingsError> {
        let lock = create_private_dir(self.home.root()).and_then(|()| lock_file(&self.home.settings_lock()));
        lock.map_err(|source| self.cannot_write(source))
    }

    fn cannot_write(&self, source: io::Error) -> SettingsError {
        SettingsError::Write { path: self.path.clone(), source }
    }

    /// Calls `on_change`, on another thread, when the file may have changed, until the watcher is dropped. One
    /// change can bring several calls.
    pub fn watch(&self, on_change: impl Fn() + Send + 'static) -> Result<Watcher, SettingsError> {
        create_private_dir(self.home.root())
            .map_err(notify::Error::io)
            .and_then(|()| Watcher::start(self.path.clone(), on_change))
            .map_err(|source| SettingsError::Watch { path: self.path.clone(), source })
    }

    fn read(&self) -> Result<Vec<u8>, SettingsError> {
        match fs::read(&self.path) {
            // A link to nowhere is not "no settings": the user's restrictions may be on a disk that is not mounted.
            Err(error) if error.kind() == io::ErrorKind::NotFound && !self.path.is_symlink() => Ok(Vec::new()),
            result => result.map_err(|source| SettingsError::Read { path: self.path.clone(), source }),
        }
    }
}

fn apply(document: &mut DocumentMut, changes: Vec<Change>) {
    for (path, value) in changes {
        let path: Vec<&str> = path.iter().map(String::as_str).collect();
        match value {
            Some(value) => edit::put(document, &path, value),
            None => edit::remove(document.as_table_mut(), &path),
        }
    }
}
