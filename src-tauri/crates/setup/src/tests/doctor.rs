use tabrein_protocol::BrowserStatus;

use super::*;
use crate::{Check, CheckName, EXTENSION_ID, EXTENSION_VERSION, Report};

const MANIFEST: &str = "data/chromium/NativeMessagingHosts/app.tabrein.host.json";

fn host() -> BrowserStatus {
    BrowserStatus {
        name: "Chromium".into(),
        host_version: env!("CARGO_PKG_VERSION").into(),
        extension_version: EXTENSION_VERSION.into(),
        round_trip_ms: Some(0.6),
        ..BrowserStatus::default()
    }
}

fn healthy() -> Computer {
    let computer = Computer::new(System::Linux);
    computer.write("data/chromium/Local State", "{}");
    computer.setup.install(None).unwrap();
    tabrein_settings::create_private_dir(&computer.setup.home.sockets_dir()).unwrap();
    assert!(computer.setup.diagnose(&[host()], &[]).ok);
    computer
}

fn assert_first_broken<'a>(report: &'a Report, link: CheckName, cause: &str) -> &'a Check {
    let check = report.first_broken().unwrap();
    assert!(!report.ok && check.name == link && check.detail.contains(cause), "wanted {cause}: {check:?}");
    check
}

fn edit_manifest(computer: &Computer, from: &str, to: &str) {
    computer.write(MANIFEST, &fs::read_to_string(computer.path(MANIFEST)).unwrap().replace(from, to));
}

#[test]
fn each_broken_file_is_named_and_repaired() {
    type Damage = fn(&Computer);
    let cases: &[(CheckName, &str, Damage)] = &[
        (CheckName::Binary, "moved or deleted", |it| fs::remove_file(it.setup.home.binary()).unwrap()),
        (CheckName::Binary, "not executable", |it| set_mode(&it.setup.home.binary(), 0o644)),
        (CheckName::Binary, "stale", |it| drop(it.program("download/tabrein", "release 2"))),
        (CheckName::Extension, "missing", |it| fs::remove_dir_all(it.setup.home.extension_dir()).unwrap()),
        (CheckName::Extension, "page.js", |it| drop(it.write("tabrein/extension/page.js", "old"))),
        (CheckName::Extension, "manifest.json", |it| drop(it.write("tabrein/extension/manifest.json", "{"))),
        (CheckName::Registration, "is missing", |it| fs::remove_file(it.path(MANIFEST)).unwrap()),
        (CheckName::Registration, "not a valid host manifest", |it| drop(it.write(MANIFEST, ""))),
        (CheckName::Registration, "moved or deleted", |it| edit_manifest(it, "bin/tabrein", "gone/tabrein")),
        (CheckName::Registration, "another copy", |it| edit_manifest(it, "tabrein/bin/", "download/")),
        (CheckName::Registration, "wrong extension id", |it| edit_manifest(it, EXTENSION_ID, &"a".repeat(32))),
        (CheckName::Sockets, "755", |it| set_mode(&it.setup.home.sockets_dir(), 0o755)),
    ];
    for (link, cause, damage) in cases {
        let computer = healthy();
        damage(&computer);
        let report = computer.setup.diagnose(&[host()], &[]);
        assert!(assert_first_broken(&report, *link, cause).fixable);
        assert!(computer.setup.repair(&report).iter().all(|(_, result)| result.is_ok()));
        assert!(computer.setup.diagnose(&[host()], &[]).ok, "{cause} was not repaired");
    }
}

#[test]
fn from_nothing_a_repair_leaves_only_the_browser_to_start() {
    let computer = Computer::new(System::Linux);
    computer.program("programs/chromium", "");
    let report = computer.setup.diagnose(&[], &[]);
    assert_first_broken(&report, CheckName::Binary, "not installed");
    assert!(!computer.setup.home.root().exists(), "a diagnosis changes nothing");

    computer.setup.repair(&report);
    assert_first_broken(&computer.setup.diagnose(&[], &[]), CheckName::Browser, "No registered browser is running");
}

