//! `tabrein secret`.

use std::io::{self, IsTerminal, Read};

use serde_json::json;
use tabrein_settings::{Home, SiteGlob};
use tabrein_store::Secrets;

use crate::{Exit, Outcome, say};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Store a secret in the system's keyring. Its value comes from standard input, or a hidden prompt.
    Set {
        name: String,
        /// Where it may be typed: a site, or the address of a page on it. May be given several times.
        #[arg(long, value_name = "GLOB", required = true)]
        site: Vec<SiteGlob>,
    },
    /// Print the names and sites of the secrets.
    List {
        #[arg(long)]
        json: bool,
    },
    /// Delete a secret from the keyring.
    Remove { name: String },
}

pub fn run(home: &Home, action: Action) -> Outcome {
    let secrets = Secrets::new(home);
    match action {
        Action::Set { name, site } => secrets.set(&name, site, &read_value()?)?,
        Action::Remove { name } => secrets.remove(&name)?,
        Action::List { json: true } => say!("{}", json!(secrets.list()?)),
        Action::List { json: false } => {
            for secret in secrets.list()? {
                say!("{}\t{}", secret.name, secret.sites.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "));
            }
        }
    }
    Ok(Exit::Done)
}

fn read_value() -> io::Result<String> {
    if io::stdin().is_terminal() {
        return rpassword::prompt_password("Value (not shown): ");
    }
    let mut value = String::new();
    io::stdin().take(1 << 16).read_to_string(&mut value)?;
    // A shell or an editor adds these.
    Ok(value.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned())
}
