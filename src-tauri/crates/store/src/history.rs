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
/// A day's file takes no more calls at this size. At half of it, it takes only those that acted.
const MAX_DAY_BYTES: u64 = 8 << 20;
const MAX_DAY_PICTURES: usize = 3000;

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
    pub fn keep(&self, entry: &HistoryEntry, has_acted: bool, picture: Option<&str>) -> Result<(), StoreError> {
        let day = self.day_of(entry.micros);
        let write = || {
            create_private_dir(&day)?;
            let mut file = File::options().create(true).append(true).open(day.join(ENTRIES))?;
            if file.metadata()?.len() >= if has_acted { MAX_DAY_BYTES } else { MAX_DAY_BYTES / 2 } {
                return Ok(());
            }
            if let Some(picture) = picture.filter(|_| has_room_for_pictures(&day)) {
                let jpeg = BASE64_STANDARD.decode(picture).map_err(io::Error::other)?;
                fs::write(self.picture_file(entry.micros), jpeg)?;
            }
            // The line break comes first, so that a line that a full disk cut short does not take this one with it.
            file.write_all(format!("\n{}", serde_json::to_string(entry)?).as_bytes())
        };
        write().map_err(|source| StoreError::Io { path: day.clone(), source })
    }

    /// Those of the latest `days` that have any, in no order. With them comes the time from which they are all there,
    /// which is 0 if no day is left out.
    pub fn entries(&self, days: usize) -> Result<(Vec<HistoryEntry>, u64), StoreError> {
        let (mut all, mut entries) = (self.days().collect::<Vec<_>>(), Vec::new());
        all.sort();
        for path in all.iter().rev().take(days).map(|day| day.join(ENTRIES)) {
            let bytes = unless_gone(fs::read(&path), &path)?;
            entries.extend(lines(&bytes).filter_map(|line| serde_json::from_slice::<HistoryEntry>(line).ok()));
        }
        let oldest = entries.iter().map(|entry| entry.micros / DAY_MICROS * DAY_MICROS).min();
        Ok((entries, if all.len() > days { oldest.unwrap_or_else(micros_now) } else { 0 }))
    }

    /// Where the picture of a call is, if one was kept.
    pub fn picture(&self, micros: u64) -> Option<PathBuf> {
        Some(self.picture_file(micros)).filter(|file| file.is_file())
    }

    /// Whether calls or pictures are being left out today.
    pub fn is_full(&self) -> bool {
        let day = self.day_of(micros_now());
        fs::metadata(day.join(ENTRIES)).is_ok_and(|file| file.len() >= MAX_DAY_BYTES / 2)
            || !has_room_for_pictures(&day)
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

fn has_room_for_pictures(day: &Path) -> bool {
    fs::read_dir(day).into_iter().flatten().count() <= MAX_DAY_PICTURES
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
            history.keep(entry, true, Some("AAEC")).unwrap();
        }
        let (latest, from) = history.entries(1).unwrap();
        assert!(latest == [recent.clone()] && (old.micros..=recent.micros).contains(&from));
        history.prune(7).unwrap();
        assert_eq!(history.picture(old.micros), None);
        assert_eq!(fs::read(history.picture(recent.micros).unwrap()).unwrap(), [0, 1, 2]);
        assert_eq!(history.entries(9).unwrap(), (vec![recent], 0));
    }

    #[test]
    fn a_day_is_bounded_and_calls_that_did_nothing_leave_room_for_those_that_did() {
        let (_folder, history) = history();
        let entry = HistoryEntry { sentence: "a".repeat(1 << 20), ..days_ago(1) };
        for (has_acted, kept) in [(false, 4), (true, 8)] {
            (0..10).try_for_each(|_| history.keep(&entry, has_acted, None)).unwrap();
            assert_eq!(history.entries(1).unwrap().0.len(), kept);
        }
    }
}
