//! Gives fields their values.

pub mod checkbox;
pub mod field;
pub mod fill;
pub mod options;
pub mod slider;
pub mod typing;
pub mod verify;
