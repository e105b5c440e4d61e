//! The guard between sites: which pages are private, which addresses are an agent's own, and which loads must wait.

mod links;
mod load;
mod sign_in;

pub use links::{OwnTexts, ShownLinks, domains_named_in, domains_newly_written};
pub use load::{Cause, Load};
pub use sign_in::{FirstVisit, PageSigns, has_credentials, may_be_signed_in};
