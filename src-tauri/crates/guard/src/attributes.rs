//! Which attributes a selector may test. Whether it matches tells an agent about the value.

use std::sync::LazyLock;

use regex::Regex;
use tabrein_protocol::Raw;

use crate::secrets::pattern;
use crate::{Redactor, has_mask};

static URL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^\s*([a-z][\w+.-]*://|\.{0,2}/\S|\S*\?\S+=)"));
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"token|secret|passw|csrf|xsrf|nonce|session|api-?key|credential|signature|(^|-)(auth|otp|pin|cv[cv])($|-)")
});
static LONG_RUN: LazyLock<Regex> = LazyLock::new(|| pattern(r"[A-Za-z0-9+/=]{12,}|[0-9a-f-]{32,}"));

/// `html` mode shows these, as far as they are not masked.
const SHOWN: &[&str] =
    &["id", "class", "role", "type", "name", "for", "alt", "title", "placeholder", "aria-label", "data-testid"];

impl Redactor {
    /// Why a selector may not test an attribute that has this value. A test that `is_partial` could spell it out.
    pub fn private_attribute(&self, name: &str, value: &Raw, is_partial: bool) -> Option<&'static str> {
        let text = value.expose();
        if name != "placeholder" && URL.is_match(text) {
            return Some("a URL");
        }
        let is_random = || LONG_RUN.find_iter(text).any(|run| run.as_str().contains(|c: char| c.is_ascii_digit()));
        let is_masked = has_mask(&self.text(value)) && !has_mask(text);
        let is_secret = SECRET_NAME.is_match(name) && text.len() > 3 && !matches!(text, "true" | "false");
        let may_be_secret = is_secret || is_partial && !SHOWN.contains(&name) && is_random();
        (is_masked || self.rules.secrets && may_be_secret).then_some("something that may be private")
    }
}
