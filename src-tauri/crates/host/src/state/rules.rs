//! The settings as they hold for one agent, with the redactor built from them.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;
use tabrein_guard::Redactor;
use tabrein_protocol::ToolError;
use tabrein_settings::{Settings, SettingsFile};

use crate::state::secrets::TypedSecrets;

pub struct Rules {
    pub settings: Settings,
    pub redactor: Redactor,
    /// What they were made from: the user's settings, and how many secrets.
    source: (Arc<Settings>, usize),
}

impl Rules {
    /// Reads the settings file. One that cannot be read stands for paused.
    pub fn current(
        file: &SettingsFile,
        typed: &TypedSecrets,
        policies: &[Value],
        cached: &mut Option<Rc<Self>>,
    ) -> Result<Rc<Self>, ToolError> {
        let unreadable = |cause: &dyn std::fmt::Display| ToolError::unreadable_settings(cause);
        let source = (file.load().map_err(|error| unreadable(&error))?, typed.count());
        if let Some(rules) = cached.as_ref().filter(|rules| rules.source == source) {
            return Ok(rules.clone());
        }
        let settings = source.0.narrowed_by_all(policies).map_err(|error| unreadable(&error))?;
        let redactor = Redactor::new(&settings.redaction).and_then(|redactor| redactor.with_secrets(&typed.values()));
        let redactor = redactor.map_err(|error| unreadable(&error))?;
        Ok(cached.insert(Rc::new(Self { settings, redactor, source })).clone())
    }
}
