//! The one window. It is made when asked for and destroyed on closing, since a web view costs more than all the rest.

use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent};

use crate::common::{Result, locked};
use crate::state::{AppState, Wake};

const LABEL: &str = "main";

pub fn is_open(app: &AppHandle) -> bool {
    app.get_webview_window(LABEL).is_some()
}

pub fn open(app: &AppHandle) {
    static OPENING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let app = app.clone();
    // On Windows, making a web view inside an event handler deadlocks.
    std::thread::spawn(move || {
        let _one_at_a_time = locked(&OPENING);
        if let Err(error) = show(&app) {
            eprintln!("Cannot open the window: {error}. The `tabrein` command does all that it does.");
        }
    });
}

fn show(app: &AppHandle) -> Result<()> {
    if let Some(window) = app.get_webview_window(LABEL) {
        window.unminimize()?;
        return Ok(window.set_focus()?);
    }
    #[cfg(target_os = "linux")]
    crate::desktop::restart::if_upgraded();
    let state = app.state::<AppState>();
    // Left to Tauri, the home would be made readable by everyone.
    tabrein_settings::create_private_dir(state.home.root())?;
    WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("Tabrein")
        .inner_size(960.0, 660.0)
        .min_inner_size(820.0, 540.0)
        .data_directory(state.home.state_dir().join("window"))
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
        .build()?;
    state.wake(Wake::Files);
    Ok(())
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    // Coming back to the window catches what no watch tells of: Windows' registry, or a browser just installed.
    if matches!(event, WindowEvent::Destroyed | WindowEvent::Focused(true)) {
        window.state::<AppState>().wake(Wake::Files);
    }
}
