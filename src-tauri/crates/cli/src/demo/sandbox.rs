//! The demo's throwaway home, and the processes that use it.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tabrein_client::discover;
use tabrein_settings::Home;
use tabrein_setup::{Launch, Launched, Setup};
use tempfile::TempDir;
use tokio::process::{Child, Command};
use tokio::time::{Instant, sleep};

use super::{Agent, Result};

const START_LIMIT: Duration = Duration::from_secs(60);
const QUIT_LIMIT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(25);

/// They keep the browser off the network, and away from the user's keyring.
const BROWSER_FLAGS: [&str; 5] = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--password-store=basic",
    "--use-mock-keychain",
];

pub struct Sandbox {
    folder: TempDir,
    home: Home,
    browser: Launched,
    server: Option<Child>,
}

impl Sandbox {
    pub fn start(url: String) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("tabrein-").tempdir()?;
        let home = Home::at(folder.path().to_owned());
        let browser = Setup::new(&home).launch(&Launch {
            profile: home.browser_profile_dir(),
            headless: true,
            tethered: true,
            args: BROWSER_FLAGS.map(str::to_owned).into_iter().chain([url]).collect(),
        });
        // On Windows, a launch that failed may already have written to the registry.
        let browser = browser.inspect_err(|_| _ = Setup::new(&home).uninstall(true))?;
        Ok(Self { folder, home, browser, server: None })
    }

    /// Waits until the extension has connected and the page is there.
    pub async fn connected(&mut self, page_is_there: impl Fn() -> bool) -> Result<()> {
        const ADVICE: &str = "Set TABREIN_BROWSER to a Chromium that can load an unpacked extension.";
        let give_up = Instant::now() + START_LIMIT;
        while !page_is_there() || discover(&self.home).await.browsers.is_empty() {
            if let Some(status) = self.browser.process.try_wait()? {
                return Err(format!("The browser stopped ({status}). {ADVICE}").into());
            }
            if Instant::now() > give_up {
                return Err(format!("The browser did not connect within {START_LIMIT:?}. {ADVICE}").into());
            }
            sleep(POLL).await;
        }
        Ok(())
    }

    /// Starts `tabrein mcp` as an MCP client would.
    pub async fn agent(&mut self) -> Result<Agent> {
        let mut command = Command::new(self.home.binary());
        command.args(["mcp", "--agent", "demo"]).env(Home::VARIABLE, self.home.root());
        let server = self.server.insert(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
        Agent::connect(server.stdout.take().zip(server.stdin.take()).ok_or("`tabrein mcp` has no pipes.")?).await
    }

    /// Ends every process, and only then removes their files.
    pub async fn remove(mut self) -> Result<()> {
        if let Some(server) = &mut self.server {
            _ = server.kill().await;
        }
        self.browser.quit();
        // The host ends by itself once the browser has gone.
        let give_up = Instant::now() + QUIT_LIMIT;
        while Instant::now() < give_up
            && (matches!(self.browser.process.try_wait(), Ok(None)) || !discover(&self.home).await.browsers.is_empty())
        {
            sleep(POLL).await;
        }
        _ = self.browser.process.kill();
        self.browser.process.wait()?;
        remove_lock_folder(&self.home.browser_profile_dir());
        // The browser's helpers may write to the profile for a moment longer.
        let give_up = Instant::now() + QUIT_LIMIT;
        while let Err(error) = Setup::new(&self.home).uninstall(true) {
            if Instant::now() > give_up {
                return Err(error.into());
            }
            sleep(POLL).await;
        }
        // Whatever the uninstall has left goes with the folder.
        drop(self.folder);
        Ok(())
    }
}

/// Chromium keeps the socket that locks a profile in a temporary folder of its own, and leaves it after a signal.
fn remove_lock_folder(profile: &Path) {
    let Ok(socket) = fs::read_link(profile.join("SingletonSocket")) else { return };
    _ = fs::remove_file(&socket);
    _ = fs::remove_file(socket.with_file_name("SingletonCookie"));
    _ = socket.parent().map(fs::remove_dir);
}
