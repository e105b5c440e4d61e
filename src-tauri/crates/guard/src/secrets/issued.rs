//! Keys that their issuers mark with a prefix, and JWTs. Shape alone would also catch hashes, UUIDs and order numbers.

use std::sync::LazyLock;

use regex::Regex;

use super::values::{BUTTONS, is_caption, pieces_after};
use super::{Found, Lines, ahead, among, leading, pattern, shape};

/// How a family of keys begins, what its body is made of, and the least and the usual length of that.
const FAMILIES: [(&str, Body, usize, usize); 14] = [
    ("sk-", Body::Dashed, 20, 170),
    ("[sr]k_(?:live|test)_|whsec_", Body::Word, 10, 99),
    ("gh[pousr]_", Body::Word, 20, 36),
    ("github_pat_", Body::Word, 20, 82),
    ("gl(?:pat|rt|dt|ptt|cbt|oas|soat)-", Body::Dashed, 16, 20),
    ("(?:xox[abeoprs]|xapp)-", Body::Dashed, 10, 72),
    ("AKIA|ASIA", Body::Capitals, 16, 16),
    ("AIza", Body::Dashed, 24, 35),
    (r"GOCSPX-|ya29\.|pypi-Ag", Body::Dashed, 24, 170),
    ("npm_|hf_|r8_|shp(?:at|ca|pa|ss)_|dapi", Body::Plain, 30, 32),
    ("gsk_|xai-|pplx-|do[opr]_v1_|lin_api_|ntn_|sbp_|pul-|rubygems_|nfp_|rnd_|sgp_", Body::Plain, 28, 64),
    (
        r"sq0(?:atp|csp)-|hv[sb]\.|dckr_pat_|sb_secret_|ATATT|AGE-SECRET-KEY-1|gl(?:sa|c)_|sntry[su]_|pscale_(?:tkn|pw)_|tskey-|PMAK-|figd_|xkeysib-|nvapi-|dp\.(?:pt|st)\.",
        Body::Dashed,
        20,
        64,
    ),
    (r"SG\.", Body::Dotted, 33, 66),
    ("eyJ", Body::Jwt, 12, 2000),
];

#[derive(Clone, Copy, PartialEq)]
enum Body {
    Capitals,
    Plain,
    Word,
    Dashed,
    Dotted,
    Jwt,
}

impl Body {
    fn has(self, character: char) -> bool {
        let marks = match self {
            Self::Capitals => return character.is_ascii_uppercase() || character.is_ascii_digit(),
            Self::Plain => "",
            Self::Word => "_",
            Self::Dashed => "_-=",
            Self::Dotted | Self::Jwt => "_-.",
        };
        character.is_ascii_alphanumeric() || marks.contains(character)
    }

    /// Tells a key from words such as `sk-learn-is-a-python-library`, and from `sk_live_xxxxxxxxxxxx`.
    fn is_key(self, body: &str) -> bool {
        let mut parts = body.split('.').map(str::len);
        let has_digit = body.contains(|c: char| c.is_ascii_digit());
        let is_one_run = || body.split(['-', '_', '.']).any(|run| run.len() >= 16 && (has_digit || shape::words(run).count() == 1));
        match self {
            Self::Jwt => parts.next() >= Some(8) && parts.next() >= Some(2) && body.matches('.').count() >= 2,
            Self::Dotted if parts.count() != 2 => false,
            Self::Capitals if body.len() != 16 => false,
            _ => (shape::is_generated(body) || is_one_run() || has_digit && self == Self::Word) && !shape::is_stand_in(ahead(body, 0, 64)),
        }
    }
}

static PREFIX: LazyLock<Regex> = LazyLock::new(|| pattern(&FAMILIES.map(|family| format!("({})", family.0)).join("|")));

/// Telegram's and Discord's bots, and Azure's applications, have their mark inside the key.
static MARKED_INSIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?x-u) \d{8,10}:AA[\w-]{33} | \b [MNO][\w-]{23,25} \. G[\w-]{5} \. [\w-]{27,38} | [\w~.]{3} [78]Q~ [\w~.-]{31,34}")
});

