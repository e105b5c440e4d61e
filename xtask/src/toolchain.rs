//! A Rust that can compile for other systems: the developer's own if rustup can add to it, else conda-forge's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::shell::{Result, cargo, command, output, profile_dir, run};

/// conda-forge has macOS's standard library for few releases. This is the first that can build Tabrein.
const CONDA_RELEASE: &str = "1.96.0";
const CONDA_PACKAGES: [&str; 4] =
    ["rust", "rust-src", "rust-std-x86_64-pc-windows-msvc", "rust-std-aarch64-apple-darwin"];

pub enum Toolchain {
    Own,
    /// With the folder of its programs.
    Conda(PathBuf),
}

/// Where the tools for other systems go.
pub fn cross_dir() -> Result<PathBuf> {
    Ok(profile_dir()?.with_file_name("cross"))
}

impl Toolchain {
    /// Installs what is missing, or says how to.
    pub fn for_targets(targets: &[&str]) -> Result<Toolchain> {
        let has_targets = || targets.iter().all(|target| has_std(target));
        if has_targets() {
            return Ok(Toolchain::Own);
        }
        let folder = cross_dir()?.join("rust");
        let packages = CONDA_PACKAGES.map(|name| format!("{name}={CONDA_RELEASE}"));
        // A conda environment cannot be moved, so the stamp has its place too.
        let (stamp, wanted) = (folder.join(".installed-from"), format!("{} {}", folder.display(), packages.join(" ")));
        if fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
            return Ok(Toolchain::Conda(folder.join("bin")));
        }
        eprintln!("xtask: this Rust lacks {}; trying rustup, then conda-forge.", targets.join(" and "));
        if output(command("rustup").args(["target", "add"]).args(targets)).is_some() && has_targets() {
            return Ok(Toolchain::Own);
        }
        // One that was left half made is made anew.
        _ = fs::remove_dir_all(&folder);
        let mut create = command("micromamba");
        create.args(["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]);
        run(create.arg(&folder).args(&packages)).map_err(|error| {
            format!(
                "{error}\nRust's library for other systems is missing, and neither rustup nor micromamba could fetch \
                 it. Either install Rust with rustup (https://rustup.rs) and run\n\n  rustup target add {}\n\nor, where \
                 only conda-forge can be reached, put `micromamba` on the PATH. Then run this again.",
                targets.join(" ")
            )
        })?;
        fs::write(stamp, wanted)?;
        Ok(Toolchain::Conda(folder.join("bin")))
    }

    /// Another compiler would undo each ordinary build, so it gets a folder of its own.
    pub fn target_dir(&self) -> Result<PathBuf> {
        match self {
            Toolchain::Own => Ok(profile_dir()?.parent().ok_or("xtask is not in a target folder")?.to_path_buf()),
            Toolchain::Conda(_) => Ok(cross_dir()?.join("build")),
        }
    }

    pub fn cargo(&self, subcommand: &str) -> Result<Command> {
        let mut cargo = match self {
            Toolchain::Own => cargo(),
            Toolchain::Conda(programs) => {
                // cargo would look for a subcommand's program among rustup's first.
                let program = Some(programs.join(format!("cargo-{subcommand}"))).filter(|program| program.is_file());
                let mut cargo = command(program.unwrap_or(programs.join("cargo")));
                let path = env::var_os("PATH").unwrap_or_default();
                cargo.env("PATH", env::join_paths([programs.clone()].into_iter().chain(env::split_paths(&path)))?);
                cargo.env("CARGO", programs.join("cargo")).env("RUSTC", programs.join("rustc"));
                cargo
            }
        };
        cargo.arg(subcommand).arg("--locked").env("CARGO_TARGET_DIR", self.target_dir()?);
        Ok(cargo)
    }
}

fn has_std(target: &str) -> bool {
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    output(command(rustc).args(["--print", "target-libdir", "--target", target]))
        .is_some_and(|folder| Path::new(&folder).read_dir().is_ok_and(|mut files| files.next().is_some()))
}
