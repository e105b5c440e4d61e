//! Frees a large page's memory once the agent has its answer.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::state::cache::CachedRead;

/// In this time a call cannot have used much memory.
const SHORT_CALL: Duration = Duration::from_millis(30);

thread_local! {
    static OUTDATED: Cell<Option<Rc<CachedRead>>> = const { Cell::new(None) };
}

/// Keeps a read that a later one has replaced until [`release`], or until the next such read.
pub fn drop_later(outdated: Option<Rc<CachedRead>>) {
    OUTDATED.set(outdated);
}

/// After a call that took this long.
pub fn release(took: Duration) {
    OUTDATED.set(None);
    if took > SHORT_CALL {
        trim_heap();
    }
}

/// By itself glibc keeps most of what a large page once needed.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn trim_heap() {
    #[expect(unsafe_code, reason = "glibc's own interface is C")]
    unsafe extern "C" {
        /// It takes no pointer, and any size is allowed.
        safe fn malloc_trim(keep: usize) -> i32;
    }
    malloc_trim(0);
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn trim_heap() {}
