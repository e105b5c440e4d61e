//! The links that are alive only while a browser runs.

use tabrein_protocol::BrowserStatus;

use super::{Check, CheckName, list};
use crate::install_record::InstallRecord;
use crate::{Setup, SetupError};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[cfg(unix)]
impl Setup {
    pub(super) fn check_sockets(&self) -> Check {
        use std::os::unix::fs::MetadataExt;

        let folder = self.home.sockets_dir();
        let shown = folder.display();
        let remove_it = || format!("Remove {shown}; a host makes it anew.");
        let owner = self.home.root().metadata().map(|home| home.uid()).ok();
        match folder.metadata() {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                CheckName::Sockets.passed(format!("The first host will create {shown}."))
            }
            Err(error) => CheckName::Sockets.broken(format!("Cannot open {shown}: {error}."), remove_it()),
            Ok(found) if !found.is_dir() => CheckName::Sockets.broken(format!("{shown} is not a folder."), remove_it()),
            Ok(found) if Some(found.uid()) != owner => {
                CheckName::Sockets.broken(format!("{shown} belongs to another user."), remove_it())
            }
            Ok(found) if found.mode() & 0o777 != 0o700 => CheckName::Sockets.repairable(format!(
                "{shown} has permissions {:03o}. Whoever can enter it can drive your browser, so they must be 700.",
                found.mode() & 0o777
            )),
            Ok(_) => CheckName::Sockets.passed(format!("{shown} is private.")),
        }
    }

    pub(super) fn make_sockets_private(&self) -> Result<(), SetupError> {
        let folder = self.home.sockets_dir();
        std::fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .map_err(crate::error::cannot("set the permissions of", &folder))
    }
}

#[cfg(not(unix))]
impl Setup {
    pub(super) fn check_sockets(&self) -> Check {
        CheckName::Sockets.passed("Windows uses named pipes, which have no folder permissions to check.")
    }

    pub(super) fn make_sockets_private(&self) -> Result<(), SetupError> {
        Ok(())
    }
}

impl Setup {
    pub(super) fn check_browser(&self, hosts: &[BrowserStatus], unreachable: &[String]) -> Check {
        let logs = self.home.logs_dir();
        let silent = hosts.iter().filter(|host| host.round_trip_ms.is_none());
        let mut faults: Vec<_> =
            silent.map(|host| format!("The extension in {} does not answer.", host.name)).collect();
        faults.extend_from_slice(unreachable);
        if !faults.is_empty() {
            let fix = format!("Restart that browser. If it happens again, see the log in {}.", logs.display());
            return CheckName::Browser.broken(faults.join(" "), fix);
        }
        if !hosts.is_empty() {
            let describe =
                |host: &BrowserStatus| Some(format!("{} (round trip {:.1} ms)", host.name, host.round_trip_ms?));
            let described: Vec<String> = hosts.iter().filter_map(describe).collect();
            return CheckName::Browser.passed(format!("Connected: {}.", described.join(", ")));
        }

        let mut running = InstallRecord::read(&self.home).map(|record| record.wanted()).unwrap_or_default();
        running.retain(|registration| self.machine.is_running(&registration.data_dir));
        let load = format!(
            "open chrome://extensions, switch on Developer mode, click \"Load unpacked\" and choose {}.",
            self.home.extension_dir().display()
        );
        let (detail, mut fix) = if running.is_empty() {
            ("No registered browser is running.".to_owned(), format!("Start your browser. The first time, {load}"))
        } else {
            let names = list(running.iter().map(|registration| &registration.browser));
            (
                format!("A browser is running ({names}), but the extension has not connected."),
                format!(
                    "In it, {load} If Tabrein is listed there, switch it on or reload it, then see {}.",
                    logs.display()
                ),
            )
        };
        fix.extend(self.obstacles().iter().map(|obstacle| format!(" {obstacle}")));
        CheckName::Browser.broken(detail, fix)
    }
}

impl Setup {
    pub(super) fn check_versions(&self, hosts: &[BrowserStatus]) -> Check {
        let extension = self.build().version();
        let mismatches: Vec<String> = hosts
            .iter()
            .flat_map(|host| {
                let stale_host = (host.host_version != VERSION).then_some(("host", &host.host_version, VERSION));
                let theirs = &host.extension_version;
                let stale_extension = (!self.is_current_extension(theirs)).then_some(("extension", theirs, extension));
                stale_host
                    .into_iter()
                    .chain(stale_extension)
                    .map(|(part, theirs, ours)| format!("{} runs {part} {theirs}, and this is {ours}.", host.name))
            })
            .collect();
        if mismatches.is_empty() {
            CheckName::Versions.passed(format!("Tabrein {VERSION}, extension {extension}."))
        } else {
            let fix = "Run `tabrein doctor --fix`, then restart the browser or reload Tabrein in chrome://extensions.";
            CheckName::Versions.broken(mismatches.join(" "), fix)
        }
    }
}
