//! An agent's own clipboard. It keeps the true content, which goes to pages and never into a reply.

use regex::Regex;
use tabrein_protocol::editing::Copied;
use tabrein_protocol::{Code, Raw, ToolError};

use crate::{Location, MASK_PREFIX, Redactor};

const PLAIN: &str = "text/plain";
const MAX_BYTES: usize = 8_000_000;
/// Less than this of a masked passage gives nothing away, and may well be a common word.
const SHORTEST_PART: usize = 4;

pub struct Clipboard {
    formats: Vec<(Raw, Raw)>,
    origin: Location,
    /// The plain text, as a reply shows it.
    shown: String,
    is_masked: bool,
    /// Another format holds something that would be masked, such as a link's query.
    has_masked_markup: bool,
}

impl Clipboard {
    /// `masked` are the passages that a reading of the page masks. Out of their place, they may not look like secrets.
    pub fn new(copied: Copied, origin: Location, redactor: &Redactor, masked: &[String]) -> Result<Self, String> {
        let Copied { formats, hidden } = copied;
        if formats.iter().map(|(_, content)| content.expose().len()).sum::<usize>() > MAX_BYTES {
            return Err(format!("it is over {} MB", MAX_BYTES / 1_000_000));
        }
        let text = plain_text(&formats).replace("\r\n", "\n");
        let hidden = hidden.iter().filter(|_| redactor.rules.hidden_text);
        let visible = hidden.fold(text, |text, passage| without_words(&text, passage.expose()));
        let shown = redactor
            .field_value(&masked.iter().fold(visible, |text, passage| without_part_of(&text, passage)).as_str().into());
        let is_masked = crate::has_mask(&shown);
        let has_masked_markup = formats.iter().any(|(_, content)| !redactor.find(content.expose()).is_empty());
        Ok(Self { formats, origin, shown, is_masked, has_masked_markup })
    }

    pub fn shown(&self) -> &str {
        &self.shown
    }

    /// What a page at `site` is given, and whether that is only the plain text of something richer.
    pub fn formats_for(&self, site: &Location) -> Result<(Vec<(String, String)>, bool), ToolError> {
        let is_home = self.origin.same_origin(site);
        if !is_home && self.is_masked {
            return Err(Code::Denied.because(
                "your clipboard holds masked content, which is pasted only on the site that it came from. Copy the \
                 rest without it, or ask the user to do this step.",
            ));
        }
        let is_reduced = !is_home && self.has_masked_markup;
        let formats = self.formats.iter().filter(|(kind, _)| !is_reduced || kind.expose() == PLAIN);
        Ok((
            formats.map(|(kind, content)| (kind.expose().to_owned(), content.expose().to_owned())).collect(),
            is_reduced,
        ))
    }
}

/// The text without a hidden passage, whose spaces and case the page's styles may have changed.
fn without_words(text: &str, passage: &str) -> String {
    let words: Vec<_> = passage.split_whitespace().map(regex::escape).collect();
    match Regex::new(&format!("(?i){}", words.join(r"\s+"))) {
        Ok(pattern) => pattern.replace_all(text, "").into_owned(),
        Err(_) => format!("{MASK_PREFIX}hidden>"),
    }
}

/// Masks what the text has of a secret that the selection began or ended in. No pattern would know that part.
fn without_part_of(text: &str, secret: &str) -> String {
    let (mask, trimmed) = (format!("{MASK_PREFIX}secret>"), text.trim());
    if trimmed.len() >= SHORTEST_PART && trimmed != secret && secret.contains(trimmed) {
        return mask;
    }
    // A query is a secret only behind its address.
    let cuts = || secret.char_indices().map(|(at, _)| at).filter(|&at| at > 0 || secret.starts_with(['?', '#']));
    let mut tails = cuts().map(|at| &secret[at..]).filter(|tail| tail.len() >= SHORTEST_PART);
    let text = tails.find_map(|tail| text.strip_prefix(tail)).map_or(text.to_owned(), |rest| format!("{mask}{rest}"));
    let mut heads = cuts().rev().map(|at| &secret[..at]).filter(|head| head.len() >= SHORTEST_PART);
    heads.find_map(|head| text.strip_suffix(head)).map_or(text.clone(), |rest| format!("{rest}{mask}"))
}

pub(crate) fn plain_text(formats: &[(Raw, Raw)]) -> &str {
    formats.iter().find(|(kind, _)| kind.expose() == PLAIN).map_or("", |(_, text)| text.expose())
}
