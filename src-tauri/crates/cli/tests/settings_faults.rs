//! Writes of the settings that are cut short or that meet each other, on the real binary.
#![cfg(test)]
#![cfg(unix)]

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

const BINARY: &str = env!("CARGO_BIN_EXE_tabrein");

struct Home {
    folder: tempfile::TempDir,
    /// What the user wrote: 40 KB of it, so that a write can be cut at many places.
    original: String,
}

impl Home {
    fn new() -> Home {
        let original = format!("writes = false\n{}[sites]\nblocked = ['bank.test']\n", "# my note\n".repeat(4000));
        let home = Home { folder: tempfile::tempdir().unwrap(), original };
        fs::create_dir(home.root()).unwrap();
        fs::write(home.root().join("settings.toml"), &home.original).unwrap();
        home
    }

    fn root(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.root().join("settings.toml")).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(self.root()).unwrap().map(|entry| entry.unwrap().file_name().display().to_string()).collect();
        names.sort();
        names
    }

    /// `tabrein ARGS`, in a shell that has first run `limits`.
    fn command(&self, limits: &str, args: &[&str]) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", &format!("{limits}\nexec \"$0\" \"$@\""), BINARY]).args(args);
        command.env_clear().env("LANG", "en_US.UTF-8").env("HOME", self.folder.path()).env("TABREIN_HOME", self.root());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn runs(&self, args: &[&str]) -> String {
        succeeded(self.command("", args).output().unwrap())
    }

    fn settings(&self) -> Value {
        serde_json::from_str(&self.runs(&["settings", "get"])).unwrap()
    }
}

fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Limits on a file's size, in the shell's blocks of 512 or 1,024 bytes.
const ROOM: [u32; 3] = [0, 1, 30];

#[test]
fn with_no_room_the_write_is_refused_and_the_file_stays_as_it_was() {
    let home = Home::new();
    for blocks in ROOM {
        // With the signal ignored, a write past the limit fails as one on a full disk does.
        let output = home.command(&format!("trap '' XFSZ; ulimit -f {blocks}"), &["pause"]).output().unwrap();
        let (said, complaint) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert_eq!((output.status.code(), said.as_ref()), (Some(1), ""), "{complaint}");
        assert!(complaint.contains("settings.toml") && complaint.contains("free space"), "{complaint}");
        assert!(home.text() == home.original);
        assert_eq!(home.files(), ["settings.lock", "settings.toml"]);
    }
    home.runs(&["pause"]);
    assert!(home.text().replace("paused = true\n", "") == home.original && home.settings()["paused"] == true);
}

#[test]
fn a_writer_that_is_killed_half_way_loses_nothing_and_holds_nobody_up() {
    let home = Home::new();
    for blocks in ROOM {
        // The system kills it at the very byte that passes the limit, while it holds the lock.
        let output = home.command(&format!("ulimit -c 0; ulimit -f {blocks}"), &["pause"]).output().unwrap();
        assert!(output.status.signal().is_some(), "{output:?}");
        assert!(home.text() == home.original);
    }
    assert_eq!(home.files().len(), 2 + ROOM.len(), "each was killed with its new file begun");
    home.runs(&["pause"]);
    assert!(home.text().replace("paused = true\n", "") == home.original && home.settings()["paused"] == true);
    home.runs(&["uninstall", "--purge"]);
    assert!(!home.root().exists(), "{:?}", home.files());
}

#[test]
fn a_copy_that_cannot_be_renewed_is_never_restored() {
    let home = Home::new();
    home.runs(&["settings", "set", "writes", "true"]);
    fs::write(home.root().join("settings.toml"), &home.original).unwrap();
    let no_room = home.command("trap '' XFSZ; ulimit -f 1", &["settings", "get", "writes"]).output().unwrap();
    assert_eq!(succeeded(no_room), "false\n");

    fs::write(home.root().join("settings.toml"), "[sites").unwrap();
    let output = home.command("", &["settings", "restore"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("no earlier copy") && home.text() == "[sites");
}

#[test]
fn a_pause_that_cannot_be_saved_is_not_taken_for_the_one_that_will_end() {
    let home = Home::new();
    home.runs(&["pause", "--minutes", "60"]);
    let output = home.command("trap '' XFSZ; ulimit -f 1", &["pause"]).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("free space"), "{output:?}");
}

#[test]
fn writers_in_many_processes_lose_no_update() {
    let home = Home::new();
    let switches = ["urls", "allow_full_urls", "secrets", "cards", "hidden_text", "screenshots", "emails"];
    for value in [true, false, true] {
        // Each waits at a line of input, so that all start together.
        let start = |name| {
            let args = ["settings", "set", &format!("redaction.{name}"), &value.to_string()];
            home.command("read go", &args).stdin(Stdio::piped()).spawn().unwrap()
        };
        let mut writers = switches.map(start);
        writers.iter_mut().for_each(|writer| drop(writer.stdin.take()));
        writers.into_iter().for_each(|writer| drop(succeeded(writer.wait_with_output().unwrap())));
        let settings = home.settings();
        assert_eq!(switches.map(|name| &settings["redaction"][name]), [&json!(value); 7]);
    }
    assert!(home.text().starts_with(&home.original));
}
