//! Redaction both ways: made-up secrets in the forms that pages show them in, and ordinary text that must stay whole.

mod forms;

use std::path::{Path, PathBuf};
use std::time::Instant;

use forms::{Sample, Values, fill, forms, page, snapshot_of, texts};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use tabrein_guard::{MASK_PREFIX, Redactor};
use tabrein_settings::Redaction;

const SECRETS: &str = include_str!("secrets.txt");
const ORDINARY: &str = include_str!("ordinary.txt");
const PYTHON_MANUAL: &str = "/usr/share/doc/python3.11/html/_sources";

/// Queries stay, so that only what is taken for a secret is masked.
fn redactor() -> Redactor {
    Redactor::new(&Redaction::default()).expect("it has no patterns").with_full_urls()
}

fn letters(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).collect()
}

fn without_masks(text: &str) -> String {
    let mut parts = text.split(MASK_PREFIX);
    let first = parts.next().into_iter();
    first.chain(parts.map(|part| part.split_once('>').map_or(part, |(_, rest)| rest))).collect()
}

/// What a page and a plain text show of a sample. A text has no tables, fields, buttons or boxes.
fn readings(sample: &Sample) -> Vec<String> {
    let plain = sample.text.lines().map(|line| line.strip_prefix("> ").unwrap_or(line)).collect::<Vec<_>>().join("\n");
    let plain = (!plain.contains(['¦', '⇒', '⟦', '⋮']) && !plain.contains("## "))
        .then(|| redactor().text(&plain.as_str().into()));
    [texts(&redactor().snapshot(&page(&sample.text))).join("\n")].into_iter().chain(plain).collect()
}

/// Tries each form with so many values. Answers with an example for each form in which anything but the letters and
/// digits around the secrets was shown, or any of those was not.
fn failures(file: &str, rounds: u64) -> Vec<String> {
    let (mut examples, mut secrets, mut missed, mut overdone) = (Vec::new(), 0, 0, 0);
    for (number, form) in forms(file).iter().enumerate() {
        let (mut values, mut wrong) = (Values(number as u64), Vec::new());
        for _ in 0..rounds {
            let sample = fill(form, &mut values);
            let expected = letters(&sample.rest.concat());
            secrets += sample.secrets.len();
            if let Some(shown) = readings(&sample).into_iter().find(|shown| letters(&without_masks(shown)) != expected)
            {
                let is_miss = letters(&without_masks(&shown)).len() > expected.len();
                *if is_miss { &mut missed } else { &mut overdone } += 1;
                wrong.push(format!("{:?}\n    became {shown:?}", sample.text));
            }
        }
        examples.extend(wrong.first().map(|first| format!("{} of {rounds}: {first}", wrong.len())));
    }
    let count = forms(file).len();
    println!(
        "{count} forms, {} samples, {secrets} secrets: {missed} with a miss, {overdone} with a false mask",
        count as u64 * rounds
    );
    examples
}

