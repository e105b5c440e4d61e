//! Changes the settings.

use serde::Serialize;
use serde_json::{Value, json};
use tabrein_guard::Redactor;
use tabrein_settings::{Folder, SiteGlob, SiteMode, compile_pattern};
use tauri::{AppHandle, Manager};

use crate::autostart;
use crate::common::Result;
use crate::snapshot::{Choice, Limit, List, Switch};
use crate::state::{AppState, Wake};

const MAX_PREVIEW_BYTES: usize = 200_000;

pub async fn set_switch(app: AppHandle, switch: Switch, on: bool) -> Result<()> {
    change(&app, &switch.key(), on.into()).await
}

pub async fn add_pattern(app: AppHandle, pattern: String) -> Result<()> {
    compile_pattern(&pattern).map_err(|problem| format!("Not added: {problem}."))?;
    let mut patterns = app.state::<AppState>().settings.load()?.redaction.patterns.clone();
    if patterns.contains(&pattern) {
        return Err("Not added: that pattern is in the list already.".into());
    }
    patterns.push(pattern);
    change(&app, "redaction.patterns", json!(patterns)).await
}

pub async fn remove_pattern(app: AppHandle, pattern: String) -> Result<()> {
    let mut patterns = app.state::<AppState>().settings.load()?.redaction.patterns.clone();
    patterns.retain(|kept| *kept != pattern);
    change(&app, "redaction.patterns", json!(patterns)).await
}

/// What an agent would get for this text, under the settings in force.
pub async fn preview(app: AppHandle, text: String) -> Result<String> {
    if text.len() > MAX_PREVIEW_BYTES {
        return Err(format!("The preview takes {} kB at most. Paste less.", MAX_PREVIEW_BYTES / 1000).into());
    }
    let redactor = Redactor::new(&app.state::<AppState>().settings.load()?.redaction)?;
    Ok(redactor.text(&text.as_str().into()))
}

pub async fn set_start_at_login(app: AppHandle, on: bool) -> Result<()> {
    let outcome = autostart::set(&app, on);
    app.state::<AppState>().wake(Wake::Files);
    outcome
}

pub async fn choose(app: AppHandle, key: Choice, value: String) -> Result<()> {
    set(&app, key, value.into()).await
}

/// One change, so that no call falls between the mode and the lists.
pub async fn deny_all(app: AppHandle) -> Result<()> {
    change(&app, "sites", json!({ "mode": SiteMode::Listed, "read": [], "write": [] })).await
}

pub async fn set_limit(app: AppHandle, key: Limit, value: String) -> Result<()> {
    let number: u32 = value.trim().parse().map_err(|_| "Not saved: write a whole number, in digits alone.")?;
    set(&app, key, number.into()).await
}

pub async fn set_listed(app: AppHandle, list: List, entry: String, listed: bool) -> Result<()> {
    // Two quick clicks must not both start from the same list.
    static EDITING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let _one_at_a_time = EDITING.lock().await;
    let mut entry = entry.trim().to_owned();
    let settings = app.state::<AppState>().settings.load()?;
    let mut entries = list.entries(&settings);
    if listed && matches!(list, List::Uploads | List::Downloads) {
        let folder = entry.parse::<Folder>().map_err(|problem| format!("Not added: {problem}."))?;
        let folder = folder.resolved().ok_or("Not added: there is no such folder.")?;
        if app.state::<AppState>().home.root().canonicalize().is_ok_and(|home| folder.starts_with(home)) {
            return Err("Not added: that folder is Tabrein's own.".into());
        }
    } else if listed && !matches!(list, List::Protected | List::Tools | List::AskBefore) {
        let site = if list == List::Blocked { SiteGlob::blocked(&entry) } else { entry.parse() };
        entry = site.map_err(|problem| format!("Not added: {problem}."))?.to_string();
        if entries.iter().any(|known| known.eq_ignore_ascii_case(&entry)) {
            return Err("Not added: that site is in the list already.".into());
        }
    }
    entries.retain(|kept| *kept != entry);
    entries.extend(listed.then_some(entry));
    // A list in a file with no mode means "listed", and the mode that the window shows must stay the one in force.
    match list {
        List::Read => change(&app, "sites", json!({ "mode": settings.sites.mode, "read": entries })).await,
        List::Write => change(&app, "sites", json!({ "mode": settings.sites.mode, "write": entries })).await,
        _ => set(&app, list, json!(entries)).await,
    }
}

async fn set(app: &AppHandle, key: impl Serialize, value: Value) -> Result<()> {
    let key = json!(key);
    change(app, key.as_str().unwrap_or_default(), value).await
}

/// Returns once every host has taken the change in.
async fn change(app: &AppHandle, key: &str, value: Value) -> Result<()> {
    let state = app.state::<AppState>();
    let outcome = tabrein_client::change_setting(&state.home, key, value).await;
    state.wake(Wake::Files);
    Ok(outcome?)
}
