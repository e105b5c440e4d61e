//! Puts a question to the user, and waits for the answer.

use std::time::Duration;

use tabrein_guard::gate::TabFacts;
use tabrein_protocol::{Access, Code, UserRequest, Verdict};
use tabrein_settings::Timeouts;
use tabrein_store::{Answer, Offer};
use tokio::time::sleep_until;

use crate::browser::error::{Outcome, refuse, store_error};
use crate::gate::context::CallContext;

/// Something to put to the user.
pub struct Question {
    /// The same call about the same things has the same key.
    pub key: String,
    pub request: UserRequest,
    pub offer: Offer,
}

/// `None` if the question was settled another way. An answer that comes after `late` is left for the next call.
pub async fn ask_and_wait(
    call: &CallContext,
    question: &Question,
    late: Duration,
    is_settled: impl Fn() -> bool,
) -> Outcome<Option<Answer>> {
    let consent = &call.host.consent;
    let mut changes = call.host.changes();
    call.host.requests.ask(consent, &question.key, &question.request, &question.offer).map_err(store_error)?;
    call.host.changed();
    loop {
        if let Err(error) = call.check(Access::Read, TabFacts::default()) {
            // A client that gave up may call again and rejoin. After a pause, nothing should stay waiting.
            _ = (error.code == Code::Paused).then(|| consent.withdraw(&question.key));
            return Err(error.into());
        }
        match (call.began.elapsed() < late)
            .then(|| consent.take_answer(&question.key))
            .transpose()
            .map_err(store_error)?
            .flatten()
        {
            Some(Answer { verdict: Verdict::Deny, .. }) => {
                return refuse(
                    Code::Denied,
                    "the user said no. Do not try another way; ask them what they want instead.",
                );
            }
            Some(answer) => return Ok(Some(answer)),
            None if call.began.elapsed() < late && is_settled() => {
                consent.withdraw(&question.key).map_err(store_error)?;
                return Ok(None);
            }
            None => {}
        }
        tokio::select! {
            _ = changes.changed() => {}
            () = call.interrupted() => {}
            () = sleep_until(call.began + Timeouts::get().approval) => {
                let advice = "Make the same call again to go on waiting.";
                let cause = format!("the user has been asked, and nothing has been done. {advice}");
                return refuse(Code::ApprovalPending, cause);
            }
        }
    }
}
