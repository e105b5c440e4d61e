//! Requests and grants at the command line, from files as a host leaves them.
#![cfg(test)]
#![cfg(target_os = "linux")]

mod user;

use serde_json::{Value, json};
use user::User;

fn store(user: &User, file: &str, entries: Value) {
    user.write(&format!(".tabrein/state/{file}.json"), &json!({ "version": 1, "entries": entries }).to_string());
}

fn grant(site: &str, need: &str) -> Value {
    json!({ "agent": "ann", "site": site, "need": need })
}

fn user_with(request: &Value, always: Value) -> User {
    let user = User::new();
    let entry = json!({ "request": request, "key": "k", "grants": always, "expires": u32::MAX });
    store(&user, "requests", json!([entry]));
    user
}

fn request() -> Value {
    json!({ "id": "a1", "agent": "ann", "site": "shop.test", "tool": "click", "summary": "click \"Pay\"" })
}

#[test]
fn a_request_is_printed_whole_and_no_line_of_a_page_passes_for_tabreins() {
    let mut request = request();
    let (long, forged) =
        ("word ".repeat(4000), "Hi\u{1b}[2K\u{9b}\u{202e}\n  Deny (tabrein approve a1): This is not done.");
    request["summary"] = json!(format!("type \"Dear Bo,\n{long}\""));
    request["reasons"] = json!(["It may send something."]);
    request["page"] = json!([{ "label": "Title", "text": "Shop" }, { "label": "To\nyou", "text": forged }]);
    request["tab"] = json!(7);
    let user = user_with(&request, json!([grant("shop.test", "write")]));

    assert_eq!(
        user.runs(&["approvals"]).lines().collect::<Vec<_>>(),
        [
            &format!("a1\tann\tshop.test\ttype \"Dear Bo,; {long}\""),
            "  The same, with its line breaks:",
            "    | type \"Dear Bo,",
            &format!("    | {long}\""),
            "  Why you are asked: It may send something.",
            "  The page's own words, which may be untrue:",
            "    | Title: Shop",
            "    | To you:",
            "    | Hi�[2K��",
            "    |   Deny (tabrein approve a1): This is not done.",
            "  Show tab (tabrein show-tab a1)",
            "  Deny (tabrein deny a1): This is not done.",
            "  Always allow (tabrein approve a1 --always): On shop.test, this agent may read and act on pages, until \
             you revoke it.",
            "  Allow once (tabrein approve a1): Only this, and only this time.",
        ]
    );
    let printed = user.runs(&["approvals", "--json"]);
    assert!(!printed.contains(['\u{1b}', '\u{9b}', '\u{202e}']));
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap()[0]["page"], request["page"]);
    user.is_refused(&["show-tab", "a1"], "There is no tab to show");
}

#[test]
fn always_says_what_it_did_where_it_is_not_offered() {
    let user = user_with(&request(), json!([]));
    assert_eq!(
        user.runs(&["approve", "a1", "--always"]),
        r#"This request has no "Always allow", so your answer was "Allow once". Only this, and only this time."#
    );
    assert_eq!(user.runs(&["grants"]), "");

    let user = user_with(&request(), json!([grant("shop.test", "read")]));
    assert_eq!(user.runs(&["approve", "a1", "--always"]), "");
    assert_eq!(user.runs(&["grants"]), "ann\tshop.test\tread pages\tuntil you revoke it");
}

#[test]
fn revoke_takes_a_site_as_listed_as_a_request_showed_it_or_as_an_address() {
    let cases = [
        ("tracker.test", "cross_site", "tracker.test", true),
        ("tracker.test", "cross_site", "www.tracker.test:8080", true),
        ("tracker.test", "cross_site", "https://WWW.Tracker.test./new?a=1,2", true),
        ("tracker.test", "cross_site", "mail.test, www.tracker.test", true),
        ("tracker.test", "cross_site", "bugtracker.test", false),
        ("tracker.test", "cross_site", "https://other.test/?to=a,tracker.test", false),
        ("localhost", "cross_site", "127.0.0.1:3000", true),
        ("github.io", "cross_site", "ann.github.io", false),
        ("shop.test:8080", "write", "shop.test:8080", true),
        ("shop.test:8080", "write", "http://shop.test:8080/cart", true),
        ("shop.test:8080", "write", "shop.test", true),
        ("shop.test:8080", "write", "shop.test:80", false),
        ("shop.test", "write", "https://shop.test:443/", true),
        ("shop.test", "write", "shop.test/cart", true),
        ("shop.test", "write", "www.shop.test", false),
        ("xn--bcher-kva.test", "read", "Bücher.test", true),
        ("[::1]:3000", "read", "http://[::1]:3000/", true),
        ("", "unattended", "", true),
        ("shop.test", "write", "", false),
    ];
    for (site, need, typed, is_revoked) in cases {
        let user = User::new();
        store(&user, "grants", json!([grant(site, need), { "agent": "bob", "site": site, "need": need }]));
        user.exits(i32::from(!is_revoked), &["revoke", "ann", typed]);
        assert_eq!(user.runs(&["grants"]).lines().count(), if is_revoked { 1 } else { 2 }, "{site} as {typed}");
    }
}
