//! Set-ups in which a browser cannot reach a host, however well it is registered.

use std::fmt;

use super::{Check, CheckName, list};
use crate::install_record::InstallRecord;
use crate::machine::System;
use crate::{HOST_NAME, Setup, registry};

/// The browsers whose policies are read, each with its key under `Software\Policies`.
const MANAGED: [(&str, &str); 3] =
    [("Chrome", r"Google\Chrome"), ("Edge", r"Microsoft\Edge"), ("Chromium", "Chromium")];

pub(crate) struct Obstacle {
    cause: String,
    way_out: String,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.cause, self.way_out)
    }
}

impl Setup {
    pub(crate) fn obstacles(&self) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        if self.machine.wsl {
            let way_out = match self.machine.windows_binary() {
                Some(windows) => format!(
                    "Use the Tabrein in Windows, which WSL can run: `tabrein config` gives your MCP client {0}, and \
                     `{0} doctor` checks its links.",
                    windows.display()
                ),
                None => "Install Tabrein in Windows. `tabrein config` then gives your MCP client the path of that \
                         tabrein.exe, which WSL can run: /mnt/c/Users/NAME/AppData/Local/Tabrein/bin/tabrein.exe."
                    .to_owned(),
            };
            let cause = "This is WSL, and a browser that runs in Windows cannot start a Linux host.".to_owned();
            obstacles.push(Obstacle { cause, way_out });
        }
        let sandboxed = self.machine.sandboxed_browsers();
        if !sandboxed.is_empty() {
            obstacles.push(Obstacle {
                cause: format!("The sandbox of {} keeps it from starting Tabrein's host.", list(&sandboxed)),
                way_out: "Install the browser from a .deb or .rpm package, then run `tabrein install`.".to_owned(),
            });
        }
        obstacles.extend(MANAGED.into_iter().filter_map(|(browser, key)| forbidding_policy(browser, key)));
        obstacles
    }

    pub(super) fn check_platform(&self, connected: bool) -> Check {
        let obstacles = self.obstacles();
        let causes = obstacles.iter().map(|obstacle| obstacle.cause.as_str()).collect::<Vec<_>>().join(" ");
        let has_profile = InstallRecord::read(&self.home).is_ok_and(|record| !record.wanted().is_empty());
        if obstacles.is_empty() {
            CheckName::Platform.passed(match self.machine.system {
                System::Linux => "No Snap, Flatpak or WSL in the way.",
                System::MacOs => "Nothing to check on macOS.",
                System::Windows => "No policy of Chrome, Edge or Chromium forbids Tabrein's host.",
            })
        } else if connected || has_profile || !self.machine.browsers().is_empty() {
            CheckName::Platform.passed(format!("{causes} Other browsers here are not affected."))
        } else {
            CheckName::Platform.broken(
                causes,
                obstacles.iter().map(|obstacle| obstacle.way_out.as_str()).collect::<Vec<_>>().join(" "),
            )
        }
    }
}

/// A browser that an administrator has locked down says only that the host was not found, or is forbidden.
fn forbidding_policy(browser: &str, key: &str) -> Option<Obstacle> {
    let has = |policy, entry: &str| registry::policy_list(key, policy).iter().any(|listed| listed == entry);
    let is_blocked = has("NativeMessagingBlocklist", "*") || has("NativeMessagingBlocklist", HOST_NAME);
    let (policy, change) = if registry::policy_number(key, "NativeMessagingUserLevelHosts") == Some(0) {
        ("NativeMessagingUserLevelHosts", "switch it on".to_owned())
    } else if is_blocked && !has("NativeMessagingAllowlist", HOST_NAME) {
        ("NativeMessagingBlocklist", format!("add {HOST_NAME} to NativeMessagingAllowlist"))
    } else {
        return None;
    };
    Some(Obstacle {
        cause: format!("The policy {policy} keeps {browser} from starting Tabrein's host."),
        way_out: format!("Ask your administrator to {change}."),
    })
}
