//! The commands by which the user answers agents, and sees what they did.

use std::sync::mpsc;

use serde_json::{Value, json};
use tabrein_client::waiting_requests;
use tabrein_protocol::Verdict;
use tabrein_settings::Home;
use tabrein_store::{Activity, Answer, Consent, Event};

use crate::{Exit, Outcome, say};

#[derive(clap::Subcommand)]
pub enum Action {
    /// List the requests that wait for you.
    Approvals {
        #[arg(long)]
        json: bool,
    },
    /// Allow a request.
    Approve {
        id: String,
        /// Do not ask this agent again about this on this site.
        #[arg(long)]
        always: bool,
        /// Your answer, if the request is a question.
        #[arg(long, value_name = "TEXT")]
        answer: Option<String>,
    },
    /// Refuse a request.
    Deny { id: String },
    /// List what you have allowed for good.
    Grants {
        #[arg(long)]
        json: bool,
    },
    /// Take back all that you allowed an agent on a site.
    Revoke { agent: String, site: String },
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
        Action::Approvals { json: true } => say!("{}", json!(waiting_requests(home).await?)),
        Action::Approvals { json: false } => {
            for request in waiting_requests(home).await? {
                say!(
                    "{}",
                    columns(&[&request.id, &request.agent, &request.site, &request.summary.replace('\n', "; ")])
                );
            }
        }
        Action::Approve { id, always, answer } => {
            consent
                .answer(&id, Answer { verdict: if always { Verdict::Always } else { Verdict::Once }, text: answer })?;
        }
        Action::Deny { id } => consent.answer(&id, Answer { verdict: Verdict::Deny, text: None })?,
        Action::Grants { json: true } => say!("{}", json!(consent.grants()?)),
        Action::Grants { json: false } => {
            consent
                .grants()?
                .iter()
                .for_each(|grant| say!("{}", columns(&[&grant.agent, &grant.site, &grant.describe()])));
        }
        Action::Revoke { agent, site } => {
            let grants: Vec<_> =
                consent.grants()?.into_iter().filter(|grant| grant.agent == agent && grant.site == site).collect();
            if grants.is_empty() {
                return Err("that agent has no grant on that site. `tabrein grants` lists those that there are.".into());
            }
            grants.iter().try_for_each(|grant| consent.revoke(grant))?;
        }
        Action::Activity { json: true, follow: false } => {
            say!("{}", Activity::new(home).events()?.iter().map(as_json).collect::<Value>());
        }
        Action::Activity { json, follow } => print_activity(&Activity::new(home), json, follow)?,
    }
    Ok(Exit::Done)
}

/// Words from an agent or a page must not steer the terminal.
fn columns(cells: &[&str]) -> String {
    let is_control = |character: char| {
        character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    cells.iter().map(|cell| cell.replace(is_control, " ")).collect::<Vec<_>>().join("\t")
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
