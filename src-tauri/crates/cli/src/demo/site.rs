//! The sample site: expense claims that a signed-in manager approves.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::net::TcpListener;

use super::http::{self, Request, Response};

#[derive(Debug)]
pub struct Claim {
    pub id: u32,
    pub who: &'static str,
    pub what: &'static str,
    amount: &'static str,
}

static CLAIMS: [Claim; 4] = [
    Claim { id: 1041, who: "Tomás Rivera", what: "Train to Lyon", amount: "€96.00" },
    Claim { id: 1042, who: "Priya Nair", what: "Hotel, two nights", amount: "€312.00" },
    Claim { id: 1043, who: "Priya Nair", what: "Train to Zürich", amount: "€148.50" },
    Claim { id: 1044, who: "Mei Chen", what: "Monitor arm", amount: "€59.90" },
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approval {
    pub cost_centre: String,
    pub note: String,
    pub receipt_checked: bool,
}

#[derive(Default)]
struct Records {
    approvals: Vec<(&'static Claim, Approval)>,
    on_screen: bool,
}

#[derive(Clone)]
pub struct Site {
    address: SocketAddr,
    session: u64,
    records: Arc<Mutex<Records>>,
}

impl Site {
    pub async fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let session = RandomState::new().hash_one("session");
        let site = Self { address: listener.local_addr()?, session, records: Arc::default() };
        let server = site.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let site = server.clone();
                tokio::spawn(http::exchange(stream, move |request| site.answer(request)));
            }
        });
        Ok(site)
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Only the browser is given this. The agent works on the cookie that it sets.
    pub fn sign_in_url(&self) -> String {
        format!("{}sign-in?session={}", self.url(), self.session)
    }

    pub fn is_on_screen(&self) -> bool {
        self.records().on_screen
    }

    pub fn approvals(&self) -> Vec<(&'static Claim, Approval)> {
        self.records().approvals.clone()
    }

    fn records(&self) -> MutexGuard<'_, Records> {
        self.records.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(&self, request: &Request) -> Response {
        let cookie = format!("session={}", self.session);
        if request.target.strip_prefix("/sign-in?") == Some(&cookie) {
            let mut response = Response::redirect("/claims");
            response.headers.push(("Set-Cookie", format!("{cookie}; HttpOnly; SameSite=Lax")));
            return response;
        }
        if !request.cookies.split(';').any(|sent| sent.trim() == cookie) {
            return Response::new("403 Forbidden", "text/plain", "Sign in first.");
        }
        let claim = CLAIMS.iter().find(|claim| request.target == format!("/claims/{}", claim.id));
        match (request.method.as_str(), request.target.as_str(), claim) {
            ("GET", "/claims", _) => self.list(),
            ("GET", _, Some(claim)) => review(claim),
            ("POST", _, Some(claim)) => self.approve(claim, request),
            ("POST", "/shown", _) => {
                self.records().on_screen = true;
                Response::new("200 OK", "text/plain", "")
            }
            _ => Response::new("404 Not Found", "text/plain", "There is no such page."),
        }
    }

    fn list(&self) -> Response {
        let approvals = self.approvals();
        let row = |Claim { id, who, what, amount }: &Claim| {
            let state = match approvals.iter().any(|(claim, _)| claim.id == *id) {
                true => "Approved".to_owned(),
                false => format!(r#"<a href="/claims/{id}">Review</a>"#),
            };
            format!("<tr><td>{id}<td>{who}<td>{what}<td>{amount}<td>{state}")
        };
        let rows: String = CLAIMS.iter().map(row).collect();
        page("Expense claims", &format!("<table><tr><th>No.<th>From<th>For<th>Amount<th>State{rows}</table>"))
    }

    fn approve(&self, claim: &'static Claim, request: &Request) -> Response {
        let text = |name| request.field(name).unwrap_or_default().to_owned();
        let receipt_checked = request.field("receipt").is_some();
        let approval = Approval { cost_centre: text("centre"), note: text("note"), receipt_checked };
        self.records().approvals.push((claim, approval));
        Response::redirect("/claims")
    }
}

fn review(Claim { id, who, what, amount }: &Claim) -> Response {
    page(&format!("Claim {id}"), &format!(include_str!("review.html.in"), who = who, what = what, amount = amount))
}

fn page(title: &str, content: &str) -> Response {
    Response::new("200 OK", "text/html", format!(include_str!("page.html.in"), title = title, content = content))
}
