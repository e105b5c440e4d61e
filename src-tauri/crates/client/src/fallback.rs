//! Starts Tabrein's own browser when none is connected and `browser.fallback` is on.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tabrein_protocol::{Code, ToolError};
use tabrein_settings::Home;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;
use tokio::time::{sleep, timeout};

use crate::hosts::POLL;
use crate::{Client, uninstalled};

const START_LIMIT: Duration = Duration::from_secs(30);
const STARTED: &str =
    "note: no browser was connected, so Tabrein started its own, which has none of the user's sign-ins";

impl Client {
    /// Answers with a note for the agent if a browser had to be started.
    pub(crate) async fn fall_back(&self, program: &Path) -> Result<Option<&'static str>, ToolError> {
        let (hosts, one_is_missing) = self.hosts.now().await;
        if !hosts.is_empty() || one_is_missing && !self.hosts.all().await.is_empty() {
            return Ok(None);
        }
        // Starting it would install Tabrein again.
        uninstalled::admit(&self.home)?;
        let failed = |cause: &str| {
            Code::NotConnected.because(format!("no browser is connected, and Tabrein's own did not start. {cause}"))
        };
        let mut command = Command::new(program);
        // A command line makes one call at a time, and comes back for the tab that it opened.
        command.args(["browser", "--linger", if self.agent.one_shot { "300" } else { "5" }]);
        command.env(Home::VARIABLE, self.home.root()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        // Other agents may come to use it, so it must outlive a signal to this one's group.
        #[cfg(unix)]
        command.process_group(0);
        let mut keeper = command.spawn().map_err(|error| failed(&format!("{}: {error}.", program.display())))?;
        let complaint = async {
            let mut lines = BufReader::new(keeper.stderr.take()?).lines();
            lines.next_line().await.ok()?
        };
        let connected = async {
            while self.hosts.now().await.0.is_empty() {
                sleep(POLL).await;
            }
        };
        // It ends without a word if another agent's keeper came first.
        let outcome = async {
            tokio::select! { Some(cause) = complaint => Err(failed(&cause)), () = connected => Ok(Some(STARTED)) }
        };
        timeout(START_LIMIT, outcome).await.unwrap_or_else(|_| Err(failed("Run `tabrein browser` to see why.")))
    }
}
