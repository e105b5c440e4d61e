//! Plans an edit of a document, and judges its result. An agent speaks of the text as it is shown, with its masks; the
//! plan is of the true text.

mod cells;
mod changes;
mod format;
mod passage;
mod plan;
mod steps;
#[cfg(test)]
mod tests;
mod verdict;
mod view;

pub use cells::Cells;
pub use format::Content;
pub use plan::{Loss, Placement, Plan};
pub use steps::Step;
pub use verdict::Verdict;
pub use view::{DocumentView, TextKind};
