//! What a value looks like by itself: made by a machine, written by a person, or a piece of code.

use std::sync::LazyLock;

use regex::Regex;

use super::{among, labels, pattern};

/// For each letter, those that often follow it. They make 98% of the pairs in the words of Python's manual, and 45% of
/// the pairs in random letters.
#[rustfmt::skip]
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy", "aceijlorsuy", "acehiklmorstuy", "adeilorsuy", "abcdefghilmnopqrstvwxy", "aefilortuy",
    "aeghilnorsu", "aeiortu", "abcdefgklmnoprstvxz", "eou", "aeils", "adefilopstuy", "abeilmopsuy", "acdefgiklmnopstuvy",
    "abcdefgiklmnoprstuvwx", "adehiloprstuy", "u", "acdefgiklmnoprstuvwy", "acehiklmnopstuwy", "acdefhilmoprstuwy",
    "abcdefgilmnprst", "aeio", "aehinors", "aceipt", "eimnopst", "aei",
];

/// What stands where a value would, and tells of its state or its type.
const STATES: &str = "yes no true false none null nil undefined on off empty blank unset optional mandatory invalid valid \
    incorrect correct wrong weak strong medium secure insecure safe unsafe ready below above hidden unknown default \
    present absent active inactive available unavailable necessary never always auto automatic custom manual random \
    temporary permanent private public sensitive same different short long important case-sensitive sent shown given \
    written forgotten stolen taken reset change update edit view show hide reveal copy error failure success \
    string str text number integer int boolean bool bytes object array any unicode varchar char input field value \
    write read inherit include omit same-origin require plain plaintext cleartext clear basic bearer digest oauth \
    mismatch match expire expires timeout length policy username prompt ask okay good fair complex simple unique";

const STAND_IN_WORDS: &str = "your yours my the here example sample placeholder change changeme changeit changethis \
    replace replaceme insert enter paste put todo tbd fixme redacted removed hidden masked filtered dummy fake some foo \
    bar baz";

/// Dates, times, versions, measures, addresses, paths, file names and the names of standards.
static ORDINARY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi-u) ^(?:
            (?:19|20)\d\d [-/.] \d\d? (?: [-/.] \d\d? (?: T [\d:.+Z-]+ )? )? | \d\d? [-/.] (?: \d\d? | [a-z]{3} ) [-/.] \d{2,4}
          | \d\d?:\d\d [\d:.apmz+-]* | [v^~<>=]* \d{1,4} (?: \.\d{1,4} )+ (?: [-+.]? [a-z][a-z\d.]* | :\d+ )?
          | \d{1,4} [+-]? (?: ms | s | h | d | px | [kmg]i?b | (?: bit | byte | char | character | digit | minute | hour | day ) s? )
          | [\w.+-]+ @ [a-z][a-z\d-]* (?: \.[a-z\d-]+ )* \.[a-z]{2,}
          | (?: [a-z][a-z\d+]* : )? // [\w-]+ [./:@] (?u:.)* | arn:aws (?u:.)* | (?: \.\.? | ~ ) / (?u:.)* | x\.?509 | 0x [\da-f]{1,8} | \(? \d{1,3} - (?-i:[a-z]+)
          | / (?-i: [a-z_.-]+ | Users | Volumes | Library ) (?: / [\w.-]* )* | [a-z]:\\ (?u:.)*
          | [\w./-]+ \. (?: txt | json | ya?ml | toml | pem | crt | key | pub | p12 | p8 | jks | env | conf | ini | xml | html?
              | php | py | [jt]sx? | mjs | css | md | rst | png | jpe?g | svg | gif | woff2? | pdf | zip | gz | csv | log | com | org | net | io ) (?: :\d+ )*
          | (?: sha | md | aes | rsa | hs | rs | es | ed | utf | base | oauth | argon | pbkdf | wpa | fido | ipv | tls | pkcs | rsassa-pkcs | rfc
              | iso | cve | u?int | scram-sha | hmac-sha ) [_.\#-]? \d+ (?: id? | d )? (?: [/_-] [a-z]* \d* )*
        )$",
    )
});

/// A variable, a template's slot, or a format's field.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x-u) ^(?: \$[({] | \{[{%$] | [\#%]\{ | %\(\w+\) | %\w+%$ | %[\d$]*[sdr]$ | <[%?=] | < [A-Za-z][\w\x20:./-]* (?: > | $ )
          | \{ [\w.\[\]()!:]* \} | \[ [A-Za-z\x20_-]+ \]$ | \$\d$ | \$env: | ![A-Z][a-z]+$ | !(?:secret|vault)$ | (?:ENC|env)[(\[] )",
    )
});

