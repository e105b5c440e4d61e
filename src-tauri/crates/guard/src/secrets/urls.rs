//! Addresses in text: their queries, and the secrets in their user, path and parameters.

use std::sync::LazyLock;

use regex::Regex;

use super::shape::{self, is_generated};
use super::{Found, ahead, among, behind, labels, leading, pattern, place_of, trailing};

/// An address with a host, up to the end of its query or of a fragment with parameters.
static WITH_QUERY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) (?: (?-u:[a-zA-Z][a-zA-Z0-9+]*) :// | (?: [a-z0-9]\.[a-z]{2,} | localhost | [0-9]\.[0-9]{1,3}\.[0-9]{1,3} ) (?::[0-9]{2,5})? / )
           [^\s?\#<>"]* (?<rest> (?: \? | \#[^\s<>"=?]*[=?] ) [^\s<>"]* [^\s<>".,;:!?')\]] )?"#,
    )
});

/// `://user:password@`, and the same with no scheme, as drivers for databases take it.
static USER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) :// [^\s/?\#<>":@]* (?: @ [^\s/?\#<>":@]+ )? (?: : [^\s"]+? )? @ [A-Za-z0-9\[]
          | : [^\s/:@"]{6,} @ (?: tcp\( | [a-z0-9.-]+ :[0-9]{2,5} )"#,
    )
});

static PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[?&#;][A-Za-z_][A-Za-z0-9_.-]{0,40}=[A-Za-z0-9_.~%+/=-]{6,}"));

const SECRET_PARAMETERS: &str = "code sig signature ticket jwt otp assertion samlresponse samlrequest verifier invite invitation \
    reset confirm confirmation activation magic hmac nonce";

/// A part of an address after which a random segment is a key to something.
static KEYED_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi-u) reset | invit | verif | confirm | activat | magic | recover | unsubscribe | hook | token | passw | secret | unlock | /private-
          | /(?: auth | login | sign-?in | join | accept | claim | redeem | (?:api-?)?key ) / | hc-ping\.com | infura\.io | alchemy\.com",
    )
});

/// After these, a random segment is the id of something.
const RECORDS: &str = "commit commits blob tree raw blame compare src pull pulls issues runs jobs builds archive users user \
    orders static assets chunks d";

pub fn queries(text: &str, found: &mut Vec<Found>) {
    if text.contains('/') && text.contains(['?', '#']) {
        found.extend(
            WITH_QUERY.captures_iter(text).filter_map(|url| url.name("rest")).map(|rest| (rest.range(), "query")),
        );
    }
}

pub(super) fn secrets(text: &str, found: &mut Vec<Found>) {
    if text.contains('@') {
        found.extend(USER.find_iter(text).filter_map(|user| credentials(text, user.as_str())));
    }
    if text.contains('=') {
        found.extend(PARAMETER.find_iter(text).filter_map(|parameter| parameter_value(text, parameter.as_str())));
    }
    if text.contains('/') {
        let mut done = 0;
        for mark in KEYED_PATH.find_iter(text) {
            if mark.start() >= done {
                done = keyed_path(text, mark.range(), found);
            }
        }
    }
}

fn credentials(text: &str, matched: &str) -> Option<Found> {
    let Some(rest) = matched.strip_prefix("://") else {
        let password = matched[1..].split('@').next()?;
        let is_password = labels::Noun::Password.kind_of(password, super::values::Tie::Stated).is_some();
        return is_password.then(|| (place_of(text, password), "credentials"));
    };
    // A password may hold `@` and `/` itself, but so may a path.
    let first = rest.rfind('@')?;
    let rest = ahead(text, place_of(text, rest).start, rest.len() + 100);
    let end = first + leading(&rest[first..], |c| !c.is_whitespace() && !"/?,\"<".contains(c)).rfind('@')?;
    let is_secret = match rest[..end].split_once(':') {
        Some((user, password)) => {
            let is_port = password.split_once(['/', '?', '#']).is_some_and(|(port, _)| shape::is_digits(port));
            let is_word = among("pass pwd pw", password) || password.is_empty() || shape::is_stand_in(password);
            !is_port && !user.starts_with('[') && (!is_word || is_generated(user))
        }
        None => end >= 16 && !rest.starts_with('%') && is_generated(&rest[..end]),
    };
    is_secret.then(|| (place_of(text, &rest[..end]), "credentials"))
}

