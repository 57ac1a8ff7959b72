//! Windows gives a console window to a server that a desktop host starts.

use std::ffi::c_void;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetConsoleProcessList(ids: *mut u32, capacity: u32) -> u32;
    safe fn GetConsoleWindow() -> *mut c_void;
}

#[link(name = "user32")]
unsafe extern "system" {
    fn ShowWindow(window: *mut c_void, command: i32) -> i32;
}

const SW_HIDE: i32 = 0;

/// A console that another process shares is the user's terminal, and stays.
pub(super) fn hide_if_own() {
    let mut ids = [0; 2];
    // SAFETY: the capacity is that of the array.
    let is_own = unsafe { GetConsoleProcessList(ids.as_mut_ptr(), 2) } == 1;
    if is_own && std::env::var_os("RUTTER_HIDE_CONSOLE").is_none_or(|value| value != "0") {
        // SAFETY: the handle is this console's own or null, for which the call does nothing.
        unsafe { ShowWindow(GetConsoleWindow(), SW_HIDE) };
    }
}
