//! What an agent puts into a document: plain text, or Markdown or HTML that is cleaned of all but formatting.

use std::collections::HashSet;
use std::sync::LazyLock;

use pulldown_cmark::{Options, Parser};
use regex::Regex;
use tabrein_protocol::tools::TextFormat;

use crate::secrets::pattern;

// These search only what the cleaner has written, which has one form for everything.
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r#"<(/?\w+)(?: [\w-]+="[^"]*")*>"#));
static PICTURE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"<img(?: [\w-]+="[^"]*")*? src="([^"]*)""#));
static LAYOUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(</?(?:p|h\d|ul|ol|li|table|thead|tbody|tr|td|th|blockquote|hr|br|div)>|</pre>)\s*\n\s*")
});

#[derive(Clone, Debug, Default)]
pub struct Content {
    /// Of formatted content, a line for each block, and tabs between cells.
    pub text: String,
    pub html: Option<String>,
    /// It is made of whole blocks, and does not go on in a line that is there.
    pub(super) starts_block: bool,
}

impl Content {
    pub fn plain(text: &str) -> Self {
        Self { text: text.replace("\r\n", "\n").replace('\r', "\n"), ..Self::default() }
    }

    pub fn new(source: &str, format: TextFormat) -> Self {
        let html = match format {
            TextFormat::Text => return Self::plain(source),
            TextFormat::Html => cleaned(source),
            TextFormat::Markdown => {
                let mut html = String::new();
                let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
                pulldown_cmark::html::push_html(&mut html, Parser::new_ext(source, options));
                cleaned(&html)
            }
        };
        let html = LAYOUT.replace_all(html.trim(), "$1").into_owned();
        let only_paragraph = html.strip_prefix("<p>").and_then(|rest| rest.strip_suffix("</p>"));
        let is_inline = |html: &str| !TAG.captures_iter(html).any(|tag| ends_line(&tag[1]) && &tag[1] != "br");
        let (html, starts_block) = match only_paragraph.filter(|inner| is_inline(inner) && !source.starts_with('\n')) {
            Some(inner) if format == TextFormat::Markdown => {
                // Markdown drops the spaces that join it to the words around it.
                let space = |is_there| if is_there { "&nbsp;" } else { "" };
                (format!("{}{inner}{}", space(source.starts_with(' ')), space(source.ends_with(' '))), false)
            }
            _ => (html.clone(), !is_inline(&html)),
        };
        Self { text: text_of(&html), html: Some(html), starts_block }
    }

    /// The addresses that a page would fetch for it.
    pub fn pictures(&self) -> Vec<String> {
        let pictures = self.html.iter().flat_map(|html| PICTURE.captures_iter(html));
        pictures.map(|picture| unescaped(&picture[1])).collect()
    }
}

fn cleaned(html: &str) -> String {
    let schemes = HashSet::from(["http", "https", "mailto", "tel"]);
    ammonia::Builder::default().url_schemes(schemes).link_rel(None).clean(html).to_string()
}

fn ends_line(tag: &str) -> bool {
    matches!(
        tag,
        "/p" | "/li"
            | "/tr"
            | "/pre"
            | "/div"
            | "/h1"
            | "/h2"
            | "/h3"
            | "/h4"
            | "/h5"
            | "/h6"
            | "br"
            | "hr"
            | "ul"
            | "ol"
    )
}

fn text_of(html: &str) -> String {
    let text = TAG.replace_all(html, |tag: &regex::Captures<'_>| match &tag[1] {
        "/td" | "/th" => "\t",
        tag if ends_line(tag) => "\n",
        _ => "",
    });
    let lines = text.lines().filter(|line| !line.is_empty()).map(|line| line.strip_suffix('\t').unwrap_or(line));
    unescaped(&lines.collect::<Vec<_>>().join("\n"))
}

fn unescaped(text: &str) -> String {
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&amp;", "&")];
    entities.into_iter().fold(text.to_owned(), |text, (entity, character)| text.replace(entity, character))
}
