use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tabrein_page::article::Markup;
use tabrein_page::{Element, FrameTree, Page};
use tabrein_protocol::article::Hint;

const KINDS: [&str; 11] =
    ["plain", "plain", "heading", "list", "item", "row", "cell", "code", "modal", "main", "aside"];
const NAMES: [&str; 8] = ["", "a", "comments", "related", "sidebar", "entry-content", "gallery", "cookie"];

/// The `at`th item of a page, from two dice.
fn item(at: usize, (sort, variant): (usize, usize)) -> Value {
    match sort {
        0 | 1 => json!({ "open": { "kind": KINDS[variant % KINDS.len()], "node": at + 1 } }),
        2 | 3 => json!("close"),
        4 => json!({ "control": { "node": at + 1, "role": "link", "name": "A link to another page", "href": "/" } }),
        5 => json!("break"),
        _ => json!({ "text": format!(" w{at}w {}", "Some words. ".repeat(variant)) }),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_page_gives_its_own_lines_once_and_in_order(dice in prop::collection::vec((0..8usize, 0..60usize), 0..120)) {
        let items: Vec<_> = dice.iter().enumerate().map(|(at, &throw)| item(at, throw)).collect();
        let snapshot = json!({ "items": items, "hidden": 0, "faded": 0, "content": "page" });
        let snapshot = serde_json::from_value(snapshot).expect("a snapshot");
        let page = Page::new(FrameTree { document: "d".into(), url: String::new(), route: Default::default(), snapshot, children: HashMap::new() });
        let hint = |element: Element| {
            let names = NAMES[element.node as usize % NAMES.len()].to_owned();
            (element, Hint { tag: "div".to_owned(), names, is_fixed: false, is_in_link: false })
        };
        let markup = Markup { titles: Vec::new(), hints: page.blocks_with_text(0).into_iter().map(hint).collect() };

        let text = page.article(&markup).iter().map(|line| line.bare()).collect::<Vec<_>>().join(" ");

        let number = |word: &str| word.strip_prefix('w')?.strip_suffix('w')?.parse::<usize>().ok();
        let mut numbers: Vec<_> = text.split(' ').filter_map(number).collect();
        // A modal dialog comes first where there is no article.
        if text.contains("end of the modal dialog") {
            numbers.sort_unstable();
        }
        prop_assert!(numbers.is_sorted_by(|one, other| one < other), "{text}");
    }
}
