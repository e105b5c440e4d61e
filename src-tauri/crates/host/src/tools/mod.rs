//! The tools, a file for each family.

mod arrange;
mod download;
mod form;
mod logs;
mod mouse;
mod profile;
mod read;
mod record;
mod screenshot;
mod script;
mod scroll;
mod storage;
mod tabs;
mod upload;
mod user;
mod watch;

use tabrein_protocol::toolbox::Permission;
use tabrein_protocol::{Call, Code, Reply};

use crate::disk;
use crate::fault::{Outcome, refuse};
use crate::job::{Caller, Job};

pub use arrange::arrange_tabs;
pub use profile::{bookmarks, extensions};
pub use record::{Recording, Step, record};
pub use tabs::{destination, list_tabs, open_tab};
pub use upload::hidden_input;
pub use user::{admit_batch, ask_user};
pub use watch::Watches;

/// Refuses what could not work, before the user is asked about it.
pub async fn prepare(caller: &Caller, call: &Call) -> Outcome<()> {
    let (files, home) = (&caller.rules.settings.files, &caller.host.home);
    let permission = match call {
        Call::UploadFile(args) => return Ok(disk::open_uploads(files, home, &args.paths).map(drop)?),
        Call::DownloadFile(_) => disk::download_folder(files, home).map(|_| Permission::Downloads)?,
        Call::Bookmarks(args) => profile::bookmark_url(args).map(|_| Permission::Bookmarks)?,
        Call::Extensions(_) => Permission::Management,
        _ => return Ok(()),
    };
    profile::need(caller, permission).await
}

pub async fn on_tab(job: &Job<'_>, call: Call) -> Outcome<Reply> {
    script::admit_secrets(job).await?;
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
        Call::ReadConsole(args) => logs::read_console(job, args).await,
        Call::ReadNetwork(args) => logs::read_network(job, args).await,
        Call::ReadPerformance(_) => logs::read_performance(job).await,
        Call::ReadStorage(args) => storage::read_storage(job, args).await,
        Call::RunJavascript(args) => script::run_javascript(job, args).await,
        Call::UploadFile(args) => upload::upload_file(job, args).await,
        Call::DownloadFile(args) => download::download_file(job, args).await,
        Call::PasswordManager(args) => profile::password_manager(job, args).await,
        Call::WatchPage(args) => watch::watch_page(job, args).await,
        Call::Bookmarks(_)
        | Call::Extensions(_)
        | Call::Record(_)
        | Call::Status(_)
        | Call::ArrangeTabs(_)
        | Call::ListTabs(_)
        | Call::OpenTab(_)
        | Call::AskUser(_)
        | Call::Batch(_) => {
            refuse(Code::Internal, "this tool works on no single tab. Call it through the tabrein client.")
        }
    }
}
