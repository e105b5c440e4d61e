//! `tabrein browser`: a browser on Tabrein's own profile, started by the user or for `browser.fallback`.

use std::fs::File;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use tabrein_client::discover;
use tabrein_settings::{Home, create_private_dir};
use tabrein_setup::{Launch, Setup};

use crate::{Exit, Outcome, say};

const POLL: Duration = Duration::from_millis(500);
/// For the browser to connect, and the agent that wanted it to join.
const START_GRACE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Options {
    #[arg(long)]
    headless: bool,
    /// Where there is no display, run headless, and end once no agent has been there for this long.
    #[arg(long, value_name = "SECONDS", hide = true)]
    linger: Option<u64>,
}

/// Stays in the foreground, so that Ctrl-C ends a browser that has no window to close.
pub async fn run(home: &Home, Options { headless, linger }: Options) -> Outcome {
    let (setup, profile) = (Setup::new(home), home.browser_profile_dir());
    create_private_dir(&home.state_dir())?;
    let lock = File::create(home.state_dir().join("browser.lock"))?;
    // Agents that find no browser at the same moment share the one that the first starts.
    if lock.try_lock().is_err() && linger.is_some() {
        return Ok(Exit::Done);
    }
    // A window is the user's to close.
    let linger = linger.filter(|_| !setup.has_display()).map(Duration::from_secs);
    let (headless, tethered) = (headless || linger.is_some(), linger.is_some());
    let mut browser = setup.launch(&Launch { profile: profile.clone(), headless, tethered, args: Vec::new() })?;
    say!("Started a browser (process {}) on {}. Ctrl-C stops it.", browser.process.id(), profile.display());
    if let Some(linger) = linger {
        let mut needed_until = Instant::now() + START_GRACE;
        while Instant::now() < needed_until && browser.process.try_wait()?.is_none() {
            tokio::time::sleep(POLL).await;
            if discover(home).await.browsers.iter().any(|it| it.own && (it.busy || !it.agents.is_empty())) {
                needed_until = Instant::now() + linger;
            }
        }
        browser.quit();
    }
    ended(browser.process.wait()?, home)
}

fn ended(status: ExitStatus, home: &Home) -> Outcome {
    if status.success() {
        return Ok(Exit::Done);
    }
    Err(format!(
        "The browser stopped ({status}). Close any other browser that uses {}, or set TABREIN_BROWSER to another \
         Chromium program.",
        home.browser_profile_dir().display()
    )
    .into())
}
