#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabrein_settings::SiteGlob;

fn matches(glob: &str, url: &str) -> bool {
    glob.parse::<SiteGlob>().unwrap().matches(&url.parse().unwrap())
}

#[test]
fn a_site_matches_however_it_is_spelled() {
    for (glob, url) in [
        ("example.com", "https://EXAMPLE.com.:8443/a?b"),
        (" Example.COM. ", "http://example.com"),
        ("*.example.com", "https://example.com"),
        ("*.example.com:443", "https://a.b.example.com."),
        ("bücher.test", "https://xn--bcher-kva.test"),
        ("*.xn--bcher-kva.test", "https://www.BÜCHER.test"),
        ("localhost:3000", "http://localhost:3000"),
        ("localhost:+3000", "http://localhost:3000"),
        ("127.0.0.1", "http://2130706433:9/"),
        ("[::1]", "http://[0:0:0:0:0:0:0:1]:9/"),
        ("[::1]:80", "http://[::1]/"),
        ("example.com", "blob:https://example.com/1234"),
    ] {
        assert!(matches(glob, url), "{glob} {url}");
    }
}

#[test]
fn a_look_alike_does_not_match() {
    for (glob, url) in [
        ("example.com", "https://www.example.com"),
        ("*.example.com", "https://badexample.com"),
        ("*.example.com", "https://example.com.evil.test"),
        ("example.com", "https://example.com@evil.test/example.com"),
        ("example.com", "https://exаmple.com"),
        ("example.com:443", "http://example.com"),
        ("localhost:3000", "http://localhost:30000"),
        ("localhost", "http://127.0.0.1"),
        ("[::1]:80", "http://[::1]:81"),
        ("example.com", "ftp://example.com"),
        ("settings", "chrome://settings"),
    ] {
        assert!(!matches(glob, url), "{glob} {url}");
    }
}

#[test]
fn what_is_not_a_site_is_refused_with_examples() {
    let texts = ["", "*", "*.", ".", ".a.test", "a..test", "a.*.test", "*a.test", "ftp://a.test", "https://"];
    let more = ["a.test:", "a.test:65536", "a.test:*", "::1", "*.127.0.0.1", "me@a.test", "a b", "a.test,b.test"];
    let networks = ["10.0.0.0/0", "10.0.0.0/33", "10.0/8", "10.0.0.0/255.0.0.0", "[fe80::]/10", "10.0.0.0/8,b.test"];
    let pasted = ["file:///a.test", "/a.test", "https://a.test/ b.test", "a.test/x, b.test", "a.test/,https://b.test"];
    for text in texts.into_iter().chain(more).chain(networks).chain(pasted) {
        assert!(text.parse::<SiteGlob>().is_err_and(|message| message.contains("*.example.com")), "{text}");
    }
}

#[test]
fn a_network_holds_the_addresses_that_share_its_first_bits() {
    for (glob, url, expected) in [
        ("127.0.0.0/8", "http://127.255.0.9:3000", true),
        ("127.0.0.0/8", "http://0x7f.1", true),
        ("127.0.0.0/8", "http://128.0.0.1", false),
        ("127.0.0.0/8", "http://127.0.0.1.evil.test", false),
        ("127.0.0.0/8", "http://localhost", false),
        ("192.168.1.77/23", "http://192.168.0.1", true),
        ("192.168.1.77/23", "http://192.168.2.1", false),
        ("10.0.0.1/32", "http://10.0.0.0", false),
        ("128.0.0.0/1", "http://255.0.0.0", true),
        ("http://10.0.0.1/8", "http://10.0.0.2", false),
    ] {
        assert_eq!(matches(glob, url), expected, "{glob} {url}");
        assert_eq!(SiteGlob::blocked(glob).unwrap().matches(&url.parse().unwrap()), expected, "{glob} {url}");
    }
}

