//! `cargo xtask layers`: checks that no module of a layered crate uses one above it.

mod paths;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::files;
use crate::shell::{Result, root};

/// Each crate's root file, which is above all, and its top-level modules from the top down. A module may use only
/// itself and those after it.
const LAYERS: &[(&str, &[&str])] = &[
    ("src-tauri/crates/host/src/lib.rs", &["call", "tools", "act", "reply", "read", "gate", "state", "browser"]),
    (
        "src-tauri/src/main.rs",
        &[
            "commands",
            "monitor",
            "tray",
            "shortcut",
            "actions",
            "window",
            "desktop",
            "autostart",
            "state",
            "snapshot",
            "history",
            "assets",
            "common",
        ],
    ),
];

pub fn check() -> Result<()> {
    let mut problems = Vec::new();
    for (root_file, order) in LAYERS {
        let root_file = Path::new(root_file);
        let folder = root_file.parent().ok_or("a crate's root file must be in a folder")?;
        let mut sources = BTreeMap::new();
        for file in files::find(&root().join(folder), ".rs")?.iter().map(|file| folder.join(file)) {
            let source = fs::read_to_string(root().join(&file))?;
            sources.insert(file, source);
        }
        problems.extend(problems_in(root_file, order, &sources));
    }
    if problems.is_empty() {
        return Ok(());
    }
    let advice =
        "Move what is needed to a lower layer, or pass it in. The layers are listed in xtask/src/layers/mod.rs.";
    Err(format!("the layers do not hold.\n{}\n{advice}", problems.join("\n")).into())
}

fn problems_in(root_file: &Path, order: &[&str], sources: &BTreeMap<PathBuf, String>) -> Vec<String> {
    let rank = |module: &str| order.iter().position(|layer| *layer == module);
    let modules: Vec<_> = sources
        .iter()
        .filter(|(file, _)| *file != root_file)
        .map(|(file, source)| (file, module_path(root_file, file), source))
        .collect();
    let exists = |name: &str| modules.iter().any(|(_, module, _)| module[0] == name);
    let imports = paths::imports(sources.get(root_file).map_or("", String::as_str));

    let missing = order.iter().filter(|layer| !exists(layer));
    let mut problems: Vec<_> =
        missing.map(|layer| format!("{}: the layer `{layer}` does not exist", root_file.display())).collect();
    for (file, module, source) in &modules {
        let (file, own) = (file.display(), &module[0]);
        let Some(own_rank) = rank(own) else {
            problems.push(format!("{file}: the module `{own}` is not in the list of layers"));
            continue;
        };
        for path in paths::from_root(source, module) {
            let name = path.segments.first().map_or("", String::as_str);
            let target = match imports.get(name).filter(|_| !exists(name)) {
                // The root has it from another crate.
                Some(origin) if !exists(origin) => continue,
                Some(origin) => origin,
                None => name,
            };
            let above = match rank(target) {
                Some(rank) if rank < own_rank => format!("`{target}`"),
                None if !exists(target) => "the crate's root".to_owned(),
                _ => continue,
            };
            let import = [&["crate".to_owned()], &path.segments[..]].concat().join("::");
            problems.push(format!("{file}:{}: `{import}` is in {above}, which is above `{own}`", path.line));
        }
    }
    problems
}

/// Such as `["act", "edit"]` for `act/edit.rs` or `act/edit/mod.rs`.
fn module_path(root_file: &Path, file: &Path) -> Vec<String> {
    let file = file.with_extension("");
    let mut names: Vec<_> =
        file.iter().skip(root_file.iter().count() - 1).map(|name| name.display().to_string()).collect();
    if names.len() > 1 {
        names.pop_if(|name| name == "mod");
    }
    names
}
