//! File operations whose errors name their path.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tabrein_settings::{create_private_dir, write_atomic};

use crate::error::{SetupError, cannot};

pub(crate) fn holds(path: &Path, content: &[u8]) -> bool {
    fs::read(path).is_ok_and(|found| found == content)
}

pub(crate) fn create_dir(path: &Path) -> Result<(), SetupError> {
    create_private_dir(path).map_err(cannot("create", path))
}

/// Writes a file and its folder, unless the file already has this content.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<(), SetupError> {
    if holds(path, content) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), create_dir)?;
    write_atomic(path, content).map_err(cannot("write", path))
}

/// Removes a file, and says whether it was there.
pub(crate) fn remove(path: &Path) -> Result<bool, SetupError> {
    was_there(path, fs::remove_file(path))
}

/// Removes a folder with all that is in it, and says whether it was there.
pub(crate) fn remove_tree(path: &Path) -> Result<bool, SetupError> {
    was_there(path, fs::remove_dir_all(path))
}

/// Removes a folder unless something is left in it.
pub(crate) fn prune(folder: &Path) {
    let _ = fs::remove_dir(folder);
}

pub(crate) fn files_in(folder: &Path, is_ours: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| is_ours(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
}

fn was_there(path: &Path, removal: io::Result<()>) -> Result<bool, SetupError> {
    match removal {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(false),
        result => result.map(|()| true).map_err(cannot("remove", path)),
    }
}
