use std::io;
use std::path::PathBuf;

/// Why the settings could not be read or changed. No variant leaves the file altered.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("{}, line {line}: {problem}. Correct that line, or delete the file to get the defaults.", path.display())]
    Invalid { path: PathBuf, line: usize, problem: String },
    #[error(
        "{}, line {line}: format version {version} comes from a newer Tabrein; this one reads version {}. \
         Update Tabrein, or move the file aside.",
        path.display(),
        crate::FORMAT_VERSION
    )]
    Newer { path: PathBuf, line: usize, version: i64 },
    #[error("Cannot read {}: {source}. Make it a file that you can read, or delete it.", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("Cannot write {}: {source}. Check the folder's permissions and free space.", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("Cannot watch {} for changes: {source}. Check the system's limit on watched files.", path.display())]
    Watch { path: PathBuf, source: notify::Error },
    #[error("There is no setting `{key}`. The settings are: {}.", crate::schema::keys().join(", "))]
    UnknownKey { key: String },
    #[error("Cannot set `{key}`: {problem}. Nothing was changed.")]
    BadValue { key: String, problem: String },
}
