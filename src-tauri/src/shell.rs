//! What the app's parts share.

use std::env;
use std::path::Path;
use std::sync::mpsc::Sender;
use std::sync::{Mutex, MutexGuard, PoisonError};

use arboard::Clipboard;
use tabrein_settings::{Home, SettingsFile};
use tabrein_setup::Setup;

use crate::Result;
use crate::monitor::Wake;
use crate::snapshot::{Notes, Snapshot};

pub struct Shell {
    pub home: Home,
    pub setup: Setup,
    pub settings: SettingsFile,
    pub notes: Mutex<Notes>,
    /// What the tray and the window show now.
    pub shown: Mutex<Option<Snapshot>>,
    /// Held while set-up changes files.
    pub setting_up: Mutex<()>,
    /// With the text last copied, which on Linux lasts only as long as this does.
    clipboard: Mutex<Option<(Clipboard, String)>>,
    wake: Sender<Wake>,
}

impl Shell {
    pub fn new(program: &Path, wake: Sender<Wake>) -> Result<Shell> {
        let home = Home::locate()?;
        // A bundle and cargo's target folder both have the sidecar beside the app.
        let sidecar = program.with_file_name(format!("tabrein{}", env::consts::EXE_SUFFIX));
        Ok(Shell {
            setup: Setup::new(&home).with_sidecar(sidecar),
            settings: SettingsFile::new(&home),
            home,
            notes: Mutex::default(),
            shown: Mutex::default(),
            setting_up: Mutex::default(),
            clipboard: Mutex::default(),
            wake,
        })
    }

    pub fn wake(&self, why: Wake) {
        // The monitor is gone only while the app quits.
        _ = self.wake.send(why);
    }

    pub fn note(&self, change: impl FnOnce(&mut Notes)) {
        change(&mut locked(&self.notes));
        self.wake(Wake::Files);
    }

    pub fn copy(&self, text: &str) -> Result<()> {
        let mut kept = locked(&self.clipboard);
        let clipboard = kept.take().map_or_else(Clipboard::new, |(clipboard, _)| Ok(clipboard));
        clipboard
            .and_then(|clipboard| kept.insert((clipboard, text.to_owned())).0.set_text(text))
            .map_err(|error| format!("Cannot use the clipboard: {error}. Select the text and copy it by hand.").into())
    }

    /// The text last copied here, unless the user has copied something else since.
    #[cfg(target_os = "linux")]
    pub fn still_copied(&self) -> Option<String> {
        let mut kept = locked(&self.clipboard);
        let (clipboard, ours) = kept.as_mut()?;
        clipboard.get_text().ok().filter(|text| text == ours)
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
