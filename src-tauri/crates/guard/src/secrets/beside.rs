//! Secrets in the same line as their label: settings, source code, commands, headers and sentences.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::labels::{self, Claim, Mention, Noun};
use super::values::{self, JUDGED_BYTES, Tie};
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
          | >
        ) [\s&&[^\n]]* (?: \n\x20* )?"#,
    )
});

/// The rest of a label and its verb: " for admin is ", " (production): ", " has been reset to ".
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) ^(?: (?: \s+ [^\s:：=;,]{1,40} ){0,7}?
            (?: \s*[:：] | \s+ (?: is(?:\s+now)? | are | was | (?:set|changed|updated)\s+to | to | will\s+be | ist | lautet | est | es | é | è | är | er
                | jest | [–—→-] ) (?: \s*: | \s ) )
          | \s* (?: は | 是 | 为 | 為 | 는 | 은 ) [:：、]? ) \s*"#,
    )
});

/// Passwords that only a command's option names.
static IN_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) (?: (?:mysql|mariadb)[a-z]* \x20 [^\n]{0,80}? -p | (?:sshpass|docker\x20login|mongosh) [^\n]{0,80}? \x20-p\x20?
            | redis-cli [^\n]{0,80}? \x20-a\x20 | \x20 (?:-u|--user) \x20 ["']? [A-Za-z][A-Za-z0-9_.@-]{0,60} : )"#,
    )
});

const SCHEMES: &str = "bearer basic token bot apikey api-key key ssws oauth negotiate ntlm";

/// A value as it is written.
struct Written {
    range: Range<usize>,
    is_quoted: bool,
    /// Nothing but a comment follows it in its line.
    is_last: bool,
}

pub fn find(lines: &Lines, mentions: &[Mention], found: &mut Vec<Found>) {
    let text = lines.text;
    let (mut done, mut cookies_done) = (0, 0);
    for mention in mentions {
        if mention.range.start < done {
            continue;
        }
        let line = &lines.around(mention.range.start).range;
        if mention.range.end > line.end {
            continue;
        }
        if mention.noun == Noun::Session && mention.range.start >= cookies_done {
            cookies_done = cookie_header(&text[..line.end], mention, found);
        }
        listed(&text[..line.end], mention, found);
        let secret = assigned(lines, line, mention).or_else(|| stated(lines, line, mention));
        if let Some(mut secret) = secret.or_else(|| nearby(lines, line, mention)).filter(|_| !mention.is_open(text)) {
            // Only the start of a long value was read.
            if secret.0.len() >= JUDGED_BYTES - 4 {
                secret.0.end += leading(&text[secret.0.end..], |c| c.is_ascii_graphic() && !"\"'<".contains(c)).len();
            }
            done = secret.0.end;
            found.push(secret);
        }
    }
    for option in IN_COMMAND.find_iter(text) {
        let value = written(text, option.end(), false).range;
        let tie = if shape::is_lower_word(&text[value.clone()]) && value.len() < 6 { Tie::Stated } else { Tie::Set };
        found.extend(Noun::Password.kind_of(&text[value.clone()], tie).map(|kind| (value, kind)));
    }
}

