//! The one way from a client's call to a tool: check, gate, ask, queue, run, record.

use std::panic::AssertUnwindSafe;
use std::rc::Rc;
use std::time::Duration;

use futures_util::FutureExt;
use serde_json::Value;
use tabrein_guard::gate::{self, TabFacts};
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{Access, Call, Code, Reply, Request, ToolError};
use tabrein_settings::Timeouts;
use tokio::sync::OwnedMutexGuard;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::agents::Agent;
use crate::fault::{Fault, Outcome, refuse};
use crate::host::Host;
use crate::job::{Caller, Job};
use crate::records::Beginning;
use crate::{consent, tools};

const CALL_LIMIT: Duration = Duration::from_secs(46);

pub async fn run(
    host: Rc<Host>,
    agent: Rc<Agent>,
    tool: &str,
    args: Value,
    planned: bool,
    spent: Duration,
    cancelled: CancellationToken,
) -> Result<Reply, ToolError> {
    if let Some(mismatch) = host.browser.mismatch.as_ref().filter(|mismatch| mismatch.fatal) {
        return Err(Code::NotConnected.because(&mismatch.advice));
    }
    let request = Request::parse(tool, args)?;
    let (tool, access, start) = (request.tool, request.access(), Instant::now());
    let mut site = String::new();
    let answer = async {
        let settings = &host.rules(&agent)?.settings;
        gate::admit_tool(settings, tool)?;
        gate::admit(settings, access, TabFacts { held_by: None, opened_by_caller: true })?;
        agent.count_call(settings.limits.calls_per_second)?;
        let paused = host.until_paused.borrow().clone();
        let secrets = host.unlock(&request.call.secrets()).await?;
        let (host, agent, rules) = (host.clone(), agent.clone(), host.rules(&agent)?);
        let (acted, noted_site) = Default::default();
        let began = start.checked_sub(spent).unwrap_or(start);
        let caller = Caller {
            host,
            agent,
            rules,
            access,
            secrets,
            planned,
            cancelled,
            paused,
            start,
            began,
            acted,
            site: noted_site,
        };
        let answer = caller.host.while_busy(once(&caller, request)).await;
        site = caller.site.take().unwrap_or_default();
        answer
    };
    let answer = answer.await;
    let outcome = answer.as_ref().map_or_else(|error| error.code.to_string(), |_| "ok".to_owned());
    tracing::info!(tool = tool.name, outcome, ms = start.elapsed().as_millis(), "call");
    if let Err(error) = host.activity.record(&agent.name, tool.name, &site, &outcome) {
        tracing::warn!(%error, "the activity log misses a call");
    }
    answer
}

/// Runs the request, unless its `request_id` says that it has run.
async fn once(caller: &Caller, request: Request) -> Result<Reply, ToolError> {
    let Caller { host, agent, rules, .. } = caller;
    let Some(id) = request.request_id.clone() else { return in_time(caller, request, None).await };
    let number = match host.records.begin(&agent.name, &id, &request).await {
        Ok(Beginning::New(number)) => number,
        Ok(Beginning::Repeat(answer)) => return answer,
        Err(fault) => return Err(fault.explain(&rules.redactor)),
    };
    let answer = in_time(caller, request, Some(number)).await;
    host.records.finish(&host.link, number, (answer.is_ok() || caller.acted.get()).then_some(&answer)).await;
    answer
}

/// `record` is the request's number, if it has a `request_id`.
async fn in_time(caller: &Caller, request: Request, record: Option<u64>) -> Result<Reply, ToolError> {
    let host = &caller.host;
    let step = tools::Step::of(caller, &request);
    let outcome =
        timeout_at(caller.began + CALL_LIMIT, AssertUnwindSafe(dispatch(caller, request, record)).catch_unwind()).await;
    let answer = match (outcome, caller.acted.get()) {
        (Ok(Ok(outcome)), _) => outcome.map_err(|fault| fault.explain(&caller.rules.redactor)),
        (Ok(Err(_)), true) => Err(ToolError::outcome_unknown("Tabrein failed during the call")),
        (Ok(Err(_)), false) => Err(Code::Internal.because("Tabrein failed before it did anything. Try another way.")),
        (Err(_), true) => Err(ToolError::outcome_unknown("the call ran out of time")),
        (Err(_), false) => Err(Code::Timeout.because("the call ran out of time before it did anything. Call again.")),
    };
    if let (Some(step), Ok(reply)) = (step, &answer) {
        step.keep(caller, reply);
    }
    if !answer.as_ref().is_err_and(|error| error.code == Code::NotConnected) {
        _ = tokio::join!(host.ref_numbers.reserve(&host.link), host.tabs.save(&host.link));
    }
    answer.map_err(|error| match (error.code, &host.browser.mismatch) {
        (Code::NotConnected, _) if caller.acted.get() => {
            // The lines after the first name the steps that were done.
            let steps = error.message.find('\n').map_or("", |end| &error.message[end..]);
            let unknown = ToolError::outcome_unknown("the browser stopped answering during the call");
            unknown.code.because(unknown.message + steps)
        }
        (Code::Internal, Some(mismatch)) => error.code.because(format!("{} Also, {}", error.message, mismatch.advice)),
        _ => error,
    })
}

