//! Secrets whose label stands apart: in a line or a heading above, in the cell before, or at the top of their column.

use std::collections::HashMap;
use std::ops::Range;

use super::labels::{self, Claim, Mention, Noun};
use super::values::{self, BUTTONS, JUDGED_BYTES, Tie};
use super::written::{secret_from, without_punctuation};
use super::{Found, Line, Lines, ahead, among, place_of, shape};

/// How many lines may stand between a secret and the words that announce it.
const REACH: usize = 4;
const HEADING_REACH: usize = 10;
/// A longer line is prose, and shows no secret by itself.
const MAX_WORDS: usize = 40;

/// A line that speaks of a secret.
#[derive(Clone, Copy)]
struct Source {
    line: usize,
    noun: Noun,
    claim: Claim,
}

pub fn find(lines: &Lines, mentions: &[Mention], found: &mut Vec<Found>) {
    let is_header: Vec<_> = lines.lines.iter().map(|line| line.cell.is_some_and(|cell| cell.is_on_top)).collect();
    let mut headers = HashMap::new();
    // For each noun, the line up to which a list of its secrets has been read.
    let mut done = [0; labels::NOUN_COUNT];
    let in_one_line = |one: &Mention, other: &Mention| other.range.start < lines.around(one.range.start).range.end;
    for mentions in mentions.chunk_by(in_one_line) {
        let line = lines.number_at(mentions[0].range.start);
        text_table(lines, line, mentions, found);
        let mut seen = [false; labels::NOUN_COUNT];
        for mention in
            mentions.iter().rev().filter(|mention| !std::mem::replace(&mut seen[mention.noun as usize], true))
        {
            if !is_header[line] && !has_candidate(lines, line, mention.noun) {
                continue;
            }
            let Some(claim) = labels::claim(lines.text, lines.lines[line].range.clone(), mention) else { continue };
            let source = Source { line, noun: mention.noun, claim };
            if is_header[line] && claim == Claim::Label {
                headers.entry(line).or_insert(source);
            }
            if line >= done[mention.noun as usize] {
                done[mention.noun as usize] = after(lines, source, found);
            }
        }
    }
    for (number, line) in lines.lines.iter().enumerate().filter(|_| !headers.is_empty()) {
        if let Some(&source) = line.cell.and_then(|cell| headers.get(&cell.header?)) {
            found.extend(secrets_in(lines, number, source, true));
        }
    }
}

/// A cheap test, which spares most lines that mention a secret any closer look.
fn has_candidate(lines: &Lines, line: usize, noun: Noun) -> bool {
    let could_be = |number: usize| {
        let start = ahead(lines.text_of(number).trim_start(), 0, 80);
        let is_random = |word: &str| word.len() >= 4 && (shape::is_odd(word) || shape::is_digits(word));
        start.split_whitespace().take(4).any(is_random)
    };
    let is_short = lines.lines[line].range.len() <= 80;
    is_short || noun == Noun::Phrase || (line + 1..lines.lines.len()).take(REACH + 1).any(could_be)
}

/// Reads the lines after a source. Answers with the last that held a secret.
fn after(lines: &Lines, source: Source, found: &mut Vec<Found>) -> usize {
    let own = &lines.lines[source.line];
    if source.noun == Noun::Phrase {
        found.extend(phrase_after(lines, source.line));
        return source.line;
    }
    let reach = match source.noun {
        Noun::Key | Noun::Seed | Noun::RecoveryCode if own.is_heading => HEADING_REACH,
        Noun::Key | Noun::Seed | Noun::RecoveryCode => REACH,
        _ => 2 * usize::from(source.claim == Claim::Handover),
    };
    let (mut between, mut last, mut done, mut is_in_menu) = (0, source.line, 0, false);
    for (number, line) in
        lines.lines.iter().enumerate().skip(source.line + 1).take_while(|(_, line)| may_follow(own, line))
    {
        let text = lines.text_of(number).trim();
        if line.range.start < done {
            continue;
        }
        // What follows a call in a manual is its result, whatever the heading.
        if text.starts_with(">>> ") {
            break;
        }
        let is_next = between == 0 && last == source.line;
        let is_other = || {
            let previous = lines.text_of(number - 1);
            let is_labelled = number - 1 != source.line && previous.len() <= 40 && labels::ends_in_id_word(previous);
            // A row's label holds whatever its column is called, but a name such as "Deploy token" is no label.
            line.is_own_link || lines.header_of(line).map_or(is_labelled && last != number - 1, labels::ends_in_id_word)
        };
        let mut secrets = secrets_in(lines, number, source, is_next);
        secrets.retain(|(range, _)| !is_in_menu || !shape::may_be_id(&lines.text[range.clone()]));
        if !secrets.is_empty() && !is_other() {
            (between, last, done) = (0, number, secrets.last().map_or(0, |(range, _)| range.end));
            found.extend(secrets);
            if !matches!(source.noun, Noun::Key | Noun::RecoveryCode) {
                break;
            }
            continue;
        }
        let is_aside = text.len() <= 40 && shape::words(text).all(|word| among(BUTTONS, word));
        between += usize::from(!is_aside);
        // One short line after another is a menu or a list of labels, and what comes next belongs to the last.
        is_in_menu |= source.noun == Noun::Key
            && source.claim == Claim::Label
            && !own.is_heading
            && !is_aside
            && text.len() < 20
            && !text.ends_with('.');
        if between > reach || line.is_heading && source.noun != Noun::RecoveryCode || number > last + 2 * HEADING_REACH
        {
            break;
        }
    }
    last
}

