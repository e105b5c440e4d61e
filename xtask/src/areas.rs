//! Finds the tests that Node runs. An area is a folder of them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::files;
use crate::shell::{Result, root};

const DOM: &str = "tests/dom";
const E2E: &str = "tests/e2e";
const APPS: &str = "tests/apps";
const EDITORS: &str = "tests/editors";

/// What has to be built for a test. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    Nothing,
    Sidecar,
    App,
}

pub fn needs(test: &Path) -> Needs {
    if test.starts_with(DOM) {
        Needs::Nothing
    } else if test.iter().any(|folder| folder == "app") {
        Needs::App
    } else {
        Needs::Sidecar
    }
}

/// Relative to the repository. Listed here because Node 20 does not expand globs.
pub fn all_tests() -> Result<Vec<PathBuf>> {
    let mut tests = Vec::new();
    for suite in [DOM, E2E, APPS, EDITORS].map(Path::new) {
        let found = files::find(&root().join(suite), ".test.mjs")?;
        if found.is_empty() {
            return Err(format!("there is no *.test.mjs in {}; the checkout is incomplete.", suite.display()).into());
        }
        tests.extend(found.iter().map(|test| suite.join(test)));
    }
    Ok(tests)
}

/// Those of `tests` that are in any of `wanted`: areas by name, or paths to folders or files.
pub fn select(tests: &[PathBuf], wanted: &[String]) -> Result<Vec<PathBuf>> {
    let mut selected = BTreeSet::new();
    for name in wanted {
        let is_named = |folder: &&Path| area_name(folder) == Path::new(name);
        let place = folders(tests).find(is_named).map(Path::to_path_buf).or_else(|| in_repository(name));
        let found: Vec<_> = tests.iter().filter(|test| place.as_ref().is_some_and(|it| test.starts_with(it))).collect();
        if found.is_empty() {
            let areas: BTreeSet<_> = folders(tests).map(|folder| area_name(folder).display().to_string()).collect();
            let areas = Vec::from_iter(areas).join(", ");
            return Err(format!("`{name}` is not an area, nor a folder or test in one. The areas are: {areas}.").into());
        }
        selected.extend(found.into_iter().cloned());
    }
    Ok(Vec::from_iter(selected))
}

/// The folders below `tests/` that hold a test, with repeats.
fn folders(tests: &[PathBuf]) -> impl Iterator<Item = &Path> {
    tests.iter().flat_map(|test| test.ancestors().skip(1)).filter(|folder| folder.iter().count() > 1)
}

fn area_name(folder: &Path) -> &Path {
    let below = |base| folder.strip_prefix(base).ok().filter(|name| *name != Path::new(""));
    below(E2E).or(below("tests")).unwrap_or(folder)
}

fn in_repository(path: &str) -> Option<PathBuf> {
    Some(fs::canonicalize(path).ok()?.strip_prefix(root().canonicalize().ok()?).ok()?.to_path_buf())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TESTS: [&str; 5] = [
        "tests/apps/a.test.mjs",
        "tests/dom/b.test.mjs",
        "tests/e2e/read/c.test.mjs",
        "tests/e2e/ui/app/d.test.mjs",
        "tests/e2e/ui/e.test.mjs",
    ];

    fn selected(wanted: &[&str]) -> Result<Vec<PathBuf>> {
        select(&TESTS.map(PathBuf::from), &wanted.iter().map(ToString::to_string).collect::<Vec<_>>())
    }

    #[test]
    fn an_area_is_a_folder_with_all_below_it() {
        let path = root().join("tests");
        for (wanted, range) in [
            (&["dom"][..], 1..2),
            (&["ui"], 3..5),
            (&["ui/app"], 3..4),
            (&["e2e", "read"], 2..5),
            (&[path.to_str().unwrap()], 0..5),
        ] {
            assert_eq!(selected(wanted).unwrap(), TESTS.map(PathBuf::from)[range], "{wanted:?}");
        }
    }

    #[test]
    fn an_unknown_area_is_refused_with_the_known_ones() {
        for unknown in ["raed", root().join("tests/packages").to_str().unwrap()] {
            let error = selected(&["dom", unknown]).unwrap_err().to_string();
            assert!(error.ends_with("The areas are: apps, dom, e2e, read, ui, ui/app."), "{error}");
        }
    }

    #[test]
    fn the_folder_says_what_to_build() {
        use Needs::*;
        assert_eq!(TESTS.map(|test| needs(Path::new(test))), [Sidecar, Nothing, Sidecar, App, Sidecar]);
    }
}
