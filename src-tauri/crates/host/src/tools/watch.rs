//! `watch_page`: reads a tab in the background for one agent. Each reading passes the gate as a call would.

use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use tabrein_guard::gate;
use tabrein_messages::message;
use tabrein_page::budget::fit;
use tabrein_page::{Output, View, budget, changes};
use tabrein_protocol::tools::{Trigger, WatchAction, WatchPage};
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{Code, Reply};
use tokio::task::spawn_local;
use tokio::time::{Instant, sleep, sleep_until};

use crate::browser::error::{Fault, Outcome, refuse};
use crate::gate::context::CallContext;
use crate::gate::tab::TabContext;
use crate::read::snapshot::TabSnapshot;
use crate::read::tab::read_tab;
use crate::reply::lists::{counted, tab_reply, tokens_left};
use crate::reply::page::{action_budget, arrival_reply, tab_line};
use crate::state::shown::Privacy;
use crate::state::tab::Tab;
use crate::state::watches::Watch;
use crate::tools::handler::{Handler, Scope, Targets};
use crate::tools::words::Words;

const MAX_WATCHES: usize = 4;
const MAX_SNAPSHOTS: usize = 20;
const MIN_INTERVAL_MS: u64 = 500;
const MAX_DURATION_S: u64 = 3600;
const MAX_WAIT_MS: u64 = 45_000;

#[async_trait(?Send)]
impl Handler for WatchPage {
    fn targets(&self) -> Targets<'_> {
        Targets::default()
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(match self.action {
            WatchAction::Start => message!("do-watch"),
            WatchAction::Fetch | WatchAction::Stop => message!("do-fetch-watched"),
        })
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        if self.action == WatchAction::Start {
            return start(context, self).await;
        }
        let watches = &context.call.agent.watches;
        let Some(watch) = watches.get(&context.tab.handle) else {
            return refuse(Code::BadRequest, "you are not watching this tab. Call with action \"start\" first.");
        };
        if self.action == WatchAction::Stop {
            watch.end.borrow_mut().get_or_insert_with(|| "you stopped it".to_owned());
            watch.stop.cancel();
        }
        let give_up = context.call.received + Duration::from_millis(self.timeout_ms.unwrap_or(0).min(MAX_WAIT_MS));
        if watch.snapshots.borrow().is_empty() && watch.end.borrow().is_none() {
            tokio::select! {
                () = watch.news.notified() => {}
                () = sleep_until(give_up) => {}
                () = context.call.interrupted() => {}
            }
        }
        context.call.sites().admit_tab(&context.inspect().await?.info)?;
        if watch.privacy != Privacy::of(&context.call.host.rules(&context.call.agent)?.settings) {
            watch.revoke("the privacy settings changed");
        }
        let mut snapshots = watch.snapshots.borrow_mut();
        let mut spent = 0;
        let fitting = snapshots.iter().take_while(|snapshot| {
            spent += budget::tokens(snapshot);
            spent <= tokens_left(context, "")
        });
        let count = fitting.count().max(1).min(snapshots.len());
        let mut lines = vec![counted(count, "snapshot")];
        let dropped = watch.dropped.take();
        lines.extend((dropped > 0).then(|| {
            format!("note: {} dropped to keep the latest {MAX_SNAPSHOTS}", counted(dropped, "older snapshot"))
        }));
        lines.extend(snapshots.drain(..count));
        match (snapshots.len(), &*watch.end.borrow()) {
            (0, Some(why)) => {
                lines.push(format!("note: the watch has ended: {why}"));
                watches.forget(&context.tab.handle);
            }
            (0, None) => {}
            (left, _) => lines.push(format!("note: {left} more did not fit; fetch again")),
        }
        Ok(tab_reply(context, lines).with("count", count))
    }
}

