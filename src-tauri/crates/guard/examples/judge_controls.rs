//! For tests/controls: reads one `Trigger` a line as JSON, and writes one judgement a line.

use std::error::Error;
use std::io::{Write, stdin, stdout};

use serde_json::json;
use tabrein_guard::Redactor;
use tabrein_guard::irreversible::judge;
use tabrein_settings::Redaction;

fn main() -> Result<(), Box<dyn Error>> {
    let redactor = Redactor::new(&Redaction::default())?;
    for line in stdin().lines() {
        let judged = judge(&serde_json::from_str(&line?)?, &redactor);
        let answer = json!({ "kinds": judged.kinds, "confirms": judged.is_confirmation, "quotes": judged.quotes });
        writeln!(stdout(), "{answer}")?;
    }
    Ok(())
}
