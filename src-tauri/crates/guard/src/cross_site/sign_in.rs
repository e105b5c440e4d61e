//! Whether the user may be signed in to a site. In doubt, they are.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use regex::Regex;
use tabrein_protocol::cross_site::{CookieSign, Credentials, StorageName};
use tabrein_protocol::model::{Item, Snapshot};

/// Of analytics, advertising and bot protection, which are the same on every site.
const TRACKERS: &str = "(?:_ga|_gid|_gat|_gac|_gcl|__gads|__gpi|__eoi|_fbp|_fbc|_clck|_clsk|_pk|_ym|_pin|_tt|_ttp|_rdt|\
    _scid|_cb|_parsely|__qca|hubspotutk|_mkto|ajs|amp|amplitude|mp|ph|amcvs?|s_cc|s_sq|s_vi|s_fid|_vwo|_vis_opt|_dd_s|\
    nrba|__cf|cf_clearance|_abck|ak_bmsc|bm|datadome|incap_ses|visid_incap|__stripe|didomi|_sp)(?:$|[_.-])|__utm|_hj|\
    _uet|__hs[st]|_chartbeat|optimizely|sentryreplay|_cfuvid|__cflb|_px|aws[ae]lb|arraffinity|_grecaptcha|optanon|\
    usprivacy";
const PREFERENCES: &str = "consent|gdpr|cookie_?(?:law|notice|banner|pref|policy)|csrf|xsrf|\
    ^(?:theme|color.?(?:mode|scheme)|dark.?mode|lang(?:uage)?|locale|tz|time.?zone|currency|country|geo.?(?:ip)?)$";
const SESSIONS: &str = "sess|sid$|auth|token|jwt|log(?:in|ged)|sign(?:in|ed)|user|uid|account|member|remember|\
    identity|credential|sso|saml|oidc|msal|firebase";
const SIGN_IN: &str = "sign in|log ?in|log on|anmelden|einloggen|se connecter|connexion|iniciar sesión|acceder|entrar|\
    iniciar sessão|登[录錄入]|ログイン|サインイン";
const SIGN_OUT: &str = "sign ?out|log ?out|log off|abmelden|ausloggen|se déconnecter|déconnexion|cerrar sesión|sair|\
    terminar sessão|退出登[录錄]|登出|注销|ログアウト|サインアウト";
const MAX_CONTROL_BYTES: usize = 30;

struct Patterns {
    harmless: Regex,
    session: Regex,
    sign_in: Regex,
    sign_out: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let compile = |pattern: String| Regex::new(&pattern).expect("the pattern is valid");
    Patterns {
        harmless: compile(format!("^(?:{TRACKERS})|{PREFERENCES}")),
        session: compile(SESSIONS.into()),
        sign_in: compile(format!("^(?:{SIGN_IN})$")),
        sign_out: compile(format!("^(?:{SIGN_OUT})$")),
    }
});

/// What a page's controls say of its visitor.
#[derive(Clone, Copy, Default)]
pub struct PageSigns {
    offers_sign_in: bool,
    offers_sign_out: bool,
}

impl PageSigns {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut signs = Self::default();
        for item in &snapshot.items {
            let Item::Control(control) = item else { continue };
            if control.name.expose().len() <= MAX_CONTROL_BYTES {
                let name = control.name.expose().trim().to_lowercase();
                signs.offers_sign_in |= PATTERNS.sign_in.is_match(&name);
                signs.offers_sign_out |= PATTERNS.sign_out.is_match(&name);
            }
        }
        signs
    }
}

/// For a site that had no credentials when an agent came to it: the cookies that it then gave a stranger.
#[derive(Default)]
pub struct FirstVisit(Option<HashSet<u64>>);

pub fn has_credentials(credentials: &Credentials) -> bool {
    credentials.is_authorized || credentials.cookies.iter().any(|cookie| !is_harmless(cookie.name.expose()))
}

