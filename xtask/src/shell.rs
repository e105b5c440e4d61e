//! Runs other programs from the repository's root.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn root() -> PathBuf {
    // Asked at run time first: a cached build of xtask may have been made in another checkout.
    let mut folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    folder.pop();
    folder
}

/// Where cargo puts debug builds. This program is one, so the answer follows any setting that moves `target`.
pub fn profile_dir() -> Result<PathBuf> {
    Ok(env::current_exe()?.parent().ok_or("xtask is not in a folder")?.to_path_buf())
}

pub fn built(program: &str) -> Result<PathBuf> {
    Ok(profile_dir()?.join(format!("{program}{}", env::consts::EXE_SUFFIX)))
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    command
}

pub fn cargo() -> Command {
    command(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// `npm` or `npx`, which are batch files on Windows.
pub fn node_tool(name: &str) -> Command {
    command(if cfg!(windows) { format!("{name}.cmd") } else { name.to_owned() })
}

/// Shows a command, and runs it to success.
pub fn run(command: &mut Command) -> Result<()> {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let line =
        [program].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`{line}` failed ({status}).").into()),
        Err(error) => Err(format!("`{line}` did not start: {error}.").into()),
    }
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn on_path(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}
