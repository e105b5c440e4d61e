use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use ts_rs::TS;

/// Text from the browser that has not been redacted.
///
/// It has no `Display` and no `Serialize`, and its `Debug` shows only a length, so it cannot become a reply, an error
/// or a log line. The way out is `tabrein_guard::Redactor`; clippy denies [`Raw::expose`] anywhere else.
#[derive(Clone, Default, PartialEq, Eq, Deserialize, TS)]
pub struct Raw(#[ts(as = "String")] Arc<str>);

impl Raw {
    pub fn expose(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<&str> for Raw {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Raw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Raw({} bytes)", self.0.len())
    }
}
