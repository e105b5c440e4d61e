//! The wait for what an action started, and the read after it. The worker goes from the one to the other by itself.

use std::cell::RefCell;

use tabrein_protocol::script::Care;
use tabrein_protocol::worker::{Settle, Settled, Wake};

use crate::fault::Outcome;
use crate::job::Job;
use crate::link::{Order, Pending};
use crate::reading::{Seen, Wish};
use crate::survey::Surveying;

/// Both have been ordered.
pub struct Resting<'a> {
    settled: Pending<'a, Settled>,
    surveying: Surveying<'a>,
}

/// The wait is over.
pub struct Rested<'a> {
    pub settled: Settled,
    /// None if there was nothing to wait for.
    pub surveying: Option<Surveying<'a>>,
}

fn wish(passed: &RefCell<Vec<String>>) -> Wish<'_> {
    Wish { care: Care::Looks, passed: Some(passed), ..Wish::default() }
}

impl<'a> Job<'a> {
    pub fn order_rest(&self) -> (Order, Resting<'a>) {
        let (settle, settled) = self.order(Settle { tab: self.id() });
        let (survey, surveying) = self.order_survey(wish(&RefCell::default()), Wake::Never);
        (settle.then(survey), Resting { settled, surveying })
    }

    pub async fn rest(&self) -> Outcome<Rested<'a>> {
        let (order, resting) = self.order_rest();
        self.post(order).await?;
        self.finish_rest(resting).await
    }

    pub async fn finish_rest(&self, Resting { settled, surveying }: Resting<'a>) -> Outcome<Rested<'a>> {
        Ok(Rested { settled: self.receive(settled).await?, surveying: Some(surveying) })
    }

    /// The page, and the lines that the action made it show and that have gone again.
    pub async fn read_rested(&self, surveying: Option<Surveying<'_>>) -> Outcome<(Seen, Vec<String>)> {
        let passed = RefCell::default();
        let survey = match surveying {
            Some(surveying) => {
                // The gate may have closed during the wait.
                self.check()?;
                self.finish_survey(surveying).await?
            }
            None => self.survey(wish(&passed), Wake::Never).await?,
        };
        let seen = self.read_from(survey, wish(&passed)).await?;
        Ok((seen, passed.take()))
    }
}