#[test]
fn of_an_address_only_its_site_is_kept() {
    for (address, allowed, blocked) in [
        ("https://www.MyBank.com/login", "www.mybank.com", "mybank.com"),
        (" <HTTP://ada:p@ss@WWW2.MyBank.com.?sid=1#top>\u{200b}", "www2.mybank.com", "mybank.com"),
        ("mybank.com/", "mybank.com", "mybank.com"),
        ("mybank.com/go?to=https://other.test/a,b c", "mybank.com", "mybank.com"),
        ("https://mail.example.com/u/0", "mail.example.com", "mail.example.com"),
        ("https://www.com", "www.com", "www.com"),
        ("https://a.test:8443/", "a.test:8443", "a.test:8443"),
        ("https://a.test:443/", "a.test:443", "a.test"),
        ("https://a.test\\@evil.test/", "a.test", "a.test"),
        ("https://Bücher.test/ä", "xn--bcher-kva.test", "xn--bcher-kva.test"),
        ("*://*.www.example.com/*", "*.www.example.com", "*.www.example.com"),
        ("http://localhost/", "localhost:80", "localhost"),
        ("https://192.168.1.1/admin", "192.168.1.1:443", "192.168.1.1"),
        ("http://[::1]:3000/1", "[::1]:3000", "[::1]:3000"),
    ] {
        assert_eq!(address.parse::<SiteGlob>(), allowed.parse(), "{address}");
        assert_eq!(SiteGlob::blocked(address).unwrap(), SiteGlob::blocked(blocked).unwrap(), "{address}");
    }
}

#[test]
fn a_refusal_quotes_no_password_or_query() {
    for text in ["https://ada:hunter2@a..test/", "ftp://ada:hunter2@a.test", "https://a.test:x/?key=hunter2"] {
        assert!(!text.parse::<SiteGlob>().unwrap_err().contains("hunter2"), "{text}");
    }
}

#[test]
fn a_block_covers_the_whole_site_and_no_other() {
    for entry in ["mybank.com", "www.mybank.com", "*.mybank.com", "https://www.MyBank.com/login"] {
        let block = SiteGlob::blocked(entry).unwrap();
        let covers = |url: &str| block.matches(&url.parse().unwrap());
        assert!(
            ["http://mybank.com:81", "https://www.mybank.com", "https://a.login.mybank.com."].map(covers) == [true; 3]
        );
        assert!(["https://notmybank.com", "https://mybank.com.evil.test"].map(covers) == [false; 2]);
        assert_eq!(block.domain().as_deref(), Some("mybank.com"));
    }
    let domain = |entry| SiteGlob::blocked(entry).unwrap().domain();
    assert_eq!(["10.0.0.0/8", "[::1]:81"].map(domain), [None, Some("[::1]".to_owned())]);
}

#[test]
fn a_comma_in_an_address_begins_no_other_site() {
    let sites = SiteGlob::list("a.test,b.test, 10.0.0.0/8, c.test,https://d.test/?to=1,evil.test").unwrap();
    let sites: Vec<_> = sites.iter().map(ToString::to_string).collect();
    assert_eq!(sites, ["a.test", "b.test", "10.0.0.0/8", "c.test", "d.test"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_wildcard_matches_whole_labels_from_the_right(
        apex in prop::collection::vec("[ab]{1,2}", 1..3),
        host in prop::collection::vec("[ab]{1,2}", 1..4),
    ) {
        let url = format!("https://{}/", host.join("."));
        prop_assert_eq!(matches(&format!("*.{}", apex.join(".")), &url), host.ends_with(&apex));
        prop_assert_eq!(matches(&apex.join("."), &url), host == apex);
    }

    #[test]
    fn whatever_is_accepted_matches_its_own_address(text in r"(\*\.)?[a-cAé0-9.:\[\]*%_-]{0,10}") {
        if let Ok(glob) = text.parse::<SiteGlob>() {
            let url = format!("http://{}/", text.trim_start_matches("*."));
            prop_assert!(matches(&glob.to_string(), &url));
        }
    }
}
