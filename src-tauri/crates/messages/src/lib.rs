//! The text that Tabrein shows its user, from the [Fluent](https://projectfluent.org) catalogues in `locales`.
//!
//! What an agent reads is not here: that is always English.

mod language;

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use include_dir::{Dir, include_dir};

pub use language::{Language, follow_system, language};

static LOCALES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/locales");
static ENGLISH: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| bundle(Language::English));
static CHINESE: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| bundle(Language::Chinese));

/// The text of a message: `t!("tray-requests", count = 2)`. An argument is a number, or text of any kind.
#[macro_export]
macro_rules! t {
    ($($message:tt)*) => { $crate::message!($($message)*).text() };
}

/// As [`t!`], but gives the [`Message`], for one that has several forms.
#[macro_export]
macro_rules! message {
    ($id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Message::new($id)$(.with(stringify!($name), $value))*
    };
}

/// A message of the catalogues, with its arguments.
#[derive(Debug)]
pub struct Message {
    id: String,
    args: FluentArgs<'static>,
}

impl Message {
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), args: FluentArgs::new() }
    }

    #[must_use]
    pub fn with<'a>(mut self, name: &'static str, value: impl Into<FluentValue<'a>>) -> Self {
        self.args.set(name, value.into().into_owned());
        self
    }

    pub fn text(&self) -> String {
        self.format(language(), None)
    }

    /// The text of one of its attributes.
    pub fn attribute(&self, name: &str) -> String {
        self.format(language(), Some(name))
    }

    /// The tests check the catalogues against the source. Were a message missing all the same, its id would show.
    fn format(&self, language: Language, attribute: Option<&str>) -> String {
        let bundle = match language {
            Language::English => &*ENGLISH,
            Language::Chinese => &*CHINESE,
        };
        let pattern = bundle.get_message(&self.id).and_then(|message| match attribute {
            Some(name) => message.get_attribute(name).map(|attribute| attribute.value()),
            None => message.value(),
        });
        let mut errors = Vec::new();
        let text = pattern.map(|pattern| bundle.format_pattern(pattern, Some(&self.args), &mut errors).into_owned());
        debug_assert!(text.is_some() && errors.is_empty(), "{} {attribute:?}: {errors:?}", self.id);
        text.unwrap_or_else(|| self.id.clone())
    }
}

fn bundle(language: Language) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new_concurrent(language.tag().parse().into_iter().collect());
    // A terminal would print the marks, and a copied path would hold them.
    bundle.set_use_isolating(false);
    for source in LOCALES.get_dir(language.tag()).into_iter().flat_map(Dir::files).flat_map(|it| it.contents_utf8()) {
        bundle.add_resource_overriding(FluentResource::try_new(source.to_owned()).unwrap_or_else(|partly| partly.0));
    }
    bundle
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_stays_text_and_a_number_chooses_the_form() {
        assert_eq!(t!("tray-agent", name = "{ $name } -x"), "Agent: { $name } -x");
        assert_eq!([1, 2].map(|count| t!("tray-requests", count = count)), ["Answer 1 request", "Answer 2 requests"]);
        assert_eq!(message!("tray-requests", count = 2).format(Language::Chinese, None), "回复 2 个请求");
    }
}
