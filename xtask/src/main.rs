//! The `cargo xtask` commands. Each works on a fresh Debian, and installs what it lacks.

mod cross;
mod measure;
mod package;
mod prerequisites;
mod shell;
mod toolchain;
mod wine;

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, fs};

use shell::{Result, cargo, command, node_tool, root, run};

const USAGE: &str = "\
Usage: cargo xtask run    build, then start the tray app; where there is no display, run the demo
       cargo xtask demo   build, then run `tabrein demo`
       cargo xtask bench [--tools A,B] [--rows A,B] [--write]
                          measure the release sidecar beside three other browser MCP servers
       cargo xtask cross  run clippy as Windows and macOS would compile the code
       cargo xtask wine   test the Windows sidecar under Wine
       cargo xtask package [--url PROJECT_URL] [--store-id ID]... [--appimage]
                          build every package that this system can, into dist/
       cargo xtask package --check [--upgrade-from OLDER.deb]
                          install, use and remove what is in dist/; needs root
       cargo xtask soak [--actions N] [--tabs N] [--seed N]
                          run eight agents through random kills, and count what the pages' server saw
       cargo xtask soak --recovery [--idle-minutes N]
                          time the next call after each fault
       cargo xtask test   check formatting, lints and types, then run every test";

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let result = match args.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("bench", flags)) => measure::bench(flags),
        Some(("cross", [])) => cross::lint(),
        Some(("wine", [])) => wine::test(),
        Some(("run", [])) if has_display() => app(),
        Some(("run" | "demo", [])) => demo(),
        Some(("soak", options)) => measure::soak(options),
        Some(("test", [])) => test(),
        Some(("package", options)) => package::package(options),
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

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// The app finds the sidecar beside itself.
fn app() -> Result<()> {
    prerequisites::to_run_app()?;
    run(cargo().args(["build", "--package", "tabrein", "--package", "tabrein-app", "--locked"]))?;
    run(&mut Command::new(built("tabrein-app")?))
}

fn demo() -> Result<()> {
    prerequisites::to_run_demo()?;
    run(cargo().args(["build", "--package", "tabrein", "--locked"]))?;
    run(Command::new(built("tabrein")?).arg("demo"))
}

/// The quick checks come first.
fn test() -> Result<()> {
    let python = prerequisites::to_test()?;
    run(cargo().args(["fmt", "--all", "--check"]))?;
    run(node_tool("npx").args(["--no-install", "biome", "ci"]))?;
    for project in ["extension", "ui"] {
        run(node_tool("npx").args(["--no-install", "tsc", "-p", project]))?;
    }
    run(cargo().args(["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"]))?;
    cross::lint()?;
    run(cargo().args(["test", "--workspace", "--locked"]))?;
    // With the same targets as the tests, dependencies get the same features, and Tauri is not built twice.
    run(cargo().args(["build", "--workspace", "--all-targets", "--locked"]))?;
    run(command("node")
        .args(["--test", "--test-concurrency=2"])
        .args(end_to_end_tests()?)
        .env("TABREIN_BIN", built("tabrein")?)
        .env("TABREIN_APP", built("tabrein-app")?)
        .env("TABREIN_PYTHON", python))
}

fn built(program: &str) -> Result<PathBuf> {
    Ok(shell::profile_dir()?.join(format!("{program}{}", env::consts::EXE_SUFFIX)))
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
