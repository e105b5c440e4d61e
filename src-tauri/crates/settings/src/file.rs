//! Reads and changes `settings.toml`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use serde::Deserialize;
use serde_json::{Value, json};
use toml_edit::DocumentMut;

use crate::parse::parse;
use crate::{Home, Settings, SettingsError, Watcher, create_private_dir, edit, lock_file, write_atomic};

#[derive(Debug)]
pub struct SettingsFile {
    home: Home,
    path: PathBuf,
    /// The bytes last parsed, and what they meant.
    last: Mutex<(Vec<u8>, Arc<Settings>)>,
}

impl SettingsFile {
    pub fn new(home: &Home) -> SettingsFile {
        SettingsFile { home: home.clone(), path: home.settings_file(), last: Mutex::default() }
    }

    /// The settings now in force. A missing or empty file means the defaults. While the file is unchanged, the
    /// same `Arc` comes back, except during a pause that ends by itself: then `paused` is set in a copy.
    pub fn load(&self) -> Result<Arc<Settings>, SettingsError> {
        // Bytes are compared because a timestamp misses two changes within one tick of the clock.
        let bytes = self.read()?;
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0 != bytes {
            let (settings, _) = parse(&self.path, &bytes)?;
            *last = (bytes, Arc::new(settings));
        }
        Ok(match last.1.pause_left() {
            Some(_) => Arc::new(Settings { paused: true, ..Settings::clone(&last.1) }),
            None => Arc::clone(&last.1),
        })
    }

    /// The value of a dotted key or of a table, or with no key all the settings.
    pub fn get(&self, key: Option<&str>) -> Result<Value, SettingsError> {
        let mut all = json!(self.load()?);
        match key {
            Some(key) => slot(&mut all, key).map(Value::take),
            None => Ok(all),
        }
    }

    /// Sets a dotted key. Given a table's name and an object, sets the keys in that object together.
    pub fn set(&self, key: &str, value: Value) -> Result<(), SettingsError> {
        let changes = checked_changes(key, value)?;
        self.edit(|document| {
            // Pausing and resuming both end a pause for a time.
            if key == "paused" {
                document.remove("paused_until");
            }
            put_all(document, &[], changes);
        })
    }

    /// Pauses until this time, in seconds since 1970, in place of any other pause.
    pub fn pause_until(&self, time: u64) -> Result<(), SettingsError> {
        let changes = [checked_changes("paused", false.into())?, checked_changes("paused_until", time.into())?];
        self.edit(|document| put_all(document, &[], changes.concat()))
    }

    /// As [`Self::set`], in an agent's own rules. With no value, that key no longer narrows anything.
    pub fn set_for_agent(&self, agent: &str, key: &str, value: Option<Value>) -> Result<(), SettingsError> {
        let (table, changes) = (["agents", agent], value.map(|value| checked_changes(key, value)).transpose()?);
        self.edit(|document| match changes {
            Some(changes) => put_all(document, &table, changes),
            None => edit::remove(document.as_table_mut(), &path_of(&table, key)),
        })
    }

    fn edit(&self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), SettingsError> {
        let cannot_write = |source| SettingsError::Write { path: self.path.clone(), source };
        create_private_dir(self.home.root()).map_err(cannot_write)?;
        let _lock = lock_file(&self.home.settings_lock()).map_err(cannot_write)?;

        let original = self.read()?;
        let (_, mut document) = parse(&self.path, &original)?;
        change(&mut document);
        let text = edit::render(&document, &original);
        if text.as_bytes() == original {
            return Ok(());
        }
        // A file that does not read back would stop every agent.
        parse(&self.path, text.as_bytes())?;
        write_atomic(&self.path, text.as_bytes()).map_err(cannot_write)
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

fn put_all(document: &mut DocumentMut, table: &[&str], changes: Vec<(String, toml_edit::Value)>) {
    for (key, value) in changes {
        edit::put(document, &path_of(table, &key), value);
    }
}

fn path_of<'a>(table: &[&'a str], key: &'a str) -> Vec<&'a str> {
    table.iter().copied().chain(key.split('.')).collect()
}

fn slot<'a>(all: &'a mut Value, key: &str) -> Result<&'a mut Value, SettingsError> {
    key.split('.')
        .try_fold(all, |table, name| table.get_mut(name))
        .ok_or_else(|| SettingsError::UnknownKey { key: key.to_owned() })
}

/// The single keys that setting `key` stands for, each with a value that the schema accepts.
fn checked_changes(key: &str, value: Value) -> Result<Vec<(String, toml_edit::Value)>, SettingsError> {
    let bad_value = |problem: String| SettingsError::BadValue { key: key.to_owned(), problem };
    let mut trial = json!(Settings::default());
    let place = slot(&mut trial, key)?;
    match (&*place, value) {
        (Value::Object(_), Value::Object(table)) => {
            let mut changes = Vec::new();
            for (name, value) in table {
                changes.extend(checked_changes(&format!("{key}.{name}"), value)?);
            }
            Ok(changes)
        }
        (Value::Object(_), _) => Err(bad_value("it is a table; name one of its keys, or give a JSON object".into())),
        (Value::Array(_), value) if !value.is_array() => {
            Err(bad_value(format!("it takes a JSON list, such as '{}'", json!([value]))))
        }
        (Value::Bool(_), value) if !value.is_boolean() => {
            Err(bad_value(format!("it takes true or false, not {value}")))
        }
        (_, value) => {
            place.clone_from(&value);
            let read = Settings::deserialize(trial).map_err(|error| bad_value(error.to_string()))?;
            // As it was understood, so that the password or the query in a pasted address is not stored.
            let understood = slot(&mut json!(read), key)?.take();
            let toml = edit::to_toml(&value).and(edit::to_toml(&understood));
            let toml = toml.ok_or_else(|| bad_value(format!("{value} is not a value it takes")))?;
            Ok(vec![(key.to_owned(), toml)])
        }
    }
}
