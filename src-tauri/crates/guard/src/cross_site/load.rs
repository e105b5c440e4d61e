//! Whether a page load may carry something of an agent's own making.

/// What the agent last did in the tab, as far as it explains a load.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    #[default]
    Other,
    /// It went back or forward, or reloaded.
    History,
    /// It clicked a link to this domain. Scripts may take that there by another address.
    Link(String),
}

/// A load of a page on `domain`.
pub struct Load<'a> {
    pub domain: &'a str,
    pub cause: &'a Cause,
    /// The tab holds something that the agent made: text that it typed, or an address.
    pub tab_holds_own_content: bool,
    /// It began at an address that a page has shown as a link.
    pub began_at_link: bool,
    /// It began on a site whose private pages the agent has seen.
    pub began_on_private_site: bool,
    pub is_redirected: bool,
    pub is_frame: bool,
    pub is_get: bool,
    /// The agent has written an address on this domain, so that even a link there may be its own.
    pub is_named: bool,
    /// This very address has been held before, and may have stayed in the history.
    pub was_held: bool,
}

impl Load<'_> {
    pub fn may_carry_own_content(&self) -> bool {
        if self.was_held {
            return true;
        }
        if *self.cause == Cause::History && !self.is_redirected && !self.is_frame {
            return false;
        }
        let is_pages_own = match self.is_frame {
            // Pages embed other sites all the time.
            true => !(self.is_redirected && self.began_on_private_site),
            false => self.began_at_link || matches!(self.cause, Cause::Link(domain) if domain == self.domain),
        };
        self.is_named || self.tab_holds_own_content && !(is_pages_own && self.is_get)
    }
}
