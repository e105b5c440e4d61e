//! Requests that wait for the user, and what the user has allowed for good.

use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};
use tabrein_protocol::{UserRequest, Verdict};
use tabrein_settings::{Home, Watcher};

use crate::json_file::{JsonFile, StoreError, now};

/// A request that its agent has not come back to is dropped after this.
const WAITING_SECONDS: u64 = 600;
/// An answer that came too late for its call lets one retry through for this long.
const ANSWERED_SECONDS: u64 = 300;
const MAX_WAITING: usize = 50;

/// Something that an agent may do on a site.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    Read,
    Write,
    /// Writes without the approval that `manual` and `plan` ask for.
    Unattended,
    /// Uses this protected tool.
    Tool(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grant {
    pub agent: String,
    /// A host, with its port if that is not the scheme's own.
    pub site: String,
    pub need: Need,
}

impl Grant {
    /// Such as "act on pages".
    pub fn describe(&self) -> String {
        match &self.need {
            Need::Read => "read pages".to_owned(),
            Need::Write => "read and act on pages".to_owned(),
            Need::Unattended => "act without asking each time".to_owned(),
            Need::Tool(tool) if tool == "secret" => "type secrets".to_owned(),
            Need::Tool(tool) => format!("use {tool}"),
        }
    }

    pub fn covers(&self, wanted: &Self) -> bool {
        let need = self.need == wanted.need || (self.need == Need::Write && wanted.need == Need::Read);
        need && self.agent == wanted.agent && self.site == wanted.site
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub verdict: Verdict,
    /// What the user said to a question.
    pub text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    request: UserRequest,
    /// Stands for the very call that was asked about.
    key: String,
    /// What "always" allows.
    grants: Vec<Grant>,
    answer: Option<Answer>,
    expires: u64,
}

#[derive(Clone, Debug)]
pub struct Consent {
    requests: JsonFile<Entry>,
    grants: JsonFile<Grant>,
}

impl Consent {
    pub fn new(home: &Home) -> Self {
        Self { requests: JsonFile::new(home, "requests.json"), grants: JsonFile::new(home, "grants.json") }
    }

    /// Calls `on_change`, on another thread, when requests or grants may have changed, until the answer is dropped.
    pub fn watch(&self, on_change: impl Fn() + Clone + Send + 'static) -> Result<[Watcher; 2], StoreError> {
        Ok([self.requests.watch(on_change.clone())?, self.grants.watch(on_change)?])
    }

    pub fn waiting(&self) -> Result<Vec<UserRequest>, StoreError> {
        let entries = self.requests.load()?.into_iter();
        Ok(entries.filter(|entry| entry.answer.is_none() && entry.expires > now()).map(|entry| entry.request).collect())
    }

    /// Files a request, whose `id` is made here, unless one with this key is there already.
    pub fn ask(&self, key: &str, request: UserRequest, grants: Vec<Grant>) -> Result<(), StoreError> {
        self.update(|entries| {
            let expires = now() + WAITING_SECONDS;
            match entries.iter().position(|entry| entry.key == key) {
                Some(known) if entries[known].answer.is_none() => entries[known].expires = expires,
                Some(_) => {}
                None if entries.len() >= MAX_WAITING => return Err(StoreError::TooManyRequests(entries.len())),
                None => {
                    let id = format!("a{:06x}", RandomState::new().hash_one(key) & 0xff_ffff);
                    let request = UserRequest { id, can_always: !grants.is_empty(), ..request };
                    entries.push(Entry { request, key: key.to_owned(), grants, answer: None, expires });
                }
            }
            Ok(())
        })
    }

    pub fn answer(&self, id: &str, answer: Answer) -> Result<(), StoreError> {
        self.update(|entries| {
            let entry = entries.iter_mut().find(|entry| entry.request.id == id && entry.answer.is_none());
            let entry = entry.ok_or_else(|| StoreError::NoSuchRequest(id.to_owned()))?;
            if answer.verdict == Verdict::Always {
                self.grants.update(|grants| {
                    let new: Vec<_> = entry.grants.iter().filter(|grant| !grants.contains(grant)).cloned().collect();
                    grants.extend(new);
                    Ok(())
                })?;
            }
            (entry.answer, entry.expires) = (Some(answer), now() + ANSWERED_SECONDS);
            Ok(())
        })
    }

    /// Takes the answer to the request with this key. It is given out once.
    pub fn take_answer(&self, key: &str) -> Result<Option<Answer>, StoreError> {
        self.update(|entries| {
            let answered = entries.iter().position(|entry| entry.key == key && entry.answer.is_some());
            Ok(answered.and_then(|at| entries.remove(at).answer))
        })
    }

    /// Drops the request with this key, answered or not.
    pub fn withdraw(&self, key: &str) -> Result<(), StoreError> {
        self.update(|entries| {
            entries.retain(|entry| entry.key != key);
            Ok(())
        })
    }

    pub fn grants(&self) -> Result<Vec<Grant>, StoreError> {
        self.grants.load()
    }

    pub fn revoke(&self, grant: &Grant) -> Result<(), StoreError> {
        self.grants.update(|grants| {
            grants.retain(|other| other != grant);
            Ok(())
        })
    }

    fn update<R>(&self, change: impl FnOnce(&mut Vec<Entry>) -> Result<R, StoreError>) -> Result<R, StoreError> {
        self.requests.update(|entries| {
            entries.retain(|entry| entry.expires > now());
            change(entries)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asked(verdict: Verdict) -> (tempfile::TempDir, Consent) {
        let folder = tempfile::tempdir().unwrap();
        let consent = Consent::new(&Home::at(folder.path().to_owned()));
        let grant = Grant { agent: "ann".into(), site: "a.test".into(), need: Need::Write };
        for _ in 0..2 {
            consent.ask("key", UserRequest::default(), vec![grant.clone()]).unwrap();
        }
        let [request] = consent.waiting().unwrap().try_into().expect("asking again rejoins the request");
        assert_eq!(consent.take_answer("key").unwrap(), None);
        consent.answer(&request.id, Answer { verdict, text: None }).unwrap();
        assert!(consent.answer(&request.id, Answer { verdict, text: None }).is_err());
        (folder, consent)
    }

    #[test]
    fn an_approval_lets_one_call_through() {
        let (_folder, consent) = asked(Verdict::Once);
        assert_eq!(consent.take_answer("another key").unwrap(), None);
        assert_eq!(consent.take_answer("key").unwrap().unwrap().verdict, Verdict::Once);
        assert_eq!(consent.take_answer("key").unwrap(), None);
        assert!(consent.grants().unwrap().is_empty());
    }

    #[test]
    fn an_approval_expires() {
        let (_folder, consent) = asked(Verdict::Once);
        consent.requests.update(|entries| Ok(std::mem::replace(&mut entries[0].expires, now()))).unwrap();
        assert_eq!(consent.take_answer("key").unwrap(), None);
    }

    #[test]
    fn always_makes_a_grant_that_can_be_revoked() {
        let (_folder, consent) = asked(Verdict::Always);
        let [grant] = consent.grants().unwrap().try_into().unwrap();
        assert!(grant.covers(&Grant { need: Need::Read, ..grant.clone() }));
        assert!(!grant.covers(&Grant { agent: "bob".into(), ..grant.clone() }));
        consent.revoke(&grant).unwrap();
        assert!(consent.grants().unwrap().is_empty());
    }

    #[test]
    fn a_newer_or_damaged_file_is_refused_and_left_alone() {
        let (_folder, consent) = asked(Verdict::Always);
        let grant = consent.grants().unwrap().remove(0);
        for (text, cause) in [(r#"{"version":2,"entries":{}}"#, "newer Tabrein"), ("{", "damaged")] {
            std::fs::write(&consent.grants.path, text).unwrap();
            assert!(consent.revoke(&grant).unwrap_err().to_string().contains(cause));
            assert_eq!(std::fs::read_to_string(&consent.grants.path).unwrap(), text);
        }
    }
}
