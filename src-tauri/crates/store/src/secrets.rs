//! Secrets that an agent may type but never sees. Values are in the system's keyring; only names and sites are on disk.

use std::collections::HashMap;

use keyring_core::api::CredentialStoreApi;
use keyring_core::{Entry, Error};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tabrein_messages::t;
use tabrein_settings::{Home, SiteGlob, Watcher};

use crate::json_file::{JsonFile, StoreError};

/// Windows keeps 2,560 bytes of UTF-16 at most.
const MAX_VALUE_CHARS: usize = 1000;
/// A shorter value, masked everywhere, would make pages unreadable, and the masks would give it away.
const MIN_VALUE_CHARS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SecretInfo {
    pub name: String,
    pub sites: Vec<SiteGlob>,
}

/// Every method but `list` and `watch` may block while the keyring asks to be unlocked.
#[derive(Clone, Debug)]
pub struct Secrets {
    index: JsonFile<SecretInfo>,
    /// Names the home too, so that two homes keep their secrets apart.
    service: String,
}

impl Secrets {
    pub fn new(home: &Home) -> Self {
        let root = home.root().parent().and_then(|parent| parent.canonicalize().ok());
        let root = root.zip(home.root().file_name()).map_or(home.root().to_owned(), |(parent, name)| parent.join(name));
        let service = format!("tabrein-{:.8x}", Sha256::digest(root.as_os_str().as_encoded_bytes()));
        Self { index: JsonFile::new(home, "secrets.json"), service }
    }

    pub fn list(&self) -> Result<Vec<SecretInfo>, StoreError> {
        self.index.load()
    }

    pub fn watch(&self, on_change: impl Fn() + Send + 'static) -> Result<Watcher, StoreError> {
        self.index.watch(on_change)
    }

    /// Adds a secret, or replaces the one of this name.
    pub fn set(&self, name: &str, sites: Vec<SiteGlob>, value: &str) -> Result<(), StoreError> {
        let is_word = |character: char| character.is_alphanumeric() || "-_.@".contains(character);
        if name.is_empty() || name.len() > 64 || !name.chars().all(is_word) {
            return Err(StoreError::BadSecret(t!("store-secret-name")));
        }
        if sites.is_empty() {
            return Err(StoreError::BadSecret(t!("store-secret-site")));
        }
        if !(MIN_VALUE_CHARS..=MAX_VALUE_CHARS).contains(&value.chars().count()) || value.contains(['\n', '\r']) {
            return Err(StoreError::BadSecret(t!("store-secret-value")));
        }
        let is_twin = |other: &SecretInfo| other.name != name && other.name.to_uppercase() == name.to_uppercase();
        // Windows would keep one value for both, and each would be typed on the other's sites.
        if self.list()?.iter().any(is_twin) && cfg!(windows) {
            return Err(StoreError::BadSecret(t!("store-secret-twin")));
        }
        self.entry(name)?.set_password(value).map_err(keyring_error)?;
        self.index.update(|secrets| {
            secrets.retain(|secret| secret.name != name);
            secrets.push(SecretInfo { name: name.to_owned(), sites });
            Ok(())
        })
    }

    pub fn info(&self, name: &str) -> Result<SecretInfo, StoreError> {
        let found = self.list()?.into_iter().find(|secret| secret.name == name);
        found.ok_or_else(|| StoreError::NoSuchSecret(name.chars().take(64).collect()))
    }

    pub fn value(&self, name: &str) -> Result<String, StoreError> {
        self.entry(&self.info(name)?.name)?.get_password().map_err(keyring_error)
    }

    pub fn remove(&self, name: &str) -> Result<(), StoreError> {
        match self.entry(&self.info(name)?.name)?.delete_credential() {
            Ok(()) | Err(Error::NoEntry) => {}
            Err(error) => return Err(keyring_error(error)),
        }
        self.index.update(|secrets| {
            secrets.retain(|secret| secret.name != name);
            Ok(())
        })
    }

    /// The store is opened anew each time: a keyring that was missing may have been started since.
    fn entry(&self, name: &str) -> Result<Entry, StoreError> {
        #[cfg(target_os = "macos")]
        use apple_native_keyring_store::keychain::Store;
        #[cfg(windows)]
        use windows_native_keyring_store::Store;
        #[cfg(target_os = "linux")]
        use zbus_secret_service_keyring_store::Store;

        // By default Windows copies a credential to each computer that the user signs in to.
        let options = cfg!(windows).then(|| HashMap::from([("persistence", "Local")]));
        Store::new().and_then(|store| store.build(&self.service, name, options.as_ref())).map_err(keyring_error)
    }
}

fn keyring_error(error: Error) -> StoreError {
    match error {
        Error::TooLong(..) => StoreError::BadSecret(t!("store-secret-too-long")),
        error => StoreError::Keyring(error.to_string()),
    }
}
