//! What holds of native messaging, seen from the browser's end of the streams.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tabrein_protocol::worker::{Announce, Notice};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::sync::mpsc::UnboundedReceiver;

use super::link::Link;

const CHROMES_LIMIT: usize = 1 << 20;

/// Runs `test` on a link whose streams carry `piece` bytes at a time.
fn with_link<T>(piece: usize, test: impl AsyncFnOnce(Link, UnboundedReceiver<Notice>, DuplexStream) -> T) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    tokio::task::LocalSet::new().block_on(&runtime, async {
        let (host, browser) = tokio::io::duplex(piece);
        let (input, output) = tokio::io::split(host);
        let (link, notices) = Link::start(input, output, Default::default());
        test(link, notices, browser).await
    })
}

async fn send(browser: &mut DuplexStream, frame: &[u8]) {
    browser.write_all(&[&(frame.len() as u32).to_ne_bytes()[..], frame].concat()).await.unwrap();
}

/// The next command, put together as the worker does it.
async fn receive(browser: &mut DuplexStream) -> Value {
    let mut joined = String::new();
    loop {
        let mut length = [0; 4];
        browser.read_exact(&mut length).await.unwrap();
        let mut frame = vec![0; u32::from_ne_bytes(length) as usize];
        assert!(frame.len() <= CHROMES_LIMIT, "Chrome closes the port on {} bytes", frame.len());
        browser.read_exact(&mut frame).await.unwrap();
        let frame: Value = serde_json::from_slice(&frame).unwrap();
        let Some(part) = frame["part"].as_str() else { return frame };
        joined += part;
        if frame["last"] == true {
            return serde_json::from_str(&joined).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_notice_arrives_in_order_among_garbage_however_the_bytes_are_split(
        sent in prop::collection::vec((any::<i32>(), prop::collection::vec(any::<u8>(), 0..20)), 0..6),
        piece in 1..40usize,
    ) {
        let heard = with_link(piece, async |_link, mut notices, mut browser| {
            for (tab, garbage) in &sent {
                send(&mut browser, garbage).await;
                send(&mut browser, json!({ "notice": { "tab_closed": { "tab": tab } } }).to_string().as_bytes()).await;
            }
            drop(browser);
            let mut heard = Vec::new();
            while let Some(Notice::TabClosed { tab }) = notices.recv().await {
                heard.push(tab);
            }
            heard
        });
        prop_assert_eq!(heard, sent.iter().map(|(tab, _)| *tab).collect::<Vec<_>>());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn long_commands_sent_at_once_arrive_whole_in_frames_that_chrome_accepts(
        pattern in "[a\"\\\\\n\\x01é漢😀]{1,6}",
        length in CHROMES_LIMIT - 100..CHROMES_LIMIT + 100,
    ) {
        // Each is about `length` bytes as JSON, or more.
        let text = pattern.repeat(length / (json!(pattern).to_string().len() - 2));
        let texts = [text.clone(), text + &"z".repeat(500)];
        let arrived = with_link(1 << 16, async |link, _notices, mut browser| {
            let [one, other] = texts.clone().map(|text| link.send(Announce { text }));
            let answer = async {
                let commands = [receive(&mut browser).await, receive(&mut browser).await];
                for command in commands.iter().rev() {
                    send(&mut browser, json!({ "id": command["id"] }).to_string().as_bytes()).await;
                }
                commands.map(|mut command| command["params"]["text"].take())
            };
            let (one, other, arrived) = tokio::join!(one, other, answer);
            one.and(other).map(|()| arrived).unwrap()
        });
        prop_assert!(texts.into_iter().all(|text| arrived.contains(&text.into())));
    }
}
