//! The commands that read and change the settings.

use serde_json::Value;
use tabrein_client::{NotSaved, change_setting};
use tabrein_settings::{Home, SettingsError, SettingsFile, SiteMode};

use crate::{Exit, Outcome, say};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Print one setting, or all of them, as JSON
    Get {
        /// A key such as `writes` or `redaction.urls`
        key: Option<String>,
    },
    /// Change one setting; it is in force for the next call
    Set {
        /// A key such as `writes` or `redaction.urls`
        key: String,
        /// JSON, or a bare word
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Print the settings file's path
    Path,
}

pub async fn run(home: &Home, action: Action) -> Outcome {
    match action {
        Action::Get { key } => say!("{:#}", SettingsFile::new(home).get(key.as_deref())?),
        Action::Set { key, value } => set(home, &key, json_or_word(&key, value)?).await?,
        Action::Path => say!("{}", home.settings_file().display()),
    }
    Ok(Exit::Done)
}

pub async fn set_paused(home: &Home, paused: bool) -> Outcome {
    match change_setting(home, "paused", paused.into()).await {
        Ok(()) if paused => say!("Paused. No call reaches a page until `tabrein resume`."),
        Ok(()) => say!("Resumed."),
        Err(error) => match SettingsFile::new(home).load() {
            Err(unreadable) => {
                return Err(format!("{unreadable} Until the file can be read, Tabrein acts as paused.").into());
            }
            Ok(_) if matches!(error, NotSaved::Held { .. }) => say!("{error}"),
            Ok(_) => return Err(error.into()),
        },
    }
    Ok(Exit::Done)
}

async fn set(home: &Home, key: &str, value: Value) -> Result<(), NotSaved> {
    let file = SettingsFile::new(home);
    let mode = || file.load().ok().map(|settings| settings.sites.mode);
    let before = mode();
    match change_setting(home, key, value).await {
        Err(held @ NotSaved::Held { .. }) if before.is_some() => say!("{held}"),
        outcome => outcome?,
    }
    if matches!(key, "sites.read" | "sites.write") {
        match (before, mode()) {
            (_, Some(SiteMode::All | SiteMode::Shared)) => {
                eprintln!("This list is not used until sites.mode is \"listed\" or \"ask\".");
            }
            (before, now) if before != now => {
                eprintln!("Agents now reach only the sites in sites.read and sites.write.")
            }
            _ => {}
        }
    }
    Ok(())
}

fn json_or_word(key: &str, text: String) -> Result<Value, SettingsError> {
    match serde_json::from_str(&text) {
        Ok(value) => Ok(value),
        // A list whose quotes the shell ate must not pass for a word.
        Err(error) if text.trim_start().starts_with(['[', '{']) => Err(SettingsError::BadValue {
            key: key.to_owned(),
            problem: format!(
                "the value is not valid JSON ({error}); put it in single quotes and double each backslash, as in \
                 '[\"ID-\\\\d+\"]'"
            ),
        }),
        Err(_) => Ok(Value::String(text)),
    }
}
