//! Names what the browser did during an action, beyond what the page shows.

use tabrein_page::quote;
use tabrein_protocol::settle::EventKind;
use tabrein_protocol::worker::{BrowserEvent, Settled};
use tabrein_settings::Timeouts;

use crate::browser::error::dialog_line;
use crate::gate::tab::TabContext;
use crate::read::private_fields::masking_redactor;
use crate::reply::lists::clipped;

/// Chrome's error for a navigation that gave no page to show.
pub const ABORTED: &str = "net::ERR_ABORTED";
const MAX_DETAIL_CHARS: usize = 200;
const MAX_OF_A_KIND: usize = 3;

pub fn event_notes(context: &TabContext<'_>, settled: &Settled) -> Vec<String> {
    let mut notes = browser_notes(context, settled);
    let needs_login = has_event(settled, EventKind::Login);
    let is_explained = |error: &str| {
        needs_login && error.contains("AUTH") || error == ABORTED && has_event(settled, EventKind::Download)
    };
    let load_error = settled.load_error.as_ref().filter(|error| !is_explained(error));
    let status = settled.status.filter(|&status| status >= 400 && !needs_login);
    let of_loading = [
        load_error.map(|error| format!("note: the page failed to load ({error})")),
        settled.stalled.then(|| {
            format!("note: the site did not answer within {} s, so loading was stopped", Timeouts::get().load.as_secs())
        }),
        status.map(|status| format!("note: the site answered HTTP {status}")),
        (settled.wants_file && context.call.tool.name != "upload_file")
            .then(|| "note: the page asks for a file, which upload_file or the user can give it".to_owned()),
        settled.busy.then(|| "note: the page is still loading; wait_for can wait longer".to_owned()),
    ];
    notes.extend(of_loading.into_iter().flatten());
    if let Some(dialog) = &settled.held {
        notes.push(dialog_line(&context.call.sites().readable_part(dialog.clone()), context.redactor()));
        notes.push("note: the page was not left. To leave it all the same, call handle_dialog with accept".to_owned());
    }
    notes
}

pub fn has_event(settled: &Settled, kind: EventKind) -> bool {
    settled.events.iter().any(|event| event.kind == kind)
}

fn browser_notes(context: &TabContext<'_>, settled: &Settled) -> Vec<String> {
    let Some(tab) = &settled.tab else { return Vec::new() };
    let redactor = masking_redactor(context, context.redactor(), &settled.private).ok();
    let mut notes: Vec<(EventKind, String)> = Vec::new();
    for BrowserEvent { kind, detail, places } in &settled.events {
        let redactor = redactor.as_ref().filter(|_| context.call.sites().may_show(places, tab));
        // That tool says itself what became of the file.
        if *kind == EventKind::Download && context.call.tool.name == "download_file" {
            continue;
        }
        let detail = redactor.filter(|_| !detail.is_empty()).map(|redactor| match kind {
            EventKind::BlockedPopup => redactor.url(detail),
            _ => redactor.text(detail),
        });
        let detail = detail.map_or_else(String::new, |text| format!(" {}", quote(&clipped(&text, MAX_DETAIL_CHARS))));
        let note = match notes.iter().filter(|note| note.0 == *kind).count() {
            ..MAX_OF_A_KIND => format!("note: {}", describe(*kind, &detail)),
            _ => format!("note: and more of these: {}", describe(*kind, "")),
        };
        let first = format!("note: {}", describe(*kind, &detail));
        if !notes.iter().any(|known| known.1 == note || known.1 == first) {
            notes.push((*kind, note));
        }
    }
    notes.into_iter().map(|note| note.1).collect()
}

/// `detail` is empty, or quoted after a space.
fn describe(kind: EventKind, detail: &str) -> String {
    match kind {
        EventKind::Download if detail.is_empty() => "the browser began a download, into its own folder".to_owned(),
        EventKind::Download => format!("the browser began the download{detail}, into its own download folder"),
        EventKind::Print => "the page asked to print. Nothing was printed, as only the user can do that".to_owned(),
        EventKind::Permission => {
            format!("the page asks for the permission{detail}. Only the user can answer the browser's prompt")
        }
        EventKind::PermissionRefused => format!("the page asked for the permission{detail}, which the browser refuses"),
        EventKind::Login => {
            format!("the site{detail} asks for a login. The user must sign in at the browser's prompt in this tab")
        }
        EventKind::Error => format!("the page threw the uncaught error{detail}"),
        EventKind::ExternalLink => {
            format!("the link{detail} is for another program, and was not opened. Only the user can open it")
        }
        EventKind::BlockedPopup => format!("the browser blocked the popup{detail}"),
    }
}
