//! Finds the browser that a call is meant for.

use std::collections::VecDeque;
use std::pin::pin;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tabrein_page::quote;
use tabrein_protocol::socket::{FromHost, ToHost};
use tabrein_protocol::{BrowserStatus, Code, Request, ToolError};
use tabrein_settings::Timeouts;
use tokio::time::sleep;

use crate::Client;
use crate::client::explain;
use crate::connection::{Broken, locked};
use crate::hosts::{Host, POLL};

/// The host for a call and, if it had to be picked from several, a line that says which.
pub type Route = (Host, Option<String>);

const MAX_REMEMBERED: usize = 200;

/// Where an agent's calls have gone.
#[derive(Default)]
pub struct Routes {
    /// The id of the browser that it used last.
    last: Option<String>,
    /// The latest `request_id`s that named no tab, each with its browser. One that is away cannot be asked for them.
    requests: VecDeque<(String, String)>,
}

impl Routes {
    fn browser_of(&self, request: &Request) -> Option<&String> {
        let id = request.request_id.as_ref()?;
        self.requests.iter().find(|entry| entry.0 == *id).map(|entry| &entry.1)
    }

    fn remember(&mut self, request: &Request, browser: &str) {
        self.last = Some(browser.to_owned());
        if let Some(id) = request.request_id.clone().filter(|_| self.browser_of(request).is_none()) {
            self.requests.push_front((id, browser.to_owned()));
            self.requests.truncate(MAX_REMEMBERED);
        }
    }
}

pub fn no_browser() -> ToolError {
    Code::NotConnected.because(
        "no browser is connected. Ask the user to open their browser with the Tabrein extension on; `tabrein doctor` \
         names what is missing.",
    )
}

impl Client {
    pub(crate) async fn route(&self, request: &Request) -> Result<Route, ToolError> {
        let wanted = request.browser.as_deref();
        let Some(tab) = &request.tab else { return self.choose(request, wanted).await };
        let owner = self.owner_of(tab, request).await?;
        if wanted.is_some() && !Host::ptr_eq(&owner, &self.choose(request, wanted).await?.0) {
            return Err(Code::BadRequest.because("`tab` is in another browser than `browser`. Leave one of them out."));
        }
        Ok((owner, None))
    }

    async fn owner_of(&self, tab: &str, request: &Request) -> Result<Host, ToolError> {
        loop {
            let (hosts, one_is_missing) = self.hosts.now().await;
            if let ([only], false) = (hosts.as_slice(), one_is_missing) {
                return Ok(only.clone());
            }
            match first_to_say_yes(&hosts, || ToHost::Owns { tab: tab.to_owned() }).await {
                Ok(Some(host)) => {
                    if let Ok(browser) = host.browser().await {
                        locked(&self.routes).last = Some(browser);
                    }
                    return Ok(host);
                }
                Err(Broken::Silent) => return Err(explain(&Broken::Silent, false)),
                Ok(None) if !one_is_missing && hosts.is_empty() => return Err(no_browser()),
                // The first of two such requests may have closed the tab.
                Ok(None) if !one_is_missing => {
                    let first = with_request(&hosts, request.request_id.as_deref()).await?;
                    return first.ok_or_else(|| ToolError::no_such_tab(tab));
                }
                _ => sleep(POLL).await,
            }
        }
    }

    async fn choose(&self, request: &Request, wanted: Option<&str>) -> Result<Route, ToolError> {
        let mut hosts = self.hosts.all().await;
        let could_choose = request.tool.schema["properties"].get("browser").is_some();
        if let ([only], None) = (hosts.as_slice(), wanted) {
            if !could_choose {
                return Ok((only.clone(), None));
            }
            let id = only.browser().await.map_err(|broken| explain(&broken, false))?;
            let mut routes = locked(&self.routes);
            if [routes.last.as_ref(), routes.browser_of(request)].into_iter().flatten().all(|known| *known == id) {
                routes.remember(request, &id);
                return Ok((only.clone(), None));
            }
        }
        // A repeat goes where the first one went, or it would run again there.
        let first = locked(&self.routes).browser_of(request).cloned().filter(|_| wanted.is_none());
        if wanted.is_none() && first.is_none() {
            hosts = with_request(&hosts, request.request_id.as_deref()).await?.map_or(hosts, |host| vec![host]);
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
        browsers.retain(|(_, it)| first.as_ref().is_none_or(|first| *first == it.id));
        if browsers.is_empty() {
            let is_away = |first| {
                Code::NotConnected.because(format!(
                    "this request_id went to browser {first}, which is away, and may have run there. Call again once \
                     that is back."
                ))
            };
            return Err(first.map_or_else(no_browser, is_away));
        }
        let mut routes = locked(&self.routes);
        // The one that this agent used last, else always the same one of the user's.
        browsers.sort_by_cached_key(|(_, it)| (routes.last.as_ref() != Some(&it.id), it.own, it.id.clone()));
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
        if could_choose {
            routes.remember(request, &browser.id);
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

/// The host that has a record of this agent's request.
pub async fn with_request(hosts: &[Host], request_id: Option<&str>) -> Result<Option<Host>, ToolError> {
    let Some(id) = request_id else { return Ok(None) };
    first_to_say_yes(hosts, || ToHost::Recalls { request_id: id.to_owned() })
        .await
        .map_err(|broken| explain(&broken, false))
}

/// An error if none said yes and one did not answer.
async fn first_to_say_yes(hosts: &[Host], question: impl Fn() -> ToHost) -> Result<Option<Host>, Broken> {
    let answers = hosts.iter().map(|host| (host, question()));
    let answers: FuturesUnordered<_> = answers
        .map(|(host, question)| async move { (host, host.ask_while_alive(question, Timeouts::get().host).await) })
        .collect();
    let (mut answers, mut outcome) = (pin!(answers), Ok(None));
    while let Some((host, answer)) = answers.next().await {
        match answer {
            Ok(FromHost::Knows(true)) => return Ok(Some(host.clone())),
            Ok(_) => {}
            Err(broken) => outcome = Err(broken),
        }
    }
    outcome
}
