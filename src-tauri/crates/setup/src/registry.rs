//! The default value of a key under `HKEY_CURRENT_USER`.

pub(crate) use system::{get, remove, set};

#[cfg(windows)]
mod system {
    use std::io;

    use winreg::RegKey;
    use winreg::enums::HKEY_CURRENT_USER;

    pub fn get(key: &str) -> Option<String> {
        RegKey::predef(HKEY_CURRENT_USER).open_subkey(key).ok()?.get_value("").ok()
    }

    pub fn set(key: &str, value: &str) -> io::Result<()> {
        RegKey::predef(HKEY_CURRENT_USER).create_subkey(key)?.0.set_value("", &value)
    }

    pub fn remove(key: &str) -> io::Result<()> {
        RegKey::predef(HKEY_CURRENT_USER).delete_subkey(key)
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
}
