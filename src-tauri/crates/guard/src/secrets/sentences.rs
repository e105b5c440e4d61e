//! Secrets that the words of their own sentence give away.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::labels::{self, Claim, Mention, Noun};
use super::values::{self, JUDGED_BYTES, Tie};
use super::written::{Written, written};
use super::{Found, Lines, ahead, among, behind, leading, pattern, place_of, shape};

/// The rest of a label and its verb: " for admin is ", " (production): ", " has been reset to ".
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) ^(?: (?: \s+ [^\s:：=;,]+ ){0,7}?
            (?: \s*[:：] | \s+ (?: is(?:\s+now)? | are | was | (?:set|changed|updated)\s+to | to | will\s+be | ist | lautet | est | es | é | è | är | er
                | jest | [–—→-] ) (?: \s*: | \s ) )
          | \s* (?: は | 是 | 为 | 為 | 는 | 은 ) [:：、]? ) \s*"#,
    )
});

/// "Your temporary password is …", "API key (production): …".
pub fn stated(lines: &Lines, line: &Range<usize>, mention: &Mention) -> Option<Found> {
    if matches!(mention.noun, Noun::ShortPassword | Noun::Session) {
        return None;
    }
    let rest = ahead(&lines.text[..line.end], mention.range.end, 160);
    let first = STATEMENT.find(rest)?.as_str();
    // "… is generated for root: …"
    let to_colon =
        || Some(&rest[..first.len() + rest[first.len()..].find(": ")? + 2]).filter(|words| words.len() <= 60);
    after_words(lines, line, mention, first).or_else(|| after_words(lines, line, mention, to_colon()?))
}

/// `between` is what stands between the noun and the value.
fn after_words(lines: &Lines, line: &Range<usize>, mention: &Mention, between: &str) -> Option<Found> {
    let text = &lines.text[..line.end];
    let value = written(text, mention.range.end + between.len(), false);
    let is_direct = between.split_whitespace().count() <= 1;
    let is_handed_over = || labels::claim(text, line.clone(), mention) >= Some(Claim::Handover);
    if !is_direct && (mention.noun == Noun::MaybeKey && !is_handed_over() || between.contains(". ")) {
        return None;
    }
    let secret = value.secret(lines, mention.noun, Tie::Stated).or_else(|| in_words(text, mention, between, &value))?;
    // "for user ada" and "has been reset to" tell of the secret itself.
    let label = between.split(" for ").next().unwrap_or_default().replace("reset to", "").replace("created", "");
    let whole = &text[mention.range.start..value.range.start];
    let is_other = labels::is_about(&label) || !between.contains(" for ") && labels::ends_in_id_word(between);
    (!is_other && !values::is_postal_code(whole, &lines.text[secret.0.clone()])).then_some(secret)
}

/// A password of plain words, where the sentence hands it over and ends with it.
fn in_words(text: &str, mention: &Mention, between: &str, value: &Written) -> Option<Found> {
    if mention.noun != Noun::Password || !labels::is_english_password(&text[mention.range.clone()]) {
        return None;
    }
    let rest = ahead(text, value.range.start, JUDGED_BYTES);
    let phrase = leading(rest, |c| c.is_ascii_lowercase() || c == ' ').trim_end();
    let ends = |at: usize| {
        value.is_quoted || rest[at..].trim_start_matches(' ').chars().next().is_none_or(|c| ".\n".contains(c))
    };
    if text[mention.range.clone()].to_lowercase().contains("phrase")
        && values::is_phrase(phrase, 4)
        && ends(phrase.len())
    {
        return Some((place_of(text, phrase), "password"));
    }
    let before = shape::words(behind(text, mention.range.start, 24)).last().unwrap_or_default();
    let is_given = among("temporary initial new default generated time fi wifi admin root guest your", before);
    let is_plain = between.split_whitespace().count() == 1 && values::is_plain_password(&text[value.range.clone()]);
    (is_given && is_plain && ends(value.range.len())).then(|| (value.range.clone(), "password"))
}

/// `--password …`, `Bearer …`, "Use … as your API key", "… is your verification code".
pub fn nearby(lines: &Lines, line: &Range<usize>, mention: &Mention) -> Option<Found> {
    let (text, noun) = (&lines.text[..line.end], mention.noun);
    let name = mention.name(text);
    let name_end = place_of(text, name).end;
    let after = ahead(text, name_end, 160);
    if !after.is_empty() && !after.starts_with(|c: char| c.is_whitespace() || ",.)!".contains(c) || !c.is_ascii()) {
        return None;
    }
    let next = written(text, name_end + leading(after, char::is_whitespace).len(), false);
    let is_sql =
        next.is_quoted && (name == "PASSWORD" || name.eq_ignore_ascii_case("identified by") && after.starts_with(" '"));
    let is_option = name.starts_with("--") || values::is_variable(name) && name.contains('_');
    let tie = match () {
        () if is_sql => Tie::Set,
        // In prose these are verbs.
        () if name.eq_ignore_ascii_case("identified by") || among("pin pins", name) && name != "PIN" => return None,
        () if is_option || name.eq_ignore_ascii_case("bearer") => Tie::Stated,
        () => Tie::Near,
    };
    match next.secret(lines, noun, tie) {
        Some(secret) => (!labels::is_about(&text[mention.range.end..name_end])).then_some(secret),
        None => further_off(text, line, mention, after),
    }
}

/// A secret some words before its noun, or among the words `after` it.
fn further_off(text: &str, line: &Range<usize>, mention: &Mention, after: &str) -> Option<Found> {
    let noun = mention.noun;
    let before = behind(text, mention.range.start, (mention.range.start - line.start).min(160));
    let leads = |word: &str| {
        let link: Vec<_> = text[place_of(text, word).end..mention.range.start].split_whitespace().take(6).collect();
        link.len() < 6
            && link.len() >= 2
            && among("is as ist est es", link[0])
            && among("your the ihr dein votre tu su", link[1])
    };
    let has_digit = |word: &&str| word.len() >= 4 && word.contains(|c: char| c.is_ascii_digit());
    let earlier = before.split_whitespace().rev().take(6).filter(has_digit).filter(|word| leads(word));
    let later = after.split_whitespace().take(12).filter(|word| word.len() >= 20 && noun == Noun::Key);
    let earlier = earlier.map(|word| (word, Tie::Stated));
    earlier.chain(later.map(|word| (word, Tie::Near))).find_map(|(word, tie)| {
        let value = written(text, place_of(text, word).start, false).range;
        let content = &text[value.clone()];
        let kind = content
            .chars()
            .all(|c| shape::is_key_character(c) || tie == Tie::Stated)
            .then(|| noun.kind_of(content, tie))??;
        let least = if tie == Tie::Near && shape::may_be_id(content) { Claim::Handover } else { Claim::Mention };
        let is_claimed = labels::claim(text, line.clone(), mention) >= Some(least);
        (is_claimed && !labels::ends_in_id_word(&text[..value.start])).then_some((value, kind))
    })
}
