//! Where each client's file is, and what happens to it.

use serde_json::Value;

use super::Computer;
use crate::McpClient::{self, *};
use crate::machine::System::{self, Linux, MacOs, Windows};
use crate::{ClientStatus, SetupError};

impl Computer {
    fn status(&self, client: McpClient) -> ClientStatus {
        self.setup.clients().into_iter().find(|status| status.id == client.id()).unwrap()
    }
}

fn default_file(client: McpClient, system: System) -> String {
    let app = match system {
        Linux => ".config",
        MacOs => "Library/Application Support",
        Windows => "AppData/Roaming",
    };
    let file = match (client, system) {
        (ClaudeDesktop, _) => "APP/Claude/claude_desktop_config.json",
        (ClaudeCode, _) => ".claude.json",
        (Cursor, _) => ".cursor/mcp.json",
        (VsCode, _) => "APP/Code/User/mcp.json",
        (Windsurf, _) => ".codeium/windsurf/mcp_config.json",
        (Zed, Windows) => "APP/Zed/settings.json",
        (Zed, _) => ".config/zed/settings.json",
        (Codex, _) => ".codex/config.toml",
        (Gemini, _) => ".gemini/settings.json",
        (Cline, _) => ".cline/data/settings/cline_mcp_settings.json",
        (OpenCode, _) => ".config/opencode/opencode.json",
        (Goose, Windows) => "APP/Block/goose/config/config.yaml",
        (Goose, _) => ".config/goose/config.yaml",
    };
    file.replace("APP", app)
}

#[test]
fn every_client_on_every_system_gets_its_snippet_and_is_left_without_a_trace() {
    for system in [Linux, MacOs, Windows] {
        let computer = Computer::new(system);
        for client in McpClient::ALL {
            let file = default_file(client, system);
            assert!(!computer.status(client).found && !computer.status(client).connected);
            assert_eq!(computer.setup.connect(client).unwrap(), [computer.path(&file)]);
            assert_eq!(computer.text(&file).trim(), computer.setup.snippet(Some(client)).unwrap());
            assert!(computer.status(client).found && computer.status(client).connected);
            assert_eq!(computer.setup.disconnect(client).unwrap(), [computer.path(&file)]);
            assert!(!computer.path(file.split('/').next().unwrap()).exists(), "{file}");
        }
    }
}

#[test]
fn an_id_parses_and_is_what_the_ledger_stores() {
    for client in McpClient::ALL {
        assert_eq!(client.id().parse::<McpClient>().unwrap(), client);
        assert_eq!(serde_json::to_value(client).unwrap(), client.id());
    }
}

#[test]
fn a_clients_own_variable_moves_its_file() {
    for (system, client, variable, file) in [
        (Linux, ClaudeCode, "CLAUDE_CONFIG_DIR", "moved/.claude.json"),
        (Linux, Codex, "CODEX_HOME", "moved/config.toml"),
        (Linux, Gemini, "GEMINI_CLI_HOME", "moved/.gemini/settings.json"),
        (Linux, Cline, "CLINE_DIR", "moved/data/settings/cline_mcp_settings.json"),
        (Linux, OpenCode, "OPENCODE_CONFIG", "moved"),
        (Linux, Goose, "GOOSE_PATH_ROOT", "moved/config/config.yaml"),
        (Linux, Zed, "XDG_CONFIG_HOME", "moved/zed/settings.json"),
        (MacOs, Zed, "XDG_CONFIG_HOME", ".config/zed/settings.json"),
        (Windows, VsCode, "APPDATA", "moved/Code/User/mcp.json"),
    ] {
        let mut computer = Computer::new(system);
        computer.setup.machine.variables.insert(variable, computer.path("moved"));
        assert_eq!(computer.setup.connect(client).unwrap(), [computer.path(file)]);
        computer.setup.machine.variables.clear();
        assert_eq!(computer.setup.disconnect(client).unwrap(), [computer.path(file)]);
    }
}

#[test]
fn a_client_with_two_possible_files_gets_the_one_in_use() {
    for (client, file) in [
        (Windsurf, ".config/devin/mcp_config.json"),
        (Cline, ".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"),
        (OpenCode, ".config/opencode/opencode.jsonc"),
    ] {
        let computer = Computer::new(Linux);
        let file = computer.write(file, "{}");
        assert_eq!(computer.setup.connect(client).unwrap(), [file]);
    }
}

