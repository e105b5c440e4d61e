//! What Tabrein's parts say to each other, and what they offer an agent. No I/O.
//!
//! - [`tools`] and [`Call`]: the catalogue that agents see.
//! - [`socket`]: between a client and a host.
//! - [`worker`] and [`script`]: from a host to the extension's worker and to its page script.
//! - [`toolbox`]: what those report for the console, the network log and the opt-in tools.
//! - [`model`]: a page, as the page script reports it.

mod catalogue;
mod error;
mod key;
pub mod model;
pub mod packed;
mod raw;
mod request;
mod schema;
pub mod script;
pub mod socket;
mod target;
pub mod toolbox;
pub mod tools;
mod typescript;
pub mod worker;

pub use catalogue::{Access, CATALOGUE, Call, Request, Tool};
pub use error::{Code, ToolError};
pub use key::{Chord, Key, Modifier};
pub use raw::Raw;
pub use request::{UserRequest, Verdict};
pub use socket::{AgentStatus, BrowserStatus, Image, Reply};
pub use target::{Ref, Selector, Target};
pub use typescript::typescript;

/// The version of this build of Tabrein.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
