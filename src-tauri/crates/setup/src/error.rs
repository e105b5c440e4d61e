use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("Cannot {action} {}: {source}. Check that path, its permissions and the free space.", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
    #[error("Cannot change the registry key HKCU\\{key}: {source}. A policy may forbid it; ask your administrator.")]
    Registry { key: String, source: io::Error },
    #[error("Cannot find the running program's own file: {0}. Start it by its full path.")]
    OwnPath(io::Error),
    #[error("The path {} is not Unicode, so a browser cannot be told of it. Choose another folder.", .0.display())]
    NotUnicode(PathBuf),
    #[error("Cannot read {}: {problem}. Delete it and run `tabrein install`.", path.display())]
    Record { path: PathBuf, problem: String },
    #[error("{} was written by a newer Tabrein. Use that release, or update this one.", .0.display())]
    NewerRecord(PathBuf),
    #[error("{} holds an extension that Tabrein did not put there. Set TABREIN_HOME to a folder of its own.", .0.display())]
    ForeignExtension(PathBuf),
    #[error("{} did not load the extension: {cause}. Update it, or set TABREIN_BROWSER to another browser.", program.display())]
    NotLoaded { program: PathBuf, cause: String },
    #[error(
        "Found no browser to start; a Snap or Flatpak one cannot run Tabrein's host. Install Chromium (on Debian: \
         `sudo apt-get install chromium`), or set TABREIN_BROWSER to the program of Chrome or Chromium."
    )]
    NoBrowser,
    #[error(
        "{0} is installed, but Tabrein cannot start it with the extension loaded. Install Chrome or Chromium, or set \
         TABREIN_BROWSER to the program of one. To work in {0} itself, run `tabrein install`, then \
         open chrome://extensions, switch on Developer mode and load unpacked the folder that it prints."
    )]
    CannotPreload(&'static str),
    #[error("There is no display to show a browser on (DISPLAY and WAYLAND_DISPLAY are unset). Run it headless.")]
    NoDisplay,
    #[error("Cannot start {}: {source}. Set TABREIN_BROWSER to a Chromium program that runs.", program.display())]
    Start { program: PathBuf, source: io::Error },
    #[error("{}, line {line}: {problem}. The file was left as it is. Correct it and try again.", path.display())]
    ClientFile { path: PathBuf, line: usize, problem: String },
    #[error(
        "{} is read-only, so it was left as it is. Make it writable, or edit it yourself: `tabrein config CLIENT` \
         prints the entry.", .0.display()
    )]
    ReadOnly(PathBuf),
    #[error(
        "Cannot delete {which} from the keyring: {source} {} is kept, since it lists the secrets: purge again when \
         that is mended.", kept.display()
    )]
    SecretsKept { which: String, kept: PathBuf, source: Box<tabrein_store::StoreError> },
    #[error("{} has changed, but could not update Tabrein's copy: {problem} Run `tabrein install`.", path.display())]
    Refresh { path: PathBuf, problem: String },
    #[error("Another program changed {} just now, so it was left as it is. Try again.", .0.display())]
    ChangedMeanwhile(PathBuf),
    #[error("Cannot find your home folder, where clients keep their settings. Set HOME, or use `tabrein config`.")]
    NoUserHome,
    #[error(
        "This is WSL, where a client reaches a Windows browser only through the Windows build of Tabrein, and \
         /mnt/c/Users/NAME/AppData/Local/Tabrein/bin/tabrein.exe was not found. Run `tabrein.exe install` in Windows, \
         then try again. For a browser inside WSL, run `tabrein install` here first."
    )]
    NotInWindows,
}

/// For `map_err`: says what was being done, and to which path.
pub(crate) fn cannot(action: &'static str, path: &Path) -> impl Fn(io::Error) -> SetupError {
    move |source| SetupError::File { action, path: path.to_path_buf(), source }
}