/// The words of a name, a phrase or a sentence: `dbPassword` and `DB_PASSWORD` have two each.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|character: char| !character.is_alphabetic());
        let mut was_lower = false;
        let ends = |character: char| {
            let is_hump = std::mem::replace(&mut was_lower, character.is_lowercase()) && character.is_uppercase();
            is_hump || !character.is_alphabetic()
        };
        let word;
        (word, rest) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        Some(word).filter(|word| !word.is_empty())
    })
}

/// How many pairs of neighbours would be odd in a word or a name, and how many were judged.
fn odd_pairs(value: &str) -> (usize, usize) {
    let bytes = value.as_bytes();
    let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
    let (mut odd, mut all) = (0, 0);
    for (at, pair) in bytes.windows(2).enumerate() {
        let is_odd = match (pair[0], pair[1]) {
            (one, other) if !one.is_ascii_alphanumeric() || !other.is_ascii_alphanumeric() => continue,
            (b'0'..=b'9', b'0'..=b'9') => continue,
            (b'0'..=b'9', _) | (_, b'0'..=b'9') => true,
            (b'a'..=b'z', b'A'..=b'Z') if at > 0 && is_lower(at - 1) && is_lower(at + 2) && is_lower(at + 3) => {
                continue;
            }
            (b'a'..=b'z', b'A'..=b'Z') => true,
            (one, other) => !FOLLOWERS[usize::from(one.to_ascii_lowercase() - b'a')]
                .as_bytes()
                .contains(&other.to_ascii_lowercase()),
        };
        (odd, all) = (odd + usize::from(is_odd), all + 1);
    }
    (odd, all)
}

/// Random, and not words with a number or two, such as `oauth2AccessToken`.
pub fn is_generated(value: &str) -> bool {
    let (odd, all) = odd_pairs(value);
    let is_long_hex = || value.len() >= 16 && is_hex(value) && value.contains(|c: char| c.is_ascii_digit());
    (odd >= 4 && odd * 100 >= all * if all >= 40 { 25 } else { 33 } || is_long_hex()) && !is_filler(value)
}

/// The same for a few characters, where there is less to go by.
pub fn is_odd(piece: &str) -> bool {
    let (odd, all) = odd_pairs(piece);
    odd > 0 && odd * 4 >= all
}

/// Letters alone, in an order or a mix of cases that no word has.
pub fn is_scrambled(value: &str) -> bool {
    let (odd, all) = odd_pairs(value);
    let least = if value.chars().skip(1).any(char::is_uppercase) && value.contains(char::is_lowercase) { 2 } else { 4 };
    value.bytes().all(|byte| byte.is_ascii_alphabetic() || value.len() >= 16 && b"_-".contains(&byte))
        && odd >= least
        && odd * 20 >= all * least * 2
}

