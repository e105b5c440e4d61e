//! The settings as they hold for one agent, with the redactor built from them.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;
use tabrein_guard::Redactor;
use tabrein_protocol::ToolError;
use tabrein_protocol::socket::UnsavedStops;
use tabrein_settings::{Settings, SettingsError};

use crate::state::secrets::TypedSecrets;

pub struct Rules {
    pub settings: Settings,
    pub redactor: Redactor,
    /// What they were made from: the user's settings, saved and not, and how many secrets.
    source: (Arc<Settings>, UnsavedStops, usize),
}

impl Rules {
    /// A settings file that cannot be read stands for paused.
    pub fn current(
        saved: Result<Arc<Settings>, SettingsError>,
        unsaved: UnsavedStops,
        typed: &TypedSecrets,
        (name, policies): (&str, &[Value]),
        cached: &mut Option<Rc<Self>>,
    ) -> Result<Rc<Self>, ToolError> {
        let unreadable = |cause: &dyn std::fmt::Display| ToolError::unreadable_settings(cause);
        let source = (saved.map_err(|error| unreadable(&error))?, unsaved, typed.count());
        if let Some(rules) = cached.as_ref().filter(|rules| rules.source == source) {
            return Ok(rules.clone());
        }
        let mut settings = source.0.for_agent(name, policies).map_err(|error| unreadable(&error))?;
        (settings.paused, settings.writes) = unsaved.over(settings.paused, settings.writes);
        let redactor = Redactor::new(&settings.redaction).and_then(|redactor| redactor.with_secrets(&typed.values()));
        let redactor = redactor.map_err(|error| unreadable(&error))?;
        Ok(cached.insert(Rc::new(Self { settings, redactor, source })).clone())
    }
}
