//! `watch_page`: reads a tab in the background for one agent. Each reading passes the gate as a call would.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use tabrein_guard::gate;
use tabrein_page::budget::fit;
use tabrein_page::{Output, View, budget, changes};
use tabrein_protocol::tools::{Trigger, WatchAction, WatchPage};
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{CATALOGUE, Code, Reply};
use tokio::sync::Notify;
use tokio::task::spawn_local;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::agents::Privacy;
use crate::fault::{Fault, Outcome, refuse};
use crate::job::{Caller, Job};
use crate::listing::counted;
use crate::reading::Seen;
use crate::report::tab_line;
use crate::tabs::Tab;

const MAX_WATCHES: usize = 4;
const MAX_SNAPSHOTS: usize = 20;
const MIN_INTERVAL_MS: u64 = 500;
const MAX_DURATION_S: u64 = 3600;
const MAX_WAIT_MS: u64 = 45_000;

/// One agent's watches.
#[derive(Default)]
pub struct Watches(RefCell<Vec<Rc<Watch>>>);

struct Watch {
    tab: String,
    privacy: Privacy,
    snapshots: RefCell<VecDeque<String>>,
    dropped: Cell<usize>,
    /// Why it has ended.
    end: RefCell<Option<String>>,
    news: Notify,
    stop: CancellationToken,
}

impl Watches {
    fn get(&self, tab: &str) -> Option<Rc<Watch>> {
        self.0.borrow().iter().find(|watch| watch.tab == tab).cloned()
    }

    pub fn forget(&self, tab: &str) {
        self.get(tab).inspect(|watch| watch.stop.cancel());
        self.0.borrow_mut().retain(|watch| watch.tab != tab);
    }
}

impl Watch {
    /// What was seen goes with the right to see it.
    fn revoke(&self, why: &str) {
        self.snapshots.take();
        self.dropped.take();
        self.end.replace(Some(format!("{why}, and its snapshots are gone")));
        self.stop.cancel();
    }
}

pub async fn watch_page(job: &Job<'_>, args: WatchPage) -> Outcome<Reply> {
    if args.action == WatchAction::Start {
        return start(job, &args).await;
    }
    let watches = &job.caller.agent.watches;
    let Some(watch) = watches.get(&job.tab.handle) else {
        return refuse(Code::BadRequest, "you are not watching this tab. Call with action \"start\" first.");
    };
    if args.action == WatchAction::Stop {
        watch.end.borrow_mut().get_or_insert_with(|| "you stopped it".to_owned());
        watch.stop.cancel();
    }
    let give_up = job.caller.start + Duration::from_millis(args.timeout_ms.unwrap_or(0).min(MAX_WAIT_MS));
    if watch.snapshots.borrow().is_empty() && watch.end.borrow().is_none() {
        tokio::select! { () = watch.news.notified() => {}, () = sleep_until(give_up) => {}, () = job.caller.interrupted() => {} }
    }
    job.admit_tab(&job.inspect().await?.info)?;
    if watch.privacy != Privacy::of(&job.caller.host.rules(&job.caller.agent)?.settings) {
        watch.revoke("the privacy settings changed");
    }
    let mut snapshots = watch.snapshots.borrow_mut();
    let mut spent = 0;
    let fitting = snapshots.iter().take_while(|snapshot| {
        spent += budget::tokens(snapshot);
        spent <= job.room_after("")
    });
    let count = fitting.count().max(1).min(snapshots.len());
    let mut lines = vec![counted(count, "snapshot")];
    let dropped = watch.dropped.take();
    lines.extend(
        (dropped > 0).then(|| {
            format!("note: {} dropped to keep the latest {MAX_SNAPSHOTS}", counted(dropped, "older snapshot"))
        }),
    );
    lines.extend(snapshots.drain(..count));
    match (snapshots.len(), &*watch.end.borrow()) {
        (0, Some(why)) => {
            lines.push(format!("note: the watch has ended: {why}"));
            watches.forget(&job.tab.handle);
        }
        (0, None) => {}
        (left, _) => lines.push(format!("note: {left} more did not fit; fetch again")),
    }
    Ok(job.reply(lines).with("count", count))
}

async fn start(job: &Job<'_>, args: &WatchPage) -> Outcome<Reply> {
    let (interval_ms, duration_s) = (args.interval_ms.unwrap_or(2000), args.duration_s.unwrap_or(300));
    if !(1..=MAX_DURATION_S).contains(&duration_s) || !(MIN_INTERVAL_MS..=duration_s * 1000).contains(&interval_ms) {
        let limits =
            format!("`duration_s` is 1 to {MAX_DURATION_S}, and `interval_ms` from {MIN_INTERVAL_MS} up to that time");
        return refuse(Code::BadRequest, format!("{limits}. Correct them."));
    }
    let seen = job.read().await?;
    let Caller { host, agent, .. } = job.caller;
    agent.watches.forget(&job.tab.handle);
    agent.watches.0.borrow_mut().retain(|watch| host.tabs.by_handle(&watch.tab).is_some());
    if agent.watches.0.borrow().len() >= MAX_WATCHES {
        return refuse(Code::TooLarge, format!("an agent watches {MAX_WATCHES} tabs at most. Stop one first."));
    }
    let caller = in_background(job.caller);
    let (snapshots, dropped, end, news) = Default::default();
    let (tab, privacy, stop) = (job.tab.handle.clone(), Privacy::of(job.settings()), caller.cancelled.clone());
    let watch = Rc::new(Watch { tab, privacy, snapshots, dropped, end, news, stop });
    agent.watches.0.borrow_mut().push(watch.clone());
    let (interval, duration) = (Duration::from_millis(interval_ms), Duration::from_secs(duration_s));
    let watcher = Watcher { caller, watch, trigger: args.on, last: seen.clone(), taken: 0, began: Instant::now() };
    spawn_local(watcher.run(job.tab.clone(), interval, duration));
    let arrival = job.arrival(&seen, &[]);
    Ok(Reply {
        text: format!("watching every {interval_ms} ms for {duration_s} s, from this:\n{}", arrival.text),
        ..arrival
    })
}

