//! Routes each call to the host that has its tab.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::{join_all, try_join_all};
use futures_util::stream::FuturesUnordered;
use serde_json::Value;
use tabrein_protocol::socket::{FromHost, MAX_REQUEST_BYTES, ToHost};
use tabrein_protocol::{Call, Code, Reply, Request, ToolError};
use tabrein_settings::{Home, Settings, SettingsFile};
use tabrein_store::Secrets;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};

use crate::connection::{Broken, Connection, PROMPT};
use crate::{Agent, overview, survey, transport};

/// Under the 60 s after which many MCP clients give up, and over the host's own limit.
const CALL_LIMIT: Duration = Duration::from_secs(47);
/// How long a browser that was there at the last call is given to come back.
const RECONNECT_GRACE: Duration = Duration::from_secs(2);

pub struct Client {
    home: Home,
    agent: Agent,
    settings: SettingsFile,
    connections: Mutex<BTreeMap<PathBuf, Arc<Connection>>>,
}

type Hosts = Vec<Arc<Connection>>;

impl Client {
    pub fn new(home: &Home, agent: Agent) -> Self {
        Self { home: home.clone(), agent, settings: SettingsFile::new(home), connections: Mutex::default() }
    }

    /// Runs a tool. Dropping the future cancels the call, unless its input has been sent already.
    pub async fn call(&self, tool: &str, args: Value) -> Result<Reply, ToolError> {
        let request = Request::parse(tool, args.clone())?;
        let deadline = Instant::now() + CALL_LIMIT;
        match &request.call {
            Call::Batch(batch) => self.batch(&request, batch, args, deadline).await,
            _ => self.send(&request, args, false, deadline).await,
        }
    }

    /// `args` are those of the request, as the agent gave them.
    pub(crate) async fn send(
        &self,
        request: &Request,
        args: Value,
        planned: bool,
        deadline: Instant,
    ) -> Result<Reply, ToolError> {
        let tool = request.tool.name;
        let settings = self.settings();
        if let Call::Status(_) = request.call {
            self.connect().await;
            return Ok(overview::status(
                &survey(&self.home).await,
                settings.as_ref(),
                &Secrets::new(&self.home).list().unwrap_or_default(),
            ));
        }
        // The hosts' gate decides. This only gives the same answer when there is no host to ask.
        let settings = settings.map_err(|error| ToolError::unreadable_settings(&error))?;
        if settings.paused {
            return Err(ToolError::paused());
        }
        let mut may_retry = true;
        loop {
            let hosts = self.hosts().await?;
            let send = async |host: &Connection| {
                let call = ToHost::Call { tool: tool.to_owned(), args: args.clone(), planned };
                match host.ask(call, deadline - Instant::now()).await? {
                    FromHost::Outcome(outcome) => Ok(outcome),
                    _ => Err(Broken::Lost),
                }
            };
            let outcome = match &request.call {
                Call::ListTabs(list) => try_join_all(hosts.iter().map(|host| send(host))).await.map(|lists| {
                    let lists = lists.into_iter().collect::<Result<_, _>>()?;
                    overview::tabs(lists, list.cursor.as_deref(), settings.limits.reply_tokens)
                }),
                _ => {
                    let (host, choice) = route(request, &hosts).await?;
                    send(&host).await.map(|outcome| outcome.map(|reply| Reply { text: reply.text + &choice, ..reply }))
                }
            };
            // A write that may have reached the browser is never sent again.
            match (outcome, request.tool.access.writes()) {
                (Ok(outcome), _) => return outcome,
                (Err(Broken::Unsent), _) | (Err(Broken::Lost), false) if may_retry => may_retry = false,
                (Err(broken), writes) => return Err(explain(&broken, writes)),
            }
        }
    }

    /// The user's settings, narrowed by this agent's policies.
    pub(crate) fn settings(&self) -> Result<Settings, String> {
        let settings = Settings::clone(&*self.settings.load().map_err(|error| error.to_string())?);
        self.agent
            .policies
            .iter()
            .try_fold(settings, |settings, policy| settings.narrowed(policy))
            .map_err(|error| error.to_string())
    }

