//! The tray app: a shell over the same crates as the command line. Agents work whether or not it runs.
//!
//! [`monitor`] turns events into a [`snapshot::Snapshot`], which the tray and the window draw. They change things only
//! through [`actions`], and learn of the result from the next snapshot, as they do of a change made anywhere else.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod actions;
mod assets;
mod autostart;
mod commands;
mod desktop;
mod diagnostics;
mod monitor;
mod oversight;
mod rules;
mod shell;
mod snapshot;
mod test_call;
mod tray;
mod window;

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc;

use tauri::{App, Manager, RunEvent};

use crate::shell::Shell;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const HIDDEN: &str = "--hidden";
const USAGE: &str = "\
Usage: tabrein-app [--hidden | --version]

Starts Tabrein's tray app and opens its window; with --hidden, only the tray icon.
The command line is `tabrein`.";

fn main() -> ExitCode {
    let args: Vec<String> = env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    let outcome = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => run(false),
        [HIDDEN] => run(true),
        ["--version" | "-V"] => {
            println!("tabrein-app {VERSION}");
            Ok(())
        }
        ["--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("Cannot use the arguments `{}`.\n\n{USAGE}", args.join(" "));
            return ExitCode::from(64);
        }
    };
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(hidden: bool) -> Result<()> {
    if cfg!(target_os = "linux") && ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().all(is_unset) {
        return Err("There is no display (DISPLAY and WAYLAND_DISPLAY are unset). Start the app on a desktop, or use \
                    the command line: `tabrein --help`."
            .into());
    }
    // Asked now, because the answer changes when an update replaces the file.
    let program = env::current_exe()?;
    #[cfg(target_os = "linux")]
    desktop::restart::without_gl(&program);
    let (wake, inbox) = mpsc::channel();
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, args, _| {
            if !args.iter().any(|arg| arg == HIDDEN) {
                window::open(app);
            }
        }))
        .plugin(autostart::plugin())
        .manage(Shell::new(&program, wake)?)
        .invoke_handler(commands::handler())
        .on_window_event(window::on_event)
        .setup(move |app| {
            #[cfg(target_os = "macos")]
            app.set_activation_policy(tauri::ActivationPolicy::Accessory);
            let app = app.handle();
            #[cfg(target_os = "linux")]
            desktop::restart::take_over(&app.state::<Shell>());
            let tray = tray::Tray::create(app);
            match tray {
                Some(_) => desktop::watch_tray(app),
                None => app.state::<Shell>().note(|notes| notes.no_tray = true),
            }
            desktop::bind_shortcut(app);
            monitor::start(app, tray, inbox)?;
            tauri::async_runtime::spawn(actions::follow_upgrade(app.clone()));
            if !hidden {
                window::open(app);
            }
            Ok(())
        })
        .build(tauri::generate_context!(assets = assets::Bundle))?;
    serve(app, &program)
}

/// Closing the last window asks to exit with no code; Quit gives one.
#[cfg(target_os = "linux")]
fn serve(app: App, program: &Path) -> Result<()> {
    let handle = app.handle().clone();
    let (closed, window_was_closed) = mpsc::channel();
    app.run_return(move |_, event| {
        if matches!(event, RunEvent::ExitRequested { code: None, .. }) {
            _ = closed.send(());
        }
    });
    let shell = handle.state::<Shell>();
    let _set_up_has_ended = shell::locked(&shell.setting_up);
    window_was_closed.try_recv().map_or(Ok(()), |()| desktop::restart::without_window(program, &shell))
}

#[cfg(not(target_os = "linux"))]
fn serve(app: App, _program: &Path) -> Result<()> {
    app.run(|_app, event| match event {
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::open(_app),
        _ => {}
    });
    Ok(())
}

fn is_unset(variable: &str) -> bool {
    env::var_os(variable).is_none_or(|value| value.is_empty())
}
