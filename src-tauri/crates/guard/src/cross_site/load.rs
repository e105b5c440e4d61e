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
    /// It submitted a form, whose destination on this domain has been judged.
    Form(String),
}

/// A load of a page on `domain`.
pub struct Load<'a> {
    pub domain: &'a str,
    pub cause: &'a Cause,
    /// It comes from a site that the agent has given text or an address of its own.
    pub is_from_written_site: bool,
    /// Its address repeats what the agent has lately typed.
    pub repeats_own_text: bool,
    pub is_by_page: bool,
    /// It began at an address that a page has shown as a link, or on the page that such a link has just led to.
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
        if *self.cause == Cause::History && !(self.is_by_page || self.is_redirected || self.is_frame) {
            return false;
        }
        let is_pages_own = match self.cause {
            Cause::Form(domain) if domain == self.domain => true,
            // Pages embed other sites all the time, and trackers post to frames.
            _ if self.is_frame => !(self.repeats_own_text || self.is_redirected && self.began_on_private_site),
            Cause::Link(domain) if domain == self.domain => self.is_get,
            _ => self.began_at_link && self.is_get,
        };
        self.is_named || self.is_from_written_site && !is_pages_own
    }
}