/// `DB_PASS=…`, `"token": "…"`, `<password>…</password>`, `define('AUTH_KEY', '…')`.
fn assigned(lines: &Lines, line: &Range<usize>, mention: &Mention) -> Option<Found> {
    let (text, mut noun) = (&lines.text[..line.end], mention.noun);
    let name = mention.name(text);
    let (name_start, name_end) = (place_of(text, name).start, place_of(text, name).end);
    // In Kubernetes' manifests the value has a line of its own.
    let sign = ASSIGNMENT.find(ahead(lines.text, name_end, 80))?.as_str();
    let is_pair = ["alue", "content", "default"].iter().any(|word| sign.contains(word));
    let at = name_end + sign.len();
    if at > line.end && !is_pair {
        return None;
    }
    let text = &lines.text[..lines.around(at).range.end.max(at)];
    let before = behind(text, name_start, (name_start - line.start.min(name_start)).min(40));
    let is_first = trailing(before, |c| c != '\n').split_whitespace().all(|word| among("export set env arg - # $ + >", word));
    let (is_tight, is_variable) = (sign == "=", values::is_variable(name));
    let value = written(text, past_scheme(text, at), is_tight && is_first && is_variable);
    let (content, tail) = (&text[value.range.clone()], &text[mention.range.end..name_end]);
    let is_element = sign.starts_with('>') && before.ends_with('<') && text[value.range.end..].starts_with("</");
    if content.is_empty() || sign.starts_with('>') && !is_element || sign.contains(',') && !is_pair && !value.is_quoted {
        return None;
    }
    let is_argument = (sign.contains(',') && !is_variable || !value.is_quoted && text[value.range.end..].starts_with([')', ','])) && labels::names_secret(content);
    let is_comparison = sign.contains("==") && !value.is_quoted;
    // `arn:aws:…:secret:prod/db` is a name.
    let is_in_name = sign == ":" && before.ends_with(':');
    if is_comparison || is_in_name || content.starts_with("[\"") || is_argument && !shape::is_generated(content) || noun == Noun::Session && super::below::is_syntax(content, noun) {
        return None;
    }
    let is_in_list = is_tight && (before.ends_with([';', '?', '&']) || name.starts_with('-'));
    let is_setting = match value.is_quoted {
        true => is_variable && !sign.contains(',') || is_pair || sign.contains(':') || is_first && is_tight && value.is_last,
        false if is_variable => is_tight || value.is_last && (is_pair || name.contains('_') && !sign.contains('=')),
        false => is_element || is_in_list || is_tight && is_first && value.is_last,
    };
    // Source code is full of tokens and keys that are words, so only a variable's name makes a word one of those.
    let takes_words = match noun {
        Noun::Password => !is_variable || !values::is_variable(content) || !content.contains('_'),
        Noun::ShortPassword => name.len() > mention.range.len() && !value.is_quoted || is_variable || is_in_list,
        Noun::Key => is_variable && (is_tight || name.contains("SECRET")) || name.to_lowercase().ends_with("secret"),
        _ => true,
    };
    if noun == Noun::MaybeKey && is_variable && name.len() > mention.range.len() && shape::is_generated(content) {
        noun = Noun::Key;
    }
    let is_head = tail.chars().all(|c| !c.is_alphabetic()) || is_variable && is_tight;
    let tie = match () {
        () if !is_head && !shape::is_generated(content) => return None,
        () if is_setting && takes_words && (noun != Noun::MaybeKey || name.len() > mention.range.len()) => Tie::Set,
        () => Tie::Stated,
    };
    let secret = match value.is_quoted {
        true => noun.kind_of(content, tie).map(|kind| (value.range.clone(), kind)),
        false => values::secret_from(lines, noun, value.range.clone(), tie),
    };
    let is_plain = || {
        let is_stated = sign.starts_with(':') && !value.is_quoted && value.is_last && is_english_password(text, mention);
        is_stated && shape::is_lower_word(content) && values::is_plain_password(content)
    };
    let secret = secret.or_else(|| is_plain().then(|| (value.range.clone(), "password")))?;
    let is_number = noun == Noun::Pin && (values::is_postal_code(name, content) || is_hardware_pin(name, content));
    (!labels::is_about(tail) && !is_number).then_some(secret)
}

/// `"api_keys": ["…", "…"]`
fn listed(text: &str, mention: &Mention, found: &mut Vec<Found>) {
    let Some(list) = text[mention.range.end..].strip_prefix("\":").map(|rest| ahead(rest, 0, 2000).trim_start()) else { return };
    let list = list.strip_prefix('[').filter(|_| !mention.is_open(text)).unwrap_or_default();
    for item in leading(list, |c| c != ']' && c != '{').split('"').skip(1).step_by(2) {
        found.extend(mention.noun.kind_of(item, Tie::Near).map(|kind| (place_of(text, item), kind)));
    }
}

fn is_hardware_pin(name: &str, value: &str) -> bool {
    value.len() < 4 && name.to_ascii_lowercase().contains("pin")
}

/// The words that tell of a password's state are known only in English.
fn is_english_password(text: &str, mention: &Mention) -> bool {
    among("password passphrase passcode", &text[mention.range.clone()])
}

/// "Your temporary password is …", "API key (production): …".
fn stated(lines: &Lines, line: &Range<usize>, mention: &Mention) -> Option<Found> {
    if matches!(mention.noun, Noun::ShortPassword | Noun::Session) {
        return None;
    }
    let rest = ahead(&lines.text[..line.end], mention.range.end, 160);
    let first = STATEMENT.find(rest)?.as_str();
    // "… is generated for root: …"
    let to_colon = || Some(&rest[..first.len() + rest[first.len()..].find(": ")? + 2]).filter(|words| words.len() <= 60);
    after_words(lines, line, mention, first).or_else(|| after_words(lines, line, mention, to_colon()?))
}

