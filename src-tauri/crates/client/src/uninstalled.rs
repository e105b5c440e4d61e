//! Tells a home that was uninstalled from one that is yet to be installed, as a purge leaves nothing to tell them by.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use tabrein_protocol::{Code, ToolError};
use tabrein_settings::Home;

use crate::connection::locked;
use crate::transport;

/// The homes that this process has seen installed. A server makes its agent's client only at the first request.
static SEEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Fails from an uninstall until the next install. Meanwhile a client starts nothing and writes nothing.
pub fn admit(home: &Home) -> Result<(), ToolError> {
    let mut seen = locked(&SEEN);
    if home.binary().exists() {
        seen.insert(home.root().to_owned());
    } else if seen.contains(home.root()) && transport::sockets(home).is_ok_and(|sockets| sockets.is_empty()) {
        return Err(
            Code::NotConnected.because("the user has uninstalled Tabrein. Do the task without it, or tell them.")
        );
    }
    Ok(())
}
