//! The user's rules on sites.

use tabrein_protocol::{Code, ToolError};
use tabrein_settings::{SiteMode, Sites};

use crate::Location;

/// In order of strictness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Allowed,
    /// Allowed if the user has granted it to this agent.
    Ask,
    Unshared,
    Unlisted,
    Blocked,
}

/// A page or a frame, and what is wanted of it.
#[derive(Clone, Copy)]
pub struct Visit<'a> {
    pub location: &'a Location,
    /// It is in a tab that the user has shared.
    pub shared: bool,
    pub writes: bool,
}

/// True if no site can be refused, so that none need be looked up.
pub fn are_open(sites: &Sites) -> bool {
    sites.mode == SiteMode::All && sites.blocked.is_empty() && sites.narrower.iter().all(are_open)
}

pub fn standing(sites: &Sites, visit: Visit<'_>) -> Standing {
    let Visit { location, shared, writes } = visit;
    let is_listed = location.is_on(&sites.write) || (!writes && location.is_on(&sites.read));
    let own = match sites.mode {
        _ if location.is_on(&sites.blocked) => Standing::Blocked,
        SiteMode::Ask if !is_listed && location.site().is_some() => Standing::Ask,
        SiteMode::Listed if !is_listed => Standing::Unlisted,
        SiteMode::Shared if !shared => Standing::Unshared,
        _ => Standing::Allowed,
    };
    sites.narrower.iter().map(|policy| standing(policy, visit)).fold(own, Standing::max)
}

impl Standing {
    /// A refusal never names the site: where a redirect led is not the agent's to know.
    pub fn admit(self, writes: bool) -> Result<(), ToolError> {
        let (code, why) = match self {
            Self::Allowed => return Ok(()),
            Self::Ask if !writes => (
                Code::NeedsPermission,
                "the user has not been asked about this site yet. read_page on the tab asks them.",
            ),
            Self::Ask => {
                (Code::NeedsPermission, "the user has not been asked about this site yet. Call again to ask them.")
            }
            Self::Blocked => {
                (Code::SiteBlocked, "the user has blocked this site. Do the task without it, or tell them.")
            }
            Self::Unlisted if writes => (
                Code::SiteBlocked,
                "the user has not allowed acting on this site. Ask them to list it under sites.write.",
            ),
            Self::Unlisted => {
                (Code::SiteBlocked, "the user has not allowed this site. Ask them to list it under sites.read.")
            }
            Self::Unshared => (
                Code::SiteBlocked,
                "only tabs that the user has shared can be reached, each on its own site. Ask them to share one.",
            ),
        };
        Err(code.because(why))
    }
}

#[cfg(test)]
mod tests {
    use Standing::*;

    use super::*;

    fn sites(mode: SiteMode) -> Sites {
        let list = |globs: &[&str]| globs.iter().map(|glob| glob.parse().unwrap()).collect();
        let (read, write) = (list(&["read.test"]), list(&["write.test", "*.bank.test"]));
        Sites { mode, read, write, blocked: list(&["*.bank.test", "bücher.test"]), ..Sites::default() }
    }

    /// For reading, and for writing.
    fn standings(sites: &Sites, url: &str, shared: bool) -> [Standing; 2] {
        [false, true].map(|writes| standing(sites, Visit { location: &Location::of(&url.into()), shared, writes }))
    }

    #[test]
    fn each_mode_grants_read_and_write_apart() {
        let (listed, ask, shared) = (sites(SiteMode::Listed), sites(SiteMode::Ask), sites(SiteMode::Shared));
        assert_eq!(standings(&listed, "https://read.test/", true), [Allowed, Unlisted]);
        assert_eq!(standings(&listed, "https://write.test/", false), [Allowed, Allowed]);
        assert_eq!(standings(&listed, "chrome://settings", false), [Unlisted, Unlisted]);
        assert_eq!(standings(&ask, "https://read.test/", false), [Allowed, Ask]);
        assert_eq!(standings(&shared, "https://write.test/", false), [Unshared, Unshared]);
        assert_eq!(standings(&shared, "https://other.test/", true), [Allowed, Allowed]);
    }

    #[test]
    fn a_block_wins_in_every_mode_however_the_host_is_spelt() {
        for mode in [SiteMode::All, SiteMode::Ask, SiteMode::Listed, SiteMode::Shared] {
            for url in [
                "https://bank.test",
                "http://WWW.Bank.Test.:8080/",
                "https://write.test@bank.test/",
                "https://xn--bcher-kva.test/",
                "https://bank。test/",
                "blob:https://bank.test/1",
                "view-source:https://bank.test/",
            ] {
                assert_eq!(standings(&sites(mode), url, true), [Blocked, Blocked], "{url}");
            }
        }
    }

    #[test]
    fn a_lookalike_is_not_listed() {
        for url in [
            "https://write.test@evil.test/",
            "https://write.test.evil.test/",
            "https://wrïte.test/",
            "https://a.write.test/",
        ] {
            assert_eq!(standings(&sites(SiteMode::Listed), url, false), [Unlisted, Unlisted], "{url}");
        }
    }

    #[test]
    fn a_policy_narrows_and_never_widens() {
        let open = Sites { narrower: vec![sites(SiteMode::Listed)], ..Sites::default() };
        assert_eq!(standings(&open, "https://read.test/", false), [Allowed, Unlisted]);
        let closed = Sites { mode: SiteMode::Listed, narrower: vec![sites(SiteMode::All)], ..Sites::default() };
        assert_eq!(standings(&closed, "https://write.test/", false), [Unlisted, Unlisted]);
    }
}
