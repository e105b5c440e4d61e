//! What a call has come across, for the activity log and the history.

use tabrein_page::Description;
use tabrein_protocol::Target;
use tabrein_protocol::worker::TabInfo;

#[derive(Default)]
pub struct Trace {
    pub site: Option<String>,
    /// Its tab, as it first saw it and as it last did.
    pub tab: Option<(TabInfo, TabInfo)>,
    /// The targets that it has found.
    pub found: Vec<(Target, Description)>,
    /// What the page says that a payment comes to.
    pub amount: Option<String>,
    pub notes: Vec<String>,
}

impl Trace {
    pub fn saw_tab(&mut self, info: &TabInfo) {
        let first = self.tab.take().map_or_else(|| info.clone(), |seen| seen.0);
        self.tab = Some((first, info.clone()));
    }

    pub fn found(&mut self, target: &Target, description: Description) {
        self.found.retain(|known| known.0 != *target);
        self.found.push((target.clone(), description));
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
