//! What passes from a program to those that it starts: its console and its handles.

use std::io::{self, IsTerminal};
use std::os::windows::io::{AsHandle, AsRawHandle};

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

/// Closes the console window that Windows opens when a windowed program starts this one and forgets to ask for none.
/// A console that anything else uses is left alone.
pub fn serve_without_console() {
    let (input, output, errors) = (io::stdin(), io::stdout(), io::stderr());
    // A child inherits every handle that allows it, whatever streams it is given. A browser that held these pipes
    // would keep the client from ever seeing them close.
    for handle in [input.as_raw_handle(), output.as_raw_handle(), errors.as_raw_handle()] {
        // SAFETY: only a flag of the handle changes, and a handle that is not valid makes the call fail.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    if input.is_terminal() || output.is_terminal() || errors.is_terminal() {
        return;
    }
    let mut process = 0;
    // SAFETY: the list has room for the one entry that is declared.
    let attached = unsafe { GetConsoleProcessList(&raw mut process, 1) };
    if attached == 1 {
        // SAFETY: no standard stream is the console's, so no handle in use is closed.
        unsafe { FreeConsole() };
    }
}

/// Lets programs that are started from now on inherit this handle, and gives the number by which they will know it.
pub fn hand_down(handle: &impl AsHandle) -> io::Result<usize> {
    let handle = handle.as_handle().as_raw_handle();
    // SAFETY: the handle is borrowed, and only a flag of it changes.
    match unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(handle.addr()),
    }
}
