//! The settings file, as people and other programs leave it.
#![cfg(test)]

mod fixture;

use std::fs;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use fixture::Fixture;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tabrein_settings::{InputMode, Settings, SettingsError, SettingsFile, compile_pattern};

/// Turns a hang into a failure; nothing is expected to take this long.
const GIVE_UP: Duration = Duration::from_secs(60);

fn after_set(before: &str, key: &str, value: Value) -> String {
    let fixture = Fixture::with(before);
    fixture.file.set(key, value.clone()).unwrap();
    assert_eq!(fixture.file.get(Some(key)).unwrap(), value);
    fixture.text()
}

#[test]
fn a_list_of_allowed_sites_with_no_mode_means_listed() {
    for (content, mode) in [
        ("[sites]\nread = ['a.test']", "listed"),
        ("sites.write = []", "listed"),
        ("[sites]\nmode = 'all'\nread = ['a.test']", "all"),
        ("[sites]\nmode = 'ask'\nwrite = ['a.test']", "ask"),
        ("[sites]\nblocked = ['a.test']\npasswords = ['b.test']", "all"),
    ] {
        assert_eq!(Fixture::with(content).file.get(Some("sites.mode")).unwrap(), mode, "{content}");
    }
}

#[test]
fn only_the_site_of_a_pasted_address_is_stored() {
    for (key, stored) in [
        ("sites.read", "www.a.test"),
        ("sites.write", "www.a.test"),
        ("sites.passwords", "www.a.test"),
        ("guards.exempt_sites", "www.a.test"),
        ("sites.blocked", "a.test"),
    ] {
        let fixture = Fixture::new();
        fixture.file.set(key, json!(["https://ada:hunter2@www.A.test/in?sid=1"])).unwrap();
        assert!(fixture.text().ends_with(&format!(" = [\"{stored}\"]\n")), "{}", fixture.text());
    }
}

#[test]
fn a_mistyped_guard_is_refused_with_what_it_takes() {
    for (key, value, advice) in [
        ("guards.cross_site", json!("off"), ["a boolean", "true or false"]),
        ("elicitation", json!(1), ["a boolean", "true or false"]),
        ("guards.ask_before", json!(["pay", "Delete"]), ["one of `pay`, `send`, `delete`, `grant`"; 2]),
        ("guards.ask_before", json!("pay"), ["expected a list", "a JSON list"]),
        ("guards.exempt_sites", json!(["10.0.0.0/40"]), ["1 to 32 bits"; 2]),
        ("guards.crosssite", json!(false), ["cross_site"; 2]),
    ] {
        let in_file = Fixture::with(format!("\n{key} = {value}")).file.load().unwrap_err().to_string();
        assert!(in_file.contains("line 2") && in_file.contains(advice[0]), "{in_file}");
        let on_set = Fixture::new().file.set(key, value).unwrap_err().to_string();
        assert!(on_set.contains(key) && on_set.contains(advice[1]), "{on_set}");
    }
}

#[test]
fn a_missing_or_empty_file_means_the_defaults_and_reading_creates_nothing() {
    let missing = Fixture::new();
    assert_eq!(
        missing.file.get(None).unwrap(),
        json!({
            "version": 1, "paused": false, "writes": true, "browse_without_writes": false, "input": "trusted",
            "sites": { "mode": "all", "read": [], "write": [], "blocked": [], "passwords": [] }, "approvals": "auto",
            "protected": ["upload_file", "run_javascript", "read_storage", "extensions", "password_manager"],
            "tools": [], "elicitation": false,
            "guards": {
                "cross_site": true, "ask_before": ["pay", "send", "delete", "grant"],
                "exempt_sites": ["*.localhost", "127.0.0.0/8", "[::1]"]
            },
            "files": { "upload_roots": [], "download_roots": [] },
            "redaction": {
                "urls": true, "allow_full_urls": true, "secrets": true, "cards": true, "hidden_text": true,
                "screenshots": true, "emails": false, "field_values": false, "patterns": [], "words": []
            },
            "limits": { "reply_tokens": 8000, "calls_per_second": 0 },
            "browser": { "fallback": false },
            "paused_until": 0, "disabled_tools": [], "history": { "keep": false, "days": 7 }, "agents": {}
        })
    );
    assert_eq!(fs::read_dir(missing.folder.path()).unwrap().count(), 0);
    for content in ["", "\u{feff}", "\r\n# nothing\r\n"] {
        assert_eq!(*Fixture::with(content).file.load().unwrap(), Settings::default());
    }
}

