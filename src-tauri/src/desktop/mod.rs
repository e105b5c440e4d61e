//! What differs between desktops: the shortcut that pauses, whether there is a tray, and how memory is given back.

#[cfg(target_os = "linux")]
pub mod restart;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

pub use system::watch_tray;
use tauri::{AppHandle, Manager};

use crate::actions;
use crate::shell::Shell;
use crate::snapshot::Switch;

const SHORTCUT: &str = "Ctrl+Alt+Shift+P";

/// The keys never resume: pressing them twice in a hurry must not let an agent go on.
pub fn bind_shortcut(app: &AppHandle) {
    let handle = app.clone();
    let pause = move || actions::detached(&handle, actions::set_switch(handle.clone(), Switch::Paused, true));
    match system::grab_keys(app, pause) {
        Ok(()) => app.state::<Shell>().note(|notes| notes.shortcut = Some(SHORTCUT)),
        Err(error) => eprintln!("{SHORTCUT} is not available: {error}. Bind a key to `tabrein pause` instead."),
    }
}
