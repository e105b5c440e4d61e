//! Bundles the window into `OUT_DIR`, so that no bundle is committed and a bare `cargo build` works.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    if let Err(error) = bundle() {
        eprintln!("Cannot build the window: {error}");
        return ExitCode::FAILURE;
    }
    tauri_build::build();
    ExitCode::SUCCESS
}

fn bundle() -> Result<()> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").ok_or("run this through cargo")?);
    let repository = package.parent().ok_or("this crate is outside its repository")?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("run this through cargo")?);
    for input in ["package-lock.json", "ui"] {
        println!("cargo::rerun-if-changed={}", repository.join(input).display());
    }
    let packages = packages(repository, &out)?;
    run(Command::new("node").arg(repository.join("ui/build.mjs")).arg(out.join("ui")).arg(packages))
}

/// A folder whose `node_modules` has what the window imports. Another build script may be reading the repository's.
fn packages(repository: &Path, out: &Path) -> Result<PathBuf> {
    if repository.join("node_modules/preact").is_dir() {
        return Ok(repository.to_path_buf());
    }
    let copy = out.join("packages");
    fs::create_dir_all(&copy)?;
    for name in ["package.json", "package-lock.json"] {
        fs::write(copy.join(name), fs::read(repository.join(name))?)?;
    }
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    run(Command::new(npm)
        .args(["ci", "--omit=dev", "--prefer-offline", "--no-audit", "--no-fund"])
        .current_dir(&copy))?;
    Ok(copy)
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(format!("{program} failed; its messages are above.").into()),
        Err(error) => Err(format!("{program} did not start ({error}). Install Node.js 20 or newer, with npm.").into()),
    }
}