/// What a cell says holds for its own row alone.
fn may_follow(own: &Line, line: &Line) -> bool {
    own.cell.is_none_or(|own| line.cell.is_some_and(|cell| cell.row == own.row))
        // A table that lays out a letter has one cell in each row.
        || own.cell.is_some_and(|own| own.header.is_none()) && own.range.len() > 30
}

/// The secrets of a line that shows nothing else. `is_next` if nothing stands between it and its source.
fn secrets_in(lines: &Lines, number: usize, source: Source, is_next: bool) -> Vec<Found> {
    let (text, Source { noun, claim, .. }) = (lines.text, source);
    let line = lines.text_of(number);
    let is_labelled = is_next && claim == Claim::Label;
    let label = lines.text_of(source.line).trim();
    let tie = if is_labelled || is_next && claim == Claim::Handover { Tie::Stated } else { Tie::Near };
    // In a row of recovery codes, one may happen to look like a word.
    let is_row_of = |size: usize| {
        let codes = || line.split_whitespace().take(MAX_WORDS);
        codes().all(|code| code.len() == size) && codes().any(|code| noun.kind_of(code, tie).is_some())
    };
    if noun == Noun::RecoveryCode && is_row_of(line.split_whitespace().next().map_or(0, str::len)) {
        return line.split_whitespace().map(|code| (place_of(text, code), "code")).collect();
    }
    let (mut secrets, mut others, mut done) = (Vec::new(), 0, 0);
    for (count, word) in line.split_whitespace().enumerate() {
        let value = without_punctuation(ahead(word, 0, JUDGED_BYTES).trim_start_matches(['"', '\'', '`']));
        let place = place_of(text, if word.len() > JUDGED_BYTES { word } else { value });
        let is_buttons =
            || word.len() <= 20 && shape::words(word).all(|word| among(BUTTONS, word)) && !shape::is_odd(word);
        if place.start < done {
            continue;
        }
        let is_listed = word.ends_with("\",") || word.ends_with("',") || word.ends_with("\":");
        let is_candidate = value.len() >= 3
            && !values::is_syntax(value, noun)
            && (!is_listed || matches!(noun, Noun::Key | Noun::RecoveryCode));
        let secret = is_candidate.then(|| secret_from(lines, noun, place, tie)).flatten();
        match secret.filter(|(range, _)| is_firm_enough(&text[range.clone()], source, is_next)) {
            Some(secret) => {
                done = secret.0.end;
                secrets.push(secret);
            }
            None => others += usize::from(!is_buttons() || word.len() > 4 && shape::is_digits(value)),
        }
        // A setting is judged by its own name.
        if others > 3 || word == "=" && others > 0 || count > MAX_WORDS && noun != Noun::RecoveryCode {
            return Vec::new();
        }
    }
    // Among other words, only what can be no id is a secret, or what leads the line that hands a key over.
    secrets.retain(|(range, _)| {
        let leads =
            claim == Claim::Handover && range.len() >= 20 && line.trim_start().starts_with(&text[range.clone()]);
        let is_sure = noun == Noun::Key && (leads || !shape::may_be_id(&text[range.clone()]));
        (others == 0 || is_sure && !labels::ends_in_id_word(&text[..range.start]))
            && !values::is_postal_code(ahead(label, 0, 80), &text[range.clone()])
    });
    if secrets.is_empty() && is_labelled {
        secrets.extend(plain_password(lines, number, label, noun));
    }
    secrets
}

