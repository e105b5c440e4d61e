//! Gives fields their values, and edits documents.

pub mod checkbox;
pub mod document;
mod editor;
pub mod field;
pub mod fill;
pub mod options;
mod overwrite;
mod sheet;
pub mod slider;
pub mod typing;
pub mod verify;
