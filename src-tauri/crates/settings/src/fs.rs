//! File operations that lose nothing when they are cut short.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const TEMPORARY: (&str, &str) = (".tabrein-", ".unfinished");

/// Creates a folder and its missing parents, for this user alone. A folder that exists keeps its mode.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Replaces a file so that a reader, or a crash, finds the old content or the new and nothing between. A symlink
/// is followed and the mode is kept; a new file is private. The folder must exist.
pub fn write_atomic(path: &Path, content: &[u8]) -> io::Result<()> {
    let target = follow_links(path)?;
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut temporary = temporary_in(folder)?;
    temporary.write_all(content)?;
    match fs::metadata(&target) {
        Ok(old) => temporary.as_file().set_permissions(old.permissions())?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    temporary.as_file().sync_all()?;
    put_in_place(temporary.into_temp_path(), &target)?;
    // This makes the rename outlast a power cut. Some systems cannot sync a folder, and the write is done anyway.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A private file to fill and then [`put_in_place`].
pub fn temporary_in(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().prefix(TEMPORARY.0).suffix(TEMPORARY.1).tempfile_in(folder)
}

/// Whether this is the name of a [`temporary_in`], as a kill may leave one.
pub fn is_unfinished(name: &str) -> bool {
    name.starts_with(TEMPORARY.0) && name.ends_with(TEMPORARY.1)
}

/// Renames a finished temporary file over `target`, or else deletes it.
pub fn put_in_place(temporary: tempfile::TempPath, target: &Path) -> io::Result<()> {
    // On Windows, tempfile's own rename fails while anyone reads the target, and std's does not.
    let temporary = temporary.keep()?;
    rename(&temporary, target).inspect_err(|_| _ = fs::remove_file(&temporary))
}

/// On Windows, a virus scanner or the indexer holds each new file for a moment, and that is waited out.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let mut pauses = (0..10).map(|doublings| Duration::from_millis(1 << doublings));
    loop {
        let outcome = fs::rename(from, to);
        let code = outcome.as_ref().err().and_then(io::Error::raw_os_error);
        match pauses.next().filter(|_| cfg!(windows) && matches!(code, Some(ACCESS_DENIED | SHARING_VIOLATION))) {
            Some(pause) => std::thread::sleep(pause),
            None => return outcome,
        }
    }
}

/// Waits for an exclusive lock on `path`, which is created if need be. Dropping the file unlocks it.
pub fn lock_file(path: &Path) -> io::Result<File> {
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    file.lock()?;
    Ok(file)
}

/// Until the answer is dropped, an uninstall waits for this process to let go of the home that `program` is in.
pub fn mark_in_use(program: &Path) -> Option<File> {
    File::open(program).ok().filter(|file| file.lock_shared().is_ok())
}

/// Where a chain of symlinks ends. Unlike `canonicalize`, the end need not exist.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let target = fs::read_link(&path)?;
        path.pop();
        path.push(target);
    }
    Err(io::Error::other(tabrein_messages::t!("file-loop")))
}
