//! An MCP client's file is refused at a line that it has, or takes Tabrein's entry and gives it up again.
#![cfg_attr(fuzzing, no_main)]

#[path = "../../src-tauri/crates/setup/src/document/mod.rs"]
mod document;

use document::{Document, Format, decode, merge};
use serde_json::json;

const PATH: &[&str] = &["m", "t"];

tabrein_fuzz::fuzz_target!(|input: &[u8]| {
    let Ok(text) = decode(input) else { return };
    let entry = json!({ "command": "/t", "args": ["mcp"] });
    for format in [Format::Json, Format::Toml, Format::Yaml] {
        let original = match Document::parse(format, text) {
            Ok(original) => original,
            Err(error) => {
                assert!((1..=text.split('\n').count()).contains(&error.line), "{error:?}");
                continue;
            }
        };
        assert_eq!(original.text(), text);
        let removed = original.with(PATH, None);
        let Ok(added) = original.with(PATH, Some(&entry)) else { continue };
        assert_eq!(added.get(PATH).unwrap().as_ref(), Some(&entry));
        if let (Ok(removed), Ok(both)) = (removed, added.with(PATH, None)) {
            assert!(both.get(PATH).unwrap().is_none() && both.agrees_with(&removed, PATH));
        }
        _ = merge(&added.text(), text, &format!("\n{}", added.text()));
    }
});
