//! What Tabrein keeps beside its settings: requests for the user, grants, secrets and the activity log.
//!
//! Each is a file in the home's private state folder, so that hosts, the tray app and the command line all see the
//! same, and learn of a change from the system's events.

mod activity;
mod consent;
mod secrets;
mod stored;

pub use activity::{Activity, Event};
pub use consent::{Answer, Consent, Grant, Need};
pub use secrets::{SecretInfo, Secrets};
pub use stored::{StoreError, now};
