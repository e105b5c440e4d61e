//! The tools that move files between a page and the disk.

mod disk;
mod download;
mod upload;
