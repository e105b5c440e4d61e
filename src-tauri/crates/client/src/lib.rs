//! Finds the connected browsers and calls Tabrein's tools, by the same path as an MCP client.
//!
//! ```no_run
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! use tabrein_client::{Agent, Client};
//!
//! let home = tabrein_settings::Home::locate()?;
//! let client = Client::new(&home, Agent::named("example"));
//! println!("{}", client.call("list_tabs", serde_json::json!({})).await?.text);
//! # Ok(()) }
//! ```

mod batch;
mod client;
mod connection;
mod fallback;
mod hosts;
mod overview;
mod route;
mod silence;
#[doc(hidden)]
pub mod stdio;
mod survey;
mod tab_list;
pub mod transport;

pub use batch::Progress;
pub use client::Client;
#[doc(hidden)]
pub use silence::silence;
pub use survey::{Survey, settings_changed, survey, sweep_sockets, watch_host};
pub use tabrein_protocol::socket::Agent;
