//! However bytes are split on the socket, the frames are those that their lengths mark out, and none stops a reader.
#![cfg_attr(fuzzing, no_main)]

#[path = "../../src-tauri/crates/transport/src/frames.rs"]
mod frames;

use futures_util::StreamExt;
use tabrein_protocol::socket::{FromHost, Numbered, ToHost};
use tokio::io::AsyncWriteExt;

fn marked_out(mut bytes: &[u8]) -> Vec<&[u8]> {
    let next = || {
        let (length, rest) = bytes.split_first_chunk()?;
        let frame;
        (frame, bytes) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        Some(frame)
    };
    std::iter::from_fn(next).collect()
}

tabrein_fuzz::fuzz_target!(|input: &[u8]| {
    let Some((&piece, bytes)) = input.split_first() else { return };
    let (mut near, far) = tokio::io::duplex(usize::from(piece) + 1);
    let write = async move { _ = near.write_all(bytes).await };
    let read = async move {
        let (mut far, mut frames) = (frames::channel(far), Vec::new());
        while let Some(Ok(frame)) = far.next().await {
            frames.push(frame);
        }
        frames
    };
    let frames =
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async { tokio::join!(write, read).1 });
    assert_eq!(frames, marked_out(bytes));

    // A fuzzer seldom gets a length right, so the bytes are also taken as one frame's.
    for frame in frames.iter().map(|frame| &frame[..]).chain([bytes]) {
        _ = serde_json::from_slice::<Numbered<ToHost>>(frame);
        _ = serde_json::from_slice::<Numbered<FromHost>>(frame);
    }
});
