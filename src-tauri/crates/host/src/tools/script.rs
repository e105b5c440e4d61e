//! `run_javascript`. Code can spell a value in ways that no mask knows, so it and a password never share a document.

use std::time::Duration;

use async_trait::async_trait;
use tabrein_guard::{Redactor, gate};
use tabrein_messages::message;
use tabrein_page::budget::fit;
use tabrein_page::{Element, quote};
use tabrein_protocol::script::PrivateValues;
use tabrein_protocol::toolbox::Evaluated;
use tabrein_protocol::tools::RunJavascript;
use tabrein_protocol::worker::{Evaluate, Failure, Interrupt};
use tabrein_protocol::{Code, Raw, Reply, ToolError};

use crate::act::action::Action;
use crate::act::guards::ask_before_content;
use crate::browser::error::{Fault, Outcome, refuse};
use crate::read::private_fields::{masking_redactor, private_fields};
use crate::reply::lists::{clipped, json_line, tokens_left};
use crate::tools::handler::{Handler, Policy, Scope, Targets};
use crate::tools::words::{Occasion, Words};

const DEFAULT_MS: u32 = 10_000;
const MAX_MS: u32 = 30_000;
/// A call that waited for the user has less time left, and stopping a loop takes some too.
const LAST_MOMENT: Duration = Duration::from_secs(40);
const MAX_CODE_CHARS: usize = 100_000;
const MAX_ERROR_CHARS: usize = 1000;

#[async_trait(?Send)]
impl Handler for RunJavascript {
    fn targets(&self) -> Targets<'_> {
        Targets { content: Some(vec![self.code.clone()]), ..Targets::default() }
    }

    fn policy(&self) -> Policy {
        Policy { runs_code: true, ..Policy::default() }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        // Code is shown as it is, and so may hold what the history must not.
        if words.occasion == Occasion::Asking { code_summary(&self.code).text() } else { words.say(message!("do-run")) }
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        if self.code.trim().is_empty() {
            return refuse(Code::BadRequest, "`code` is empty. Give an expression, such as document.title.");
        }
        gate::admit_input(&self.code)?;
        let mut action = Action::start(context).await?;
        if !action.is_trusted() {
            return Err(Failure::Detached.into());
        }
        action.admit_frame(0)?;
        let top = Element { frame: 0, node: 0 };
        while ask_before_content(&mut action, top, || code_summary(&self.code)).await? {}
        let mut private = private_fields(context, &action.snapshot().state).await?;
        if private.secret_typed {
            let why =
                "a stored secret has been typed into this page, so no code runs in it. Go on to the next page first.";
            return refuse(Code::ProtectedField, why);
        }
        if private.filled && gate::admit_protected_field(context.settings(), &action.snapshot().site(0)).is_err() {
            return refuse(
                Code::ProtectedField,
                "a password, one-time-code or card field of this page holds a value, so no code runs in it. \
                 Use the other tools here, or ask the user to list the site under sites.passwords.",
            );
        }
        let document = action.snapshot().document(0).to_string();
        context.script(&document).send(PrivateValues { scripting: true }).await?;
        action.watch(0).await?;
        let left = LAST_MOMENT.saturating_sub(context.call.began.elapsed()).as_millis() as u32;
        let limit_ms = self.timeout_ms.unwrap_or(DEFAULT_MS).min(MAX_MS).min(left).max(100);
        let evaluated =
            match context.act(Evaluate { tab: context.tab_id(), document, code: self.code.clone(), limit_ms }).await {
                Ok(evaluated) => evaluated,
                Err(dialog @ Fault::Browser(Failure::Dialog(_))) => {
                    action.add_step("the code waits at a dialog, and its result is lost".to_owned().into());
                    return action.finish(Err(dialog)).await;
                }
                Err(Fault::Browser(Failure::Detached | Failure::Other(_) | Failure::NoTab)) => {
                    return Err(ToolError::outcome_unknown("the browser broke off while the code ran").into());
                }
                Err(fault) => return Err(fault),
            };
        // A loop that the code put into a timer begins only now.
        let mut settled = action.settle().await;
        if matches!(settled, Err(Fault::Browser(Failure::Unresponsive)))
            && context.send(Interrupt { tab: context.tab_id() }).await?
        {
            action.add_step(
                "note: the page hung afterwards, so the script that it was running was stopped".to_owned().into(),
            );
            settled = Ok(());
        }
        private.values.extend(private_fields(context, &action.snapshot().state).await.unwrap_or_default().values);
        let redactor = masking_redactor(context, context.redactor(), &private.values)?;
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
                action.add_step("the code opened a dialog afterwards".to_owned().into());
                Err(dialog)
            }
            _ => Ok(()),
        };
        let mut reply = action.finish(steps).await?;
        let line =
            value.as_ref().map_or_else(|words| (*words).to_owned(), |value| format!("result: {}", json_line(value)));
        // The estimate of tokens is made for prose, and runs low on JSON.
        let shown = fit(std::slice::from_ref(&line), tokens_left(context, &reply.text) * 3 / 4).concat();
        let is_whole = !is_cut && shown == line;
        let note = if is_whole { "" } else { "\nnote: the result is cut; return a part of it" };
        reply.text = format!("{shown}{note}\n{}", reply.text.trim_start_matches('\n'));
        reply.fields.extend(value.ok().filter(|_| is_whole).map(|value| ("result".to_owned(), value)));
        Ok(reply)
    }
}

fn explain(failure: &Evaluated, limit_ms: u32, redactor: &Redactor) -> ToolError {
    let words = |text: &Raw| quote(&clipped(&redactor.text(text), MAX_ERROR_CHARS));
    match failure {
        Evaluated::Unparsed(error) => {
            Code::ScriptError.because(format!("the code did not run: {}. Correct it.", words(error)))
        }
        Evaluated::Thrown(error) => Code::ScriptError
            .because(format!("the code threw {}. What it did before that stays done; correct the rest.", words(error))),
        Evaluated::Stopped => Code::Timeout.because(format!(
            "the code ran for {limit_ms} ms and was stopped. What it did until then stays done; \
             look for an endless loop."
        )),
        _ => Code::Timeout.because(format!(
            "the code ran, but its promise did not settle within {limit_ms} ms, and may yet. \
             Read the page before you repeat it."
        )),
    }
}

/// Code is the agent's own words, and is not redacted: a mask could hide what it does.
fn code_summary(code: &str) -> tabrein_messages::Message {
    let visible = |c: char| {
        if c.is_ascii_graphic() || c == '\t' { c.to_string() } else { c.escape_debug().to_string() }
    };
    let line = |line: &str| format!("\n| {}", line.chars().map(visible).collect::<String>());
    let lines: String =
        clipped(code, MAX_CODE_CHARS).lines().filter(|line| !line.trim().is_empty()).map(line).collect();
    match code.chars().count() {
        all if all > MAX_CODE_CHARS => message!("do-run-long-code", shown = MAX_CODE_CHARS, all = all, code = lines),
        all => message!("do-run-code", all = all, code = lines),
    }
}
