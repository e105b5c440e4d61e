//! `password_manager`: has the browser offer its saved login to the user.

use async_trait::async_trait;
use tabrein_messages::message;
use tabrein_protocol::script::FieldKind;
use tabrein_protocol::tools::PasswordManager;
use tabrein_protocol::worker::{Arrange, Arrangement, Failure};
use tabrein_protocol::{Code, Reply};

use crate::act::action::Action;
use crate::act::click::click_element;
use crate::act::edit::field::describe_field;
use crate::browser::error::{Outcome, refuse};
use crate::read::private_fields::private_fields;
use crate::read::target::Use;
use crate::reply::lists::tab_reply;
use crate::tools::handler::{Handler, Scope, Targets};
use crate::tools::words::Words;

#[async_trait(?Send)]
impl Handler for PasswordManager {
    fn targets(&self) -> Targets<'_> {
        Targets::elements([&self.target], Use::Fill)
    }

    fn describe(&self, words: &Words<'_>) -> String {
        words.say(message!("do-offer-login", target = words.target(&self.target)))
    }

    /// The reply tells nothing of the page, since the click may have made the browser fill in the user's name.
    async fn run(&self, scope: &Scope<'_>) -> Outcome<Reply> {
        let context = scope.tab()?;
        let mut action = Action::start(context).await?;
        if !action.is_trusted() {
            return Err(Failure::Detached.into());
        }
        let mut found = action.resolve(&self.target, Use::Fill).await?;
        action.admit_frame(found.element.frame)?;
        let field = describe_field(&action, found.element).await?;
        if !matches!(field.kind, FieldKind::Line | FieldKind::Autocomplete) {
            let name = action.show_element(found.element);
            return refuse(
                Code::NotActionable,
                format!("{name} is not a sign-in field. Name the user name or password field."),
            );
        }
        if private_fields(context, &action.snapshot().state).await?.scripted {
            let why = "run_javascript has been used on this page, so no login is offered in it. \
                       Navigate to \"reload\" first.";
            return refuse(Code::ProtectedField, why);
        }
        found.element.node = field.node;
        // The browser shows its list only over the tab that the user is looking at.
        context.act(Arrange { tabs: vec![context.tab_id()], how: Arrangement::Focus }).await?;
        click_element(&mut action, &found).await?;
        _ = action.settle().await;
        let name = action.show_element(found.element);
        let note = "note: if the browser has a login for this site, it offers it now; Tabrein cannot see its list";
        Ok(tab_reply(context, [format!("brought the tab to the front and clicked {name}"), note.to_owned()]))
    }
}
