//! Bundles the extension and embeds it, so that no bundle is committed and Node is never needed to run Tabrein.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PACKAGE_FILES: [&str; 2] = ["package.json", "package-lock.json"];

fn main() -> ExitCode {
    match embed() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("Cannot build the extension: {error}");
            ExitCode::FAILURE
        }
    }
}

fn embed() -> Result<()> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").ok_or("run this through cargo")?);
    let repository = package.ancestors().nth(3).ok_or("this crate is outside its repository")?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("run this through cargo")?);
    for input in PACKAGE_FILES.into_iter().chain(["extension"]) {
        println!("cargo::rerun-if-changed={}", repository.join(input).display());
    }

    let bundle = out.join("extension");
    if bundle.exists() {
        fs::remove_dir_all(&bundle)?;
    }
    let packages = packages(repository, &out)?;
    let version = run(Command::new("node").arg(repository.join("extension/build.mjs")).arg(&bundle).arg(packages))?;
    println!("cargo::rustc-env=TABREIN_EXTENSION_VERSION={}", version.trim());

    let mut files = Vec::new();
    list(&bundle, "", &mut files)?;
    // Unpacking follows this order. With the manifest last, a new version never names old code.
    files.sort_by_key(|(name, _)| (name == "manifest.json", name.clone()));
    let entries: String = files.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),\n")).collect();
    Ok(fs::write(out.join("extension_files.rs"), format!("&[\n{entries}]\n"))?)
}

/// A folder whose `node_modules` has esbuild. Under `cargo install` the sources are not ours to write to.
fn packages(repository: &Path, out: &Path) -> Result<PathBuf> {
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

fn list(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf)>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            list(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.push((name, entry.path()));
        }
    }
    Ok(())
}

fn run(command: &mut Command) -> Result<String> {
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
