//! The details of what agents did, which are on disk only where the user has switched that on.
//!
//! `history` has a folder for each day in UTC, with a line of JSON for each call and a JPEG for each picture. A later
//! format will have another file name.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use tabrein_protocol::history::HistoryEntry;
use tabrein_settings::{Home, create_private_dir};

use crate::activity::{lines, micros_now};
use crate::json_file::{JsonFile, StoreError};

const ENTRIES: &str = "calls.jsonl";
const DAY_MICROS: u64 = 86_400_000_000;
/// A day's file takes no more calls at this size.
const MAX_DAY_BYTES: u64 = 8 << 20;
/// Nor more pictures at this, which is some 3,000 calls.
const MAX_PICTURED_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub struct KeptHistory {
    folder: PathBuf,
    /// When the user last cleared the history, in microseconds since 1970.
    cleared: JsonFile<u64>,
}

impl KeptHistory {
    pub fn new(home: &Home) -> Self {
        Self { folder: home.state_dir().join("history"), cleared: JsonFile::new(home, "history-cleared.json") }
    }

    /// `picture` is a JPEG in base64.
    pub fn keep(&self, entry: &HistoryEntry, picture: Option<&str>) -> Result<(), StoreError> {
        let day = self.day_of(entry.micros);
        let write = || {
            create_private_dir(&day)?;
            let mut file = File::options().create(true).append(true).open(day.join(ENTRIES))?;
            let size = file.metadata()?.len();
            if let Some(picture) = picture.filter(|_| size < MAX_PICTURED_BYTES) {
                let jpeg = BASE64_STANDARD.decode(picture).map_err(io::Error::other)?;
                fs::write(self.picture_file(entry.micros), jpeg)?;
            }
            // The line break comes first, so that a line that a full disk cut short does not take this one with it.
            let line = format!("\n{}", serde_json::to_string(entry)?);
            if size < MAX_DAY_BYTES { file.write_all(line.as_bytes()) } else { Ok(()) }
        };
        write().map_err(|source| StoreError::Io { path: day.clone(), source })
    }

    /// In no order.
    pub fn entries(&self) -> Result<Vec<HistoryEntry>, StoreError> {
        let mut entries = Vec::new();
        for path in self.days().map(|day| day.join(ENTRIES)) {
            let bytes = unless_gone(fs::read(&path), &path)?;
            entries.extend(lines(&bytes).filter_map(|line| serde_json::from_slice::<HistoryEntry>(line).ok()));
        }
        Ok(entries)
    }

    /// Where the picture of a call is, if one was kept.
    pub fn picture(&self, micros: u64) -> Option<PathBuf> {
        Some(self.picture_file(micros)).filter(|file| file.is_file())
    }

    pub fn is_empty(&self) -> bool {
        self.days().next().is_none()
    }

    /// Deletes each day that ended more than `days` ago.
    pub fn prune(&self, days: u32) -> Result<(), StoreError> {
        let oldest = self.day_of(micros_now().saturating_sub(u64::from(days) * DAY_MICROS));
        self.days().filter(|day| *day < oldest).try_for_each(|day| unless_gone(fs::remove_dir_all(&day), &day))
    }

    /// Deletes all. The activity log stays, and [`Self::cleared_at`] says which of its events are no longer shown.
    pub fn clear(&self) -> Result<(), StoreError> {
        unless_gone(fs::remove_dir_all(&self.folder), &self.folder)?;
        self.cleared.update(|times| {
            *times = vec![micros_now()];
            Ok(())
        })
    }

    pub fn cleared_at(&self) -> Result<u64, StoreError> {
        Ok(self.cleared.load()?.pop().unwrap_or_default())
    }

    fn days(&self) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|day| day.path()).filter(|day| day.is_dir())
    }

    fn day_of(&self, micros: u64) -> PathBuf {
        self.folder.join(Timestamp::from_microsecond(micros as i64).unwrap_or_default().strftime("%F").to_string())
    }

    fn picture_file(&self, micros: u64) -> PathBuf {
        self.day_of(micros).join(format!("{micros}.jpg"))
    }
}

/// Another process may have pruned or cleared meanwhile.
fn unless_gone<T: Default>(outcome: io::Result<T>, path: &Path) -> Result<T, StoreError> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        outcome => outcome.map_err(|source| StoreError::Io { path: path.to_owned(), source }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history() -> (tempfile::TempDir, KeptHistory) {
        let folder = tempfile::tempdir().unwrap();
        let history = KeptHistory::new(&Home::at(folder.path().to_owned()));
        (folder, history)
    }

    fn days_ago(days: u64) -> HistoryEntry {
        HistoryEntry { micros: micros_now() - days * DAY_MICROS, ..HistoryEntry::default() }
    }

    #[test]
    fn a_day_goes_with_its_pictures_once_it_is_too_old() {
        let (_folder, history) = history();
        let (old, recent) = (days_ago(8), days_ago(6));
        for entry in [&old, &recent] {
            history.keep(entry, Some("AAEC")).unwrap();
        }
        history.prune(7).unwrap();
        assert_eq!(history.picture(old.micros), None);
        assert_eq!(fs::read(history.picture(recent.micros).unwrap()).unwrap(), [0, 1, 2]);
        assert_eq!(history.entries().unwrap(), [recent]);
    }

    #[test]
    fn a_day_is_bounded_and_its_pictures_stop_first() {
        let (_folder, history) = history();
        let first = days_ago(1).micros / DAY_MICROS * DAY_MICROS;
        for micros in first..first + 10 {
            let entry = HistoryEntry { micros, sentence: "a".repeat(1 << 20), ..HistoryEntry::default() };
            history.keep(&entry, Some("AAEC")).unwrap();
        }
        assert_eq!(history.entries().unwrap().len(), 8);
        assert_eq!((first..first + 10).filter_map(|micros| history.picture(micros)).count(), 1);
    }
}
