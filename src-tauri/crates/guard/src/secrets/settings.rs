//! Secrets that a name is set to: in settings, source code, headers and commands.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::labels::{self, Mention, Noun};
use super::values::{self, Tie};
use super::written::{Written, written};
use super::{Found, Lines, ahead, among, behind, leading, pattern, place_of, shape, trailing};

/// What leads from the end of a name to its value.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) ^(?:
            \\?["']? ,? \s* \\?["']? [Vv]alue \\?["']? \x20* [:=]
          | ["'] \x20 (?: content | \{\s*default\x20* ) =
          | \\?["'] ,
          | :\x20 &?(?:[Ss]tr(?:ing)?) \x20 =
          | (?: \\?["'`] )? [\]*]{0,2} [\x20\t\u{a0}]* (?: := | => | [?=]?==? | [:：] \*{0,2} | %3[Dd] | \| )
          | > | \(\x20?
        ) [\s&&[^\n]]* (?: \n\x20* )?"#,
    )
});

/// Passwords that only their place in a command or a call names.
static IN_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) (?: (?:mysql|mariadb)[a-z]* (?:\x20[!-~]+){0,8}? \x20-p | (?:sshpass|docker\x20login|mongosh) (?:\x20[!-~]+){0,8}? \x20-p\x20?
            | redis-cli (?:\x20[!-~]+){0,8}? \x20-a\x20 | (?:auth\x20?=\x20?|BasicAuth)\(["'][!-~]+?["'],\x20? | \x20 (?:-u|--user) \x20 ["']? [A-Za-z][A-Za-z0-9_.@-]* : )"#,
    )
});

const SCHEMES: &str = "bearer basic token bot apikey api-key key ssws oauth negotiate ntlm";

/// `DB_PASS=…`, `"token": "…"`, `<password>…</password>`, `define('AUTH_KEY', '…')`.
pub struct Assignment<'a> {
    noun: Noun,
    /// The end of what stands before the name in its line.
    before: &'a str,
    name: &'a str,
    /// What the name has after its noun.
    tail: &'a str,
    sign: &'a str,
    value: Written,
    content: &'a str,
    /// The rest of the value's line.
    after: &'a str,
}

impl<'a> Assignment<'a> {
    pub fn at(lines: &Lines<'a>, line: &Range<usize>, mention: &Mention) -> Option<Self> {
        let name = mention.name(&lines.text[..line.end]);
        let place = place_of(lines.text, name);
        let sign = ASSIGNMENT.find(ahead(lines.text, place.end, 80))?.as_str();
        let at = place.end + sign.len();
        // In Kubernetes' manifests the value has a line of its own.
        let is_in_table = || ahead(lines.text, line.start, 20).trim_start().starts_with('|');
        if at > line.end && !is_pair(sign) || sign.contains('|') && !is_in_table() {
            return None;
        }
        let text = &lines.text[..lines.around(at).range.end.max(at)];
        let before = behind(text, place.start, place.start.saturating_sub(line.start).min(40));
        let value =
            written(text, past_scheme(text, at), sign == "=" && begins_line(before) && values::is_variable(name));
        let (content, after, tail) =
            (&text[value.range.clone()], &text[value.range.end..], &text[mention.range.end..place.end]);
        Some(Self { noun: mention.noun, before, name, tail, sign, value, content, after })
    }

    pub fn secret(&self, lines: &Lines) -> Option<Found> {
        let Self { name, content, .. } = *self;
        let is_variable = values::is_variable(name);
        let is_head = !self.tail.contains(char::is_alphabetic) || is_variable && self.sign == "=";
        if self.is_other_syntax() || !is_head && !shape::is_generated(content) {
            return None;
        }
        let noun = match self.noun {
            Noun::MaybeKey
                if is_variable && self.is_compound() && !content.starts_with('[') && shape::is_generated(content) =>
            {
                Noun::Key
            }
            noun => noun,
        };
        let tie = if self.is_setting() && self.takes_words() { Tie::Set } else { Tie::Stated };
        let secret = self.value.secret(lines, noun, tie).or_else(|| self.plain_password())?;
        // A circuit board has pins too.
        let is_other_pin =
            values::is_postal_code(name, content) || content.len() < 4 && name.to_lowercase().contains("pin");
        (!(labels::is_about(self.tail) || noun == Noun::Pin && is_other_pin)).then_some(secret)
    }

    fn is_compound(&self) -> bool {
        shape::words(self.name).count() > 1
    }

    fn is_element(&self) -> bool {
        self.sign.starts_with('>') && self.before.ends_with('<') && self.after.starts_with("</")
    }

    /// In a connection string, a query or a command's options.
    fn is_in_list(&self) -> bool {
        self.sign == "=" && (self.before.ends_with([';', '?', '&']) || self.name.starts_with('-'))
    }

