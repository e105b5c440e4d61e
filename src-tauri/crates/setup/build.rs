//! Bundles the extension and embeds it, so that no bundle is committed and Node is never needed to run Tabrein.

#[path = "../../node.rs"]
mod node;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use node::{PACKAGE_FILES, Result, packages, run};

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
    let build = |flags: &[&str], folder: &Path| {
        run(Command::new("node").arg(repository.join("extension/build.mjs")).args(flags).arg(folder).arg(&packages))
    };
    println!("cargo::rustc-env=TABREIN_EXTENSION_VERSION={}", build(&[], &bundle)?.trim());
    // Of this one only the manifest is embedded, as the rest is the same.
    println!("cargo::rustc-env=TABREIN_NARROW_VERSION={}", build(&["--narrow"], &out.join("narrow"))?.trim());

    let mut files = Vec::new();
    list(&bundle, "", &mut files)?;
    // Unpacking follows this order. With the manifest last, a new version never names old code.
    files.sort_by_key(|(name, _)| (name == "manifest.json", name.clone()));
    let entries: String = files.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),\n")).collect();
    Ok(fs::write(out.join("extension_files.rs"), format!("&[\n{entries}]\n"))?)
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
