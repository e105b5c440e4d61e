//! The tools, a file for each family.

mod arrange;
mod form;
mod mouse;
mod read;
mod screenshot;
mod scroll;
mod tabs;
mod user;

use tabrein_protocol::{Call, Code, Reply};

use crate::fault::{Outcome, refuse};
use crate::job::Job;

pub use arrange::arrange_tabs;
pub use tabs::{destination, list_tabs, open_tab};
pub use user::{admit_batch, ask_user};

pub async fn on_tab(job: &Job<'_>, call: Call) -> Outcome<Reply> {
    match call {
        Call::Navigate(args) => tabs::navigate(job, args).await,
        Call::CloseTab(_) => tabs::close_tab(job).await,
        Call::ReleaseTab(args) => tabs::release_tab(job, args).await,
        Call::HandleDialog(args) => tabs::handle_dialog(job, args).await,
        Call::ReadPage(args) => read::read_page(job, args).await,
        Call::Find(args) => read::find(job, args).await,
        Call::WaitFor(args) => read::wait_for(job, args).await,
        Call::Screenshot(args) => screenshot::screenshot(job, args).await,
        Call::Scroll(args) => scroll::scroll(job, args).await,
        Call::Click(args) => mouse::click(job, args).await,
        Call::Hover(args) => mouse::hover(job, args).await,
        Call::Drag(args) => mouse::drag(job, args).await,
        Call::TypeText(args) => form::type_text(job, args).await,
        Call::FillForm(args) => form::fill_form(job, args).await,
        Call::PressKey(args) => form::press_key(job, args).await,
        Call::Status(_)
        | Call::ArrangeTabs(_)
        | Call::ListTabs(_)
        | Call::OpenTab(_)
        | Call::AskUser(_)
        | Call::Batch(_) => {
            refuse(Code::Internal, "this tool works on no single tab. Call it through the tabrein client.")
        }
    }
}