#[test]
fn a_change_that_keeps_the_size_and_the_time_is_still_seen() {
    let fixture = Fixture::with("paused = false");
    let first = fixture.file.load().unwrap();
    assert!(Arc::ptr_eq(&first, &fixture.file.load().unwrap()));

    let path = fixture.home.settings_file();
    let time = path.metadata().unwrap().modified().unwrap();
    fixture.write("paused = true ");
    fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    assert!(fixture.file.load().unwrap().paused);
}

#[test]
fn a_bad_file_is_named_with_its_line_and_never_overwritten() {
    let cases: &[(&[u8], usize, &str)] = &[
        (b"paused = true\nwrite = false\n", 2, "unknown key `write`"),
        (b"\xef\xbb\xbf# a\r\n[sites]\r\ndenied = ['bank.test']\r\n", 3, "unknown key `denied`"),
        (b"\n[folders]\nupload_roots = []\n", 2, "unknown key `folders`"),
        (b"[limits]\nreply_tokens = 500\npaused = true\n", 3, "unknown key `paused`"),
        (b"\npaused = 'yes'\n", 2, "expected a boolean"),
        (b"writes = true\nwrites = false\n", 2, "duplicate key"),
        (b"\n\ninput = dom\n", 3, "quoted"),
        (b"input = 'fast'\n", 1, "`trusted` or `dom`"),
        (b"\nlimits = [500]\n", 2, "must be a table"),
        (b"[limits]\nreply_tokens = 199\n", 2, "from 200 to 100000"),
        (b"[redaction]\npatterns = [\n  'a+',\n  '(',\n]\n", 4, "unclosed group"),
        (b"[sites]\npasswords = [\n  'a.test',\n  'ftp://b.test/',\n]\n", 4, "only http and https"),
        ("\nwrites\u{a0}= false".as_bytes(), 2, "special space"),
        ("input = “dom”".as_bytes(), 1, "curly quotes"),
        (b"[redaction]\nwords = [\n  'Ann',\n  '--',\n]\n", 4, "no letter or digit"),
        (b"[history]\ndays = 0\n", 2, "from 1 to 365"),
        (b"\ndisabled_tools = ['clik']\n", 2, "click"),
        (b"\npaused_until = -1\n", 2, "-1"),
        (b"\nagents = []\n", 2, "must be a table"),
        (b"[agents.ann]\npaused = true\nwrite = false\n", 3, "unknown key `write`"),
        (b"\n[agents.ann.sites]\nread = [\n  'ftp://a.test',\n]\n", 4, "only http and https"),
        (b"\n[agents.ann]\nlimits = [500]\n", 2, "must be a table"),
        (b"\n[agents.ann]\npaused_until = 1\n", 2, "holds for all agents"),
        (b"\n\n[agents.ann.history]\nkeep = true\n", 3, "holds for all agents"),
        (b"version = 0\n", 1, "must be 1"),
        (b"future = 1\nversion = 2\n", 2, "newer Tabrein"),
        (b"\n# caf\xe9\n", 2, "UTF-8"),
        (b"\xff\xfep\0a\0", 1, "UTF-8"),
    ];
    for (content, line, cause) in cases {
        let fixture = Fixture::with(content);
        let message = fixture.file.load().unwrap_err().to_string();
        let start = format!("{}, line {line}: ", fixture.home.settings_file().display());
        assert!(message.starts_with(&start) && message.contains(cause), "wanted line {line}, {cause}: {message}");
        assert_eq!(fixture.file.set("paused", json!(true)).unwrap_err().to_string(), message);
        assert_eq!(fs::read(fixture.home.settings_file()).unwrap(), *content);
    }
}

