//! What the replies share that list something other than a page's text.

use std::collections::VecDeque;

use futures_util::future::join_all;
use serde_json::Value;
use tabrein_guard::sites::{Standing, Visit, are_open, standing};
use tabrein_guard::{Location, Redactor};
use tabrein_page::{Output, budget, quote};
use tabrein_protocol::script::Private;
use tabrein_protocol::toolbox::Secrecy;
use tabrein_protocol::worker::{Failure, TabInfo, TabState};
use tabrein_protocol::{Code, Raw, Reply};

use crate::fault::{Fault, Outcome};
use crate::job::Job;
use crate::reading::top_frame;

const MAX_URL_CHARS: usize = 300;
/// Kept free for the notes after a list.
const NOTE_TOKENS: usize = 40;

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn clipped(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// An address as one word, in which nothing can pass for a control.
pub fn address(url: &Raw, redactor: &Redactor) -> String {
    clipped(&redactor.url(url), MAX_URL_CHARS).replace(' ', "%20")
}

/// JSON whose strings are quoted as everywhere else.
pub fn json_line(value: &Value) -> String {
    match value {
        Value::String(text) => quote(text),
        Value::Array(items) => format!("[{}]", items.iter().map(json_line).collect::<Vec<_>>().join(",")),
        Value::Object(entries) => {
            let entries: Vec<_> =
                entries.iter().map(|(key, value)| format!("{}:{}", quote(key), json_line(value))).collect();
            format!("{{{}}}", entries.join(","))
        }
        other => other.to_string(),
    }
}

/// The first lines that fit, and at least the start of one. A line that is cut ends in `…`.
pub fn fit(lines: &[String], tokens: usize) -> Vec<String> {
    let mut rest: VecDeque<Output<()>> = lines.iter().cloned().map(Output::from).collect();
    let mark = |(taken, whole): (&Output<()>, &String)| match taken.bare() {
        part if part.len() < whole.len() => format!("{part}…"),
        _ => whole.clone(),
    };
    budget::take(&mut rest, tokens).iter().zip(lines).map(mark).collect()
}

impl Job<'_> {
    /// The tokens that a reply has left after `text`.
    pub fn room_after(&self, text: &str) -> usize {
        let tokens = self.settings().limits.reply_tokens;
        tokens.saturating_sub(budget::tokens(text) + NOTE_TOKENS).max(tokens / 4)
    }

    pub fn reply(&self, lines: impl IntoIterator<Item = String>) -> Reply {
        Reply::text(lines.into_iter().collect::<Vec<_>>().join("\n")).with("tab", self.tab.handle.as_str())
    }

    /// The tab's state and its top document, which has been judged.
    pub async fn top_document(&self) -> Outcome<(TabState, String)> {
        let state = self.awake().await?;
        let top = top_frame(&state).ok_or(Failure::Restricted)?;
        self.admit_tab(&TabInfo { url: top.url.clone(), ..state.info.clone() })?;
        let document = top.document.clone();
        Ok((state, document))
    }

    /// For what only the debugger can do.
    pub async fn need_debugger(&self) -> Outcome<()> {
        if self.wake().await? { Ok(()) } else { Err(Failure::Detached.into()) }
    }

    pub fn has_site_rules(&self) -> bool {
        !are_open(&self.settings().sites)
    }

    /// Whether something may be shown that came from a frame within frames, the top one last. Under any site rule, what
    /// comes from an unknown place may not.
    pub fn may_show(&self, places: &[Raw], tab: &TabInfo) -> bool {
        let rules = &self.settings().sites;
        let Some((top, frames)) = places.split_last() else { return are_open(rules) };
        let shared = tab.shared && Location::of(top).same_origin(&Location::of(&tab.url));
        let is_allowed = |place: &Raw, is_frame: bool| match Location::of(place) {
            location if location.site().is_none() => is_frame && location.is_inherited(),
            location => {
                let visit = Visit { location: &location, shared, writes: false };
                match standing(rules, visit) {
                    Standing::Ask => self.caller.holds(&self.caller.grant_for(visit)),
                    other => other == Standing::Allowed,
                }
            }
        };
        are_open(rules) || is_allowed(top, false) && frames.iter().all(|frame| is_allowed(frame, true))
    }

    /// A page that may be read may load from sites that are not listed. Only a blocked one is never named.
    pub fn is_blocked(&self, url: &Raw) -> bool {
        let visit = Visit { location: &Location::of(url), shared: true, writes: false };
        standing(&self.settings().sites, visit) == Standing::Blocked
    }

    /// What the tab's readable frames say of their private fields, taken together.
    pub async fn secrecy(&self, state: &TabState) -> Outcome<Secrecy> {
        let places = |mut id: i32| {
            let next = || state.frames.iter().find(|frame| frame.id == id).inspect(|frame| id = frame.parent);
            std::iter::from_fn(next).take(state.frames.len()).map(|frame| frame.url.clone()).collect::<Vec<_>>()
        };
        let frames = state.frames.iter().filter(|frame| !frame.failed && self.may_show(&places(frame.id), &state.info));
        let asked = frames.map(async |frame| (frame, self.script(&frame.document, Private { scripting: false }).await));
        let mut all = Secrecy::default();
        for (frame, answer) in join_all(asked).await {
            let one = match answer {
                Ok(one) => one,
                // A frame that takes no script has had nothing typed into it by Tabrein.
                Err(Fault::Browser(_)) if frame.id != 0 => continue,
                Err(fault) => return Err(fault),
            };
            all.secret_typed |= one.secret_typed;
            all.scripted |= one.scripted;
            all.filled |= one.filled;
            all.values.extend(one.values);
        }
        Ok(all)
    }

    /// A redactor that also masks what private fields hold, which a page may well log or store.
    pub fn masking(&self, redactor: &Redactor, fields: &[Raw]) -> Outcome<Redactor> {
        let too_much = |_| Code::TooLarge.because("the page's private fields hold too much to mask. Reload it first.");
        Ok(redactor.with_fields(&self.caller.host.typed.values(), fields).map_err(too_much)?)
    }
}
