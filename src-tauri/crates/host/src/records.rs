//! The outcomes of writes that carried a `request_id`. The extension keeps them in memory for the next host.

use std::cell::RefCell;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tabrein_protocol::{Code, Reply, Request, ToolError};
use tokio::sync::Notify;

use crate::fault::{Outcome, refuse};
use crate::link::Link;
use crate::tabs::{load, store};

const MAX_RECORDS: usize = 200;
const MAX_TEXT_BYTES: usize = 8000;

type Answer = Result<Reply, ToolError>;

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    /// The agent's name and the id: a client that restarts is a new connection with the same name.
    key: (String, String),
    /// A hash of the tool and its arguments.
    call: String,
    answer: Option<Answer>,
}

pub struct Records {
    records: RefCell<VecDeque<Record>>,
    finished: Notify,
}

impl Records {
    pub async fn restore(link: &Link) -> Outcome<Self> {
        let mut records: VecDeque<Record> = load(link, "requests", false).await?;
        for record in &mut records {
            let lost = || Err(ToolError::outcome_unknown("the link to the browser broke during this request"));
            record.answer.get_or_insert_with(lost);
        }
        Ok(Self { records: RefCell::new(records), finished: Notify::new() })
    }

    /// The first outcome, if this request has been made before. Otherwise it is noted, and [`Self::finish`] is owed.
    pub async fn begin(&self, link: &Link, agent: &str, id: &str, request: &Request) -> Outcome<Option<Answer>> {
        let key = (agent.to_owned(), id.to_owned());
        let call = format!("{:x}", Sha256::digest(format!("{} {}", request.tool.name, request.args)));
        loop {
            let known = self.records.borrow().iter().find(|record| record.key == key).cloned();
            match known {
                Some(record) if record.call != call => {
                    return refuse(Code::BadRequest, "this request_id was used with other arguments. Use a new one.");
                }
                Some(Record { answer: Some(answer), .. }) => return Ok(Some(answer)),
                Some(_) => self.finished.notified().await,
                None => break,
            }
        }
        self.records.borrow_mut().truncate(MAX_RECORDS - 1);
        self.records.borrow_mut().push_front(Record { key, call, answer: None });
        if let Err(fault) = self.save(link).await {
            self.finish(link, agent, id, None).await;
            return Err(fault);
        }
        Ok(None)
    }

    /// `None` forgets the request: it did nothing, so it may be made again.
    pub async fn finish(&self, link: &Link, agent: &str, id: &str, answer: Option<&Answer>) {
        let is_it = |record: &Record| record.key.0 == agent && record.key.1 == id;
        match answer {
            Some(answer) => self.records.borrow_mut().iter_mut().filter(|record| is_it(record)).for_each(|record| {
                record.answer = Some(answer.clone().map(shortened));
            }),
            None => self.records.borrow_mut().retain(|record| !is_it(record)),
        }
        self.finished.notify_waiters();
        _ = self.save(link).await;
    }

    async fn save(&self, link: &Link) -> Outcome<()> {
        let records = self.records.borrow().clone();
        store(link, "requests", false, records).await
    }
}

fn shortened(mut reply: Reply) -> Reply {
    if reply.text.len() > MAX_TEXT_BYTES {
        let end = reply.text[..reply.text.floor_char_boundary(MAX_TEXT_BYTES)].rfind('\n').unwrap_or(0);
        reply.text.replace_range(end.., "\nnote: the rest of the first answer was not kept");
    }
    reply
}
