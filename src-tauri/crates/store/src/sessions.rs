//! What holds for an agent, by its name, while it is connected and for an hour after its last call.
//!
//! A connected client holds a shared lock on a file of that name's, and sets the file's time at each call. So a session
//! outlasts the restart of a server, a host or a browser, and nothing has to run to end it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tabrein_settings::{Home, Watcher, create_private_dir};

use crate::json_file::{JsonFile, StoreError};
use crate::{Grant, Until};

const IDLE_LIMIT: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Session {
    agent: String,
    /// The sites whose private pages it has seen.
    pub seen: BTreeSet<String>,
    /// Hashes of the sites that it has named in what it typed, so that a link to one may be of its own making. Also
    /// those of refused addresses that are left in a tab's history.
    pub named: BTreeSet<String>,
    /// The sites that it has given something of its own making since then. Their pages may pass that on.
    pub written: BTreeSet<String>,
    /// What the user has allowed it for now.
    pub grants: Vec<Grant>,
}

#[derive(Clone, Debug)]
pub struct Sessions {
    file: JsonFile<Session>,
    locks: PathBuf,
}

/// An agent counts as connected until this is dropped.
#[derive(Debug)]
pub struct Presence(File, PathBuf);

impl Presence {
    /// False once a purge has removed its file.
    pub fn holds(&self) -> bool {
        self.1.exists()
    }

    pub fn note_call(&self) {
        _ = self.0.set_modified(SystemTime::now());
    }
}

impl Sessions {
    pub fn new(home: &Home) -> Self {
        Self { file: JsonFile::new(home, "sessions.json"), locks: home.state_dir().join("agents") }
    }

    pub(crate) fn watch(&self, on_change: impl Fn() + Send + 'static) -> Result<Watcher, StoreError> {
        self.file.watch(on_change)
    }

    /// Ends what has run out first, so that an agent that comes back does not revive it.
    pub fn join(&self, agent: &str) -> Result<Presence, StoreError> {
        self.file.update(|sessions| {
            self.drop_ended(sessions);
            let open = || {
                create_private_dir(&self.locks)?;
                for lock in fs::read_dir(&self.locks)?.flatten().map(|entry| entry.path()) {
                    _ = (!is_held(&lock) && is_idle(&lock)).then(|| fs::remove_file(lock));
                }
                let file =
                    File::options().create(true).read(true).write(true).truncate(false).open(self.lock_of(agent))?;
                file.lock_shared().map(|()| Presence(file, self.lock_of(agent)))
            };
            open().map_err(|error| self.file.io_error(error))
        })
    }

    /// Whether a program of this name is running as an agent, with or without a browser.
    pub fn is_running(&self, agent: &str) -> bool {
        is_held(&self.lock_of(agent))
    }

    /// For an agent that is connected.
    pub fn of(&self, agent: &str) -> Result<Session, StoreError> {
        Ok(self.file.load()?.into_iter().find(|session| session.agent == agent).unwrap_or_default())
    }

    pub fn update(&self, agent: &str, change: impl FnOnce(&mut Session)) -> Result<(), StoreError> {
        self.file.update(|sessions| {
            let known = sessions.iter().position(|session| session.agent == agent);
            let mut session = known.map_or_else(Session::default, |at| sessions.remove(at));
            change(&mut session);
            sessions.insert(known.unwrap_or(sessions.len()), Session { agent: agent.to_owned(), ..session });
            Ok(())
        })
    }

    /// Those that still hold.
    pub(crate) fn grants(&self) -> Result<Vec<Grant>, StoreError> {
        let mut sessions = self.file.load()?;
        self.drop_ended(&mut sessions);
        Ok(sessions.into_iter().flat_map(|session| session.grants).collect())
    }

    fn drop_ended(&self, sessions: &mut Vec<Session>) {
        sessions.retain_mut(|session| {
            let lock = self.lock_of(&session.agent);
            if is_held(&lock) {
                return true;
            }
            session.grants.retain(|grant| grant.until != Some(Until::Disconnected));
            !is_idle(&lock)
        });
    }

    fn lock_of(&self, agent: &str) -> PathBuf {
        self.locks.join(format!("{:.32x}.lock", Sha256::digest(agent)))
    }
}

fn is_held(lock: &Path) -> bool {
    File::open(lock).is_ok_and(|file| file.try_lock().is_err())
}

fn is_idle(lock: &Path) -> bool {
    let last_call = fs::metadata(lock).and_then(|file| file.modified());
    !last_call.is_ok_and(|time| time.elapsed().unwrap_or_default() < IDLE_LIMIT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Need;

    fn session() -> (tempfile::TempDir, Sessions, Presence) {
        let folder = tempfile::tempdir().unwrap();
        let sessions = Sessions::new(&Home::at(folder.path().to_owned()));
        let presence = sessions.join("ann").unwrap();
        let grant = |until| Grant { agent: "ann".into(), site: "b.test".into(), need: Need::Read, until: Some(until) };
        let fill = |session: &mut Session| {
            session.seen.insert("a.test".into());
            session.grants = vec![grant(Until::Disconnected), grant(Until::Idle)];
        };
        sessions.update("ann", fill).unwrap();
        (folder, sessions, presence)
    }

    #[test]
    fn a_session_lasts_while_its_agent_is_connected_however_idle() {
        let (_folder, sessions, presence) = session();
        presence.0.set_modified(SystemTime::now() - 3 * IDLE_LIMIT).unwrap();
        let _second = sessions.join("ann").unwrap();
        assert_eq!((sessions.of("ann").unwrap().seen.len(), sessions.grants().unwrap().len()), (1, 2));
        assert_eq!(sessions.of("bob").unwrap(), Session::default());
    }

    #[test]
    fn it_lasts_for_an_hour_after_the_last_call_and_coming_back_does_not_revive_it() {
        let (_folder, sessions, presence) = session();
        drop(presence);
        let presence = sessions.join("ann").unwrap();
        let kept = sessions.of("ann").unwrap();
        assert_eq!(kept.seen.len(), 1);
        assert_eq!(kept.grants.iter().map(|grant| grant.until).collect::<Vec<_>>(), [Some(Until::Idle)]);
        presence.0.set_modified(SystemTime::now() - IDLE_LIMIT).unwrap();
        drop(presence);
        assert!(sessions.grants().unwrap().is_empty());
        let _presence = sessions.join("ann").unwrap();
        assert_eq!(sessions.of("ann").unwrap(), Session::default());
    }
}
