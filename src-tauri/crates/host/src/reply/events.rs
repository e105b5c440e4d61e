//! Names what the browser did during an action, beyond what the page shows.

use tabrein_protocol::worker::Settled;
use tabrein_settings::Timeouts;

use crate::gate::tab::TabContext;

pub fn event_notes(_context: &TabContext<'_>, settled: &Settled) -> Vec<String> {
    let notes = [
        settled.load_error.as_ref().map(|error| format!("note: the page failed to load ({error})")),
        settled.stalled.then(|| {
            format!("note: the site did not answer within {} s, so loading was stopped", Timeouts::get().load.as_secs())
        }),
        settled.status.filter(|&status| status >= 400).map(|status| format!("note: the site answered HTTP {status}")),
        settled
            .wants_file
            .then(|| "note: the page asks for a file, which upload_file or the user can give it".to_owned()),
        settled.busy.then(|| "note: the page is still loading; wait_for can wait longer".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}
