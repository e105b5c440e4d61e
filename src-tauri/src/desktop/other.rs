//! macOS and Windows.

use tauri::AppHandle;
use tauri_plugin_global_shortcut::{Builder, GlobalShortcutExt, ShortcutState};

use crate::common::Result;

pub fn grab_keys(app: &AppHandle, on_press: impl Fn() + Send + Sync + 'static) -> Result<()> {
    app.plugin(Builder::new().build())?;
    Ok(app.global_shortcut().on_shortcut(super::SHORTCUT, move |_, _, event| {
        if event.state == ShortcutState::Pressed {
            on_press();
        }
    })?)
}

/// Both always have a tray.
pub fn watch_tray(_app: &AppHandle) {}
