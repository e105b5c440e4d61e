//! Where each client keeps its configuration.

use std::fs;
use std::path::{Path, PathBuf};

use super::McpClient::{self, *};
use crate::browsers::join;
use crate::machine::{Machine, System};

impl Machine {
    /// The files that the client reads, whether or not they exist yet. Empty if the user has no home folder.
    pub fn client_files(&self, client: McpClient) -> Vec<PathBuf> {
        let Some(home) = &self.user_home else { return Vec::new() };
        let moved = |variable: &str, default: &str| self.variable(variable).unwrap_or_else(|| join(home, default));
        let xdg = moved("XDG_CONFIG_HOME", ".config");
        let app = match self.system {
            System::Linux => xdg.clone(),
            System::MacOs => join(home, "Library/Application Support"),
            System::Windows => moved("APPDATA", "AppData/Roaming"),
        };
        let file = match client {
            ClaudeDesktop => {
                let folders = self.claude_store_dirs().into_iter().chain([app]);
                return folders.map(|folder| join(&folder, "Claude/claude_desktop_config.json")).collect();
            }
            ClaudeCode => self.variable("CLAUDE_CONFIG_DIR").unwrap_or(home.clone()).join(".claude.json"),
            Cursor => join(home, ".cursor/mcp.json"),
            VsCode => join(&app, "Code/User/mcp.json"),
            Windsurf => {
                return in_use([(home, ".codeium/windsurf", "mcp_config.json"), (&xdg, "devin", "mcp_config.json")]);
            }
            Zed => match self.system {
                System::Linux => join(&xdg, "zed/settings.json"),
                System::MacOs => join(home, ".config/zed/settings.json"),
                System::Windows => join(&app, "Zed/settings.json"),
            },
            Codex => moved("CODEX_HOME", ".codex").join("config.toml"),
            Gemini => join(&self.variable("GEMINI_CLI_HOME").unwrap_or(home.clone()), ".gemini/settings.json"),
            Cline => {
                let in_vs_code = "Code/User/globalStorage/saoudrizwan.claude-dev";
                let file = "settings/cline_mcp_settings.json";
                match self.variable("CLINE_DIR") {
                    Some(folder) => join(&folder.join("data"), file),
                    None => return in_use([(home, ".cline/data", file), (&app, in_vs_code, file)]),
                }
            }
            OpenCode => {
                let commented = Some(join(&xdg, "opencode/opencode.jsonc")).filter(|file| file.exists());
                self.variable("OPENCODE_CONFIG").or(commented).unwrap_or(join(&xdg, "opencode/opencode.json"))
            }
            Goose => match self.variable("GOOSE_PATH_ROOT") {
                Some(root) => join(&root, "config/config.yaml"),
                None if self.system == System::Windows => join(&app, "Block/goose/config/config.yaml"),
                None => join(&xdg, "goose/config.yaml"),
            },
        };
        vec![file]
    }

    /// Whether the client has left a trace. Most make their folder at first start, and the file only on demand.
    pub fn has_client(&self, client: McpClient) -> bool {
        let is_used = |file: &PathBuf| match client {
            // This file's folder is the user's home.
            ClaudeCode => file.exists() || file.with_extension("").is_dir(),
            Cline => file.ancestors().nth(2).is_some_and(Path::is_dir),
            _ => file.parent().is_some_and(Path::is_dir),
        };
        self.client_files(client).iter().any(is_used) || client == ClaudeDesktop && !self.claude_store_dirs().is_empty()
    }

    /// What Claude Desktop from the Microsoft Store sees in place of `%APPDATA%`.
    fn claude_store_dirs(&self) -> Vec<PathBuf> {
        let Some(local) = self.data_base.as_ref().filter(|_| self.system == System::Windows) else { return Vec::new() };
        let packages = fs::read_dir(local.join("Packages")).into_iter().flatten().flatten();
        let claudes = packages.filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"));
        let mut folders: Vec<_> = claudes.map(|package| join(&package.path(), "LocalCache/Roaming")).collect();
        folders.sort();
        folders
    }
}

/// For a client whose file moved between releases: the file in each folder that exists, else in the first.
fn in_use(places: [(&PathBuf, &str, &str); 2]) -> Vec<PathBuf> {
    let any = places.iter().any(|(base, folder, _)| join(base, folder).is_dir());
    let used = places.iter().enumerate().filter(|(index, (base, folder, _))| match any {
        true => join(base, folder).is_dir(),
        false => *index == 0,
    });
    used.map(|(_, (base, folder, file))| join(&join(base, folder), file)).collect()
}
