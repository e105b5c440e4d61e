//! Lists the files in a folder and below it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::shell::Result;

/// The files under `folder` whose names end in `suffix`, sorted, and relative to `folder`. Skips `node_modules`.
pub fn find(folder: &Path, suffix: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("cannot read {}: {error}.", folder.display()))? {
        let entry = entry?;
        let name = PathBuf::from(entry.file_name());
        if entry.file_name() == "node_modules" {
            continue;
        }
        if entry.file_type()?.is_dir() {
            files.extend(find(&entry.path(), suffix)?.iter().map(|file| name.join(file)));
        } else if name.to_string_lossy().ends_with(suffix) {
            files.push(name);
        }
    }
    files.sort();
    Ok(files)
}
