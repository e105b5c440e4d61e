//! The global shortcut that pauses.

use tauri::{AppHandle, Manager};

use crate::actions;
use crate::desktop::{self, SHORTCUT};
use crate::snapshot::Switch;
use crate::state::AppState;

/// The keys never resume: pressing them twice in a hurry must not let an agent go on.
pub fn bind(app: &AppHandle) {
    let handle = app.clone();
    let pause = move || {
        actions::spawn_and_show_error(&handle, actions::settings::set_switch(handle.clone(), Switch::Paused, true))
    };
    match desktop::grab_keys(app, pause) {
        Ok(()) => app.state::<AppState>().set_flags(|flags| flags.shortcut = Some(SHORTCUT)),
        Err(error) => eprintln!("{SHORTCUT} is not available: {error}. Bind a key to `tabrein pause` instead."),
    }
}
