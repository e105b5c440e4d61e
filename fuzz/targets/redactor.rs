//! A key is masked whatever text stands around it, and no text from a page stops the redactor.
#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use tabrein_guard::Redactor;
use tabrein_settings::Redaction;

const KEY_BODY: &str = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
const TYPED: &str = "plum Kettle/41";

static REDACTOR: LazyLock<Redactor> = LazyLock::new(|| {
    let words = ["Zoë Lee", "张伟", "+49 30 1234567"].map(str::to_owned).into();
    let rules = Redaction { emails: true, words, patterns: vec![r"ID-\d+".to_owned()], ..Redaction::default() };
    Redactor::new(&rules).and_then(|redactor| redactor.with_secrets(&[TYPED.to_owned()])).unwrap()
});

tabrein_fuzz::fuzz_target!(|input: &str| {
    let (before, after) = input.split_once('\0').unwrap_or((input, ""));
    // The fuzzer learns constants from comparisons, and a key's body without its prefix is no secret.
    if input.contains(&KEY_BODY[..8]) {
        return;
    }
    let shown = REDACTOR.text(&format!("{before} ghp_{KEY_BODY} {after}").as_str().into());
    assert!(!shown.contains(KEY_BODY), "{shown}");
    let shown = REDACTOR.text(&format!("{before}{TYPED}{after}").as_str().into());
    assert!(!shown.contains(TYPED), "{shown}");
    REDACTOR.lines(&input.split('\n').map(Into::into).collect::<Vec<_>>());
    REDACTOR.cookie(&before.into(), &after.into(), false);
    REDACTOR.url(&after.into());
    REDACTOR.title(&before.into(), &after.into());
});