/// It outlives the call, but not the agent's connection. `tabrein call` has none to outlive.
fn in_background(caller: &Caller) -> Caller {
    Caller {
        host: caller.host.clone(),
        agent: caller.agent.clone(),
        rules: caller.rules.clone(),
        access: caller.access,
        secrets: Vec::new(),
        planned: false,
        cancelled: if caller.agent.one_shot { CancellationToken::new() } else { caller.cancelled.child_token() },
        paused: caller.paused.clone(),
        start: caller.start,
        began: caller.began,
        acted: Cell::default(),
        site: RefCell::default(),
    }
}

struct Watcher {
    caller: Caller,
    watch: Rc<Watch>,
    trigger: Trigger,
    last: Seen,
    taken: usize,
    began: Instant,
}

impl Watcher {
    async fn run(mut self, tab: Rc<Tab>, interval: Duration, duration: Duration) {
        let stopped = tab.until_stopped.borrow().clone();
        while self.began.elapsed() + interval <= duration + interval / 10 && !self.watch.stop.is_cancelled() {
            tokio::select! { () = sleep(interval) => {}, () = self.caller.interrupted() => {}, () = stopped.cancelled() => {} }
            if self.watch.stop.is_cancelled() {
                break;
            }
            match self.look(&tab).await {
                _ if stopped.is_cancelled() => self.watch.revoke("the user stopped the work in this tab"),
                Ok(()) => {}
                // The page is between two documents, busy or at a dialog. It may answer next time.
                Err(Fault::Browser(Failure::Gone | Failure::Unresponsive | Failure::Dialog(_))) => {}
                Err(Fault::Tool(error)) if error.code == Code::LoadFailed => {}
                Err(_) if self.watch.stop.is_cancelled() => {}
                Err(fault) => {
                    let code = fault.explain(&self.caller.rules.redactor).code;
                    self.watch.revoke(&format!("the tab could no longer be read ({code})"));
                }
            }
        }
        self.watch.end.borrow_mut().get_or_insert_with(|| "its time was up".to_owned());
        self.watch.news.notify_waiters();
    }

    async fn look(&mut self, tab: &Rc<Tab>) -> Outcome<()> {
        // A secret that was typed since must be masked from now on.
        self.caller.rules = self.caller.host.rules(&self.caller.agent)?;
        let mut own = CATALOGUE.iter().filter(|tool| tool.name == "watch_page");
        own.try_for_each(|tool| gate::admit_tool(&self.caller.rules.settings, tool))?;
        if self.watch.privacy != Privacy::of(&self.caller.rules.settings) {
            self.watch.revoke("the privacy settings changed");
            return Ok(());
        }
        let job = Job::new(&self.caller, tab.clone(), self.caller.access);
        // A page that the browser has put to sleep does not change, and a read would wake or reload it.
        let info = job.inspect().await?.info;
        if info.frozen || info.discarded {
            return Ok(job.admit_tab(&info)?);
        }
        let seen = job.read().await?;
        let heading = |seen: &Seen| tab_line(&tab.handle, &seen.state.info, job.redactor()).text;
        let is_new = seen.document(0) != self.last.document(0);
        let is_whole = is_new || self.trigger == Trigger::Schedule;
        let body = if is_whole { seen.page.read(View::Text) } else { changes(&self.last.page, &seen.page) };
        let is_retitled = heading(&seen) != heading(&self.last);
        let mut lines: Vec<_> = (is_whole || is_retitled).then(|| heading(&seen)).into_iter().collect();
        // A ref stands for what the agent was last shown, which a picture of the past must not change.
        lines.extend(body.iter().map(Output::without_refs));
        self.last = seen;
        if lines.is_empty() || self.watch.stop.is_cancelled() {
            return Ok(());
        }
        let mut shown = fit(&lines, job.action_budget().min(job.room_after("")));
        let left = lines.len() - shown.len();
        shown.extend((left > 0).then(|| format!("note: {} left out", counted(left, "more line"))));
        self.taken += 1;
        let mut snapshots = self.watch.snapshots.borrow_mut();
        snapshots.push_back(format!(
            "note: snapshot {} at {:.1} s\n{}",
            self.taken,
            self.began.elapsed().as_secs_f32(),
            shown.join("\n")
        ));
        if snapshots.len() > MAX_SNAPSHOTS {
            snapshots.pop_front();
            self.watch.dropped.update(|dropped| dropped + 1);
        }
        self.watch.news.notify_waiters();
        Ok(())
    }
}
