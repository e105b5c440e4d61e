//! Every release opens the files of format version 1, and leaves those of a later format alone.
//!
//! `formats/1` is a user's folder as release 0.1.0 wrote it, but for `{HOME}` in place of its path. Never change it: a
//! new format gets a folder of its own.
#![cfg(test)]
#![cfg(unix)]

mod user;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use user::User;

const MANIFEST: &str = ".config/chromium/NativeMessagingHosts/app.tabrein.host.json";

/// Each file under `folder`, by its path from there.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut unread) = (BTreeMap::new(), vec![folder.to_path_buf()]);
    while let Some(path) = unread.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => unread.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => drop(files.insert(path.strip_prefix(folder).unwrap().to_owned(), fs::read(&path).unwrap())),
        }
    }
    files
}

impl User {
    fn of_format_1() -> User {
        let user = User::new();
        let home = user.path("").components().collect::<PathBuf>().display().to_string();
        for (name, content) in files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1")) {
            let text = String::from_utf8(content).unwrap().replace("{HOME}", &home);
            // A request lasts minutes. One more digit makes that centuries.
            user.write(name.to_str().unwrap(), &text.replace(r#""expires": "#, r#""expires": 1"#));
        }
        user
    }

    fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.runs(args)).unwrap()
    }

    fn text(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    fn stored(&self, relative: &str) -> Value {
        serde_json::from_str(&self.text(relative)).unwrap()
    }
}

/// Whether `now` has all that `old` has. A later release may add keys.
fn holds(now: &Value, old: &Value) -> bool {
    match (now, old) {
        (Value::Object(now), Value::Object(old)) => {
            old.iter().all(|(key, old)| now.get(key).is_some_and(|now| holds(now, old)))
        }
        (Value::Array(now), Value::Array(old)) => {
            now.len() == old.len() && now.iter().zip(old).all(|(now, old)| holds(now, old))
        }
        _ => now == old,
    }
}

#[track_caller]
fn assert_holds(now: &Value, old: &Value) {
    assert!(holds(now, old), "{now:#}\nlacks some of\n{old:#}");
}

#[test]
fn every_setting_keeps_its_value_and_a_change_keeps_the_rest() {
    let user = User::of_format_1();
    let settings = json!({
        "paused": true, "writes": false, "browse_without_writes": true, "input": "dom", "approvals": "plan",
        "protected": ["upload_file", "secret", "click"],
        "sites": {
            "mode": "listed", "read": ["*.example.com"], "write": ["shop.test"],
            "blocked": ["bücher.test", "[::1]:8080"], "passwords": ["localhost:3000"]
        },
        "redaction": {
            "urls": false, "allow_full_urls": false, "secrets": false, "cards": false, "hidden_text": false,
            "screenshots": false, "emails": true, "field_values": true, "patterns": [r"EMP-\d{6}"]
        },
        "limits": { "reply_tokens": 4000, "calls_per_second": 5 }
    });
    assert_holds(&user.json(&["settings", "get"]), &settings);
    let before = user.text(".tabrein/settings.toml");
    user.runs(&["resume"]);
    assert_eq!(user.text(".tabrein/settings.toml"), before.replace("paused = true", "paused = false"));
}

#[test]
fn grants_secrets_and_activity_are_listed_whole() {
    let user = User::of_format_1();
    for (command, file, count) in [(&["grants"][..], "grants", 4), (&["secret", "list"], "secrets", 1)] {
        let listed = user.json(&[command, &["--json"]].concat());
        assert_eq!(listed.as_array().unwrap().len(), count);
        assert_holds(&listed, &user.stored(&format!(".tabrein/state/{file}.json"))["entries"]);
    }
    let log = user.text(".tabrein/state/activity.1.jsonl") + &user.text(".tabrein/state/activity.jsonl");
    let mut events: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    events.iter_mut().for_each(|event| drop(event.as_object_mut().unwrap().remove("micros")));
    let listed = user.json(&["activity", "--json"]);
    assert_holds(&listed, &events.into());
    assert_holds(&listed[0], &json!({ "time": "2026-12-25T16:34:01Z", "agent": "Zoë's agent", "tool": "list_tabs" }));
}

