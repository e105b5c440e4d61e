home-lead-paused = Agents can do nothing in your browser until the pause ends.
home-lead-read-only = Agents can read, but change nothing.
home-lead = What your agents are doing in your browser.
home-pausing = Pause all agents
home-pause-quarter = For 15 minutes
home-pause-hour = For an hour
home-pause = Until I resume
home-resume = Resume
home-problems = { $count ->
    [one] 1 problem needs your attention.
   *[other] { $count } problems need your attention.
}
home-see-problems = Show me
home-no-agent = No agent is set up yet.
home-add-agent = Connect an agent
home-not-running = Not running now
home-using-tab = In the tab { $title }
home-using-untitled = In a tab with no title
home-no-tab = It is not working in any tab.
home-no-picture = No picture. The browser draws a tab only while it is in front, or while an agent acts in it.
home-picture = The tab that { $agent } works in
browser-closed = Your browser is closed
    .hint = Agents can work once it is open.

agent-working = At work
agent-running = Running
agent-stopped = Stopped
agent-paused = Paused
agent-set-up = Set up, but not running
agent-gone = Not running
agent-stop = Stop
    .named = Stop { $agent }
agent-resume = Let it go on
    .named = Let { $agent } go on

agents-lead = An agent's own rules can only make the general ones stricter.
agents-choose = Agent
agents-not-installed = There is nothing to connect to yet. Go through Set-up first.
agents-own-name = It calls itself { $name }
agents-not-met = Start { $name }, or restart it. Once it has connected to your browser, you can give it rules of its own here.
agents-rules = Its own rules
agents-read-only = Only let it read
    .hint = It cannot click, type or open pages.
agents-only-listed = Only on sites that I list
    .hint = Off, it may go wherever the general rules allow.
agents-sites = Its sites
    .hint = With none listed, it can go nowhere.
    .field = Site for this agent
agents-read-sites = Sites that it may only read
    .hint = No clicks or typing.
    .field = Site for this agent to read
agents-blocked = Blocked for it
    .hint = Other agents can still go there.
    .field = Site to block for this agent
agents-tools = What it may do ({ $on } of { $all })
grants = What you have allowed it
    .hint = Nothing yet. What you allow for now or always shows here.
grant-anywhere = It may { $may }, { $until }
grant-on-site = On { $site }, it may { $may }, { $until }
grant-revoke = Revoke
    .named = Revoke: { $grant }

clients = AI apps on this computer
    .hint = Connect changes that app's settings, and keeps a backup. Restart the app afterwards.
clients-none = None of the AI apps that Tabrein knows was found here.
clients-by-hand = Another app, or by hand
clients-which = Which app
client-other = Another app
client-snippet = Settings to paste
client-copy = Copy settings
client-files = Paste this into { $files }, then restart the app.
client-paste = Most apps that support MCP take this form. Paste it into the app's settings, then restart it.
client-problem = Needs attention
client-connected = Connected
client-connect = Connect
    .named = Connect { $name }
client-disconnect = Disconnect
    .named = Disconnect { $name }

history-lead = What agents did, the newest first.
history-search = Search the history
history-agent = Which agent
history-all-agents = All agents
history-kind = Which steps
history-kind-all = Everything
history-kind-changes = Changes
history-kind-refused = Refused
history-steps = Steps
history-run = { $count ->
    [one] { $time } · 1 step
   *[other] { $time } · { $count } steps
}
history-empty = No agent has done anything yet. Each step shows here as it ends.
history-no-match = Nothing matches. Try other words, or another filter.
history-more = Show older steps
history-picture = Picture
history-export = Export…
history-exported = Saved as { $path }
history-clear = Clear…
    .title = Clear the history?
    .text = This deletes all details and pictures, and cannot be undone. A bare log of times, agents and sites stays on this computer, for `tabrein activity`.
    .confirm = Clear
history-in-memory = Details last until the browser closes
history-on-disk = { $days ->
    [one] Details are kept for 1 day
   *[other] Details are kept for { $days } days
}
history-keep = Keep details on this computer
    .hint = With a picture of each change. Private details are masked, but other words on your pages are not.
history-days = Days to keep
    .hint = From 1 to 365. What was kept goes when its days are up, or when you clear it.
