//! `upload_file`: the bytes go to the page script of one document, which hands them to an input or a drop zone.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::{TryStreamExt, stream};
use tabrein_page::{Element, Output, quote};
use tabrein_protocol::script::{
    CatchChooser, DropFiles, FilePart, FileTaker, GiveFiles, OfferFiles, Select, Selected, WithdrawFiles,
};
use tabrein_protocol::toolbox::{Given, Taker};
use tabrein_protocol::tools::UploadFile;
use tabrein_protocol::worker::{AnswerChooser, ExpectChooser, Failure};
use tabrein_protocol::{Code, Reply, Target, ToolError};

use crate::action::Action;
use crate::disk::{Upload, open_uploads};
use crate::fault::{Fault, Outcome, refuse};
use crate::job::Job;
use crate::pointer::Press;
use crate::reading::Seen;
use crate::resolve::{Found, Use};

/// In base64 it just fits into one message to the extension.
const PART_BYTES: u64 = 720 << 10;
const PARTS_IN_FLIGHT: usize = 4;

pub async fn upload_file(job: &Job<'_>, args: UploadFile) -> Outcome<Reply> {
    let uploads = open_uploads(&job.settings().files, &job.caller.host.home, &args.paths)?;
    let mut action = Action::start(job).await?;
    let found = match hidden_input(job, &action.seen, &args.target).await {
        Some(found) => found,
        None => job.resolve(&mut action.seen, &args.target, Use::Act).await?,
    };
    let Element { frame, node } = found.element;
    job.admit_frame(&action.seen, frame)?;
    // What lies at a point is not looked up when the user is asked, so they were asked about the tab's own site.
    if found.point.is_some() && action.seen.site(frame).site() != action.seen.site(0).site() {
        return refuse(Code::BadRequest, "that point is in another site's frame. Name the target by a ref or text=.");
    }
    let document = action.seen.document(frame).clone();
    let taker = job.script(&document, FileTaker { node }).await?;
    match taker {
        Taker::Disabled => {
            return refuse(Code::NotActionable, "the file input is disabled. Do what the page needs to enable it.");
        }
        Taker::Input { multiple: false, .. } if uploads.len() > 1 => return only_one(),
        _ => {}
    }
    let steps = async {
        send(job, &document, &uploads).await?;
        let names: Vec<_> = uploads
            .iter()
            .map(|upload| {
                format!("{} ({} bytes)", quote(&job.redactor().text(&upload.info.name.as_str().into())), upload.bytes)
            })
            .collect();
        Handover { action: &mut action, target: &args.target, found, document: &document, files: names.join(", ") }
            .run(taker)
            .await
    };
    let steps = steps.await;
    _ = job.tidy(&document, WithdrawFiles {}).await;
    if taker == Taker::Button && action.trusted {
        _ = job.caller.host.link.send(ExpectChooser { tab: job.id(), on: false }).await;
    }
    action.finish(steps).await
}

/// Most file inputs are not drawn, and a selector may name one all the same.
pub async fn hidden_input(job: &Job<'_>, seen: &Seen, target: &Target) -> Option<Found> {
    let Target::Css(selector) = target else { return None };
    let mut matches = Vec::new();
    for frame in 0..seen.page.frames.len() {
        let select = Select { selector: selector.source.clone(), attributes: selector.attributes.clone() };
        if let Ok(Selected::Found(found)) = job.script(seen.document(frame), select).await {
            matches.extend(found.iter().map(|found| Element { frame, node: found.node }));
        }
    }
    let [element] = matches[..] else { return None };
    let taker = job.script(seen.document(element.frame), FileTaker { node: element.node }).await.ok()?;
    matches!(taker, Taker::Input { .. } | Taker::Disabled).then(|| Found::at(element))
}

fn only_one<T>() -> Outcome<T> {
    refuse(Code::BadRequest, "this input takes one file at a time, and was given none. Call again with one path.")
}