#[test]
fn secrets_are_masked_in_every_form_and_nothing_else_is() {
    let failures = failures(SECRETS, 8);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn what_a_button_shows_is_no_part_of_the_key_in_its_name() {
    let name = format!("Revoke ghp_{}", Values(1).make("mixed36"));
    let page = snapshot_of(json!([{ "control": { "node": 1, "role": "button", "name": name, "text": "Go" } }]));
    assert_eq!(texts(&redactor().snapshot(&page)), ["Revoke <redacted:api_key>", "Go"]);
}

#[test]
fn ids_numbers_source_code_and_prose_stay() {
    let failures = failures(ORDINARY, 20);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap_or_else(|cause| panic!("{}: {cause}", folder.display()));
    let is_text = |path: &PathBuf| {
        let name = path.to_string_lossy();
        [".txt", ".md", ".py", ".php", ".js", ".ts", ".html", ".rs", ".yml", ".toml", ".po", ".json"]
            .iter()
            .any(|end| name.ends_with(end))
            && !name.contains(".min.")
    };
    let paths = entries.flatten().map(|entry| entry.path()).filter(|path| !path.is_symlink());
    paths
        .flat_map(|path| if path.is_dir() { files_in(&path) } else { Vec::from_iter(Some(path).filter(is_text)) })
        .collect()
}

/// Each mask with the text around it, and how many lines were read.
fn masks_in(files: &[PathBuf]) -> (Vec<String>, usize) {
    let (mut masks, mut lines) = (Vec::new(), 0);
    for (file, text) in files.iter().filter_map(|file| Some((file, std::fs::read_to_string(file).ok()?))) {
        lines += text.lines().count();
        let code = snapshot_of(json!([{ "open": { "kind": "code", "node": 1 } }, { "text": text }, "close"]));
        let (shown, mut rest) = (texts(&redactor().snapshot(&code)).concat(), text.as_str());
        for (number, part) in shown.split(MASK_PREFIX).enumerate().take(shown.matches(MASK_PREFIX).count()) {
            let kept = part.split_once('>').filter(|_| number > 0).map_or(part, |(_, kept)| kept);
            rest = rest.split_once(kept).map_or(rest, |(_, after)| after);
            let before = &kept[kept.ceil_char_boundary(kept.len().saturating_sub(80))..];
            masks.push(format!("{}: {before:?} «{:.50}", file.display(), rest.lines().next().unwrap_or_default()));
        }
    }
    (masks, lines)
}

#[test]
fn the_pages_of_pythons_manual_that_speak_of_secrets_stay_whole() {
    let speaks_of_secrets = |file: &PathBuf| {
        let text = std::fs::read_to_string(file).unwrap_or_default();
        ["passw", "secret", "PRIVATE KEY", "token"].iter().any(|word| text.contains(word))
    };
    let files: Vec<_> =
        files_in(&Path::new(PYTHON_MANUAL).join("library")).into_iter().filter(speaks_of_secrets).collect();
    let (masks, lines) = masks_in(&files);
    assert!(lines > 20_000 && masks.is_empty(), "{lines} lines\n{}", masks.join("\n"));
}

/// The figures of docs/redaction.md. `FORMS` names other files of forms, and `FOLDERS` the ordinary text.
#[test]
#[ignore = "a measurement"]
fn measure() {
    let paths = |name| std::env::var_os(name).map(|paths| std::env::split_paths(&paths).collect::<Vec<_>>());
    let read = |path: &PathBuf| std::fs::read_to_string(path).expect("a file of forms");
    for file in paths("FORMS").map_or(vec![SECRETS.into(), ORDINARY.into()], |paths| paths.iter().map(read).collect()) {
        println!("{}", failures(&file, 200).join("\n"));
    }
    for folder in paths("FOLDERS").unwrap_or_default() {
        let (start, (masks, lines)) = (Instant::now(), masks_in(&files_in(&folder)));
        println!(
            "{}\n{}: {} masks in {lines} lines, {:.1?}",
            masks.join("\n"),
            folder.display(),
            masks.len(),
            start.elapsed()
        );
    }
}

/// Time must grow in step with length, also on a text that repeats one scrap of a form.
#[test]
#[ignore = "a measurement"]
fn slowest_texts() {
    let time = |text: &str| {
        let start = Instant::now();
        redactor().text(&text.into());
        start.elapsed()
    };
    println!("first use: {:.1?}", time("Your token: a@b.test/reset/?a=1, password is x9Kq2mZp8Lw4Rt6Yv1"));
    let samples =
        forms(SECRETS).iter().map(|form| fill(form, &mut Values(0)).text.replace("> ", "")).collect::<Vec<_>>();
    let scraps = samples.iter().flat_map(|text| [8, 24, text.len()].map(|end| &text[..text.floor_char_boundary(end)]));
    let mut times: Vec<_> = scraps.map(|scrap| (time(&scrap.repeat(20_000 / scrap.len())), scrap)).collect();
    times.sort();
    for (short, scrap) in times.iter().rev().take(8) {
        println!("{short:.0?} for 20 kB, {:.0?} for 200 kB: {scrap:?}", time(&scrap.repeat(200_000 / scrap.len())));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_key_is_masked_among_any_scraps_of_forms(
        scraps in prop::collection::vec((prop::sample::select(forms(&format!("{SECRETS}\n\n{ORDINARY}"))), any::<[prop::sample::Index; 2]>()), 2..12),
        joint in prop::sample::select(&["", " ", "\n", "\u{a0}", "é", "⋮", "\n¦ ", " ¦ ", "\"", ": ", "=", "/", "密"][..]), seed: u64,
    ) {
        let scraps: Vec<_> = scraps.iter().map(|(form, ends)| {
            let text = fill(form, &mut Values(seed)).text;
            let [one, other] = ends.map(|end| text.floor_char_boundary(end.index(text.len() + 1)));
            text[one.min(other)..one.max(other)].to_owned()
        }).collect();
        let body = Values(!seed).make("mixed36");
        let text = format!("{} ghp_{body} {}", scraps[0], scraps[1..].join(joint));
        for shown in [redactor().text(&text.as_str().into()), texts(&redactor().snapshot(&page(&text))).concat()] {
            prop_assert!(!shown.contains(&body[28..]), "{shown}");
        }
    }

    #[test]
    fn the_masked_passages_are_exactly_what_a_snapshot_loses(
        parts in prop::collection::vec((prop::sample::select(forms(&format!("{SECRETS}\n\n{ORDINARY}"))), 0..9usize), 1..4), seed: u64,
    ) {
        let items = parts.iter().flat_map(|(form, place)| {
            let text = fill(form, &mut Values(seed)).text;
            let control = |key: &str, value| json!({ "control": { "node": 1, "role": "combobox", "name": "Choice", key: value } });
            match place {
                0 => vec![json!({ "text": text.replace('⋮', "\u{b}").replacen('e', "\u{c}**\u{c}e\u{c}**\u{c}", 1) })],
                1 => vec![json!({ "label": text })],
                2 => vec![json!({ "image": text })],
                3 => vec![json!({ "open": { "kind": "modal", "node": 1, "name": text } }), "close".into()],
                4 => vec![json!({ "frame": { "node": 1, "title": text } })],
                5 => vec![control("name", json!(text))],
                6 => vec![control("text", json!(text))],
                7 => vec![control("value", json!(text))],
                _ => vec![control("options", json!([text]))],
            }
        });
        let page = snapshot_of(items.collect());
        let mut open = Redaction::default();
        (open.secrets, open.cards, open.urls) = (false, false, false);
        let (open, redactor) = (Redactor::new(&open).expect("no patterns"), Redactor::new(&Redaction::default()).expect("no patterns"));
        let [whole, shown] = [&open, &redactor].map(|redactor| letters(&without_masks(&texts(&redactor.snapshot(&page)).concat())));
        let passages: Vec<_> = redactor.masked_passages(&page).iter().map(|passage| letters(passage)).collect();
        // The passages, cut out in some way, leave what is shown; and none of them is spare.
        prop_assert!(can_cut(&whole, &shown, &passages), "{passages:?} of {whole} do not leave {shown}");
        for passage in passages.iter().filter(|passage| !passage.is_empty()) {
            prop_assert!(whole.matches(passage).count() > shown.matches(passage).count(), "{passage} is shown");
        }
    }
}

fn can_cut(whole: &str, shown: &str, passages: &[String]) -> bool {
    let (mut tried, mut next) = (std::collections::HashSet::new(), vec![(whole, shown)]);
    while let Some((whole, shown)) = next.pop() {
        if tried.insert((whole.len(), shown.len())) {
            next.extend(passages.iter().filter_map(|passage| Some((whole.strip_prefix(passage.as_str())?, shown))));
            next.extend(
                whole.chars().next().and_then(|first| whole.strip_prefix(first).zip(shown.strip_prefix(first))),
            );
        }
    }
    tried.contains(&(0, 0))
}
