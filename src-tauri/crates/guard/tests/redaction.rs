use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabrein_guard::Redactor;
use tabrein_page::{FrameTree, Output, Page, View, budget};
use tabrein_protocol::model::{Content, Item, Snapshot};
use tabrein_settings::Redaction;

fn redactor(change: impl FnOnce(&mut Redaction)) -> Redactor {
    let mut rules = Redaction::default();
    change(&mut rules);
    Redactor::new(&rules).expect("the patterns are valid")
}

fn text(text: &str) -> String {
    redactor(|_| {}).text(&text.into())
}

/// Made-up secrets, put together here so that no scanner takes this file for a leak.
fn secrets() -> Vec<(String, &'static str)> {
    let tail = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
    let prefixes =
        ["sk-", "sk-ant-api03-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "npm_", "hf_"];
    let mut secrets: Vec<_> = prefixes.iter().map(|prefix| (format!("{prefix}{tail}"), "api_key")).collect();
    secrets.extend([
        (format!("AKIA{}", "Q3EXAMPLE7ABCDEF"), "api_key"),
        (format!("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{tail}"), "jwt"),
        (format!("-----BEGIN RSA {0}-----\n{tail}\n-----END RSA {0}-----", "PRIVATE KEY"), "private_key"),
        ("4242 4242 4242 4242".to_owned(), "card"),
        ("5555-5555-5555-4444".to_owned(), "card"),
        ("378282246310005".to_owned(), "card"),
    ]);
    secrets
}

#[test]
fn each_kind_of_secret_is_masked_and_its_surroundings_stay() {
    for (secret, kind) in secrets() {
        assert_eq!(text(&format!("Use ({secret}), then 12.")), format!("Use (<redacted:{kind}>), then 12."));
    }
    assert_eq!(text("7 4242 4242 4242 4242 12 30"), "7 <redacted:card> 12 30");
    assert_eq!(text("DB_PASSWORD=x9Kq2mZp8Lw4Rt6Yv1"), "DB_PASSWORD=<redacted:password>");
    assert_eq!(
        text("secret: aws_secret_access_key = x9Kq2mZp8Lw4/Rt6Yv1"),
        "secret: aws_secret_access_key = <redacted:api_key>"
    );
    assert_eq!(text("Your API key is x9Kq2mZp8Lw4Rt6Yv1x9Kq2mZp8."), "Your API key is <redacted:api_key>.");
    assert_eq!(text("Password: Tr0ub4dor&3, then go"), "Password: <redacted:password>, then go");
    assert_eq!(text("4242.4242.4242.4242 a.test/r?t=1"), "<redacted:card> a.test/r?…");
    assert_eq!(text("42\u{200d}42424242424242 a\u{200c}\u{fe01}\u{3164}é"), "<redacted:card> aé");
    assert_eq!(text("postgres://app:hunter2@db/main"), "postgres://<redacted:credentials>@db/main");
    assert_eq!(text("4242\u{200b}424242424242"), "<redacted:card>");
}

#[test]
fn harmless_lookalikes_stay() {
    for harmless in [
        "Order 1234567890123452 and 112-4242424-2424242",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, sha ab4242424242424242cd",
        "123e4567-e89b-12d3-a456-426614174000 and 42424242-4242-4242-4242-424242424242",
        "4242 4242 4242 4241 and 0.4242424242424242",
        "sk-learn-is-a-library-for-python, task-1234567890-abcdefghij-klm",
        "token: configuration_file_name",
        "Password: required, password = getpass(), password: 2030-01-31",
        "Is it in main.rs/lib.rs? 192.168.100.200 1️⃣ ❤️‍🔥",
        "Have you seen https://example.com/a#intro? Mail ann@example.com.",
        "👩‍👩‍👧 می‌خواهم",
    ] {
        assert_eq!(text(harmless), harmless);
    }
}

#[test]
fn each_rule_follows_its_setting() {
    let sample = "4242424242424242 ann@example.com ACME-17 https://a.test/?q=1";
    assert_eq!(text(sample), "<redacted:card> ann@example.com ACME-17 https://a.test/?…");
    let other = redactor(|rules| {
        (rules.cards, rules.emails, rules.urls) = (false, true, false);
        rules.patterns = vec![r"ACME-\d+".into()];
    });
    assert_eq!(other.text(&sample.into()), "4242424242424242 <redacted:email> <redacted:pattern> https://a.test/?q=1");
    let key = &secrets()[0].0;
    assert_eq!(&redactor(|rules| rules.secrets = false).text(&key.as_str().into()), key);
}

#[test]
fn a_url_keeps_only_its_origin_and_path() {
    let url = |url: &str| redactor(|_| {}).url(&url.into());
    assert_eq!(url("https://ann:pw@a.test:8443/x/y?token=1#z"), "https://a.test:8443/x/y?…");
    assert_eq!(url("https://a.test/#access_token=1"), "https://a.test/");
    assert_eq!(url("file:///home/ann/tax.pdf"), "file:");
    let full = redactor(|_| {}).with_full_urls();
    assert_eq!(full.url(&"https://ann:pw@a.test/?q=1#z".into()), "https://a.test/?q=1#z");
    assert_eq!(
        text("See https://a.test/r?code=1&b=2, or https://a.test/#t=1."),
        "See https://a.test/r?…, or https://a.test/#…."
    );
}

#[test]
fn a_title_that_is_only_the_address_is_dropped() {
    let title = |title: &str, url: &str| redactor(|_| {}).title(&title.into(), &url.into());
    assert_eq!(title("a.test/x?q=two words", "https://www.a.test/x?q=two%20words"), "");
    assert_eq!(title("127.0.0.1:81/?s=1", "http://127.0.0.1:81/?s=1"), "");
    assert_eq!(title("What is a.test?", "https://a.test/"), "What is a.test?");
}

#[test]
fn a_private_key_laid_out_line_by_line_is_masked_to_its_end() {
    let begin = format!("-----BEGIN {}-----", "PRIVATE KEY");
    let lines = [begin.as_str(), "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", "AoIBAQC7==", "-----END PRIVATE KEY-----", "Done"];
    let items = lines.iter().flat_map(|&line| [Item::Text(line.into()), Item::Break]).collect();
    let page = Snapshot { items, hidden: 0, faded: 0, cut: None, index: None, content: Content::Page };
    let shown = format!("{:?}", redactor(|_| {}).snapshot(&page).items);
    assert!(!shown.contains("MIIE") && !shown.contains("AoIB") && shown.contains("Done"), "{shown}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_planted_secret_never_survives_and_redacting_twice_changes_nothing(
        before in "\\PC{0,40}", after in "\\PC{0,40}", (secret, _) in proptest::sample::select(secrets()),
    ) {
        let strict = redactor(|rules| (rules.emails, rules.patterns) = (true, vec!["red|card".into()]));
        let once = strict.text(&format!("{before} {secret} {after}").as_str().into());
        prop_assert!(!once.contains(&secret), "{once}");
        prop_assert_eq!(strict.text(&once.as_str().into()), once);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 60, ..ProptestConfig::default() })]

    #[test]
    fn a_typed_secret_is_masked_in_each_spelling_whatever_the_settings(secret in "[a-z]{4}[ -~é]{4,12}", user in "[A-Z]{0,5}") {
        use base64::Engine;
        use base64::engine::general_purpose::{STANDARD, URL_SAFE};
        let lax = redactor(|rules| (rules.secrets, rules.urls) = (false, false));
        let lax = lax.with_secrets(std::slice::from_ref(&secret)).expect("it is short");
        let form: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        let basic = format!("{user}:{secret}!");
        for spelling in [secret.clone(), form.replace('+', "%20"), form, STANDARD.encode(&secret), URL_SAFE.encode(basic)] {
            let masked = lax.text(&format!("«{spelling}»").as_str().into());
            let left = masked.replace("<redacted:secret>", "").chars().count();
            prop_assert!(masked.contains("<redacted:secret>") && left <= 15, "{spelling} became {masked}");
        }
    }
}