/// A line of one word, which a menu has too. So its label must be a variable, a cell, or end in a colon.
fn plain_password(lines: &Lines, number: usize, label: &str, noun: Noun) -> Option<Found> {
    let word = lines.text_of(number).trim();
    let is_variable = label.contains('_') && values::is_variable(label);
    let is_caption =
        lines.lines[number].cell.is_some() || label.ends_with(':') && label.starts_with(char::is_uppercase);
    let is_firm = noun == Noun::Password && (is_variable || is_caption) || noun == Noun::ShortPassword && is_variable;
    (is_firm && shape::is_lower_word(word) && values::is_plain_password(word))
        .then(|| (place_of(lines.text, word), "password"))
}

fn is_firm_enough(value: &str, Source { noun, claim, .. }: Source, is_next: bool) -> bool {
    match (noun, claim) {
        (Noun::Key, Claim::Mention) => !shape::may_be_id(value),
        (Noun::Seed | Noun::RecoveryCode, _) => true,
        (_, Claim::Mention) => false,
        (Noun::Password | Noun::ShortPassword, _) => {
            let is_hash = shape::is_hex(value) && value.len() >= 7 || shape::is_uuid(value);
            let is_name = value.contains('_') && !value.contains(char::is_uppercase)
                || values::is_variable(value) && value.contains('_');
            (is_next || !is_hash) && (!is_name || shape::is_generated(value))
        }
        _ => true,
    }
}

/// A recovery phrase, in one line or with each word in a numbered box.
fn phrase_after(lines: &Lines, source: usize) -> Vec<Found> {
    let is_number = |word: &str| shape::is_digits(word.trim_end_matches(['.', ')']));
    let words_of =
        |number: usize| lines.text_of(number).split_whitespace().filter(move |word| !is_number(word)).take(25);
    let is_listed =
        |&number: &usize| words_of(number).all(|word| (3..=12).contains(&word.len()) && shape::is_lower_word(word));
    let later = (source + 1..lines.lines.len()).take(REACH + 48);
    let words: Vec<_> = later
        .skip_while(|number| *number <= source + REACH && !is_listed(number))
        .take_while(is_listed)
        .flat_map(words_of)
        .collect();
    let is_phrase = values::is_phrase(&words.join(" "), 12);
    let (first, last) = (words.first().filter(|_| is_phrase), words.last());
    first
        .zip(last)
        .map(|(first, last)| (place_of(lines.text, first).start..place_of(lines.text, last).end, "password"))
        .into_iter()
        .collect()
}

/// A table that is only text: CSV, Markdown, or the output of a command.
fn text_table(lines: &Lines, header: usize, mentions: &[Mention], found: &mut Vec<Found>) {
    let (text, line) = (lines.text, lines.text_of(header));
    let is_header = line.len() <= 300 && !line.contains(['=', '(', ':', '{', ';', '.']) && !line.contains(", ");
    let Some(edge) = ["\t", "|", ",", "  "].into_iter().find(|edge| is_header && line.trim().contains(edge)) else {
        return;
    };
    let fields = |number: usize| {
        let fields = ahead(lines.text_of(number), 0, 2000).split(edge).map(|field| field.trim().trim_matches('"'));
        fields.filter(|field| edge != "  " || !field.is_empty()).map(|field| place_of(text, field)).collect::<Vec<_>>()
    };
    let names = fields(header);
    if names.iter().filter(|name| !name.is_empty()).count() < 2 {
        return;
    }
    for mention in mentions {
        let holds = |name: &Range<usize>| name.start <= mention.range.start && mention.range.end <= name.end;
        let Some(column) = names.iter().position(holds) else { continue };
        if labels::claim(text, names[column].clone(), mention) != Some(Claim::Label) {
            continue;
        }
        let is_rule = |number: &usize| lines.text_of(*number).chars().all(|c| "-+=|: ".contains(c));
        let rows = (header + 1..lines.lines.len()).filter(|number| !is_rule(number)).map(fields);
        // A row that names a secret heads a table of its own.
        let is_row = |row: &Vec<Range<usize>>| {
            row.len() == names.len() && text[row[column].clone()] != text[names[column].clone()]
        };
        for row in rows.take_while(is_row).take(if mention.noun == Noun::MaybeKey { 50 } else { 1000 }) {
            let kind = mention.noun.kind_of(&text[row[column].clone()], Tie::Stated);
            if kind.is_none() && labels::names_secret(&text[row[column].clone()]) {
                break;
            }
            found.extend(kind.map(|kind| (row[column].clone(), kind)));
        }
    }
}
