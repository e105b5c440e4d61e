//! The extension's optional permissions, which only the user can give it.

use tabrein_protocol::Code;
use tabrein_protocol::toolbox::Permission;
use tabrein_protocol::worker::ListPermissions;

use crate::browser::error::{Outcome, refuse};
use crate::gate::context::CallContext;

pub async fn need_permission(call: &CallContext, name: Permission) -> Outcome<()> {
    if call.send(ListPermissions {}).await?.contains(&name) {
        return Ok(());
    }
    let title = match name {
        Permission::Downloads => "Downloads",
        Permission::Bookmarks => "Bookmarks",
        Permission::Management => "Other extensions",
    };
    let advice = format!("Ask the user to open the Tabrein extension's panel, and press Allow beside \"{title}\".");
    refuse(Code::NeedsPermission, format!("the browser has not given Tabrein this permission. {advice}"))
}
