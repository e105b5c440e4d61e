//! Presses an element, and makes sure that the press reached it.

use tabrein_page::{Element, Output};
use tabrein_protocol::script::{EndGuard, Guard, Landing, Point, Purpose};
use tabrein_protocol::tools::Button;
use tabrein_protocol::worker::{Failure, InputEvent};
use tabrein_protocol::{Code, Target, ToolError};

use crate::action::Action;
use crate::fault::{Fault, Outcome, refuse};
use crate::resolve::{Found, Use};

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
struct Account {
    /// False if the pointer never got to the element.
    sent: Outcome<bool>,
    landing: Outcome<Landing>,
}

impl Action<'_> {
    /// Clicks a target, and adds `verb` and its name to the steps done.
    pub async fn click(&mut self, target: &Target, why: Use, press: Press, verb: &str) -> Outcome<()> {
        for _ in 0..ATTEMPTS {
            let (found, point) = self.approach(target, why, Purpose::Press).await?;
            let account = self.press(&found, point, press).await?;
            let step = found.name(&self.seen).after(verb);
            if self.has_landed(&found, account, Some(step)).await? {
                return Ok(());
            }
            self.seen = self.job.read().await?;
        }
        keeps_slipping()
    }

    /// Clicks an element as a part of a larger step.
    pub async fn click_element(&mut self, found: &Found) -> Outcome<()> {
        for _ in 0..ATTEMPTS {
            let point = self.aim(found, Purpose::Press).await?.point;
            let account = self.press(found, point, Press::PLAIN).await?;
            if self.has_landed(found, account, None).await? {
                return Ok(());
            }
        }
        keeps_slipping()
    }

    async fn press(&mut self, found: &Found, Point { x, y }: Point, press: Press) -> Outcome<Account> {
        let Element { frame, node } = found.element;
        let document = self.seen.document(frame).clone();
        let job = self.job;
        job.admit_frame(&self.seen, frame)?;
        let (watched, guarded) =
            tokio::join!(self.watch(frame), job.script(&document, Guard { node, exact: found.point.is_none() }));
        guarded?;
        let sent = async {
            watched?;
            if self.trusted && frame != 0 && !self.move_into_frame(&document, x, y).await? {
                return Ok(false);
            }
            let Press { button, count, modifiers } = press;
            self.input(frame, vec![InputEvent::Move { x, y }, InputEvent::Click { x, y, button, count, modifiers }])
                .await?;
            Ok(true)
        };
        Ok(Account { sent: sent.await, landing: job.tidy(&document, EndGuard {}).await })
    }

    /// False if the press did not reach the page at all, so that it is safe to try again.
    async fn has_landed(&mut self, found: &Found, account: Account, step: Option<Output>) -> Outcome<bool> {
        let landed = match (account.sent, account.landing) {
            (Ok(false), _) | (Ok(true), Ok(Landing::Stopped)) => false,
            (Err(Fault::Browser(Failure::Detached)), Ok(Landing::Unseen | Landing::Stopped)) => {
                self.trusted = false;
                false
            }
            // Chrome let go between the press and the release, as when a password manager adds its frame on focus.
            (Err(Fault::Browser(Failure::Detached)), Ok(Landing::Pressed)) => {
                self.trusted = false;
                let Point { x, y } = self.aim(found, Purpose::See).await?.point;
                self.input(found.element.frame, vec![InputEvent::Release { x, y }]).await?;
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
                self.done.extend(step);
                return Err(dialog);
            }
            (Err(fault), _) => return Err(fault),
        };
        self.done.extend(step.filter(|_| landed));
        Ok(landed)
    }
}

fn keeps_slipping() -> Outcome<()> {
    refuse(
        Code::NotActionable,
        "something else gets under the pointer each time it comes near, so nothing was clicked. Take a screenshot to \
         see what, or use press_key on the element.",
    )
}
