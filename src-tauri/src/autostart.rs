//! Start at login.

use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Wry};
use tauri_plugin_autostart::ManagerExt;

use crate::{HIDDEN, Result};

const NAME: &str = "Tabrein";

pub fn plugin() -> TauriPlugin<Wry> {
    tauri_plugin_autostart::Builder::new().app_name(NAME).arg(HIDDEN).build()
}

pub fn is_on(app: &AppHandle) -> bool {
    app.autolaunch().is_enabled().unwrap_or_default()
}

pub fn set(app: &AppHandle, on: bool) -> Result<()> {
    let outcome = if on { enable(app) } else { app.autolaunch().disable().map_err(Into::into) };
    outcome.map_err(|error| format!("Cannot change Start at login: {error}. Use the system's own settings.").into())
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
    Ok(entry.set_app_name(NAME).set_app_path(&quoted).set_args(&[HIDDEN]).build()?.enable()?)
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
    fn a_path_is_escaped_as_the_desktop_entry_specification_says() {
        assert_eq!(super::for_exec(r#"/my apps/$1 "100%"\x"#), r#""/my apps/\\$1 \\"100%%\\"\\\\x""#);
    }
}
