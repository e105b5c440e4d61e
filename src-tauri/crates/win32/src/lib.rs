//! The calls into Windows that no safe library offers. These are all of Tabrein's `unsafe` blocks. It is empty on
//! other systems.

#![cfg(windows)]
#![expect(unsafe_code, reason = "Windows' own interface is C")]
#![deny(clippy::undocumented_unsafe_blocks)]

mod console;
mod security;

pub use console::{hand_down, serve_without_console};
pub use security::User;
