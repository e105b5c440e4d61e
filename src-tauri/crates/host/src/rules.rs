//! The settings as they hold for one agent, with the redactor built from them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tabrein_guard::Redactor;
use tabrein_protocol::{Code, ToolError};
use tabrein_settings::{Settings, SiteGlob};
use tabrein_store::StoreError;

use crate::agents::Agent;
use crate::fault::Outcome;
use crate::host::Host;
use crate::storage::{load, store};

/// A locked keyring asks the user, who may be away.
const KEYRING_LIMIT: Duration = Duration::from_secs(30);

pub struct Rules {
    pub settings: Settings,
    pub redactor: Redactor,
    /// What they were made from: the user's settings, and how many secrets.
    source: (Arc<Settings>, usize),
}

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
    owed: RefCell<Vec<String>>,
}

impl TypedSecrets {
    pub fn values(&self) -> Vec<String> {
        self.values.borrow().clone()
    }

    pub async fn restore(link: &crate::link::Link) -> Outcome<Self> {
        let names: BTreeSet<String> = load(link, "secrets", false).await?;
        Ok(Self {
            owed: RefCell::new(names.iter().cloned().collect()),
            names: RefCell::new(names),
            values: RefCell::default(),
        })
    }
}

pub fn store_error(error: StoreError) -> ToolError {
    let code = match error {
        StoreError::NoSuchSecret(_) => {
            return Code::BadRequest.because("there is no secret of that name. status lists those that there are.");
        }
        StoreError::TooManyRequests(_) => Code::RateLimited,
        StoreError::Keyring(_) => Code::NeedsPermission,
        _ => Code::Internal,
    };
    code.because(error.to_string())
}

impl Host {
    /// Reads the settings file. One that cannot be read stands for paused.
    pub fn rules(&self, agent: &Agent) -> Result<Rc<Rules>, ToolError> {
        let unreadable = |cause: &dyn std::fmt::Display| ToolError::unreadable_settings(cause);
        let secrets = self.typed.values.borrow();
        let source = (self.settings_file.load().map_err(|error| unreadable(&error))?, secrets.len());
        let mut known = agent.rules.borrow_mut();
        if let Some(rules) = known.as_ref().filter(|rules| rules.source == source) {
            return Ok(rules.clone());
        }
        let narrow = |settings: Settings, policy| settings.narrowed(policy);
        let settings =
            agent.policies.iter().try_fold(Settings::clone(&source.0), narrow).map_err(|error| unreadable(&error))?;
        let redactor = Redactor::new(&settings.redaction).and_then(|redactor| redactor.with_secrets(&secrets));
        let redactor = redactor.map_err(|error| unreadable(&error))?;
        Ok(known.insert(Rc::new(Rules { settings, redactor, source })).clone())
    }

    /// Fetches secrets from the keyring. Each is masked in every reply from now on, this call's own too.
    pub async fn unlock(&self, names: &[&str]) -> Result<Vec<Secret>, ToolError> {
        // A page may still show what an earlier host typed, so nothing is read until that can be masked again.
        let owed = self.typed.owed.borrow().clone();
        for name in owed {
            if let Err(error @ ToolError { code: Code::NeedsPermission, .. }) = self.fetch(&name).await {
                return Err(error);
            }
            self.typed.owed.borrow_mut().retain(|other| *other != name);
        }
        let mut secrets = Vec::new();
        for name in names {
            secrets.push(self.fetch(name).await?);
            if self.typed.names.borrow_mut().insert((*name).to_owned()) {
                let names = self.typed.names.borrow().clone();
                _ = store(&self.link, "secrets", false, names).await;
            }
        }
        Ok(secrets)
    }

    async fn fetch(&self, name: &str) -> Result<Secret, ToolError> {
        let (secrets, name) = (self.secrets.clone(), name.to_owned());
        let fetch = move || Ok(Secret { sites: secrets.info(&name)?.sites, value: secrets.value(&name)?, name });
        let secret = match tokio::time::timeout(KEYRING_LIMIT, tokio::task::spawn_blocking(fetch)).await {
            Ok(Ok(secret)) => secret,
            _ => Err(StoreError::Keyring("it did not answer".to_owned())),
        };
        let secret = secret.map_err(store_error)?;
        let mut values = self.typed.values.borrow_mut();
        if !values.contains(&secret.value) {
            values.push(secret.value.clone());
        }
        Ok(secret)
    }
}