/// Redacts a page, and reads it through cursors of `limit` tokens.
fn read_in_parts(items: serde_json::Value, limit: usize) -> Vec<String> {
    let raw = serde_json::json!({ "items": items, "hidden": 0, "faded": 0, "content": "page" });
    let snapshot = redactor(|_| {}).snapshot(&serde_json::from_value(raw).expect("a snapshot"));
    let tree = FrameTree {
        document: "d".into(),
        url: String::new(),
        route: Default::default(),
        snapshot,
        children: Default::default(),
    };
    let mut lines = Page::new(tree).read(View::Text).into();
    let part = || Some(budget::take(&mut lines, limit).iter().map(Output::bare).collect::<Vec<_>>().join("\n"));
    std::iter::from_fn(part).take_while(|part| !part.is_empty()).collect()
}

#[test]
fn thousands_of_matches_of_a_pattern_are_each_masked_once() {
    let own = redactor(|rules| rules.patterns = vec![r"\bID-\d+\b".into()]);
    let masked = own.text(&"é ID-12345 xID-7, ".repeat(3000).as_str().into());
    assert_eq!(masked, "é <redacted:pattern> xID-7, ".repeat(3000));
}

#[test]
fn a_secret_is_known_by_the_cell_or_field_name_before_it_and_a_card_by_its_four_boxes() {
    let blocks = |kind: &str, texts: &[&str]| {
        let block = |text: &&str| {
            [
                serde_json::json!({ "open": { "kind": kind, "node": 1 } }),
                serde_json::json!({ "text": text }),
                "close".into(),
            ]
        };
        read_in_parts(texts.iter().flat_map(block).collect(), 100).concat().replace('\n', " ")
    };
    let hash = "9fceb02d0ae598e95dc970b74767f193";
    assert_eq!(blocks("cell", &["API key", hash, "Commit", hash]), format!("API key <redacted:api_key> Commit {hash}"));
    assert_eq!(
        blocks("plain", &["2030", "4242", "4242", "4242", "4242"]),
        "2030".to_owned() + &" <redacted:card>".repeat(4)
    );
    assert_eq!(blocks("cell", &["4242"; 4]), "4242 4242 4242 4242");
    assert_eq!(redactor(|_| {}).value_under("Client secret:", &hash.into()), "<redacted:api_key>");
}