pub fn is_hex(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_digits(value: &str) -> bool {
    !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_uuid(value: &str) -> bool {
    value.len() == 36 && value.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && value.split('-').all(is_hex)
}

/// It could as well be a commit, a checksum, an order number or a record's id.
pub fn may_be_id(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_typed = value.split_once(['_', '-']).is_some_and(|(kind, _)| kind.len() >= 2 && is_lower_word(kind));
    value.len() < 24 || is_typed || !has(u8::is_ascii_lowercase) || !has(u8::is_ascii_uppercase)
}

/// Made to be shown: a public key, a checksum, a bank account.
pub fn is_public(value: &str) -> bool {
    let starts = ["pk_", "pk-", "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj", "sha1-", "sha256-", "sha384-", "sha512-"];
    starts.iter().any(|start| value.starts_with(start)) || is_iban(value)
}

fn is_iban(value: &str) -> bool {
    let characters = || value.chars().filter(|&character| character != ' ');
    let remainder = characters().skip(4).chain(characters().take(4)).try_fold(0, |rest, character| {
        character.to_digit(36).map(|digit| (rest * if digit > 9 { 100 } else { 10 } + digit) % 97)
    });
    matches!(value.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', ..]) && remainder == Some(1)
}

pub fn is_lower_word(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// The characters of base64, hex and the keys that are made of them.
pub fn is_key_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-+/=.~".contains(character)
}

pub fn is_ordinary(value: &str) -> bool {
    // Base64 may begin with a slash.
    let is_base64 =
        || value.starts_with('/') && value.len() >= 32 && !value.contains(['.', '-', '_']) && is_generated(value);
    ORDINARY.is_match(value) && !is_base64()
        || value.contains("](")
        || value.contains("\\u0")
        || value.starts_with("\\u")
        || value.contains("\\x")
}

pub fn is_state(value: &str) -> bool {
    let is_participle = ["ed", "ing", "ly", "able", "ible", "ion"].iter().any(|end| value.ends_with(end));
    is_participle && value.bytes().all(|byte| byte.is_ascii_alphabetic()) || among(STATES, value)
}

/// `xxxxxxxx`, `********`, `00000000` or `sk-…abcd`: the value has been left out. Or it only lists the alphabet.
fn is_filler(value: &str) -> bool {
    let repeats =
        |filler: u8| value.bytes().filter(|byte| byte.to_ascii_lowercase() == filler).count() * 2 > value.len();
    let is_alphabet = ["xyzABC", "XYZabc"].iter().any(|middle| value.len() >= 52 && value.contains(middle));
    is_alphabet || repeats(b'x') || value.bytes().all(|byte| b"0-*._#?".contains(&byte)) || is_cut_short(value)
}

fn is_cut_short(value: &str) -> bool {
    value.contains(['•', '…', '●', '∗', '·'])
        || ["****", "...", "xxxxxx", "XXXXXX"].iter().any(|gap| value.contains(gap))
}

/// It shows where a value goes: `<password>`, `${TOKEN}`, `your-api-key`, `********`.
pub fn is_stand_in(value: &str) -> bool {
    if is_filler(value) || REFERENCE.is_match(value) || value.contains("{$") && value.contains("->") {
        return true;
    }
    let name = value.trim_start_matches(['$', '@', ':']);
    let is_name =
        name.chars().all(|c| c.is_alphabetic() || "_-. ".contains(c) || value.starts_with('$') && c.is_numeric());
    if !is_name || is_generated(name) && (name.len() == value.len() || labels::mentions(name).is_empty()) {
        return false;
    }
    let starts_as_one = || {
        let lower = name.to_lowercase();
        let rest =
            ["your", "my", "new", "old", "user", "db", "test"].iter().find_map(|start| lower.strip_prefix(start));
        rest.is_some_and(labels::names_secret)
    };
    name.len() < value.len()
        || labels::names_secret(name)
        || words(name).any(|word| among(STAND_IN_WORDS, word))
        || starts_as_one()
}

/// An expression: `getpass()`, `process.env.TOKEN`, `$this->key`, `user_password2`.
pub fn is_code(value: &str) -> bool {
    if value.starts_with("(0,") {
        return true;
    }
    let value = value.trim_start_matches(['$', '@', '&', '*', '!', '+', '(', '[', '{', '\\']);
    let path = super::leading(value, |c| c.is_ascii_alphanumeric() || "_.$->:?\\".contains(c));
    let mut names = path.split(['.', '>', ':', '?', '\\']).filter(|name| !name.is_empty());
    if !names.clone().all(|name| !name.starts_with(|c: char| c.is_ascii_digit())) || path.is_empty() {
        return false;
    }
    let are_words = names.all(|name| name.len() > 1 || !name.starts_with(char::is_uppercase)) && !is_generated(path);
    let is_member =
        || path.contains("->") || path.contains("::") || path.contains('.') && !path.starts_with(char::is_uppercase);
    let is_name = || labels::names_secret(path) && !path.ends_with(|c: char| c.is_ascii_digit());
    let is_numbered =
        || path.strip_suffix(['1', '2']).is_some_and(|name| labels::names_secret(name) && name.contains('_'));
    match &value.as_bytes()[path.len()..] {
        [] | [b'!'] => are_words && (is_member() || value == path && (is_name() || is_numbered())),
        [b'(' | b'[' | b'<', inner @ ..] => {
            let is_empty_call = inner.starts_with(b")") && (inner.len() == 1 || b".;,)".contains(&inner[1]));
            let has_words = !is_generated(value) || inner.iter().any(|byte| b"\"'".contains(byte));
            let is_snake_case = path.contains('_') && !path.contains(char::is_uppercase);
            is_snake_case || are_words && path.len() >= 3 && (is_empty_call || has_words) || inner.is_empty()
        }
        _ => false,
    }
}
