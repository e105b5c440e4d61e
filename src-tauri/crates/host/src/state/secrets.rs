//! Stored secrets, from the keyring to the field, and the ones that must stay masked from then on.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use tabrein_protocol::{Code, ToolError};
use tabrein_settings::SiteGlob;
use tabrein_store::{Secrets, StoreError};

use crate::browser::error::{Outcome, store_error};
use crate::browser::link::Link;
use crate::browser::storage::{load, store};

/// A locked keyring asks the user, who may be away.
const KEYRING_LIMIT: Duration = Duration::from_secs(30);

/// A stored secret, on its way into a field.
#[derive(Clone)]
pub struct Secret {
    pub name: String,
    pub sites: Vec<SiteGlob>,
    pub value: String,
}

/// The secrets that have been typed in this browser since it started. Only their names outlive the host.
#[derive(Default)]
pub struct TypedSecrets {
    names: RefCell<BTreeSet<String>>,
    values: RefCell<Vec<String>>,
    /// Names from an earlier host, whose values are still to be fetched.
    unfetched: RefCell<Vec<String>>,
}

impl TypedSecrets {
    pub fn count(&self) -> usize {
        self.values.borrow().len()
    }

    pub fn values(&self) -> Vec<String> {
        self.values.borrow().clone()
    }

    pub async fn restore(link: &Link) -> Outcome<Self> {
        let names: BTreeSet<String> = load(link, "secrets", false).await?;
        Ok(Self {
            unfetched: RefCell::new(names.iter().cloned().collect()),
            names: RefCell::new(names),
            values: RefCell::default(),
        })
    }

    /// Fetches secrets from the keyring. Each is masked in every reply from now on, this call's own too.
    pub async fn unlock(&self, link: &Link, keyring: &Secrets, names: &[&str]) -> Result<Vec<Secret>, ToolError> {
        // A page may still show what an earlier host typed, so nothing is read until that can be masked again.
        let unfetched = self.unfetched.borrow().clone();
        for name in unfetched {
            if let Err(error @ ToolError { code: Code::NeedsPermission, .. }) = self.fetch(keyring, &name).await {
                return Err(error);
            }
            self.unfetched.borrow_mut().retain(|other| *other != name);
        }
        let mut secrets = Vec::new();
        for name in names {
            secrets.push(self.fetch(keyring, name).await?);
            if self.names.borrow_mut().insert((*name).to_owned()) {
                let names = self.names.borrow().clone();
                _ = store(link, "secrets", false, names).await;
            }
        }
        Ok(secrets)
    }

    async fn fetch(&self, keyring: &Secrets, name: &str) -> Result<Secret, ToolError> {
        let (secrets, name) = (keyring.clone(), name.to_owned());
        let fetch = move || Ok(Secret { sites: secrets.info(&name)?.sites, value: secrets.value(&name)?, name });
        let secret = match tokio::time::timeout(KEYRING_LIMIT, tokio::task::spawn_blocking(fetch)).await {
            Ok(Ok(secret)) => secret,
            _ => Err(StoreError::Keyring("it did not answer".to_owned())),
        };
        let secret = secret.map_err(store_error)?;
        let mut values = self.values.borrow_mut();
        if !values.contains(&secret.value) {
            values.push(secret.value.clone());
        }
        Ok(secret)
    }
}
