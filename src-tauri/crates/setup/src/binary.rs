//! The stable copy of the binary. Browsers start that one, so the original may be moved or deleted.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use tabrein_settings::{put_in_place, rename, temporary_in};

use crate::error::{SetupError, cannot};
use crate::files;

/// What a running binary is renamed to on Windows, which lets it be renamed but not replaced or deleted.
const SET_ASIDE: &str = "tabrein.old-";

/// Whether `copy` can be run and has the bytes of `source`.
pub(crate) fn is_current(source: &Path, copy: &Path) -> bool {
    is_executable(copy) && same_bytes(source, copy).unwrap_or(false)
}

pub(crate) fn is_executable(path: &Path) -> bool {
    let Ok(metadata) = fs::metadata(path) else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}

/// Copies `source` beside `copy` and renames it, so a host that runs from the old file runs on.
pub(crate) fn install(source: &Path, copy: &Path) -> Result<(), SetupError> {
    if is_current(source, copy) {
        return Ok(());
    }
    let folder = copy.parent().unwrap_or(copy);
    files::create_dir(folder)?;
    let mut original = File::open(source).map_err(cannot("read", source))?;
    let mut replace = || -> io::Result<()> {
        let mut new = temporary_in(folder)?;
        io::copy(&mut original, new.as_file_mut())?;
        #[cfg(unix)]
        new.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        new.as_file().sync_all()?;
        // A file that is still open for writing cannot be run.
        let new = new.into_temp_path();
        let aside = (cfg!(windows) && copy.exists()).then(|| set_aside(copy, folder)).transpose()?;
        // With no copy at all, every browser and client would be cut off.
        put_in_place(new, copy).inspect_err(|_| _ = aside.map(|aside| rename(&aside, copy)))
    };
    replace().map_err(cannot("write", copy))?;
    remove_old_copies(folder);
    Ok(())
}

/// Removes the copy, and says whether it was there.
pub(crate) fn remove(copy: &Path) -> Result<bool, SetupError> {
    let folder = copy.parent().unwrap_or(copy);
    let removed = match files::remove(copy) {
        Err(_) if cfg!(windows) => set_aside(copy, folder).map(|_| true).map_err(cannot("remove", copy))?,
        result => result?,
    };
    // There is no next time for one that still runs, so it goes where Windows clears up. That fails on another drive.
    for running in remove_old_copies(folder) {
        _ = set_aside(&running, &std::env::temp_dir());
    }
    Ok(removed)
}

fn set_aside(binary: &Path, folder: &Path) -> io::Result<PathBuf> {
    let mut names = (0..).map(|number| folder.join(format!("{SET_ASIDE}{number}")));
    let aside = names.find(|name| !name.exists()).unwrap_or_default();
    rename(binary, &aside).map(|()| aside)
}

/// Deletes the copies set aside. Those that still run refuse, and are returned.
fn remove_old_copies(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let aside = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(SET_ASIDE));
    aside.map(|entry| entry.path()).filter(|path| fs::remove_file(path).is_err()).collect()
}

fn same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    const BLOCK: usize = 1 << 18;
    let (one, mut other) = (File::open(one)?, File::open(other)?);
    if one.metadata()?.len() != other.metadata()?.len() {
        return Ok(false);
    }
    let mut one = BufReader::with_capacity(BLOCK, one);
    let mut theirs = vec![0; BLOCK];
    loop {
        let ours = one.fill_buf()?;
        let length = ours.len();
        other.read_exact(&mut theirs[..length])?;
        if length == 0 || *ours != theirs[..length] {
            return Ok(length == 0);
        }
        one.consume(length);
    }
}
