//! Applies the site rules, and the user's grants, to what the browser reports at this moment.

use tabrein_guard::Location;
use tabrein_guard::sites::{Standing, Visit, are_open, standing};
use tabrein_protocol::worker::{Dialog, TabInfo};
use tabrein_protocol::{Raw, ToolError};
use tabrein_store::{Grant, Need};

use crate::gate::context::CallContext;

pub struct SiteRules<'a> {
    call: &'a CallContext,
}

impl<'a> SiteRules<'a> {
    pub(super) fn of(call: &'a CallContext) -> Self {
        Self { call }
    }

    pub fn grant(&self, location: &Location, need: Need) -> Grant {
        Grant { agent: self.call.agent.name.clone(), site: location.site().unwrap_or_default(), need, until: None }
    }

    pub fn grant_for(&self, visit: Visit<'_>) -> Grant {
        self.grant(visit.location, if visit.writes { Need::Write } else { Need::Read })
    }

    pub fn holds(&self, wanted: &Grant) -> bool {
        self.call.host.consent.holds(wanted)
    }

    /// By the settings as they are now, and not as they were when the call came.
    pub fn standing(&self, visit: Visit<'_>) -> Standing {
        match self
            .call
            .host
            .rules(&self.call.agent)
            .map_or(Standing::Blocked, |rules| standing(&rules.settings.sites, visit))
        {
            Standing::Ask if self.holds(&self.grant_for(visit)) => Standing::Allowed,
            standing => standing,
        }
    }

    pub fn admit(&self, visit: Visit<'_>) -> Result<(), ToolError> {
        self.standing(visit).admit(visit.writes)
    }

    /// As [`Self::admit`], for the site that the call does its work on.
    pub fn admit_work(&self, location: &Location, shared: bool) -> Result<(), ToolError> {
        self.call.log_site(location);
        self.admit(Visit { location, shared, writes: self.call.writes_on_sites() })
    }

    /// A tab that the user has yet to be asked about is listed, or nobody could ask.
    pub fn may_list(&self, info: &TabInfo) -> bool {
        let visit = Visit { location: &Location::of(&info.url), shared: info.shared, writes: false };
        !self.call.host.tabs.is_excluded(info.id) && standing(&self.call.rules.settings.sites, visit) <= Standing::Ask
    }

    /// The dialog, without its words if its site may not be read.
    pub fn readable_part(&self, dialog: Dialog) -> Dialog {
        let location = Location::of(&dialog.url);
        let is_readable = match location.site() {
            Some(_) => self.admit(Visit { location: &location, shared: true, writes: false }).is_ok(),
            None => are_open(&self.call.rules.settings.sites),
        };
        if is_readable { dialog } else { Dialog { message: Raw::default(), ..dialog } }
    }

    /// Whether the tab's own page may be read.
    pub fn admit_tab(&self, info: &TabInfo) -> Result<(), ToolError> {
        let location = Location::of(&info.url);
        // Any site can write into a blank tab that it opens, and the browser does not say which did.
        if location.is_inherited() && location.site().is_none() && !are_open(&self.call.rules.settings.sites) {
            return Standing::Unlisted.admit(false);
        }
        self.admit(Visit { location: &location, shared: info.shared, writes: false })
    }

    pub fn has_rules(&self) -> bool {
        !are_open(&self.call.rules.settings.sites)
    }

    /// Whether something may be shown that came from a frame within frames, the top one last. Under any site rule, what
    /// comes from an unknown place may not.
    pub fn may_show(&self, places: &[Raw], tab: &TabInfo) -> bool {
        let rules = &self.call.rules.settings.sites;
        let Some((top, frames)) = places.split_last() else { return are_open(rules) };
        let shared = tab.shared && Location::of(top).same_origin(&Location::of(&tab.url));
        let is_allowed = |place: &Raw, is_frame: bool| match Location::of(place) {
            location if location.site().is_none() => is_frame && location.is_inherited(),
            location => {
                let visit = Visit { location: &location, shared, writes: false };
                match standing(rules, visit) {
                    Standing::Ask => self.holds(&self.grant_for(visit)),
                    other => other == Standing::Allowed,
                }
            }
        };
        are_open(rules) || is_allowed(top, false) && frames.iter().all(|frame| is_allowed(frame, true))
    }

    /// A page that may be read may load from sites that are not listed. Only a blocked one is never named.
    pub fn is_blocked(&self, url: &Raw) -> bool {
        let visit = Visit { location: &Location::of(url), shared: true, writes: false };
        standing(&self.call.rules.settings.sites, visit) == Standing::Blocked
    }
}
