//! Finds what should not reach a model in a text. The regex crate runs in linear time.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

pub type Found = (Range<usize>, &'static str);

#[expect(clippy::unwrap_used, reason = "the patterns are constants, and the tests run each")]
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).unwrap()
}

/// Keys that their issuers mark with a prefix. Shape alone would also catch hashes, UUIDs and order numbers.
static PREFIXED_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x-u)
          \b sk-[\w-]{20,}
        | (?: [sr]k_(?:live|test)_ | whsec_ ) \w{10,}
        | (?: gh[pousr]_ | github_pat_ ) \w{20,}
        | \b gl(?:pat|rt|dt|ptt)-[\w-]{16,}
        | (?: xox[abeoprs] | xapp ) -[\w-]{10,}
        | (?:AKIA|ASIA)[0-9A-Z]{16}\b
        | (?: AIza | GOCSPX- | ya29\. | pypi-Ag ) [\w-]{24,}
        | \b (?: npm_ | hf_ | gsk_ | r8_ | xai- | pplx- | do[opr]_v1_ | shp(?:at|ca|pa|ss)_ | lin_api_ | ntn_ | sbp_ | dapi )
          [[:alnum:]]{30,}
        | \b (?: sq0(?:atp|csp)- | hvs\. | dckr_pat_ | sb_secret_ | ATATT | AGE-SECRET-KEY-1 ) [\w=-]{20,}
        | \b SG\.[\w-]{16,}\.[\w-]{16,}
        | \b \d{8,10}:AA[\w-]{33}
        | hooks\.slack\.com/services/ (?<a> [\w/]{20,} )
        | discord(?:app)?\.com/api/webhooks/ (?<b> [\w/-]{40,} )",
    )
});

/// Keys that the words before them give away.
static LABELLED_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?xi-u)
          (?: \bbearer\x20+ | authorization:\x20*(?:basic|token)\x20+ ) (?<a> [\w.~+/-]{16,}=* )
        | (?:api|access|secret)\x20(?:key|token) (?:\x20is)? \x20+ (?<c> [\w+/-]{24,}=* )
        | (?: (?:api|access|secret|private|account|auth)[\x20_-]?(?:key|token) | secret | token | passw(?:or)?d )
          ["']?\x20*[:=]\x20*["']? (?<b> [\w+/-][\w.+/-]{14,}[\w+/-]=* )"#,
    )
});

static LABELLED_PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i-u)pass(?:word|wd|phrase)["']?\x20*[:=]\x20*["']?(?<a>[[:graph:]--["'<>()]]{7,}[[:graph:]--["'<>().,;]])"#,
    )
});

static JWT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*"));

static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) -----BEGIN\x20[A-Z\x20]*PRIVATE\x20KEY(?:\x20BLOCK)?-----
          (?: (?s:.)*? -----END\x20[A-Z\x20]*PRIVATE\x20KEY(?:\x20BLOCK)?----- | (?s:.)* )",
    )
});

static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9](?:[ \u{a0}\u{2009}\u{202f}\u{2011}.-]?[0-9]){12,}"));

static EMAIL: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{L}\p{N}._%+-]+@(?:[\p{L}\p{N}-]+\.)+\p{L}{2,}"));

pub fn keys(text: &str, found: &mut Vec<Found>) {
    found.extend(PRIVATE_KEY.find_iter(text).map(|key| (key.range(), "private_key")));
    found.extend(JWT.find_iter(text).map(|token| (token.range(), "jwt")));
    for pattern in [&PREFIXED_KEY, &LABELLED_KEY] {
        let mut from = 0;
        while let Some(captures) = pattern.captures_at(text, from) {
            let named = captures.name("a").or(captures.name("b")).or(captures.name("c"));
            let key = named.unwrap_or(captures.get_match());
            let is_key = looks_generated(key.as_str());
            found.extend(is_key.then(|| (key.range(), "api_key")));
            // What turned out to be a word may be the label of the real one.
            from = named.filter(|_| !is_key).map_or(key.end(), |word| word.start());
        }
    }
    for password in LABELLED_PASSWORD.captures_iter(text).filter_map(|captures| captures.name("a")) {
        let has = |test: fn(&u8) -> bool| password.as_str().as_bytes().iter().any(test);
        found.extend((has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)).then(|| (password.range(), "password")));
    }
}