#[test]
fn a_waiting_request_can_be_answered_and_an_answered_one_is_kept() {
    let user = User::of_format_1();
    let entries = || user.stored(".tabrein/state/requests.json")["entries"].as_array().unwrap().clone();
    let (waiting, answered): (Vec<_>, Vec<_>) = entries().into_iter().partition(|entry| entry["answer"].is_null());
    assert_holds(&user.json(&["approvals", "--json"]), &json!([waiting[0]["request"]]));

    let mut grants = user.json(&["grants", "--json"]).as_array().unwrap().clone();
    user.runs(&["approve", waiting[0]["request"]["id"].as_str().unwrap(), "--always"]);
    grants.push(json!({ "agent": "Zoë's agent", "need": { "tool": "press_key" } }));
    assert_holds(&user.json(&["grants", "--json"]), &grants.into());
    assert!(entries().iter().any(|entry| holds(entry, &answered[0])));
}

#[test]
fn uninstall_undoes_all_that_the_records_list() {
    let user = User::of_format_1();
    for name in user.stored(".tabrein/installed.json")["extension_files"].as_array().unwrap() {
        user.write(&format!(".tabrein/extension/{}", name.as_str().unwrap()), "of release 0.1.0");
    }
    user.runs(&["uninstall"]);
    assert_eq!(user.text(".cursor/mcp.json"), user.text(".tabrein/backups/cursor/1-mcp.json"));
    for gone in [".codex", ".config/chromium/NativeMessagingHosts", ".tabrein/extension", ".tabrein/clients.json"] {
        assert!(!user.path(gone).exists(), "{gone}");
    }
}

#[test]
fn install_builds_on_the_old_record() {
    let user = User::of_format_1();
    let old = user.stored(".tabrein/installed.json");
    user.runs(&["install", "--user-data-dir", ".config/chromium"]);
    let now = user.stored(".tabrein/installed.json");
    assert!(now["registrations"].as_array().unwrap().iter().any(|entry| holds(entry, &old["registrations"][0])));
    assert_eq!((&now["created_folders"], &now["every_browser"]), (&old["created_folders"], &json!(true)));
    assert!(Path::new(user.stored(MANIFEST)["path"].as_str().unwrap()).is_file());
}

#[test]
fn a_file_from_a_newer_version_is_refused_by_name_and_left_untouched() {
    let cases: [(&str, &[&[&str]]); 8] = [
        ("settings.toml", &[&["settings", "get"], &["settings", "set", "writes", "true"], &["resume"]]),
        ("state/grants.json", &[&["grants"], &["revoke", "ann", "a.test"]]),
        ("state/requests.json", &[&["approvals"], &["approve", "a1"], &["deny", "a1"]]),
        ("state/secrets.json", &[&["secret", "list"], &["secret", "remove", "office"], &["uninstall", "--purge"]]),
        ("state/activity.jsonl", &[&["activity"]]),
        ("state/activity.1.jsonl", &[&["activity"]]),
        ("installed.json", &[&["install"], &["extension-path"], &["connect", "cursor"], &["uninstall"]]),
        ("clients.json", &[&["connect", "gemini"], &["disconnect", "cursor"], &["uninstall"]]),
    ];
    // Nothing but the version can be counted on: a later format may keep any other key, or none.
    let json = ["{\"version\":2}\n", "{\"version\":2,\"entries\":[]}\n", "{\"entries\":7,\"version\":99999999999}\n"];
    for (name, commands) in cases {
        let (user, file) = (User::of_format_1(), format!(".tabrein/{name}"));
        let texts = if name.ends_with(".toml") { &["version = 2\n", "new = 1\nversion = 3\n"][..] } else { &json };
        for (text, command) in texts.iter().flat_map(|text| commands.iter().map(move |command| (text, command))) {
            user.write(&file, text);
            let (_, complaint) = user.exits(1, command);
            assert!(complaint.contains(&file) && complaint.contains("newer Tabrein"), "{command:?}: {complaint}");
            assert_eq!(user.text(&file), *text, "{command:?}");
        }
    }
}

#[test]
fn the_doctor_repairs_nothing_over_a_newer_record() {
    let user = User::of_format_1();
    user.write(".tabrein/installed.json", "{\"version\":2}");
    user.is_refused(&["uninstall", "--purge"], "newer Tabrein");
    // Whoever reads the settings first keeps a copy of them.
    user.runs(&["settings", "get"]);
    let before = files_in(&user.path(""));
    assert!(user.exits(3, &["doctor", "--fix"]).0.contains("installed.json was written by a newer Tabrein"));
    assert!(files_in(&user.path("")) == before);
}
