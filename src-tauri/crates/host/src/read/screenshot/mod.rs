//! Captures a page, with what is private in it covered.

mod cover;
pub mod shot;
pub mod thumbnail;