#[test]
fn a_bad_value_is_refused_with_its_cause_and_changes_nothing() {
    let fixture = Fixture::with("writes = false\n");
    for (key, value, cause) in [
        ("sites.denied", json!([]), "There is no setting `sites.denied`"),
        ("protected", json!(["clik"]), "neither a tool's name"),
        ("", json!(1), "redaction.urls"),
        ("paused.now", json!(true), "There is no setting"),
        ("paused", json!("yes"), "true or false"),
        ("input", json!({ "dom": null }), "not a value it takes"),
        ("version", json!(2), "must be 1"),
        ("limits.reply_tokens", json!(100_001), "from 200 to 100000"),
        ("limits.reply_tokens", json!(300.5), "whole number"),
        ("sites.passwords", json!("a.test"), r#"'["a.test"]'"#),
        ("redaction", json!(false), "it is a table"),
        ("redaction", json!({ "emails": true, "phones": true }), "`redaction.phones`"),
        ("redaction.patterns", json!(["a*"]), "empty string"),
        ("redaction.words", json!([" "]), "no letter or digit"),
        ("redaction.words", json!(["n".repeat(101)]), "at most 100 characters"),
        ("redaction.words", json!(vec!["Ann"; 201]), "more than 200"),
        ("redaction", json!({}), "the object is empty"),
        ("history.days", json!(366), "from 1 to 365"),
        ("paused_until", json!(u64::MAX), "not a value it takes"),
        ("agents", json!({}), "`agents.NAME` to null"),
        ("agents", json!(null), "it is a table"),
        ("agents", json!({ "ann": { "writes": false }, "bob": { "write": false } }), "`agents.bob.write`"),
        ("agents.ann.write", json!(null), "There is no setting"),
        ("agents.ann.writes", json!("no"), "true or false"),
        ("agents.ann.history.keep", json!(true), "holds for all agents"),
        ("agents.' '.writes", json!(false), "no agent can have that name"),
    ] {
        let message = fixture.file.set(key, value).unwrap_err().to_string();
        assert!(message.contains(cause), "{key}: {message}");
    }
    assert_eq!(fixture.text(), "writes = false\n");
}

#[test]
fn patterns_that_match_nothing_or_are_huge_are_refused() {
    for pattern in ["", "a?", r"\b", "x|", "(?m)^"] {
        assert!(compile_pattern(pattern).unwrap_err().contains("empty string"), "{pattern}");
    }
    assert!(compile_pattern(r"(\w{100}){100}").unwrap_err().contains("too large"));
    assert!(compile_pattern(r"\bEMP-\w{6,32}\b").unwrap().is_match("id EMP-12ab56."));
}

#[test]
fn a_change_touches_only_its_own_value() {
    let before =
        "\u{feff}# Mine\r\n\r\n  writes   = true  # for now\r\n\r\n[limits] # small\r\nreply_tokens = 4_000\r\n";
    assert_eq!(after_set(before, "writes", json!(false)), before.replace("true", "false"));
    assert_eq!(after_set(before, "paused", json!(true)), before.replace("now\r\n", "now\r\npaused = true\r\n"));
    assert_eq!(after_set("# Mine", "paused", json!(true)), "# Mine\nversion = 1\npaused = true\n");
}

#[test]
fn a_table_keeps_the_form_it_was_written_in() {
    let set = |before| after_set(before, "redaction.emails", json!(true));
    assert_eq!(set("redaction.urls = false\n"), "redaction.urls = false\nredaction.emails = true\n");
    assert_eq!(set("redaction = {urls = false}\n"), "redaction = {urls = false, emails = true }\n");
    assert_eq!(set("writes = false\n"), "writes = false\n\n[redaction]\nemails = true\n");
}

#[test]
fn the_entries_of_a_list_keep_their_comments() {
    let before = "[sites]\npasswords = [ # test rigs\n  'a.test', # first\n  # shared\n  'b.test' # second\n]\n";
    assert_eq!(
        after_set(before, "sites.passwords", json!(["b.test", "c.test", "a.test"])),
        "[sites]\npasswords = [ # test rigs\n  # shared\n  'b.test', # second\n    \"c.test\",\n  'a.test', # first\n]\n"
    );
}

#[test]
fn writers_at_once_lose_no_update() {
    let fixture = Fixture::new();
    let switches = ["urls", "allow_full_urls", "secrets", "cards", "hidden_text", "screenshots", "emails"];
    std::thread::scope(|scope| {
        for name in switches {
            let file = SettingsFile::new(&fixture.home);
            scope.spawn(move || {
                let key = format!("redaction.{name}");
                for value in [true, false, true, false] {
                    file.set(&key, json!(value)).unwrap();
                    assert_eq!(file.get(Some(&key)).unwrap(), value);
                }
            });
        }
    });
    let redaction = fixture.file.get(Some("redaction")).unwrap();
    assert!(switches.iter().all(|name| redaction[name] == false), "{redaction}");
}

#[cfg(unix)]
#[test]
fn a_symlink_and_the_mode_survive_and_a_dangling_link_is_an_error() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let fixture = Fixture::new();
    let real = fixture.folder.path().join("dotfile.toml");
    tabrein_settings::create_private_dir(fixture.home.root()).unwrap();
    assert_eq!(fixture.home.root().metadata().unwrap().mode() & 0o777, 0o700);
    symlink("../dotfile.toml", fixture.home.settings_file()).unwrap();
    assert!(matches!(fixture.file.load(), Err(SettingsError::Read { .. })));

    fs::write(&real, "input = 'trusted'\n").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fixture.file.set("input", json!("dom")).unwrap();
    assert!(fixture.home.settings_file().is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "input = \"dom\"\n");
    assert_eq!(real.metadata().unwrap().mode() & 0o777, 0o640);
}

