//! From an agent's `url` argument to where it leads.

use tabrein_guard::{Location, web_url};
use tabrein_protocol::script::Href;
use tabrein_protocol::worker::Destination;
use tabrein_protocol::{Code, Ref, Target};

use crate::browser::error::{Outcome, refuse};
use crate::gate::tab::TabContext;
use crate::read::tab::read_tab;
use crate::read::target::{Use, resolve};

/// An agent's `url`: an address, the ref of a link in `source` or, with `history`, a step through that.
pub async fn destination(url: &str, source: Option<&TabContext<'_>>, history: bool) -> Outcome<Destination> {
    let link = match (url.trim(), Ref::parse(url.trim())) {
        ("back", _) if history => return Ok(Destination::Back),
        ("forward", _) if history => return Ok(Destination::Forward),
        ("reload", _) if history => return Ok(Destination::Reload),
        (_, Some(link)) => link,
        (_, None) => return Ok(web_url(url)?),
    };
    let Some(context) = source else {
        return refuse(Code::BadRequest, "a link's ref needs the `tab` that it is in. Pass that too.");
    };
    let mut snapshot = read_tab(context).await?;
    let element = resolve(context, &mut snapshot, &Target::Ref(link), Use::Act).await?.element;
    let href = context.script(snapshot.document(element.frame)).send(Href { node: element.node }).await?;
    Ok(Location::of(&href).destination()?)
}
