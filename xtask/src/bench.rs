//! `cargo xtask bench`: the release sidecar beside its peers.

use std::env;

use crate::prerequisites;
use crate::shell::{Result, cargo, command, profile_dir, run};

pub fn bench(flags: &[String]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Err("the bench reads memory and CPU time from /proc. Run it on Linux.".into());
    }
    let python = prerequisites::to_bench()?;
    let binary = match env::var_os("TABREIN_BIN") {
        Some(binary) => binary.into(),
        None => {
            run(cargo().args(["build", "--release", "--package", "tabrein", "--locked"]))?;
            profile_dir()?.with_file_name("release").join("tabrein")
        }
    };
    run(command("node")
        .arg("tests/bench/main.mjs")
        .args(flags)
        .env("TABREIN_BIN", binary)
        .env("TABREIN_PYTHON", python))
}
