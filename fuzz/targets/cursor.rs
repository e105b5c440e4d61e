//! Any cursor is refused or followed, and following those that are given out yields each tab once.
#![cfg_attr(fuzzing, no_main)]

#[path = "../../src-tauri/crates/client/src/tab_list.rs"]
mod tab_list;

use serde_json::Value;
use tabrein_protocol::Reply;

tabrein_fuzz::fuzz_target!(|input: (&str, u8, &str)| {
    let (cursor, limit, titles) = input;
    let lines: Vec<_> = titles.lines().take(20).map(|title| format!("tab {title:?}")).collect();
    let lists = vec![Reply::text(lines.join("\n")).with("tabs", lines.clone())];
    _ = tab_list::join(lists.clone(), Some(cursor), limit.into());

    let (mut read, mut cursor) = (Vec::<Value>::new(), None);
    for _ in 0..=lines.len() {
        let reply = tab_list::join(lists.clone(), cursor.as_deref(), limit.into()).unwrap();
        read.extend(reply.fields["tabs"].as_array().unwrap().iter().cloned());
        cursor = reply.fields.get("cursor").and_then(Value::as_str).map(str::to_owned);
        if cursor.is_none() {
            break;
        }
    }
    assert_eq!((read, cursor), (lines.into_iter().map(Value::from).collect(), None));
});
