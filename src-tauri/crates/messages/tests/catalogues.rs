//! Checks the catalogues of the crates and of the window against each other, and against the source that uses them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use fluent_syntax::ast::{Entry, Resource};
use fluent_syntax::{parser, serializer};
use regex::Regex;

/// Each folder of catalogues, with the folder and the endings of the source that uses it.
const SETS: [(&str, &str, &[&str]); 2] =
    [("src-tauri/crates/messages/locales", "src-tauri", &["rs"]), ("ui/locales", "ui/src", &["ts", "tsx"])];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

fn texts(folder: &Path, endings: &[&str]) -> Vec<String> {
    let paths = fs::read_dir(folder).expect("it is a folder").flatten().map(|entry| entry.path());
    let read = |path: PathBuf| match path.extension() {
        _ if path.is_dir() => texts(&path, endings),
        Some(ending) if endings.iter().any(|wanted| ending == *wanted) => {
            vec![fs::read_to_string(path).expect("it is text")]
        }
        _ => Vec::new(),
    };
    paths.flat_map(read).collect()
}

fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("the pattern is valid")
}

fn captures(pattern: &Regex, text: &str) -> BTreeSet<String> {
    pattern.captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// Each message as it is written.
fn messages(locales: &str, language: &str) -> BTreeMap<String, String> {
    let mut all = BTreeMap::new();
    for source in texts(&root().join(locales).join(language), &["ftl"]) {
        for entry in parser::parse_runtime(source.as_str()).map_err(|partly| partly.1).expect("it is Fluent").body {
            let Entry::Message(message) = &entry else { continue };
            let id = message.id.name.to_owned();
            let written = serializer::serialize(&Resource { body: vec![entry] });
            assert!(all.insert(id.clone(), written).is_none(), "{id} is in {locales}/{language} twice");
        }
    }
    all
}

#[test]
fn every_message_is_translated_with_its_attributes_and_arguments() {
    let parts = [r"\$(\w+)", r"(?m)^ +\.([\w-]+) ="].map(regex);
    for (locales, ..) in SETS {
        let (english, chinese) = (messages(locales, "en"), messages(locales, "zh-CN"));
        let ids = |messages: &BTreeMap<String, String>| messages.keys().cloned().collect::<BTreeSet<_>>();
        let in_one: Vec<_> = ids(&english).symmetric_difference(&ids(&chinese)).cloned().collect();
        assert!(in_one.is_empty(), "in one language of {locales} only: {in_one:?}");
        for (id, written) in &english {
            for part in &parts {
                assert_eq!(captures(part, &chinese[id]), captures(part, written), "{id}");
            }
        }
    }
}

#[test]
fn the_source_names_every_message_and_no_other() {
    for (locales, folder, endings) in SETS {
        let (english, source) = (messages(locales, "en"), texts(&root().join(folder), endings).concat());
        let mut missing = captures(&regex(r#"(?:\b(?:t|message)!?\(\s*|<Message\s+id=)"([\w-]+)[".]"#), &source);
        missing.retain(|id| !english.contains_key(id));
        assert!(missing.is_empty(), "not in {locales}: {missing:?}");

        // An id that is put together, such as `tool-{name}`, uses all that start so.
        let starts = captures(&regex(r#"["`]([a-z][\w-]*-)\$?\{"#), &source);
        let named = captures(&regex(r#""([a-z][\w-]*)[".]"#), &source);
        let referred = captures(&regex(r"\{ ([\w-]+)[ .]"), &english.values().cloned().collect::<String>());
        let is_used =
            |id: &&String| named.contains(*id) || referred.contains(*id) || starts.iter().any(|it| id.starts_with(it));
        let unused: Vec<_> = english.keys().filter(|id| !is_used(id)).collect();
        assert!(unused.is_empty(), "nothing uses these in {locales}: {unused:?}");
    }
}

#[test]
fn the_english_is_free_of_our_jargon() {
    let jargon = regex(r"(?i)\b(sidecar|link holds|writes|luhn|leases?|jwts?|t\d+)\b");
    // Neither a command between backticks nor the key of a variant is prose.
    let code = Regex::new(r"`[^`]*`|\[[\w-]+\]").unwrap();
    for (locales, ..) in SETS {
        for (id, written) in messages(locales, "en") {
            let prose = code.replace_all(&written[id.len()..], "");
            assert_eq!(jargon.find(&prose).map(|word| word.as_str()), None, "in {id}");
        }
    }
}

#[test]
fn every_tool_has_a_name_in_words_and_says_what_it_is_for() {
    let english = messages(SETS[0].0, "en");
    for tool in tabrein_protocol::CATALOGUE.iter() {
        let written = english.get(&format!("tool-{}", tool.name)).unwrap_or_else(|| panic!("tool-{}", tool.name));
        assert!(written.contains(".purpose =") && written.contains(".did ="), "{}", tool.name);
        assert_eq!(written.contains(".risk ="), tool.is_opt_in(), "{}", tool.name);
    }
}
