//! The set-up and settings commands, on the real binary in a temporary home.
#![cfg(test)]
#![cfg(target_os = "linux")]

mod user;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use user::User;

const CHROMIUM_MANIFEST: &str = ".config/chromium/NativeMessagingHosts/app.tabrein.host.json";

impl User {
    fn with_chromium() -> User {
        let user = User::new();
        user.write(".config/chromium/Local State", "{}");
        user
    }

    fn setting(&self, key: &str) -> Value {
        serde_json::from_str(&self.runs(&["settings", "get", key])).unwrap()
    }

    fn broken_links(&self, args: &[&str]) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.exits(3, args).0).unwrap();
        assert_eq!(report["ok"], false);
        let broken = report["checks"].as_array().unwrap().iter().filter(|check| check["ok"] == false);
        broken.inspect(|check| assert!(check["fix"].is_string())).map(|check| check["name"].clone()).collect()
    }
}

#[test]
fn install_then_purge_leaves_nothing_behind() {
    let user = User::with_chromium();
    let extension = user.runs(&["extension-path"]);
    assert!(Path::new(&extension).join("background.js").is_file());
    assert!(user.runs(&["install"]).contains(&extension));
    assert!(user.path(CHROMIUM_MANIFEST).is_file());
    user.runs(&["pause"]);

    assert!(user.runs(&["uninstall"]).contains("settings.toml"));
    assert!(!user.path(".config/chromium/NativeMessagingHosts").exists() && !user.path(".tabrein/bin").exists());
    assert_eq!(user.setting("paused"), true);

    user.runs(&["uninstall", "--purge"]);
    assert!(!user.path(".tabrein").exists());
    assert!(user.path(".config/chromium/Local State").is_file());
}

#[test]
fn relative_folders_are_made_absolute_and_only_the_named_profile_is_registered() {
    let mut user = User::with_chromium();
    user.variables.push(("TABREIN_HOME", "elsewhere"));
    user.runs(&["install", "--user-data-dir", "profile"]);

    let manifest = fs::read(user.path("profile/NativeMessagingHosts/app.tabrein.host.json")).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&manifest).unwrap()["path"], json!(user.path("elsewhere/bin/tabrein")));
    assert!(!user.path(CHROMIUM_MANIFEST).exists() && !user.path(".tabrein").exists());
}

#[test]
fn the_default_home_ignores_what_mcp_clients_strip() {
    let mut user = User::new();
    user.variables = vec![("TABREIN_HOME", ""), ("XDG_CONFIG_HOME", "/a"), ("XDG_DATA_HOME", "/b"), ("TMPDIR", "/c")];
    assert_eq!(Path::new(&user.runs(&["settings", "path"])), user.path(".tabrein/settings.toml"));
}

#[test]
fn doctor_names_the_first_broken_link_and_fix_mends_what_it_can() {
    let user = User::with_chromium();
    assert!(user.exits(3, &["doctor"]).0.ends_with("The first broken link is: binary. Run `tabrein doctor --fix`."));
    assert_eq!(user.broken_links(&["doctor", "--json"]), ["binary", "extension", "registration", "browser"]);
    assert_eq!(user.broken_links(&["doctor", "--json", "--fix"]), ["browser"]);
}

#[test]
fn with_no_browser_install_and_browser_say_what_to_get() {
    let mut user = User::new();
    user.is_refused(&["install"], "Install Chrome or Chromium");
    user.is_refused(&["browser", "--headless"], "apt-get install chromium");
    user.variables = vec![("TABREIN_BROWSER", "./missing")];
    user.is_refused(&["browser", "--headless"], "Cannot start ./missing");
    user.variables = vec![("TABREIN_BROWSER", "/bin/false")];
    user.is_refused(&["browser", "--headless"], "The browser stopped");
}

#[test]
fn a_setting_takes_json_or_a_bare_word() {
    let user = User::new();
    for (key, typed, value) in [
        ("input", "dom", json!("dom")),
        ("input", "\"trusted\"", json!("trusted")),
        ("writes", "false", json!(false)),
        ("limits.reply_tokens", "500", json!(500)),
        ("sites.passwords", r#"["*.example.test"]"#, json!(["*.example.test"])),
    ] {
        user.runs(&["settings", "set", key, typed]);
        assert_eq!(user.setting(key), value);
    }
    user.is_refused(&["settings", "set", "sites.passwords", "[example.test]"], "single quotes");
    user.is_refused(&["settings", "set", "limits.reply_tokens", "-1"], "from 200 to 100000");
    user.is_refused(&["settings", "get", "write"], "The settings are: version, paused, writes");
}

#[test]
fn pause_and_resume_flip_the_switch_but_never_overwrite_a_broken_file() {
    let user = User::new();
    for (command, paused) in [("pause", true), ("pause", true), ("resume", false)] {
        user.runs(&[command]);
        assert_eq!(user.setting("paused"), paused);
    }
    user.write(".tabrein/settings.toml", "# mine\nwrites = no\n");
    user.is_refused(&["resume"], "settings.toml, line 2");
    user.is_refused(&["pause"], "acts as paused");
    assert_eq!(fs::read_to_string(user.path(".tabrein/settings.toml")).unwrap(), "# mine\nwrites = no\n");
}
