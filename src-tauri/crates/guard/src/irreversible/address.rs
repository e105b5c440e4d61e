//! What an address says that loading it does.

use tabrein_protocol::Irreversible;
use url::Url;

use super::names::by_code;
use super::words::{plain, plain_code};

const COMMAND_KEYS: [&str; 9] = ["action", "action2", "do", "op", "cmd", "command", "task", "method", "act"];
const READING: [&str; 27] = [
    "wiki",
    "docs",
    "doc",
    "documentation",
    "help",
    "support",
    "manual",
    "reference",
    "ref",
    "guide",
    "guides",
    "blog",
    "news",
    "questions",
    "search",
    "tag",
    "tags",
    "topics",
    "dictionary",
    "definition",
    "learn",
    "tutorial",
    "tutorials",
    "blob",
    "tree",
    "howto",
    "intent",
];

/// A page about a word, whatever the word.
pub fn is_for_reading(url: &Url) -> bool {
    let segments = segments(url);
    let is_document =
        segments.last().is_some_and(|last| [".html", ".htm", ".md", ".pdf"].iter().any(|end| last.ends_with(end)));
    let is_managed = segments.iter().any(|segment| is_id(segment) || segment.contains("admin"));
    let is_manual =
        url.host_str().is_some_and(|host| ["docs.", "developer.", "help."].iter().any(|start| host.starts_with(start)));
    // A wiki's pages have capitals, and its special pages a colon.
    let is_capital = |segment: &&str| segment.starts_with(|first: char| first.is_ascii_uppercase());
    let is_wiki = segments.iter().any(|segment| is_capital(segment) && segment.contains(':'))
        || segments.last().is_some_and(is_capital) && segments.len() <= 2 && !has_record(url);
    is_document
        || is_wiki
        || is_manual
        || (!is_managed
            && segments.iter().rev().skip(1).any(|segment| READING.contains(&segment.to_lowercase().as_str())))
}

/// Of an address that is loaded. `/pay` and `/send` alone are forms, so a path must name a record too.
pub fn loading(url: &Url) -> Vec<Irreversible> {
    let mut kinds = by_query(url);
    if !is_for_reading(url) {
        let segments = segments(url);
        let is_whole = |kind: &Irreversible| *kind == Irreversible::Delete && segments.len() > 1;
        // `/mail/trash` is a folder, and `/mail/trash/7` a message in it.
        let is_folder = |at: usize| {
            matches!(segments[at], "trash" | "bin")
                && !(at > 0 && at + 1 == segments.len() && segments.len() > 2 && is_id(segments[at - 1]))
        };
        let verbs = (0..segments.len()).rev().filter(|&at| !is_id(segments[at])).take(1).filter(|&at| !is_folder(at));
        kinds.extend(verbs.flat_map(|at| by_command(segments[at])).filter(|kind| has_record(url) || is_whole(kind)));
    }
    kinds
}

pub fn has_record(url: &Url) -> bool {
    let names_one =
        |key: &str| key.ends_with("id") || key.ends_with("Id") || ["to", "amount", "token", "confirm"].contains(&key);
    segments(url).into_iter().any(is_id)
        || url.query_pairs().any(|(key, value)| names_one(&key) || key != "page" && value != "1" && is_id(&value))
}

/// Of an address that a form or a script sends to.
pub fn submitting(url: &Url) -> Vec<Irreversible> {
    let last = segments(url)
        .into_iter()
        .rev()
        .find(|segment| !is_id(segment))
        .filter(|last| !matches!(*last, "trash" | "bin"));
    by_query(url).into_iter().chain(last.into_iter().flat_map(by_command)).collect()
}

/// Whether it shows a record, as the link that is the record's title does.
pub fn shows_record(url: &Url) -> bool {
    segments(url).last().is_some_and(|last| is_id(last) || ["edit", "change", "view", "show"].contains(last))
}

/// Whether the address only spells the link's words, as an article's does.
pub fn is_titled(url: &Url, name: &str) -> bool {
    let is_slug = name.split(' ').count() > 2 && segments(url).iter().any(|segment| plain(segment).contains(name));
    is_slug
        || url
            .query_pairs()
            .any(|(key, value)| ["title", "q", "query", "search"].contains(&&*key) && plain(&value) == name)
}

fn by_query(url: &Url) -> Vec<Irreversible> {
    let kinds = url.query_pairs().flat_map(|(key, value)| match key.trim_start_matches('_') {
        key if COMMAND_KEYS.contains(&key) => by_command(&value),
        "delete" | "remove" | "destroy" | "del" if !matches!(&*value, "0" | "false") => vec![Irreversible::Delete],
        _ => Vec::new(),
    });
    kinds.collect()
}

/// A command such as `delete`, `deleteComment` or `bulk-delete.php`, and not a title such as `delete-a-file-in-bash`.
pub fn by_command(command: &str) -> Vec<Irreversible> {
    let words = plain_code(command.split('.').next().unwrap_or_default());
    // MediaWiki's `purge` empties a cache, and a purchase order is a document.
    if words.split(' ').count() > 2
        || matches!(words.as_str(), "purge" | "purchase order" | "purchase orders")
        || words.ends_with("history")
    {
        return Vec::new();
    }
    let glued = words
        .strip_prefix("delete")
        .or(words.strip_prefix("trash"))
        .filter(|rest| rest.len() > 3 && !rest.starts_with(['d', 'e']));
    if glued.is_some() { vec![Irreversible::Delete] } else { by_code(&words) }
}

/// Those of the path, and of a route after `#`.
fn segments(url: &Url) -> Vec<&str> {
    let route = url.fragment().filter(|fragment| fragment.starts_with(['/', '!'])).unwrap_or_default();
    url.path().split('/').chain(route.split(['/', '!'])).filter(|segment| !segment.is_empty()).collect()
}

fn is_id(segment: &str) -> bool {
    let digits = segment.bytes().filter(u8::is_ascii_digit).count();
    digits > 0 && !segment.contains('.') && (digits == segment.len() || digits >= 3)
}
