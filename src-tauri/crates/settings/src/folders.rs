//! The folders that files may come from and go to.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fmt};

use serde::{Deserialize, Deserializer, Serialize};
use tabrein_messages::t;

use crate::checked;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Files {
    pub upload_roots: Vec<Folder>,
    pub download_roots: Vec<Folder>,
    /// The lists of an agent's policies. They are kept apart, because only the disk can say whether one folder lies
    /// in another.
    #[serde(skip)]
    pub(crate) narrower_uploads: Vec<Vec<Folder>>,
    #[serde(skip)]
    pub(crate) narrower_downloads: Vec<Vec<Folder>>,
}

impl Files {
    /// The folders that files may come from now, with symlinks resolved. One that does not exist is left out.
    pub fn upload_folders(&self) -> Vec<PathBuf> {
        common(&self.upload_roots, &self.narrower_uploads)
    }

    /// The same for the folders that files may go to.
    pub fn download_folders(&self) -> Vec<PathBuf> {
        common(&self.download_roots, &self.narrower_downloads)
    }
}

fn common(own: &[Folder], narrower: &[Vec<Folder>]) -> Vec<PathBuf> {
    let resolved = |folders: &[Folder]| -> Vec<_> { folders.iter().filter_map(Folder::resolved).collect() };
    narrower.iter().fold(resolved(own), |ours, theirs| {
        let inner = |one: &PathBuf, other: &PathBuf| match () {
            () if one.starts_with(other) => Some(one.clone()),
            () => other.starts_with(one).then(|| other.clone()),
        };
        resolved(theirs).iter().flat_map(|one| ours.iter().filter_map(move |other| inner(one, other))).collect()
    })
}

/// An absolute path, or one that begins with `~`, as the user wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Folder(String);

impl Folder {
    /// `None` unless it is a folder that exists.
    pub fn resolved(&self) -> Option<PathBuf> {
        Self::expand(&self.0)?.canonicalize().ok().filter(|path| path.is_dir())
    }

    /// A path with the user's home in place of `~`. `None` if it is relative.
    pub fn expand(text: &str) -> Option<PathBuf> {
        let path = Path::new(text);
        match path.strip_prefix("~") {
            Ok(rest) => Some(env::home_dir()?.join(rest)),
            Err(_) => path.is_absolute().then(|| path.to_owned()),
        }
    }
}

impl FromStr for Folder {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let path = Path::new(text);
        if !(path.is_absolute() || path.starts_with("~")) || text.contains('\0') {
            return Err(t!("folder-not-whole", text = text));
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Folder {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        checked::string(input, str::parse)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Settings;

    #[test]
    fn a_folder_is_a_whole_path() {
        assert!("~/out".parse::<Folder>().is_ok());
        for text in ["", "out", "./out", "~ada/out"] {
            assert!(text.parse::<Folder>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_policy_keeps_only_what_lies_in_the_users_folders() {
        let disk = tempfile::tempdir().unwrap();
        let at = |name: &str| disk.path().canonicalize().unwrap().join(name);
        for name in ["out/inner", "outer"] {
            std::fs::create_dir_all(at(name)).unwrap();
        }
        let roots = |path: PathBuf| json!({ "files": { "upload_roots": [path] } });
        let user = Settings::deserialize(roots(at("out"))).unwrap();
        let left = |policy: Value| user.narrowed(&policy).unwrap().files.upload_folders();

        assert_eq!(left(json!({ "files": { "download_roots": [] } })), [at("out")]);
        assert_eq!(left(roots(at("out/inner"))), [at("out/inner")]);
        assert_eq!(left(roots(at(""))), [at("out")]);
        assert!(left(roots(at("outer"))).is_empty());
        assert!(left(roots(at("out").join("..").join("outer"))).is_empty());
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(at("outer"), at("out/link")).unwrap();
            assert!(left(roots(at("out/link"))).is_empty());
        }
    }
}
