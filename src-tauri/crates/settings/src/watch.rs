//! Tells of changes to the settings file, or to a folder, from the system's events.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread;

use notify::{Config, Event, EventHandler, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::fs::follow_links;

/// Watches until it is dropped.
#[derive(Debug)]
#[must_use = "dropping a watcher stops it"]
pub struct Watcher {
    messages: Sender<Message>,
}

enum Message {
    Event(notify::Result<Event>),
    Stop,
}

impl Watcher {
    /// Calls `on_change`, on another thread, when `file` may have changed. Its folder must exist.
    pub fn start(file: PathBuf, on_change: impl Fn() + Send + 'static) -> notify::Result<Watcher> {
        let (messages, inbox) = mpsc::channel();
        let mut system = system_watcher(messages.clone())?;
        watch_folder_of(&mut system, &file)?;
        let mut target = file.clone();
        follow(&mut system, &file, &mut target);

        // The system's watcher cannot be given a new folder from inside its own callback.
        thread::Builder::new().name("settings watcher".into()).spawn(move || {
            while let Ok(Message::Event(event)) = inbox.recv() {
                // Names are compared, not paths, because macOS reports a folder by its canonical path.
                let is_ours = |path: &PathBuf| [file.file_name(), target.file_name()].contains(&path.file_name());
                // After an error or an overflow, a change may have been missed.
                if event.map_or(true, |event| event.need_rescan() || event.paths.iter().any(is_ours)) {
                    follow(&mut system, &file, &mut target);
                    on_change();
                }
            }
        })?;
        Ok(Watcher { messages })
    }

    /// Calls `on_change`, on another thread, when anything in `folder` may have changed. It must exist.
    pub fn on_folder(folder: &Path, on_change: impl Fn() + Send + 'static) -> notify::Result<Watcher> {
        let (messages, inbox) = mpsc::channel();
        let mut system = system_watcher(messages.clone())?;
        system.watch(folder, RecursiveMode::NonRecursive)?;
        thread::Builder::new().name("folder watcher".into()).spawn(move || {
            let _system = system;
            while let Ok(Message::Event(_)) = inbox.recv() {
                on_change();
            }
        })?;
        Ok(Watcher { messages })
    }
}

fn system_watcher(events: Sender<Message>) -> notify::Result<RecommendedWatcher> {
    watcher_of_changes(move |event| _ = events.send(Message::Event(event)))
}

/// Reads are events too. Each would wake every process that watches, and one that loads the file would wake itself.
pub fn watcher_of_changes(on_event: impl EventHandler) -> notify::Result<RecommendedWatcher> {
    RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Stop);
    }
}

/// A watch on the file itself would end with the first atomic write.
fn watch_folder_of(system: &mut RecommendedWatcher, file: &Path) -> notify::Result<()> {
    system.watch(file.parent().unwrap_or(file), RecursiveMode::NonRecursive)
}

/// Where `file` is a symlink, also watches the place that it now leads to.
fn follow(system: &mut RecommendedWatcher, file: &Path, target: &mut PathBuf) {
    if let Ok(now) = follow_links(file)
        && now != *target
        && watch_folder_of(system, &now).is_ok()
    {
        *target = now;
    }
}
