//! Redacts what is not a page's text: a script's result, a stored value, the name of a download.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tabrein_protocol::Raw;

use crate::{MASK_PREFIX, Redactor, has_mask, secrets};

/// A shorter value would mask ordinary words and numbers.
const SHORTEST_MASKED: usize = 3;
/// File systems take 255, and a number may have to be added.
const MAX_NAME_BYTES: usize = 180;
const MAX_EXTENSION_BYTES: usize = 20;

impl Redactor {
    /// The same, but it masks the values of these fields too. `typed` are the secrets that it masks already.
    pub fn with_fields(&self, typed: &[String], fields: &[Raw]) -> Result<Self, String> {
        let fields = fields.iter().map(Raw::expose).filter(|value| value.trim().len() >= SHORTEST_MASKED);
        self.clone().with_secrets(&typed.iter().cloned().chain(fields.map(str::to_owned)).collect::<Vec<_>>())
    }

    /// Each string is redacted as it is and not as JSON escapes it, with its key as its label. `None` if it is not JSON.
    pub fn json(&self, json: &Raw) -> Option<Value> {
        serde_json::from_str(json.expose())
            .ok()
            .map(|value| self.tree("", value, &|label, text| self.labelled(label, text)))
    }

    /// The value of a storage entry.
    pub fn stored(&self, name: &Raw, value: &Raw) -> String {
        let tree = serde_json::from_str(value.expose()).ok().filter(|tree: &Value| tree.is_object() || tree.is_array());
        let text = |label: &str, text: &str| match self.labelled(label, text) {
            shown if self.rules.secrets && secrets::in_storage(label, &shown, false) && !has_mask(&shown) => {
                format!("{MASK_PREFIX}token>")
            }
            shown => shown,
        };
        match tree {
            _ if self.rules.field_values => self.field_value(value),
            Some(tree) => self.tree(name.expose(), tree, &text).to_string(),
            None => text(name.expose(), value.expose()),
        }
    }

    /// A site keeps an HttpOnly cookie even from its own scripts: it is what signs the user in.
    pub fn cookie(&self, name: &Raw, value: &Raw, is_http_only: bool) -> String {
        match self.rules.secrets && (is_http_only || secrets::in_storage(name.expose(), value.expose(), true)) {
            true => format!("{MASK_PREFIX}cookie>"),
            false => self.stored(name, value),
        }
    }

    /// `shown` redacts a text that has a label.
    fn tree(&self, label: &str, value: Value, shown: &impl Fn(&str, &str) -> String) -> Value {
        match value {
            Value::String(text) => shown(label, &text).into(),
            Value::Number(number) => match self.labelled(label, &number.to_string()) {
                masked if masked.contains(MASK_PREFIX) => masked.into(),
                _ => number.into(),
            },
            Value::Array(items) => items.into_iter().map(|item| self.tree(label, item, shown)).collect(),
            Value::Object(entries) => {
                // In `{"name": "DB_PASS", "value": "…"}` the name is the label.
                let name =
                    ["name", "key"].iter().find_map(|key| entries.get(*key)?.as_str()).unwrap_or(label).to_owned();
                let entry = |(key, value): (String, Value)| {
                    (
                        self.text(&key.as_str().into()),
                        self.tree(if key == "value" { &name } else { &key }, value, shown),
                    )
                };
                entries.into_iter().map(entry).collect()
            }
            other => other,
        }
    }

    /// A name for a download that is safe on every system, and that can be told to an agent as it is.
    pub fn file_name(&self, path: &Raw) -> String {
        let name = Path::new(path.expose()).file_name().unwrap_or_default().to_string_lossy();
        safe_name(&self.text(&name.as_ref().into()).replace(MASK_PREFIX, "redacted-").replace('>', ""))
    }
}

/// Where the browser has put a download. It is for opening, never for showing.
pub fn downloaded_file(path: &Raw) -> PathBuf {
    path.expose().into()
}

/// Nothing in it means anything to a shell or to Windows, hides the file, or disguises its type.
fn safe_name(name: &str) -> String {
    let is_plain = |c: char| {
        c.is_alphanumeric()
            || " ._-+,()@=".contains(c)
            || ('\u{300}'..='\u{e4e}').contains(&c) && !c.is_whitespace() && c != '\u{61c}'
    };
    let name: String = name.chars().map(|c| if is_plain(c) { c } else { '_' }).collect();
    let name = name.trim_start_matches(['.', ' ', '-']).trim_end_matches(['.', ' ']);
    let (stem, extension) =
        name.split_at(name.rfind('.').filter(|dot| name.len() - dot <= MAX_EXTENSION_BYTES).unwrap_or(name.len()));
    let stem = &stem[..stem.floor_char_boundary(MAX_NAME_BYTES - extension.len())];
    let stem = if extension.is_empty() { stem.trim_end_matches(['.', ' ']) } else { stem };
    let first = stem.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port =
        ["COM", "LPT"].iter().any(|port| first.strip_prefix(port).is_some_and(|rest| rest.chars().count() == 1));
    match () {
        () if stem.is_empty() => "download".to_owned(),
        () if is_port || ["CON", "PRN", "AUX", "NUL"].contains(&first.as_str()) => format!("_{stem}{extension}"),
        () => format!("{stem}{extension}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;
    use tabrein_settings::Redaction;

    use super::*;

    #[test]
    fn json_is_redacted_by_its_keys_and_behind_its_escapes() {
        let redactor = Redactor::new(&Redaction::default()).unwrap().with_fields(&[], &["plum\"tree".into()]).unwrap();
        let given = json!({
            "access_token": "a1b2c3d4e5f6a7b8c9d0", "card": 4_012_888_888_881_881_u64, "count": 3,
            "lines": [format!("one\nsk-{}", "a1B2".repeat(6)), "plum\"tree"],
        });
        let shown = json!({
            "access_token": "<redacted:api_key>", "card": "<redacted:card>", "count": 3,
            "lines": ["one\n<redacted:api_key>", "<redacted:secret>"],
        });
        assert_eq!(redactor.json(&given.to_string().as_str().into()), Some(shown));
    }

    #[test]
    fn a_name_keeps_its_letters_and_its_type() {
        for (given, kept) in [
            ("Résumé 報告 (2).tar.gz", "Résumé 報告 (2).tar.gz"),
            ("हिन्दी.pdf", "हिन्दी.pdf"),
            (".bashrc", "bashrc"),
            ("-rf $(x);`y`.sh", "rf _(x)__y_.sh"),
            ("photo\u{202e}gpj.exe", "photo_gpj.exe"),
            ("nul.txt", "_nul.txt"),
            ("..", "download"),
        ] {
            assert_eq!(safe_name(given), kept);
        }
        assert!(safe_name(&format!("{}.csv", "é".repeat(300))).ends_with("é.csv"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_name_becomes_one_plain_part_of_a_path(name in r"(\PC|[./\\ \n\x00:]){0,300}") {
            let safe = safe_name(&name);
            prop_assert!((1..=MAX_NAME_BYTES + 1).contains(&safe.len()));
            prop_assert!(!safe.contains(['/', '\\', ':', '\n', '\0']) && !safe.starts_with('.') && !safe.ends_with(['.', ' ']));
        }
    }
}
