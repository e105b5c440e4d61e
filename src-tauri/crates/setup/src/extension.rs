//! The embedded extension, and its unpacked copy.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::record::Record;
use crate::{SetupError, files};

/// The id that the public key in the extension's manifest gives it, in whatever folder it is loaded from.
pub const EXTENSION_ID: &str = "jficacilfkjnililhojmnehjgfgmggac";

/// What a browser passes as the first argument when it starts the host.
pub const EXTENSION_ORIGIN: &str = "chrome-extension://jficacilfkjnililhojmnehjgfgmggac/";

/// The version in the built manifest. It changes with the extension's content.
pub const EXTENSION_VERSION: &str = env!("TABREIN_EXTENSION_VERSION");

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/extension_files.rs"));

/// The first file in `folder` that is missing or not this build's.
pub(crate) fn first_difference(folder: &Path) -> Option<&'static str> {
    FILES.iter().find(|(name, content)| !files::holds(&folder.join(name), content)).map(|(name, _)| *name)
}

/// Updates `folder` in place: a running browser has it loaded, and unloads an extension whose folder goes.
pub(crate) fn unpack(folder: &Path, record: &mut Record) -> Result<(), SetupError> {
    if record.extension_files.is_empty() && is_foreign(folder) {
        return Err(SetupError::ForeignExtension(folder.to_path_buf()));
    }
    for old in record.extension_files.iter().filter(|old| !FILES.iter().any(|(name, _)| name == old)) {
        files::remove(&folder.join(old))?;
    }
    record.extension_files = FILES.iter().map(|(name, _)| (*name).to_owned()).collect();
    record.save()?;
    FILES.iter().try_for_each(|(name, content)| files::write(&folder.join(name), content))
}

/// Whether there is a manifest that no build of Tabrein made. Only a build adds `version_name`.
fn is_foreign(folder: &Path) -> bool {
    fs::read(folder.join("manifest.json")).is_ok_and(|bytes| {
        let manifest: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        manifest["name"] != "Tabrein" || manifest["version_name"].is_null()
    })
}

#[cfg(test)]
mod tests {
    use base64::prelude::*;
    use sha2::{Digest, Sha256};

    use super::*;

    fn manifest() -> Value {
        let (name, content) = FILES.last().unwrap();
        assert_eq!(*name, "manifest.json", "the manifest is unpacked last");
        serde_json::from_slice(content).unwrap()
    }

    #[test]
    fn the_id_is_the_one_that_chrome_derives_from_the_key() {
        let key = BASE64_STANDARD.decode(manifest()["key"].as_str().unwrap()).unwrap();
        let nibbles = Sha256::digest(key).into_iter().take(16).flat_map(|byte| [byte >> 4, byte & 15]);
        let id: String = nibbles.map(|nibble| char::from(b'a' + nibble)).collect();
        assert_eq!(id, EXTENSION_ID);
        assert_eq!(format!("chrome-extension://{id}/"), EXTENSION_ORIGIN);
    }

    #[test]
    fn the_manifest_carries_the_built_version_and_the_release() {
        assert_eq!(manifest()["version"], EXTENSION_VERSION);
        assert_eq!(manifest()["version_name"], env!("CARGO_PKG_VERSION"));
        assert_eq!(EXTENSION_VERSION.split('.').filter_map(|part| part.parse::<u16>().ok()).count(), 4);
    }

    #[test]
    fn the_worker_and_the_page_script_are_embedded() {
        let names: Vec<_> = FILES.iter().map(|(name, _)| *name).collect();
        assert!(names.contains(&manifest()["background"]["service_worker"].as_str().unwrap()));
        assert!(names.contains(&"page.js"));
    }
}
