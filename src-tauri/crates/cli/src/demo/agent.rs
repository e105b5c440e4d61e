//! An MCP client that prints its conversation.

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::Value;
use tokio::process::{ChildStdin, ChildStdout};

use super::Result;
use crate::say;

pub struct Agent(RunningService<RoleClient, ()>);

impl Agent {
    pub async fn connect(server: (ChildStdout, ChildStdin)) -> Result<Self> {
        Ok(Self(().serve(server).await?))
    }

    pub async fn count_tools(&self) -> Result<usize> {
        Ok(self.0.list_all_tools().await?.len())
    }

    /// Makes one call, and answers with the reply's text.
    pub async fn call(&self, why: &str, tool: &'static str, args: Value) -> Result<String> {
        say!("\n# {why}\n> {tool} {args}");
        let request = CallToolRequestParams::new(tool).with_arguments(serde_json::from_value(args)?);
        let result = self.0.call_tool(request).await?;
        let text: String = result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str())).collect();
        for line in text.lines() {
            say!("  {line}");
        }
        match result.is_error {
            Some(true) => Err(format!("The demo stopped, because {tool} failed: {text}").into()),
            _ => Ok(text),
        }
    }
}
