//! Switches an opt-in tool on, and leads through all that it needs.

use tabrein_messages::t;
use tabrein_protocol::toolbox::Permission;
use tauri::{AppHandle, Manager};

use super::dialogs::pick_folder;
use super::settings::set_listed;
use crate::common::Result;
use crate::snapshot::List;
use crate::state::AppState;

/// A tool that works in folders stays off if the user chooses none.
pub async fn set_tool(app: AppHandle, name: String, on: bool) -> Result<()> {
    let state = app.state::<AppState>();
    if let Some(list) = List::folders_of(&name).filter(|_| on)
        && !list.has_folder(&*state.settings.load()?)
        && !add_folder(app.clone(), list).await?
    {
        return Ok(());
    }
    set_listed(app.clone(), List::Tools, name.clone(), on, None).await?;
    if on && state.settings.load()?.disabled_tools.contains(&name) {
        set_listed(app.clone(), List::DisabledTools, name.clone(), false, None).await?;
    }
    if let Some(permission) = Permission::needed_by(&name).filter(|_| on) {
        // With no browser to ask, the tool's row and Health say what is missing once one connects.
        tabrein_client::offer_permission(&state.home, permission).await;
    }
    Ok(())
}

/// False if the user cancels.
pub async fn add_folder(app: AppHandle, list: List) -> Result<bool> {
    let title = if list == List::Uploads { t!("app-pick-uploads") } else { t!("app-pick-downloads") };
    let Some(folder) = pick_folder(&app, title).await else { return Ok(false) };
    let folder = folder.into_os_string().into_string().map_err(|_| t!("app-odd-folder"))?;
    set_listed(app, list, folder, true, None).await.map(|()| true)
}

pub async fn offer_permission(app: AppHandle, name: Permission) -> Result<()> {
    match tabrein_client::offer_permission(&app.state::<AppState>().home, name).await {
        true => Ok(()),
        false => Err(t!("app-permission-needs-browser").into()),
    }
}
