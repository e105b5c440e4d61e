//! The first step of an uninstall: no agent may go on once the user's rules begin to go.

use std::fs::{File, TryLockError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::files::files_in;
use crate::install_record::InstallRecord;
use crate::{Setup, SetupError, Uninstalled, binary, files};

const END_LIMIT: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(10);

impl Setup {
    /// Without the registrations and the program no host can start, and without its socket a host sends nothing more
    /// to a page, and ends. None of that needs the host to answer. It is waited for so that it writes no file anew.
    pub(crate) fn cut_off_agents(&self, record: &InstallRecord, done: &mut Uninstalled) -> Result<(), SetupError> {
        let home = &self.home;
        for registration in &record.registrations {
            if registration.remove(home)? {
                done.unregistered.push(registration.place.clone());
            }
        }
        let program = File::open(home.binary()).ok();
        let is_in_use = || {
            program.as_ref().is_some_and(|program| {
                matches!(program.try_lock().map(|()| program.unlock()), Err(TryLockError::WouldBlock))
            })
        };
        // With no record and no host that runs from it, a bin/tabrein here is the user's own, as in ~/.local.
        if home.install_record().exists() || is_in_use() {
            done.removed_files |= binary::remove(&home.binary())?;
        }
        for socket in files_in(&home.sockets_dir(), |name| name.ends_with(".sock")) {
            done.removed_files |= files::remove(&socket)?;
        }
        let give_up = Instant::now() + END_LIMIT;
        while is_in_use() && Instant::now() < give_up {
            sleep(POLL);
        }
        done.still_running = is_in_use();
        Ok(())
    }
}
