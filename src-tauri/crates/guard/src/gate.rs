//! The one decision on whether a call may go ahead. Every call passes it, and passes it again before each command
//! that reaches a page.

use tabrein_protocol::{Access, Code, Tool, ToolError};
use tabrein_settings::{Settings, SiteGlob};

use crate::{Location, has_mask};

/// What the host knows of the tab that a call names.
#[derive(Clone, Copy, Default)]
pub struct TabFacts<'a> {
    /// Another agent that holds its lease.
    pub held_by: Option<&'a str>,
    pub opened_by_caller: bool,
}

pub fn admit(settings: &Settings, access: Access, tab: TabFacts<'_>) -> Result<(), ToolError> {
    if access == Access::Free {
        return Ok(());
    }
    if settings.paused {
        return Err(ToolError::paused());
    }
    let allowed = match access {
        Access::Free | Access::Read | Access::Steps => return Ok(()),
        Access::Browse => settings.writes || settings.browse_without_writes,
        Access::Close => settings.writes || (settings.browse_without_writes && tab.opened_by_caller),
        Access::Write => settings.writes,
    };
    if !allowed {
        return Err(Code::WritesOff.because("the user has turned writes off. Ask them to allow writes, or only read."));
    }
    match tab.held_by {
        None => Ok(()),
        Some(agent) => Err(Code::TabBusy.because(format!(
            "the agent {agent:?} is working in this tab. Read it, open a tab of your own, or try again in a minute."
        ))),
    }
}

/// A pause is told first, since it stops every tool.
pub fn admit_tool(settings: &Settings, tool: &Tool) -> Result<(), ToolError> {
    match (settings.offers(tool), settings.paused) {
        (true, _) => Ok(()),
        (false, true) => Err(ToolError::paused()),
        (false, false) => Err(Code::ToolDisabled.because(format!(
            "{} is switched off. Ask the user to switch it on under Rules or Agents in the Tabrein app, or do without it.",
            tool.name
        ))),
    }
}

pub fn admit_full_urls(settings: &Settings, wanted: bool) -> Result<(), ToolError> {
    if wanted && settings.redaction.urls && !settings.redaction.allow_full_urls {
        return Err(Code::Denied.because("the user does not allow full URLs. Call again without full_urls."));
    }
    Ok(())
}

/// Whether plain text may go into a password, one-time-code or card field of the frame at `site`.
pub fn admit_protected_field(settings: &Settings, site: &Location) -> Result<(), ToolError> {
    if site.is_on(&settings.sites.passwords) {
        return Ok(());
    }
    Err(Code::ProtectedField.because(
        "this is a password, one-time-code or card field. Type a stored `secret` (see status), or hand over with \
         ask_user.",
    ))
}

/// Whether a secret that is bound to `sites` may go into the frame at `site`.
pub fn admit_secret(sites: &[SiteGlob], site: &Location) -> Result<(), ToolError> {
    let why = match (site.is_on(sites), site.is_secure()) {
        (true, true) => return Ok(()),
        (false, _) => "this field's frame is not on one of the secret's sites. status lists them; check where you are.",
        (true, false) => "a secret is typed only over HTTPS or loopback. Open the site's https address.",
    };
    Err(Code::ProtectedField.because(why))
}

/// Keeps a mask from being saved over the real data that it stands for.
pub fn admit_input(text: &str) -> Result<(), ToolError> {
    if has_mask(text) {
        return Err(Code::BadRequest.because(
            "the text holds a redaction mask, which would be saved over real data. Leave the masked part out; \
             type_text with `replace` or `append` edits around it.",
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Access::*;

    fn codes(settings: &Settings, tab: TabFacts<'_>) -> [Option<Code>; 5] {
        [Free, Read, Browse, Close, Write].map(|access| admit(settings, access, tab).err().map(|error| error.code))
    }

    #[test]
    fn pause_stops_all_but_status() {
        let paused = Some(Code::Paused);
        let settings = Settings { paused: true, ..Settings::default() };
        assert_eq!(codes(&settings, TabFacts::default()), [None, paused, paused, paused, paused]);
    }

    #[test]
    fn without_writes_an_agent_may_browse_only_if_allowed_and_close_only_its_own_tabs() {
        let off = Some(Code::WritesOff);
        let own = TabFacts { opened_by_caller: true, held_by: None };
        let mut settings = Settings { writes: false, ..Settings::default() };
        assert_eq!(codes(&settings, own), [None, None, off, off, off]);
        settings.browse_without_writes = true;
        assert_eq!(codes(&settings, TabFacts::default()), [None, None, None, off, off]);
        assert_eq!(codes(&settings, own), [None, None, None, None, off]);
    }

    #[test]
    fn a_leased_tab_can_be_read_but_not_written() {
        let busy = Some(Code::TabBusy);
        let held = TabFacts { held_by: Some("other"), opened_by_caller: false };
        assert_eq!(codes(&Settings::default(), held), [None, None, busy, busy, busy]);
    }
}
