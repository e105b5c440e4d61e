//! The window's files. Tauri's own embedding wants them in the source tree, and `build.rs` writes to `OUT_DIR`.

use std::borrow::Cow;

use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Assets, Wry};

const FILES: [(&str, &[u8]); 4] = [
    ("/index.html", include_bytes!("../../ui/index.html")),
    ("/icon.svg", include_bytes!("../icons/icon.svg")),
    ("/main.js", include_bytes!(concat!(env!("OUT_DIR"), "/ui/main.js"))),
    ("/main.css", include_bytes!(concat!(env!("OUT_DIR"), "/ui/main.css"))),
];

pub struct Bundle;

impl Assets<Wry> for Bundle {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        FILES.iter().find(|(name, _)| *name == key.as_ref()).map(|(_, content)| Cow::Borrowed(*content))
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(FILES.iter().map(|(name, content)| (Cow::Borrowed(*name), Cow::Borrowed(*content))))
    }

    /// The page has no inline script or style to allow.
    fn csp_hashes(&self, _page: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
