//! Checks each link between an agent and a browser, in order, and repairs those that are Tabrein's own files.

mod connection;
mod installation;
mod obstacles;

use serde::Serialize;
use tabrein_protocol::BrowserStatus;

use crate::install_record::InstallRecord;
use crate::{Setup, SetupError, extension};

/// One link of the chain. A later link can hold only if the earlier ones do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckName {
    Settings,
    Binary,
    Extension,
    Platform,
    Registration,
    Sockets,
    Browser,
    Versions,
}

impl CheckName {
    pub fn as_str(self) -> &'static str {
        match self {
            CheckName::Settings => "settings",
            CheckName::Binary => "binary",
            CheckName::Extension => "extension",
            CheckName::Platform => "platform",
            CheckName::Registration => "registration",
            CheckName::Sockets => "sockets",
            CheckName::Browser => "browser",
            CheckName::Versions => "versions",
        }
    }

    fn passed(self, detail: impl Into<String>) -> Check {
        Check { name: self, ok: true, detail: detail.into(), fix: None, fixable: false }
    }

    /// Broken in a way that only the user can mend.
    fn broken(self, detail: impl Into<String>, fix: impl Into<String>) -> Check {
        Check { name: self, ok: false, detail: detail.into(), fix: Some(fix.into()), fixable: false }
    }

    fn repairable(self, detail: impl Into<String>) -> Check {
        Check { fixable: true, ..self.broken(detail, "Run `tabrein doctor --fix`.") }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: CheckName,
    pub ok: bool,
    pub detail: String,
    /// What to do, if the link is broken.
    pub fix: Option<String>,
    /// Whether [`Setup::repair`] mends it.
    pub fixable: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub ok: bool,
    pub checks: Vec<Check>,
}

impl Report {
    pub fn first_broken(&self) -> Option<&Check> {
        self.checks.iter().find(|check| !check.ok)
    }
}

impl Setup {
    /// Changes nothing. `hosts` are the browsers that answered; `unreachable` has a sentence for each that did not.
    pub fn diagnose(&self, hosts: &[BrowserStatus], unreachable: &[String]) -> Report {
        let connected = !hosts.is_empty();
        let checks = vec![
            self.check_settings(hosts),
            self.check_binary(),
            self.check_extension(),
            self.check_platform(connected),
            self.check_registration(connected),
            self.check_sockets(),
            self.check_browser(hosts, unreachable),
            self.check_versions(hosts),
        ];
        Report { ok: checks.iter().all(|check| check.ok), checks }
    }

    /// Tries to mend each fixable link of `report`. One that fails does not stop the rest.
    pub fn repair(&self, report: &Report) -> Vec<(CheckName, Result<(), SetupError>)> {
        let fixable = report.checks.iter().filter(|check| check.fixable);
        fixable.map(|check| (check.name, self.repair_one(check.name))).collect()
    }

    fn repair_one(&self, link: CheckName) -> Result<(), SetupError> {
        match link {
            CheckName::Binary => self.put_binary(&mut InstallRecord::open(&self.home)?),
            CheckName::Extension => {
                extension::unpack(&self.home.extension_dir(), &mut InstallRecord::open(&self.home)?)
            }
            CheckName::Registration => {
                let mut record = InstallRecord::open(&self.home)?;
                let mut wanted = record.wanted();
                if record.wants_every_browser() {
                    record.every_browser = true;
                    wanted.extend(self.machine.browsers());
                }
                self.register(&mut record, wanted)?.all_or_error()
            }
            CheckName::Sockets => self.make_sockets_private(),
            CheckName::Settings | CheckName::Platform | CheckName::Browser | CheckName::Versions => Ok(()),
        }
    }
}

/// "A, B, C", each name once.
fn list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let mut names: Vec<&str> = names.into_iter().map(String::as_str).collect();
    names.dedup();
    names.join(", ")
}
