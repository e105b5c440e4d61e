//! The MCP clients that Tabrein can set up, and the entry that each wants.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabrein_messages::t;
use tabrein_settings::Home;

use super::ServerCommand;
use crate::document::{Format, is_empty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum McpClient {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    #[serde(rename = "vscode")]
    VsCode,
    Windsurf,
    Zed,
    Codex,
    Gemini,
    Cline,
    #[serde(rename = "opencode")]
    OpenCode,
    Goose,
}

use McpClient::*;

#[derive(Debug, thiserror::Error)]
#[error("{}", t!("setup-unknown-client", name = _0.as_str(), all = McpClient::ALL.map(McpClient::id).join(", ")))]
pub struct UnknownClient(String);

impl McpClient {
    pub const ALL: [McpClient; 11] =
        [ClaudeDesktop, ClaudeCode, Cursor, VsCode, Windsurf, Zed, Codex, Gemini, Cline, OpenCode, Goose];

    /// What the command line calls it.
    pub fn id(self) -> &'static str {
        self.names().0
    }

    pub fn name(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            ClaudeDesktop => ("claude-desktop", "Claude Desktop"),
            ClaudeCode => ("claude-code", "Claude Code"),
            Cursor => ("cursor", "Cursor"),
            VsCode => ("vscode", "VS Code"),
            Windsurf => ("windsurf", "Windsurf"),
            Zed => ("zed", "Zed"),
            Codex => ("codex", "Codex"),
            Gemini => ("gemini", "Gemini CLI"),
            Cline => ("cline", "Cline"),
            OpenCode => ("opencode", "OpenCode"),
            Goose => ("goose", "Goose"),
        }
    }

    pub(crate) fn format(self) -> Format {
        match self {
            Codex => Format::Toml,
            Goose => Format::Yaml,
            _ => Format::Json,
        }
    }

    /// The keys that lead to Tabrein's entry.
    pub(crate) fn entry_path(self) -> [&'static str; 2] {
        let section = match self {
            VsCode => "servers",
            Zed => "context_servers",
            Codex => "mcp_servers",
            OpenCode => "mcp",
            Goose => "extensions",
            _ => "mcpServers",
        };
        [section, "tabrein"]
    }

    /// The program that an entry starts.
    pub(crate) fn program_in(self, entry: &Value) -> Option<&str> {
        match self {
            OpenCode => entry["command"][0].as_str(),
            Goose => entry["cmd"].as_str(),
            _ => entry["command"].as_str(),
        }
    }

    /// The entry that starts `server`, with all that the user added to `old`, which is a map or null.
    pub(crate) fn entry(self, server: &ServerCommand, old: &Value) -> Value {
        let old_args = match self {
            OpenCode => old["command"].as_array().and_then(|command| command.get(1..)),
            _ => old["args"].as_array().map(Vec::as_slice),
        };
        // The user's flags may narrow what the agent can do, so dropping them would widen it.
        let ours: Vec<Value> = server.args.iter().map(|arg| arg.as_str().into()).collect();
        let args = old_args.filter(|args| args.starts_with(&ours)).unwrap_or(&ours);
        let command = json!(server.command.to_string_lossy());
        let (required, env_key) = match self {
            ClaudeCode | VsCode => (json!({"type": "stdio", "command": command, "args": args}), "env"),
            OpenCode => {
                (json!({"type": "local", "command": ([&[command], args].concat()), "enabled": true}), "environment")
            }
            Goose => {
                let name = old["name"].as_str().unwrap_or("tabrein");
                let timeout = old.get("timeout").cloned().unwrap_or(json!(300));
                let entry = json!({
                    "name": name, "type": "stdio", "cmd": command, "args": args, "enabled": true, "timeout": timeout,
                });
                (entry, "envs")
            }
            _ => (json!({"command": command, "args": args}), "env"),
        };

        let mut entry = old.as_object().cloned().unwrap_or_default();
        entry.extend(required.as_object().cloned().unwrap_or_default());
        for (switch, on) in [("enabled", true), ("disabled", false)] {
            entry.entry(switch).and_modify(|value| *value = on.into());
        }
        let mut env = old[env_key].as_object().cloned().unwrap_or_default();
        // A home left over from another install would send this binary to the wrong sockets.
        let is_ours = |home: &Value| home.as_str().is_some_and(|home| server.command.starts_with(home));
        env.retain(|name, value| name != Home::VARIABLE || is_ours(value) || server.env.contains_key(name));
        env.extend(server.env.iter().map(|(name, value)| (name.clone(), value.as_str().into())));
        if !env.is_empty() || !is_empty(&old[env_key]) {
            entry.insert(env_key.to_owned(), env.into());
        }
        entry.into()
    }
}

impl FromStr for McpClient {
    type Err = UnknownClient;

    fn from_str(id: &str) -> Result<McpClient, UnknownClient> {
        let named = McpClient::ALL.into_iter().find(|client| client.id().eq_ignore_ascii_case(id));
        named.ok_or_else(|| UnknownClient(id.to_owned()))
    }
}

impl fmt::Display for McpClient {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
