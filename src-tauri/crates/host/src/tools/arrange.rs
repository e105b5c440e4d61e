//! `arrange_tabs`: focus, groups and windows.

use async_trait::async_trait;
use tabrein_guard::Location;
use tabrein_guard::sites::Visit;
use tabrein_messages::message;
use tabrein_protocol::tools::{ArrangeAction, ArrangeTabs};
use tabrein_protocol::worker::{Arrange, Arrangement, Failure, ListAll, TabInfo};
use tabrein_protocol::{Code, Reply};

use crate::browser::error::{Fault, Outcome, refuse};
use crate::gate::context::CallContext;
use crate::gate::tab::TabContext;
use crate::tools::handler::{Handler, Scope, TabUse, Targets};
use crate::tools::tabs::{group_title, tab_list};
use crate::tools::words::Words;

#[async_trait(?Send)]
impl Handler for ArrangeTabs {
    fn targets(&self) -> Targets<'_> {
        Targets { tab: TabUse::Arrange, other_tabs: self.tabs.get(1..).unwrap_or_default(), ..Targets::default() }
    }

    fn describe(&self, words: &Words<'_>) -> String {
        let action = match self.action {
            ArrangeAction::Focus => "do-focus-tabs",
            ArrangeAction::Group => "do-group-tabs",
            ArrangeAction::Ungroup => "do-ungroup-tabs",
            ArrangeAction::Move => "do-move-tabs",
        };
        words.say(message!(action, count = self.tabs.len()))
    }

    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let call = scope.call;
        let infos = call.send(ListAll {}).await?;
        let how = arrangement(call, self, &infos)?;
        let mut ids = Vec::new();
        for handle in &self.tabs {
            let context = TabContext::by_handle(call, handle, call.access).map_err(|error| {
                error.code.because(format!("{} One call arranges the tabs of one browser.", error.message))
            })?;
            context.check()?;
            let info = infos.iter().find(|info| info.id == context.tab_id()).ok_or(Failure::NoTab)?;
            let location = Location::of(&info.url);
            call.sites().admit(Visit { location: &location, shared: info.shared, writes: true })?;
            if !ids.contains(&info.id) {
                ids.push(info.id);
            }
        }
        match call.act(Arrange { tabs: ids.clone(), how }).await {
            // Such as while the user drags a tab, or for a tab in a popup window.
            Err(Fault::Browser(Failure::Other(cause))) => {
                let cause = tabrein_page::quote(&call.rules.redactor.text(&cause));
                return refuse(
                    Code::NotActionable,
                    format!("the browser refused with {cause}. list_tabs shows how the tabs stand."),
                );
            }
            outcome => outcome?,
        }
        let mut infos = call.send(ListAll {}).await?;
        infos.retain(|info| ids.contains(&info.id) && call.sites().may_list(info));
        let list = tab_list(call, &infos, &call.rules.redactor, "").await?;
        let done = match self.action {
            ArrangeAction::Focus => "focused",
            ArrangeAction::Group => "grouped",
            ArrangeAction::Ungroup => "ungrouped",
            ArrangeAction::Move => "moved",
        };
        Ok(Reply { text: format!("{done}\n{}", list.text), ..list })
    }
}

fn arrangement(call: &CallContext, args: &ArrangeTabs, infos: &[TabInfo]) -> Outcome<Arrangement> {
    let bad = |message: &str| refuse(Code::BadRequest, message);
    let (groups, moves) = (args.action == ArrangeAction::Group, args.action == ArrangeAction::Move);
    match (args.action, args.window.as_deref().map(str::trim)) {
        _ if args.tabs.is_empty() => bad("`tabs` is empty. Name at least one tab."),
        _ if !groups && (args.title.is_some() || args.color.is_some()) => {
            bad("`title` and `color` go with the action group. Leave them out.")
        }
        (_, Some(_)) if !moves => bad("`window` goes with the action move. Leave it out."),
        (ArrangeAction::Focus, _) if args.tabs.len() > 1 => bad("only one tab can have the focus. Name that one."),
        (ArrangeAction::Focus, _) => Ok(Arrangement::Focus),
        (ArrangeAction::Group, _) => {
            Ok(Arrangement::Group { title: group_title(call, args.title.as_deref()), color: args.color })
        }
        (ArrangeAction::Ungroup, _) => Ok(Arrangement::Ungroup),
        (ArrangeAction::Move, None) => Ok(Arrangement::Move { window: None }),
        (ArrangeAction::Move, Some(new)) if new.eq_ignore_ascii_case("new") => Ok(Arrangement::Move { window: None }),
        (ArrangeAction::Move, Some(number)) => {
            let window = number.parse().ok().and_then(|number| call.host.tabs.window(number));
            match window.filter(|&window| infos.iter().any(|info| info.window == window)) {
                None => bad("this browser has no such window. Pass a number from list_tabs, or \"new\"."),
                window => Ok(Arrangement::Move { window }),
            }
        }
    }
}
