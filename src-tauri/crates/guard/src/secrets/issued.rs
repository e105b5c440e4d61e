//! Keys that their issuers mark with a prefix, and JWTs. Shape alone would also catch hashes, UUIDs and order numbers.

use std::sync::LazyLock;

use regex::Regex;

use super::values::{BUTTONS, JUDGED_BYTES, is_caption};
use super::written::pieces_after;
use super::{Found, Lines, ahead, among, leading, pattern, place_of, shape};

struct Family {
    prefixes: &'static str,
    body: Body,
    /// The least length of the body, and the longest that is usual.
    least: usize,
    usual: usize,
    /// Its prefix counts even right behind a word.
    is_distinct: bool,
}

const fn family(prefixes: &'static str, body: Body, least: usize, usual: usize) -> Family {
    Family { prefixes, body, least, usual, is_distinct: false }
}

const FAMILIES: [Family; 14] = [
    family("sk-", Body::Dashed, 20, 170),
    family("[sr]k_(?:live|test)_|whsec_", Body::Word, 10, 99).distinct(),
    family("gh[pousr]_", Body::Word, 20, 36).distinct(),
    family("github_pat_", Body::Word, 20, 82).distinct(),
    family("gl(?:pat|rt|dt|ptt|cbt|oas|soat)-", Body::Dashed, 16, 20),
    family("(?:xox[abeoprs]|xapp)-", Body::Dashed, 10, 72).distinct(),
    family("AKIA|ASIA", Body::Capitals, 16, 16).distinct(),
    family("AIza", Body::Dashed, 24, 35).distinct(),
    family(r"GOCSPX-|ya29\.|pypi-Ag", Body::Dashed, 24, 170).distinct(),
    family("npm_|hf_|r8_|shp(?:at|ca|pa|ss)_|dapi", Body::Plain, 30, 32),
    family("gsk_|xai-|pplx-|do[opr]_v1_|lin_api_|ntn_|sbp_|pul-|rubygems_|nfp_|rnd_|sgp_", Body::Plain, 28, 64),
    family(
        r"sq0(?:atp|csp)-|hv[sb]\.|dckr_pat_|sb_secret_|ATATT|AGE-SECRET-KEY-1|gl(?:sa|c)_|sntry[su]_|pscale_(?:tkn|pw)_|tskey-|PMAK-|figd_|xkeysib-|nvapi-|dp\.(?:pt|st)\.",
        Body::Dashed,
        20,
        64,
    ),
    family(r"SG\.", Body::Dotted, 33, 66),
    family("eyJ", Body::Jwt, 12, 2000).distinct(),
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
        let is_one_run =
            || body.split(['-', '_', '.']).any(|run| run.len() >= 16 && (has_digit || shape::words(run).count() == 1));
        match self {
            Self::Jwt => parts.next() >= Some(8) && parts.next() >= Some(2) && body.matches('.').count() >= 2,
            Self::Dotted if parts.count() != 2 => false,
            Self::Capitals if body.len() != 16 => false,
            _ => {
                (shape::is_generated(body) || is_one_run() || has_digit && self == Self::Word)
                    && !shape::is_stand_in(ahead(body, 0, 64))
            }
        }
    }
}

static PREFIX: LazyLock<Regex> =
    LazyLock::new(|| pattern(&FAMILIES.map(|family| format!("({})", family.prefixes)).join("|")));

/// Telegram's and Discord's bots, and Azure's applications, have their mark inside the key.
static MARKED_INSIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x-u) \d{8,10}:AA[\w-]{33} | \b [MNO][\w-]{23,25} \. G[\w-]{5} \. [\w-]{27,38} | [\w~.]{3} [78]Q~ [\w~.-]{31,34}",
    )
});

