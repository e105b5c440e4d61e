//! What the replies share that list something other than a page's text.

use serde_json::Value;
use tabrein_guard::Redactor;
use tabrein_page::{budget, quote};
use tabrein_protocol::{Raw, Reply};

use crate::gate::tab::TabContext;

const MAX_URL_CHARS: usize = 300;
/// Kept free for the notes after a list.
const NOTE_TOKENS: usize = 40;

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn clipped(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// An address as one word, in which nothing can pass for a control.
pub fn address(url: &Raw, redactor: &Redactor) -> String {
    clipped(&redactor.url(url), MAX_URL_CHARS).replace(' ', "%20")
}

/// JSON whose strings are quoted as everywhere else.
pub fn json_line(value: &Value) -> String {
    match value {
        Value::String(text) => quote(text),
        Value::Array(items) => format!("[{}]", items.iter().map(json_line).collect::<Vec<_>>().join(",")),
        Value::Object(entries) => {
            let entries: Vec<_> =
                entries.iter().map(|(key, value)| format!("{}:{}", quote(key), json_line(value))).collect();
            format!("{{{}}}", entries.join(","))
        }
        other => other.to_string(),
    }
}

/// The tokens that a reply has left after `text`.
pub fn tokens_left(context: &TabContext<'_>, text: &str) -> usize {
    let tokens = context.settings().limits.reply_tokens;
    tokens.saturating_sub(budget::tokens(text) + NOTE_TOKENS).max(tokens / 4)
}

pub fn tab_reply(context: &TabContext<'_>, lines: impl IntoIterator<Item = String>) -> Reply {
    Reply::text(lines.into_iter().collect::<Vec<_>>().join("\n")).with("tab", context.tab.handle.as_str())
}
