//! The links that are files.

use tabrein_protocol::BrowserStatus;
use tabrein_protocol::socket::UnsavedStops;
use tabrein_settings::SettingsFile;

use super::{Check, CheckName, list};
use crate::install_record::InstallRecord;
use crate::{Build, Setup, binary, extension};

impl Setup {
    pub(super) fn check_settings(&self, hosts: &[BrowserStatus]) -> Check {
        let path = self.home.settings_file();
        match SettingsFile::new(&self.home).load() {
            Err(error) => CheckName::Settings.broken(
                error.to_string(),
                format!("Correct {} in an editor. Until then Tabrein acts as paused.", path.display()),
            ),
            Ok(settings) if settings.paused => {
                CheckName::Settings.passed("Tabrein is paused; `tabrein resume` ends that.")
            }
            Ok(_) if UnsavedStops::among(hosts).paused => CheckName::Settings
                .passed("Tabrein is paused, but that is not saved; `tabrein resume` or quitting the browser ends it."),
            Ok(_) if path.exists() => CheckName::Settings.passed(path.display().to_string()),
            Ok(_) => CheckName::Settings.passed("No settings file; the defaults apply."),
        }
    }

    pub(super) fn check_binary(&self) -> Check {
        let copy = self.home.binary();
        let shown = copy.display();
        if !copy.exists() {
            let was_installed = InstallRecord::read(&self.home).is_ok_and(|record| !record.registrations.is_empty());
            let cause = if was_installed { "it was moved or deleted" } else { "Tabrein is not installed" };
            return CheckName::Binary.repairable(format!("{shown} is missing: {cause}."));
        }
        if !binary::is_executable(&copy) {
            return CheckName::Binary.repairable(format!("{shown} is not executable."));
        }
        match self.sidecar() {
            Ok(sidecar) if binary::is_current(&sidecar, &copy) => CheckName::Binary.passed(shown.to_string()),
            Ok(sidecar) => {
                CheckName::Binary.repairable(format!("{shown} is stale: it differs from {}.", sidecar.display()))
            }
            Err(error) => CheckName::Binary.broken(error.to_string(), format!("Run {shown} itself.")),
        }
    }

    pub(super) fn check_extension(&self) -> Check {
        let folder = self.home.extension_dir();
        let shown = folder.display();
        let build = self.build();
        let which = if build == Build::Narrow { ", the narrow build" } else { "" };
        match extension::first_difference(&folder, build) {
            None => CheckName::Extension.passed(format!("{shown}, version {}{which}", build.version())),
            Some(_) if !folder.exists() => CheckName::Extension.repairable(format!("{shown} is missing.")),
            Some(file) => {
                CheckName::Extension.repairable(format!("{shown} is stale: {file} is missing or not this build's."))
            }
        }
    }

    pub(super) fn check_registration(&self, connected: bool) -> Check {
        let link = CheckName::Registration;
        let record = match InstallRecord::read(&self.home) {
            Ok(record) => record,
            Err(error @ crate::SetupError::NewerRecord(_)) => return link.broken(error.to_string(), "Update Tabrein."),
            Err(error) => return link.broken("The record of what was installed cannot be used.", error.to_string()),
        };
        let mut expected = record.wanted();
        let mut others = self.machine.browsers();
        others.retain(|found| !record.has(found));
        // A browser that was never registered is no fault while the user works in another.
        if record.wants_every_browser() && (!connected || expected.is_empty()) {
            expected.append(&mut others);
        }

        let faults: Vec<String> =
            expected.iter().filter_map(|registration| registration.problem(&self.home, &record.store_ids)).collect();
        if !faults.is_empty() {
            return link.repairable(faults.join(" "));
        }
        match (list(expected.iter().map(|it| &it.browser)), list(others.iter().map(|it| &it.browser))) {
            (names, others) if names.is_empty() && others.is_empty() => link.broken(
                "Found no browser to register with.",
                "Install Chrome or Chromium and run `tabrein install`. For a browser with its own data folder, run \
                 `tabrein install --user-data-dir DIR`.",
            ),
            (names, others) if names.is_empty() => link.broken(
                format!("The profiles that were registered are gone, and {others} never was."),
                "Run `tabrein install`.",
            ),
            (names, others) if others.is_empty() => link.passed(format!("Registered with {names}.")),
            (names, others) => link.passed(format!("Registered with {names}; `tabrein install` would add {others}.")),
        }
    }
}
