//! Host globs: `example.com`, `*.example.com`, `localhost:3000`, `127.0.0.0/8`, or a pasted address.

use std::fmt;
use std::net::Ipv4Addr;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tabrein_messages::t;
use url::{Host, Origin, Url};

use crate::address::{Address, ENDS_SITE, trimmed};

/// A set of web sites. `*.` takes in the apex and every subdomain; no port means any port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteGlob {
    /// As the user spelled it, for showing it back. Of an address, only its site is kept.
    text: String,
    host: Host,
    subdomains: bool,
    /// How many of an IPv4 address's last bits may differ.
    free_bits: u32,
    port: Option<u16>,
}

impl SiteGlob {
    /// An entry of `sites.blocked`. It covers its subdomains, and a `www.` in front stands for the whole site.
    pub fn blocked(text: &str) -> Result<Self, String> {
        let (mut glob, pasted) = Self::read(text)?;
        if let Host::Domain(name) = &mut glob.host
            && !glob.subdomains
            && let Some(site) = without_www(name)
        {
            *name = site.to_owned();
        }
        if let Some(address) = pasted {
            glob.port = glob.port.filter(|&port| Some(port) != address.usual_port);
            glob.respell();
        }
        glob.subdomains = matches!(glob.host, Host::Domain(_));
        Ok(glob)
    }

    /// Entries that are apart by spaces or commas. A comma in an address's path or query is part of that address.
    pub fn list(text: &str) -> Result<Vec<Self>, String> {
        let entries = text.split_whitespace().flat_map(|word| {
            let before_path = word.split(ENDS_SITE).next().unwrap_or(word);
            word.splitn(before_path.matches(',').count() + 1, ',').map(|entry| entry.trim_end_matches(','))
        });
        entries.filter(|entry| !entry.is_empty()).map(str::parse).collect()
    }

    /// The host name (in punycode) or the one address that this entry is about, whatever its port. An IPv6 address
    /// has its brackets. A network has none.
    pub fn domain(&self) -> Option<String> {
        (self.free_bits == 0).then(|| self.host.to_string())
    }

    /// Whether `url` is on one of these sites. Only http and https origins can be.
    pub fn matches(&self, url: &Url) -> bool {
        let Origin::Tuple(scheme, host, port) = url.origin() else { return false };
        matches!(scheme.as_str(), "http" | "https")
            && self.has_host(&without_root_dot(host))
            && self.port.is_none_or(|ours| ours == port)
    }

    pub fn port(&self) -> Option<u16> {
        self.port
    }

    /// Whether each site of `other` is one of these.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        self.has_host(&other.host)
            && (self.subdomains || !other.subdomains)
            && self.free_bits >= other.free_bits
            && (self.port.is_none() || self.port == other.port)
    }

    fn has_host(&self, host: &Host) -> bool {
        match (&self.host, host) {
            (Host::Domain(apex), Host::Domain(name)) if self.subdomains => {
                name.strip_suffix(apex.as_str()).is_some_and(|front| front.is_empty() || front.ends_with('.'))
            }
            (Host::Ipv4(ours), Host::Ipv4(theirs)) => (ours.to_bits() ^ theirs.to_bits()) >> self.free_bits == 0,
            (ours, theirs) => ours == theirs,
        }
    }

    /// The entry, and the address that it was cut from if it was one.
    fn read(text: &str) -> Result<(Self, Option<Address<'_>>), String> {
        let text = trimmed(text);
        let address = Address::read(text).map_err(|cause| t!("site-refused-unnamed", cause = cause))?;
        let site = address.site;
        let refuse = |cause: String| t!("site-refused", site = site, cause = cause);
        let (subdomains, rest) = site.strip_prefix("*.").map_or((false, site), |rest| (true, rest));
        if rest.contains('*') {
            return Err(refuse(t!("site-star")));
        }
        let (name, port) = match rest.rsplit_once(':') {
            Some((name, port)) if !rest.ends_with(']') => (name, Some(port)),
            _ => (rest, None),
        };
        let host = Host::parse(name).map(without_root_dot).map_err(|error| refuse(error.to_string()))?;
        let port = port.map(str::parse).transpose().map_err(|_| refuse(t!("site-port")))?;
        let mut glob = SiteGlob { text: text.to_owned(), host, subdomains, free_bits: 0, port };
        let bits = text.strip_prefix(name).and_then(|tail| tail.strip_prefix('/'));
        match (&glob.host, bits.filter(|bits| bits.starts_with(|first: char| first.is_ascii_digit()))) {
            (Host::Domain(name), _) if name.split('.').any(str::is_empty) => Err(refuse(t!("site-empty-part"))),
            (Host::Ipv4(_) | Host::Ipv6(_), _) if subdomains => Err(refuse(t!("site-no-subdomains"))),
            (Host::Ipv4(_) | Host::Ipv6(_), Some(bits)) => match (name.parse::<Ipv4Addr>(), bits.parse::<u32>()) {
                (Ok(_), Ok(bits @ 1..=32)) => {
                    glob.free_bits = 32 - bits;
                    Ok((glob, None))
                }
                _ => Err(refuse(t!("site-network"))),
            },
            _ => Ok((glob, (site != text).then_some(address))),
        }
    }

    fn respell(&mut self) {
        let star = if self.subdomains { "*." } else { "" };
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        self.text = format!("{star}{}{port}", self.host);
    }
}

/// `example.com.` is the same site as `example.com`, and must not slip past a rule.
fn without_root_dot(host: Host) -> Host {
    match host {
        Host::Domain(name) => Host::Domain(name.trim_end_matches('.').to_owned()),
        address => address,
    }
}

/// What follows `www.` or `www2.`, unless that is a public suffix such as `gov.uk`.
fn without_www(name: &str) -> Option<&str> {
    let (first, site) = name.split_once('.')?;
    (first.trim_end_matches(|last: char| last.is_ascii_digit()) == "www" && psl::domain_str(site).is_some())
        .then_some(site)
}

impl FromStr for SiteGlob {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut glob, pasted) = Self::read(text)?;
        if let Some(address) = pasted {
            // On a machine, each port is another program, and the address named one of them.
            if !matches!(&glob.host, Host::Domain(name) if name.contains('.') && !name.ends_with(".localhost")) {
                glob.port = glob.port.or(address.usual_port);
            }
            glob.respell();
        }
        Ok(glob)
    }
}

impl<'de> Deserialize<'de> for SiteGlob {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        crate::checked::string(input, str::parse)
    }
}

impl Serialize for SiteGlob {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.text)
    }
}

impl fmt::Display for SiteGlob {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
