//! Finds the browser that a call is meant for.

use std::pin::pin;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tabrein_page::quote;
use tabrein_protocol::socket::{FromHost, ToHost};
use tabrein_protocol::{BrowserStatus, Code, Request, ToolError};
use tokio::time::sleep;

use crate::Client;
use crate::connection::{Broken, PATIENCE, locked};
use crate::hosts::{Host, POLL};

/// The host for a call and, if it had to be picked from several, a line that says which.
pub type Route = (Host, Option<String>);

pub fn no_browser() -> ToolError {
    Code::NotConnected.because(
        "no browser is connected. Ask the user to open their browser with the Tabrein extension on; `tabrein doctor` \
         names what is missing.",
    )
}

impl Client {
    pub(crate) async fn route(&self, request: &Request) -> Result<Route, ToolError> {
        let wanted = request.args["browser"].as_str();
        let Some(tab) = &request.tab else { return self.choose(request, wanted).await };
        let owner = self.owner_of(tab).await?;
        if wanted.is_some() && !Host::ptr_eq(&owner, &self.choose(request, wanted).await?.0) {
            return Err(Code::BadRequest.because("`tab` is in another browser than `browser`. Leave one of them out."));
        }
        Ok((owner, None))
    }

    async fn owner_of(&self, tab: &str) -> Result<Host, ToolError> {
        loop {
            let (hosts, one_is_missing) = self.hosts.now().await;
            if let ([only], false) = (hosts.as_slice(), one_is_missing) {
                return Ok(only.clone());
            }
            match first_to_say_yes(&hosts, || ToHost::Owns { tab: tab.to_owned() }).await {
                Ok(Some(host)) => return Ok(host),
                Err(Broken::Silent) => return Err(crate::client::explain(&Broken::Silent, false)),
                Ok(None) if !one_is_missing && hosts.is_empty() => return Err(no_browser()),
                Ok(None) if !one_is_missing => return Err(ToolError::no_such_tab(tab)),
                _ => sleep(POLL).await,
            }
        }
    }

    async fn choose(&self, request: &Request, wanted: Option<&str>) -> Result<Route, ToolError> {
        let mut hosts = self.hosts.all().await;
        if let ([only], None) = (hosts.as_slice(), wanted) {
            return Ok((only.clone(), None));
        }
        // A repeat goes where the first one went, or it would run again there.
        if let Some(id) = request.request_id.as_ref().filter(|_| wanted.is_none()) {
            let first = first_to_say_yes(&hosts, || ToHost::Recalls { request_id: id.clone() }).await;
            hosts = first.map_err(|broken| crate::client::explain(&broken, false))?.map_or(hosts, |host| vec![host]);
        }
        let mut browsers = Vec::new();
        let mut answers: FuturesUnordered<_> =
            hosts.iter().map(|host| async move { (host, host.status().await) }).collect();
        while let Some((host, status)) = answers.next().await {
            let Ok(browser) = status else { continue };
            if wanted.is_some_and(|wanted| browser.id.eq_ignore_ascii_case(wanted.trim())) {
                browsers = vec![(host, browser)];
                break;
            }
            browsers.push((host, browser));
        }
        if browsers.is_empty() {
            return Err(no_browser());
        }
        let mut last = locked(&self.last_browser);
        // The one that this agent used last, else always the same one of the user's.
        browsers.sort_by_cached_key(|(_, it)| (last.as_ref() != Some(&it.id), it.own, it.id.clone()));
        let fitting: Vec<_> =
            browsers.iter().filter(|(_, it)| wanted.is_none_or(|wanted| is_called(it, wanted))).collect();
        let (host, browser) = match (fitting.as_slice(), wanted) {
            ([only], _) | ([only, ..], None) => only,
            (several, _) => {
                let names: Vec<_> = browsers.iter().map(|(_, it)| format!("{} {}", it.id, quote(&it.name))).collect();
                let cause =
                    if several.is_empty() { "no such browser is connected" } else { "several browsers have that name" };
                return Err(Code::BadRequest.because(format!("{cause}. Use the id of one of: {}.", names.join(", "))));
            }
        };
        let could_choose = request.tool.schema["properties"].get("browser").is_some();
        if could_choose {
            *last = Some(browser.id.clone());
        }
        let note = format!("note: this is browser {} {}; `browser` picks another", browser.id, quote(&browser.name));
        Ok(((*host).clone(), (could_choose && wanted.is_none()).then_some(note)))
    }
}

/// A name is `Work (Chrome 156)`, and either part will do.
fn is_called(browser: &BrowserStatus, wanted: &str) -> bool {
    let parts = browser.name.strip_suffix(')').and_then(|name| name.rsplit_once(" ("));
    let names = [browser.id.as_str(), &browser.name].into_iter().chain(parts.into_iter().flat_map(<[_; 2]>::from));
    names.map(str::to_lowercase).any(|name| name == wanted.trim().to_lowercase())
}

/// An error if none said yes and one did not answer.
async fn first_to_say_yes(hosts: &[Host], question: impl Fn() -> ToHost) -> Result<Option<Host>, Broken> {
    let answers = hosts.iter().map(|host| (host, question()));
    let answers: FuturesUnordered<_> =
        answers.map(|(host, question)| async move { (host, host.ask_while_alive(question, PATIENCE).await) }).collect();
    let (mut answers, mut outcome) = (pin!(answers), Ok(None));
    while let Some((host, answer)) = answers.next().await {
        match answer {
            Ok(FromHost::Owns(true)) => return Ok(Some(host.clone())),
            Ok(_) => {}
            Err(broken) => outcome = Err(broken),
        }
    }
    outcome
}