#[test]
fn broken_settings_come_first_and_are_not_repaired() {
    let computer = healthy();
    let settings = computer.write("tabrein/settings.toml", "\npaused = maybe");
    let report = computer.setup.diagnose(&[], &[]);
    assert!(!assert_first_broken(&report, CheckName::Settings, "line 2").fixable);
    assert!(computer.setup.repair(&report).is_empty());
    assert_eq!(fs::read_to_string(settings).unwrap(), "\npaused = maybe");
}

#[test]
fn a_named_profile_is_enough_and_repair_registers_no_other_browser() {
    let computer = Computer::new(System::Linux);
    computer.write("data/chromium/Local State", "{}");
    for profile in ["kept", "deleted"] {
        computer.setup.install(Some(&computer.path(profile))).unwrap();
    }
    fs::remove_dir_all(computer.path("deleted")).unwrap();
    assert!(computer.setup.diagnose(&[host()], &[]).ok);

    fs::remove_dir_all(computer.path("kept/NativeMessagingHosts")).unwrap();
    computer.setup.repair(&computer.setup.diagnose(&[], &[]));
    assert!(computer.setup.diagnose(&[host()], &[]).ok);
    assert!(!computer.path(MANIFEST).exists() && !computer.path("deleted").exists());
}

#[test]
fn a_browser_installed_later_is_a_fault_only_while_none_is_connected() {
    let computer = healthy();
    computer.program("programs/vivaldi", "");
    assert!(computer.setup.diagnose(&[host()], &[]).ok);
    assert!(assert_first_broken(&computer.setup.diagnose(&[], &[]), CheckName::Registration, "Vivaldi").fixable);
}

#[cfg(target_os = "linux")]
#[test]
fn a_running_browser_is_told_from_one_that_crashed() {
    for (process, cause) in [(std::process::id(), "has not connected"), (u32::MAX, "No registered browser")] {
        let computer = healthy();
        std::os::unix::fs::symlink(format!("my-pc-{process}"), computer.path("data/chromium/SingletonLock")).unwrap();
        let report = computer.setup.diagnose(&[], &[]);
        let fix = assert_first_broken(&report, CheckName::Browser, cause).fix.as_deref().unwrap();
        assert!(fix.contains(computer.setup.home.extension_dir().to_str().unwrap()));
    }
}

#[test]
fn a_host_that_is_old_silent_or_unreachable_is_named() {
    let computer = healthy();
    let diagnose = |host| computer.setup.diagnose(&[host], &[]);
    assert_first_broken(
        &diagnose(BrowserStatus { host_version: "0.0.1".into(), ..host() }),
        CheckName::Versions,
        "host 0.0.1",
    );
    let old_extension = BrowserStatus { extension_version: "0.0.2".into(), ..host() };
    assert_first_broken(&diagnose(old_extension), CheckName::Versions, "extension 0.0.2");
    assert_first_broken(
        &diagnose(BrowserStatus { round_trip_ms: None, ..host() }),
        CheckName::Browser,
        "does not answer",
    );
    assert_first_broken(&computer.setup.diagnose(&[host()], &["b1 hangs.".into()]), CheckName::Browser, "b1 hangs.");
}

#[test]
fn snap_flatpak_and_wsl_are_explained_with_a_way_out() {
    type Arrange = fn(&mut Computer);
    let cases: &[(&str, &str, Arrange)] = &[
        ("Chromium (Snap)", ".deb", |it| drop(it.write("snap/chromium/common/x", ""))),
        ("Chrome (Flatpak)", ".deb", |it| drop(it.write(".var/app/com.google.Chrome/x", ""))),
        ("WSL", "tabrein.exe", |it| it.setup.machine.wsl = true),
    ];
    for (cause, way_out, arrange) in cases {
        let mut alone = Computer::new(System::Linux);
        arrange(&mut alone);
        assert!(alone.setup.install(None).unwrap().notes[0].contains(cause));
        let report = alone.setup.diagnose(&[], &[]);
        assert!(assert_first_broken(&report, CheckName::Platform, cause).fix.as_deref().unwrap().contains(way_out));

        let mut beside_another = healthy();
        arrange(&mut beside_another);
        assert!(beside_another.setup.diagnose(&[host()], &[]).ok);
        let report = beside_another.setup.diagnose(&[], &[]);
        assert!(assert_first_broken(&report, CheckName::Browser, "running").fix.as_deref().unwrap().contains(cause));
    }
}