#[test]
fn a_typed_secret_is_masked_in_capitals_in_groups_and_in_hex_but_a_part_of_it_gives_nothing_away() {
    let typed = redactor(|_| {}).with_secrets(&["plumKettle41".to_owned()]).expect("it is short");
    for spelling in ["PLUMKETTLE41", "plum Kett le41", "706C756D4B6574746C653431"] {
        assert_eq!(typed.text(&format!("Got {spelling}.").as_str().into()), "Got <redacted:secret>.");
    }
    assert_eq!(typed.text(&"plumKet… plumKex…".into()), "plumKet… plumKex…");
}

#[test]
fn a_random_value_in_a_cookie_or_in_storage_is_masked_whatever_its_name() {
    let (redactor, random) = (redactor(|_| {}), "x9Kq2mZp8Lw4Rt6Yv1bN");
    let cookie = |name: &str, value: &str| redactor.cookie(&name.into(), &value.into(), false);
    for (name, value) in [("PHPSESSID", "plainwords"), ("_shop", random), ("u", &format!("ada%7C17%7C{random}"))] {
        assert_eq!(cookie(name, value), "<redacted:cookie>", "{name}");
    }
    for (name, value) in
        [("lang", "en-GB"), ("zone", "Europe/Lisbon"), ("cookie_consent", "accepted"), ("seen", "1893456000000")]
    {
        assert_eq!(cookie(name, value), value);
    }
    let stored = |name: &str, value: &str| redactor.stored(&name.into(), &value.into());
    assert_eq!(stored("me", random), "<redacted:token>");
    assert_eq!(stored("sessionId", "123e4567-e89b-12d3-a456-426614174000"), "<redacted:token>");
    assert_eq!(
        stored("state", &format!(r#"{{"cartId":"{random}","s":"{random}","password":"sunflower","theme":"dark"}}"#)),
        format!(r#"{{"cartId":"{random}","s":"<redacted:token>","password":"<redacted:password>","theme":"dark"}}"#)
    );
}

#[test]
fn a_word_right_behind_a_key_stays() {
    let text = format!("Token\u{b}{}\u{b}Copy", secrets()[0].0);
    assert_eq!(read_in_parts(serde_json::json!([{ "text": text }]), 100), ["Token <redacted:api_key> Copy"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_part_of_a_secret_survives_being_split_over_elements_or_by_a_cursor(
        (secret, _) in proptest::sample::select(secrets()), cuts in any::<[prop::sample::Index; 2]>(),
        middle in 0..4usize, words in 0..40usize, limit in 5..40usize,
    ) {
        let mut cuts = cuts.map(|cut| cut.index(secret.len()));
        cuts.sort_unstable();
        let (head, body, tail) = (&secret[..cuts[0]], &secret[cuts[0]..cuts[1]], &secret[cuts[1]..]);
        let middle = match middle {
            0 => serde_json::json!([{ "label": body }]),
            1 => serde_json::json!([{ "text": format!("\u{b}{body}\u{b}") }]),
            2 => serde_json::json!([{ "control": { "node": 1, "role": "link", "name": body } }]),
            _ => serde_json::json!([{ "open": { "kind": "inline", "node": 1 } }, { "text": body }, "close"]),
        };
        let mut items = vec![serde_json::json!({ "text": "word ".repeat(words) + head })];
        items.extend(middle.as_array().cloned().unwrap_or_default());
        items.push(serde_json::json!({ "text": format!("{tail} end") }));
        let read = read_in_parts(items.into(), limit).concat().replace(' ', "");
        let rest = read.strip_prefix(&"word".repeat(words)).and_then(|rest| rest.strip_suffix(">end"));
        let kind = rest.and_then(|rest| rest.strip_prefix("<redacted:"));
        prop_assert!(matches!(kind, Some("api_key" | "jwt" | "private_key" | "card")), "{read}");
    }
}
