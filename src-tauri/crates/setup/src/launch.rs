//! Starts a browser with the extension loaded.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use tabrein_settings::{Home, mark_in_use};

use crate::devtools_pipe::Pipe;
use crate::error::cannot;
use crate::registration::unicode;
use crate::{Setup, SetupError};

const UNINSTALL_POLL: Duration = Duration::from_millis(250);

/// The arguments of [`Setup::launch`].
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The browser's data folder. It is created if need be.
    pub profile: PathBuf,
    pub headless: bool,
    /// The browser must not outlive this process, however that ends, nor an uninstall.
    pub tethered: bool,
    /// More flags, and then the URLs to open.
    pub args: Vec<String>,
}

/// A browser that was started. One that took the extension over its pipe quits when this is dropped.
#[derive(Debug)]
pub struct Launched {
    pub process: Child,
    pipe: Arc<Mutex<Option<Pipe>>>,
}

impl Launched {
    /// Has a tethered browser quit, and save its profile.
    pub fn quit(&mut self) {
        self.pipe = Arc::default();
    }

    /// Or it would write its profile into a home that has been purged.
    fn quit_on_uninstall(&self, program: PathBuf) {
        let (pipe, in_use) = (Arc::downgrade(&self.pipe), mark_in_use(&program));
        thread::spawn(move || {
            let _in_use = in_use;
            // An upgrade on Windows leaves a moment with no program.
            let mut misses = 0;
            while pipe.strong_count() > 0 && misses < 2 {
                thread::sleep(UNINSTALL_POLL);
                misses = if program.exists() { 0 } else { misses + 1 };
            }
            let pipe = pipe.upgrade().and_then(|pipe| pipe.lock().unwrap_or_else(PoisonError::into_inner).take());
            pipe.into_iter().for_each(Pipe::close_and_wait);
        });
    }
}

impl Setup {
    /// Whether a browser could show a window.
    pub fn has_display(&self) -> bool {
        self.machine.display
    }

    /// Installs for the profile and starts a browser on it. The browser's output is dropped, since it can quote pages.
    ///
    /// On Windows the registration is the user's and not the profile's: uninstall a throwaway home after use.
    pub fn launch(&self, options: &Launch) -> Result<Launched, SetupError> {
        let (program, preloads) = self.machine.launchable()?;
        let cannot_start = |source| SetupError::Start { program: program.clone(), source };
        let (flags, folder) = (self.browser_flags(options)?, self.home.extension_dir());
        let extension = unicode(&folder)?;
        // Pages can tell that a browser has a pipe, and some refuse a sign-in then, so the flag comes first. It takes a
        // list, and has no escape for its separator.
        let (mut command, mut pipe, far_ends) = if preloads && !options.tethered && !extension.contains(',') {
            (preloading(&program, extension), None, None)
        } else {
            let (command, pipe, far_ends) = Pipe::open(&program).map_err(cannot_start)?;
            (command, Some(pipe), far_ends)
        };
        self.install(Some(&options.profile))?.all_or_error()?;
        let mut process = command.args(flags).env(Home::VARIABLE, self.home.root()).spawn().map_err(cannot_start)?;
        // While we hold the browser's ends too, its end would go unnoticed.
        drop((command, far_ends));
        if let Some(Err(cause)) = pipe.as_mut().map(|pipe| pipe.load(extension)) {
            _ = process.kill().and_then(|()| process.wait());
            return Err(SetupError::NotLoaded { program, cause });
        }
        let launched = Launched { process, pipe: Arc::new(Mutex::new(pipe)) };
        if options.tethered {
            launched.quit_on_uninstall(self.home.binary());
        }
        Ok(launched)
    }

    pub(crate) fn browser_flags(&self, options: &Launch) -> Result<Vec<String>, SetupError> {
        if !options.headless && !self.machine.display {
            return Err(SetupError::NoDisplay);
        }
        let profile = std::path::absolute(&options.profile).map_err(cannot("resolve", &options.profile))?;
        let folder = format!("--user-data-dir={}", unicode(&profile)?);
        let flags = [folder.as_str(), "--no-first-run", "--no-default-browser-check"]
            .into_iter()
            // Chromium refuses to start its sandbox as root.
            .chain(self.machine.root.then_some("--no-sandbox"))
            .chain(options.headless.then_some(["--headless=new", "--window-size=1280,800"]).into_iter().flatten());
        Ok(flags.map(str::to_owned).chain(options.args.iter().cloned()).collect())
    }
}

fn preloading(program: &Path, extension: &str) -> Command {
    let mut command = Command::new(program);
    command.arg(format!("--load-extension={extension}"));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}
