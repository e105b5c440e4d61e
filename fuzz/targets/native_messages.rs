//! No frames from the extension keep a later notice from the host, and a command's parts fit and join again.
#![cfg_attr(fuzzing, no_main)]

#[path = "../../src-tauri/crates/host/src/browser/error.rs"]
mod error;
#[path = "../../src-tauri/crates/host/src/browser/link.rs"]
mod link;

use std::io::Cursor;

use link::Link;
use serde_json::{Value, json};
use tabrein_protocol::worker::{Announce, Notice};
use tokio::io::AsyncReadExt;

fn framed(frame: &[u8]) -> Vec<u8> {
    [&(frame.len() as u32).to_ne_bytes()[..], frame].concat()
}

async fn hear(input: &[u8]) {
    let last = framed(br#"{"notice":{"tab_closed":{"tab":7}}}"#);
    // A NUL ends each frame. The input follows as it is, for the lengths that are wrong.
    let mut bytes: Vec<u8> = input.split(|&byte| byte == 0).flat_map(framed).collect();
    bytes.extend(last.iter().chain(input));
    let (_link, mut notices) = Link::start(Cursor::new(bytes), tokio::io::sink(), Default::default());
    let mut arrived = false;
    while let Some(notice) = notices.recv().await {
        arrived |= matches!(notice, Notice::TabClosed { tab: 7 });
    }
    assert!(arrived);
}

async fn say(text: String) {
    let (near, mut chrome) = tokio::io::duplex(1 << 16);
    let (input, output) = tokio::io::split(near);
    let (link, _notices) = Link::start(input, output, Default::default());
    let join = async {
        let mut joined = String::new();
        loop {
            let mut length = [0; 4];
            chrome.read_exact(&mut length).await.unwrap();
            let mut frame = vec![0; u32::from_ne_bytes(length) as usize];
            assert!(frame.len() <= 1 << 20);
            chrome.read_exact(&mut frame).await.unwrap();
            let frame: Value = serde_json::from_slice(&frame).unwrap();
            let Some(part) = frame["part"].as_str() else { return frame };
            joined += part;
            if frame["last"] == true {
                return serde_json::from_str(&joined).unwrap();
            }
        }
    };
    tokio::select! {
        _ = link.send(Announce { text: text.clone() }) => panic!("nothing has answered"),
        command = join => assert!(command["params"] == json!({ "text": text })),
    }
}

tabrein_fuzz::fuzz_target!(|input: &[u8]| {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    tokio::task::LocalSet::new().block_on(&runtime, async {
        hear(input).await;
        // A message of several parts takes a thousand times as long, so few inputs are blown up to one.
        let copies =
            if input.starts_with(b"parts") && input.len().is_multiple_of(16) { (1 << 20) / input.len() + 1 } else { 1 };
        say(String::from_utf8_lossy(input).repeat(copies)).await;
    });
});
