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

    computer.program("programs/google-chrome", "");
    let message = computer.setup.machine.launchable().unwrap_err().to_string();
    assert!(message.starts_with("Chrome is installed") && message.contains("chrome://extensions"), "{message}");

    let chromium = computer.program("programs/chromium", "");
    assert_eq!(computer.setup.machine.launchable().unwrap(), chromium);

    computer.setup.machine.chosen_program = Some("my-browser".into());
    assert_eq!(computer.setup.machine.launchable().unwrap(), Path::new("my-browser"));
}

#[test]
fn the_sandbox_is_switched_off_for_root_alone() {
    let mut computer = Computer::new(System::Linux);
    computer.program("programs/chromium", "");
    for root in [false, true] {
        computer.setup.machine.root = root;
        let command = computer.setup.browser_command(&computer.path("profile"), true).unwrap();
        assert_eq!(command.get_args().any(|arg| arg == "--no-sandbox"), root);
        let home = ("TABREIN_HOME".as_ref(), Some(computer.setup.home.root().as_os_str()));
        assert_eq!(command.get_envs().collect::<Vec<_>>(), [home]);
    }
}

#[test]
fn a_launch_that_cannot_work_is_refused_before_anything_is_written() {
    let mut computer = Computer::new(System::Linux);
    computer.program("programs/chromium", "");
    computer.setup.home = Home::at(computer.path("a,b"));
    let launch = |headless| computer.setup.launch(&computer.path("profile"), headless, &[], &[]);
    assert!(matches!(launch(false), Err(SetupError::NoDisplay)));
    assert!(matches!(launch(true), Err(SetupError::CommaInPath(_))));
    assert!(!computer.path("a,b").exists() && !computer.path("profile").exists());
}
