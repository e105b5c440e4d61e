use std::path::{Path, PathBuf};
use std::{fmt, io};

use tabrein_messages::t;

/// Why the settings could not be read or changed. No variant leaves the file altered.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    Invalid {
        path: PathBuf,
        line: usize,
        problem: String,
        /// Whether [`crate::SettingsFile::restore`] is a way out.
        restorable: bool,
    },
    Newer {
        path: PathBuf,
        line: usize,
        version: i64,
    },
    Read {
        path: PathBuf,
        source: io::Error,
    },
    Write {
        path: PathBuf,
        source: io::Error,
    },
    Watch {
        path: PathBuf,
        source: notify::Error,
    },
    UnknownKey {
        key: String,
    },
    BadValue {
        key: String,
        problem: String,
    },
    /// There is nothing for a restore to mend.
    NotBroken {
        path: PathBuf,
    },
    NoGoodCopy {
        path: PathBuf,
    },
}

impl fmt::Display for SettingsError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |path: &Path| path.display().to_string();
        out.write_str(&match self {
            Self::Invalid { path, line, problem, restorable } => {
                let id = if *restorable { "settings-invalid-restorable" } else { "settings-invalid" };
                t!(id, path = shown(path), line = *line, problem = problem.as_str())
            }
            Self::Newer { path, line, version } => {
                let (theirs, ours) = (version.to_string(), crate::FORMAT_VERSION);
                t!("settings-newer", path = shown(path), line = *line, theirs = theirs, ours = ours)
            }
            Self::Read { path, source } => t!("settings-unreadable", path = shown(path), cause = source.to_string()),
            Self::Write { path, source } => t!("settings-unwritable", path = shown(path), cause = source.to_string()),
            Self::Watch { path, source } => t!("settings-unwatchable", path = shown(path), cause = source.to_string()),
            Self::UnknownKey { key } => {
                t!("settings-unknown-key", key = key.as_str(), keys = crate::schema::keys().join(", "))
            }
            Self::BadValue { key, problem } => t!("settings-bad-value", key = key.as_str(), problem = problem.as_str()),
            Self::NotBroken { path } => t!("settings-not-broken", path = shown(path)),
            Self::NoGoodCopy { path } => t!("settings-no-good-copy", path = shown(path)),
        })
    }
}
