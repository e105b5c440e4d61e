//! `cargo xtask run` and `cargo xtask test`: each works on a fresh Debian, and installs what it lacks.

mod prerequisites;
mod shell;

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, fs};

use shell::{Result, cargo, command, node_tool, root, run};

const USAGE: &str = "\
Usage: cargo xtask run [ARGS]   build, then run `tabrein demo ARGS`
       cargo xtask test         check formatting, lints and types, then run every test";

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let result = match args.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("run", rest)) => demo(rest),
        Some(("test", [])) => test(),
        Some(("help" | "--help" | "-h", _)) => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(64);
        }
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error}");
            ExitCode::FAILURE
        }
    }
}

fn demo(args: &[String]) -> Result<()> {
    prerequisites::to_run()?;
    run(Command::new(build()?).arg("demo").args(args))
}

/// The quick checks come first.
fn test() -> Result<()> {
    let python = prerequisites::to_test()?;
    run(cargo().args(["fmt", "--all", "--check"]))?;
    run(node_tool("npx").args(["--no-install", "biome", "ci"]))?;
    run(node_tool("npx").args(["--no-install", "tsc", "-p", "extension"]))?;
    run(cargo().args(["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"]))?;
    run(cargo().args(["test", "--workspace", "--locked"]))?;
    run(command("node")
        .args(["--test", "--test-concurrency=2"])
        .args(end_to_end_tests()?)
        .env("TABREIN_BIN", build()?)
        .env("TABREIN_PYTHON", python))
}

/// Builds the sidecar, and returns its path.
fn build() -> Result<PathBuf> {
    run(cargo().args(["build", "--package", "tabrein", "--locked"]))?;
    Ok(shell::profile_dir()?.join(format!("tabrein{}", env::consts::EXE_SUFFIX)))
}

/// Listed here because Node 20 does not expand globs.
fn end_to_end_tests() -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root().join("tests"))? {
        files.push(format!("tests/{}", entry?.file_name().display()));
    }
    files.retain(|file| file.ends_with(".test.mjs"));
    files.sort();
    if files.is_empty() {
        return Err("there is no tests/*.test.mjs; the checkout is incomplete".into());
    }
    Ok(files)
}
