//! How the build scripts of the app and of the setup crate run Node.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub const PACKAGE_FILES: [&str; 2] = ["package.json", "package-lock.json"];

/// A folder whose `node_modules` has what a build needs. Under `cargo install` the sources are not ours to write to.
pub fn packages(repository: &Path, out: &Path) -> Result<PathBuf> {
    if repository.join("node_modules/esbuild").is_dir() {
        return Ok(repository.to_path_buf());
    }
    let copy = out.join("packages");
    let stamp = copy.join("node_modules/.installed-lock");
    let lock = fs::read(repository.join("package-lock.json"))?;
    if !fs::read(&stamp).is_ok_and(|installed| installed == lock) {
        fs::create_dir_all(&copy)?;
        for name in PACKAGE_FILES {
            fs::write(copy.join(name), fs::read(repository.join(name))?)?;
        }
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        run(Command::new(npm).args(["ci", "--omit=dev", "--no-audit", "--no-fund"]).current_dir(&copy))?;
        fs::write(stamp, lock)?;
    }
    Ok(copy)
}

/// Answers with what the command printed.
pub fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("{program} did not start ({error}). Install Node.js 20 or newer, with npm."))?;
    if !output.status.success() {
        return Err(format!("{program} failed; its messages are above.").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
