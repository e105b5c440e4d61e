//! Host globs: `example.com`, `*.example.com`, `localhost:3000`, `127.0.0.0/8`.

use std::fmt;
use std::net::Ipv4Addr;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use url::{Host, Origin, Url};

/// A set of web sites. `*.` takes in the apex and every subdomain; no port means any port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteGlob {
    /// As the user spelled it, for showing it back.
    text: String,
    host: Host,
    subdomains: bool,
    /// How many of an IPv4 address's last bits may differ.
    free_bits: u32,
    port: Option<u16>,
}

impl SiteGlob {
    /// Whether `url` is on one of these sites. Only http and https origins can be.
    pub fn matches(&self, url: &Url) -> bool {
        let Origin::Tuple(scheme, host, port) = url.origin() else { return false };
        matches!(scheme.as_str(), "http" | "https")
            && self.has_host(&without_root_dot(host))
            && self.port.is_none_or(|ours| ours == port)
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
}

/// `example.com.` is the same site as `example.com`, and must not slip past a rule.
fn without_root_dot(host: Host) -> Host {
    match host {
        Host::Domain(name) => Host::Domain(name.trim_end_matches('.').to_owned()),
        address => address,
    }
}

impl FromStr for SiteGlob {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let refuse = |cause: &str| {
            format!("`{text}` is not a site: {cause}; write example.com, *.example.com, localhost:3000 or [::1]")
        };
        if let Some((network, bits)) = text.split_once('/')
            && let (Ok(network), Ok(bits @ 1..=32)) = (network.parse::<Ipv4Addr>(), bits.parse::<u32>())
        {
            let (text, host) = (text.to_owned(), Host::Ipv4(network));
            return Ok(SiteGlob { text, host, subdomains: false, free_bits: 32 - bits, port: None });
        }
        if text.contains('/') {
            return Err(refuse("a site has no scheme and no path"));
        }
        let (subdomains, rest) = text.strip_prefix("*.").map_or((false, text), |rest| (true, rest));
        if rest.contains('*') {
            return Err(refuse("a star may only stand first, before a dot"));
        }
        let (name, port) = match rest.rsplit_once(':') {
            Some((name, port)) if !rest.ends_with(']') => (name, Some(port)),
            _ => (rest, None),
        };
        let host = Host::parse(name).map(without_root_dot).map_err(|error| refuse(&error.to_string()))?;
        let port = port.map(str::parse).transpose().map_err(|_| refuse("its port is not a number up to 65535"))?;
        match &host {
            Host::Domain(name) if name.split('.').any(str::is_empty) => Err(refuse("a part of its name is empty")),
            Host::Domain(name) if name.contains([',', ';']) => Err(refuse("each site needs its own list entry")),
            Host::Ipv4(_) | Host::Ipv6(_) if subdomains => Err(refuse("an address has no subdomains")),
            _ => Ok(SiteGlob { text: text.to_owned(), host, subdomains, free_bits: 0, port }),
        }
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
