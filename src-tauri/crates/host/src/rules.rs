//! The settings as they hold for one agent, with the redactor built from them.

use std::rc::Rc;
use std::sync::Arc;

use tabrein_guard::Redactor;
use tabrein_protocol::ToolError;
use tabrein_settings::Settings;

use crate::agents::Agent;
use crate::host::Host;

pub struct Rules {
    pub settings: Settings,
    pub redactor: Redactor,
    /// What they were made from: the user's settings, and how many secrets.
    source: (Arc<Settings>, usize),
}

impl Host {
    /// Reads the settings file. One that cannot be read stands for paused.
    pub fn rules(&self, agent: &Agent) -> Result<Rc<Rules>, ToolError> {
        let unreadable = |cause: &dyn std::fmt::Display| ToolError::unreadable_settings(cause);
        let source = (self.settings_file.load().map_err(|error| unreadable(&error))?, self.typed.count());
        let mut known = agent.rules.borrow_mut();
        if let Some(rules) = known.as_ref().filter(|rules| rules.source == source) {
            return Ok(rules.clone());
        }
        let settings = source.0.narrowed_by_all(&agent.policies).map_err(|error| unreadable(&error))?;
        let redactor =
            Redactor::new(&settings.redaction).and_then(|redactor| redactor.with_secrets(&self.typed.values()));
        let redactor = redactor.map_err(|error| unreadable(&error))?;
        Ok(known.insert(Rc::new(Rules { settings, redactor, source })).clone())
    }
}
