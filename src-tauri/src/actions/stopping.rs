//! Stops one agent, or all for a while. A stop that cannot be saved becomes a pause, which holds with no disk.

use tabrein_messages::t;
use tauri::AppHandle;

use super::settings::{change, change_for_agent, set_switch};
use crate::common::Result;
use crate::snapshot::Switch;

pub async fn pause_for(app: AppHandle, minutes: u32) -> Result<()> {
    change(&app, "paused_until", (tabrein_store::now() + u64::from(minutes) * 60).into()).await
}

pub async fn set_stopped(app: AppHandle, agent: String, stopped: bool) -> Result<()> {
    match change_for_agent(&app, &agent, "paused", stopped.then_some(true.into())).await {
        Err(unsaved) if stopped => {
            let cause = set_switch(app, Switch::Paused, true).await.err().unwrap_or(unsaved);
            Err(t!("app-stop-not-saved", cause = cause.to_string()).into())
        }
        outcome => outcome,
    }
}
