//! The wizard's last step: one call through the whole chain, made the way an MCP client makes it.

use std::process::Stdio;
use std::time::{Duration, Instant};

use rmcp::ServiceExt;
use rmcp::model::{CallToolRequestParams, ClientConfig};
use serde::Serialize;
use tauri::{AppHandle, Manager};
use tokio::process::Command;
use ts_rs::TS;

use crate::common::Result;
use crate::state::AppState;

/// Every call answers within 50 seconds.
const LIMIT: Duration = Duration::from_secs(55);
/// Clients pass on little more than these, so a test that passed on more could succeed where they fail.
const INHERITED: [&str; 5] = ["HOME", "PATH", "USERPROFILE", "LOCALAPPDATA", "SYSTEMROOT"];

#[derive(Serialize, TS)]
pub struct TestCall {
    /// What `list_tabs` answered.
    pub reply: String,
    pub milliseconds: f64,
}

pub async fn run(app: AppHandle) -> Result<TestCall> {
    let server = app.state::<AppState>().setup.server_command();
    let mut command = Command::new(&server.command);
    command
        .args(&server.args)
        .env_clear()
        .envs(INHERITED.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
        .envs(server.env)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        command.creation_flags(CREATE_NO_WINDOW);
    }
    let answer = tokio::time::timeout(LIMIT, list_tabs(command)).await.unwrap_or_else(|late| Err(late.into()));
    match answer {
        Ok((call, false)) => Ok(call),
        Ok((call, true)) => Err(format!("The agent was told: {}", call.reply).into()),
        Err(error) => Err(format!("Tabrein's server did not answer: {error}. Health shows the broken link.").into()),
    }
}

/// The answer, and whether it is a refusal.
async fn list_tabs(mut command: Command) -> Result<(TestCall, bool)> {
    let mut child = command.spawn()?;
    let pipes = child.stdout.take().zip(child.stdin.take()).ok_or("it has no pipes")?;
    let mut identity = ClientConfig::default();
    identity.client_info.name = "Tabrein test call".to_owned();
    let client = identity.serve(pipes).await?;
    let start = Instant::now();
    let result = client.call_tool(CallToolRequestParams::new("list_tabs")).await?;
    let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
    let reply = result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str())).collect();
    Ok((TestCall { reply, milliseconds }, result.is_error == Some(true)))
}
