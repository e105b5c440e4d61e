use tabrein_page::budget::fit;
use tabrein_page::{normalise, quote};
use tabrein_protocol::script::WebStorage;
use tabrein_protocol::toolbox::Stored;
use tabrein_protocol::tools::{ReadStorage, StorageKind};
use tabrein_protocol::worker::Cookies;
use tabrein_protocol::{Code, Reply};

use crate::fault::{Outcome, refuse};
use crate::job::Job;
use crate::listing::{clipped, counted};

const MAX_NAME_CHARS: usize = 200;
const MAX_VALUE_CHARS: usize = 2000;

pub async fn read_storage(job: &Job<'_>, args: ReadStorage) -> Outcome<Reply> {
    let ((state, document), values) = (job.top_document().await?, args.values);
    let (entries, all) = if args.kind == StorageKind::Cookies {
        job.need_debugger().await?;
        let cookies = job.send(Cookies { tab: job.id(), document, values }).await?;
        let all = cookies.len();
        (cookies, all)
    } else {
        match job.script(&document, WebStorage { session: args.kind == StorageKind::Session, values }).await? {
            Some((entries, all)) => (entries, all as usize),
            None => return refuse(Code::NotActionable, "the browser gives this page no storage. Try its cookies."),
        }
    };
    let redactor = job.masking(job.redactor(), &job.secrecy(&state).await?.values)?;
    let query = normalise(args.query.as_deref().unwrap_or_default());
    let line = |Stored { name, value, length, flags }: &Stored| {
        let shown = clipped(&redactor.text(name), MAX_NAME_CHARS);
        // The site keeps such a cookie even from its own scripts: it is what signs the user in.
        let is_session = job.settings().redaction.secrets && flags.iter().any(|flag| flag == "http_only");
        let value = value.as_ref().map(|value| match is_session {
            true => " value=\"<redacted:cookie>\"".to_owned(),
            false => format!(" value={}", quote(&clipped(&redactor.stored(name, value), MAX_VALUE_CHARS))),
        });
        let flags: String = flags.iter().flat_map(|flag| [" ", flag]).collect();
        let line = format!("{}{} length={length}{flags}", quote(&shown), value.unwrap_or_default());
        normalise(&shown).contains(&query).then_some(line)
    };
    let mut lines: Vec<_> = entries.iter().filter_map(line).collect();
    lines.sort();
    let head = match args.kind {
        StorageKind::Cookies => format!("{} for this page", counted(all, "cookie")),
        StorageKind::Local => format!("{} in local storage", counted(all, "item")),
        StorageKind::Session => format!("{} in session storage", counted(all, "item")),
    };
    let head = if query.is_empty() { head } else { format!("{} of {head}", lines.len()) };
    let shown = fit(&lines, job.room_after(&head));
    let notes = [
        (shown.len() < lines.len())
            .then(|| format!("note: {} more do not fit; `query` narrows the list", lines.len() - shown.len())),
        (entries.len() < all).then(|| format!("note: only {} of them were read", entries.len())),
    ];
    Ok(job.reply([head].into_iter().chain(shown).chain(notes.into_iter().flatten())).with("count", lines.len()))
}
