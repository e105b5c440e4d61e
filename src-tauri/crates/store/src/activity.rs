//! What agents did. It never holds page content or typed text.
//!
//! Each line is an event. A later format will begin with a short line such as `{"version":2}`.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tabrein_settings::{Home, Watcher};

use crate::json_file::{JsonFile, StoreError, is_newer};

/// At this size the file becomes the older of two.
const MAX_BYTES: u64 = 256 << 10;
/// The most that a later format's first line may have.
const HEADER_BYTES: usize = 256;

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
        format!("{:.0}", Timestamp::from_microsecond(self.micros as i64).unwrap_or_default())
    }
}

#[derive(Clone, Debug)]
pub struct Activity {
    newer: JsonFile<Event>,
    older: JsonFile<Event>,
}

impl Activity {
    pub fn new(home: &Home) -> Self {
        Self { newer: JsonFile::new(home, "activity.jsonl"), older: JsonFile::new(home, "activity.1.jsonl") }
    }

    /// Gives the event's `micros`.
    pub fn record(&self, agent: &str, tool: &str, site: &str, outcome: &str) -> Result<u64, StoreError> {
        // The time is taken under the lock, so that the lines of several hosts are in order.
        let _lock = self.newer.lock()?;
        let micros = micros_now();
        let event =
            Event { micros, agent: agent.into(), tool: tool.into(), site: site.into(), outcome: outcome.into() };
        let open = || File::options().create(true).read(true).append(true).open(&self.newer.path);
        let io_error = |error| self.newer.io_error(error);
        let (mut file, mut start) = (open().map_err(io_error)?, Vec::with_capacity(HEADER_BYTES));
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut start).map_err(io_error)?;
        if starts_newer(&start) {
            return Err(self.newer.newer_error());
        }
        let mut append = || -> io::Result<()> {
            let mut last = *b"\n";
            if !start.is_empty() {
                let length = 1 + file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
                if length >= MAX_BYTES {
                    fs::rename(&self.newer.path, &self.older.path)?;
                    (file, last) = (open()?, *b"\n");
                }
            }
            // A line that a full disk cut short must not take this one with it.
            let gap = if last == *b"\n" { "" } else { "\n" };
            file.write_all(format!("{gap}{}\n", serde_json::to_string(&event)?).as_bytes())
        };
        append().map(|()| micros).map_err(io_error)
    }

    /// The oldest first. A line that a full disk cut short is passed over.
    pub fn events(&self) -> Result<Vec<Event>, StoreError> {
        let mut events = Vec::new();
        for file in [&self.older, &self.newer] {
            let bytes = file.bytes()?;
            if starts_newer(&bytes) {
                return Err(file.newer_error());
            }
            events.extend(lines(&bytes).filter_map(|line| serde_json::from_slice::<Event>(line).ok()));
        }
        Ok(events)
    }

    /// Calls `on_change`, on another thread, after each event, until the answer is dropped.
    pub fn watch(&self, on_change: impl Fn() + Send + 'static) -> Result<Watcher, StoreError> {
        self.newer.watch(on_change)
    }
}

pub fn micros_now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64
}

pub(crate) fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n')
}

fn starts_newer(bytes: &[u8]) -> bool {
    lines(bytes).next().is_some_and(is_newer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_was_cut_short_costs_no_other_event() {
        let folder = tempfile::tempdir().unwrap();
        let activity = Activity::new(&Home::at(folder.path().to_owned()));
        activity.record("ann", "click", "a.test", "first").unwrap();
        File::options().append(true).open(&activity.newer.path).unwrap().write_all(br#"{"micros":17"#).unwrap();
        activity.record("ann", "click", "a.test", "next").unwrap();
        let outcomes: Vec<_> = activity.events().unwrap().into_iter().map(|event| event.outcome).collect();
        assert_eq!(outcomes, ["first", "next"]);
    }

    #[test]
    fn a_newer_log_is_neither_added_to_nor_rotated() {
        let folder = tempfile::tempdir().unwrap();
        let activity = Activity::new(&Home::at(folder.path().to_owned()));
        activity.record("ann", "click", "a.test", "ok").unwrap();
        for padding in [0, MAX_BYTES as usize] {
            let text = format!("{{\"version\":2}}\n{}", "\n".repeat(padding));
            fs::write(&activity.newer.path, &text).unwrap();
            assert!(matches!(activity.record("ann", "click", "a.test", "ok"), Err(StoreError::Newer { .. })));
            assert!(fs::read_to_string(&activity.newer.path).unwrap() == text && !activity.older.path.exists());
        }
    }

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
