//! The tools, a file for each family. Each implements [`handler::Handler`].

mod arrange;
mod dialog;
mod files;
pub mod handler;
mod keyboard;
mod logs;
mod mouse;
mod navigation;
mod profile;
mod read;
pub mod record;
mod screenshot;
mod script;
mod scroll;
mod storage;
mod tabs;
mod user;
mod watch;
pub mod words;
