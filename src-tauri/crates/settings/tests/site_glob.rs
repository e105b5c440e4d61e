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
    let texts = ["", "*", "*.", ".", ".a.test", "a..test", "a.*.test", "*a.test", "https://a.test", "a.test/b"];
    let more = ["a.test:", "a.test:65536", "a.test:*", "::1", "*.127.0.0.1", "me@a.test", "a b", "a.test,b.test"];
    for text in texts.into_iter().chain(more) {
        assert!(text.parse::<SiteGlob>().is_err_and(|message| message.contains("*.example.com")), "{text}");
    }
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
