//! Cuts an address, as people paste it, down to the part that names its site.

use tabrein_messages::t;

/// What a site entry says once its scheme, credentials, path, query and fragment are gone.
pub(crate) struct Address<'a> {
    /// The host, with the star and the port that were written.
    pub site: &'a str,
    /// The scheme's own port, if a scheme was written.
    pub usual_port: Option<u16>,
}

impl<'a> Address<'a> {
    /// The error is the cause alone, and quotes nothing: the text may hold a password.
    pub fn read(text: &'a str) -> Result<Self, String> {
        let (scheme, rest) = match text.split_once("://") {
            Some((scheme, rest)) if !scheme.contains(ENDS_SITE) => (Some(scheme.to_ascii_lowercase()), rest),
            _ => (None, text),
        };
        let usual_port = match scheme.as_deref() {
            Some("http") => Some(80),
            Some("https") => Some(443),
            None | Some("*") => None,
            Some(_) => return Err(t!("site-scheme")),
        };
        let (authority, tail) = rest.split_at(rest.find(ENDS_SITE).unwrap_or(rest.len()));
        let site = match authority.rsplit_once('@') {
            Some((user, _)) if scheme.is_none() && !user.contains(':') => return Err(t!("site-email")),
            Some((_, site)) => site,
            None => authority,
        };
        // Dropped with the path, a second site would be left unblocked with nothing said.
        if site.contains([',', ';']) || holds_another(tail) {
            return Err(t!("site-several"));
        }
        Ok(Address { site, usual_port })
    }
}

/// A browser takes a backslash for a slash.
pub(crate) const ENDS_SITE: [char; 4] = ['/', '\\', '?', '#'];

fn holds_another(tail: &str) -> bool {
    let tail = tail.to_ascii_lowercase();
    let mut later = tail.split(|mark: char| mark.is_whitespace() || matches!(mark, ',' | ';')).skip(1);
    later.any(|word| word.starts_with("http://") || word.starts_with("https://"))
        || [", ", "; ", "/ ", "\n"].iter().any(|gap| tail.contains(gap))
}

/// Without the spaces, invisible marks, quotes and angle brackets that come along with a paste.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|mark: char| {
        mark.is_whitespace() || matches!(mark, '\u{200b}'..='\u{200f}' | '\u{feff}' | '<' | '>' | '"' | '“' | '”')
    })
}
