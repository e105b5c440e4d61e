//! Bundles the window into `OUT_DIR`, so that no bundle is committed and a bare `cargo build` works.

mod node;

use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use node::{Result, packages, run};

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
    run(Command::new("node").arg(repository.join("ui/build.mjs")).arg(out.join("ui")).arg(packages))?;
    Ok(())
}
