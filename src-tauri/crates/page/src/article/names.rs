//! What an element's tag, id and classes say that it is.

use tabrein_protocol::article::Hint;

use crate::Page;
use crate::page::{LineKind, Span};

/// A part of a page that is not its article.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clutter {
    Comments,
    Teasers,
    /// Teasers by their shape alone.
    Cards,
    Menus,
    Sharing,
    Notices,
    Adverts,
    Sidebars,
    Galleries,
    /// Tags, an author's biography and the like.
    Details,
}

impl Clutter {
    pub fn words(self) -> &'static str {
        match self {
            Self::Comments => "comments",
            Self::Teasers | Self::Cards => "teasers",
            Self::Menus => "menus",
            Self::Sharing => "share buttons",
            Self::Notices => "forms and notices",
            Self::Adverts => "adverts",
            Self::Sidebars => "sidebars and footers",
            Self::Galleries => "galleries",
            Self::Details => "tags and credits",
        }
    }
}

/// A word that ends in `*` also stands for longer ones. Two words in a row are tried as one.
const CLUTTER: [(Clutter, &str); 9] = [
    (
        Clutter::Comments,
        "comment comments commentlist commentform commentbox comentario* commentaire* kommentar* disqus* replies respond discussion trackback* pingback*",
    ),
    (
        Clutter::Teasers,
        "related* recommend* teaser* trending popular* mostread mostviewed mostpopular readmore readnext morefrom morestories morenews morelike seealso alsoread readalso youmay suggest* recirc* outbrain taboola upnext latest recent* similar",
    ),
    (
        Clutter::Menus,
        "nav navbar navigation navi subnav topnav menu menus submenu menubar breadcrumb* pagination pager toolbar masthead topbar skip skiplink* searchbox searchform siteheader dropdown",
    ),
    (Clutter::Sharing, "share shares sharing sharebar sharetools sharethis sharedaddy addthis social* follow"),
    (
        Clutter::Notices,
        "cookie* consent gdpr newsletter* subscri* signup signin login register popup modal dialog alertdialog donate donation cta feedback",
    ),
    (Clutter::Adverts, "ad ads adv advert* adsense adslot sponsor* promo promos promoted promotion* banner dfp"),
    (
        Clutter::Sidebars,
        "sidebar* rail aside complementary footer* sitefooter foot contentinfo colophon copyright widget widgets",
    ),
    (Clutter::Galleries, "gallery slideshow carousel"),
    (
        Clutter::Details,
        "tags taglist tagcloud authorbio authorbox authorinfo aboutauthor bio entrymeta postmeta articlemeta tools rating editsection",
    ),
];
const CONTENT: &str = "articlebody articlecontent articletext entrycontent entrybody postcontent postbody posttext storybody storycontent storytext bodytext";
/// These go with the text wherever they stand.
const ANNOTATION: &str = "footnote* endnote* references citation admonition caption* pullquote tweet twittertweet";
/// A class that begins so tells of a state or a topic: "has-sidebar", "tag-social".
const QUALIFIERS: &str = "has no with without is tag category topic author format js";

/// How the label of a part begins or, for a script without spaces, what it holds.
const LABELS: [(Clutter, &str); 3] = [
    (
        Clutter::Comments,
        "comments|reader comments|responses|replies|leave a reply|leave a comment|kommentare|commentaires|comentarios|comentários|commenti|reacties|комментарии|评论|評論|留言|コメント|댓글",
    ),
    (
        Clutter::Teasers,
        "related|most read|most popular|most viewed|more from|more on|more stories|more news|read more|read next|read also|also read|you may also|you might|recommended|trending|popular|latest|recent posts|top stories|mehr zum|meistgelesen|lesen sie auch|ähnliche|à lire aussi|lire aussi|sur le même|les plus lus|lo más|te puede interesar|noticias relacionadas|leia também|leia mais|leggi anche|lees ook|читайте также|相关|相關|推荐|热门|関連|おすすめ|ランキング|관련|많이 본",
    ),
    (Clutter::Sharing, "share this|share on|follow us|teilen|partager|compartir|分享|シェア|공유"),
];
const MAX_LABEL_BYTES: usize = 48;

/// What a short line says that the part below it is.
pub fn labelled(page: &Page, line: usize) -> Option<Clutter> {
    let bytes = |span: &Span| if let Span::Text(text) = span { text.trim().len() } else { 0 };
    let line_of_page = &page.lines[line];
    let is_short = line_of_page.spans.iter().map(bytes).sum::<usize>() <= MAX_LABEL_BYTES;
    if !is_short || !matches!(line_of_page.kind, LineKind::Text | LineKind::Heading) {
        return None;
    }
    let text = page.plain(line).to_lowercase();
    // A count may come first, but not a section's number.
    let label = text.trim_start_matches(|character: char| character.is_ascii_digit() || character == ' ');
    let is_said = |said: &str| {
        if said.starts_with(|first| first >= '\u{2e80}') { label.contains(said) } else { label.starts_with(said) }
    };
    LABELS
        .iter()
        .find(|(_, list)| text.len() <= MAX_LABEL_BYTES && list.split('|').any(is_said))
        .map(|&(clutter, _)| clutter)
}

#[derive(Clone, Copy, Default)]
pub struct Named {
    pub clutter: Option<Clutter>,
    pub is_content: bool,
    pub is_annotation: bool,
}

pub fn named(hint: &Hint<String>) -> Named {
    let mut words = Vec::new();
    for name in hint.names.split_whitespace() {
        let parts = split(name);
        let pairs: Vec<_> = parts.windows(2).map(<[String]>::concat).collect();
        match parts.first().map(String::as_str) {
            Some("author") => words.extend(pairs),
            Some(first) if first != "js" && parts.len() > 1 && is_listed(QUALIFIERS, first) => {}
            _ => words.extend(parts.into_iter().chain(pairs)),
        }
    }
    let has = |list: &str| words.iter().any(|word| is_listed(list, word));
    let by_tag = match hint.tag.as_str() {
        "nav" => Some(Clutter::Menus),
        "aside" | "footer" => Some(Clutter::Sidebars),
        "dialog" => Some(Clutter::Notices),
        _ => hint.is_fixed.then_some(Clutter::Notices),
    };
    let is_annotation = has(ANNOTATION) || hint.tag == "figcaption";
    let by_name = CLUTTER.iter().find(|(_, list)| has(list)).map(|&(clutter, _)| clutter);
    Named { clutter: by_name.or(by_tag).filter(|_| !is_annotation), is_content: has(CONTENT), is_annotation }
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.strip_suffix('*').map_or(listed == word, |start| word.starts_with(start)))
}

/// "relatedStories__list2" has the words "related", "stories" and "list".
fn split(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for character in name.chars() {
        if character.is_ascii_alphabetic() {
            match words.last_mut() {
                Some(word)
                    if previous.is_ascii_uppercase()
                        || previous.is_ascii_lowercase() && character.is_ascii_lowercase() =>
                {
                    word.push(character.to_ascii_lowercase());
                }
                _ => words.push(character.to_ascii_lowercase().to_string()),
            }
        }
        previous = character;
    }
    words
}
