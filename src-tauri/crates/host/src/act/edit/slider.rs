//! Sets a slider that the page built itself.

use tabrein_page::Element;
use tabrein_protocol::script::{Field, Selection};
use tabrein_protocol::{Chord, Code};

use crate::act::action::Action;
use crate::act::edit::field::{describe_field, focus};
use crate::act::keyboard::send_keys;
use crate::act::keys::key_event;
use crate::browser::error::{Outcome, refuse};

const MAX_SLIDER_KEYS: f64 = 1000.0;

/// One arrow key shows the size of a step, and more make up the distance.
pub async fn slide(action: &mut Action<'_>, element: Element, field: &Field, value: &str) -> Outcome<()> {
    let name = action.show_element(element);
    let redactor = action.context.redactor();
    let number = |field: &Field| redactor.text(&field.value).parse::<f64>().ok();
    let (Ok(wanted), Some(start)) = (value.trim().parse::<f64>(), number(field)) else {
        return refuse(Code::BadRequest, format!("{name} takes a number. Pass one, or drag it."));
    };
    let mut now = start;
    focus(action, element, Selection::Keep).await?;
    for key in if wanted > start { ["ArrowUp", "ArrowRight"] } else { ["ArrowDown", "ArrowLeft"] } {
        let mut presses = f64::from(u8::from(now == start && wanted != start));
        for _ in 0..2 {
            if presses < 1.0 {
                break;
            }
            let keys = vec![key_event(&Chord::named(key)); presses.min(MAX_SLIDER_KEYS) as usize];
            send_keys(action, element, &[], keys).await?;
            action.settle().await?;
            now = number(&describe_field(action, element).await?).unwrap_or(now);
            presses = if now == start { 0.0 } else { ((wanted - now) / (now - start)).round() };
        }
    }
    if now == start && now != wanted {
        return refuse(Code::NotActionable, format!("{name} stays at {now} under the arrow keys. Drag it."));
    }
    if now != wanted {
        action.add_step(format!("note: {name} stopped at {now}").into());
    }
    Ok(())
}
