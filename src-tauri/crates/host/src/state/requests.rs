//! What this host's requests say. That quotes pages, so it stays in memory.

use std::cell::RefCell;
use std::collections::HashMap;

use tabrein_protocol::UserRequest;
use tabrein_store::{Consent, Offer, StoreError};

/// By their keys.
#[derive(Default)]
pub struct Requests(RefCell<HashMap<String, UserRequest>>);

impl Requests {
    pub fn ask(&self, consent: &Consent, key: &str, request: &UserRequest, offer: &Offer) -> Result<(), StoreError> {
        consent.ask(key, request, offer.clone())?;
        self.0.borrow_mut().insert(key.to_owned(), request.clone());
        Ok(())
    }

    /// Those that no longer wait are forgotten.
    pub fn waiting(&self, consent: &Consent) -> Vec<UserRequest> {
        let known = RefCell::new(self.0.take());
        let keep = |key: &str, _: &UserRequest| {
            let request = known.borrow_mut().remove(key)?;
            self.0.borrow_mut().insert(key.to_owned(), request.clone());
            Some(request)
        };
        consent.waiting(keep).unwrap_or_default()
    }
}
