//! The one way from a client's call to a tool: check, gate, queue, run, record.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use serde_json::Value;
use tabrein_guard::gate::{self, TabFacts};
use tabrein_protocol::{Access, Call, Code, Reply, Request, ToolError};
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use crate::agents::Agent;
use crate::fault::{Outcome, refuse};
use crate::host::Host;
use crate::job::{Caller, Job};
use crate::tools;

const QUEUE_LIMIT: Duration = Duration::from_secs(15);
const CALL_LIMIT: Duration = Duration::from_secs(46);

pub async fn run(
    host: Rc<Host>,
    agent: Rc<Agent>,
    tool: &str,
    args: Value,
    cancelled: CancellationToken,
) -> Result<Reply, ToolError> {
    let request = Request::parse(tool, args)?;
    let (tool, start) = (request.tool, Instant::now());
    let answer = async {
        let rules = host.rules()?;
        gate::admit(&rules.settings, tool.access, TabFacts { held_by: None, opened_by_caller: true })?;
        let caller =
            Caller { host: host.clone(), agent, rules, access: tool.access, cancelled, start, acted: Cell::new(false) };
        host.while_busy(once(&caller, request)).await
    };
    let answer = answer.await;
    let outcome = answer.as_ref().map_or_else(|error| error.code.to_string(), |_| "ok".to_owned());
    tracing::info!(tool = tool.name, outcome, ms = start.elapsed().as_millis(), "call");
    answer
}

/// Runs the request, unless its `request_id` says that it has run.
async fn once(caller: &Caller, request: Request) -> Result<Reply, ToolError> {
    let Caller { host, agent, rules, .. } = caller;
    let Some(id) = request.request_id.clone() else { return in_time(caller, request).await };
    let earlier = host.records.begin(&host.link, &agent.name, &id, &request).await;
    if let Some(answer) = earlier.map_err(|fault| fault.explain(&rules.redactor))? {
        return answer;
    }
    let answer = in_time(caller, request).await;
    host.records.finish(&host.link, &agent.name, &id, (answer.is_ok() || caller.acted.get()).then_some(&answer)).await;
    answer
}

async fn in_time(caller: &Caller, request: Request) -> Result<Reply, ToolError> {
    let outcome = match timeout(CALL_LIMIT, in_turn(caller, request)).await {
        Ok(outcome) => outcome,
        Err(_) if caller.acted.get() => Err(ToolError::outcome_unknown("the call ran out of time").into()),
        Err(_) => refuse(Code::Timeout, "the call ran out of time before it did anything. Call again."),
    };
    _ = caller.host.ref_numbers.reserve(&caller.host.link).await;
    outcome.map_err(|fault| fault.explain(&caller.rules.redactor))
}

async fn in_turn(caller: &Caller, request: Request) -> Outcome<Reply> {
    let tab = request
        .tab
        .as_deref()
        .map(|handle| caller.host.tabs.by_handle(handle).ok_or_else(|| ToolError::no_such_tab(handle)));
    let call = match request.call {
        Call::ListTabs(args) => return tools::list_tabs(caller, args).await,
        Call::OpenTab(args) => return tools::open_tab(caller, args, tab.transpose()?).await,
        call => call,
    };
    let tab = tab.unwrap_or_else(|| Err(ToolError::no_such_tab("")))?;
    let job = Job { caller, tab: tab.clone(), access: caller.access };
    job.check()?;
    if caller.access == Access::Read {
        if tab.is_held_by(&caller.agent) {
            tab.lease_to(&caller.agent);
        }
        return tools::on_tab(&job, call).await;
    }
    let turn = caller.cancelled.run_until_cancelled(timeout(QUEUE_LIMIT, tab.queue.lock())).await;
    job.check()?;
    let Some(Ok(_turn)) = turn else {
        return refuse(
            Code::TabBusy,
            "an earlier action in this tab is still running, so this one was dropped. Call again.",
        );
    };
    job.take_lease();
    let outcome = tools::on_tab(&job, call).await;
    if !caller.cancelled.is_cancelled() {
        job.take_lease();
    }
    outcome
}
