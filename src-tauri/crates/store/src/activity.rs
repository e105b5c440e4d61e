//! What agents did. It never holds page content or typed text.

use std::fs::{self, OpenOptions};
use std::io::Write;

use serde::{Deserialize, Serialize};
use tabrein_settings::{Home, Watcher};

use crate::stored::{StoreError, Stored};

/// At this size the file becomes the older of two.
const MAX_BYTES: u64 = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// Microseconds since 1970. Each event's is above that of the one before.
    pub micros: u64,
    pub agent: String,
    pub tool: String,
    /// Empty where the call concerned no site.
    pub site: String,
    /// `ok`, or an error code.
    pub outcome: String,
}

impl Event {
    /// Such as `2030-01-31T14:30:00Z`.
    pub fn time(&self) -> String {
        let seconds = self.micros / 1_000_000;
        let (mut year, mut month, mut days) = (1970, 1, seconds / 86_400);
        loop {
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let length = [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
            if days < length {
                break;
            }
            (year, month, days) = (year + u64::from(month == 12), month % 12 + 1, days - length);
        }
        let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
        format!("{year}-{month:02}-{:02}T{hour:02}:{minute:02}:{second:02}Z", days + 1)
    }
}

#[derive(Clone, Debug)]
pub struct Activity {
    newer: Stored<Event>,
    older: Stored<Event>,
}

impl Activity {
    pub fn new(home: &Home) -> Self {
        Self { newer: Stored::new(home, "activity.jsonl"), older: Stored::new(home, "activity.1.jsonl") }
    }

    pub fn record(&self, agent: &str, tool: &str, site: &str, outcome: &str) -> Result<(), StoreError> {
        // The time is taken under the lock, so that the lines of several hosts are in order.
        let _lock = self.newer.lock()?;
        let micros = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let event =
            Event { micros, agent: agent.into(), tool: tool.into(), site: site.into(), outcome: outcome.into() };
        let append = || {
            if fs::metadata(&self.newer.path).is_ok_and(|file| file.len() >= MAX_BYTES) {
                fs::rename(&self.newer.path, &self.older.path)?;
            }
            let line = serde_json::to_string(&event)? + "\n";
            OpenOptions::new().create(true).append(true).open(&self.newer.path)?.write_all(line.as_bytes())
        };
        append().map_err(|error| self.newer.io_error(error))
    }

    /// The oldest first. A line that a full disk cut short is passed over.
    pub fn events(&self) -> Result<Vec<Event>, StoreError> {
        let bytes = [self.older.bytes()?, self.newer.bytes()?].concat();
        Ok(bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    /// Calls `on_change`, on another thread, after each event, until the answer is dropped.
    pub fn watch(&self, on_change: impl Fn() + Send + 'static) -> Result<Watcher, StoreError> {
        self.newer.watch(on_change)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_is_bounded_and_keeps_the_newest_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let activity = Activity::new(&Home::at(folder.path().to_owned()));
        for number in 0..900 {
            activity.record(&"a".repeat(1000), "click", "a.test", &number.to_string()).unwrap();
        }
        let kept: Vec<usize> = activity.events().unwrap().iter().map(|event| event.outcome.parse().unwrap()).collect();
        assert!((230..500).contains(&kept.len()));
        assert_eq!(kept, (900 - kept.len()..900).collect::<Vec<_>>());
    }

    #[test]
    fn times_are_written_in_utc() {
        let [agent, tool, site, outcome] = Default::default();
        let leap_day = Event { micros: 1_709_210_096_000_000, agent, tool, site, outcome };
        assert_eq!(leap_day.time(), "2024-02-29T12:34:56Z");
    }
}
