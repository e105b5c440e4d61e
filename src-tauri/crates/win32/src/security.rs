//! Named pipes that belong to one user.

use std::ffi::c_void;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null_mut;
use std::{fmt, io, slice};

use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};
use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, GetSecurityInfo, SDDL_REVISION_1,
    SE_KERNEL_OBJECT,
};
use windows_sys::Win32::Security::{
    ACL, DACL_SECURITY_INFORMATION, GetTokenInformation, OWNER_SECURITY_INFORMATION, PSID, SECURITY_ATTRIBUTES,
    SECURITY_MAX_SID_SIZE, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// An account, by its security identifier, such as `S-1-5-21-1-2-3-1001`. Elevation does not change it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User(String);

impl User {
    /// The account of Windows itself.
    pub fn system() -> User {
        User("S-1-5-18".to_owned())
    }

    /// The account that this process runs as.
    pub fn current() -> io::Result<User> {
        #[repr(C)]
        struct Answer(TOKEN_USER, [u8; SECURITY_MAX_SID_SIZE as usize]);

        let mut token = null_mut();
        // SAFETY: the process's own handle is always valid, and `token` is there to be written.
        check(unsafe { OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw mut token) })?;
        // SAFETY: the handle was just opened, and nothing else closes it.
        let token = unsafe { OwnedHandle::from_raw_handle(token) };
        let (mut answer, mut length) = (Answer(TOKEN_USER::default(), [0; _]), 0);
        let (place, room) = ((&raw mut answer).cast(), size_of::<Answer>() as u32);
        // SAFETY: `place` is aligned for a TOKEN_USER, and has `room` bytes.
        check(unsafe { GetTokenInformation(token.as_raw_handle(), TokenUser, place, room, &raw mut length) })?;
        // SAFETY: the identifier is in `answer`, which has not moved.
        unsafe { User::with_id(answer.0.User.Sid) }
    }

    /// The owner of the pipe that this is either end of. Only an administrator can give a pipe to another user.
    pub fn owning(pipe: &impl AsHandle) -> io::Result<User> {
        let security = Security::of(pipe)?;
        // SAFETY: the identifier is in the descriptor, which `security` keeps.
        unsafe { User::with_id(security.owner) }
    }

    /// An instance of a pipe that this user owns and that nobody else may open, from this computer or another. Windows'
    /// default would let everyone open it for reading, and make an elevated process's pipe the administrators'.
    pub fn create_pipe(&self, name: &str, is_first: bool) -> io::Result<NamedPipeServer> {
        let rules: Vec<u16> = format!("O:{self}D:P(A;;GA;;;{self})\0").encode_utf16().collect();
        let mut descriptor = Local(null_mut());
        // SAFETY: `rules` ends in a NUL, and `descriptor` frees what is allocated.
        check(unsafe {
            let (rules, descriptor) = (rules.as_ptr(), &raw mut descriptor.0);
            ConvertStringSecurityDescriptorToSecurityDescriptorW(rules, SDDL_REVISION_1, descriptor, null_mut())
        })?;
        let mut attributes = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor.0,
            bInheritHandle: 0,
        };
        let mut options = ServerOptions::new();
        options.first_pipe_instance(is_first).reject_remote_clients(true);
        // SAFETY: the attributes and their descriptor outlive the call, which copies them.
        unsafe { options.create_with_security_attributes_raw(name, (&raw mut attributes).cast()) }
    }

    /// # Safety
    ///
    /// `id` is null or points at a security identifier.
    unsafe fn with_id(id: PSID) -> io::Result<User> {
        if id.is_null() {
            return Err(io::Error::other("Windows names no account"));
        }
        let mut text = Local(null_mut());
        // SAFETY: the caller vouches for `id`, and `text` frees what is allocated.
        check(unsafe { ConvertSidToStringSidW(id, (&raw mut text.0).cast()) })?;
        let start = text.0.cast::<u16>();
        // SAFETY: Windows wrote a string that ends in a NUL, and nothing past that is read.
        let units = unsafe { slice::from_raw_parts(start, (0..).take_while(|&at| *start.add(at) != 0).count()) };
        Ok(User(String::from_utf16_lossy(units)))
    }
}

impl fmt::Display for User {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// An object's owner and access list. Both point into the descriptor.
struct Security {
    owner: PSID,
    access: *mut ACL,
    descriptor: Local,
}

impl Security {
    fn of(object: &impl AsHandle) -> io::Result<Security> {
        let mut found = Security { owner: null_mut(), access: null_mut(), descriptor: Local(null_mut()) };
        let (handle, wanted) =
            (object.as_handle().as_raw_handle(), OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION);
        let (owner, access, descriptor) = (&raw mut found.owner, &raw mut found.access, &raw mut found.descriptor.0);
        // SAFETY: the handle is borrowed, and each pointer is null or there to be written.
        match unsafe {
            GetSecurityInfo(handle, SE_KERNEL_OBJECT, wanted, owner, null_mut(), access, null_mut(), descriptor)
        } {
            0 => Ok(found),
            code => Err(io::Error::from_raw_os_error(code.cast_signed())),
        }
    }
}

/// Memory that Windows allocated for its caller to free.
struct Local(*mut c_void);

impl Drop for Local {
    fn drop(&mut self) {
        // SAFETY: the pointer is null, which is ignored, or came from LocalAlloc and has no other owner.
        unsafe { LocalFree(self.0) };
    }
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use tokio::net::windows::named_pipe::ClientOptions;
    use windows_sys::Win32::Security::{ACCESS_ALLOWED_ACE, GetAce};

    use super::*;

    #[tokio::test]
    async fn a_client_finds_that_the_pipe_is_the_users_and_admits_nobody_else() {
        const ALLOWS: u8 = 0;
        let (user, name) = (User::current().unwrap(), format!(r"\\.\pipe\tabrein-test-{}", std::process::id()));
        let _server = user.create_pipe(&name, true).unwrap();
        let client = ClientOptions::new().open(&name).unwrap();
        assert!(user.0.starts_with("S-1-"), "{user}");
        assert_eq!(User::owning(&client).unwrap(), user);

        let security = Security::of(&client).unwrap();
        assert!(!security.access.is_null(), "without a list, everyone is admitted");
        // SAFETY: the list and its entry are in the descriptor, which `security` keeps.
        let (count, kind, admitted) = unsafe {
            let mut entry = null_mut();
            check(GetAce(security.access, 0, &raw mut entry)).unwrap();
            let entry = entry.cast::<ACCESS_ALLOWED_ACE>();
            ((*security.access).AceCount, (*entry).Header.AceType, User::with_id((&raw mut (*entry).SidStart).cast()))
        };
        assert_eq!((count, kind, admitted.unwrap()), (1, ALLOWS, user));
    }
}