/// A watcher that reports the settings as it finds them at each call.
fn watch(fixture: &Fixture) -> (tabrein_settings::Watcher, mpsc::Receiver<Arc<Settings>>) {
    let (sender, seen) = mpsc::channel();
    let file = SettingsFile::new(&fixture.home);
    let on_change = move || file.load().into_iter().for_each(|settings| drop(sender.send(settings)));
    (fixture.file.watch(on_change).unwrap(), seen)
}

#[test]
fn the_watcher_sees_each_kind_of_change_and_stops_when_dropped() {
    let fixture = Fixture::new();
    let (watcher, seen) = watch(&fixture);
    let next = || seen.recv_timeout(GIVE_UP).unwrap();

    fixture.file.set("paused", json!(true)).unwrap();
    while !next().paused {}
    fixture.write("input = 'dom'");
    while next().input != InputMode::Dom {}
    fs::remove_file(fixture.home.settings_file()).unwrap();
    while *next() != Settings::default() {}

    drop(watcher);
    let end = std::iter::repeat_with(|| seen.recv_timeout(GIVE_UP)).find_map(Result::err);
    assert_eq!(end, Some(mpsc::RecvTimeoutError::Disconnected));
}

/// Linux alone reports reads, and keeps events in order.
#[cfg(target_os = "linux")]
#[test]
fn reads_and_other_files_do_not_wake_the_watcher() {
    const ROUNDS: usize = 50;
    let fixture = Fixture::with("");
    let (watcher, seen) = watch(&fixture);
    for _ in 0..ROUNDS {
        fixture.file.load().unwrap();
        fs::write(fixture.home.root().join("other"), "x").unwrap();
    }
    fixture.file.set("paused", json!(true)).unwrap();
    assert!(seen.recv_timeout(GIVE_UP).unwrap().paused);
    drop(watcher);
    // The rename is reported as an arrival, and again as a whole.
    assert!(seen.iter().count() <= 1);
}

#[cfg(unix)]
#[test]
fn the_watcher_follows_a_symlink_that_is_made_later() {
    let fixture = Fixture::new();
    let (_watcher, seen) = watch(&fixture);
    let real = fixture.folder.path().join("dotfile.toml");
    fs::write(&real, "writes = false").unwrap();
    std::os::unix::fs::symlink(&real, fixture.home.settings_file()).unwrap();
    while seen.recv_timeout(GIVE_UP).unwrap().writes {}
    fs::write(&real, "paused = true").unwrap();
    while !seen.recv_timeout(GIVE_UP).unwrap().paused {}
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_pattern_reads_back_as_it_was_set(
        texts in prop::collection::vec("[a-cé#'\"\\\\\r\n\t\\x00\\x7f ]{1,8}", 0..4),
        before in prop::sample::select(vec!["", "# a\r\n", "[redaction]\r\npatterns = [\r\n 'a', # b\r\n]\r\n"]),
    ) {
        let patterns: Vec<String> = texts.iter().map(|text| regex::escape(text)).collect();
        let text = after_set(before, "redaction.patterns", json!(patterns));
        prop_assert_eq!(after_set(&text, "redaction.patterns", json!(patterns)), text);
    }

    #[test]
    fn any_file_is_read_or_refused_with_a_line_that_it_has(
        text in r#"((paused|version|sites|limits|\.|\[|\]|\{|\}|=|true|2|"|'|#|é| |,)|\r?\n){0,16}"#,
    ) {
        let fixture = Fixture::with(&text);
        match fixture.file.set("limits.reply_tokens", json!(321)) {
            Ok(()) => prop_assert_eq!(fixture.file.load().unwrap().limits.reply_tokens, 321),
            Err(SettingsError::Invalid { line, .. } | SettingsError::Newer { line, .. }) => {
                prop_assert!((1..=text.split('\n').count()).contains(&line));
                prop_assert_eq!(fixture.text(), text);
            }
            Err(other) => prop_assert!(false, "{other}"),
        }
    }
}
