//! Tells a peer that is slow from one that has stopped.

use std::time::Duration;

/// Returns once `heard`, a count of the peer's messages, has stood still for `timeout` although `ping` asked for
/// one. Seconds are counted one by one, so the time for which this process was itself stopped counts as one.
pub async fn silence(timeout: Duration, heard: impl Fn() -> u64, ping: impl Fn()) {
    let (mut last, mut quiet) = (heard(), 0);
    while quiet < timeout.as_secs() {
        tokio::time::sleep(Duration::from_secs(1)).await;
        quiet = if heard() == last { quiet + 1 } else { 0 };
        last = heard();
        if quiet == 1 {
            ping();
        }
    }
}
