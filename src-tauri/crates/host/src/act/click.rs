//! Presses an element, and makes sure that the press reached it.

use tabrein_page::{Element, Output};
use tabrein_protocol::script::{EndGuard, Guard, Landing, Point, Purpose};
use tabrein_protocol::tools::Button;
use tabrein_protocol::worker::{Failure, InputEvent};
use tabrein_protocol::{Code, Target, ToolError};

use crate::act::action::Action;
use crate::act::pointer::{aim, approach, move_into_frame};
use crate::act::user::yield_to_user;
use crate::browser::error::{Fault, Outcome, refuse};
use crate::read::target::{Found, Use};

const ATTEMPTS: usize = 3;

#[derive(Clone, Copy)]
pub struct Press {
    pub button: Button,
    pub count: u8,
    pub modifiers: u8,
}

impl Press {
    pub const PLAIN: Self = Self { button: Button::Left, count: 1, modifiers: 0 };
}

/// A press as the worker and the document tell of it.
struct PressReport {
    /// False if the pointer never got to the element.
    sent: Outcome<bool>,
    landing: Outcome<Landing>,
}

/// Clicks a target, and adds `verb` and its name to the steps done.
pub async fn click_target(action: &mut Action<'_>, target: &Target, why: Use, press: Press, verb: &str) -> Outcome<()> {
    for _ in 0..ATTEMPTS {
        let (found, point) = approach(action, target, why, Purpose::Press).await?;
        let report = press_at(action, &found, point, press).await?;
        let step = action.name_of(found.element).with_prefix(verb);
        if has_landed(action, &found, report, Some(step)).await? {
            return Ok(());
        }
        action.read_again().await?;
    }
    keeps_missing()
}

/// Clicks an element as a part of a larger step.
pub async fn click_element(action: &mut Action<'_>, found: &Found) -> Outcome<()> {
    for _ in 0..ATTEMPTS {
        let point = aim(action, found, Purpose::Press).await?.point;
        let report = press_at(action, found, point, Press::PLAIN).await?;
        if has_landed(action, found, report, None).await? {
            return Ok(());
        }
    }
    keeps_missing()
}

async fn press_at(action: &mut Action<'_>, found: &Found, Point { x, y }: Point, press: Press) -> Outcome<PressReport> {
    let Element { frame, node } = found.element;
    let document = action.snapshot().document(frame).clone();
    let context = action.context;
    action.admit_frame(frame)?;
    yield_to_user(action, found.element).await?;
    let (watched, guarded) =
        tokio::join!(action.watch(frame), context.script(&document).send(Guard { node, exact: found.point.is_none() }));
    guarded?;
    let sent = async {
        watched?;
        if action.is_trusted() && frame != 0 && !move_into_frame(action, &document, x, y).await? {
            return Ok(false);
        }
        let Press { button, count, modifiers } = press;
        action
            .input(frame, vec![InputEvent::Move { x, y }, InputEvent::Click { x, y, button, count, modifiers }])
            .await?;
        Ok(true)
    };
    Ok(PressReport { sent: sent.await, landing: context.script(&document).follow_up(EndGuard {}).await })
}

/// False if the press did not reach the page at all, so that it is safe to try again.
async fn has_landed(
    action: &mut Action<'_>,
    found: &Found,
    report: PressReport,
    step: Option<Output>,
) -> Outcome<bool> {
    let landed = match (report.sent, report.landing) {
        (Ok(false), _) | (Ok(true), Ok(Landing::Stopped)) => false,
        (Err(Fault::Browser(Failure::Detached)), Ok(Landing::Unseen | Landing::Stopped)) => {
            action.use_dom_events();
            false
        }
        // Chrome let go between the press and the release, as when a password manager adds its frame on focus.
        (Err(Fault::Browser(Failure::Detached)), Ok(Landing::Pressed)) => {
            action.use_dom_events();
            let Point { x, y } = aim(action, found, Purpose::See).await?.point;
            action.input(found.element.frame, vec![InputEvent::Release { x, y }]).await?;
            true
        }
        (Err(Fault::Browser(Failure::Detached)), Ok(Landing::Clicked))
        | (Ok(true), Ok(Landing::Pressed | Landing::Clicked)) => true,
        (Ok(true), Ok(Landing::Unseen)) => {
            return Err(ToolError::outcome_unknown("the element's own document did not see the press").into());
        }
        // The document cannot say: it has left, or shows a dialog, and only the click can have done that.
        (Ok(true), Err(_)) => true,
        (Err(dialog @ Fault::Browser(Failure::Dialog(_))), _) => {
            if let Some(step) = step {
                action.add_step(step);
            }
            return Err(dialog);
        }
        (Err(fault), _) => return Err(fault),
    };
    if let Some(step) = step.filter(|_| landed) {
        action.add_step(step);
    }
    Ok(landed)
}

fn keeps_missing() -> Outcome<()> {
    refuse(
        Code::NotActionable,
        "something else gets under the pointer each time it comes near, so nothing was clicked. Take a screenshot to \
         see what, or use press_key on the element.",
    )
}
