//! The calls into Windows that no safe library offers. This is all of Tabrein's `unsafe` code, and it is empty on
//! other systems.

#![cfg(windows)]
#![expect(unsafe_code, reason = "Windows' own interface is C")]
#![deny(clippy::undocumented_unsafe_blocks)]

mod console;
mod security;

pub use console::{hand_down, serve_without_console};
pub use security::User;