/// A page may break a key anywhere, also in its prefix. So prefixes are searched for with the white space taken out.
pub fn find(lines: &Lines, found: &mut Vec<Found>) {
    let text = lines.text;
    found.extend(MARKED_INSIDE.find_iter(text).map(|key| (key.range(), "api_key")));
    let mut squeezed = String::with_capacity(text.len());
    squeezed.extend(text.split_ascii_whitespace());
    let mut words = text.split_ascii_whitespace().map(|word| place_of(text, word));
    let (mut word, mut passed, mut from, mut done) = (0..0, 0, 0, 0);
    while let Some(prefix) = PREFIX.captures_at(&squeezed, from) {
        let whole = prefix.get_match();
        // "g sk_live_…" begins with another family's prefix.
        from = whole.start() + 1;
        while whole.start() >= passed {
            word = words.next().unwrap_or(text.len()..text.len() + 1);
            passed += word.len();
        }
        let start = word.end - (passed - whole.start());
        let family = &FAMILIES[prefix.iter().skip(1).position(|group| group.is_some()).unwrap_or(0)];
        let is_in_word = text[..start].ends_with(|c: char| c.is_ascii_alphanumeric());
        if start < done || is_in_word && !(family.is_distinct && text[start..].starts_with(whole.as_str())) {
            continue;
        }
        let mut shown = text[start..].bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace());
        let body_start = start + shown.nth(whole.len() - 1).map_or(0, |(at, _)| at + 1);
        let first = leading(&text[body_start..], |character| family.body.has(character));
        if let Some(end) = family.end_of_key(lines, first) {
            found.push((start..end, if family.body == Body::Jwt { "jwt" } else { "api_key" }));
            done = end;
        } else if first.len() > JUDGED_BYTES {
            // So that no long word is read again for each prefix in it.
            done = body_start + first.len() - JUDGED_BYTES;
        }
    }
}

impl Family {
    const fn distinct(self) -> Self {
        Self { is_distinct: true, ..self }
    }

    /// `first` is the start of the key's body, up to the first white space.
    fn end_of_key(&self, lines: &Lines, first: &str) -> Option<usize> {
        let start = place_of(lines.text, first);
        let is_whole = |key: &str| key.len() >= self.least && self.body.is_key(key);
        // A full stop behind a key ends the sentence, but a JWT with no signature ends in one.
        let is_unsigned = self.body == Body::Jwt && first.matches('.').count() == 2;
        let unbroken = if is_unsigned { first } else { first.trim_end_matches('.') };
        let mut end = is_whole(unbroken).then_some(start.start + unbroken.len());
        let (mut key, mut last, mut words) = (first.to_owned(), None, 0);
        let mut pieces = pieces_after(lines, start.end).peekable();
        while let Some((place, piece)) = pieces.next() {
            let next = pieces.peek().map(|(_, next)| *next);
            let fits = key.len() < self.usual && piece.chars().all(|character| self.body.has(character));
            if !fits || end.is_some() && !self.goes_on(&key, piece, last, next) {
                break;
            }
            key.push_str(piece);
            key.extend((self.body == Body::Jwt && lines.text[place.end..].starts_with('.')).then_some('.'));
            words += usize::from(!is_random(piece) && !shape::is_digits(piece));
            let is_in_groups = self.body == Body::Capitals && last == Some(piece.len());
            if is_whole(&key) && (end.is_some() || is_in_groups || shape::is_generated(&key) && words * 8 <= key.len())
            {
                end = Some(place.end);
            } else if words > 3 && words * 8 > key.len() {
                break;
            }
            last = Some(piece.len());
        }
        end
    }

    /// Whether `piece` is more of a key that could already be whole. `last` is the length of the piece before it.
    fn goes_on(&self, key: &str, piece: &str, last: Option<usize>, next: Option<&str>) -> bool {
        let is_word = shape::is_lower_word(piece) && !shape::is_odd(piece) || among(BUTTONS, piece);
        let is_even = last == Some(piece.len()) && !is_word;
        let is_signed =
            self.body == Body::Jwt && key.splitn(3, '.').nth(2).is_some_and(|signature| signature.len() >= 43);
        let is_next_key = !key.ends_with('.') && PREFIX.find(piece).is_some_and(|prefix| prefix.start() == 0);
        if is_next_key || is_signed && !is_even {
            return false;
        }
        let leads_on = next.is_some_and(|next| next.len() == piece.len() && shape::is_odd(next));
        let is_id = shape::is_uuid(piece) || piece.len() >= 7 && shape::is_hex(piece) && !shape::is_hex(key);
        let completes = key.len() + piece.len() == self.usual && (last.is_some() || !is_word);
        is_even || leads_on || completes || is_random(piece) && !is_id && (piece.len() >= 6 || last.is_some())
    }
}

fn is_random(piece: &str) -> bool {
    shape::is_odd(piece) && !is_caption(piece)
}
