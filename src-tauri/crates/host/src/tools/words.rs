//! Puts an agent's arguments into words for the user, who approves the call by them.

use tabrein_guard::Redactor;
use tabrein_page::quote;
use tabrein_protocol::Target;

use crate::reply::lists::clipped;

/// About fifty pages.
const MAX_TYPED_CHARS: usize = 100_000;
const MAX_NAME_CHARS: usize = 200;
const MAX_QUOTED_CHARS: usize = 300;

pub struct Words<'a> {
    pub redactor: &'a Redactor,
    /// The targets that were found, each with what the page calls it.
    pub names: Vec<(&'a Target, String)>,
    /// Where the call's address leads.
    pub destination: Option<String>,
    /// False where typed text may be a password, which must not be shown.
    pub shows_text: bool,
    /// What a paste would insert, redacted.
    pub clipboard: Option<String>,
    /// For a batch, the description of each step.
    pub step_descriptions: Vec<String>,
}

impl<'a> Words<'a> {
    /// With nothing known of the page, so that all is put in the agent's own words.
    pub fn new(redactor: &'a Redactor) -> Self {
        let (names, destination, clipboard, step_descriptions) = Default::default();
        Self { redactor, names, destination, shows_text: false, clipboard, step_descriptions }
    }

    /// Such as `the button "Pay"`.
    pub fn target(&self, target: &Target) -> String {
        let found = self.names.iter().find(|(known, _)| *known == target);
        found.map_or_else(|| self.as_given(target.to_string().trim_start_matches("text=")), |(_, name)| name.clone())
    }

    pub fn address(&self, url: &str) -> String {
        self.destination.clone().unwrap_or_else(|| self.as_given(url))
    }

    /// What goes into a field: the stored secret if one is named, or else the text.
    pub fn typed(&self, text: &str, secret: Option<&str>) -> String {
        match (secret, self.text(text)) {
            (Some(secret), _) => format!("the secret {}", quote(secret)),
            (None, Some(text)) if text.chars().count() > MAX_TYPED_CHARS => {
                let start: String = text.chars().take(MAX_TYPED_CHARS).collect();
                format!("{}… (the first {MAX_TYPED_CHARS} of {} characters)", quote(&start), text.chars().count())
            }
            (None, Some(text)) => quote(&text),
            (None, None) => "some text".to_owned(),
        }
    }

    /// Typed text, redacted, if it may be shown at all.
    pub fn text(&self, text: &str) -> Option<String> {
        self.shows_text.then(|| self.redactor.text(&text.into()))
    }

    /// Any other text of the agent's, such as a title or a path.
    pub fn quoted(&self, text: &str) -> String {
        quote(&clipped(&self.redactor.text(&text.into()), MAX_QUOTED_CHARS))
    }

    fn as_given(&self, text: &str) -> String {
        quote(&self.redactor.text(&text.into()).chars().take(MAX_NAME_CHARS).collect::<String>())
    }
}
