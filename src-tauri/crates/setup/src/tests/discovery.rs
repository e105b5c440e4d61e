use super::*;
use crate::{Place, SetupError};

fn places(computer: &Computer) -> Vec<Place> {
    computer.setup.machine.browsers().into_iter().map(|registration| registration.place).collect()
}

fn manifests(computer: &Computer, folders: &[&str]) -> Vec<Place> {
    let place = |folder| computer.path(folder).join("NativeMessagingHosts/app.tabrein.host.json");
    folders.iter().copied().map(place).map(Place::File).collect()
}

#[test]
fn on_linux_a_browser_is_found_by_its_data_or_its_program() {
    let mut computer = Computer::new(System::Linux);
    computer.write("data/BraveSoftware/Brave-Browser/Local State", "{}");
    computer.program("programs/google-chrome-stable", "");
    computer.write("data/vivaldi/NativeMessagingHosts/another.product.json", "{}");
    assert_eq!(places(&computer), manifests(&computer, &["data/google-chrome", "data/BraveSoftware/Brave-Browser"]));

    computer.setup.machine.chrome_data_base = Some(computer.path("moved"));
    assert_eq!(places(&computer), manifests(&computer, &["moved/google-chrome", "data/BraveSoftware/Brave-Browser"]));
}

#[test]
fn on_macos_brave_gets_its_own_folder_and_chromes() {
    let computer = Computer::new(System::MacOs);
    computer.program("programs/Brave Browser.app/Contents/MacOS/Brave Browser", "");
    assert_eq!(places(&computer), manifests(&computer, &["data/BraveSoftware/Brave-Browser", "data/Google/Chrome"]));
}

#[test]
fn on_windows_browsers_and_profiles_use_the_registry() {
    let computer = Computer::new(System::Windows);
    computer.program("programs/Microsoft/Edge/Application/msedge.exe", "");
    computer.write("data/Vivaldi/User Data/Local State", "{}");
    let edge = Place::Registry(r"Software\Microsoft\Edge\NativeMessagingHosts\app.tabrein.host".into());
    let chrome = Place::Registry(r"Software\Google\Chrome\NativeMessagingHosts\app.tabrein.host".into());
    assert_eq!(places(&computer), [edge, chrome.clone()]);
    assert_eq!(computer.setup.machine.profile(&computer.path("profile")).place, chrome);
}

#[test]
fn the_browser_to_start_is_one_that_loads_the_extension() {
    let mut computer = Computer::new(System::Linux);
    computer.program("programs/chromium-browser", "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n");
    assert!(matches!(computer.setup.machine.launchable(), Err(SetupError::NoBrowser)));

    computer.program("programs/brave-browser", "");
    let message = computer.setup.machine.launchable().unwrap_err().to_string();
    assert!(message.starts_with("Brave is installed") && message.contains("chrome://extensions"), "{message}");

    let chrome = computer.program("programs/google-chrome", "");
    assert_eq!(computer.setup.machine.launchable().unwrap(), (chrome, false));

    let chromium = computer.program("programs/chromium", "");
    assert_eq!(computer.setup.machine.launchable().unwrap(), (chromium, true));

    computer.setup.machine.chosen_program = Some("my-browser".into());
    assert_eq!(computer.setup.machine.launchable().unwrap(), ("my-browser".into(), false));
}

#[test]
fn the_sandbox_is_switched_off_for_root_alone() {
    let mut computer = Computer::new(System::Linux);
    let options = crate::Launch { profile: computer.path("profile"), headless: true, ..Default::default() };
    for root in [false, true] {
        computer.setup.machine.root = root;
        assert_eq!(computer.setup.browser_flags(&options).unwrap().contains(&"--no-sandbox".to_owned()), root);
    }
}

#[test]
fn a_launch_that_cannot_work_is_refused_before_anything_is_written() {
    let computer = Computer::new(System::Linux);
    computer.program("programs/chromium", "");
    let options = crate::Launch { profile: computer.path("profile"), ..Default::default() };
    assert!(matches!(computer.setup.launch(&options), Err(SetupError::NoDisplay)));
    assert!(!computer.setup.home.root().exists() && !options.profile.exists());
}

#[test]
fn a_profile_is_found_by_its_mark_and_named_as_the_browser_names_it() {
    let computer = Computer::new(System::Linux);
    let profiles = r#"{"profile":{"info_cache":{
        "Default":{"name":"Person 1","is_using_default_name":true},
        "Profile 1":{"name":"Work","gaia_given_name":"Ann","is_using_default_name":false},
        "Profile 2":{"name":"Person 3","gaia_given_name":"Bo","is_using_default_name":true}}}}"#;
    computer.write("data/chromium/Local State", profiles);
    for (folder, name) in [("Default", "Person 1"), ("Profile 1", "Ann, Work"), ("Profile 2", "Bo"), ("New", "New")] {
        computer
            .write(&format!("data/chromium/{folder}/Local Extension Settings/id/000003.log"), &format!("\0<{folder}>"));
        assert_eq!(computer.setup.find_profile("id", &format!("<{folder}>")).unwrap().name().unwrap(), name);
    }
    assert!(computer.setup.find_profile("id", "<none>").is_none());
    assert!(computer.setup.find_profile("another", "<Default>").is_none());
}