    pub(crate) async fn announce_long_batch(&self) {
        _ = self.connections.lock().await.values().next().map(|host| host.tell(0, ToHost::LongBatchEnded));
    }

    /// Joins the hosts that have started since the last call, so that they know of this agent.
    pub async fn connect(&self) {
        self.refresh(&mut *self.connections.lock().await).await;
    }

    async fn refresh(&self, connections: &mut BTreeMap<PathBuf, Arc<Connection>>) {
        connections.retain(|_, connection| connection.is_open());
        for socket in transport::sockets(&self.home).unwrap_or_default() {
            if !connections.contains_key(&socket)
                && let Ok(Some(connection)) = Connection::open(&socket).await
                && connection.tell(0, ToHost::Introduce(self.agent.clone())).is_ok()
            {
                connections.insert(socket, Arc::new(connection));
            }
        }
    }

    async fn hosts(&self) -> Result<Hosts, ToolError> {
        let mut connections = self.connections.lock().await;
        let (known, give_up) = (connections.len(), Instant::now() + RECONNECT_GRACE);
        self.refresh(&mut connections).await;
        while connections.len() < known && Instant::now() < give_up {
            sleep(Duration::from_millis(25)).await;
            self.refresh(&mut connections).await;
        }
        if connections.is_empty() {
            return Err(Code::NotConnected.because(
                "no browser is connected. Ask the user to open their browser with the Tabrein extension on; \
                 `tabrein doctor` names what is missing.",
            ));
        }
        Ok(connections.values().cloned().collect())
    }
}

/// The host for a call and, if it had to be picked from several, a line that says which.
async fn route(request: &Request, hosts: &Hosts) -> Result<(Arc<Connection>, String), ToolError> {
    let wanted = request.args["browser"].as_str();
    if let ([only], None) = (hosts.as_slice(), wanted) {
        return Ok((only.clone(), String::new()));
    }
    if let Some(tab) = &request.tab {
        let owns =
            async |host: &Arc<Connection>| (host.ask(ToHost::Owns { tab: tab.clone() }, PROMPT).await, host.clone());
        let mut answers: FuturesUnordered<_> = hosts.iter().map(owns).collect();
        while let Some((answer, host)) = answers.next().await {
            if let Ok(FromHost::Owns(true)) = answer {
                return Ok((host, String::new()));
            }
        }
        return Err(ToolError::no_such_tab(tab));
    }
    let statuses = join_all(hosts.iter().map(|host| host.status())).await;
    let browsers: Vec<_> = hosts.iter().zip(statuses).filter_map(|(host, status)| Some((host, status.ok()?))).collect();
    let fits = |name: &str| wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(name));
    match browsers.iter().find(|(_, browser)| fits(&browser.id) || fits(&browser.name)) {
        Some((host, _)) if wanted.is_some() || request.tool.name != "open_tab" => Ok((Arc::clone(host), String::new())),
        Some((host, browser)) => {
            let choice =
                format!("\nnote: opened in browser {} {:?}; `browser` picks another", browser.id, browser.name);
            Ok((Arc::clone(host), choice))
        }
        None => {
            let ids: Vec<_> = browsers.iter().map(|(_, browser)| browser.id.as_str()).collect();
            Err(Code::BadRequest.because(format!("no such browser is connected. Use one of: {}.", ids.join(", "))))
        }
    }
}

fn explain(broken: &Broken, writes: bool) -> ToolError {
    match broken {
        Broken::TooLarge => {
            Code::TooLarge.because(format!("the call is larger than {MAX_REQUEST_BYTES} bytes. Send it in parts."))
        }
        Broken::Lost if writes => ToolError::outcome_unknown("the link to the browser broke during the call"),
        Broken::Silent if writes => ToolError::outcome_unknown("the browser did not answer in time"),
        Broken::Silent => Code::Timeout.because("the browser did not answer in time. Call again."),
        Broken::Unsent | Broken::Lost => {
            Code::NotConnected.because("the link to the browser broke, and nothing was done. Call again in a moment.")
        }
    }
}
