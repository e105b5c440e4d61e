//! A copy of the last settings file that could be read, for when the file is broken.
//!
//! Having no copy is always better than having an old one, which may allow what the user has forbidden since.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::{Home, write_atomic};

/// Many editors empty a file, or move it away, just before they write it.
const LONGEST_SAVE: Duration = Duration::from_secs(5);
const BROKEN: (&str, &str) = ("settings.broken-", ".toml");

#[derive(Debug)]
pub(crate) struct LastGood {
    folder: PathBuf,
    copy: PathBuf,
    /// Where the copy waits while there are no settings.
    aside: PathBuf,
}

impl LastGood {
    pub fn new(home: &Home) -> LastGood {
        let folder = home.state_dir();
        LastGood { copy: folder.join("settings.good.toml"), aside: folder.join("settings.gone.toml"), folder }
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        fs::read(&self.copy).ok().filter(|bytes| !bytes.is_empty())
    }

    /// Makes the copy stand for these settings, and says whether it had to be written.
    pub fn keep(&self, bytes: &[u8]) -> io::Result<bool> {
        if bytes.is_empty() {
            return self.set_aside().map(|()| false).inspect_err(|_| self.forget());
        }
        if self.read().is_some_and(|kept| kept == bytes) {
            return Ok(false);
        }
        _ = fs::remove_file(&self.aside);
        // First, so that a kill in the middle leaves no old copy.
        self.forget();
        // Never the home too, which may have been purged just now.
        let is_new = self.create_folder().is_ok();
        write_atomic(&self.copy, bytes).map(|()| true).inspect_err(|_| _ = is_new.then(|| fs::remove_dir(&self.folder)))
    }

    /// The file is broken. If it was gone just before, that was part of saving it, and the copy counts again. If it was
    /// gone for longer, the user last had the defaults.
    pub fn note_broken(&self) {
        let Ok(since) = fs::metadata(&self.aside).and_then(|aside| aside.modified()) else { return };
        _ = match since.elapsed().is_ok_and(|time| time < LONGEST_SAVE) {
            true => fs::rename(&self.aside, &self.copy),
            false => fs::remove_file(&self.aside),
        };
    }

    fn set_aside(&self) -> io::Result<()> {
        match File::options().write(true).open(&self.copy) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            copy => copy?.set_modified(SystemTime::now())?,
        }
        fs::rename(&self.copy, &self.aside)
    }

    fn forget(&self) {
        // A file in a folder that cannot be changed can still be emptied.
        if fs::remove_file(&self.copy).is_err() {
            _ = File::options().write(true).truncate(true).open(&self.copy);
        }
    }

    fn create_folder(&self) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(false).create(&self.folder)
    }
}

/// Saves a broken file's content under a new name in the home. The caller holds the settings' lock.
pub(crate) fn save_broken(home: &Home, bytes: &[u8]) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number| home.root().join(format!("{}{number}{}", BROKEN.0, BROKEN.1)));
    let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    write_atomic(&path, bytes).map(|()| path)
}

/// Whether this is the name of a broken settings file that a restore has kept.
pub fn is_broken_settings(name: &str) -> bool {
    let number = name.strip_prefix(BROKEN.0).and_then(|rest| rest.strip_suffix(BROKEN.1));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}
