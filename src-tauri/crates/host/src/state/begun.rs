//! An action that cannot be undone, which the user has allowed, and whose confirmation may yet come.

use std::rc::Rc;
use std::time::{Duration, Instant};

use tabrein_guard::irreversible::Judgement;
use tabrein_page::{Element, Page};
use tabrein_protocol::Irreversible;

const LIMIT: Duration = Duration::from_secs(300);

pub struct Begun {
    pub site: Option<String>,
    pub kinds: Vec<Irreversible>,
    pub control: String,
    pub amounts: Vec<String>,
    /// The page before it, unless it was begun by loading an address.
    pub page: Option<Rc<Page>>,
    pub at: Instant,
}

impl Begun {
    /// Whether this only confirms it. `control` is the page now and the element, unless it is the browser's dialog.
    pub fn is_confirmed_by(
        &self,
        site: Option<&str>,
        judgement: &Judgement,
        control: Option<(&Page, Element)>,
    ) -> bool {
        let was_there = control.zip(self.page.as_ref()).is_some_and(|((page, element), before)| {
            let subject = before.same_as(page, element);
            before.reachable_controls().any(|known| Some(known) == subject) && judgement.control == self.control
        });
        let is_allowed = |kind: &Irreversible| self.kinds.contains(kind);
        // "Send 900 EUR?" confirms a payment.
        let is_same_kind = judgement.kinds.iter().any(is_allowed)
            && judgement.kinds.iter().all(|kind| is_allowed(kind) || *kind == Irreversible::Send);
        let has_new_amount = self.kinds.contains(&Irreversible::Pay)
            && !self.amounts.is_empty()
            && judgement.amounts.iter().any(|amount| !self.amounts.contains(amount));
        let is_recent = self.site.as_deref() == site && self.at.elapsed() < LIMIT;
        judgement.is_confirmation && is_recent && is_same_kind && !was_there && !has_new_amount
    }

    /// A deletion may be confirmed by typing a name. In anything else, typing changes what the user was shown.
    pub fn outlasts_typing(&self) -> bool {
        self.kinds == [Irreversible::Delete]
    }
}