/// `between` is what stands between the noun and the value.
fn after_words(lines: &Lines, line: &Range<usize>, mention: &Mention, between: &str) -> Option<Found> {
    let text = &lines.text[..line.end];
    let value = written(text, mention.range.end + between.len(), false);
    let content = &text[value.range.clone()];
    let is_direct = between.split_whitespace().count() <= 1;
    let is_firm = is_direct || !matches!(mention.noun, Noun::MaybeKey) && !between.contains(". ");
    let secret = match value.is_quoted {
        _ if !is_firm || content.is_empty() => return None,
        true => mention.noun.kind_of(content, Tie::Stated).map(|kind| (value.range.clone(), kind)),
        false => values::secret_from(lines, mention.noun, value.range.clone(), Tie::Stated),
    };
    let secret = secret.or_else(|| in_words(text, mention, between, &value))?;
    // "for user ada" and "has been reset to" tell of the secret itself.
    let label = between.split(" for ").next().unwrap_or_default().replace("reset to", "").replace("created", "");
    let whole = &text[mention.range.start..value.range.start];
    let is_other = labels::is_about(&label) || !between.contains(" for ") && labels::ends_in_id_word(between);
    (!is_other && !values::is_postal_code(whole, &text[secret.0.clone()])).then_some(secret)
}

/// A password of plain words, where the sentence hands it over and ends with it.
fn in_words(text: &str, mention: &Mention, between: &str, value: &Written) -> Option<Found> {
    if mention.noun != Noun::Password || !is_english_password(text, mention) {
        return None;
    }
    let rest = ahead(text, value.range.start, JUDGED_BYTES);
    let phrase = leading(rest, |c| c.is_ascii_lowercase() || c == ' ').trim_end();
    let ends = |at: usize| value.is_quoted || rest[at..].trim_start_matches(' ').chars().next().is_none_or(|c| ".\n".contains(c));
    if text[mention.range.clone()].to_lowercase().contains("phrase") && values::is_phrase(phrase, 4) && ends(phrase.len()) {
        return Some((place_of(text, phrase), "password"));
    }
    let before = shape::words(behind(text, mention.range.start, 24)).last().unwrap_or_default();
    let is_given = among("temporary initial new default generated time fi wifi admin root guest your", before);
    let is_plain = between.split_whitespace().count() == 1 && values::is_plain_password(&text[value.range.clone()]);
    (is_given && is_plain && ends(value.range.len())).then(|| (value.range.clone(), "password"))
}

/// `--password …`, `Bearer …`, "Use … as your API key", "… is your verification code".
fn nearby(lines: &Lines, line: &Range<usize>, mention: &Mention) -> Option<Found> {
    let (text, noun) = (&lines.text[..line.end], mention.noun);
    let name = mention.name(text);
    let name_end = place_of(text, name).end;
    let after = ahead(text, name_end, 160);
    if !after.is_empty() && !after.starts_with(|c: char| c.is_whitespace() || ",.)!".contains(c) || !c.is_ascii()) {
        return None;
    }
    let next = written(text, name_end + leading(after, char::is_whitespace).len(), false);
    let is_option = name.starts_with("--") || values::is_variable(name) && name.contains('_');
    let is_scheme = name.eq_ignore_ascii_case("bearer");
    let is_sql = next.is_quoted && (name == "PASSWORD" || name.eq_ignore_ascii_case("identified by") && after.starts_with(" '"));
    let tie = match () {
        () if is_sql => Tie::Set,
        () if is_option || is_scheme => Tie::Stated,
        () => Tie::Near,
    };
    let secret = match next.is_quoted {
        _ if next.range.is_empty() || noun == Noun::Pin && among("pin pins", name) && name != "PIN" => None,
        true => noun.kind_of(&text[next.range.clone()], tie).map(|kind| (next.range.clone(), kind)),
        false => values::secret_from(lines, noun, next.range, tie),
    };
    if secret.is_some() {
        return secret.filter(|_| !labels::is_about(&text[mention.range.end..name_end]));
    }
    let before = behind(text, mention.range.start, (mention.range.start - line.start).min(160));
    let leads = |word: &str| {
        let link: Vec<_> = text[place_of(text, word).end..mention.range.start].split_whitespace().take(6).collect();
        link.len() < 6 && link.len() >= 2 && among("is as ist est es", link[0]) && among("your the ihr dein votre tu su", link[1])
    };
    let has_digit = |word: &&str| word.len() >= 4 && word.contains(|c: char| c.is_ascii_digit());
    let earlier = before.split_whitespace().rev().take(6).filter(has_digit).filter(|word| leads(word));
    let later = after.split_whitespace().take(12).filter(|word| word.len() >= 20 && noun == Noun::Key);
    let earlier = earlier.map(|word| (word, Tie::Stated));
    earlier.chain(later.map(|word| (word, Tie::Near))).find_map(|(word, tie)| {
        let value = written(text, place_of(text, word).start, false).range;
        let content = &text[value.clone()];
        let kind = content.chars().all(|c| shape::is_key_character(c) || tie == Tie::Stated).then(|| noun.kind_of(content, tie))??;
        let least = if tie == Tie::Near && shape::may_be_id(content) { Claim::Handover } else { Claim::Mention };
        let is_claimed = labels::claim(text, line.clone(), mention) >= Some(least);
        (is_claimed && !labels::ends_in_id_word(&text[..value.start])).then_some((value, kind))
    })
}