/// Parameters that a noun names, such as `token`, are found as settings are.
fn parameter_value(text: &str, parameter: &str) -> Option<Found> {
    let (name, value) = parameter[1..].split_once('=')?;
    let value = value.trim_end_matches('.');
    let last = shape::words(name).last()?;
    let is_named = among(SECRET_PARAMETERS, last)
        && (last != "code" || among("code oobcode auth_code access_code invite_code", name));
    let is_short_name = among("t k s c h", name) && value.len() >= 16 && is_generated(value);
    let is_session = among("sid sessid phpsessid jsessionid sessionid session token key auth", name);
    let is_value =
        || value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic) || is_generated(value);
    let is_secret = is_short_name
        || (is_named || is_session)
            && (is_value() || last == "otp")
            && !shape::is_stand_in(value)
            && !shape::is_ordinary(value);
    is_secret.then(|| (place_of(text, value), "token"))
}

/// Masks the random segments after a mark such as `/reset/`. Answers with how far it has read.
fn keyed_path(text: &str, mark: std::ops::Range<usize>, found: &mut Vec<Found>) -> usize {
    let is_in_segment = |c: char| c.is_ascii_alphanumeric() || "_-.~=%:@".contains(c);
    let is_in_path = trailing(behind(text, mark.start + 1, 40), is_in_segment).len() < 40
        && (behind(text, mark.start + 1, 41).trim_end_matches(is_in_segment).ends_with('/')
            || text[mark.clone()].contains("ook"));
    let rest = ahead(text, mark.end - 1, 2000);
    // `/invite-…` has the key in the mark's own segment.
    let attached = leading(rest, is_in_segment).split_once(['-', '_']).map_or("", |(_, key)| key.trim_end_matches('.'));
    if behind(text, mark.start + 1, 2).contains('/')
        && attached.len() >= 20
        && attached.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && is_generated(attached)
    {
        found.push((place_of(text, attached), "token"));
    }
    let own = leading(ahead(rest, 0, 40), is_in_segment);
    if !is_in_path || !rest[own.len()..].starts_with('/') {
        return mark.end;
    }
    let path = leading(&rest[own.len()..], |c| c == '/' || is_in_segment(c));
    let name = text[mark.start..place_of(text, own).end].to_ascii_lowercase();
    // A list of webhooks or tokens names each by its id.
    let is_list = name.ends_with("hooks") || name.ends_with("tokens") || name.ends_with("secrets");
    let is_receipt =
        shape::words(behind(text, mark.start, 12)).any(|word| among("order booking checkout payment", word));
    let mut done = mark.end;
    for segment in path.split('/').skip(1).take(5).take_while(|segment| !among(RECORDS, segment)) {
        let segment = segment.trim_end_matches(['.', ':']);
        let is_random = segment.len() >= if shape::is_hex(segment) { 16 } else { 10 }
            && is_generated(segment)
            && !shape::is_digits(segment);
        let is_slug = || {
            segment
                .split(['-', '_'])
                .filter(|word| word.len() >= 3 && !shape::is_odd(word) && shape::is_lower_word(word))
                .count()
                >= 2
                && segment.split(['-', '_']).all(|word| word.len() < 16)
        };
        let is_id = (is_list || is_receipt) && shape::is_uuid(segment) || segment.starts_with("we_");
        if is_random && !is_id && !is_slug() && !shape::is_ordinary(segment) && !segment.contains("%20") {
            found.push((place_of(text, segment), "token"));
            done = place_of(text, segment).end;
        }
    }
    done
}
