//! The only way from [`Raw`] to a string that can be shown.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use tabrein_protocol::Raw;
use tabrein_protocol::model::{Block, Control, Frame, Item, Markup, Snapshot};
use tabrein_settings::{Redaction, compile_pattern};
use url::{Position, Url};

use crate::secrets::{self, Found, pattern};

pub const MASK_PREFIX: &str = "<redacted:";
const OPEN_KEY_MASK: &str = "<redacted:private_key>";
/// No built-in secret is shorter, so most of a page's words need no search.
const SHORTEST_SECRET: usize = 13;

static MASK: LazyLock<Regex> = LazyLock::new(|| pattern("<redacted:[a-z_]+>"));
static URL_IN_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) (?-u:[a-zA-Z][a-zA-Z0-9+]*) :// (?<user> [^\s/?\#<>"]+@ )? [^\s?\#<>"]*
           (?<rest> (?: \? | \#[^\s<>"=?]*[=?] ) [^\s<>"]* [^\s<>".,;:!?')\]] )?"#,
    )
});

#[derive(Clone)]
pub struct Redactor {
    rules: Redaction,
    patterns: Vec<Regex>,
    /// The stored secrets that have been typed. No setting unmasks these.
    typed: Option<Regex>,
}

impl Redactor {
    /// Fails on a pattern that is not valid, with the reason.
    pub fn new(rules: &Redaction) -> Result<Self, String> {
        let patterns = rules.patterns.iter().map(|source| compile_pattern(source)).collect::<Result<_, _>>()?;
        Ok(Self { rules: rules.clone(), patterns, typed: None })
    }

    /// The same, but these values are masked too, in each form in which a page may echo them.
    pub fn with_secrets(self, values: &[String]) -> Result<Self, String> {
        // The library's own message would quote the pattern.
        let typed = crate::spellings::pattern_for(values).map_err(|_| "the typed secrets are too long to mask")?;
        Ok(Self { typed, ..self })
    }

    /// The same, but URLs keep their queries. Secrets in them are still masked.
    #[must_use]
    pub fn with_full_urls(&self) -> Self {
        Self { rules: Redaction { urls: false, ..self.rules.clone() }, ..self.clone() }
    }

    pub fn text(&self, text: &Raw) -> String {
        self.clean(text.expose())
    }

    pub fn url(&self, url: &Raw) -> String {
        let Ok(mut url) = Url::parse(url.expose()) else { return String::new() };
        if self.rules.urls && !matches!(url.scheme(), "http" | "https") {
            return format!("{}:", url.scheme());
        }
        // Credentials are never part of an address that a model needs.
        _ = url.set_password(None);
        _ = url.set_username("");
        let shown = match (self.rules.urls, url.query()) {
            (false, _) => url.to_string(),
            (true, None | Some("")) => url[..Position::AfterPath].to_owned(),
            (true, Some(_)) => format!("{}?…", &url[..Position::AfterPath]),
        };
        let encoded_address = self.rules.emails && shown.contains("%40");
        self.clean(&if encoded_address { shown.replace("%40", "@") } else { shown })
    }

    /// Chrome titles a page that has no title with its address, query and all.
    pub fn title(&self, title: &Raw, url: &Raw) -> String {
        let (text, address) = (title.expose(), url.expose());
        let host = Url::parse(address).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default();
        let start = text.split_once("://").map_or(text, |(_, rest)| rest);
        let after_host = start.strip_prefix(&host).or_else(|| start.strip_prefix(host.trim_start_matches("www.")));
        let names_host = !host.is_empty() && after_host.is_some_and(|rest| rest.starts_with(['/', '?', '#', ':']));
        let spells_address = text.contains(['/', '?', ':']) && !text.contains(' ') && address.ends_with(text);
        if text == address || spells_address || (names_host && text.contains(['?', '#'])) {
            return String::new();
        }
        self.clean(text)
    }

    pub fn field_value(&self, value: &Raw) -> String {
        if self.rules.field_values && !value.is_empty() { "<redacted:value>".to_owned() } else { self.text(value) }
    }

    /// The passages of a page that replies would mask, for a screenshot to cover.
    pub fn masked_passages(&self, snapshot: &Snapshot) -> Vec<String> {
        let mut passages = Vec::new();
        let mut in_key = false;
        for item in &snapshot.items {
            let texts = match item {
                Item::Text(text) | Item::Label(text) => vec![text],
                Item::Control(control) => {
                    [Some(&control.name), control.value.as_ref(), control.text.as_ref()].into_iter().flatten().collect()
                }
                _ => continue,
            };
            for text in texts.into_iter().map(Raw::expose) {
                if self.continues_key(&mut in_key, text) {
                    passages.push(text.to_owned());
                    continue;
                }
                let text = self.visible(text);
                passages.extend(self.find(&text).into_iter().map(|(range, _)| text[range].to_owned()));
            }
        }
        passages.sort();
        passages.dedup();
        passages
    }