pub fn may_be_signed_in(
    credentials: &Credentials,
    storage: &[StorageName],
    page: PageSigns,
    first_visit: Option<&mut FirstVisit>,
) -> bool {
    let is_token = |entry: &StorageName| {
        !is_harmless(entry.name.expose()) && (entry.holds_token || names_session(entry.name.expose()))
    };
    if page.offers_sign_out || credentials.is_authorized || storage.iter().any(is_token) {
        return true;
    }
    let Some(FirstVisit(given)) = first_visit else { return has_credentials(credentials) };
    let is_session = |cookie: &CookieSign| names_session(cookie.name.expose());
    let cookies = credentials.cookies.iter().filter(|cookie| !is_harmless(cookie.name.expose()));
    let cookies: Vec<_> = cookies.filter(|cookie| cookie.http_only || is_session(cookie)).collect();
    let keys = |cookie: &CookieSign| [hash(cookie.name.expose()), hash((cookie.name.expose(), cookie.digest))];
    let given = given.get_or_insert_with(|| cookies.iter().flat_map(|cookie| keys(cookie)).collect());
    // Signing in adds a cookie or renews one. A link can sign in too, so a session needs the page's word against it.
    cookies.iter().any(|cookie| {
        let [is_known, is_unchanged] = keys(cookie).map(|key| given.contains(&key));
        !is_known || !page.offers_sign_in && (is_session(cookie) || !is_unchanged)
    })
}

fn is_harmless(name: &str) -> bool {
    PATTERNS.harmless.is_match(&name.to_lowercase())
}

fn names_session(name: &str) -> bool {
    PATTERNS.session.is_match(&name.to_lowercase())
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: PageSigns = PageSigns { offers_sign_in: false, offers_sign_out: false };
    const WITH_SIGN_IN: PageSigns = PageSigns { offers_sign_in: true, ..PLAIN };

    /// A name that ends in `!` is HttpOnly.
    fn jar(cookies: &[(&str, u32)]) -> Credentials {
        let sign = |&(name, digest): &(&str, u32)| CookieSign {
            name: name.trim_end_matches('!').into(),
            http_only: name.ends_with('!'),
            digest,
        };
        Credentials { cookies: cookies.iter().map(sign).collect(), is_authorized: false }
    }

    #[test]
    fn a_cookie_from_before_is_a_sign_in_unless_it_is_known_not_to_be() {
        let is_private = |name| may_be_signed_in(&jar(&[(name, 1)]), &[], WITH_SIGN_IN, None);
        assert!(
            ["x", "i_like_gitea!", "_gh_sess!", "SID", "_gateway_session", "_ttrss_sid"].into_iter().all(is_private)
        );
        assert!(!["_ga_1A2B", "__cf_bm!", "CookieConsent", "lang", "csrftoken"].into_iter().any(is_private));
    }

    #[test]
    fn what_a_site_gives_a_stranger_is_no_sign_in_until_it_changes() {
        let visit = |first: &[(&str, u32)], then: &[(&str, u32)], page| {
            let mut visit = FirstVisit::default();
            [first, then].map(|cookies| may_be_signed_in(&jar(cookies), &[], page, Some(&mut visit)))
        };
        assert_eq!(visit(&[("v!", 1)], &[("v!", 1), ("ab_test", 2)], PLAIN), [false, false]);
        assert_eq!(visit(&[("v!", 1)], &[("v!", 2)], PLAIN), [false, true]);
        assert_eq!(visit(&[("PHPSESSID", 1)], &[("PHPSESSID", 1)], PLAIN), [true, true]);
        assert_eq!(visit(&[("_sess!", 1)], &[("_sess!", 2)], WITH_SIGN_IN), [false, false]);
        assert_eq!(visit(&[("_sess!", 1)], &[("_sess!", 2), ("user!", 3)], WITH_SIGN_IN), [false, true]);
    }

    #[test]
    fn a_sign_in_needs_no_cookie() {
        let stored = |name: &str, holds_token| [StorageName { name: name.into(), holds_token }];
        let is_private = |storage: &[StorageName], page| may_be_signed_in(&jar(&[]), storage, page, None);
        assert!(is_private(&stored("access_token", false), PLAIN) && is_private(&stored("k", true), PLAIN));
        assert!(is_private(&[], PageSigns { offers_sign_out: true, ..PLAIN }));
        assert!(!is_private(&stored("sidebar", false), PLAIN) && !is_private(&stored("ajs_user_id", true), PLAIN));
    }
}
