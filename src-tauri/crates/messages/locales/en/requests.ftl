# Why the user is asked, what the buttons grant, and the labels of a page's words.

deed = { $kind ->
    [Pay] pay
    [Send] send or publish
    [Delete] delete
   *[Grant] grant access
}
reason-irreversible = This looks like it would { deed }, which may be impossible to undo.
reason-chosen = You have chosen to approve what agents do.
reason-protected = Agents have to ask before they { $may }.
reason-unsaved = It could cost you text that you have typed.
reason-new-site = You have not allowed this agent on { $site } yet.
reason-cross-site = This agent has seen your private pages on { $sites }. This could pass what it saw to { $to }.
reason-any-site = any site
reason-more-sites = { $sites } and { $count } more
summary-new-site = { $may } on this site, starting with this: { $summary }
summary-with-loss = { $summary }. { $loss }
loss-typed = You have typed in { $title }, and any text that is not saved will be lost
loss-unknown = Tabrein cannot look into { $title }. Any unsaved text there will be lost

may-read = read pages
may-write = read and act on pages
may-browse = open and close pages without asking
may-unattended = click, type and act without asking each time
may-secret = type secrets
may-tool = use “{ $tool }”
may-tool-with-values = use “{ $tool }” with values
may-cross-site = enter what it has seen on other sites
may-irreversible = { deed } without asking
until-revoked = until you revoke it
until-disconnected = until it disconnects
until-idle = while it is connected, and for an hour after its last call
grant-anywhere = This agent may { $may }, { $until }.
grant-on-site = On { $site }, this agent may { $may }, { $until }.

choice-decline = Decline
    .meaning = The agent is told that you said no.
choice-done = Done
    .meaning = The agent goes on, and reads your answer.
choice-deny = Deny
    .meaning = This is not done.
choice-once = Allow once
    .meaning = Only this, and only this time.
choice-for-now = Allow for now
choice-always = Always allow

quote-title = Title
quote-address = Address
quote-link = Link
quote-fires = It fires
quote-record = Record
quote-selected = Selected
quote-heading = Heading
quote-dialog = Dialog
quote-page = Page
quote-amount = Amount
quote-field = Field
quote-more-rows = … and { $count } more
quote-ticked = (ticked)
quote-not-ticked = (not ticked)
quote-hidden = (hidden)
quote-cut = [Cut after { $count } characters. The rest is in the tab.]
quote-maybe-cut = [There may be more in the tab.]

batch-finished = { $agent } has finished a batch of steps.