    pub fn snapshot(&self, snapshot: &Snapshot) -> Snapshot<String> {
        let mut in_key = false;
        let items = snapshot.items.iter().map(|item| match item {
            Item::Text(text) if self.continues_key(&mut in_key, text.expose()) => Item::Text(OPEN_KEY_MASK.to_owned()),
            Item::Text(text) => Item::Text(self.text(text)),
            Item::Label(text) => Item::Label(self.text(text)),
            Item::Image(text) => Item::Image(self.text(text)),
            Item::Break => Item::Break,
            Item::Close => Item::Close,
            Item::Open(block) => Item::Open(Block {
                kind: block.kind,
                node: block.node,
                number: block.number,
                name: block.name.as_ref().map(|name| self.text(name)),
                markup: block.markup.as_ref().map(|markup| self.markup(markup)),
            }),
            Item::Control(control) => Item::Control(Box::new(self.control(control))),
            Item::Frame(frame) => {
                Item::Frame(Frame { node: frame.node, title: self.text(&frame.title), index: frame.index })
            }
        });
        let Snapshot { hidden, cut, index, content, .. } = *snapshot;
        Snapshot { items: items.collect(), hidden, cut, index, content }
    }

    /// Follows a private key whose lines are separate elements. True for each line after the first.
    fn continues_key(&self, in_key: &mut bool, text: &str) -> bool {
        let line = text.trim();
        let is_base64 = line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
        let is_header = line.starts_with("Proc-Type:") || line.starts_with("DEK-Info:");
        if *in_key && (is_base64 || is_header || line.contains("-----END")) {
            *in_key = !line.contains("-----END");
            return !line.is_empty();
        }
        *in_key = self.rules.secrets && secrets::leaves_key_open(text);
        false
    }

    fn control(&self, control: &Control) -> Control<String> {
        Control {
            node: control.node,
            key: control.key,
            role: control.role.clone(),
            name: self.text(&control.name),
            value: control.value.as_ref().map(|value| self.field_value(value)),
            text: control.text.as_ref().map(|text| self.text(text)),
            href: control.href.as_ref().map(|href| self.url(href)),
            states: control.states.clone(),
            options: control.options.as_ref().map(|options| options.iter().map(|option| self.text(option)).collect()),
            more_options: control.more_options,
            markup: control.markup.as_ref().map(|markup| self.markup(markup)),
        }
    }

    fn markup(&self, markup: &Markup) -> Markup<String> {
        let attributes = markup.attributes.iter().map(|(name, value)| match name.as_str() {
            "href" | "src" | "action" => (name.clone(), self.url(value)),
            _ => (name.clone(), self.text(value)),
        });
        Markup { tag: self.text(&markup.tag), attributes: attributes.collect() }
    }

    fn clean(&self, text: &str) -> String {
        let text = self.visible(text);
        let mut clean = String::with_capacity(text.len());
        let mut done = 0;
        for (range, kind) in self.find(&text) {
            clean.push_str(&text[done..range.start]);
            match kind {
                "query" if text[range.clone()].starts_with('?') => clean.push_str("?…"),
                "query" => clean.push_str("#…"),
                _ => clean.extend([MASK_PREFIX, kind, ">"]),
            }
            done = range.end;
        }
        clean + &text[done..]
    }

    /// Drops characters that show nothing. They could carry hidden words, or split a key so that no pattern sees it.
    fn visible<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let invisible = |c: char| {
            let formatting = matches!(c, '\u{ad}' | '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}');
            (c.is_control() && !c.is_whitespace()) || (formatting && self.rules.hidden_text)
        };
        if text.contains(invisible) { text.replace(invisible, "").into() } else { text.into() }
    }

    /// What to mask, in order and without overlaps.
    fn find(&self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        if self.rules.secrets && text.len() >= SHORTEST_SECRET {
            secrets::keys(text, &mut found);
        }
        if self.rules.cards && text.len() >= SHORTEST_SECRET {
            secrets::cards(text, &mut found);
        }
        if text.contains("://") {
            for url in URL_IN_TEXT.captures_iter(text) {
                let user = url.name("user").filter(|user| self.rules.secrets && user.as_str().contains(':'));
                found.extend(user.map(|user| (user.start()..user.end() - 1, "credentials")));
                found.extend(url.name("rest").filter(|_| self.rules.urls).map(|rest| (rest.range(), "query")));
            }
        }
        if self.rules.emails {
            secrets::emails(text, &mut found);
        }
        // A pattern must not match inside a mask, or redacting twice would differ from redacting once.
        let mut from = 0;
        let own =
            || self.typed.iter().map(|typed| (typed, "secret")).chain(self.patterns.iter().map(|own| (own, "pattern")));
        let masks = own().next().map(|_| MASK.find_iter(text).map(|mask| mask.range()));
        for mask in masks.into_iter().flatten().chain(std::iter::once(text.len()..text.len())) {
            for (pattern, kind) in own() {
                found.extend(
                    pattern.find_iter(&text[from..mask.start]).map(|m| (from + m.start()..from + m.end(), kind)),
                );
            }
            from = mask.end;
        }
        found.sort_by_key(|(range, _)| range.start);
        found.dedup_by(|(next, _), (kept, _)| {
            let overlaps = next.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        found
    }
}
