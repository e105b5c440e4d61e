//! `read_storage`: a page's cookies, local storage and session storage.

use async_trait::async_trait;
use tabrein_messages::{message, t};
use tabrein_page::budget::fit;
use tabrein_page::{normalise, quote};
use tabrein_protocol::script::WebStorage;
use tabrein_protocol::toolbox::Stored;
use tabrein_protocol::tools::{ReadStorage, StorageKind};
use tabrein_protocol::worker::Cookies;
use tabrein_protocol::{Code, Reply};

use crate::browser::error::{Outcome, refuse};
use crate::read::preflight::top_document;
use crate::read::private_fields::{masking_redactor, private_fields};
use crate::reply::lists::{clipped, counted, tab_reply, tokens_left};
use crate::tools::handler::{Handler, Policy, Scope, Targets};
use crate::tools::words::Words;

const MAX_NAME_CHARS: usize = 200;
const MAX_VALUE_CHARS: usize = 2000;

#[async_trait(?Send)]
impl Handler for ReadStorage {
    fn targets(&self) -> Targets<'_> {
        Targets::default()
    }

    fn describe(&self, words: &Words<'_>) -> String {
        let what = match self.kind {
            StorageKind::Cookies => t!("stored-cookies"),
            StorageKind::Local => t!("stored-local"),
            StorageKind::Session => t!("stored-session"),
        };
        words.say(message!(if self.values { "do-read-stored-values" } else { "do-read-stored-names" }, what = what))
    }

    fn policy(&self) -> Policy {
        // Whoever has allowed the names for good has not allowed the values.
        Policy { grant_suffix: if self.values { tabrein_store::WITH_VALUES } else { "" }, ..Policy::default() }
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let ((state, document), values) = (top_document(context).await?, self.values);
        let (entries, all) = if self.kind == StorageKind::Cookies {
            context.need_debugger().await?;
            let cookies = context.send(Cookies { tab: context.tab_id(), document, values }).await?;
            let all = cookies.len();
            (cookies, all)
        } else {
            match context
                .script(&document)
                .send(WebStorage { session: self.kind == StorageKind::Session, values })
                .await?
            {
                Some((entries, all)) => (entries, all as usize),
                None => return refuse(Code::NotActionable, "the browser gives this page no storage. Try its cookies."),
            }
        };
        let redactor = masking_redactor(context, context.redactor(), &private_fields(context, &state).await?.values)?;
        let query = normalise(self.query.as_deref().unwrap_or_default());
        let line = |Stored { name, value, length, flags }: &Stored| {
            let shown = clipped(&redactor.text(name), MAX_NAME_CHARS);
            let value = value.as_ref().map(|value| match self.kind {
                StorageKind::Cookies => redactor.cookie(name, value, flags.iter().any(|flag| flag == "http_only")),
                StorageKind::Local | StorageKind::Session => redactor.stored(name, value),
            });
            let value = value.map(|value| format!(" value={}", quote(&clipped(&value, MAX_VALUE_CHARS))));
            let flags: String = flags.iter().flat_map(|flag| [" ", flag]).collect();
            let line = format!("{}{} length={length}{flags}", quote(&shown), value.unwrap_or_default());
            normalise(&shown).contains(&query).then_some(line)
        };
        let mut lines: Vec<_> = entries.iter().filter_map(line).collect();
        lines.sort();
        let head = match self.kind {
            StorageKind::Cookies => format!("{} for this page", counted(all, "cookie")),
            StorageKind::Local => format!("{} in local storage", counted(all, "item")),
            StorageKind::Session => format!("{} in session storage", counted(all, "item")),
        };
        let head = if query.is_empty() { head } else { format!("{} of {head}", lines.len()) };
        let shown = fit(&lines, tokens_left(context, &head));
        let notes = [
            (shown.len() < lines.len())
                .then(|| format!("note: {} more do not fit; `query` narrows the list", lines.len() - shown.len())),
            (entries.len() < all).then(|| format!("note: only {} of them were read", entries.len())),
        ];
        Ok(tab_reply(context, [head].into_iter().chain(shown).chain(notes.into_iter().flatten()))
            .with("count", lines.len()))
    }
}
