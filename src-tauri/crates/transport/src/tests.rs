use bytes::Bytes;
use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabrein_protocol::socket::MAX_REPLY_BYTES;
use tokio::io::AsyncWriteExt;

use super::*;

fn home() -> (tempfile::TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path().join("Zoë's"));
    (folder, home)
}

#[tokio::test]
async fn clients_that_arrive_at_once_each_get_their_own_long_answer() {
    let (_folder, home) = home();
    let mut listener = Listener::bind(&home).unwrap();
    tokio::spawn(async move {
        loop {
            let mut client = listener.accept().await.unwrap();
            tokio::spawn(async move {
                while let Some(Ok(frame)) = client.next().await {
                    client.send(Bytes::from(frame.repeat(3))).await.unwrap();
                }
            });
        }
    });
    let [socket] = &sockets(&home).unwrap().try_into().unwrap();
    let ask = async |number: u8| {
        let mut host = connect(socket).await.unwrap().expect("the host is there");
        host.send(Bytes::from(vec![number; 100_000])).await.unwrap();
        assert!(host.next().await.unwrap().unwrap() == vec![number; 300_000]);
    };
    join_all((0..8).map(ask)).await;
}

#[tokio::test]
async fn the_socket_of_a_host_that_was_killed_is_cleared_away() {
    let (_folder, home) = home();
    create_private_dir(&home.sockets_dir()).unwrap();
    // No process has this number.
    let socket = home.sockets_dir().join("2000000001.sock");
    drop(system::Listener::bind(&socket).unwrap());
    assert_eq!(sockets(&home).unwrap(), std::slice::from_ref(&socket));
    assert!(connect(&socket).await.unwrap().is_none());
    assert!(sockets(&home).unwrap().is_empty());
}

/// The frames that arrive when `bytes` come `piece` at a time, and whether the stream then ended well.
fn received(bytes: Vec<u8>, piece: usize) -> (Vec<Bytes>, bool) {
    let (mut near, far) = tokio::io::duplex(piece);
    let write = async move { _ = near.write_all(&bytes).await };
    let read = async move {
        let (mut far, mut frames) = (channel(far), Vec::new());
        loop {
            match far.next().await {
                Some(Ok(frame)) => frames.push(frame.freeze()),
                end => return (frames, end.is_none()),
            }
        }
    };
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async { tokio::join!(write, read).1 })
}

fn on_the_wire(frames: &[Vec<u8>]) -> Vec<u8> {
    frames.iter().flat_map(|frame| [&(frame.len() as u32).to_be_bytes()[..], frame].concat()).collect()
}

fn frames() -> impl Strategy<Value = Vec<Vec<u8>>> {
    prop::collection::vec(prop::collection::vec(any::<u8>(), 0..40), 0..6)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn frames_arrive_whole_however_the_bytes_are_split(sent in frames(), piece in 1..50usize) {
        let (got, ended_well) = received(on_the_wire(&sent), piece);
        prop_assert!(ended_well);
        prop_assert_eq!(got, sent);
    }

    #[test]
    fn a_stream_that_is_cut_off_delivers_no_part_of_a_frame(
        sent in frames(), cut in any::<prop::sample::Index>(), piece in 1..50usize,
    ) {
        let mut bytes = on_the_wire(&sent);
        bytes.truncate(cut.index(bytes.len() + 1));
        let whole = (1..=sent.len()).take_while(|&count| on_the_wire(&sent[..count]).len() <= bytes.len()).count();
        prop_assert_eq!(received(bytes, piece).0, &sent[..whole]);
    }

    #[test]
    fn a_length_past_the_limit_ends_the_stream(sent in frames(), length in MAX_REPLY_BYTES as u32 + 1.., after in frames()) {
        let (got, ended_well) = received([on_the_wire(&sent), length.to_be_bytes().into(), on_the_wire(&after)].concat(), 7);
        prop_assert!(!ended_well);
        prop_assert_eq!(got, sent);
    }
}
