//! Runs a batch. It is admitted once as a whole; then each step goes to its own host, and passes that gate like any call.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};
use tabrein_page::budget;
use tabrein_protocol::tools::{Batch, Step};
use tabrein_protocol::{Access, Code, Reply, Request, ToolError};
use tokio::time::Instant;

use crate::Client;

const MAX_STEPS: usize = 50;
/// No step starts with less of the call's time than this.
const STEP_TIME: Duration = Duration::from_secs(5);
const EXPECT_MS: u64 = 4000;
/// After this the user may have looked away, and is told of the end.
const LONG: Duration = Duration::from_secs(15);

type Answer = Result<Reply, ToolError>;

impl Client {
    pub(crate) async fn batch(&self, request: &Request, batch: &Batch, args: Value, deadline: Instant) -> Answer {
        check(batch)?;
        self.send(request, args, false, deadline).await?;
        let start = Instant::now();
        let run = async |index: usize, earlier: &[Answer]| {
            let id = request.request_id.as_ref().map(|id| format!("{id}#{index}"));
            self.step(&batch.calls[index], earlier, id, deadline).await
        };
        let mut answers = Vec::new();
        if batch.parallel {
            answers = join_all((0..batch.calls.len()).map(|index| run(index, &[]))).await;
        }
        let goes_on = |answers: &[Answer]| {
            answers.iter().all(|answer| match answer {
                Err(error) => batch.keep_going && error.code != Code::Paused,
                Ok(_) => true,
            })
        };
        while answers.len() < batch.calls.len() && goes_on(&answers) {
            answers.push(run(answers.len(), &answers).await);
        }
        if start.elapsed() > LONG {
            self.announce_long_batch().await;
        }
        account(batch, answers, self.settings().map_or(8000, |settings| settings.limits.reply_tokens))
    }

    async fn step(&self, step: &Step, earlier: &[Answer], id: Option<String>, deadline: Instant) -> Answer {
        if Instant::now() + STEP_TIME > deadline {
            return Err(
                Code::Timeout.because("the batch ran out of time before this step. Send the rest as a new one.")
            );
        }
        let mut args = Value::from(step.args.clone());
        if let Some(number) = step_named(step) {
            let opened =
                |reply: &Reply| reply.fields.get("opened").map(|tabs| &tabs[0]).or(reply.fields.get("tab")).cloned();
            let tab = earlier[number - 1].as_ref().ok().and_then(opened);
            args["tab"] =
                tab.ok_or_else(|| Code::NoSuchTab.because(format!("call {number} gave no tab. See its outcome.")))?;
        }
        let request = Request::parse(&step.tool, args.clone())?;
        if let Some(id) = id.filter(|_| request.tool.access.writes() && request.request_id.is_none()) {
            args["request_id"] = id.into();
        }
        let reply = self.send(&request, args, true, deadline).await?;
        let Some(text) = &step.expect else { return Ok(reply) };
        let tab = reply.fields.get("tab").cloned().or(request.tab.map(Value::from));
        let wait = json!({ "tab": tab, "text": text, "timeout_ms": EXPECT_MS });
        match self.send(&Request::parse("wait_for", wait.clone())?, wait, true, deadline).await {
            Ok(found) => Ok(Reply { text: format!("{}\n{}", reply.text, found.text), ..reply }),
            Err(error) => Err(error
                .code
                .because(format!("the step ran, but its expected text did not appear. It said:\n{}", reply.text))),
        }
    }
}

/// The number in `"tab": "$1"`.
fn step_named(step: &Step) -> Option<usize> {
    step.args.get("tab")?.as_str()?.strip_prefix('$')?.parse().ok()
}

/// A mistake in any step keeps all of them from running.
fn check(batch: &Batch) -> Result<(), ToolError> {
    if !(1..=MAX_STEPS).contains(&batch.calls.len()) {
        return Err(Code::BadRequest.because(format!("a batch has 1 to {MAX_STEPS} calls. Split it, or add one.")));
    }
    for (number, step) in (1..).zip(&batch.calls) {
        let refuse = |cause: &str| Code::BadRequest.because(format!("no step ran, because of call {number}: {cause}"));
        let request = Request::parse(&step.tool, step.args.clone().into()).map_err(|error| refuse(&error.message))?;
        if request.tool.access == Access::Steps {
            return Err(refuse("a batch cannot hold a batch. List its calls in this one."));
        }
        if step_named(step).is_some_and(|named| batch.parallel || named == 0 || named >= number) {
            return Err(refuse("\"$N\" names an earlier call of a batch that is not parallel. Correct it."));
        }
        if step.expect.is_some() && request.tab.is_none() && step.tool != "open_tab" {
            return Err(refuse("`expect` needs a call with a tab. Leave it out."));
        }
    }
    Ok(())
}

/// What each step came to. If any failed, so does the batch, with the first one's code.
fn account(batch: &Batch, answers: Vec<Answer>, tokens: usize) -> Answer {
    let texts: Vec<_> = answers
        .iter()
        .map(|answer| answer.as_ref().map_or_else(ToString::to_string, |reply| reply.text.clone()))
        .collect();
    let share = fair_share(
        texts.iter().map(|text| budget::tokens(text)).collect(),
        tokens.saturating_sub(25 * batch.calls.len()),
    );
    let entry = |(index, step): (usize, &Step)| match (answers.get(index), texts.get(index)) {
        (Some(answer), Some(text)) => {
            format!(
                "step {} {} {}\n{}",
                index + 1,
                step.tool,
                if answer.is_ok() { "done" } else { "failed" },
                shortened(text, share)
            )
        }
        _ => format!("step {} {} not run", index + 1, step.tool),
    };
    let text = batch.calls.iter().enumerate().map(entry).collect::<Vec<_>>().join("\n");
    let failures = || answers.iter().filter_map(|answer| answer.as_ref().err());
    if let Some(error) = failures().find(|error| error.code == Code::OutcomeUnknown).or(failures().next()) {
        return Err(error.code.because(format!("not every step was done. Go on from these outcomes:\n{text}")));
    }
    let replies: Vec<_> = answers.into_iter().flatten().collect();
    let steps: Value = replies.iter().map(|reply| Value::from(reply.fields.clone())).collect();
    Ok(Reply {
        image: replies.into_iter().rev().find_map(|reply| reply.image),
        ..Reply::text(text).with("steps", steps)
    })
}

/// The most that each may have so that all fit: what a short one leaves over goes to the longer ones.
fn fair_share(mut costs: Vec<usize>, mut left: usize) -> usize {
    costs.sort_unstable();
    for (index, &cost) in costs.iter().enumerate() {
        let share = left / (costs.len() - index);
        if cost > share {
            return share;
        }
        left -= cost;
    }
    usize::MAX
}

fn shortened(text: &str, tokens: usize) -> String {
    if budget::tokens(text) <= tokens {
        return text.to_owned();
    }
    let mut spent = 0;
    let kept = text.lines().take_while(|line| {
        spent += budget::tokens(line) + 1;
        spent <= tokens
    });
    kept.chain(["note: cut to fit; read_page gives the rest"]).collect::<Vec<_>>().join("\n")
}
