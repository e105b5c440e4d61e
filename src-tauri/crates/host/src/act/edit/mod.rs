//! Gives fields their values, and edits documents.

pub mod checkbox;
pub mod document;
mod editor;
pub mod field;
pub mod fill;
pub mod options;
mod overwrite;
pub mod select_option;
mod sheet;
pub mod slider;
pub mod typing;
pub mod verify;
