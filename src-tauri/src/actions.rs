//! All that the menu, the shortcut and the window can do.

use serde::Serialize;
use serde_json::{Value, json};
use tabrein_guard::Redactor;
use tabrein_settings::compile_pattern;
use tabrein_setup::{Build, Choices, McpClient, Setup, SetupError};
use tauri::async_runtime::{spawn, spawn_blocking};
use tauri::{AppHandle, Manager};
use ts_rs::TS;

use crate::monitor::Wake;
use crate::shell::{Shell, locked};
use crate::snapshot::Switch;
use crate::{Result, autostart, diagnostics, window};

const MAX_PREVIEW_BYTES: usize = 200_000;

/// For a caller with no place to show a failure: the window opens and shows it.
pub fn detached(app: &AppHandle, action: impl Future<Output = Result<()>> + Send + 'static) {
    let app = app.clone();
    spawn(async move {
        if let Err(error) = action.await {
            app.state::<Shell>().note(|notes| notes.failure = Some(error.to_string()));
            window::open(&app);
        }
    });
}

pub async fn refresh(app: AppHandle) -> Result<()> {
    app.state::<Shell>().wake(Wake::Recheck);
    Ok(())
}

pub async fn dismiss_failure(app: AppHandle) -> Result<()> {
    app.state::<Shell>().note(|notes| notes.failure = None);
    Ok(())
}

pub async fn quit(app: AppHandle) -> Result<()> {
    app.exit(0);
    Ok(())
}

pub async fn set_switch(app: AppHandle, switch: Switch, on: bool) -> Result<()> {
    change(&app, &switch.key(), on.into()).await
}

pub async fn add_pattern(app: AppHandle, pattern: String) -> Result<()> {
    compile_pattern(&pattern).map_err(|problem| format!("Not added: {problem}."))?;
    let mut patterns = app.state::<Shell>().settings.load()?.redaction.patterns.clone();
    if patterns.contains(&pattern) {
        return Err("Not added: that pattern is in the list already.".into());
    }
    patterns.push(pattern);
    change(&app, "redaction.patterns", json!(patterns)).await
}

pub async fn remove_pattern(app: AppHandle, pattern: String) -> Result<()> {
    let mut patterns = app.state::<Shell>().settings.load()?.redaction.patterns.clone();
    patterns.retain(|kept| *kept != pattern);
    change(&app, "redaction.patterns", json!(patterns)).await
}

/// Returns once every host has taken the change in.
pub async fn change(app: &AppHandle, key: &str, value: Value) -> Result<()> {
    let shell = app.state::<Shell>();
    let outcome = shell.settings.set(key, value);
    shell.wake(Wake::Files);
    tabrein_client::settings_changed(&shell.home).await;
    Ok(outcome?)
}

/// What an agent would get for this text, under the settings in force.
pub async fn preview(app: AppHandle, text: String) -> Result<String> {
    if text.len() > MAX_PREVIEW_BYTES {
        return Err(format!("The preview takes {} kB at most. Paste less.", MAX_PREVIEW_BYTES / 1000).into());
    }
    let redactor = Redactor::new(&app.state::<Shell>().settings.load()?.redaction)?;
    Ok(redactor.text(&text.as_str().into()))
}

pub async fn set_start_at_login(app: AppHandle, on: bool) -> Result<()> {
    let outcome = autostart::set(&app, on);
    app.state::<Shell>().wake(Wake::Files);
    outcome
}

#[derive(Serialize, TS)]
pub struct Installed {
    pub browsers: Vec<String>,
    /// Browsers that refused, or that are out of reach.
    pub warnings: Vec<String>,
}

pub async fn install(app: AppHandle, narrow: Option<bool>) -> Result<Installed> {
    let build = narrow.map(|narrow| if narrow { Build::Narrow } else { Build::Full });
    let done = with_setup(&app, move |setup| setup.install_with(None, Choices { build, store_ids: None })).await?;
    let mut browsers: Vec<String> = done.registered.into_iter().map(|registration| registration.browser).collect();
    browsers.dedup();
    let warnings: Vec<String> = done.failures.iter().map(ToString::to_string).chain(done.notes).collect();
    if browsers.is_empty() {
        let cause = "Found no browser to register with. Install Chrome, Chromium, Edge or Brave, then try again.";
        return Err(if warnings.is_empty() { cause.to_owned() } else { warnings.join(" ") }.into());
    }
    app.state::<Shell>().note(|notes| notes.awaiting_extension = true);
    Ok(Installed { browsers, warnings })
}

/// Brings the stable copy up to this app's sidecar, after an upgrade. If that fails, Health shows the copy as stale.
pub async fn follow_upgrade(app: AppHandle) {
    if let Err(error) = with_setup(&app, Setup::refresh).await {
        eprintln!("{error}");
    }
}

pub async fn uninstall(app: AppHandle, purge: bool) -> Result<()> {
    autostart::set(&app, false)?;
    let done = with_setup(&app, move |setup| setup.uninstall(purge)).await?;
    app.state::<Shell>().note(|notes| notes.awaiting_extension = false);
    if done.failures.is_empty() {
        return Ok(());
    }
    let failures: Vec<String> = done.failures.iter().map(ToString::to_string).collect();
    Err(format!("{} Everything else was removed.", failures.join(" ")).into())
}

pub async fn open_browser(app: AppHandle, name: String) -> Result<()> {
    with_setup(&app, move |setup| setup.open_extensions_page(&name)).await
}

/// Mends every link that is one of Tabrein's own files, as `tabrein doctor --fix` does.
pub async fn repair(app: AppHandle) -> Result<()> {
    let survey = tabrein_client::survey(&app.state::<Shell>().home).await;
    with_setup(&app, move |setup| {
        let report = setup.diagnose(&survey.browsers, &survey.unreachable);
        setup.repair(&report).into_iter().try_for_each(|(_, outcome)| outcome)
    })
    .await
}

/// With no client, the generic `mcpServers` object.
pub async fn snippet(app: AppHandle, client: Option<String>) -> Result<String> {
    let client = client.map(|id| id.parse::<McpClient>()).transpose()?;
    with_setup(&app, move |setup| setup.snippet(client)).await
}

pub async fn set_connected(app: AppHandle, client: String, connected: bool) -> Result<()> {
    let client: McpClient = client.parse()?;
    with_setup(&app, move |setup| if connected { setup.connect(client) } else { setup.disconnect(client) }).await?;
    Ok(())
}

pub async fn copy(app: AppHandle, text: String) -> Result<()> {
    app.state::<Shell>().copy(&text)
}

pub async fn copy_diagnostics(app: AppHandle) -> Result<()> {
    let shell = app.state::<Shell>();
    let report = locked(&shell.shown).as_ref().map(diagnostics::report);
    shell.copy(&report.ok_or("Nothing has been checked yet. Try again.")?)
}

/// Set-up copies files and waits for locks, so it gets a thread of its own.
async fn with_setup<T: Send + 'static>(
    app: &AppHandle,
    work: impl FnOnce(&Setup) -> std::result::Result<T, SetupError> + Send + 'static,
) -> Result<T> {
    let app = app.clone();
    let outcome = spawn_blocking(move || {
        let shell = app.state::<Shell>();
        let _setting_up = locked(&shell.setting_up);
        let outcome = work(&shell.setup);
        shell.wake(Wake::Files);
        outcome
    });
    Ok(outcome.await??)
}