/// A page may break a key anywhere, also in its prefix. So prefixes are searched for with the white space taken out.
pub fn find(lines: &Lines, found: &mut Vec<Found>) {
    let text = lines.text;
    found.extend(MARKED_INSIDE.find_iter(text).map(|key| (key.range(), "api_key")));
    let mut squeezed = String::with_capacity(text.len());
    squeezed.extend(text.split_ascii_whitespace());
    let mut words = text.split_ascii_whitespace().map(|word| super::place_of(text, word));
    let (mut word, mut passed, mut done) = (0..0, 0, 0);
    let mut place_in_text = |at: usize| {
        while at >= passed {
            word = words.next().unwrap_or(text.len()..text.len() + 1);
            passed += word.len();
        }
        word.end - (passed - at)
    };
    for prefix in PREFIX.captures_iter(&squeezed) {
        let (whole, family) = (prefix.get_match(), prefix.iter().skip(1).position(|group| group.is_some()).unwrap_or(0));
        let (start, body_start) = (place_in_text(whole.start()), place_in_text(whole.end() - 1) + 1);
        let is_in_word = text[..start].ends_with(|c: char| c.is_ascii_alphanumeric());
        // These are distinct enough to be found even right behind a word.
        let is_distinct = matches!(FAMILIES[family].1, Body::Word | Body::Capitals | Body::Jwt) || matches!(family, 5 | 7 | 8);
        if start < done || is_in_word && (!is_distinct || body_start - start != whole.len()) {
            continue;
        }
        let (_, body, least, usual) = FAMILIES[family];
        let first = leading(&text[body_start..], |character| body.has(character));
        done = body_start + first.len();
        if let Some(end) = end_of_key(lines, first, body, least, usual) {
            found.push((start..end, if body == Body::Jwt { "jwt" } else { "api_key" }));
            done = end;
        } else if first.len() < 256 {
            // What turned out to be a word may stand right before a key.
            done = body_start;
        }
    }
}

/// `first` is the start of the key's body, up to the first white space.
fn end_of_key(lines: &Lines, first: &str, body: Body, least: usize, usual: usize) -> Option<usize> {
    let place = super::place_of(lines.text, first);
    let is_whole = |key: &str| key.len() >= least && body.is_key(key);
    let unstopped = |key: &str| if key.matches('.').count() == 2 && body == Body::Jwt { key.len() } else { key.trim_end_matches('.').len() };
    let mut end = is_whole(&first[..unstopped(first)]).then_some(place.start + unstopped(first));
    let (mut key, mut last, mut words) = (first.to_owned(), first.len(), 0);
    let mut pieces = pieces_after(lines, place.end).peekable();
    while let Some((place, piece)) = pieces.next() {
        let is_signed = body == Body::Jwt && key.splitn(3, '.').nth(2).is_some_and(|signature| signature.len() >= 43);
        let is_word = shape::is_lower_word(piece) && !shape::is_odd(piece) || among(BUTTONS, piece);
        let is_even = piece.len() == last && key.len() > first.len() && !is_word;
        let leads_on = pieces.peek().is_some_and(|(_, next)| next.len() == piece.len() && shape::is_odd(next));
        let completes = key.len() + piece.len() == usual;
        let is_random = shape::is_odd(piece) && !is_caption(piece);
        let is_id = shape::is_uuid(piece) || piece.len() >= 7 && shape::is_hex(piece) && !shape::is_hex(&key);
        let is_more = end.is_none() || is_even || completes || leads_on || is_random && !is_id && (piece.len() >= 6 || key.len() > first.len());
        words += usize::from(!is_random && !shape::is_digits(piece));
        let is_next_key = end.is_some() && PREFIX.find(piece).is_some_and(|prefix| prefix.start() == 0) && !key.ends_with('.');
        if key.len() >= usual || is_signed && !is_even || !is_more || is_next_key || !piece.chars().all(|character| body.has(character)) {
            break;
        }
        key.push_str(piece);
        if lines.text[place.end..].starts_with('.') && body == Body::Jwt {
            key.push('.');
        }
        last = piece.len();
        if is_whole(&key) && (end.is_some() || shape::is_generated(&key) && words * 8 <= key.len() || body == Body::Capitals && is_even) {
            end = Some(place.end);
        }
    }
    end
}