    /// It only looks like an assignment, or it passes on a name.
    fn is_other_syntax(&self) -> bool {
        let Self { sign, content, value: Written { is_quoted, .. }, .. } = *self;
        let is_listed = sign.contains(',') && !is_pair(sign);
        let is_argument = is_listed && !values::is_variable(self.name)
            || !is_quoted && (self.after.starts_with([')', ',']) || sign == " = " && content.ends_with(['1', '2']));
        let is_setter = || is_quoted && shape::words(self.name).any(|word| word == "set");
        sign.starts_with('(') && !is_setter()
            || !is_quoted && (is_listed || sign.contains("==") || content.starts_with("[\""))
            || sign.starts_with('>') && !self.is_element()
            || is_argument && labels::names_secret(content) && !shape::is_generated(content)
            || self.noun == Noun::Session && values::is_syntax(content, self.noun)
            // The end of some base64, such as `4pw= `.
            || self.noun == Noun::ShortPassword && sign == "= "
    }

    /// Whether the value is sure to be a value, and no expression.
    fn is_setting(&self) -> bool {
        let Self { sign, name, .. } = *self;
        let is_whole_line = sign == "=" && begins_line(self.before) && self.value.is_last;
        match (self.value.is_quoted, values::is_variable(name)) {
            (true, true) => !sign.contains(',') || is_pair(sign) || self.before.contains("define"),
            (true, false) => is_pair(sign) || sign.contains(':') || is_whole_line,
            (false, true) => {
                sign == "=" || self.value.is_last && (is_pair(sign) || name.contains('_') && !sign.contains('='))
            }
            (false, false) => self.is_element() || self.is_in_list() || is_whole_line,
        }
    }

    /// Whether the name is so clear that even a word is the secret. Source code is full of tokens and keys that are words.
    fn takes_words(&self) -> bool {
        let Self { sign, name, content, .. } = *self;
        let is_variable = values::is_variable(name);
        match self.noun {
            // A message's key, such as `login-form-password`, is set to its translation.
            Noun::Password if name.matches('-').count() >= 2 && sign.starts_with('"') => false,
            Noun::Password => !(is_variable && values::is_variable(content) && content.contains('_')),
            Noun::ShortPassword => self.is_compound() && !self.value.is_quoted || is_variable || self.is_in_list(),
            Noun::Key if is_variable => sign == "=" || name.contains("SECRET") || content.len() >= 40,
            Noun::Key => name.to_lowercase().ends_with("secret"),
            Noun::MaybeKey => self.is_compound() && !content.starts_with('['),
            _ => true,
        }
    }

    /// `password: sunflower`
    fn plain_password(&self) -> Option<Found> {
        let is_stated = self.sign.starts_with(':') && !self.value.is_quoted && self.value.is_last;
        let is_plain = || shape::is_lower_word(self.content) && values::is_plain_password(self.content);
        (is_stated && shape::words(self.name).last().is_some_and(labels::is_english_password) && is_plain())
            .then(|| (self.value.range.clone(), "password"))
    }
}

/// `name: DB_PASS, value: …`
fn is_pair(sign: &str) -> bool {
    sign.contains("alue") || sign.contains("content") || sign.contains("default")
}

fn begins_line(before: &str) -> bool {
    trailing(before, |c| c != '\n').split_whitespace().all(|word| among("export set env arg - # $ + >", word))
}

pub fn in_commands(text: &str, found: &mut Vec<Found>) {
    for option in IN_COMMAND.find_iter(text) {
        let value = written(text, option.end(), false).range;
        let tie = if shape::is_lower_word(&text[value.clone()]) && value.len() < 6 { Tie::Stated } else { Tie::Set };
        found.extend(Noun::Password.kind_of(&text[value.clone()], tie).map(|kind| (value, kind)));
    }
}

/// `"api_keys": ["…", "…"]`
pub fn listed(text: &str, mention: &Mention, found: &mut Vec<Found>) {
    let Some(list) = text[mention.range.end..].strip_prefix("\":").map(|rest| ahead(rest, 0, 2000).trim_start()) else {
        return;
    };
    let list = list.strip_prefix('[').filter(|_| !mention.is_open(text)).unwrap_or_default();
    for item in leading(list, |c| c != ']' && c != '{').split('"').skip(1).step_by(2) {
        found.extend(mention.noun.kind_of(item, Tie::Near).map(|kind| (place_of(text, item), kind)));
    }
}

/// Each random value in `Cookie: a=…; b=…`. Answers with how far it has read.
pub fn cookie_header(text: &str, mention: &Mention, found: &mut Vec<Found>) -> usize {
    let rest = text[mention.range.end..].trim_start_matches(['"', '\'']);
    let is_header =
        text[mention.range.clone()].eq_ignore_ascii_case("cookie") && ahead(rest, 0, 2).contains([':', '=']);
    if !is_header {
        return mention.range.end;
    }
    let header = leading(rest, |c| c != '\n').trim_start_matches([':', '=', ' ', '"', '\'']);
    for (name, value) in header.split(';').filter_map(|cookie| cookie.trim().split_once('=')) {
        let value = leading(value, |c| !c.is_whitespace() && !"\"'".contains(c));
        let is_secret = values::in_storage("", value, true) && !name.contains(' ') && !shape::is_code(value);
        found.extend(is_secret.then(|| (place_of(text, value), "cookie")));
    }
    place_of(text, header).end
}

/// Steps over `Bearer` and its like.
fn past_scheme(text: &str, at: usize) -> usize {
    let rest = ahead(text, at, 16);
    match rest.trim_start_matches(['"', '\'']).split_once(' ') {
        Some((scheme, value)) if among(SCHEMES, scheme) => place_of(text, value).start,
        _ => at,
    }
}