async fn dispatch(caller: &Caller, request: Request, record: Option<u64>) -> Outcome<Reply> {
    // For a tool that opens or asks, the tab is only looked at.
    let only_looks = matches!(request.call, Call::OpenTab(_) | Call::Batch(_));
    let job =
        request.tab.as_deref().map(|handle| caller.job(handle, if only_looks { Access::Read } else { caller.access }));
    let job = job.transpose()?;
    job.as_ref().map(Job::check).transpose()?;
    job.iter().for_each(|job| job.tab.visit(&caller.agent));
    tools::prepare(caller, &request.call).await?;
    let mut approved = None;
    consent::obtain(caller, &request, job.as_ref(), &mut approved).await?;
    let queued = job.as_ref().filter(|job| job.access.writes());
    let _turn = match queued {
        Some(job) => {
            let turn = take_turn(job, &request.call).await?;
            // The writes before this one may have taken the tab to another page or site.
            consent::obtain(caller, &request, Some(job), &mut approved).await?;
            Some(turn)
        }
        None => None,
    };
    // The admission of a batch does nothing: its steps have records of their own.
    if let Some(number) = record.filter(|_| caller.access != Access::Steps) {
        caller.host.records.note_start(&caller.host.link, number).await?;
    }
    match (request.call, job) {
        (Call::ListTabs(args), _) => tools::list_tabs(caller, args).await,
        (Call::OpenTab(args), source) => tools::open_tab(caller, args, source).await,
        (Call::ArrangeTabs(args), _) => tools::arrange_tabs(caller, args).await,
        (Call::AskUser(args), job) => tools::ask_user(caller, args, job).await,
        (Call::Bookmarks(args), _) => tools::bookmarks(caller, args).await,
        (Call::Extensions(args), _) => tools::extensions(caller, args).await,
        (Call::Record(args), _) => tools::record(caller, &args),
        (Call::Batch(args), first) => tools::admit_batch(args, first).await,
        (call, Some(job)) if caller.access == Access::Read => {
            if job.tab.is_held_by(&caller.agent) {
                job.tab.lease_to(&caller.agent);
            }
            tools::on_tab(&job, call).await
        }
        (call, Some(job)) => write(&job, request.tool.name, call).await,
        (_, None) => Err(ToolError::no_such_tab("").into()),
    }
}

/// Writes in one tab run in the order in which they came.
async fn take_turn(job: &Job<'_>, call: &Call) -> Outcome<OwnedMutexGuard<()>> {
    let turn = tokio::select! {
        turn = timeout(Timeouts::get().queue, job.tab.queue.clone().lock_owned()) => turn.ok(),
        () = job.caller.interrupted() => None,
        () = job.stopped.cancelled() => None,
    };
    job.check()?;
    let Some(turn) = turn else {
        return refuse(
            Code::TabBusy,
            "an earlier action in this tab is still running, so this one was dropped. Call again.",
        );
    };
    // Writes that waited behind one that found the page hung do not each wait as long again.
    let is_cure = matches!(call, Call::Navigate(_) | Call::CloseTab(_));
    if !is_cure && job.tab.hung.get().is_some_and(|found| found > job.caller.start) {
        return Err(Failure::Unresponsive.into());
    }
    Ok(turn)
}

async fn write(job: &Job<'_>, tool: &'static str, call: Call) -> Outcome<Reply> {
    job.check()?;
    let _acting = job.acting(tool);
    let outcome = tools::on_tab(job, call).await;
    let is_hung = match &outcome {
        Err(Fault::Tool(error)) => matches!(error.code, Code::PageUnresponsive | Code::OutcomeUnknown),
        outcome => matches!(outcome, Err(Fault::Browser(Failure::Unresponsive))),
    };
    job.tab.hung.set(is_hung.then(Instant::now));
    outcome
}
