//! The writes that carried a `request_id`, so that a repeat does nothing. That one ran is kept on disk, as hashes; its
//! answer, which quotes the page, only in memory.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use tabrein_protocol::{Code, Reply, Request, ToolError};
use tabrein_store::now;
use tokio::sync::Notify;

use crate::browser::error::{Outcome, refuse};
use crate::browser::link::Link;
use crate::browser::storage::{load_all, store};
use crate::state::hash::hash_of;

const MAX_ENTRIES: u64 = 2000;
const MAX_ANSWERS: u64 = 200;
const MAX_TEXT_BYTES: usize = 8000;
const KEPT_SECONDS: u64 = 24 * 3600;

type Answer = Result<Reply, ToolError>;

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    number: u64,
    /// Of the agent's name and the id: a client that restarts is a new connection with the same name.
    key: String,
    /// Of the tool and its arguments. It is short, so that it cannot confirm a guess at what was typed.
    call: String,
    time: u64,
    ending: Option<Result<(), Code>>,
    #[serde(skip)]
    running: bool,
}

#[derive(Default)]
pub struct Idempotency {
    /// The oldest first.
    entries: RefCell<VecDeque<Entry>>,
    answers: RefCell<BTreeMap<u64, Answer>>,
    last_number: Cell<u64>,
    finished: Notify,
}

pub enum Admission {
    /// The request is new, and [`Idempotency::finish`] is owed for this number.
    New(u64),
    Repeat(Answer),
}

fn key(agent: &str, id: &str) -> String {
    hash_of(&[agent, id])[..32].to_owned()
}

fn call_hash(id: &str, request: &Request) -> String {
    hash_of(&[id, request.tool.name, &request.args.to_string()])[..6].to_owned()
}

impl Idempotency {
    pub async fn restore(link: &Link) -> Outcome<Self> {
        let (mut entries, answers): (Vec<Entry>, _) =
            tokio::try_join!(load_all(link, "request:", true), load_all(link, "answer:", false))?;
        entries.sort_by_key(|entry| entry.number);
        Ok(Self {
            last_number: Cell::new(entries.last().map_or(0, |entry| entry.number)),
            entries: RefCell::new(entries.into()),
            answers: RefCell::new(answers.into_iter().collect()),
            finished: Notify::new(),
        })
    }

    pub fn knows(&self, agent: &str, id: &str) -> bool {
        self.find(&key(agent, id)).is_some()
    }

    fn find(&self, key: &str) -> Option<Entry> {
        let entries = self.entries.borrow();
        entries.iter().rfind(|entry| entry.key == key).filter(|entry| entry.time + KEPT_SECONDS > now()).cloned()
    }

    pub async fn begin(&self, agent: &str, id: &str, request: &Request) -> Outcome<Admission> {
        let (key, call) = (key(agent, id), call_hash(id, request));
        while let Some(entry) = self.find(&key) {
            if entry.call != call {
                return refuse(Code::BadRequest, "this request_id was used with other arguments. Use a new one.");
            }
            if !entry.running {
                return Ok(Admission::Repeat(self.answer_of(&entry)));
            }
            self.finished.notified().await;
        }
        self.last_number.update(|number| number + 1);
        let number = self.last_number.get();
        let entry = Entry { number, key, call, time: now(), ending: None, running: true };
        self.entries.borrow_mut().retain(|entry| entry.number + MAX_ENTRIES > number);
        self.entries.borrow_mut().push_back(entry);
        Ok(Admission::New(number))
    }

    /// Must come before the request does anything. One that is cut short before that may simply be made again.
    pub async fn note_start(&self, link: &Link, number: u64) -> Outcome<()> {
        let entry = self.entries.borrow().iter().rfind(|entry| entry.number == number).cloned();
        save(link, number, entry).await
    }

    fn answer_of(&self, entry: &Entry) -> Answer {
        const GONE: &str = "its answer is no longer kept, and nothing was done now. Read the page.";
        self.answers.borrow().get(&entry.number).cloned().unwrap_or_else(|| match entry.ending {
            Some(Ok(())) => Ok(Reply::text(format!("this request_id has run already; {GONE}"))),
            Some(Err(code)) => Err(code.because(format!("this request_id has failed so before; {GONE}"))),
            None => Err(ToolError::outcome_unknown("the link to the browser broke during this request")),
        })
    }

    /// `None` forgets the request: it did nothing, so it may be made again.
    pub async fn finish(&self, link: &Link, number: u64, answer: Option<&Answer>) {
        let Some(answer) = answer.map(|answer| answer.clone().map(shortened)) else {
            self.entries.borrow_mut().retain(|entry| entry.number != number);
            self.finished.notify_waiters();
            _ = save(link, number, None).await;
            return;
        };
        let entry = self.entries.borrow_mut().iter_mut().rfind(|entry| entry.number == number).map(|entry| {
            (entry.ending, entry.running) = (Some(answer.as_ref().map(drop).map_err(|error| error.code)), false);
            entry.clone()
        });
        self.answers.borrow_mut().insert(number, answer.clone());
        self.answers.borrow_mut().retain(|other, _| other + MAX_ANSWERS > number);
        self.finished.notify_waiters();
        let slot = format!("answer:{}", number % MAX_ANSWERS);
        _ = tokio::join!(store(link, &slot, false, (number, answer)), save(link, number, entry));
    }
}

/// Each takes the place of the one [`MAX_ENTRIES`] before it.
async fn save(link: &Link, number: u64, entry: Option<Entry>) -> Outcome<()> {
    store(link, &format!("request:{}", number % MAX_ENTRIES), true, entry).await
}

fn shortened(mut reply: Reply) -> Reply {
    if reply.text.len() > MAX_TEXT_BYTES {
        let end = reply.text[..reply.text.floor_char_boundary(MAX_TEXT_BYTES)].rfind('\n').unwrap_or(0);
        reply.text.replace_range(end.., "\nnote: the rest of the first answer was not kept");
    }
    reply
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Entries on disk hold these. With other values, a write that is repeated across an upgrade would run twice.
    #[test]
    fn the_stored_hashes_are_those_of_format_1() {
        let request = Request::parse("click", serde_json::json!({"target": "text=Café \"x\"", "tab": "t1"})).unwrap();
        assert_eq!(key("Claude Code", "pay-1"), "fcc2f252d97dcc0442959123537440fa");
        assert_eq!(call_hash("pay-1", &request), "c22dee");
    }
}
