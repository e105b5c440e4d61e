//! Changes the settings.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabrein_guard::Redactor;
use tabrein_messages::t;
use tabrein_settings::{Folder, Settings, SiteGlob, SiteMode, compile_pattern, word_pattern};
use tauri::{AppHandle, Manager};

use crate::autostart;
use crate::common::Result;
use crate::snapshot::{Choice, Limit, List, Switch};
use crate::state::{AppState, Wake};

const MAX_PREVIEW_BYTES: usize = 200_000;

pub async fn set_switch(app: AppHandle, switch: Switch, on: bool) -> Result<()> {
    change(&app, &switch.key(), on.into()).await
}

pub async fn set_read_only(app: AppHandle, agent: String, on: bool) -> Result<()> {
    change_for_agent(&app, &agent, "writes", on.then_some(false.into())).await
}

pub async fn set_only_listed(app: AppHandle, agent: String, on: bool) -> Result<()> {
    let mode = if on { SiteMode::Listed } else { SiteMode::All };
    change_for_agent(&app, &agent, "sites.mode", Some(json!(mode))).await
}

/// Gives the place of the file that could not be read.
pub async fn restore_settings(app: AppHandle) -> Result<String> {
    let state = app.state::<AppState>();
    let set_aside = state.settings.restore()?;
    tabrein_client::settings_changed(&state.home).await;
    state.wake(Wake::Files);
    Ok(set_aside.display().to_string())
}

pub async fn open_settings(app: AppHandle) -> Result<()> {
    let file = app.state::<AppState>().home.settings_file();
    let cannot_open =
        |error: std::io::Error| t!("app-cannot-open", path = file.to_string_lossy(), cause = error.to_string());
    Ok(open::that_detached(&file).map_err(cannot_open)?)
}

/// What an agent would get for this text, under the settings in force.
pub async fn preview(app: AppHandle, text: String) -> Result<String> {
    if text.len() > MAX_PREVIEW_BYTES {
        return Err(t!("app-preview-too-long", kilobytes = MAX_PREVIEW_BYTES / 1000).into());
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
    let number: u32 = value.trim().parse().map_err(|_| t!("app-not-a-number"))?;
    let (least, most) = match key {
        Limit::CallsPerSecond => (0, u32::MAX),
        Limit::ReplyTokens => (200, 100_000),
        Limit::HistoryDays => (1, 365),
    };
    if !(least..=most).contains(&number) {
        return Err(t!("app-out-of-range", least = least, most = most).into());
    }
    set(&app, key, number.into()).await
}

/// With an `agent`, in that agent's own rules.
pub async fn set_listed(app: AppHandle, list: List, entry: String, listed: bool, agent: Option<String>) -> Result<()> {
    // Two quick clicks must not both start from the same list.
    static EDITING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let _one_at_a_time = EDITING.lock().await;
    let general = app.state::<AppState>().settings.load()?;
    let settings = match &agent {
        Some(agent) => &general.agents.get(agent).map(Settings::deserialize).transpose()?.unwrap_or_default(),
        None => &*general,
    };
    let mut entries = list.entries(settings);
    let entry = if listed { checked(&app, list, entry, &entries)? } else { entry };
    entries.retain(|kept| *kept != entry);
    entries.extend(listed.then_some(entry));
    // A list in a file with no mode means "listed", and the mode that the window shows must stay the one in force.
    let (key, value) = match list {
        List::Read => ("sites".to_owned(), json!({ "mode": settings.sites.mode, "read": entries })),
        List::Write => ("sites".to_owned(), json!({ "mode": settings.sites.mode, "write": entries })),
        _ => (key_of(list), json!(entries)),
    };
    match agent {
        Some(agent) => change_for_agent(&app, &agent, &key, Some(value)).await,
        None => change(&app, &key, value).await,
    }
}

/// An entry as it is to be stored.
fn checked(app: &AppHandle, list: List, entry: String, entries: &[String]) -> Result<String> {
    let not_added = |cause: String| t!("app-not-added", cause = cause);
    let entry = match list {
        List::Protected | List::Tools | List::DisabledTools | List::AskBefore => return Ok(entry),
        List::Uploads | List::Downloads => {
            let folder =
                entry.parse::<Folder>().map_err(not_added)?.resolved().ok_or_else(|| t!("app-no-such-folder"))?;
            let is_own = app.state::<AppState>().home.root().canonicalize().is_ok_and(|home| folder.starts_with(home));
            return if is_own { Err(t!("app-own-folder").into()) } else { Ok(entry) };
        }
        List::Patterns => compile_pattern(&entry).map(|_| entry),
        List::Words => word_pattern(entry.trim()).map(|_| entry.trim().to_owned()),
        List::Blocked => SiteGlob::blocked(entry.trim()).map(|site| site.to_string()),
        List::Read | List::Write | List::Passwords | List::Exempt => {
            entry.trim().parse().map(|site: SiteGlob| site.to_string())
        }
    };
    let entry = entry.map_err(not_added)?;
    let is_same =
        |known: &String| *known == entry || list != List::Patterns && known.to_lowercase() == entry.to_lowercase();
    if entries.iter().any(is_same) { Err(t!("app-listed-already").into()) } else { Ok(entry) }
}

fn key_of(setting: impl Serialize) -> String {
    json!(setting).as_str().unwrap_or_default().to_owned()
}

async fn set(app: &AppHandle, key: impl Serialize, value: Value) -> Result<()> {
    change(app, &key_of(key), value).await
}

/// Returns once every host has taken the change in.
pub async fn change(app: &AppHandle, key: &str, value: Value) -> Result<()> {
    let state = app.state::<AppState>();
    let outcome = tabrein_client::change_setting(&state.home, key, value).await;
    state.wake(Wake::Files);
    Ok(outcome?)
}

/// As [`change`], in an agent's own rules. With no value, the general rule holds for it.
pub async fn change_for_agent(app: &AppHandle, agent: &str, key: &str, value: Option<Value>) -> Result<()> {
    let state = app.state::<AppState>();
    state.settings.set_for_agent(agent, key, value)?;
    tabrein_client::settings_changed(&state.home).await;
    state.wake(Wake::Files);
    Ok(())
}
