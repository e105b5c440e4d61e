//! Starts a browser with the extension loaded.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tabrein_settings::Home;

use crate::error::cannot;
use crate::registration::unicode;
use crate::{Setup, SetupError};

/// The arguments of [`launch`](crate::launch()).
#[derive(Clone, Debug)]
pub struct Launch {
    pub home: Home,
    /// The browser's data folder. It is created if need be.
    pub profile: PathBuf,
    pub headless: bool,
    pub urls: Vec<String>,
    pub extra_args: Vec<String>,
}

impl Setup {
    /// Installs for `profile` and starts a browser on it. The browser's output is dropped, since it can quote pages.
    ///
    /// On Windows the registration is the user's and not the profile's: uninstall a throwaway home after use.
    pub fn launch(
        &self,
        profile: &Path,
        headless: bool,
        extra_args: &[String],
        urls: &[String],
    ) -> Result<Child, SetupError> {
        let mut command = self.browser_command(profile, headless)?;
        self.install(Some(profile))?.all_or_error()?;
        command.args(extra_args).args(urls);
        command.spawn().map_err(|source| SetupError::Start { program: command.get_program().into(), source })
    }

    pub(crate) fn browser_command(&self, profile: &Path, headless: bool) -> Result<Command, SetupError> {
        let program = self.machine.launchable()?;
        if !headless && !self.machine.display {
            return Err(SetupError::NoDisplay);
        }
        let extension = self.home.extension_dir();
        // The flag takes a list, and has no escape for its separator.
        if unicode(&extension)?.contains(',') {
            return Err(SetupError::CommaInPath(extension));
        }
        let profile = std::path::absolute(profile).map_err(cannot("resolve", profile))?;

        let mut command = Command::new(program);
        command
            .arg(format!("--user-data-dir={}", unicode(&profile)?))
            .arg(format!("--load-extension={}", unicode(&extension)?))
            .args(["--no-first-run", "--no-default-browser-check"])
            // Chromium refuses to start its sandbox as root.
            .args(self.machine.root.then_some("--no-sandbox"))
            .args(headless.then_some(["--headless=new", "--window-size=1280,800"]).into_iter().flatten())
            .env(Home::VARIABLE, self.home.root())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Ok(command)
    }
}
