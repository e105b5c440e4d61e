//! Private keys in PEM's form. A header with no key after it, as in code that parses one, is left alone.

use std::sync::LazyLock;

use regex::Regex;

use super::{Found, ahead, leading, pattern, shape};

static BEGIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"-----? ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-----?|PuTTY-User-Key-File-[0-9]|Private-Lines: [0-9]+",
    )
});

/// What may stand between two lines of a key: line ends, escaped or not, quotes, a diff's signs and the key's headers.
static BETWEEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) ^(?: \s | \\+[nr] | <br\x20?/?> | \+\s | [0-9]{1,5}\s | ["'`,.>\#*\\-]
            | (?:Proc-Type|DEK-Info):\x20?[A-Z0-9,-]+ | (?:Version|Comment):[^\n\\]* )*"#,
    )
});

static END: LazyLock<Regex> = LazyLock::new(|| pattern(r"^END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-----?"));

pub fn find(text: &str, found: &mut Vec<Found>) {
    let mut done = 0;
    for begin in BEGIN.find_iter(text) {
        if begin.start() < done {
            continue;
        }
        let (mut at, mut end, mut short_lines) = (begin.end(), None, 0);
        while short_lines <= 3 {
            at += BETWEEN.find(ahead(text, at, 400)).map_or(0, |between| between.len());
            if let Some(footer) = END.find(ahead(text, at, 80)) {
                end = end.map(|_| at + footer.len());
                break;
            }
            let line = leading(&text[at..], |c| c.is_ascii_alphanumeric() || "+/=".contains(c));
            at += line.len();
            let is_full = line.len() >= 16 && (end.is_some() || line.starts_with("MI") || shape::is_generated(line));
            if is_full
                || line.len() >= 4
                    && (end.is_some() && line.ends_with('=') || line.starts_with("MII") && !text[at..].starts_with('.'))
            {
                (end, short_lines) = (Some(at), 0);
            } else {
                short_lines += if end.is_some() && !line.is_empty() { 1 } else { 4 };
            }
        }
        found.extend(end.map(|end| (begin.start()..end, "private_key")));
        done = end.unwrap_or(0);
    }
}
