//! The default value of a key under `HKEY_CURRENT_USER`, and the policies that browsers read.

pub(crate) use system::{get, policy_list, policy_number, remove, set};

#[cfg(windows)]
mod system {
    use std::io;

    use winreg::RegKey;
    use winreg::enums::{HKEY_CURRENT_USER, HKEY_LOCAL_MACHINE};
    use winreg::types::FromRegValue;

    pub fn get(key: &str) -> Option<String> {
        RegKey::predef(HKEY_CURRENT_USER).open_subkey(key).ok()?.get_value("").ok()
    }

    pub fn set(key: &str, value: &str) -> io::Result<()> {
        RegKey::predef(HKEY_CURRENT_USER).create_subkey(key)?.0.set_value("", &value)
    }

    pub fn remove(key: &str) -> io::Result<()> {
        RegKey::predef(HKEY_CURRENT_USER).delete_subkey(key)
    }

    pub fn policy_number(browser_key: &str, name: &str) -> Option<u32> {
        policies(browser_key).find_map(|key| key.get_value(name).ok())
    }

    /// A list is a key with a numbered value for each entry.
    pub fn policy_list(browser_key: &str, name: &str) -> Vec<String> {
        let Some(list) = policies(browser_key).find_map(|key| key.open_subkey(name).ok()) else { return Vec::new() };
        list.enum_values().flatten().filter_map(|(_, value)| String::from_reg_value(&value).ok()).collect()
    }

    /// The computer's policy comes before the user's.
    fn policies(browser_key: &str) -> impl Iterator<Item = RegKey> {
        let path = format!(r"Software\Policies\{browser_key}");
        [HKEY_LOCAL_MACHINE, HKEY_CURRENT_USER]
            .into_iter()
            .filter_map(move |hive| RegKey::predef(hive).open_subkey(&path).ok())
    }
}

/// A record that was copied from Windows can name a key on a system that has none.
#[cfg(not(windows))]
mod system {
    use std::io;

    pub fn get(_key: &str) -> Option<String> {
        None
    }

    pub fn set(_key: &str, _value: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn remove(_key: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn policy_number(_browser_key: &str, _name: &str) -> Option<u32> {
        None
    }

    pub fn policy_list(_browser_key: &str, _name: &str) -> Vec<String> {
        Vec::new()
    }
}
