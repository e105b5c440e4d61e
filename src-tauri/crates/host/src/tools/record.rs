//! `record`: an agent's own actions as a draft in `batch`'s shape. Nothing here ever runs one.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tabrein_guard::MASK_PREFIX;
use tabrein_protocol::tools::{self, Batch, Record, RecordAction};
use tabrein_protocol::{Call, Code, Ref, Reply, Request, Target};

use crate::fault::{Outcome, refuse};
use crate::job::Caller;
use crate::listing::{counted, json_line};

const MAX_STEPS: usize = Batch::MAX_STEPS;
const MAX_STEP_BYTES: usize = 8000;
const BLANK: &str = tools::Step::BLANK;
const TYPED: [&str; 7] = ["text", "replace", "value", "values", "code", "paths", "title"];

#[derive(Default)]
pub struct Recording {
    steps: Vec<Step>,
    /// The tabs that steps opened, each with its step's number.
    opened: Vec<(String, usize)>,
    left_out: usize,
}

pub struct Step {
    tool: &'static str,
    args: Value,
    /// A target's name fitted several controls.
    is_ambiguous: bool,
    /// Its `url` was a link's ref, so only the reply tells the address.
    follows_link: bool,
}

pub fn record(caller: &Caller, args: &Record) -> Outcome<Reply> {
    let mut recording = caller.agent.recording.borrow_mut();
    if args.action == RecordAction::Start {
        if recording.is_some() {
            return refuse(Code::BadRequest, "a recording is running. Stop it first, which returns its draft.");
        }
        *recording = Some(Recording::default());
        return Ok(Reply::text(format!(
            "recording your next actions in browser {}, {MAX_STEPS} at most",
            caller.host.id
        )));
    }
    let Some(Recording { steps, left_out, .. }) = recording.take() else {
        return refuse(Code::BadRequest, "nothing is being recorded. Call with action \"start\" first.");
    };
    let calls: Value = steps.iter().map(|step| json!({ "tool": step.tool, "args": step.args })).collect();
    // A secret that was typed during the recording is masked in the earlier steps too.
    let draft = caller.rules.redactor.json(&json!({ "calls": calls }).to_string().as_str().into()).unwrap_or_default();
    let text = json_line(&draft);
    let (hash, blanks) = (format!("{:x}", Sha256::digest(&text)), text.matches(BLANK).count());
    let mut lines = vec![
        format!("draft of {} with {} sha256={hash}", counted(steps.len(), "step"), counted(blanks, "blank")),
        text,
    ];
    let ambiguous = (1..).zip(&steps).filter(|(_, step)| step.is_ambiguous);
    lines.extend(ambiguous.map(|(number, _)| format!("note: a name in step {number} fits several controls")));
    lines.extend(
        (left_out > 0)
            .then(|| format!("note: the draft was full, so the last {} are not in it", counted(left_out, "action"))),
    );
    Ok(Reply::text(lines.join("\n")).with("draft", draft).with("sha256", hash))
}

impl Step {
    /// It is made before the call runs, while its refs still name something.
    pub fn of(caller: &Caller, request: &Request) -> Option<Self> {
        caller.agent.recording.borrow().as_ref()?;
        let is_step = match request.call {
            Call::Batch(_) => false,
            Call::WaitFor(_) | Call::Scroll(_) | Call::AskUser(_) => true,
            _ => caller.access.writes(),
        };
        if !is_step {
            return None;
        }
        let mut step = Self { tool: request.tool.name, args: Value::Null, is_ambiguous: false, follows_link: false };
        step.args = step.drafted(caller, request, "", &request.args);
        Some(step)
    }

    fn drafted(&mut self, caller: &Caller, request: &Request, name: &str, value: &Value) -> Value {
        let is_typed = TYPED.contains(&name) && self.tool != "wait_for";
        match (name, value) {
            (_, Value::Object(args)) => {
                args.iter().map(|(name, value)| (name.clone(), self.drafted(caller, request, name, value))).collect()
            }
            (_, Value::Array(items)) => items.iter().map(|item| self.drafted(caller, request, name, item)).collect(),
            ("value", Value::String(text)) if text == "true" || text == "false" => value.clone(),
            (_, Value::String(_)) if is_typed => BLANK.into(),
            ("key", Value::String(key)) if key.trim_start_matches("Shift+").chars().count() == 1 && key != " " => {
                BLANK.into()
            }
            ("target" | "to" | "submit", Value::String(target)) => match target.parse() {
                Ok(Target::Ref(name)) => self.by_name(caller, request, name).unwrap_or_else(|| BLANK.to_owned()).into(),
                Ok(Target::Text(_) | Target::Css(_)) => value.clone(),
                _ => BLANK.into(),
            },
            ("url", Value::String(url)) if Ref::parse(url.trim()).is_some() => {
                self.follows_link = true;
                BLANK.into()
            }
            ("url", Value::String(url)) if url.contains("://") && self.tool != "wait_for" => {
                // Without its query or its fragment, an address may lead to another page.
                let shown = caller.rules.redactor.url(&url.as_str().into());
                let is_whole = is_unmasked(&shown) && (shown.contains('#') || !url.contains('#'));
                if is_whole { shown.into() } else { BLANK.into() }
            }
            _ => value.clone(),
        }
    }

    fn by_name(&mut self, caller: &Caller, request: &Request, name: Ref) -> Option<String> {
        let tab = caller.host.tabs.by_handle(request.tab.as_deref()?)?;
        let shown = tab.refs.borrow().recall(name, caller.agent.id)?;
        let name = Some(shown.identity.name()).filter(|name| !name.is_empty())?;
        let look = caller.agent.look(&tab.handle).page;
        self.is_ambiguous |= look.is_some_and(|(page, _)| page.named(name, |_| true).len() > 1);
        Some(format!("text={name}"))
    }

    /// For a call that has worked.
    pub fn keep(mut self, caller: &Caller, reply: &Reply) {
        let mut recording = caller.agent.recording.borrow_mut();
        let Some(recording) = recording.as_mut() else { return };
        if recording.steps.len() == MAX_STEPS || recording.left_out > 0 || self.args.to_string().len() > MAX_STEP_BYTES
        {
            recording.left_out += 1;
            return;
        }
        let opens = self.tool == "open_tab";
        let arrival = reply.fields.get("url").and_then(Value::as_str).filter(|url| is_unmasked(url));
        if let Some(url) = arrival.filter(|_| self.follows_link && (opens || self.tool == "navigate")) {
            self.args["url"] = url.into();
        }
        if let Some(args) = self.args.as_object_mut().filter(|_| opens) {
            args.shift_remove("tab");
        }
        for place in tools::Step::tab_places(&mut self.args) {
            if let Some((_, number)) = recording.opened.iter().find(|(tab, _)| *place == **tab) {
                *place = format!("${number}").into();
            }
        }
        let opened = reply.fields.get("opened").map(|tabs| &tabs[0]).or(reply.fields.get("tab").filter(|_| opens));
        recording.steps.push(self);
        recording.opened.extend(opened.and_then(Value::as_str).map(|tab| (tab.to_owned(), recording.steps.len())));
    }
}

fn is_unmasked(url: &str) -> bool {
    !url.contains('…') && !url.contains(MASK_PREFIX)
}
