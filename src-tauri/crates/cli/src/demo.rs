//! `tabrein demo`: an MCP client does a small job on a sample site, in a throwaway home and profile.

mod agent;
mod http;
mod job;
mod sandbox;
mod site;

use std::error::Error;
use std::io;

use agent::Agent;
use sandbox::Sandbox;
use site::Site;

use crate::{Exit, Outcome, say};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub async fn run() -> Outcome {
    // Listening comes first, so that no signal ends this process with a browser left behind.
    let interruption = interruption()?;
    let site = Site::start().await?;
    let mut sandbox = Sandbox::start(site.sign_in_url())?;
    let outcome = tokio::select! {
        // Ctrl-C reaches the browser too, and its end must not be reported as a failure.
        biased;
        () = interruption => Err("Interrupted.".into()),
        outcome = show(&mut sandbox, &site) => outcome,
    };
    let removed = sandbox.remove().await;
    outcome.and(removed)?;
    say!("The throwaway profile is gone. To use your own browser, run `tabrein install`.");
    Ok(Exit::Done)
}

async fn show(sandbox: &mut Sandbox, site: &Site) -> Result<()> {
    say!("Starting a headless browser on a throwaway profile, signed in to a sample site at {}", site.url());
    sandbox.connected(|| site.is_on_screen()).await?;
    let agent = sandbox.agent().await?;
    say!("An MCP client has started `tabrein mcp`, which lists {} tools.", agent.count_tools().await?);
    say!("A script stands in for the model. Its job: {}", job::BRIEF);
    job::perform(&agent, site).await?;
    say!("\nThe site's server confirms: {}", job::verify(site)?);
    Ok(())
}

#[cfg(unix)]
fn interruption() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

#[cfg(windows)]
fn interruption() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