async fn start(context: &TabContext<'_>, args: &WatchPage) -> Outcome<Reply> {
    let (interval_ms, duration_s) = (args.interval_ms.unwrap_or(2000), args.duration_s.unwrap_or(300));
    if !(1..=MAX_DURATION_S).contains(&duration_s) || !(MIN_INTERVAL_MS..=duration_s * 1000).contains(&interval_ms) {
        let limits =
            format!("`duration_s` is 1 to {MAX_DURATION_S}, and `interval_ms` from {MIN_INTERVAL_MS} up to that time");
        return refuse(Code::BadRequest, format!("{limits}. Correct them."));
    }
    let snapshot = read_tab(context).await?;
    let CallContext { host, agent, .. } = context.call;
    agent.watches.forget(&context.tab.handle);
    if agent.watches.count_open(|tab| host.tabs.by_handle(tab).is_some()) >= MAX_WATCHES {
        return refuse(Code::TooLarge, format!("an agent watches {MAX_WATCHES} tabs at most. Stop one first."));
    }
    let call = context.call.for_background();
    let (snapshots, dropped, end, news) = Default::default();
    let (tab, privacy, stop) = (context.tab.handle.clone(), Privacy::of(context.settings()), call.cancellation());
    let watch = Rc::new(Watch { tab, privacy, snapshots, dropped, end, news, stop });
    agent.watches.add(watch.clone());
    let (interval, duration) = (Duration::from_millis(interval_ms), Duration::from_secs(duration_s));
    let watcher = Watcher { call, watch, trigger: args.on, last: snapshot.clone(), taken: 0, began: Instant::now() };
    spawn_local(watcher.run(context.tab.clone(), interval, duration));
    let arrival = arrival_reply(context, &snapshot, &[]);
    Ok(Reply {
        text: format!("watching every {interval_ms} ms for {duration_s} s, from this:\n{}", arrival.text),
        ..arrival
    })
}

struct Watcher {
    call: CallContext,
    watch: Rc<Watch>,
    trigger: Trigger,
    last: TabSnapshot,
    taken: usize,
    began: Instant,
}

impl Watcher {
    async fn run(mut self, tab: Rc<Tab>, interval: Duration, duration: Duration) {
        let stopped = tab.until_stopped.borrow().clone();
        while self.began.elapsed() + interval <= duration + interval / 10 && !self.watch.stop.is_cancelled() {
            tokio::select! {
                () = sleep(interval) => {}
                () = self.call.interrupted() => {}
                () = stopped.cancelled() => {}
            }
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
                    let code = fault.explain(&self.call.rules.redactor).code;
                    self.watch.revoke(&format!("the tab could no longer be read ({code})"));
                }
            }
        }
        self.watch.end.borrow_mut().get_or_insert_with(|| "its time was up".to_owned());
        self.watch.news.notify_waiters();
    }

    async fn look(&mut self, tab: &Rc<Tab>) -> Outcome<()> {
        // A secret that was typed since must be masked from now on.
        self.call.rules = self.call.host.rules(&self.call.agent)?;
        gate::admit_tool(&self.call.rules.settings, self.call.tool)?;
        if self.watch.privacy != Privacy::of(&self.call.rules.settings) {
            self.watch.revoke("the privacy settings changed");
            return Ok(());
        }
        let context = &TabContext::new(&self.call, tab.clone(), self.call.access);
        // A page that the browser has put to sleep does not change, and a read would wake or reload it.
        let info = context.inspect().await?.info;
        if info.frozen || info.discarded {
            return Ok(context.call.sites().admit_tab(&info)?);
        }
        let snapshot = read_tab(context).await?;
        let heading = |snapshot: &TabSnapshot| tab_line(&tab.handle, &snapshot.state.info, context.redactor()).text;
        let is_new = snapshot.document(0) != self.last.document(0);
        let is_whole = is_new || self.trigger == Trigger::Schedule;
        let body = if is_whole { snapshot.page.read(View::Text) } else { changes(&self.last.page, &snapshot.page) };
        let is_retitled = heading(&snapshot) != heading(&self.last);
        let mut lines: Vec<_> = (is_whole || is_retitled).then(|| heading(&snapshot)).into_iter().collect();
        // A ref stands for what the agent was last shown, which a snapshot of the past must not change.
        lines.extend(body.iter().map(Output::without_refs));
        self.last = snapshot;
        if lines.is_empty() || self.watch.stop.is_cancelled() {
            return Ok(());
        }
        let mut shown = fit(&lines, action_budget(context).min(tokens_left(context, "")));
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
