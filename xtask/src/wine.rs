//! `cargo xtask wine`: builds the Windows sidecar, and runs its Rust tests and tests/wine under Wine.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::prerequisites;
use crate::shell::{Result, command, run};
use crate::toolchain::{Toolchain, cross_dir};

/// MinGW links it. Microsoft's own libraries are not free to install.
const TARGET: &str = "x86_64-pc-windows-gnu";
const LINKER: &str = "x86_64-w64-mingw32-gcc";

pub fn test() -> Result<()> {
    prerequisites::to_build_with(&[
        ("chromium", Some("chromium")),
        ("wine", Some("wine")),
        ("wine64", Some("wineserver")),
        ("gcc-mingw-w64-x86-64-win32", Some(LINKER)),
    ])?;
    let toolchain = Toolchain::for_targets(&[TARGET])?;
    let wine = Wine::start()?;

    let mut tests = toolchain.cargo("test")?;
    tests.args(["--target", TARGET, "--workspace"]);
    tests.args(["tabrein-app", "tabrein-fuzz", "xtask"].iter().flat_map(|package| ["--exclude", package]));
    if matches!(toolchain, Toolchain::Conda(_)) {
        // conda-forge has this target's standard library only as source.
        tests.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
    }
    // The sidecar is built on the way, for the tests that start it.
    tests.args(["--tests", "--no-fail-fast"]).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
    run(wine.around(&mut tests))?;

    let sidecar = toolchain.target_dir()?.join(TARGET).join("debug/tabrein.exe");
    run(wine.around(command("node").args(["--test", "tests/wine/sidecar.test.mjs"]).env("TABREIN_EXE", sidecar)))
}

/// A new, empty Windows. All that runs in it ends when this is dropped.
struct Wine {
    prefix: PathBuf,
}

impl Wine {
    fn start() -> Result<Wine> {
        let wine = Wine { prefix: cross_dir()?.join("wine-prefix") };
        _ = fs::remove_dir_all(&wine.prefix);
        fs::create_dir_all(&wine.prefix)?;
        // Started on demand, Wine's services would hold the first test's output open.
        for program in [["wineserver", "--persistent"], ["wineboot", "--init"]] {
            let mut step = command(program[0]);
            // Wine links the Windows user's folders to those in HOME.
            step.arg(program[1]).env("HOME", &wine.prefix).stdout(Stdio::null()).stderr(Stdio::null());
            run(wine.around(&mut step))?;
        }
        let library = wine.prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            run(command(LINKER).args(["-shared", "tests/wine/bcryptprimitives.c", "-o"]).arg(library))?;
        }
        Ok(wine)
    }

    fn around<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        // Without the overrides, Wine offers to download .NET and a browser engine, and writes desktop entries.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
        command.env("WINEPREFIX", &self.prefix).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8").env_remove("DISPLAY")
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        _ = self.around(command("wineserver").arg("--kill")).status();
    }
}