/// Each random value in `Cookie: a=…; b=…`. Answers with how far it has read.
fn cookie_header(text: &str, mention: &Mention, found: &mut Vec<Found>) -> usize {
    let rest = text[mention.range.end..].trim_start_matches(['"', '\'']);
    let is_header = text[mention.range.clone()].eq_ignore_ascii_case("cookie") && ahead(rest, 0, 2).contains([':', '=']);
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

/// The value that begins at `at`. With `is_whole`, it is all of the word there, as in a `.env` file.
fn written(text: &str, at: usize, is_whole: bool) -> Written {
    let rest = ahead(text, at, JUDGED_BYTES);
    let is_last = |after: &str| {
        let after = after.trim_start_matches([' ', '\t', '\r']);
        after.is_empty() || after.starts_with(['\n', '#'])
    };
    let opened = rest.strip_prefix(['b', 'f', 'r', 'u', '@', '\\']).filter(|rest| rest.starts_with(['"', '\''])).unwrap_or(rest);
    let quotes = [("``", "``"), ("**", "**"), ("\"", "\""), ("'", "'"), ("`", "`"), ("“", "”"), ("„", "“"), ("«", "»"), ("「", "」")];
    if let Some((inner, close)) = quotes.iter().find_map(|(open, close)| Some((opened.strip_prefix(open)?, *close))) {
        let inner = leading(inner, |c| c != '\n');
        if let Some((content, after)) = inner.split_once(close).or((inner.len() >= JUDGED_BYTES - 4).then_some((inner, ""))) {
            let content = if rest.starts_with('\\') { content.trim_end_matches('\\') } else { content };
            return Written { range: place_of(text, content.trim()), is_quoted: true, is_last: is_last(after) };
        }
    }
    // Chinese and Japanese have no space after a value.
    let word = leading(rest, |c| !c.is_whitespace() && c < '\u{2e80}');
    let value = if is_whole { word } else { without_punctuation(word) };
    Written { range: place_of(text, value), is_quoted: false, is_last: is_last(&rest[value.len()..]) }
}

/// A value without what follows it in a sentence, a list of settings or a tag.
pub fn without_punctuation(word: &str) -> &str {
    let begins_next = |at: usize| {
        let name = leading(&word[at + 1..], |c| c.is_ascii_alphabetic() || c == '_');
        let after = &word[at + 1 + name.len()..];
        name.len() >= 2 && (after.starts_with('=') || after.starts_with(':') && word[at..].starts_with(',') || after.is_empty() && word[at..].starts_with(';') && !shape::is_odd(name))
    };
    let ends = |&(at, character): &(usize, char)| match character {
        ';' | '&' | ',' => begins_next(at),
        '<' => word[at..].starts_with("</"),
        '"' | '\'' | '`' => !word[..at].contains(['(', '[']) && !word[at + 1..].starts_with(char::is_alphanumeric),
        '\\' => word[at + 1..].starts_with(['"', '\'']) || &word[at..] == "\\n",
        _ => false,
    };
    let mut value = &word[..word.char_indices().find(ends).map_or(word.len(), |(at, _)| at)];
    loop {
        let is_unopened = |(open, close): &(char, char)| value.ends_with(*close) && !value.contains(*open);
        let is_closer = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')].iter().any(is_unopened);
        if !is_closer && !value.ends_with(['.', ',', ';', ':']) || value.ends_with("...") {
            return value;
        }
        value = &value[..value.len() - 1];
    }
}
