page-home = Home
page-history = History
page-agents = Agents
page-rules = Rules
page-privacy = Privacy
page-health = Health
page-settings = Settings
page-setup = Set-up
page-requests = Requests

frame-pages = Pages
frame-problem = has a problem
frame-no-tray = This desktop has no tray. To get this window back, start Tabrein again.
frame-unreachable = The window cannot reach the app: { $cause }. Quit Tabrein and start it again.
switch-pause = Pause
switch-changes = Allow changes

add = Add
advanced = Advanced
back = Back
cancel = Cancel
copy = Copy
copied = Copied
dismiss = Dismiss
remove-named = Remove { $name }
save = Save
save-named = Save { $name }
open-browser = Open { $name }
picture-of-page = A picture of the page

broken-settings = Your settings file cannot be read
    .hint = Agents are paused until it is mended.
broken-settings-restore = Restore the last good settings
broken-settings-open = Open the file
broken-settings-restored = Your last good settings are back. The broken file is kept as { $path }

requests-lead = { $count ->
    [0] Nothing waiting.
    [one] 1 request waiting.
   *[other] { $count } requests waiting.
}
requests-review = { $count ->
    [one] Review 1 request
   *[other] Review { $count } requests
}
requests-waiting = Waiting for you
requests-clear = Clear answered
requests-empty = When an agent needs your approval or has a question, it shows here.
request-question = Question
    .summary = The agent's question
request-approval = Approval
    .summary = What the agent wants to do
request-asks = { $agent } asks you
request-asks-on = { $agent } asks you on { $site }
request-wants = { $agent } asks for approval
request-wants-on = { $agent } asks for approval on { $site }
request-chosen = You chose: { $choice }
request-gone = No longer waiting
request-show-tab = Show tab
request-why = Why you are asked:
request-page-words = The page's own words
    .heading = The page's own words, which may be untrue
request-answer = Your answer
    .example = An answer, if it needs one. The agent reads this, so write no password.
request-scroll = Scroll in the box to read all of it.
