//! `cargo xtask cross`: clippy on the workspace, as Windows and macOS would compile it. Nothing is linked or run.

use crate::prerequisites;
use crate::shell::{Result, run};
use crate::toolchain::Toolchain;

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

pub fn lint() -> Result<()> {
    // llvm-rc compiles the Windows app's icon and version.
    prerequisites::to_build_with(&[("llvm", Some("llvm-rc"))])?;
    clippy(&[])
}

/// The app would have Tauri compiled once more for each system.
pub fn lint_without_app() -> Result<()> {
    clippy(&["--exclude", "tabrein-app"])
}

fn clippy(selection: &[&str]) -> Result<()> {
    let mut clippy = Toolchain::for_targets(&TARGETS)?.cargo("clippy")?;
    clippy.args(["--workspace", "--all-targets", "--keep-going"]).args(selection);
    clippy.args(TARGETS.iter().flat_map(|target| ["--target", target]));
    // With this, build scripts leave out the Objective-C that only Apple's compiler takes.
    run(clippy.args(["--", "-D", "warnings"]).env("DOCS_RS", "1"))
}
