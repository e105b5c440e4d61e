//! The writes that carried a `request_id`, so that a repeat does nothing. That one ran is kept on disk, as hashes; its
//! answer, which quotes the page, only in memory.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use tabrein_protocol::{Code, Reply, Request, ToolError};
use tabrein_store::now;
use tokio::sync::Notify;

use crate::consent::key_of;
use crate::fault::{Outcome, refuse};
use crate::link::Link;
use crate::storage::{load_all, store};

const MAX_RECORDS: u64 = 2000;
const MAX_ANSWERS: u64 = 200;
const MAX_TEXT_BYTES: usize = 8000;
const KEPT_SECONDS: u64 = 24 * 3600;

type Answer = Result<Reply, ToolError>;

#[derive(Clone, Serialize, Deserialize)]
struct Record {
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
pub struct Records {
    /// The oldest first.
    records: RefCell<VecDeque<Record>>,
    answers: RefCell<BTreeMap<u64, Answer>>,
    last_number: Cell<u64>,
    finished: Notify,
}

pub enum Beginning {
    /// The request is new, and [`Records::finish`] is owed for this number.
    New(u64),
    Repeat(Answer),
}

fn key(agent: &str, id: &str) -> String {
    key_of((agent, id))[..32].to_owned()
}

impl Records {
    pub async fn restore(link: &Link) -> Outcome<Self> {
        let (mut records, answers): (Vec<Record>, _) =
            tokio::try_join!(load_all(link, "request:", true), load_all(link, "answer:", false))?;
        records.sort_by_key(|record| record.number);
        Ok(Self {
            last_number: Cell::new(records.last().map_or(0, |record| record.number)),
            records: RefCell::new(records.into()),
            answers: RefCell::new(answers.into_iter().collect()),
            finished: Notify::new(),
        })
    }

    pub fn knows(&self, agent: &str, id: &str) -> bool {
        self.find(&key(agent, id)).is_some()
    }

    fn find(&self, key: &str) -> Option<Record> {
        let records = self.records.borrow();
        records.iter().rfind(|record| record.key == key).filter(|record| record.time + KEPT_SECONDS > now()).cloned()
    }

    pub async fn begin(&self, agent: &str, id: &str, request: &Request) -> Outcome<Beginning> {
        let (key, call) = (key(agent, id), key_of((id, request.tool.name, request.args.to_string()))[..6].to_owned());
        while let Some(record) = self.find(&key) {
            if record.call != call {
                return refuse(Code::BadRequest, "this request_id was used with other arguments. Use a new one.");
            }
            if !record.running {
                return Ok(Beginning::Repeat(self.answer_of(&record)));
            }
            self.finished.notified().await;
        }
        self.last_number.update(|number| number + 1);
        let number = self.last_number.get();
        let record = Record { number, key, call, time: now(), ending: None, running: true };
        self.records.borrow_mut().retain(|record| record.number + MAX_RECORDS > number);
        self.records.borrow_mut().push_back(record);
        Ok(Beginning::New(number))
    }

    /// Must come before the request does anything. One that is cut short before that may simply be made again.
    pub async fn note_start(&self, link: &Link, number: u64) -> Outcome<()> {
        let record = self.records.borrow().iter().rfind(|record| record.number == number).cloned();
        save(link, number, record).await
    }

    fn answer_of(&self, record: &Record) -> Answer {
        const GONE: &str = "its answer is no longer kept, and nothing was done now. Read the page.";
        self.answers.borrow().get(&record.number).cloned().unwrap_or_else(|| match record.ending {
            Some(Ok(())) => Ok(Reply::text(format!("this request_id has run already; {GONE}"))),
            Some(Err(code)) => Err(code.because(format!("this request_id has failed so before; {GONE}"))),
            None => Err(ToolError::outcome_unknown("the link to the browser broke during this request")),
        })
    }

    /// `None` forgets the request: it did nothing, so it may be made again.
    pub async fn finish(&self, link: &Link, number: u64, answer: Option<&Answer>) {
        let Some(answer) = answer.map(|answer| answer.clone().map(shortened)) else {
            self.records.borrow_mut().retain(|record| record.number != number);
            self.finished.notify_waiters();
            _ = save(link, number, None).await;
            return;
        };
        let record = self.records.borrow_mut().iter_mut().rfind(|record| record.number == number).map(|record| {
            (record.ending, record.running) = (Some(answer.as_ref().map(drop).map_err(|error| error.code)), false);
            record.clone()
        });
        self.answers.borrow_mut().insert(number, answer.clone());
        self.answers.borrow_mut().retain(|other, _| other + MAX_ANSWERS > number);
        self.finished.notify_waiters();
        let slot = format!("answer:{}", number % MAX_ANSWERS);
        _ = tokio::join!(store(link, &slot, false, (number, answer)), save(link, number, record));
    }
}

/// Each takes the place of the one [`MAX_RECORDS`] before it.
async fn save(link: &Link, number: u64, record: Option<Record>) -> Outcome<()> {
    store(link, &format!("request:{}", number % MAX_RECORDS), true, record).await
}

fn shortened(mut reply: Reply) -> Reply {
    if reply.text.len() > MAX_TEXT_BYTES {
        let end = reply.text[..reply.text.floor_char_boundary(MAX_TEXT_BYTES)].rfind('\n').unwrap_or(0);
        reply.text.replace_range(end.., "\nnote: the rest of the first answer was not kept");
    }
    reply
}