/// The kind of secret that `value` is, if `label`, which stands apart from it as a cell or a caption does, says so.
pub fn under_label(label: &str, value: &str) -> Option<&'static str> {
    let (label, value) = (label.trim().trim_end_matches([':', '*', ' ']), value.trim());
    if label.is_empty() || label.len() > 40 || value.len() < 8 || value.contains(char::is_whitespace) {
        return None;
    }
    let (joined, mut found) = (format!("{label}: {value}"), Vec::new());
    keys(&joined, &mut found);
    found.into_iter().find(|(range, _)| *range == (label.len() + 2..joined.len())).map(|(_, kind)| kind)
}

/// Tells a key from words such as `sk-learn-is-a-python-library` or `token: configuration_file`.
fn looks_generated(key: &str) -> bool {
    key.bytes().any(|byte| byte.is_ascii_digit())
        || key.bytes().filter(u8::is_ascii_uppercase).count() >= 6
        || key.split(['-', '_', '.', '/']).any(|word| word.len() >= 20)
}

/// Whether the text begins a private key that it does not end.
pub fn leaves_key_open(text: &str) -> bool {
    text.contains("-----BEGIN") && PRIVATE_KEY.find_iter(text).any(|key| !key.as_str().contains("-----END"))
}

pub fn emails(text: &str, found: &mut Vec<Found>) {
    if text.contains('@') {
        found.extend(EMAIL.find_iter(text).map(|address| (address.range(), "email")));
    }
}

/// A card number may stand among other numbers, as in `4242 4242 4242 4242 12 30`: each run of whole groups is tried.
pub fn cards(text: &str, found: &mut Vec<Found>) {
    for run in DIGITS.find_iter(text) {
        let mut groups: Vec<Range<usize>> = Vec::new();
        for (at, _) in run.as_str().match_indices(|c: char| c.is_ascii_digit()) {
            let at = run.start() + at;
            match groups.last_mut() {
                Some(group) if group.end == at => group.end += 1,
                _ => groups.push(at..at + 1),
            }
        }
        for first in 0..groups.len() {
            let mut digits = String::new();
            for group in groups[first..].iter().take(6).take_while(|group| (3..=19).contains(&group.len())) {
                digits.push_str(&text[group.clone()]);
                let range = groups[first].start..group.end;
                let printed_as_card = first_group_fits(groups[first].len(), digits.len());
                if printed_as_card && is_card(&digits) && stands_alone(text, &range) {
                    found.push((range, "card"));
                }
            }
        }
    }
}

fn first_group_fits(first_group: usize, all: usize) -> bool {
    first_group == 4 || first_group == all
}

/// Not a part of a hash, a UUID, an id or a decimal fraction.
fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (&text.as_bytes()[..range.start], &text.as_bytes()[range.end..]);
    let joined = |near: Option<&u8>, far: Option<&u8>| match near {
        Some(b'-') => far.is_some_and(u8::is_ascii_alphanumeric),
        near => near.is_some_and(u8::is_ascii_hexdigit) && far.is_none_or(u8::is_ascii_hexdigit),
    };
    let fraction = matches!(before, [.., b'0'..=b'9', b'.']);
    !fraction && !joined(before.last(), before.iter().rev().nth(1)) && !joined(after.first(), after.get(1))
}

/// One number in ten passes Luhn's check by chance, so the prefix and the length must be a card network's too.
pub fn is_card(digits: &str) -> bool {
    let prefix: u32 = digits.get(..4).and_then(|prefix| prefix.parse().ok()).unwrap_or(0);
    let issued = matches!(
        (prefix, digits.len()),
        (4000..=4999, 13 | 16 | 19)
            | (2200..=2720 | 5000..=5899, 16)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3600..=3699 | 3800..=3999, 14 | 16)
            | (3528..=3589 | 6000..=6999, 16..=19)
    );
    let luhn = |(place, digit): (usize, u8)| {
        let value = u32::from(digit - b'0') << (place % 2);
        value / 10 + value % 10
    };
    issued && digits.bytes().rev().enumerate().map(luhn).sum::<u32>() % 10 == 0
}
