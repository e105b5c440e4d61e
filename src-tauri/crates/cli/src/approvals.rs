//! The commands by which the user answers agents, and sees what they did.

use std::io::IsTerminal;
use std::sync::mpsc;

use serde_json::{Value, json};
use tabrein_client::{show_request_tab, waiting_requests};
use tabrein_guard::Location;
use tabrein_protocol::{Choice, UserRequest, Verdict};
use tabrein_settings::Home;
use tabrein_store::{Activity, Answer, Consent, Event, Grant, Need};

use crate::request_text::{PAGE_MARK, is_steering, one_line, page_quotes, quoted, reasons};
use crate::{Exit, Outcome, say};

/// With its bar, a quoted line then fits a terminal of 80 columns.
const QUOTE_COLUMNS: usize = 72;

#[derive(clap::Subcommand)]
pub enum Action {
    /// List the requests that wait for you.
    Approvals {
        #[arg(long)]
        json: bool,
    },
    /// Bring the tab that a request is about to the front.
    ShowTab { id: String },
    /// Allow a request.
    Approve {
        id: String,
        /// Grant what `tabrein approvals` shows under "Always allow", until you revoke it.
        #[arg(long)]
        always: bool,
        /// Your answer, if the request is a question.
        #[arg(long, value_name = "TEXT")]
        answer: Option<String>,
    },
    /// Refuse a request.
    Deny { id: String },
    /// List what you have allowed: agent, site, what it may do and for how long.
    Grants {
        #[arg(long)]
        json: bool,
    },
    /// Take back all that you allowed an agent on a site.
    Revoke {
        agent: String,
        /// As `tabrein grants` or the request showed it, or the address of one of its pages.
        site: String,
    },
    /// Show what agents did: time, agent, tool, site and outcome.
    Activity {
        /// One JSON list; with --follow, one object on each line.
        #[arg(long)]
        json: bool,
        /// Go on printing as things happen.
        #[arg(long)]
        follow: bool,
    },
}

pub async fn run(home: &Home, action: Action) -> Outcome {
    let consent = Consent::new(home);
    match action {
        Action::Approvals { json: true } => say!("{}", escaped(&json!(waiting_requests(home).await?))),
        Action::Approvals { json: false } => waiting_requests(home).await?.iter().for_each(print_request),
        Action::ShowTab { id } => show_request_tab(home, &id).await?,
        Action::Approve { id, always, answer } => {
            let verdict = if always { Verdict::Always } else { Verdict::Once };
            let taken = consent.answer(&id, Answer { verdict, text: answer })?;
            if taken.verdict != verdict {
                let Choice { label, meaning, .. } = taken;
                say!("This request has no \"Always allow\", so your answer was \"{label}\". {}", one_line(&meaning));
            }
        }
        Action::Deny { id } => _ = consent.answer(&id, Answer { verdict: Verdict::Deny, text: None })?,
        Action::Grants { json: true } => say!("{}", json!(consent.grants()?)),
        Action::Grants { json: false } => {
            for grant in consent.grants()? {
                say!("{}", columns(&[&grant.agent, &grant.site, &grant.describe(), &grant.duration()]));
            }
        }
        Action::Revoke { agent, site } => {
            let grants: Vec<_> =
                consent.grants()?.into_iter().filter(|grant| grant.agent == agent && is_on(grant, &site)).collect();
            if grants.is_empty() {
                return Err("that agent has no grant on that site. `tabrein grants` lists those that there are.".into());
            }
            for grant in grants {
                consent.revoke(&grant)?;
                say!("{}", columns(&["Revoked:", &grant.agent, &grant.site, &grant.describe()]));
            }
        }
        Action::Activity { json: true, follow: false } => {
            say!("{}", Activity::new(home).events()?.iter().map(as_json).collect::<Value>());
        }
        Action::Activity { json, follow } => print_activity(&Activity::new(home), json, follow)?,
    }
    Ok(Exit::Done)
}

/// One line of columns, and the rest indented.
fn print_request(request: &UserRequest) {
    let UserRequest { id, agent, site, summary, .. } = request;
    say!("{}", columns(&[id, agent, site, &summary.replace('\n', "; ")]));
    let width = if std::io::stdout().is_terminal() { QUOTE_COLUMNS } else { usize::MAX };
    let print_quote = |mark: &str, lines: Vec<String>| say!("  {mark}\n{}", lines.join("\n"));
    if summary.contains('\n') {
        print_quote("The same, with its line breaks:", quoted(summary, width));
    }
    reasons(request).iter().for_each(|reason| say!("  {reason}"));
    if !request.page.is_empty() {
        print_quote(PAGE_MARK, page_quotes(request, width));
    }
    if request.tab.is_some() {
        say!("  Show tab (tabrein show-tab {id})");
    }
    for Choice { verdict, label, meaning } in &request.choices {
        let command = match verdict {
            Verdict::Deny => format!("deny {id}"),
            Verdict::Always => format!("approve {id} --always"),
            Verdict::Once if request.tool == "ask_user" => format!("approve {id} [--answer TEXT]"),
            Verdict::Once => format!("approve {id}"),
        };
        say!("  {label} (tabrein {command}): {}", one_line(meaning));
    }
}

/// `typed` is a site, several joined by commas as in a request, or an address. With no port it stands for any.
fn is_on(grant: &Grant, typed: &str) -> bool {
    let location = |site: &str| {
        let scheme = if site.contains("://") { "" } else { "https://" };
        Location::of(&format!("{scheme}{}", site.trim()).as_str().into())
    };
    let matches = |typed: Location| match (&grant.need, typed.site()) {
        (_, None) => false,
        (Need::CrossSite, _) => typed.domain().as_ref() == Some(&grant.site),
        (_, Some(site)) => site == grant.site || Some(site) == location(&grant.site).host(),
    };
    let sites: Vec<_> = if typed.contains('/') { vec![typed] } else { typed.split(',').collect() };
    grant.site == typed || sites.into_iter().map(location).any(matches)
}

/// Words from an agent or a page must not steer the terminal.
fn columns(cells: &[&str]) -> String {
    cells.iter().map(|cell| one_line(cell)).collect::<Vec<_>>().join("\t")
}

/// The same JSON, with nothing in it that could steer a terminal.
fn escaped(json: &Value) -> String {
    let escape = |character: char| match is_steering(character) {
        true => character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
        false => character.to_string(),
    };
    json.to_string().chars().map(escape).collect()
}

fn as_json(event: &Event) -> Value {
    json!({ "time": event.time(), "agent": event.agent, "tool": event.tool, "site": event.site, "outcome": event.outcome })
}

fn print_activity(activity: &Activity, json: bool, follow: bool) -> Result<(), Box<dyn std::error::Error>> {
    use std::io::Write;

    let (changed, changes) = mpsc::channel();
    let _watcher = follow.then(|| activity.watch(move || _ = changed.send(()))).transpose()?;
    let mut last = None;
    loop {
        let events = activity.events()?;
        let printed = events.iter().rposition(|event| Some(event) == last.as_ref()).map_or(0, |at| at + 1);
        for event in &events[printed..] {
            let line = match json {
                true => as_json(event).to_string(),
                false => columns(&[&event.time(), &event.agent, &event.tool, &event.site, &event.outcome]),
            };
            // The reader has gone, as after `| head`.
            if writeln!(std::io::stdout(), "{line}").is_err() {
                return Ok(());
            }
        }
        last = events.into_iter().next_back().or(last);
        if !follow || changes.recv().is_err() {
            return Ok(());
        }
    }
}
