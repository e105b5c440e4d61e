//! Gives freed memory back to the system. By itself glibc keeps most of what a large page once needed.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn give_back() {
    #[expect(unsafe_code, reason = "glibc's own interface is C")]
    unsafe extern "C" {
        /// It takes no pointer, and any size is allowed.
        safe fn malloc_trim(keep: usize) -> i32;
    }
    malloc_trim(0);
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn give_back() {}
