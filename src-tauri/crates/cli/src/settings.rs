//! The commands that read and change the settings.

use serde_json::Value;
use tabrein_client::{NotSaved, change_setting, settings_changed};
use tabrein_messages::t;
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
    /// Replace a settings file that has a mistake with the last one that worked
    Restore,
}

pub async fn run(home: &Home, action: Action) -> Outcome {
    match action {
        Action::Get { key } => say!("{:#}", SettingsFile::new(home).get(key.as_deref())?),
        Action::Set { key, value } => set(home, &key, json_or_word(&key, value)?).await?,
        Action::Path => say!("{}", home.settings_file().display()),
        Action::Restore => {
            let kept = SettingsFile::new(home).restore()?;
            settings_changed(home).await;
            say!("{}", t!("cli-restored", path = kept.display().to_string()));
        }
    }
    Ok(Exit::Done)
}

pub async fn pause(home: &Home, minutes: Option<u32>) -> Outcome {
    let Some(minutes) = minutes else { return switch(home, "paused", true.into(), t!("cli-paused")).await };
    let end = tabrein_store::now() + u64::from(minutes) * 60;
    switch(home, "paused_until", end.into(), t!("cli-paused-for", minutes = minutes)).await
}

pub async fn resume(home: &Home) -> Outcome {
    switch(home, "paused", false.into(), t!("cli-resumed")).await
}

async fn switch(home: &Home, key: &str, value: Value, done: String) -> Outcome {
    match change_setting(home, key, value).await {
        Ok(()) => say!("{done}"),
        Err(error) => match SettingsFile::new(home).load() {
            Err(unreadable) => return Err(t!("cli-acts-as-paused", cause = unreadable.to_string()).into()),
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
                eprintln!("{}", t!("cli-list-unused"));
            }
            (before, now) if before != now => {
                eprintln!("{}", t!("cli-list-in-force"))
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
        Err(error) if text.trim_start().starts_with(['[', '{']) => {
            Err(SettingsError::BadValue { key: key.to_owned(), problem: t!("cli-not-json", cause = error.to_string()) })
        }
        Err(_) => Ok(Value::String(text)),
    }
}
