//! Going back to the last settings file that could be read.
#![cfg(test)]

mod fixture;

use std::fs;
use std::time::UNIX_EPOCH;

use fixture::Fixture;
use serde_json::json;
use tabrein_settings::{SettingsError, SettingsFile};

const STRICT: &str = "# Mine\r\n[sites]\r\nblocked = ['bank.test']\r\n";
const LAX: &str = "tools = ['run_javascript']\n";
const BROKEN: &str = "[sites\n";

/// A file that was written by hand, and read by another process.
fn read_once(content: &str) -> Fixture {
    let fixture = Fixture::with(content);
    SettingsFile::new(&fixture.home).load().unwrap();
    fixture
}

#[test]
fn the_last_good_file_comes_back_and_each_broken_one_is_kept() {
    let fixture = read_once(STRICT);
    let kept = [BROKEN, "write = false\n"].map(|broken| {
        fixture.write(broken);
        assert!(fixture.file.can_restore());
        assert!(fixture.file.load().unwrap_err().to_string().contains("`tabrein settings restore`"));
        let kept = fixture.file.restore().unwrap();
        assert_eq!(fixture.text(), STRICT);
        kept
    });
    assert_eq!(kept.map(|path| fs::read_to_string(path).unwrap()), [BROKEN, "write = false\n"]);
}

#[test]
fn a_change_that_nothing_has_read_back_is_restored_too() {
    let fixture = read_once(LAX);
    fixture.file.set("tools", json!([])).unwrap();
    fixture.write(BROKEN);
    fixture.file.restore().unwrap();
    assert_eq!(fixture.text(), "tools = []\n");
}

#[test]
fn a_process_that_missed_a_version_still_corrects_the_copy() {
    let fixture = Fixture::with(STRICT);
    fixture.file.load().unwrap();
    fixture.write(LAX);
    SettingsFile::new(&fixture.home).load().unwrap();
    fixture.write(STRICT);
    fixture.file.load().unwrap();
    fixture.write(BROKEN);
    fixture.file.restore().unwrap();
    assert_eq!(fixture.text(), STRICT);
}

#[test]
fn a_file_that_is_fine_newer_or_without_a_copy_is_left_alone() {
    let fixture = read_once(STRICT);
    fixture.write(LAX);
    assert!(matches!(fixture.file.restore(), Err(SettingsError::NotBroken { .. })));
    fixture.write("version = 2\n");
    assert!(matches!(fixture.file.restore(), Err(SettingsError::Newer { .. })));
    assert!(!fixture.file.can_restore() && fixture.text() == "version = 2\n");

    let fixture = Fixture::with(BROKEN);
    assert!(matches!(fixture.file.restore(), Err(SettingsError::NoGoodCopy { .. })));
    assert!(!fixture.file.can_restore() && fixture.text() == BROKEN);
    assert_eq!(fs::read_dir(fixture.home.root()).unwrap().count(), 1);
}

#[test]
fn a_purged_home_stays_purged() {
    let fixture = Fixture::with(STRICT);
    fixture.file.load().unwrap();
    fs::remove_dir_all(fixture.home.root()).unwrap();
    assert!(fixture.file.load().is_ok() && fixture.file.restore().is_err() && !fixture.file.can_restore());
    assert_eq!(fs::read_dir(fixture.folder.path()).unwrap().count(), 0);
}

#[test]
fn the_copy_is_written_only_when_it_differs() {
    let fixture = read_once(STRICT);
    let copy = fixture.home.state_dir().join("settings.good.toml");
    fs::File::options().write(true).open(&copy).unwrap().set_modified(UNIX_EPOCH).unwrap();
    fixture.file.load().unwrap();
    assert_eq!(copy.metadata().unwrap().modified().unwrap(), UNIX_EPOCH);
}

#[test]
fn settings_load_where_no_copy_can_be_kept() {
    let fixture = Fixture::with(STRICT);
    fs::write(fixture.home.state_dir(), "not a folder").unwrap();
    assert_eq!(fixture.file.load().unwrap().sites.blocked.len(), 1);
    fixture.file.set("writes", json!(false)).unwrap();
    fixture.write(BROKEN);
    assert!(!fixture.file.can_restore());
}

#[test]
fn an_editor_that_empties_the_file_before_it_saves_loses_nothing() {
    let fixture = read_once(STRICT);
    for content in ["", BROKEN] {
        fixture.write(content);
        assert_eq!(fixture.file.load().is_ok(), content.is_empty());
    }
    fixture.file.restore().unwrap();
    assert_eq!(fixture.text(), STRICT);
}

#[test]
fn settings_that_the_user_deleted_long_ago_do_not_come_back() {
    let fixture = read_once(LAX);
    fs::remove_file(fixture.home.settings_file()).unwrap();
    fixture.file.load().unwrap();
    for entry in fs::read_dir(fixture.home.state_dir()).unwrap() {
        fs::File::options().write(true).open(entry.unwrap().path()).unwrap().set_modified(UNIX_EPOCH).unwrap();
    }
    fixture.write(BROKEN);
    assert!(!fixture.file.can_restore());
}

#[cfg(unix)]
#[test]
fn a_symlink_stays_one() {
    let fixture = read_once(STRICT);
    let real = fixture.folder.path().join("dotfile.toml");
    fs::remove_file(fixture.home.settings_file()).unwrap();
    std::os::unix::fs::symlink(&real, fixture.home.settings_file()).unwrap();
    assert!(!fixture.file.can_restore(), "its disk may only be unmounted");

    fs::write(&real, BROKEN).unwrap();
    let kept = fixture.file.restore().unwrap();
    assert!(fixture.home.settings_file().is_symlink() && !kept.is_symlink());
    assert_eq!([real, kept].map(|path| fs::read_to_string(path).unwrap()), [STRICT, BROKEN]);
}
