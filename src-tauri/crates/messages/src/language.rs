//! Which language the user reads.

use std::sync::OnceLock;

static CHOSEN: OnceLock<Language> = OnceLock::new();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    /// Simplified.
    Chinese,
}

impl Language {
    /// Its BCP 47 tag, which also names its folder of catalogues.
    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }

    fn of(tag: &str) -> Option<Self> {
        let parts: Vec<_> = tag.split('-').collect();
        let is_traditional = parts.iter().any(|part| ["Hant", "TW", "HK", "MO"].contains(part));
        match parts[0] {
            "en" => Some(Self::English),
            "zh" if parts.contains(&"Hans") || !is_traditional => Some(Self::Chinese),
            _ => None,
        }
    }
}

/// From here on, messages are in the first of the system's languages that there are catalogues for. A program that
/// does not call this gets English.
pub fn follow_system() {
    CHOSEN.get_or_init(|| sys_locale::get_locales().find_map(|tag| Language::of(&tag)).unwrap_or_default());
}

pub fn language() -> Language {
    CHOSEN.get().copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_simplified_chinese_gets_the_chinese_catalogues() {
        for tag in ["zh", "zh-CN", "zh-SG", "zh-Hans-HK"] {
            assert_eq!(Language::of(tag), Some(Language::Chinese), "{tag}");
        }
        for tag in ["zh-TW", "zh-Hant-CN", "de-DE", "C", ""] {
            assert_eq!(Language::of(tag), None, "{tag}");
        }
    }
}
