//! Gives any kind of control a value.

use tabrein_guard::gate;
use tabrein_page::{Element, Subject, changes, normalise, quote};
use tabrein_protocol::script::{Choose, Chosen, Field, FieldKind, Purpose, Selection};
use tabrein_protocol::worker::Failure;
use tabrein_protocol::{Chord, Code, Target};

use crate::action::Action;
use crate::fault::{Fault, Outcome, refuse};
use crate::reading::Seen;
use crate::resolve::{Found, Use};
use crate::typing::{Typed, Typing, key_event};

const MAX_LISTED_OPTIONS: usize = 20;
const MAX_SLIDER_KEYS: f64 = 1000.0;

pub struct Filling {
    /// The first of `values`, as text to type.
    pub typing: Typing,
    pub values: Vec<String>,
    /// After typing into an autocomplete, take its matching suggestion.
    pub pick: bool,
}

impl Action<'_> {
    /// Fills the target and notes the step. Answers with the field, and with what to read back if it was typed into.
    pub async fn fill(&mut self, target: &Target, why: Use, filling: &Filling) -> Outcome<(Element, Option<Typed>)> {
        let (found, _) = self.approach(target, why, Purpose::Type).await?;
        let mut field = self.describe(found.element).await?;
        let element = Element { node: field.node, ..found.element };
        let name = Found::at(element).name(&self.seen);
        if field.locked.is_some() && matches!(field.kind, FieldKind::Line | FieldKind::Lines) {
            // Some fields stay read-only until they have the focus, to keep autofill out.
            _ = self.focus(element, Selection::Keep).await;
            field = self.describe(element).await?;
        }
        // Such a field mostly shows what was chosen from a list that a click on it opens.
        if filling.pick && field.kind == FieldKind::Line && field.locked.as_deref() == Some("read-only") {
            match self.pick_from_dropdown(element, &filling.values).await {
                Ok(()) => {
                    self.done.push(name.after("set "));
                    return Ok((element, None));
                }
                Err(Fault::Tool(error)) if error.code == Code::NoSuchTarget => {}
                Err(fault) => return Err(fault),
            }
        }
        let shown = || self.job.show(&name);
        if let Some(locked) = &field.locked {
            return refuse(
                Code::NotActionable,
                format!("{} is {locked}. Click it, or do what the page needs to unlock it.", shown()),
            );
        }
        if filling.values.len() != 1
            && !matches!(
                field.kind,
                FieldKind::Choice | FieldKind::Dropdown | FieldKind::Autocomplete | FieldKind::Group
            )
        {
            return refuse(Code::BadRequest, format!("{} takes one value. Pass `value`.", shown()));
        }
        let outcome = self.set(element, &field, filling).await;
        match &outcome {
            Ok((verb, _)) => self.done.push(name.after(verb)),
            // The value itself made the page open it.
            Err(Fault::Browser(Failure::Dialog(_))) if self.job.caller.acted.get() => {
                self.done.push(name.after("set "))
            }
            Err(_) => {}
        }
        Ok((element, outcome?.1))
    }

    /// Answers with the verb for what it did.
    async fn set(
        &mut self,
        element: Element,
        field: &Field,
        filling: &Filling,
    ) -> Outcome<(&'static str, Option<Typed>)> {
        let shown = || self.job.show(&Found::at(element).name(&self.seen));
        if filling.typing.secret.is_some() && field.kind != FieldKind::Line {
            return refuse(
                Code::ProtectedField,
                format!("{} is not a one-line field, and a secret goes into no other. Choose one.", shown()),
            );
        }
        let (mut typed, text) = (None, filling.typing.text.as_str());
        let verb = match field.kind {
            FieldKind::Autocomplete if filling.pick => {
                typed = self.complete(element, field, filling).await?;
                "set "
            }
            FieldKind::Line | FieldKind::Lines | FieldKind::Editor | FieldKind::Autocomplete => {
                typed = Some(self.type_into(element, field, &filling.typing).await?);
                "typed into "
            }
            FieldKind::Choice => {
                typed = self.choose(element, field, &filling.values).await?;
                "set "
            }
            FieldKind::Dropdown => self.pick_from_dropdown(element, &filling.values).await.map(|()| "set ")?,
            FieldKind::Checkbox | FieldKind::Radio => self.tick(element, field, text).await?,
            FieldKind::Group => self.tick_among(element, field, &filling.values).await.map(|()| "set ")?,
            FieldKind::Slider => self.slide(element, field, text).await.map(|()| "set ")?,
            FieldKind::File => {
                return refuse(
                    Code::NotActionable,
                    format!("{} takes a file. Use upload_file, or ask the user to choose it.", shown()),
                );
            }
            FieldKind::Frame | FieldKind::Other => {
                return refuse(
                    Code::NotActionable,
                    format!("{} is not a field. If a click opens one, click it first.", shown()),
                );
            }
        };
        Ok((verb, typed))
    }

    async fn choose(&mut self, element: Element, field: &Field, values: &[String]) -> Outcome<Option<Typed>> {
        if field.protected {
            gate::admit_protected_field(self.job.settings(), &self.seen.site(element.frame))?;
        }
        let document = self.seen.document(element.frame).clone();
        let choose = || Choose { node: element.node, values: values.to_vec() };
        self.watch(element.frame).await?;
        let had_acted = self.job.caller.acted.replace(true);
        let mut chosen = self.job.script(&document, choose()).await?;
        if had_acted && matches!(chosen, Chosen::NoOption { .. }) {
            // An earlier field's choice may still be fetching this one's options.
            self.settle().await?;
            self.watch(element.frame).await?;
            chosen = self.job.script(&document, choose()).await?;
        }
        self.job.caller.acted.set(had_acted || matches!(chosen, Chosen::Done(_)));
        let name = Found::at(element).name(&self.seen);
        let (code, why) = match chosen {
            Chosen::Done(wanted) => {
                let wanted = self.job.redactor().text(&wanted);
                return Ok(Some(Typed {
                    document,
                    parts: vec![(element.node, wanted)],
                    selection: Selection::All,
                    name,
                }));
            }
            Chosen::NoOption { index, options } => {
                let options: Vec<_> = options.iter().map(|option| self.job.redactor().text(option)).collect();
                (Code::NoSuchTarget, no_option(&values[index], &options))
            }
            Chosen::DisabledOption { index } => {
                (Code::NotActionable, format!("has {} disabled. Choose another option.", quote(&values[index])))
            }
            Chosen::OnlyOne => (Code::BadRequest, "takes one value. Pass `value`.".to_owned()),
            Chosen::BadFormat(example) => {
                (Code::BadRequest, format!("does not take that value. Give one such as {example}."))
            }
        };
        refuse(code, format!("{} {why}", self.job.show(&name)))
    }

    async fn tick(&mut self, element: Element, field: &Field, value: &str) -> Outcome<&'static str> {
        let name = self.job.show(&Found::at(element).name(&self.seen));
        let wanted = match normalise(value).as_str() {
            "true" | "on" | "yes" | "checked" | "1" => true,
            "false" | "off" | "no" | "unchecked" | "0" => false,
            _ => return refuse(Code::BadRequest, format!("{name} takes true or false. Pass one of them.")),
        };
        if field.checked && !wanted && field.kind == FieldKind::Radio {
            return refuse(
                Code::NotActionable,
                format!("{name} is cleared only by choosing another. Set that one to true."),
            );
        }
        if field.checked != wanted {
            self.click_element(&Found::at(element)).await?;
            let is_unmoved =
                async |action: &Self| action.describe(element).await.is_ok_and(|now| now.checked != wanted);
            if is_unmoved(self).await && self.settle().await.is_ok() && is_unmoved(self).await {
                return refuse(
                    Code::NotActionable,
                    format!("{name} was clicked, but the page kept it as it was. Read the page for why."),
                );
            }
        }
        Ok(if wanted { "checked " } else { "unchecked " })
    }

    /// Leaves exactly the named choices of a group ticked.
    async fn tick_among(&mut self, group: Element, field: &Field, values: &[String]) -> Outcome<()> {
        let (page, name) = (self.seen.page.clone(), self.job.show(&Found::at(group).name(&self.seen)));
        let members = field.members.iter().filter_map(|&node| page.subject(Element { node, ..group }));
        let members: Vec<_> = members.collect();
        let mut chosen = Vec::new();
        for value in values {
            let [choice] = page.named_among(value, |_| true, |subject| members.contains(&subject))[..] else {
                let names = members.iter().filter_map(|&member| page.control(member));
                let names: Vec<_> = names.map(|control| control.name.clone()).collect();
                return refuse(Code::NoSuchTarget, format!("{name} {}", no_option(value, &names)));
            };
            chosen.push(choice);
        }
        let is_radio = |&member: &Subject| page.control(member).is_some_and(|control| control.role == "radio");
        if chosen.len() != 1 && members.iter().all(is_radio) {
            return refuse(Code::BadRequest, format!("{name} takes one value. Pass `value`."));
        }
        // The chosen come first, since that alone may clear the others.
        let others = members.iter().filter(|member| !chosen.contains(member) && !is_radio(member));
        for (&member, value) in chosen.iter().map(|choice| (choice, "true")).chain(others.map(|other| (other, "false")))
        {
            let element = page.element(member);
            let field = self.describe(element).await?;
            self.tick(element, &field, value).await?;
        }
        Ok(())
    }

    async fn complete(&mut self, element: Element, field: &Field, filling: &Filling) -> Outcome<Option<Typed>> {
        let mut unpicked = None;
        for value in &filling.values {
            let closed = self.seen.clone();
            let typing = Typing { text: value.clone(), ..filling.typing.clone() };
            let typed = self.type_into(element, field, &typing).await?;
            self.settle_and_read().await?;
            match self.offered(&closed, value).as_slice() {
                [option] if !value.is_empty() => self.click_element(option).await?,
                _ => unpicked = Some(typed),
            }
        }
        Ok(unpicked)
    }

    async fn pick_from_dropdown(&mut self, element: Element, values: &[String]) -> Outcome<()> {
        let closed = self.seen.clone();
        let (name, document) = (Found::at(element).name(&closed), closed.document(element.frame));
        for value in values {
            if self.offered(&closed, value).is_empty() {
                let frame = self.seen.page.frame_of(document).unwrap_or(element.frame);
                self.click_element(&Found::at(Element { frame, ..element })).await?;
                self.settle_and_read().await?;
            }
            let offered = self.offered(&closed, value);
            let [option] = offered.as_slice() else {
                let options = self.seen.page.controls().filter(|(_, control)| is_option(&control.role));
                let options: Vec<_> = options.map(|(_, control)| control.name.clone()).collect();
                self.close_list(element, &closed).await?;
                let code = if offered.is_empty() { Code::NoSuchTarget } else { Code::AmbiguousTarget };
                return refuse(code, format!("{} {}", self.job.show(&name), no_option(value, &options)));
            };
            let control = self.seen.page.subject(option.element).and_then(|subject| self.seen.page.control(subject));
            let is_chosen =
                control.is_some_and(|control| control.states.iter().flatten().any(|state| state == "selected"));
            // In a list that takes several, a second click would undo the choice.
            if !(is_chosen && values.len() > 1) {
                let open = self.seen.page.clone();
                self.click_element(option).await?;
                self.settle_and_read().await?;
                let shows_it =
                    |field: Field| normalise(&self.job.redactor().text(&field.value)).contains(&normalise(value));
                if !is_chosen
                    && changes(&open, &self.seen.page).is_empty()
                    && !self.describe(element).await.is_ok_and(shows_it)
                {
                    let name = self.job.show(&name);
                    return refuse(
                        Code::NotActionable,
                        format!("{} was clicked, but {name} shows no sign of it. Read the page for why.", quote(value)),
                    );
                }
            }
        }
        self.close_list(element, &closed).await
    }

    /// Escape only while the list is open, or it would close a dialog around it.
    async fn close_list(&mut self, element: Element, closed: &Seen) -> Outcome<()> {
        let is_open = |seen: &Seen| {
            seen.page.controls().any(|(subject, control)| is_option(&control.role) && !was_there(closed, seen, subject))
        };
        if is_open(&self.seen) {
            self.input(element.frame, vec![key_event(&Chord::named("Escape"))]).await?;
            self.settle_and_read().await?;
        }
        if is_open(&self.seen) && self.click_element(&Found::at(element)).await.is_ok() {
            self.settle_and_read().await?;
        }
        Ok(())
    }

    /// The options of this name; failing those, whatever of this name has appeared since the list was `closed`.
    fn offered(&self, closed: &Seen, value: &str) -> Vec<Found> {
        let page = &self.seen.page;
        let is_offer = |subject: Subject| {
            page.control(subject).is_some_and(|control| is_option(&control.role))
                || !was_there(closed, &self.seen, subject)
        };
        let found = |subject| Found {
            text: matches!(subject, Subject::Block(_)).then(|| value.to_owned()),
            ..Found::at(page.element(subject))
        };
        page.named_among(value, |control| is_option(&control.role), is_offer).into_iter().map(found).collect()
    }

    /// One arrow key shows the size of a step, and more make up the distance.
    async fn slide(&mut self, element: Element, field: &Field, value: &str) -> Outcome<()> {
        let name = self.job.show(&Found::at(element).name(&self.seen));
        let redactor = self.job.redactor();
        let number = |field: &Field| redactor.text(&field.value).parse::<f64>().ok();
        let (Ok(wanted), Some(start)) = (value.trim().parse::<f64>(), number(field)) else {
            return refuse(Code::BadRequest, format!("{name} takes a number. Pass one, or drag it."));
        };
        let mut now = start;
        self.focus(element, Selection::Keep).await?;
        for key in if wanted > start { ["ArrowUp", "ArrowRight"] } else { ["ArrowDown", "ArrowLeft"] } {
            let mut presses = f64::from(u8::from(now == start && wanted != start));
            for _ in 0..2 {
                if presses < 1.0 {
                    break;
                }
                let keys = vec![key_event(&Chord::named(key)); presses.min(MAX_SLIDER_KEYS) as usize];
                self.input(element.frame, keys).await?;
                self.settle().await?;
                now = number(&self.describe(element).await?).unwrap_or(now);
                presses = if now == start { 0.0 } else { ((wanted - now) / (now - start)).round() };
            }
        }
        if now == start && now != wanted {
            return refuse(Code::NotActionable, format!("{name} stays at {now} under the arrow keys. Drag it."));
        }
        if now != wanted {
            self.done.push(format!("note: {name} stopped at {now}").into());
        }
        Ok(())
    }
}

fn is_option(role: &str) -> bool {
    matches!(role, "option" | "menuitemradio" | "menuitemcheckbox")
}

fn was_there(earlier: &Seen, now: &Seen, subject: Subject) -> bool {
    let element = now.page.element(subject);
    let frame = earlier.page.frame_of(now.document(element.frame));
    frame.is_some_and(|frame| earlier.page.subject(Element { frame, ..element }).is_some())
}

fn no_option(value: &str, options: &[String]) -> String {
    let wanted = normalise(value);
    let mut options: Vec<_> = options.iter().collect();
    options.sort_by_key(|option| !normalise(option).contains(&wanted));
    let listed: Vec<_> = options.iter().take(MAX_LISTED_OPTIONS).map(|option| quote(option)).collect();
    let more = if options.len() > MAX_LISTED_OPTIONS { ", …" } else { "" };
    format!("has no single option {}. Choose from: {}{more}.", quote(value), listed.join(", "))
}
