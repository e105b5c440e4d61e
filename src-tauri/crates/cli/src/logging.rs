//! Logs go to a file that rotates by size. They hold tool names, error codes and times, never page content.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use tabrein_settings::{Home, create_private_dir};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const MAX_BYTES: u64 = 1 << 20;

pub fn start(home: &Home, name: &str) {
    if create_private_dir(&home.logs_dir()).is_err() {
        return;
    }
    let file = RotatingFile { path: home.logs_dir().join(format!("{name}.log")), max_bytes: MAX_BYTES };
    // Libraries stay silent: rmcp would log whole requests, with the text that an agent types.
    let only_ours = Targets::new().with_target("tabrein", Level::INFO);
    let format = tracing_subscriber::fmt::layer().with_writer(Mutex::new(file)).log_internal_errors(false);
    tracing_subscriber::registry().with(format).with(only_ours).init();
}

/// Opened for each line, because several processes share it and any of them may rotate it.
struct RotatingFile {
    path: PathBuf,
    max_bytes: u64,
}

impl Write for RotatingFile {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if fs::metadata(&self.path).is_ok_and(|file| file.len() >= self.max_bytes) {
            fs::rename(&self.path, self.path.with_extension("log.1"))?;
        }
        OpenOptions::new().create(true).append(true).open(&self.path)?.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newest_two_files_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = RotatingFile { path: folder.path().join("host.log"), max_bytes: 4 };
        for line in ["one\n", "two\n", "three\n"] {
            file.write_all(line.as_bytes()).unwrap();
        }
        let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!([read("host.log.1"), read("host.log")], ["two\n", "three\n"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
