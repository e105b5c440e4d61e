//! Wakes the monitor when a file that a snapshot depends on changes, appears or goes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use tabrein_messages::t;
use tabrein_settings::Folder;
use tauri::{AppHandle, Manager};

use crate::common::{Result, locked};
use crate::state::{AppState, Wake};

pub struct FileWatch {
    app: AppHandle,
    system: Option<RecommendedWatcher>,
    /// It follows a settings file that is a symlink to where that leads.
    settings: Option<tabrein_settings::Watcher>,
    targets: Arc<Mutex<Vec<PathBuf>>>,
    folders: BTreeSet<PathBuf>,
}

impl FileWatch {
    pub fn new(app: &AppHandle) -> FileWatch {
        FileWatch { app: app.clone(), system: None, settings: None, targets: Arc::default(), folders: BTreeSet::new() }
    }

    /// With no window only the home is watched: browsers and MCP clients keep their folders busy.
    pub fn follow(&mut self, has_window: bool) -> Result<()> {
        let app = self.app.clone();
        let state = app.state::<AppState>();
        let mut targets = vec![state.home.settings_file(), state.home.install_record(), state.home.sockets_dir()];
        // A name inside the state folder tells when that comes or goes, and not of each line of the activity log.
        targets.push(state.home.state_dir().join("any"));
        if has_window {
            targets.extend(state.setup.checked_paths());
            let files = state.settings.load().map(|settings| settings.files.clone()).unwrap_or_default();
            let folders = files.upload_roots.iter().chain(&files.download_roots);
            targets.extend(folders.filter_map(|folder| Some(Folder::expand(&folder.to_string())?.join("any"))));
            targets.extend(state.setup.clients().into_iter().flat_map(|client| client.files));
        }
        // macOS reports a path by its canonical name, and a config file may be a symlink.
        targets.extend(targets.iter().filter_map(|target| canonical(target)).collect::<Vec<_>>());
        locked(&self.targets).clone_from(&targets);

        if !state.home.settings_file().is_symlink() {
            self.settings = None;
        } else if self.settings.is_none() {
            let app = app.clone();
            self.settings = Some(state.settings.watch(move || app.state::<AppState>().wake(Wake::Files))?);
        }
        self.watch(&targets).map_err(|error| t!("app-cannot-watch", cause = error.to_string()).into())
    }

    fn watch(&mut self, targets: &[PathBuf]) -> notify::Result<()> {
        let system = match self.system.take() {
            Some(system) => system,
            None => self.start()?,
        };
        let system = self.system.insert(system);
        // A folder that was replaced has kept its name and lost its watch, so every watch is made anew.
        for folder in std::mem::take(&mut self.folders) {
            _ = system.unwatch(&folder);
        }
        // Until its parent is watched, a folder can appear unseen.
        loop {
            let wanted = folders_of(targets);
            if wanted.is_subset(&self.folders) {
                return Ok(());
            }
            for folder in wanted.into_iter().filter(|folder| self.folders.insert(folder.clone())) {
                match system.watch(&folder, RecursiveMode::NonRecursive) {
                    Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => return Err(error),
                    // The doctor names a folder that has gone or cannot be read.
                    _ => {}
                }
            }
        }
    }

    fn start(&self) -> notify::Result<RecommendedWatcher> {
        let (app, targets) = (self.app.clone(), self.targets.clone());
        tabrein_settings::watcher_of_changes(move |event: notify::Result<Event>| {
            let concerns_us = |path: &PathBuf| {
                locked(&targets).iter().any(|target| target.starts_with(path) || path.parent() == Some(target))
            };
            let matters = |event: Event| event.need_rescan() || event.paths.iter().any(concerns_us);
            if event.map_or(true, matters) {
                app.state::<AppState>().wake(Wake::Files);
            }
        })
    }
}

/// For each target the nearest folder that exists: itself, its parent, or one further up.
fn folders_of(targets: &[PathBuf]) -> BTreeSet<PathBuf> {
    targets.iter().filter_map(|target| target.ancestors().find(|path| path.is_dir())?.canonicalize().ok()).collect()
}

/// Also for a path whose end does not exist yet.
fn canonical(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| Some(canonical(path.parent()?)?.join(path.file_name()?)))
}
