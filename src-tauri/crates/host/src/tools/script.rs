//! `run_javascript`. Code can spell a value in ways that no mask knows, so it and a password never share a document.

use std::time::Duration;

use tabrein_guard::{Redactor, gate};
use tabrein_page::budget::fit;
use tabrein_page::quote;
use tabrein_protocol::script::PrivateValues;
use tabrein_protocol::toolbox::Evaluated;
use tabrein_protocol::tools::RunJavascript;
use tabrein_protocol::worker::{Evaluate, Failure, Interrupt};
use tabrein_protocol::{Code, Raw, Reply, ToolError};

use crate::action::Action;
use crate::fault::{Fault, Outcome, refuse};
use crate::job::Job;
use crate::listing::{clipped, json_line};

const DEFAULT_MS: u32 = 10_000;
const MAX_MS: u32 = 30_000;
/// A call that waited for the user has less time left, and stopping a loop takes some too.
const LAST_MOMENT: Duration = Duration::from_secs(40);
const MAX_ERROR_CHARS: usize = 1000;

pub async fn run_javascript(job: &Job<'_>, args: RunJavascript) -> Outcome<Reply> {
    if args.code.trim().is_empty() {
        return refuse(Code::BadRequest, "`code` is empty. Give an expression, such as document.title.");
    }
    gate::admit_input(&args.code)?;
    let mut action = Action::start(job).await?;
    if !action.trusted {
        return Err(Failure::Detached.into());
    }
    job.admit_frame(&action.seen, 0)?;
    let mut private = job.secrecy(&action.seen.state).await?;
    if private.secret_typed {
        let why = "a stored secret has been typed into this page, so no code runs in it. Go on to the next page first.";
        return refuse(Code::ProtectedField, why);
    }
    if private.filled && gate::admit_protected_field(job.settings(), &action.seen.site(0)).is_err() {
        return refuse(
            Code::ProtectedField,
            "a password, one-time-code or card field of this page holds a value, so no code runs in it. Use the other \
             tools here, or ask the user to list the site under sites.passwords.",
        );
    }
    let document = action.seen.document(0).to_string();
    job.script(&document, PrivateValues { scripting: true }).await?;
    action.watch(0).await?;
    let left = LAST_MOMENT.saturating_sub(job.caller.began.elapsed()).as_millis() as u32;
    let limit_ms = args.timeout_ms.unwrap_or(DEFAULT_MS).min(MAX_MS).min(left).max(100);
    let evaluated = match job.act(Evaluate { tab: job.id(), document, code: args.code, limit_ms }).await {
        Ok(evaluated) => evaluated,
        Err(dialog @ Fault::Browser(Failure::Dialog(_))) => {
            action.done.push("the code waits at a dialog, and its result is lost".to_owned().into());
            return action.finish(Err(dialog)).await;
        }
        Err(Fault::Browser(Failure::Detached | Failure::Other(_) | Failure::NoTab)) => {
            return Err(ToolError::outcome_unknown("the browser broke off while the code ran").into());
        }
        Err(fault) => return Err(fault),
    };
    // A loop that the code put into a timer begins only now.
    let mut settled = action.settle().await;
    if matches!(settled, Err(Fault::Browser(Failure::Unresponsive))) && job.send(Interrupt { tab: job.id() }).await? {
        action
            .done
            .push("note: the page hung afterwards, so the script that it was running was stopped".to_owned().into());
        settled = Ok(());
    }
    private.values.extend(job.secrecy(&action.seen.state).await.unwrap_or_default().values);
    let redactor = job.masking(job.redactor(), &private.values)?;
    let (value, is_cut) = match evaluated {
        Evaluated::Value { json, cut } => match redactor.json(&json) {
            Some(value) => (Ok(value), cut),
            None => (Err("the code ran, but its result cannot be read"), false),
        },
        Evaluated::Nothing => (Err("result: undefined"), false),
        Evaluated::Left => (Err("the page left while the code ran, so there is no result"), false),
        failure => return Err(explain(&failure, limit_ms, &redactor).into()),
    };
    let steps = match settled {
        Err(dialog @ Fault::Browser(Failure::Dialog(_))) => {
            action.done.push("the code opened a dialog afterwards".to_owned().into());
            Err(dialog)
        }
        _ => Ok(()),
    };
    let mut reply = action.finish(steps).await?;
    let line = value.as_ref().map_or_else(|words| (*words).to_owned(), |value| format!("result: {}", json_line(value)));
    // The estimate of tokens is made for prose, and runs low on JSON.
    let shown = fit(std::slice::from_ref(&line), job.room_after(&reply.text) * 3 / 4).concat();
    let is_whole = !is_cut && shown == line;
    let note = if is_whole { "" } else { "\nnote: the result is cut; return a part of it" };
    reply.text = format!("{shown}{note}\n{}", reply.text.trim_start_matches('\n'));
    reply.fields.extend(value.ok().filter(|_| is_whole).map(|value| ("result".to_owned(), value)));
    Ok(reply)
}

fn explain(failure: &Evaluated, limit_ms: u32, redactor: &Redactor) -> ToolError {
    let words = |text: &Raw| quote(&clipped(&redactor.text(text), MAX_ERROR_CHARS));
    match failure {
        Evaluated::Unparsed(error) => Code::ScriptError.because(format!("the code did not run: {}. Correct it.", words(error))),
        Evaluated::Thrown(error) => Code::ScriptError
            .because(format!("the code threw {}. What it did before that stays done; correct the rest.", words(error))),
        Evaluated::Stopped => Code::Timeout.because(format!(
            "the code ran for {limit_ms} ms and was stopped. What it did until then stays done; look for an endless loop."
        )),
        _ => Code::Timeout.because(format!(
            "the code ran, but its promise did not settle within {limit_ms} ms, and may yet. Read the page before you repeat it."
        )),
    }
}

/// Code that has run in a document may still be listening there.
pub async fn admit_secrets(job: &Job<'_>) -> Outcome<()> {
    if job.caller.secrets.is_empty() || !job.secrecy(&job.awake().await?).await?.scripted {
        return Ok(());
    }
    refuse(
        Code::ProtectedField,
        "run_javascript has been used on this page, so no secret is typed into it. Navigate to \"reload\" first.",
    )
}
