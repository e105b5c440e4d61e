//! `cargo xtask bench` and `cargo xtask soak`, which measure the release sidecar.

use std::env;
use std::path::PathBuf;

use crate::prerequisites;
use crate::shell::{Result, cargo, command, profile_dir, run};

pub fn bench(flags: &[String]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Err("the bench reads memory and CPU time from /proc. Run it on Linux.".into());
    }
    let python = prerequisites::to_bench()?;
    run(command("node")
        .arg("tests/bench/main.mjs")
        .args(flags)
        .env("TABREIN_BIN", sidecar()?)
        .env("TABREIN_PYTHON", python))
}

pub fn soak(options: &[String]) -> Result<()> {
    prerequisites::to_run_demo()?;
    let script = if options.iter().any(|option| option == "--recovery") { "recovery" } else { "main" };
    run(command("node").arg(format!("tests/soak/{script}.mjs")).args(options).env("TABREIN_BIN", sidecar()?))
}

/// The one that `TABREIN_BIN` names, or else a fresh release build.
fn sidecar() -> Result<PathBuf> {
    if let Some(binary) = env::var_os("TABREIN_BIN") {
        return Ok(binary.into());
    }
    run(cargo().args(["build", "--release", "--package", "tabrein", "--locked"]))?;
    Ok(profile_dir()?.with_file_name("release").join(format!("tabrein{}", env::consts::EXE_SUFFIX)))
}