/// Only a few parts are in memory at once.
async fn send(job: &Job<'_>, document: &str, uploads: &[Upload]) -> Outcome<()> {
    job.script(document, OfferFiles { files: uploads.iter().map(|upload| upload.info.clone()).collect() }).await?;
    for (file, upload) in uploads.iter().enumerate() {
        let read = |index: u64| -> Outcome<_> {
            let mut bytes = vec![0; PART_BYTES.min(upload.bytes - index * PART_BYTES) as usize];
            let unreadable = |error: io::Error| {
                Code::FileRefused.because(format!("a file changed or failed while it was read ({error}). Call again."))
            };
            (&upload.file).read_exact(&mut bytes).map_err(unreadable)?;
            Ok(job
                .script(document, FilePart { file: file as u32, index: index as u32, base64: STANDARD.encode(bytes) }))
        };
        let parts = stream::iter((0..upload.bytes.div_ceil(PART_BYTES)).map(read));
        parts.try_buffered(PARTS_IN_FLIGHT).try_collect::<()>().await?;
    }
    Ok(())
}

struct Handover<'a, 'b> {
    action: &'b mut Action<'a>,
    target: &'b Target,
    found: Found,
    document: &'b str,
    /// Their names and sizes, in words.
    files: String,
}

impl Handover<'_, '_> {
    async fn run(mut self, taker: Taker) -> Outcome<()> {
        let (job, node) = (self.action.job, self.found.element.node);
        // A large file takes time, in which the page may have given the element another meaning.
        self.action.seen = job.read().await?;
        let frame = self.action.seen.page.frame_of(self.document).ok_or(Failure::Gone)?;
        self.found.element.frame = frame;
        if matches!(self.target, Target::Ref(_)) {
            job.resolve(&mut self.action.seen, self.target, Use::Act).await?;
        }
        let name = self.found.name(&self.action.seen);
        let gave = name.clone().after(&format!("gave {} to ", self.files));
        if let Taker::Input { node, .. } = taker {
            self.begin(frame).await?;
            let given = job.script(self.document, GiveFiles { node: Some(node) }).await;
            return self.note(given, gave)?.then_some(()).ok_or(Failure::Gone.into());
        }
        if taker == Taker::Button {
            let given = self.through_chooser(frame).await?;
            if self.note(given, gave)? {
                return Ok(());
            }
        }
        self.begin(frame).await?;
        let dropped = job.script(self.document, DropFiles { node }).await;
        let dropped = dropped.map(|is_taken| if is_taken { Given::Done } else { Given::NotAsked });
        if self.note(dropped, name.clone().after(&format!("dropped {} on ", self.files)))? {
            return Ok(());
        }
        if taker == Taker::Button && !self.action.trusted {
            return Err(Failure::Detached.into());
        }
        let advice = "Read the page, and name the file input or the button that opens the chooser.";
        refuse(Code::NotActionable, format!("{} opens no file chooser and takes no drop. {advice}", job.show(&name)))
    }

    async fn begin(&mut self, frame: usize) -> Outcome<()> {
        self.action.watch(frame).await?;
        self.action.job.caller.acted.set(true);
        Ok(())
    }

    /// The outer outcome is that of the click, and the inner one that of the handing over.
    async fn through_chooser(&mut self, frame: usize) -> Outcome<Outcome<Given>> {
        let job = self.action.job;
        let token = format!("tabrein-{:x}", RandomState::new().hash_one(0));
        job.script(self.document, CatchChooser { token: token.clone() }).await?;
        if self.action.trusted {
            job.send(ExpectChooser { tab: job.id(), on: true }).await?;
        }
        // A dialog here is no result, since the files have not been given.
        let cut_short = |fault: Fault| Fault::from(fault.explain(job.redactor()));
        self.action.click(self.target, Use::Act, Press::PLAIN, "clicked ").await.map_err(cut_short)?;
        self.action.settle().await.map_err(cut_short)?;
        self.begin(frame).await.map_err(cut_short)?;
        Ok(match job.script(self.document, GiveFiles { node: None }).await {
            Ok(Given::NotAsked) if self.action.trusted => job.act(AnswerChooser { tab: job.id(), token }).await,
            given => given,
        })
    }

    /// Whether the page has the files now. Only their arrival can have opened a dialog.
    fn note(&mut self, given: Outcome<Given>, step: Output) -> Outcome<bool> {
        match given {
            Ok(Given::NotAsked) => Ok(false),
            Ok(Given::OnlyOne) => only_one(),
            Ok(Given::Done) | Err(Fault::Browser(Failure::Dialog(_))) => {
                self.action.done.push(step);
                given.map(|_| true)
            }
            Err(Fault::Browser(Failure::Unresponsive | Failure::Gone)) => {
                Err(ToolError::outcome_unknown("the page left or stopped answering while it took the files").into())
            }
            Err(fault) => Err(fault),
        }
    }
}