const STORE_CLAUDE: &str = "data/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";

#[test]
fn claude_desktop_from_the_store_gets_the_file_in_its_package() {
    let computer = Computer::new(Windows);
    computer.write("data/Packages/Other_1/file", "");
    let packaged = computer.write(STORE_CLAUDE, r#"{"theme": "dark"}"#);
    assert!(computer.status(ClaudeDesktop).found);

    let files = computer.setup.connect(ClaudeDesktop).unwrap();

    assert_eq!(files, [packaged, computer.path(&default_file(ClaudeDesktop, Windows))]);
    let config: Value = serde_json::from_str(&computer.text(STORE_CLAUDE)).unwrap();
    assert_eq!(config["mcpServers"]["tabrein"]["command"].as_str(), computer.setup.home.binary().to_str());
    assert_eq!(config["theme"], "dark");
}

#[test]
fn if_one_of_a_clients_files_is_broken_none_is_changed() {
    let computer = Computer::new(Windows);
    computer.write(STORE_CLAUDE, "{}");
    computer.write(&default_file(ClaudeDesktop, Windows), "{\n\n?");
    assert!(matches!(computer.setup.connect(ClaudeDesktop), Err(SetupError::ClientFile { line: 3, .. })));
    assert_eq!(computer.text(STORE_CLAUDE), "{}");
    assert!(computer.status(ClaudeDesktop).problem.unwrap().contains("claude_desktop_config.json, line 3"));
}

#[test]
fn an_entry_that_was_renewed_is_not_given_back_as_the_users() {
    let computer = Computer::new(Linux);
    computer.write(".cursor/mcp.json", "{ }");
    computer.setup.connect(Cursor).unwrap();
    computer.write(".cursor/mcp.json", &computer.text(".cursor/mcp.json").replace("\"mcp\"", "\"wrong\""));
    assert!(!computer.status(Cursor).connected);

    computer.setup.connect(Cursor).unwrap();
    assert!(computer.status(Cursor).connected);
    computer.setup.disconnect(Cursor).unwrap();
    assert_eq!(computer.text(".cursor/mcp.json"), "{}");
}

#[test]
fn uninstall_disconnects_only_what_is_still_tabreins() {
    let computer = Computer::new(Linux);
    let by_hand = computer.setup.snippet(Some(Gemini)).unwrap();
    computer.write(".gemini/settings.json", &by_hand);
    let codex = computer.write(".codex/config.toml", "# mine\n");
    for client in [Codex, Cursor, Zed] {
        computer.setup.connect(client).unwrap();
    }
    let elsewhere = r#"{"mcpServers": {"tabrein": {"command": "/another/home"}}}"#;
    computer.write(".cursor/mcp.json", elsewhere);
    let zed = computer.text(".config/zed/settings.json");
    computer.write(".config/zed/settings.json", "{ broken");

    let done = computer.setup.uninstall(false).unwrap();

    assert_eq!((done.disconnected, done.failures.len()), (vec![codex], 1));
    assert_eq!(computer.text(".codex/config.toml"), "# mine\n");
    assert_eq!(computer.text(".gemini/settings.json"), by_hand);
    assert_eq!(computer.text(".cursor/mcp.json"), elsewhere);
    assert!(done.kept.contains(&computer.setup.backups_dir()));

    computer.write(".config/zed/settings.json", &zed);
    assert_eq!(computer.setup.uninstall(true).unwrap().disconnected.len(), 1);
    assert!(!computer.path("tabrein").exists());
}

#[test]
fn wsl_takes_the_one_windows_user_who_has_tabrein() {
    let mut computer = Computer::new(Linux);
    computer.setup.machine.wsl = true;
    computer.write("mnt/c/Users/Public/file", "");
    let windows = computer.program("mnt/c/Users/Zoë/AppData/Local/Tabrein/bin/tabrein.exe", "");
    let server = computer.setup.server_command();
    assert_eq!((server.command, server.env.len()), (windows, 0));

    computer.program("mnt/c/Users/Other/AppData/Local/Tabrein/bin/tabrein.exe", "");
    assert!(matches!(computer.setup.snippet(None), Err(SetupError::NotInWindows)));
}
