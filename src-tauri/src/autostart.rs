//! Start at login.

use std::path::Path;

use tabrein_messages::t;
use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Wry};
use tauri_plugin_autostart::ManagerExt;

use crate::common::{HIDDEN, Result};

const NAME: &str = "Tabrein";

pub fn plugin() -> TauriPlugin<Wry> {
    tauri_plugin_autostart::Builder::new().app_name(NAME).arg(HIDDEN).build()
}

pub fn is_on(app: &AppHandle) -> bool {
    app.autolaunch().is_enabled().unwrap_or_default()
}

pub fn set(app: &AppHandle, on: bool) -> Result<()> {
    if on && cfg!(target_os = "macos") && is_in_temporary_place(&std::env::current_exe()?) {
        return Err(t!("app-login-temporary").into());
    }
    let outcome = if on { enable(app) } else { app.autolaunch().disable().map_err(Into::into) };
    outcome.map_err(|error| t!("app-login-failed", cause = error.to_string()).into())
}

/// The plugin puts the path in a command line unquoted, which breaks at a space. This writes the same entry quoted.
fn enable(app: &AppHandle) -> Result<()> {
    if cfg!(target_os = "macos") {
        // A launch agent has a list of arguments, and no command line.
        return Ok(app.autolaunch().enable()?);
    }
    let program = tauri::process::current_binary(&tauri::Manager::env(app))?;
    let program = program.to_str().ok_or("the app's path is not Unicode")?;
    let quoted = if cfg!(windows) { format!("\"{}\"", program.trim_start_matches(r"\\?\")) } else { for_exec(program) };
    let mut entry = auto_launch::AutoLaunchBuilder::new();
    // Left to itself, an app that runs as administrator would be started for every user of the computer.
    entry.set_windows_enable_mode(auto_launch::WindowsEnableMode::CurrentUser);
    Ok(entry.set_app_name(NAME).set_app_path(&quoted).set_args(&[HIDDEN]).build()?.enable()?)
}

/// Whether a Mac app runs from its disk image, or is translocated: until a downloaded app is moved in the Finder, macOS
/// runs it from a read-only mount with a new random name each time.
fn is_in_temporary_place(program: &Path) -> bool {
    let volume = program.strip_prefix("/Volumes").ok().and_then(|rest| rest.iter().next()?.to_str());
    // A second image of the same name is mounted as "Tabrein 1".
    let is_our_image =
        volume.is_some_and(|name| name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end() == NAME);
    is_our_image || program.iter().any(|folder| folder == "AppTranslocation")
}

/// A desktop entry is unescaped twice: as a string, and then as a command line.
fn for_exec(program: &str) -> String {
    let escaped = program.chars().map(|letter| match letter {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{letter}"),
        '%' => "%%".to_owned(),
        '\n' => r"\n".to_owned(),
        _ => letter.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_mac_app_that_stays_where_it_is_can_start_at_login() {
        for (folder, is_temporary) in [
            ("/private/var/folders/ab/cd/T/AppTranslocation/0A1B-2C3D/d", true),
            ("/Volumes/Tabrein", true),
            ("/Volumes/Tabrein 2", true),
            ("/Applications", false),
            ("/Users/zoe/Applications", false),
            ("/Volumes/Work/Applications", false),
        ] {
            let program = format!("{folder}/Tabrein.app/Contents/MacOS/tabrein-app");
            assert_eq!(super::is_in_temporary_place(program.as_ref()), is_temporary, "{folder}");
        }
    }

    #[test]
    fn a_path_is_escaped_as_the_desktop_entry_specification_says() {
        assert_eq!(super::for_exec(r#"/my apps/$1 "100%"\x"#), r#""/my apps/\\$1 \\"100%%\\"\\\\x""#);
    }
}
