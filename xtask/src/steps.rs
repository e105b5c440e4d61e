//! Times the steps of a long command.

use std::time::{Duration, Instant};

use crate::shell::Result;

#[derive(Default)]
pub struct Steps {
    rows: Vec<String>,
    total: Duration,
}

impl Steps {
    /// Runs `work`, and then prints a table of the steps that it took, whether or not they passed.
    pub fn report(work: impl FnOnce(&mut Steps) -> Result<()>) -> Result<()> {
        let mut steps = Steps::default();
        let result = work(&mut steps);
        eprintln!("\n{}\n{}", steps.rows.join("\n"), row("total", steps.total, result.is_ok()));
        result
    }

    pub fn run<T>(&mut self, name: &str, step: impl FnOnce() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = step();
        let time = start.elapsed();
        let row = row(name, time, result.is_ok());
        eprintln!("xtask: {row}");
        self.rows.push(row);
        self.total += time;
        result
    }
}

fn row(name: &str, time: Duration, passed: bool) -> String {
    format!("{name:<30}{:>8.1} s  {}", time.as_secs_f64(), if passed { "ok" } else { "FAILED" })
}
